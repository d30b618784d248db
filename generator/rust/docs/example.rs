//! A page's example as a whole configuration: what it refers to is declared before it, or is a variable.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use serde_json::Value;
use uuid::Uuid;

use crate::plan::example::hcl::{self, Body};
use crate::plan::example::{State, plain};
use crate::plan::{self, Attribute, Object, ResourcePlan, Role, Type};
use crate::rust::{Subject, model};
use crate::spec::model::{ResourceId, TypeName};

/// Past this many, further resources are variables.
const MOST_RESOURCES: usize = 6;
const GROUP: &str = "Microsoft.Resources/resourceGroups";
/// What Terraform lets no variable be called.
const RESERVED: [&str; 8] =
    ["count", "depends_on", "for_each", "lifecycle", "locals", "providers", "source", "version"];

/// The provider's resources, by their types.
pub type Catalog<'a> = HashMap<&'a TypeName, &'a Subject<'a>>;

pub struct Example<'a> {
    provider: &'a str,
    catalog: &'a Catalog<'a>,
    /// By name: the text that it stands for, and whether it is a secret.
    variables: BTreeMap<String, (String, bool)>,
    reads_client: bool,
    /// Each resource that is declared or being declared, and whether it is finished.
    resources: HashMap<&'a str, bool>,
    blocks: Vec<String>,
}

/// What is known while one block is written.
struct Block<'a> {
    plan: &'a ResourcePlan,
    /// Its own ID in the spec's example, from `/providers/` on.
    own: String,
    /// The ID that each declared resource stands for here. Another of that type is a variable.
    ids: HashMap<TypeName, String>,
    /// The expressions that stand in the state as text.
    expressions: Vec<String>,
}

impl<'a> Example<'a> {
    pub fn new(provider: &'a str, catalog: &'a Catalog<'a>) -> Self {
        let (variables, resources, blocks) = Default::default();
        Self { provider, catalog, variables, reads_client: false, resources, blocks }
    }

    pub fn of_resource(mut self, subject: &'a Subject) -> String {
        self.declare(subject);
        self.finish(None)
    }

    /// Ends with a block whose arguments `write` takes from `state`, with references and variables put in.
    pub fn of_block(mut self, plan: &ResourcePlan, state: State, write: impl FnOnce(&State) -> String) -> String {
        let block = self.block(plan, String::new(), state, write);
        self.finish(Some(block))
    }

    fn finish(self, last: Option<String>) -> String {
        let variables = self.variables.iter().map(|(name, (_, is_secret))| {
            let mut body = Body::default();
            body.set("type", "string");
            body.arguments.extend(is_secret.then(|| ("sensitive".to_owned(), "true".to_owned())));
            format!("variable {} {}", hcl::quote(name), body.braced())
        });
        let client = format!("{}_client_config", self.provider);
        let client = self.reads_client.then(|| Body::default().declare("data", &client, "current"));
        variables.chain(client).chain(self.blocks).chain(last).join("\n\n")
    }

    fn declare(&mut self, subject: &'a Subject) {
        let (plan, name, instance) = (subject.plan, subject.terraform_type.as_str(), &subject.plain);
        self.resources.insert(name, false);
        let own = instance.id.whole(plan).to_ascii_lowercase();
        let own = own.rfind("/providers/").map_or(String::new(), |start| own[start..].to_owned());
        let state = instance.state.clone().into_iter().chain(instance.id.arguments(plan)).collect();
        let block = self.block(plan, own, state, |state| {
            let mut body = Body::of(plan, state);
            keep_secrets_out_of_the_state(plan, &mut body);
            body.declare("resource", name, "example")
        });
        self.resources.insert(name, true);
        self.blocks.push(block);
    }

    fn block(
        &mut self,
        plan: &ResourcePlan,
        own: String,
        mut state: State,
        write: impl FnOnce(&State) -> String,
    ) -> String {
        let mut block = Block { plan, own, ids: HashMap::new(), expressions: Vec::new() };
        self.object(&mut block, plan.root(), &mut state);
        let in_line = |line: &str| {
            block.expressions.iter().fold(line.to_owned(), |line, expression| {
                let quoted = hcl::quote(expression);
                let is_key =
                    line.trim_start().strip_prefix(&quoted).is_some_and(|rest| rest.trim_start().starts_with('='));
                let line = if is_key { line.replacen(&quoted, &format!("({expression})"), 1) } else { line };
                line.replace(&quoted, expression)
            })
        };
        write(&state).lines().map(in_line).join("\n")
    }

