//! One resource as Terraform sees it.

use std::ops::Index;
use std::sync::Arc;

use arcstr::ArcStr;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Attribute, IdentityBlock, KeyBlock, Role};
use crate::knowledge::facts::Timeouts;
use crate::knowledge::{Claim, Claims};
use crate::spec::model::{Api, ApiVersion, Method, Operation, ParameterLocation, PropertyPath, SchemaId, TypeName};

#[derive(Debug, Clone)]
pub struct ResourcePlan {
    /// Without the provider's prefix: `eventhub_namespace`. Like every name in a plan it is ASCII
    /// snake_case and starts with a letter, but it may be a keyword of a target language.
    pub name: String,
    /// The namespace as one word, `eventhub`. Valid as a folder's name on every system, as `name` is.
    pub service: String,
    /// What one of these is called: `namespace`, `agent_pool`.
    pub noun: String,
    /// A nested item's type is its parent's and its collection: `Microsoft.KeyVault/vaults/secrets`.
    pub type_name: TypeName,
    /// What the spec says of the body. May be empty.
    pub description: ArcStr,
    /// What every [`SchemaId`] in this plan refers to.
    pub api: Arc<Api>,
    pub operations: Operations,
    pub id: IdPlan,
    /// The resource itself, then its nested objects. Equal objects appear once.
    pub objects: Vec<Object>,
    /// Members of the body, or of its `properties`, that PATCH takes just as PUT does.
    pub patchable: Vec<PropertyPath>,
    /// Members that every PATCH must hold, changed or not.
    pub patch_requires: Vec<PropertyPath>,
    /// It may exist as soon as its parent does, so a create takes it over.
    pub setting: bool,
    /// Its DELETE deletes all that `GET {id}/resources` lists.
    pub container: bool,
    /// Writable parts of the body that the attributes don't hold in full, which an update must copy.
    pub preserved: Vec<PropertyPath>,
    /// The spec documents a 404 or 204 with no body as the reply for an absent resource.
    pub bare_not_found: bool,
    /// Headers and query parameters that requests must have, besides `api-version`.
    pub fixed_parameters: Vec<FixedParameter>,
    pub soft_delete: Option<SoftDelete>,
    /// Oldest first. No spec tells these: they come from the plans that a project has had.
    pub moved: Vec<Move>,
    /// Set for an item of a parent's data plane.
    pub item: Option<NestedItem>,
    /// How long its operations are known to need.
    pub timeouts: Timeouts,
    /// What its flags rest on, for those who read about it.
    pub claims: Vec<Claims>,
}

/// An argument that an earlier state has at another address.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    pub from: String,
    pub to: String,
}

#[derive(Debug, Clone)]
pub struct Operations {
    pub create: Arc<Operation>,
    pub read: Arc<Operation>,
    /// The PATCH.
    pub update: Option<Arc<Operation>>,
    pub delete: Option<Arc<Operation>>,
}

impl Operations {
    pub fn all(&self) -> impl Iterator<Item = &Operation> {
        [&self.create, &self.read].into_iter().chain(&self.update).chain(&self.delete).map(Arc::as_ref)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FixedParameter {
    pub method: Method,
    /// A header or the query.
    pub location: ParameterLocation,
    pub name: String,
    pub value: String,
}

/// The form of the resource's IDs, as two templates.
///
/// `{name}` is one path segment and `{+scope}` any number of them. Placeholders are snake_case and
/// distinct across both. Each one in `own` is an argument, but for `{subscription_id}`, which is the provider's.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct IdPlan {
    /// What `parent_id` holds. Empty without that argument.
    pub parent: String,
    pub own: String,
    /// In order, the parent's first.
    pub placeholders: Vec<Placeholder>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Placeholder {
    pub name: String,
    /// The path parameter, as the create operation spells it.
    pub parameter: String,
    /// It spans any number of segments.
    pub scope: bool,
}

/// An object's index in its plan: `plan[id]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub usize);

/// The attributes of a resource, a nested object, a variant or a key block.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Object {
    /// Distinct within the plan, even with its underscores taken out. The first object has the plan's name.
    pub name: String,
    /// The schema that it was made from. A key block has none.
    pub schema: Option<SchemaId>,
    /// `id` and the ID's arguments, then the rest by name.
    pub attributes: Vec<Attribute>,
    /// What every request holds at these paths: a fixed string, or an empty object that is required.
    pub constants: Vec<(PropertyPath, Value)>,
}

/// How an item is reached, whose API is served by its parent rather than by the resource manager.
///
/// The plan's `id.parent` is the parent's ID, and `id.own` the item's path at the endpoint.
#[derive(Debug, Clone)]
pub struct NestedItem {
    pub parent_type: TypeName,
    pub parent_api_version: ApiVersion,
    /// The argument that takes the parent's ID.
    pub parent_argument: String,
    /// The property of the parent that holds its endpoint.
    pub endpoint: PropertyPath,
    /// The property of a reply that holds the item's URL, version included. Empty for a setting.
    pub url: PropertyPath,
    /// The path of the create operation. Like the others, a template with `{name}` and perhaps `{version}`.
    pub create: String,
    pub update: Option<String>,
    /// Where a creation that goes on after its reply is polled.
    pub pending: Option<String>,
    /// Where a soft-deleted item is read and purged, and under `/recover` recovered.
    pub deleted: Option<String>,
}

/// How a deleted resource that keeps its name is found and brought back.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SoftDelete {
    /// Where it is read, and under `/purge` purged: a template with `{subscription_id}`, `{location}` and `{name}`.
    pub deleted: String,
    /// A PUT with `recover` at this path recovers it.
    pub mode: PropertyPath,
    pub recover: String,
}

