//! Entries of a plugin SDK schema.

use serde_json::Value;

use super::{Package, validators};
use crate::azurerm::golang::ast::*;
use crate::azurerm::schema::{Field, Format, Identity, Key, Kind, Scalar};
use crate::azurerm::sdk::leaf;
use crate::plan::{Presence, Validator};

/// A map of these entries.
pub fn map(entries: impl IntoIterator<Item = Element>) -> Expr {
    Type::named("pluginsdk.Schema").pointer().map().literal(Layout::Paragraphs, entries)
}

/// `key` is the key whose block the field is in.
pub fn entry(package: &Package, field: &Field, key: Option<&Key>) -> Element {
    let schema = common(field).unwrap_or_else(|| Expr::Composite(None, members(package, field, key), Layout::Lines));
    Element::keyed(string(field.name()), schema)
}

/// The schema of a part of an ID.
pub fn id_part(validator: impl Into<Expr>, force_new: bool) -> Expr {
    let mut members = vec![type_member("String"), flag("Required")];
    members.extend(force_new.then(|| flag("ForceNew")));
    members.push(Element::keyed("ValidateFunc", validator));
    Expr::Composite(None, members, Layout::Lines)
}

/// The call of `commonschema` for a field, if it has one.
fn common(field: &Field) -> Option<Expr> {
    let (presence, force_new) = (field.attribute.presence, if field.is_force_new() { "ForceNew" } else { "" });
    let function = match (&field.kind, presence) {
        (Kind::Identity(identity), _) if identity.needs_own_schema() => return None,
        (Kind::Identity(identity), _) => format!("{}{presence:?}{force_new}", identity.schema()),
        _ if field.attribute.sensitive => return None,
        (_, Presence::Computed) if field.format == Format::EdgeZone => "EdgeZoneComputed".to_owned(),
        (_, Presence::Optional) if field.format == Format::EdgeZone => format!("EdgeZoneOptional{force_new}"),
        (Kind::Location, Presence::Computed) => "LocationComputed".to_owned(),
        (Kind::Map(Scalar::String), Presence::Computed) if field.name() == "tags" => "TagsDataSource".to_owned(),
        (Kind::Location, Presence::Required) if field.is_force_new() => "Location".to_owned(),
        (Kind::Map(Scalar::String), Presence::Optional) if field.name() == "tags" => format!("Tags{force_new}"),
        _ => return None,
    };
    Some(call!(format!("commonschema.{function}")))
}

fn members(package: &Package, field: &Field, key: Option<&Key>) -> Vec<Element> {
    let kind = match &field.kind {
        Kind::Scalar(scalar) => type_name(*scalar),
        Kind::Negated => "Bool",
        Kind::Location | Kind::Json => "String",
        Kind::Map(_) => "Map",
        Kind::List(_) | Kind::Block(_) | Kind::Identity(_) | Kind::Key(..) => "List",
    };
    let mut members = vec![type_member(kind), flag(&format!("{:?}", field.attribute.presence))];
    let note = Some("NOTE: O+C Azure may choose a value if none is given");
    members.extend(field.takes_server_value().then(|| Element { comment: note, ..flag("Computed") }));
    members.extend(field.is_force_new().then(|| flag("ForceNew")));
    members.extend((field.attribute.sensitive && field.block().is_none()).then(|| flag("Sensitive")));
    members.extend(field.default().map(|value| Element::keyed("Default", default(package, field, &value))));
    members.extend(item_limits(field));

    let validate = |scalar| {
        let validator = validators::of(package, field, scalar, key).map(|it| Element::keyed("ValidateFunc", it));
        let suppress = validators::same_meaning(&field.format).map(|it| Element::keyed("DiffSuppressFunc", it));
        validator.into_iter().chain(suppress).filter(|_| !field.is_computed())
    };
    let compared_by_meaning = |validator: &str, suppress: &str| {
        [Element::keyed("ValidateFunc", validator), Element::keyed("DiffSuppressFunc", suppress)]
    };
    match &field.kind {
        Kind::Scalar(scalar) => members.extend(validate(*scalar)),
        Kind::Location | Kind::Json if field.is_computed() => {}
        Kind::Location => members.extend(compared_by_meaning("location.EnhancedValidate", "location.DiffSuppressFunc")),
        Kind::Json => members.extend(compared_by_meaning("validation.StringIsJSON", "pluginsdk.SuppressJsonDiff")),
        Kind::List(item) | Kind::Map(item) => {
            let inner = [type_member(type_name(*item))].into_iter().chain(validate(*item));
            members.push(element("pluginsdk.Schema", inner.collect()));
        }
        Kind::Block(block) | Kind::Key(block, _) => {
            let inner = map(block.fields.iter().map(|inner| entry(package, inner, field.key())));
            members.push(element("pluginsdk.Resource", vec![Element::keyed("Schema", inner)]));
        }
        Kind::Identity(identity) => {
            members
                .push(element("pluginsdk.Resource", vec![Element::keyed("Schema", identity_members(field, identity))]));
        }
        Kind::Negated => {}
    }
    members
}

