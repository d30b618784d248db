//! How a data source finds a resource: the ID as its create makes it, and the GET as its read sends it.

use heck::ToUpperCamelCase;
use itertools::Itertools;

use crate::azurerm::emit::imports::{Import, is_reserved};
use crate::azurerm::golang::{Binding, Node, binding, declaration};
use crate::azurerm::retrofit::Refusal;
use crate::azurerm::retrofit::blocks::{Block, member};
use crate::azurerm::retrofit::holder::key_read;
use crate::azurerm::retrofit::job::Job;
use crate::azurerm::retrofit::parts::Phase;
use crate::azurerm::retrofit::service::Spot;

/// Go, in terms of `metadata`, `ctx` and the decoded `config`.
#[derive(Default)]
pub struct Lookup {
    pub arguments: Vec<Argument>,
    pub client: String,
    /// Each variable with its value, and whether that comes with an error. The last is `id`.
    pub variables: Vec<(String, String, bool)>,
    /// The method and its arguments.
    pub get: String,
    /// The reply is the model itself, as in the oldest SDK.
    pub is_bare: bool,
    pub imports: Vec<Import>,
}

pub struct Argument {
    pub name: String,
    pub go_name: String,
    pub schema: String,
}

impl Argument {
    /// With its `=` in one column with the others'.
    pub fn padded(&self, lookup: &Lookup) -> String {
        format!(
            "{:width$}",
            self.name,
            width = lookup.arguments.iter().map(|it| it.name.len()).max().unwrap_or_default()
        )
    }
}

struct Translator<'s, 'a> {
    job: &'s Job<'a>,
    root: Block<'a>,
    lookup: Lookup,
    /// Whether `id` is a pointer, once it is made.
    is_parsed: bool,
}

impl Lookup {
    pub fn find(job: &Job) -> Result<Self, Refusal> {
        let mut translator = Translator { job, root: job.parts.root(job), lookup: Self::default(), is_parsed: false };
        let calls = job.parts.reach(job, Phase::Create).iter().flat_map(|reached| reached.function.descendants());
        let mut ids = calls.filter_map(|call| match call.node.method_call()? {
            (_, "SetID", arguments) => Some(call.to(arguments.first()?.bare())),
            (_, "SetId", arguments) => Some(call.to(arguments.first()?.method_call().filter(|it| it.1 == "ID")?.0)),
            _ => None,
        });
        let id = ids.next().ok_or(Refusal::NoId)?;
        let (value, is_parsed) = translator.value_of(id)?;
        translator.lookup.variables.push(("id".to_owned(), value, is_parsed));
        translator.is_parsed = is_parsed;

        let get = job.get()?;
        let (client, method, arguments) = get.call.node.method_call().ok_or(Refusal::NoRead)?;
        let arguments: Vec<_> = arguments[1..].iter().map(|it| translator.translate(get.call.to(*it))).try_collect()?;
        let client = translator.translate(get.call.to(client))?;
        let mut lookup = translator.lookup;
        lookup.arguments.sort_by_key(|it| (it.name != "name", it.name != "resource_group_name"));
        Ok(Self {
            client,
            get: format!("{method}(ctx, {})", arguments.join(", ")),
            is_bare: get.operation.address.0.is_none(),
            ..lookup
        })
    }
}