/// An attribute with its place in the whole resource.
#[derive(Debug, Clone)]
pub struct Placed<'a> {
    /// As in Terraform, without indexes: `sku.name`.
    pub address: String,
    /// From the body's root.
    pub path: PropertyPath,
    pub attribute: &'a Attribute,
}

impl Placed<'_> {
    /// The path that claims about it have. For a key block, that is the key's.
    pub fn claimed_path(&self) -> PropertyPath {
        let Role::Key(block) = &self.attribute.role else { return self.path.clone() };
        let base = &self.path.0[..self.path.0.len() - self.attribute.path.0.len()];
        PropertyPath([base, &block.form.main_path().0].concat())
    }
}

impl ResourcePlan {
    /// The claims that win on the fact with this name.
    pub fn winning_claims<'a>(&'a self, fact: &str) -> impl Iterator<Item = &'a Claim> {
        self.claims.iter().filter_map(Claims::winner).filter(move |claim| claim.statement.name() == fact)
    }

    pub fn winning_claim(&self, fact: &str, path: &PropertyPath) -> Option<&Claim> {
        self.winning_claims(fact).find(|claim| claim.path.fields().eq(path.fields()))
    }

    /// Why a change of the attribute replaces the resource. The parts of the ID need no reason.
    pub fn reason_to_replace(&self, attribute: &Attribute) -> Option<&Claim> {
        self.winning_claims("create_only")
            .find(|claim| claim.holds() && claim.origin.as_ref() == Some(&attribute.origin))
    }

    pub fn api_version(&self) -> &ApiVersion {
        &self.api.version
    }

    pub fn root(&self) -> &Object {
        &self.objects[0]
    }

    pub fn has_body(&self) -> bool {
        self.operations.create.body().is_some()
    }

    /// The `identity` block, which is always at the top.
    pub fn identity(&self) -> Option<(&Attribute, &IdentityBlock)> {
        self.root().attributes.iter().find_map(|attribute| match &attribute.role {
            Role::Identity(block) => Some((attribute, &**block)),
            _ => None,
        })
    }

    /// The key blocks at the top of the resource.
    pub fn keys(&self) -> impl Iterator<Item = (&Attribute, &KeyBlock)> {
        self.root().attributes.iter().filter_map(|attribute| match &attribute.role {
            Role::Key(block) => Some((attribute, &**block)),
            _ => None,
        })
    }

    /// The arguments that go into a query, each with the method and the name of its parameter.
    pub fn parameter_arguments(&self) -> impl Iterator<Item = (&Attribute, Method, &str)> {
        self.root().attributes.iter().filter_map(|attribute| match &attribute.role {
            Role::Parameter { method, name } => Some((attribute, *method, name.as_str())),
            _ => None,
        })
    }

    /// Every attribute at every depth, each before those inside it.
    pub fn walk(&self) -> Vec<Placed<'_>> {
        let mut placed = Vec::new();
        self.walk_object(self.root(), "", &PropertyPath::default(), &mut placed);
        placed
    }

    fn walk_object<'a>(&'a self, object: &'a Object, prefix: &str, base: &PropertyPath, placed: &mut Vec<Placed<'a>>) {
        for attribute in &object.attributes {
            let address = format!("{prefix}{}", attribute.name);
            let path = PropertyPath([&base.0[..], &attribute.path.0[..]].concat());
            placed.push(Placed { address: address.clone(), path, attribute });
            if let Some(inner) = attribute.kind.object() {
                self.walk_object(&self[inner], &format!("{address}."), &attribute.inner_base(base), placed);
            }
        }
    }
}

impl Index<ObjectId> for ResourcePlan {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        &self.objects[id.0]
    }
}

impl Object {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }
}
