//! The Terraform schema of a resource, as constant data.

use crate::identity::IdentityShape;
use crate::key::KeyShape;
use crate::model::Literal;

/// The type of an attribute.
///
/// Terraform nests attributes only in an `Object`, or in one `List` or `Map` of them. Objects under
/// two collections have to be `Json`.
#[derive(Clone, Copy)]
pub enum Type {
    String,
    /// A string that is compared without regard to case or spaces.
    Location,
    Bool,
    Integer,
    Number,
    /// A string that holds JSON, compared by meaning.
    Json,
    List(&'static Type),
    Set(&'static Type),
    Map(&'static Type),
    Object(&'static [Attribute]),
}

impl Type {
    /// The attributes of an object, or of the objects in a collection.
    pub(crate) fn attributes(self) -> Option<&'static [Attribute]> {
        match self {
            Type::Object(attributes) => Some(attributes),
            Type::List(&Type::Object(attributes))
            | Type::Set(&Type::Object(attributes))
            | Type::Map(&Type::Object(attributes)) => Some(attributes),
            _ => None,
        }
    }
}

/// A check on a configured value. On a collection, all but the `Items` checks apply to each item.
#[derive(Clone, Copy)]
pub enum Validator {
    /// One of these, in any letter case.
    OneOf(&'static [&'static str]),
    /// An enum that the service may extend: another value is a warning.
    KnownValues(&'static [&'static str]),
    OneOfNumbers(&'static [f64]),
    /// An ECMAScript regular expression.
    Pattern(&'static str),
    Minimum(f64),
    Maximum(f64),
    MinLength(usize),
    MaxLength(usize),
    MinItems(usize),
    MaxItems(usize),
    /// An Azure resource ID.
    ResourceId,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Presence {
    Required,
    /// Takes the server's value until it is configured.
    Optional,
    /// Null unless it is configured.
    Explicit,
    Computed,
}

/// What the lifecycle has to know about an attribute beyond its type.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Plain,
    /// A variant of the union whose discriminator is at the attribute's pointer.
    Variant {
        tag: &'static str,
        required: bool,
    },
    Identity(&'static IdentityShape),
    Key(&'static KeyShape),
    /// Stands in for this sibling, and is never stored.
    WriteOnly {
        twin: &'static str,
        required: bool,
    },
    /// An argument of the provider's own, which Azure never sees.
    Local,
    /// A part of the resource's ID.
    Address,
    Timeouts,
    /// A list of whole resources, each an object of the attribute's type.
    Listed,
}

/// The attributes at the top of a resource, and the role of the object that they make up.
pub(crate) struct Schema {
    pub attributes: Vec<Attribute>,
    pub role: Role,
}

/// An argument, an exported attribute or a block.
#[derive(Clone, Copy)]
pub struct Attribute {
    pub(crate) name: &'static str,
    pub(crate) kind: Type,
    pub(crate) presence: Presence,
    pub(crate) role: Role,
    /// Where requests have it, as a JSON pointer from its object. Empty for nowhere.
    pub(crate) pointer: &'static str,
    pub(crate) reply_pointer: &'static str,
    /// The API has each of its strings as `{"id": …}`.
    pub(crate) is_reference: bool,
    /// What every request has in each of its objects.
    pub(crate) constants: &'static [(&'static str, Literal)],
    pub(crate) description: &'static str,
    pub(crate) validators: &'static [Validator],
    pub(crate) default: Option<Literal>,
    pub(crate) sensitive: bool,
    pub(crate) force_new: bool,
    pub(crate) unreturned: bool,
    pub(crate) volatile: bool,
    pub(crate) shared: bool,
    pub(crate) irreversible: bool,
    pub(crate) identifiers: &'static [&'static str],
    /// The end of a parent's ID that means the same whether it is written or not.
    pub(crate) implied: &'static str,
}

impl Attribute {
    pub(crate) const fn new(name: &'static str, kind: Type, presence: Presence) -> Self {
        Self {
            name,
            kind,
            presence,
            role: Role::Plain,
            pointer: "",
            reply_pointer: "",
            is_reference: false,
            constants: &[],
            description: "",
            validators: &[],
            default: None,
            sensitive: false,
            force_new: false,
            unreturned: false,
            volatile: false,
            shared: false,
            irreversible: false,
            identifiers: &[],
            implied: "",
        }
    }

    /// An argument that goes into the body.
    pub(crate) fn is_sent(&self) -> bool {
        self.presence != Presence::Computed
            && !matches!(self.role, Role::Address | Role::Timeouts | Role::Local | Role::WriteOnly { .. })
    }

    /// Something that Azure knows of, and so a data source can tell.
    pub(crate) fn is_remote(&self) -> bool {
        !matches!(self.role, Role::Timeouts | Role::Local | Role::WriteOnly { .. })
    }

    pub(crate) fn key_shape(&self) -> Option<&'static KeyShape> {
        match self.role {
            Role::Key(shape) => Some(shape),
            _ => None,
        }
    }

    /// An identity or a key. At the top of a resource, Terraform holds it as a list of blocks.
    pub(crate) fn is_feature(&self) -> bool {
        matches!(self.role, Role::Identity(_) | Role::Key(_))
    }

    pub(crate) fn write_only_twin<'a>(&self, siblings: &'a [Attribute]) -> Option<&'a Attribute> {
        siblings.iter().find(|sibling| matches!(sibling.role, Role::WriteOnly { twin, .. } if twin == self.name))
    }

    /// The variants of this one's union, itself included.
    pub(crate) fn variants<'a>(&self, siblings: &'a [Attribute]) -> impl Iterator<Item = &'a Attribute> {
        let union_of = |attribute: &Attribute| match attribute.role {
            Role::Variant { .. } => Some(attribute.pointer),
            _ => None,
        };
        let union = union_of(self);
        siblings.iter().filter(move |sibling| union.is_some() && union_of(sibling) == union)
    }
}

/// A field's name in Terraform, without the `r#` or the `_` that makes a keyword a name in Rust.
pub(crate) const fn name_of_field(field: &'static str) -> &'static str {
    match field.as_bytes() {
        [b'r', b'#', ..] => field.split_at(2).1,
        b"crate_" | b"self_" | b"super_" => field.split_at(field.len() - 1).0,
        _ => field,
    }
}