    /// The address of the provider's resource of this type, unless that would lead in a circle or too far.
    fn resource(&mut self, type_name: &TypeName) -> Option<String> {
        let subject = *self.catalog.get(type_name)?;
        match self.resources.get(subject.terraform_type.as_str()) {
            Some(true) => {}
            None if self.resources.len() < MOST_RESOURCES || type_name.as_str() == GROUP => self.declare(subject),
            _ => return None,
        }
        Some(format!("{}.example", subject.terraform_type))
    }

    fn object(&mut self, block: &mut Block, object: &Object, state: &mut State) {
        for attribute in &object.attributes {
            if let Some(value) = state.get_mut(&attribute.name) {
                self.value(block, attribute, &attribute.kind, value);
            }
        }
    }

    fn value(&mut self, block: &mut Block, attribute: &Attribute, kind: &Type, value: &mut Value) {
        let plan = block.plan;
        match (kind, &mut *value) {
            (Type::Object(id), Value::Object(state)) => self.object(block, &plan[*id], state),
            (Type::List(item), Value::Array(items)) => {
                items.iter_mut().for_each(|value| self.value(block, attribute, item, value));
            }
            (Type::Map(item), Value::Object(members)) => {
                members.values_mut().for_each(|value| self.value(block, attribute, item, value));
                self.ids_in_keys(block, &attribute.name, members);
            }
            (Type::Identity, Value::Object(_)) => self.ids_in(block, "identity_id", value),
            (Type::Json, Value::String(text)) if !attribute.sensitive => {
                let mut json = serde_json::from_str(text).unwrap_or_default();
                self.ids_in(block, &attribute.name, &mut json);
                *text = json.to_string();
            }
            (_, Value::String(text)) => {
                let Some(expression) = self.expression(block, attribute, text) else { return };
                *text = block.keep(expression);
                if *kind == Type::Json {
                    // The variable holds the JSON itself.
                    *text = Value::from(block.keep(format!("jsondecode({text})"))).to_string();
                }
            }
            _ => {}
        }
    }

    fn ids_in(&mut self, block: &mut Block, name: &str, json: &mut Value) {
        match json {
            Value::String(text) if has_id(text) => {
                let reference = self.reference(block, name, text);
                *text = block.keep(reference);
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.ids_in(block, name, item)),
            Value::Object(members) => {
                members.values_mut().for_each(|member| self.ids_in(block, name, member));
                self.ids_in_keys(block, name, members);
            }
            _ => {}
        }
    }

    fn ids_in_keys(&mut self, block: &mut Block, name: &str, members: &mut State) {
        for id in members.keys().filter(|key| has_id(key)).cloned().collect_vec() {
            let (reference, member) = (self.reference(block, name, &id), members.remove(&id).unwrap_or_default());
            members.insert(block.keep(reference), member);
        }
    }

