//! Our lines in the provider's hand-written files: clients and registrations. Making an edit twice changes nothing.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use askama::Template;
use heck::{ToLowerCamelCase, ToTitleCase, ToUpperCamelCase};
use itertools::Itertools;
use miette::{Result, miette};

use crate::azurerm::emit::imports::{self, Import, PROVIDER_MODULE};
use crate::azurerm::golang::ast::*;
use crate::azurerm::golang::{self, Edit, Function, Node, TypeRef, apply};
use crate::files::File;
use crate::files::text::Text;

const CLIENTS: &str = "internal/clients/client.go";
const SERVICES: &str = "internal/provider/services.go";
const GENERATED_SERVICES: &str = "internal/provider/services_gen.go";

/// The methods of a registration, with their results' items.
const REGISTRATION: [(&str, &str); 7] = [
    ("DataSources", "sdk.DataSource"),
    ("Resources", "sdk.Resource"),
    ("Actions", "func() action.Action"),
    ("FrameworkResources", "sdk.FrameworkWrappedResource"),
    ("FrameworkDataSources", "sdk.FrameworkWrappedDataSource"),
    ("EphemeralResources", "func() ephemeral.EphemeralResource"),
    ("ListResources", "sdk.FrameworkListWrappedResource"),
];

pub struct Wiring<'a> {
    root: &'a Path,
    /// The comments that a new file starts with.
    licence: &'a [String],
    /// The files that we have looked at, as they now stand.
    files: BTreeMap<String, String>,
    /// The way to each client so far, by service, package and type.
    clients: HashMap<[String; 3], String>,
}

#[derive(Template)]
#[template(path = "azurerm/service_client.go.askama", escape = "none")]
struct NewClient;

#[derive(Template)]
#[template(path = "azurerm/registration.go.askama", escape = "none")]
struct NewRegistration {
    title: String,
}

impl<'a> Wiring<'a> {
    pub fn new(root: &'a Path, licence: &'a [String]) -> Self {
        Self { root, licence, files: BTreeMap::new(), clients: HashMap::new() }
    }

    pub fn finish(self) -> impl Iterator<Item = File> {
        self.files.into_iter().map(|(path, text)| File::amended(path, text))
    }

    fn read(&self, path: &str) -> Result<Option<golang::File>> {
        let text = match self.files.get(path) {
            Some(text) => Some(text.clone()),
            None => Text::read(&self.root.join(path))?.map(|text| text.plain),
        };
        text.map(golang::File::parse).transpose()
    }

    /// A file of a service, which is started from `body` if it is absent.
    fn read_or_start(&self, path: &str, package: &str, body: &impl ToString) -> Result<golang::File> {
        self.read(path)?
            .map_or_else(|| golang::File::parse(imports::file(self.licence, package, &[], &body.to_string())?), Ok)
    }

    /// Makes edits, and imports what they need from `own` or from the packages that we know.
    fn change(&mut self, path: &str, file: &golang::File, edits: Vec<Edit>, own: &[Import]) -> Result<()> {
        self.files.insert(path.to_owned(), imports::complete(file, apply(file.source(), edits), own)?);
        Ok(())
    }

    /// Whether the service has a client of its own, to which others can be added.
    pub fn takes_clients(&self, service: &str) -> bool {
        let file = self.read(&format!("internal/services/{service}/client/client.go")).ok().flatten();
        file.is_some_and(|file| {
            struct_body(&file, "Client").is_some() && file.functions().any(|it| client_literal(it).is_some())
        })
    }

    /// The way to a client within the SDK's own client for a whole API version, if the provider has that.
    pub fn within_meta_client(&self, package: &str, client: &str) -> Option<String> {
        let (file, (version, _)) = (self.read(CLIENTS).ok()??, package.rsplit_once('/')?);
        let import = file.imports().find(|import| import.path == version)?;
        let meta = TypeRef { package: Some(import.name), name: "Client" };
        let fields = struct_body(&file, "Client")?.parent()?.struct_fields();
        let field = fields.iter().find(|field| TypeRef::of(field.type_node) == Some(meta))?;
        Some(format!("{}.{}", field.name, client.strip_suffix("Client")?))
    }

    /// Gives a service a client of the SDK, and returns the way to it from the provider's clients.
    pub fn client(&mut self, service: &str, package: &Import, client: &str) -> Result<String> {
        let key = [service, &package.path, client].map(str::to_owned);
        if !self.clients.contains_key(&key) {
            let ready = self.within_meta_client(&package.path, client).filter(|_| !self.takes_clients(service));
            let way = ready.map_or_else(|| self.add_client(service, package, client), Ok)?;
            self.clients.insert(key.clone(), way);
        }
        Ok(self.clients[&key].clone())
    }

