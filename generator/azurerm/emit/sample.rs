//! Made-up settings for a block, as HCL, as a Go model, and as the JSON that the spec wants for them.

use serde_json::{Map, Value, json};

use super::code::{model, schema};
use super::configuration::identity_block;
use crate::azurerm::golang::ast::{Element, Expr, Layout, Type, string, var};
use crate::azurerm::schema::{Block, Field, Format, Identity, Key, Kind};
use crate::azurerm::sdk::GoType;
use crate::knowledge::detect::{IdentityBy, IdsShape, KeyForm, VaultBy};
use crate::plan::example::hcl::{self, Body};
use crate::plan::example::{KeyUrl, SUBSCRIPTION, invent};
use crate::plan::{KeyBlock, ResourcePlan, Role};
use crate::spec::model::{PropertyPath, Step};

/// Which arguments get a value, and which values.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub plan: &'a ResourcePlan,
    pub optional: bool,
    /// Leaves out the optional arguments that would replace a resource which has none of them.
    pub in_place: bool,
    /// The `type` of the identity.
    pub identity: Option<&'static str>,
    /// Keys are set, with the URL at this index among those that each takes, and perhaps an identity.
    pub key: Option<(usize, bool)>,
    /// A request from the spec's examples, whose values are used where it has any.
    pub example: &'a Value,
}

pub struct Sample<'a> {
    block: &'a Block,
    settings: Vec<(&'a Field, Setting<'a>)>,
}

enum Setting<'a> {
    Value(Value),
    Identity(&'a Identity, &'static str),
    Block(Sample<'a>),
}

impl<'a> Choice<'a> {
    pub fn required(plan: &'a ResourcePlan, example: &'a Value) -> Self {
        Self { plan, optional: false, in_place: false, identity: None, key: None, example }
    }