    /// What stands in the place of a literal that nobody could use as it is.
    fn expression(&mut self, block: &mut Block, attribute: &Attribute, text: &str) -> Option<String> {
        let (name, plan, is_part) = (attribute.name.as_str(), block.plan, attribute.role == Role::IdPart);
        let is_in_group = plan.id.template().contains("/resourceGroups/{") && plan.type_name.as_str() != GROUP;
        let is_guid = Uuid::try_parse(text).is_ok();
        let is_in_a_vault = text.contains(".vault.azure.net") || name.starts_with("key_vault") && text.contains("://");
        let repeats_name = text.to_ascii_lowercase().replace(['-', '_', ' '], "") == name.replace('_', "");
        Some(match name {
            _ if attribute.sensitive => self.variable(name, text, true),
            "resource_group_name" if is_part => self.group("name").unwrap_or_else(|| self.variable(name, "", false)),
            _ if attribute.kind == Type::Location => {
                self.group("location").filter(|_| is_in_group && !text.eq_ignore_ascii_case("global"))?
            }
            _ if is_part && text.starts_with('/') => {
                let implied = &plan.id.parent[plan.id.short_parent().len()..];
                self.reference(block, name, text.strip_suffix(implied).unwrap_or(text))
            }
            "name" if is_part && plan.item.is_some() && plan.setting => {
                self.resource(&plan.type_name.parent()?)? + ".name"
            }
            _ if is_part => is_guid.then(|| r#"uuidv5("url", "example")"#.to_owned())?,
            _ if plain::is_choice(attribute) => return None,
            _ if has_id(text) => self.reference(block, name, text),
            "tenant_id" | "subscription_id" => self.client(name),
            _ if is_guid || is_in_a_vault || repeats_name || plain::is_blank(text) || plain::is_filler(text) => {
                self.variable(name, text, false)
            }
            _ => return None,
        })
    }

    fn reference(&mut self, block: &mut Block, name: &str, id: &str) -> String {
        let (folded, segments) = (id.to_ascii_lowercase(), ResourceId::parse(id).segments);
        if matches!(segments[..], [first, _] if first.eq_ignore_ascii_case("subscriptions")) {
            return format!("\"/subscriptions/${{{}}}\"", self.client("subscription_id"));
        }
        // A part of the resource itself has no attribute to refer to.
        if let Some(start) = folded.find(&format!("{}/", block.own)).filter(|_| !block.own.is_empty())
            && let Some(group) = self.group("id")
        {
            return format!("\"${{{group}}}{}", &hcl::quote(&id[start..])[1..]);
        }
        // What has a GUID for a name is mostly built in, and an item's `id` is its URL.
        let is_made = segments.last().is_some_and(|last| Uuid::try_parse(last).is_err()) && !id.contains("://");
        let type_name = TypeName::of_id(id)
            .filter(|name| is_made && self.catalog.get(name).is_some_and(|it| it.plan.item.is_none()));
        let type_name = type_name.filter(|name| *block.ids.entry(name.clone()).or_insert(folded.clone()) == folded);
        if let Some(address) = type_name.and_then(|name| self.resource(&name)) {
            return address + ".id";
        }
        let collection = segments.iter().rev().nth(1).map(|collection| plan::singular(&plan::snake(collection)));
        let noun = collection.filter(|noun| noun.starts_with(|c: char| c.is_ascii_lowercase()));
        self.variable(&noun.map_or(name.to_owned(), |noun| noun + "_id"), &folded, false)
    }

    fn group(&mut self, attribute: &str) -> Option<String> {
        let group = TypeName::new(GROUP);
        self.catalog.get(&group)?.plan.root().attribute(attribute)?;
        Some(format!("{}.{attribute}", self.resource(&group)?))
    }

    fn client(&mut self, attribute: &str) -> String {
        self.reads_client = true;
        format!("data.{}_client_config.current.{attribute}", self.provider)
    }

    /// The same text under the same name is one variable.
    fn variable(&mut self, name: &str, text: &str, is_secret: bool) -> String {
        let meaning = (text.to_owned(), is_secret);
        let name = plan::distinct(name, "", |name| {
            !RESERVED.contains(&name) && *self.variables.entry(name.to_owned()).or_insert(meaning.clone()) == meaning
        });
        format!("var.{name}")
    }
}

impl Block<'_> {
    fn keep(&mut self, expression: String) -> String {
        self.expressions.push(expression.clone());
        expression
    }
}

fn has_id(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    text.contains("subscriptions/") && !text.contains(char::is_whitespace) || text.starts_with("/providers/")
}

fn keep_secrets_out_of_the_state(plan: &ResourcePlan, body: &mut Body) {
    let secrets = plan.root().attributes.iter().filter(|it| model::has_write_only_twin(it, plan.root()));
    for secret in secrets {
        if let Some(place) = body.arguments.iter().position(|(name, _)| *name == secret.name) {
            let [(twin, _), (trigger, _)] = model::write_only_arguments(secret);
            body.arguments[place].0 = twin;
            body.arguments.insert(place + 1, (trigger, "1".to_owned()));
        }
    }
}
