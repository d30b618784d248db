//! Arguments, exported attributes and blocks.

use std::sync::Arc;

use arcstr::ArcStr;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use super::ObjectId;
use crate::knowledge::detect::{Identity, KeyForm, KeyIdentity, KeySwitch};
use crate::knowledge::{KeyNeeds, KeyRemoval, KeyVersion};
use crate::spec::model::{Method, Origin, PropertyPath, SchemaId, Step};

#[derive(Debug, Clone, PartialEq)]
pub struct Attribute {
    pub name: String,
    pub role: Role,
    /// Its place in the JSON of the object that has it, such as `properties.count`. Empty for the ID
    /// and its parts. Only within a repeated key block does it have a `[]`.
    pub path: PropertyPath,
    /// Where replies have it, if not at `path`. Only nested items have such attributes.
    pub reply_path: Option<PropertyPath>,
    pub kind: Type,
    pub presence: Presence,
    /// As the spec has it: any text, or none.
    pub description: ArcStr,
    pub validators: Vec<Validator>,
    /// The server's default, if it is of the attribute's type.
    pub default: Option<Arc<Value>>,
    pub sensitive: bool,
    /// A change replaces the resource.
    pub force_new: bool,
    /// Other resources add items to this list.
    pub shared: bool,
    /// For a list of objects, the addresses in an item of the members that tell it from the others.
    pub identified_by: Vec<String>,
    /// A boolean for which the service refuses `false`.
    pub irreversible: bool,
    /// Sent, but absent from replies.
    pub unreturned: bool,
    /// Unless it is configured, every update may change it, and none sends its old value: an ETag, say.
    pub volatile: bool,
    /// It may be given as `<name>_wo` instead, which stays out of the state.
    pub write_only: bool,
    /// The property or parameter that it stands for.
    pub origin: Origin,
    pub schema: Option<SchemaId>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Role {
    /// The value at `path`.
    Field,
    /// The computed `id`; for a nested item also `versionless_id` and `version`.
    Id,
    /// A placeholder of the ID, or the parent's ID. It is never read from a reply; `name` has a `path`
    /// where the request repeats it.
    IdPart,
    /// The value of the query parameter `name` in requests of this method. It is in no body.
    Parameter { method: Method, name: String },
    /// One variant of a union, chosen by this value at `path`. Its object's paths start beside that
    /// discriminator. Of `Required` siblings exactly one is set; of `Optional` ones, at most one.
    Variant(String),
    /// The `identity` block. Its type is [`Type::Identity`].
    Identity(Box<IdentityBlock>),
    /// A key block: an object or a list of them, whose paths start at the object that has the block.
    Key(Box<KeyBlock>),
    /// `key_vault_key_id`, in a key block. The block's [`KeyBlock::form`] maps it.
    KeyUrl,
    /// `user_assigned_identity_id`, in a key block: the value at `path`, or the client ID that it leads to.
    KeyIdentity,
}

/// Objects lie under at most one list or map, as Terraform demands.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Type {
    String,
    /// A string that is compared without regard to case or spaces.
    Location,
    Bool,
    Integer,
    Number,
    /// A string that holds JSON, compared by meaning.
    Json,
    /// Another resource's ID: a string in Terraform, and `{"id": …}` in the API.
    Reference,
    Identity,
    List(Box<Type>),
    Map(Box<Type>),
    Object(ObjectId),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Required,
    /// Takes the server's value until it is configured.
    Optional,
    /// Read-only, as is everything inside it.
    Computed,
}

/// A check on a configured value. On a collection, all but the `Items` checks apply to each item.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Validator {
    OneOf(Vec<String>),
    /// An enum that the service may extend.
    KnownValues(Vec<String>),
    OneOfNumbers(Vec<Number>),
    /// A valid ECMAScript regular expression.
    Pattern(String),
    /// Inclusive, as is `Maximum`.
    Minimum(Number),
    Maximum(Number),
    MinLength(u64),
    MaxLength(u64),
    MinItems(u64),
    MaxItems(u64),
    ResourceId,
}