    pub fn fill(self, block: &'a Block) -> Sample<'a> {
        self.fill_block(block, None)
    }

    pub fn fill_key(self, block: &'a Block, key: &Key) -> Sample<'a> {
        Self { optional: false, ..self }.fill_block(block, Some(&key.plan))
    }

    fn fill_block(self, block: &'a Block, key: Option<&KeyBlock>) -> Sample<'a> {
        Sample {
            block,
            settings: block.arguments().filter_map(|field| Some((field, self.setting(field, key)?))).collect(),
        }
    }

    fn setting(self, field: &'a Field, key: Option<&KeyBlock>) -> Option<Setting<'a>> {
        let given = find(self.example, &field.attribute.path);
        let (turn, with_identity) = self.key.unwrap_or_default();
        let has_key = self.key.is_some()
            && field.block().is_some_and(|block| block.walk().iter().any(|inner| inner.key().is_some()));
        Some(match (&field.kind, &field.attribute.role) {
            (Kind::Identity(identity), _) => {
                Setting::Identity(identity, self.identity.or(identity.types().pop().filter(|_| field.is_required()))?)
            }
            (Kind::Key(block, key), _) if field.is_required() || self.key.is_some() => {
                Setting::Block(self.fill_key(block, key))
            }
            (Kind::Key(..), _) => return None,
            (_, Role::KeyUrl) => {
                let urls = invent::key_urls(key?);
                Setting::Value(urls.get(turn).or(urls.last()).map_or(invent::KEY_URL, String::as_str).into())
            }
            (_, Role::KeyIdentity) if !with_identity => return None,
            (_, Role::KeyIdentity) if key?.identity.as_ref()?.by == IdentityBy::ClientId => {
                Setting::Value(SUBSCRIPTION.into())
            }
            (_, Role::KeyIdentity) => Setting::Value(invent::IDENTITY_ID.into()),
            _ if !field.is_required() && !self.optional && !has_key => Setting::Value(field.default()?),
            _ if !field.is_required() && self.in_place && replaces_when_added(field) => {
                Setting::Value(field.default()?)
            }
            (Kind::Block(block), _) => {
                let example = given.map_or(&Value::Null, |given| given.get(0).unwrap_or(given));
                Setting::Block(Self { example, ..self }.fill(block))
            }
            (Kind::Json, _) if !field.is_required() => return None,
            (Kind::Json, _) => Setting::Value(given.map_or_else(|| empty_json(field), Value::to_string).into()),
            _ => {
                if let Some(text) = formatted(&field.format) {
                    return Some(Setting::Value(if matches!(field.kind, Kind::List(_)) {
                        json!([text])
                    } else {
                        text.into()
                    }));
                }
                let invented = invent::value(self.plan, &field.attribute);
                let is_usable = |given: &&Value| {
                    let is_listed = field.choices().is_empty() || field.choices().iter().any(|choice| *given == choice);
                    given.is_string() && invented.is_string() && is_listed && *given != "" && !field.attribute.sensitive
                };
                Setting::Value(given.filter(is_usable).cloned().unwrap_or(if invented == 0 {
                    json!(1)
                } else {
                    invented.clone()
                }))
            }
        })
    }
}

pub fn replaces_when_added(field: &Field) -> bool {
    let mut members = field.block().into_iter().flat_map(Block::arguments);
    field.is_force_new() || members.any(|inner| inner.is_always_sent() && replaces_when_added(inner))
}

/// A value that the validator of this format takes.
pub fn formatted(format: &Format) -> Option<String> {
    let text = match format {
        Format::Text | Format::Caseless | Format::Region => return None,
        Format::ResourceId => return Some(format!("/subscriptions/{SUBSCRIPTION}/resourceGroups/example")),
        Format::Id(id) => {
            let value = |field: &String| if field == "SubscriptionId" { SUBSCRIPTION } else { "example" };
            let fill = |path: String, field: &String| path.replace(&format!("{{{field}}}"), value(field));
            return Some(id.fields().iter().fold(id.path.clone(), fill));
        }
        Format::Uuid => SUBSCRIPTION,
        Format::Time => "2040-01-01T00:00:00Z",
        Format::Duration => "PT5M",
        Format::Base64 => "ZXhhbXBsZQ==",
        Format::Email => "someone@example.com",
        Format::Ipv4 => "192.0.2.1",
        Format::EdgeZone => "microsoftlosangeles1",
        Format::Json => r#"{"key":"value"}"#,
    };
    Some(text.to_owned())
}

fn empty_json(field: &Field) -> String {
    let is_list =
        field.write.iter().flatten().next_back().is_some_and(|hop| matches!(hop.go_type.value(), GoType::Slice(_)));
    if is_list { "[]" } else { "{}" }.to_owned()
}

fn find<'a>(json: &'a Value, path: &PropertyPath) -> Option<&'a Value> {
    path.fields().try_fold(json, |at, name| at.get(name))
}

/// Sets the value at a path, making the objects and one-item lists on the way. An object joins the one that is there.
pub fn put(json: &mut Value, path: &[Step], value: Value) {
    match (path.split_first(), value) {
        (None, Value::Object(members)) if json.is_object() => {
            members.into_iter().for_each(|(name, value)| put(json, &[Step::Field(name.into())], value));
        }
        (None, value) => *json = value,
        (Some((Step::Field(name), rest)), value) => {
            if !json.is_object() {
                *json = Value::Object(Map::new());
            }
            put(&mut json[name.as_str()], rest, value);
        }
        (Some((_, rest)), value) => {
            if json.get(0).is_none() {
                *json = json!([null]);
            }
            put(&mut json[0], rest, value);
        }
    }
}

impl Sample<'_> {
    /// A literal of the block's model.
    pub fn go(&self) -> Expr {
        model::of(self.block).literal(Layout::Lines, self.go_elements())
    }

    fn go_elements(&self) -> Vec<Element> {
        let elements = self.settings.iter().map(|(field, setting)| {
            let collection = |elements: Vec<Element>| model::type_of(field).literal(Layout::Inline, elements);
            let one_block = |elements, layout| collection(vec![Expr::Composite(None, elements, layout).into()]);
            let value = match setting {
                Setting::Value(Value::Array(items)) => {
                    collection(items.iter().map(|item| schema::scalar(item).into()).collect())
                }
                Setting::Value(Value::Object(members)) => collection(
                    members.iter().map(|(name, value)| Element::keyed(string(name), schema::scalar(value))).collect(),
                ),
                Setting::Value(value) => schema::scalar(value),
                Setting::Identity(_, kind) => {
                    let constant = Element::keyed("Type", format!("identity.Type{}", kind.replace(", ", "")));
                    let ids = Type::named("string").slice().literal(Layout::Inline, [string(invent::IDENTITY_ID)]);
                    match *kind {
                        invent::SYSTEM => one_block(vec![constant], Layout::Inline),
                        _ => one_block(vec![constant, Element::keyed("IdentityIds", ids)], Layout::Lines),
                    }
                }
                Setting::Block(inner) => one_block(inner.go_elements(), Layout::Lines),
            };
            Element::keyed(var(&field.go_name), value)
        });
        elements.collect()
    }

    /// The request, from the plan's paths rather than the SDK's names.
    pub fn json(&self) -> Value {
        let mut json = json!({});
        for (path, _, value) in &self.block.constants {
            put(&mut json, &path.0, value.clone());
        }
        for field in self.block.arguments().filter(|field| field.is_in_literal()) {
            put(&mut json, &field.attribute.path.parent().0, json!({}));
        }
        for (field, setting) in &self.settings {
            let value = match (setting, &field.kind) {
                (Setting::Block(inner), Kind::Key(_, key)) => {
                    inner.write_key(&key.plan, &mut json);
                    continue;
                }
                (Setting::Block(inner), _) if inner.block.repeated => json!([inner.json()]),
                (Setting::Block(inner), _) => inner.json(),
                (Setting::Identity(identity, kind), _) => identity_json(field, identity, kind),
                (Setting::Value(value), _) if field.attribute.irreversible && sent(field, value) == false => continue,
                (Setting::Value(value), _) => sent(field, value),
            };
            put(&mut json, &field.attribute.path.0, value);
        }
        json
    }

    fn write_key(&self, key: &KeyBlock, json: &mut Value) {
        let selector = key.identity.as_ref().and_then(|identity| identity.selector.as_ref());
        let has_identity = self.settings.iter().any(|(field, _)| field.attribute.role == Role::KeyIdentity);
        let can_have_identity = self.block.fields.iter().any(|field| field.attribute.role == Role::KeyIdentity);
        let chosen = selector
            .filter(|_| can_have_identity)
            .and_then(|selector| Some((selector, if has_identity { &selector.on } else { selector.off.as_ref()? })));
        for (switch, position) in key.switch.iter().map(|switch| (switch, &switch.on)).chain(chosen) {
            put(json, &switch.path.0, position.clone());
        }
        for (field, setting) in &self.settings {
            let Setting::Value(value) = setting else { continue };
            match (&field.attribute.role, &key.form) {
                (Role::KeyUrl, KeyForm::Split { vault, vault_by, name, version }) => {
                    let Some(url) = value.as_str().and_then(KeyUrl::parse) else { continue };
                    let address =
                        if key.form.has_vault_name() { url.vault_name().to_owned() } else { format!("{}/", url.vault) };
                    let vault = (*vault_by == VaultBy::Url).then_some((vault, address));
                    for (path, text) in
                        vault.into_iter().chain([(name, url.name)]).chain(version.as_ref().zip(url.version))
                    {
                        put(json, &path.0, text.into());
                    }
                }
                // A key's flag with no default of the spec's is sent only if it is true.
                _ if !field.is_required() && field.attribute.default.is_none() && sent(field, value) == false => {}
                _ => put(json, &field.attribute.path.0, sent(field, value)),
            }
        }
    }

    /// `refer` may give an expression in place of a field's value.
    pub fn hcl(&self, refer: &dyn Fn(&Field, &Value) -> Option<String>) -> Body {
        let mut body = Body::default();
        for (field, setting) in &self.settings {
            let name = field.name().to_owned();
            match setting {
                Setting::Value(value) if field.default().as_ref() == Some(value) => {}
                Setting::Value(value) => {
                    body.arguments.push((name, refer(field, value).unwrap_or_else(|| hcl::literal(value))))
                }
                Setting::Identity(_, kind) => {
                    body.blocks.push((name, identity_block(kind, refer(field, &Value::Null))))
                }
                Setting::Block(inner) => body.blocks.push((name, inner.hcl(refer))),
            }
        }
        body
    }

    /// Whether a JSON string is among the values, which comes back in the SDK's own spelling.
    pub fn has_raw_json(&self) -> bool {
        self.settings.iter().any(|(field, setting)| match setting {
            Setting::Block(inner) => inner.has_raw_json(),
            _ => matches!(field.kind, Kind::Json),
        })
    }
}

fn sent(field: &Field, value: &Value) -> Value {
    match (&field.kind, value) {
        (Kind::Negated, Value::Bool(flag)) => (!flag).into(),
        (Kind::Json, Value::String(text)) => serde_json::from_str(text).unwrap_or_default(),
        (Kind::Location, Value::String(text)) => text.replace(' ', "").to_lowercase().into(),
        _ => value.clone(),
    }
}

fn identity_json(field: &Field, identity: &Identity, kind: &str) -> Value {
    let Role::Identity(block) = &field.attribute.role else { return Value::Null };
    let found = &block.detected;
    let (type_field, spelling, ids) = if identity.request.is_some() {
        let spelling = block.types.iter().find(|spelling| invent::kinds(spelling) == invent::kinds(kind));
        let ids = found.ids.as_ref().map(|ids| (ids.field.as_str(), ids.shape));
        (
            found.type_field.as_deref().unwrap_or("type"),
            spelling.cloned().unwrap_or_else(|| kind.replace(", ", ",")),
            ids,
        )
    } else {
        let spelling =
            if identity.helper.name.starts_with("Legacy") { kind.replace(", ", ",") } else { kind.to_owned() };
        ("type", spelling, Some(("userAssignedIdentities", identity.helper.ids_shape())))
    };
    let mut json = json!({ type_field: spelling });
    if let Some((name, shape)) = ids.filter(|_| kind != invent::SYSTEM) {
        json[name] = match shape {
            IdsShape::Map => json!({ invent::IDENTITY_ID: {} }),
            IdsShape::List => json!([invent::IDENTITY_ID]),
            IdsShape::Single => json!(invent::IDENTITY_ID),
        };
    }
    json
}