    fn add_client(&mut self, service: &str, package: &Import, client: &str) -> Result<String> {
        let path = format!("internal/services/{service}/client/client.go");
        let unusable = || {
            miette!(
                help = "give the resource another `azurerm.service`",
                "{path} has no `Client` struct and constructor that a client can be added to"
            )
        };
        if self.read(&path)?.is_none()
            && !golang::source_files(&self.root.join(format!("internal/services/{service}/client"))).is_empty()
        {
            return Err(unusable());
        }
        let file = self.read_or_start(&path, "client", &NewClient)?;
        let fields = struct_body(&file, "Client").ok_or_else(unusable)?;
        let version = format!("V{}", package.path.rsplit('/').nth(1).unwrap_or_default().replace('-', ""));
        let package = named_in(&file, &package.path, &package.name, &version);
        let members = fields.parent().map(Node::struct_fields).unwrap_or_default();
        let own_type = TypeRef { package: Some(&package.name), name: client };
        let existing = members.iter().find(|field| !field.embedded && TypeRef::of(field.type_node) == Some(own_type));
        let name = match existing {
            Some(field) => field.name.to_owned(),
            None => {
                let is_free = |name: &String| {
                    members.iter().all(|field| field.name != name)
                        && !file.source().contains(&format!("{}, err", name.to_lower_camel_case()))
                };
                let name = Some(client.to_owned()).filter(is_free).unwrap_or_else(|| format!("{client}{version}"));
                let (constructor, literal) = file
                    .functions()
                    .find_map(|function| Some((function, client_literal(function)?)))
                    .ok_or_else(unusable)?;
                let statement = constructor.statement_of(literal).ok_or_else(unusable)?;
                let options = constructor.parameters().first().ok_or_else(unusable)?.name;
                let variable = name.to_lower_camel_case();
                let build = build_client(&variable, &package, client, options);
                let edits = vec![
                    Edit::sorted(fields, &client_field(&name, &package, client)),
                    Edit::before(statement, Printed::from(&build).blank_below()),
                    Edit::sorted(literal, &Element::keyed(var(&name), var(&variable))),
                ];
                self.change(&path, &file, edits, std::slice::from_ref(&package))?;
                name
            }
        };
        Ok(format!("{}.{name}", self.service_client(service)?))
    }

    /// The service's field among the provider's clients.
    fn service_client(&mut self, service: &str) -> Result<String> {
        let name = service.to_upper_camel_case();
        let Some(file) = self.read(CLIENTS)? else { return Ok(name) };
        let unusable = || miette!("{CLIENTS} has no `Client` struct with a `Build` method");
        let package =
            named_in(&file, &format!("{PROVIDER_MODULE}/internal/services/{service}/client"), service, "Client");
        let fields = struct_body(&file, "Client").ok_or_else(unusable)?;
        let members = fields.parent().map(Node::struct_fields).unwrap_or_default();
        let own_type = TypeRef { package: Some(&package.name), name: "Client" };
        if let Some(field) = members.iter().find(|field| TypeRef::of(field.type_node) == Some(own_type)) {
            return Ok(field.name.to_owned());
        }
        let name = if members.iter().any(|field| field.name == name) { format!("{name}Service") } else { name };
        let last =
            file.function(Some("Client"), "Build").and_then(|build| build.statements().pop()).ok_or_else(unusable)?;
        let new = call!(format!("{}.NewClient", package.name), "o");
        let failure = call!("fmt.Errorf", string(format!("building clients for {name}: %+v")), "err");
        let init = Stmt::Assign(vec![var("client").dot(&name), var("err")], new);
        let build = if_let(init, var("err").is_not("nil"), ret!(failure));
        let edits = vec![
            Edit::append(fields, &client_field(&name, &package, "Client")),
            Edit::before(last, Printed::from(&build).blank_below()),
        ];
        self.change(CLIENTS, &file, edits, &[package])?;
        Ok(name)
    }

    /// Makes a service's registration list these types, each in its method, and not the types in `gone`.
    /// Returns the service's Go package and its category on the website.
    pub fn register(
        &mut self,
        service: &str,
        entries: &[(&str, Vec<String>)],
        gone: &[String],
    ) -> Result<(String, String)> {
        let path = format!("internal/services/{service}/registration.go");
        let file = self.read_or_start(&path, service, &NewRegistration { title: service.to_title_case() })?;
        let missing = REGISTRATION.iter().filter(|(method, _)| file.function(Some("Registration"), method).is_none());
        let methods = missing.map(|(method, item)| {
            Edit::declare(&file, format!("func (Registration) {method}() []{item} {{\nreturn []{item}{{}}\n}}"))
        });
        self.change(&path, &file, methods.collect(), &[])?;
        for (method, names) in entries {
            let entries = names.iter().map(|name| format!("{name}{{}}")).sorted_by_key(|entry| entry.to_lowercase());
            self.enlist(&path, Some("Registration"), method, &entries.collect_vec(), &[])?;
        }

        let file = self.read_or_start(&path, service, &"")?;
        let entries = file.root().descendants().filter(|node| node.is("literal_element"));
        let stale = entries
            .filter(|entry| entry.text().strip_suffix("{}").is_some_and(|name| gone.iter().any(|gone| gone == name)));
        self.change(&path, &file, stale.map(Edit::remove).collect(), &[])?;

        if let Some(services) = self.read(SERVICES)? {
            let package =
                named_in(&services, &format!("{PROVIDER_MODULE}/internal/services/{service}"), service, "Service");
            let entry = format!("{}.Registration{{}}", package.name);
            if !self
                .read(GENERATED_SERVICES)?
                .is_some_and(|generated| generated.source().contains(&format!("\t{entry}")))
            {
                self.enlist(
                    SERVICES,
                    None,
                    "SupportedTypedServices",
                    std::slice::from_ref(&entry),
                    std::slice::from_ref(&package),
                )?;
            }
            self.enlist(SERVICES, None, "SupportedFrameworkServices", &[entry], &[package])?;
        }
        let package = file.root().descendants().find(|node| node.is("package_identifier")).map_or(service, Node::text);
        let categories = file.function(Some("Registration"), "WebsiteCategories");
        let category = categories.and_then(|method| method.node.descendants().find_map(Node::string));
        Ok((package.to_owned(), category.map_or_else(|| service.to_title_case(), str::to_owned)))
    }