/// What detection found, with the configured model applied. The attribute's `path` is the identity object.
#[derive(Debug, Clone)]
pub struct IdentityBlock {
    pub detected: Identity,
    /// The values that `type` can take, in the API's spelling, `None` included if it is offered.
    pub types: Vec<String>,
}

impl IdentityBlock {
    /// The members that hold the system identity's principal and tenant: the usual ones, where the spec has none.
    pub fn system_fields(&self) -> [&str; 2] {
        let Identity { principal_id_field, tenant_id_field, .. } = &self.detected;
        [principal_id_field.as_deref().unwrap_or("principalId"), tenant_id_field.as_deref().unwrap_or("tenantId")]
    }
}

impl PartialEq for IdentityBlock {
    fn eq(&self, other: &Self) -> bool {
        self.types == other.types && self.detected.path == other.detected.path
    }
}

/// How the API spells one key. Paths start at the object that has the block, and have no variant
/// steps; `[]` is the key's place in a list of keys.
#[derive(Debug, Clone, PartialEq)]
pub struct KeyBlock {
    /// Never `Indirect`. A vault that is given by resource ID is also the block's `key_vault_id` field.
    pub form: KeyForm,
    pub switch: Option<KeySwitch>,
    pub identity: Option<KeyIdentity>,
    pub version: KeyVersion,
    pub removal: KeyRemoval,
    pub needs: KeyNeeds,
    /// There is a `<resource>_<block>` resource for this key.
    pub companion: bool,
}

impl KeyBlock {
    pub fn fields(&self) -> impl Iterator<Item = &PropertyPath> {
        self.form.fields_with(self.switch.as_ref(), self.identity.as_ref())
    }
}

impl Attribute {
    /// A field with no flags, checks or description.
    pub fn new(name: impl Into<String>, kind: Type, presence: Presence, origin: Origin) -> Self {
        Self {
            name: name.into(),
            role: Role::Field,
            path: PropertyPath::default(),
            reply_path: None,
            kind,
            presence,
            description: ArcStr::new(),
            validators: Vec::new(),
            default: None,
            sensitive: false,
            force_new: false,
            shared: false,
            irreversible: false,
            identified_by: Vec::new(),
            unreturned: false,
            volatile: false,
            write_only: false,
            origin,
            schema: None,
        }
    }

    /// Where the paths of the object inside this attribute start, given where its own `path` does.
    pub fn inner_base(&self, base: &PropertyPath) -> PropertyPath {
        let mut inner = base.clone();
        match &self.role {
            Role::Key(_) => {}
            Role::Variant(value) => {
                inner.0.extend(self.path.parent().0.into_iter().chain([Step::Variant(value.clone())]))
            }
            _ => {
                inner.0.extend_from_slice(&self.path.0);
                inner.0.extend(match self.kind {
                    Type::List(_) => Some(Step::Item),
                    Type::Map(_) => Some(Step::MapValue),
                    _ => None,
                });
            }
        }
        inner
    }
}

impl Type {
    /// The type inside all of its lists and maps.
    pub fn element(&self) -> &Self {
        match self {
            Self::List(inner) | Self::Map(inner) => inner.element(),
            _ => self,
        }
    }

    /// The object that this is, or is a collection of.
    pub fn object(&self) -> Option<ObjectId> {
        match self.element() {
            Self::Object(id) => Some(*id),
            _ => None,
        }
    }
}

/// As in Terraform's type constraints: `list(object)`.
impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::String => "string",
            Self::Location => "location",
            Self::Bool => "bool",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Json => "json",
            Self::Reference => "reference",
            Self::Identity => "identity",
            Self::Object(_) => "object",
            Self::List(inner) => return write!(f, "list({inner})"),
            Self::Map(inner) => return write!(f, "map({inner})"),
        })
    }
}
