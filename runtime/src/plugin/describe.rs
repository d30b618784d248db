//! Schemas and diagnostics as protocol messages.

use serde_json::json;

use super::messages as proto;
use crate::diagnostic::{Diagnostic, Path, Step};
use crate::model::Json;
use crate::schema::{Attribute, Presence, Role, Type};

const MARKDOWN: i32 = 1;

#[derive(Clone, Copy)]
enum Nesting {
    Single = 1,
    List = 2,
    Set = 3,
    Map = 4,
}

pub(super) fn resource(attributes: &[Attribute], description: &str, version: usize) -> proto::Schema {
    let is_block = |attribute: &&Attribute| attribute.is_feature() || matches!(attribute.role, Role::Timeouts);
    let block = proto::Block {
        block_types: attributes.iter().filter(is_block).map(nested_block).collect(),
        ..block(attributes.iter().filter(|attribute| !is_block(attribute)), description)
    };
    proto::Schema { version: version as i64, block: Some(block) }
}

/// The results have no descriptions, which would bring a large provider's schema near the size that
/// Terraform accepts. The pages have them.
pub(super) fn lookup(attributes: &[Attribute], description: &str) -> proto::Schema {
    let mut block = block([].iter(), description);
    for attribute in attributes {
        match (attribute.role, attribute.kind) {
            (Role::Timeouts, _) => block.block_types.push(nested_block(attribute)),
            (Role::Listed, _) => {
                let flat = export(&Attribute { kind: Type::String, ..*attribute });
                block.attributes.push(proto::Attribute { r#type: br#""dynamic""#.into(), ..flat });
            }
            _ if attribute.presence != Presence::Computed => block.attributes.push(describe(attribute, false)),
            (_, Type::Object(inner)) if attribute.is_feature() => {
                let nested_type = Some(object(inner, Nesting::List, true));
                block.attributes.push(proto::Attribute { nested_type, ..export(attribute) });
            }
            _ => block.attributes.push(export(attribute)),
        }
    }
    proto::Schema { version: 0, block: Some(block) }
}

fn block<'a>(attributes: impl Iterator<Item = &'a Attribute>, description: &str) -> proto::Block {
    proto::Block {
        attributes: attributes.map(|attribute| describe(attribute, false)).collect(),
        block_types: Vec::new(),
        description: description.to_owned(),
        description_kind: MARKDOWN,
    }
}

fn nested_block(attribute: &Attribute) -> proto::NestedBlock {
    let is_list = attribute.is_feature();
    proto::NestedBlock {
        type_name: attribute.name.to_owned(),
        block: Some(block(attribute.kind.attributes().unwrap_or_default().iter(), attribute.description)),
        nesting: if is_list { Nesting::List } else { Nesting::Single } as i32,
        min_items: (attribute.presence == Presence::Required).into(),
        max_items: (is_list && matches!(attribute.kind, Type::Object(_))).into(),
    }
}

fn describe(attribute: &Attribute, in_export: bool) -> proto::Attribute {
    let presence = if in_export { Presence::Computed } else { attribute.presence };
    let nested_type = attribute.kind.attributes().map(|inner| {
        let nesting = match attribute.kind {
            Type::List(_) => Nesting::List,
            Type::Set(_) => Nesting::Set,
            Type::Map(_) => Nesting::Map,
            _ => Nesting::Single,
        };
        match attribute.role {
            Role::WriteOnly { .. } => write_only(object(inner, nesting, false)),
            _ => object(inner, nesting, presence == Presence::Computed),
        }
    });
    proto::Attribute {
        name: attribute.name.to_owned(),
        r#type: if nested_type.is_some() { Vec::new() } else { type_of(attribute.kind).to_string().into_bytes() },
        nested_type,
        description: attribute.description.to_owned(),
        description_kind: MARKDOWN,
        required: presence == Presence::Required,
        optional: matches!(presence, Presence::Optional | Presence::Explicit),
        computed: matches!(presence, Presence::Optional | Presence::Computed),
        sensitive: attribute.sensitive,
        write_only: matches!(attribute.role, Role::WriteOnly { .. }),
    }
}

/// Terraform demands that all within a write-only attribute be write-only, and that none of it be computed.
fn write_only(object: proto::Object) -> proto::Object {
    let arguments = object.attributes.into_iter().map(|inner| proto::Attribute {
        nested_type: inner.nested_type.map(write_only),
        description: String::new(),
        optional: !inner.required,
        computed: false,
        write_only: true,
        ..inner
    });
    proto::Object { attributes: arguments.collect(), ..object }
}

fn export(attribute: &Attribute) -> proto::Attribute {
    fn undocumented(mut described: proto::Attribute) -> proto::Attribute {
        if let Some(object) = &mut described.nested_type {
            object.attributes = object.attributes.drain(..).map(undocumented).collect();
        }
        proto::Attribute { description: String::new(), ..described }
    }
    undocumented(describe(attribute, true))
}

fn object(attributes: &[Attribute], nesting: Nesting, in_export: bool) -> proto::Object {
    proto::Object {
        attributes: attributes.iter().map(|inner| describe(inner, in_export)).collect(),
        nesting: nesting as i32,
    }
}

pub(super) fn type_of(kind: Type) -> Json {
    match kind {
        Type::String | Type::Location | Type::Json => json!("string"),
        Type::Bool => json!("bool"),
        Type::Integer | Type::Number => json!("number"),
        Type::List(item) => json!(["list", type_of(*item)]),
        Type::Set(item) => json!(["set", type_of(*item)]),
        Type::Map(item) => json!(["map", type_of(*item)]),
        Type::Object(attributes) => {
            json!(["object", attributes.iter().map(|inner| (inner.name, type_of(inner.kind))).collect::<Json>()])
        }
    }
}

pub(super) fn diagnostics(diagnostics: Vec<Diagnostic>) -> Vec<proto::Diagnostic> {
    let describe = |diagnostic: Diagnostic| proto::Diagnostic {
        severity: if diagnostic.is_error { 1 } else { 2 },
        attribute: (!diagnostic.path.0.is_empty()).then(|| path(&diagnostic.path)),
        summary: diagnostic.summary,
        detail: diagnostic.detail,
    };
    diagnostics.into_iter().map(describe).collect()
}

pub(super) fn path(path: &Path) -> proto::AttributePath {
    let steps = path.0.iter().map(|step| match step {
        Step::Attribute(name) => proto::Step { attribute_name: Some((*name).to_owned()), ..Default::default() },
        Step::Key(key) => proto::Step { element_key_string: Some(key.clone()), ..Default::default() },
        Step::Index(index) => proto::Step { element_key_int: Some(*index as i64), ..Default::default() },
    });
    proto::AttributePath { steps: steps.collect() }
}