    /// Adds to the slice that a function makes each entry that the function doesn't mention.
    fn enlist(
        &mut self,
        path: &str,
        receiver: Option<&str>,
        name: &str,
        entries: &[String],
        own: &[Import],
    ) -> Result<()> {
        let unusable = || {
            miette!(
                help = format!("add `{}` to what it returns", entries.join("`, `")),
                "{path}: `{name}` makes no slice literal to add to"
            )
        };
        let file = self.read(path)?.ok_or_else(unusable)?;
        let function = file.function(receiver, name).ok_or_else(unusable)?;
        let mentioned: HashSet<_> = function.node.descendants().map(Node::text).collect();
        let new = entries
            .iter()
            .filter(|entry| !mentioned.contains(entry.as_str()))
            .map(|entry| format!("{entry},"))
            .collect_vec();
        if new.is_empty() {
            return Ok(());
        }
        let is_slice =
            |node: &Node| node.is("composite_literal") && node.field("type").is_some_and(|kind| kind.is("slice_type"));
        let edits = match (function.node.descendants().find(is_slice), &function.statements()[..], function.result()) {
            (Some(slice), ..) => {
                let body = slice.field("body").ok_or_else(unusable)?;
                match body.text().contains('\n') {
                    true => new.into_iter().map(|entry| Edit::sorted(body, entry)).collect(),
                    false => vec![Edit::append(body, new.join("\n"))],
                }
            }
            (None, [only], Some(result)) if only.text() == "return nil" => {
                vec![Edit::replace(*only, format!("return {}{{\n\t\t{}\n\t}}", result.text(), new.join("\n\t\t")))]
            }
            _ => return Err(unusable()),
        };
        self.change(path, &file, edits, own)
    }
}

fn client_field(name: &str, package: &Import, client: &str) -> StructField {
    StructField {
        name: name.to_owned(),
        go_type: Type::named(format!("{}.{client}", package.name)).pointer(),
        tag: None,
    }
}

/// Makes a client of the SDK in `variable`, from the provider's client options in `options`.
fn build_client(variable: &str, package: &Import, client: &str, options: &str) -> Code {
    let options = var(options);
    let new =
        call!(format!("{}.New{client}WithBaseURI", package.name), options.dot("Environment").dot("ResourceManager"));
    let failure = call!("fmt.Errorf", string(format!("building {client}: %+v")), "err");
    let authorizer = options.dot("Authorizers").dot("ResourceManager");
    code![
        Code::checked(variable, new, ret!("nil", failure)),
        Stmt::Expr(call!(options.dot("Configure"), var(variable).dot("Client"), authorizer)),
    ]
}

fn struct_body<'a>(file: &'a golang::File, name: &str) -> Option<Node<'a>> {
    file.types().find(|(own, _)| *own == name)?.1.children().find(|body| body.is("field_declaration_list"))
}

/// The braces of the `Client{…}` in a function that can return an error.
fn client_literal(function: Function<'_>) -> Option<Node<'_>> {
    function.node.field("result").filter(|result| result.text().ends_with("error)"))?;
    let is_client =
        |node: &Node| node.is("composite_literal") && node.field("type").is_some_and(|kind| kind.text() == "Client");
    function.node.descendants().find(is_client)?.field("body")
}

/// How a file names a package: as it already does, else `name`, with `suffix` if the file has that name in use.
fn named_in(file: &golang::File, path: &str, name: &str, suffix: &str) -> Import {
    let imported = file.imports().find(|import| import.path == path).map(|import| import.name.to_owned());
    let is_taken = imports::is_reserved(name) || file.imports().any(|import| import.name == name);
    let name = imported.unwrap_or_else(|| if is_taken { format!("{name}{suffix}") } else { name.to_owned() });
    Import { path: path.to_owned(), name }
}