/// All that the typed model has, with fewer types than the SDK can send.
fn identity_members(field: &Field, identity: &Identity) -> Expr {
    let member = |name: &str, kind, presence: &str, rest: Option<Element>| {
        let presence = if field.is_computed() { "Computed" } else { presence };
        let force_new = (field.is_force_new() && presence != "Computed").then(|| flag("ForceNew"));
        let members = [type_member(kind), flag(presence)].into_iter().chain(force_new).chain(rest);
        Element::keyed(string(name), Expr::Composite(None, members.collect(), Layout::Lines))
    };
    let types = Type::named("string").slice().literal(Layout::Inline, identity.types().into_iter().map(string));
    let validate = |validator: Expr| (!field.is_computed()).then(|| Element::keyed("ValidateFunc", validator));
    let (presence, check) = match identity.model.offers_user() {
        true => ("Required", validate("commonids.ValidateUserAssignedIdentityID".into())),
        false => ("Computed", None),
    };
    let ids = element("pluginsdk.Schema", [type_member("String")].into_iter().chain(check).collect());
    map([
        member("type", "String", "Required", validate(call!("validation.StringInSlice", types, false))),
        member("identity_ids", "Set", presence, Some(ids)),
        member("principal_id", "String", "Computed", None),
        member("tenant_id", "String", "Computed", None),
    ])
}

fn element(go_type: &str, members: Vec<Element>) -> Element {
    Element::keyed("Elem", Type::named(go_type).literal(Layout::Lines, members).address())
}

fn flag(name: &str) -> Element {
    Element::keyed(name, true)
}

fn type_member(name: &str) -> Element {
    Element::keyed("Type", format!("pluginsdk.Type{name}"))
}

fn type_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::String => "String",
        Scalar::Bool => "Bool",
        Scalar::Int => "Int",
        Scalar::Float => "Float",
    }
}

fn item_limits(field: &Field) -> Vec<Element> {
    if field.is_computed() || !matches!(field.kind, Kind::List(_) | Kind::Block(_) | Kind::Identity(_) | Kind::Key(..))
    {
        return Vec::new();
    }
    if field.identity().is_some() || field.block().is_some_and(|block| !block.repeated) {
        return vec![Element::keyed("MaxItems", 1)];
    }
    let limits = field.attribute.validators.iter().filter_map(|validator| match validator {
        Validator::MinItems(least @ 1..0x7fff_ffff) => Some(Element::keyed("MinItems", number(least))),
        Validator::MaxItems(most @ 1..0x7fff_ffff) => Some(Element::keyed("MaxItems", number(most))),
        _ => None,
    });
    limits.collect()
}

fn default(package: &Package, field: &Field, value: &Value) -> Expr {
    let constant = || package.models.constant(leaf(field.write.as_ref()?), value.as_str()?);
    match (constant(), &field.kind) {
        (Some(name), _) => call!("string", package.name(name)),
        // Without its point, the plugin SDK would take it for an `int`.
        (None, Kind::Scalar(Scalar::Float)) => number(format!("{:?}", value.as_f64().unwrap_or_default())),
        (None, _) => scalar(value),
    }
}

/// A JSON string, number or boolean.
pub fn scalar(value: &Value) -> Expr {
    match value {
        Value::String(text) => string(text),
        Value::Bool(flag) => (*flag).into(),
        other => number(other),
    }
}