impl<'a> Translator<'_, 'a> {
    /// What a variable is given once and for all, and whether that comes with an error.
    fn value_of(&mut self, name: Spot<'a>) -> Result<(String, bool), Refusal> {
        let Some(declared) = declaration(name.node, name.node.text()) else {
            return Ok((self.translate(name)?, false));
        };
        let assignments =
            declared.parent().into_iter().flat_map(Node::descendants).filter(|it| it.is("assignment_statement"));
        let is_changed = assignments.flat_map(Node::assignments).any(|(target, _)| target.text() == name.node.text());
        match binding(name.node, name.node.text()) {
            Some(Binding::Value(value, 0)) if !is_changed => {
                let has_error = declared.field("left").is_some_and(|left| left.children().count() == 2);
                Ok((self.translate(name.to(value))?, has_error))
            }
            _ => Err(Refusal::UnclearId(name.to(declared).line())),
        }
    }

    fn translate(&mut self, at: Spot<'a>) -> Result<String, Refusal> {
        let (node, unclear) = (at.node, || Refusal::UnclearId(at.line()));
        if let Some(name) = self.argument_read(at) {
            return self.argument(name).ok_or_else(unclear);
        }
        Ok(match node.kind() {
            "type_assertion_expression" if node.text().ends_with(".(*clients.Client)") => "metadata.Client".to_owned(),
            "identifier" if is_stored_id(node) => if self.is_parsed { "id" } else { "&id" }.to_owned(),
            "identifier" => match binding(node, node.text()) {
                Some(Binding::Typed(written) | Binding::Parameter(written, _))
                    if written.text().ends_with("ResourceMetaData") =>
                {
                    "metadata".to_owned()
                }
                Some(_) => match self.value_of(at)? {
                    (value, false) if !value.contains('(') => value,
                    (value, has_error) => {
                        let name = if is_reserved(node.text()) {
                            format!("{}Value", node.text())
                        } else {
                            node.text().to_owned()
                        };
                        if self.lookup.variables.iter().all(|(own, ..)| *own != name) {
                            self.lookup.variables.push((name.clone(), value, has_error));
                        }
                        name
                    }
                },
                None => self.copy(at).ok_or_else(unclear)?,
            },
            "selector_expression" => {
                let (operand, member) =
                    node.selector().filter(|(_, member)| *member != "ResourceData").ok_or_else(unclear)?;
                format!("{}.{member}", self.translate(at.to(operand))?.trim_start_matches('&'))
            }
            "unary_expression" => {
                let operand = self.translate(at.to(node.field("operand").ok_or_else(unclear)?))?;
                format!("{}{operand}", &node.text()[..1]).replace("*&", "")
            }
            "call_expression" => {
                let (callee, arguments) = node.call().ok_or_else(unclear)?;
                let arguments: Vec<_> = arguments.into_iter().map(|it| self.translate(at.to(it))).try_collect()?;
                if arguments.iter().any(|it| it == "ctx") {
                    return Err(unclear());
                }
                format!("{}({})", self.translate(at.to(callee))?, arguments.join(", "))
            }
            _ => self.copy(at).ok_or_else(unclear)?,
        })
    }

    /// Code that uses no local variable, as it is.
    fn copy(&mut self, at: Spot<'a>) -> Option<String> {
        for name in at.node.descendants().filter(|it| it.is("identifier") || it.is("package_identifier")) {
            if declaration(name, name.text()).is_some() {
                return None;
            }
            let import = at
                .source
                .import(name.text())
                .map(|path| Import { path: path.to_owned(), name: name.text().to_owned() });
            self.lookup.imports.extend(import);
        }
        Some(at.node.text().to_owned())
    }

    /// The argument at the top of the schema that an expression is.
    fn argument_read(&self, at: Spot<'a>) -> Option<&'a str> {
        if let Some((operand, member)) = at.node.selector() {
            let model = self.root.model.as_ref().filter(|model| model.is_type_of(self.job, at.to(operand)))?;
            return model.definition.node.struct_fields().into_iter().find(|it| it.name == member)?.tag("tfschema");
        }
        key_read(
            at.node
                .field("operand")
                .filter(|_| at.node.is("type_assertion_expression") && at.node.text().ends_with(".(string)"))?,
        )
    }

    /// Makes it an argument of the data source, with the resource's validation.
    fn argument(&mut self, name: &str) -> Option<String> {
        let (value, go_name) = (self.root.values(name).next()?, name.to_upper_camel_case());
        let definition = self.root.definitions(self.job, name).pop();
        if definition.and_then(|it| member(it, "Type")).is_some_and(|it| !it.node.text().ends_with("TypeString")) {
            return None;
        }
        let validator = definition
            .and_then(|it| member(it, "ValidateFunc"))
            .filter(|it| it.source.folder() == self.job.service.folder);
        let schema = match value.node.call().map(|(callee, _)| callee.text()) {
            _ if name == "resource_group_name" => "commonschema.ResourceGroupNameForDataSource()".to_owned(),
            Some("commonschema.Location") => "commonschema.LocationWithoutForceNew()".to_owned(),
            Some("commonschema.ResourceIDReferenceRequiredForceNew") => self.copy(value)?.replacen("ForceNew", "", 1),
            _ => {
                let validator =
                    validator.and_then(|it| self.copy(it)).unwrap_or("validation.StringIsNotEmpty".to_owned());
                format!("{{\nType: pluginsdk.TypeString,\nRequired: true,\nValidateFunc: {validator},\n}}")
            }
        };
        if self.lookup.arguments.iter().all(|own| own.name != name) {
            self.lookup.arguments.push(Argument { name: name.to_owned(), go_name: go_name.clone(), schema });
        }
        Some(format!("config.{go_name}"))
    }
}

/// Whether a variable is parsed from the ID in the state.
fn is_stored_id(name: Node) -> bool {
    let Some(Binding::Value(value, 0)) = binding(name, name.text()) else { return false };
    value.call().is_some_and(|(_, arguments)| matches!(&arguments[..], [only] if only.text().ends_with(".Id()")))
}
