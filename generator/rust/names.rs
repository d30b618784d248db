//! What things are called in the generated provider.

use std::collections::HashSet;
use std::ops::Index;

use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use json_patch::jsonptr::Token;

use crate::files::is_device_name;
use crate::plan::{ObjectId, ResourcePlan};
use crate::spec::model::{PropertyPath, Step};

/// What an object may not be called. Hooks name these objects, so the list never changes.
const RESERVED_TYPES: &str = "Attribute BTreeMap Body Default Fields IdError IdFormat Identity IdentityIds IdentityShape \
    Json KeyForm KeyRemoval KeyShape KeySwitch KeyVersion Model NestedItem None Ok Option Parameter Reference Reply \
    Resource ResourceModel Result Route Self SoftDelete Some String Type Validator Vec";

/// The provider's `source` unless the project gives one. No registry answers at it.
pub fn provider_source(provider: &str) -> String {
    format!("localhost/armsmith/{provider}")
}

pub fn terraform_type(provider: &str, plan: &ResourcePlan) -> String {
    format!("{provider}_{}", plan.name)
}

/// Holds the provider's name, so that several providers can share a target folder.
pub(super) fn package(provider: &str, service: &str) -> String {
    format!("{provider}-{service}")
}

fn is_keyword(name: &str) -> bool {
    const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false \
        final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct \
        super trait true try type typeof unsafe unsized use virtual where while yield";
    KEYWORDS.split(' ').any(|keyword| keyword == name)
}

pub(super) fn field(name: &str) -> String {
    match name {
        "crate" | "self" | "super" => format!("{name}_"),
        _ if is_keyword(name) => format!("r#{name}"),
        _ => name.to_owned(),
    }
}

/// Also the stem of its file.
pub(super) fn module(name: &str) -> String {
    let suffix = if name == "lib" || name == "main" || is_keyword(name) { "_" } else { "" };
    format!("{name}{suffix}")
}

/// The module of an action, beside its resource's tests.
pub(super) fn action_module(suffix: &str) -> String {
    if suffix == "tests" || is_device_name(suffix) { format!("{suffix}_") } else { module(suffix) }
}

/// The constant that has the identity's shape.
pub(super) const IDENTITY: &str = "IDENTITY";

/// The constant that has the shape of the key whose block is of this type.
pub(super) fn key_shape(block_type: &str) -> String {
    format!("{}_SHAPE", block_type.to_shouty_snake_case())
}

/// The path as a JSON pointer, in which `*` is any item of a list or a map.
pub(super) fn pointer(path: &PropertyPath) -> String {
    let tokens = path.0.iter().filter_map(|step| match step {
        Step::Field(name) => Some(format!("/{}", Token::new(name.as_str()).encoded())),
        Step::Item | Step::MapValue => Some("/*".to_owned()),
        Step::Variant(_) => None,
    });
    tokens.collect()
}

/// The names of one resource's types: its ID's, and one per object.
pub(super) struct Types {
    pub id: String,
    objects: Vec<String>,
}

impl Types {
    pub fn new(plan: &ResourcePlan) -> Self {
        let mut taken: HashSet<String> = RESERVED_TYPES.split_whitespace().map(str::to_owned).collect();
        let mut claim = |words: &str| {
            let mut name = words.to_upper_camel_case();
            while !taken.insert(name.clone()) {
                name.push_str("Object");
            }
            name
        };
        let id = claim(&format!("{}_id", plan.name));
        Self { id, objects: plan.objects.iter().map(|object| claim(&object.name)).collect() }
    }

    pub fn root(&self) -> &str {
        &self.objects[0]
    }
}

impl Index<ObjectId> for Types {
    type Output = str;

    fn index(&self, id: ObjectId) -> &str {
        &self.objects[id.0]
    }
}
