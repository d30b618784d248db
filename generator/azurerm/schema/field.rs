//! The schema of a resource in the provider's terms: fields and blocks, each with its way into the SDK's models.

use heck::ToUpperCamelCase;
use serde_json::Value;

use super::{Format, Identity, Key};
use crate::azurerm::sdk::{GoType, Hop, Route, parents};
use crate::plan::{Attribute, Presence, Role, Validator};
use crate::spec::model::PropertyPath;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    String,
    Bool,
    Int,
    Float,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Scalar(Scalar),
    /// An `_enabled` flag for a property that disables.
    Negated,
    Location,
    Json,
    List(Scalar),
    Map(Scalar),
    Block(Box<Block>),
    Identity(Box<Identity>),
    Key(Box<Block>, Box<Key>),
}

#[derive(Debug, Clone)]
pub struct Field {
    /// The plan's, with the provider's name for it, and its path leading to the value itself.
    pub attribute: Attribute,
    pub go_name: String,
    pub kind: Kind,
    /// Into the request's model. A key's is empty, since its functions take the model that holds it.
    pub write: Option<Route>,
    pub read: Option<Route>,
    /// Azure may choose a value if none is given.
    pub is_filled: bool,
    /// It is a flag whose default is not known, and where a wrong guess would do harm. So it has none.
    pub is_open: bool,
    pub format: Format,
}

#[derive(Debug, Clone, Default)]
pub struct Block {
    /// What its functions are named after: `EventhubNamespaceSku`.
    pub name: String,
    /// Its typed model: `EventhubNamespaceSkuModel`.
    pub model: String,
    pub repeated: bool,
    /// For a list that other resources add items to, the argument that tells the items apart.
    pub shared_by: Option<String>,
    pub fields: Vec<Field>,
    /// What every request holds: the JSON path, the route and the value.
    pub constants: Vec<(PropertyPath, Route, Value)>,
    pub request: Option<GoType>,
    pub reply: Option<GoType>,
}

impl Scalar {
    pub fn go_type(self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Bool => "bool",
            Self::Int => "int64",
            Self::Float => "float64",
        }
    }
}

impl Field {
    /// With no routes yet.
    pub fn new(attribute: Attribute, kind: Kind) -> Self {
        let go_name = attribute.name.to_upper_camel_case();
        Self {
            attribute,
            go_name,
            kind,
            write: None,
            read: None,
            is_filled: false,
            is_open: false,
            format: Format::Text,
        }
    }

    pub fn name(&self) -> &str {
        &self.attribute.name
    }

    pub fn is_required(&self) -> bool {
        self.attribute.presence == Presence::Required
    }

    pub fn is_computed(&self) -> bool {
        self.attribute.presence == Presence::Computed
    }

    pub fn is_force_new(&self) -> bool {
        self.attribute.force_new && !self.is_computed()
    }

    /// Whether it names a key's identity by client ID, rather than by resource ID.
    pub fn is_client_id(&self) -> bool {
        self.attribute.role == Role::KeyIdentity && self.name().ends_with("client_id")
    }

    pub fn block(&self) -> Option<&Block> {
        match &self.kind {
            Kind::Block(block) | Kind::Key(block, _) => Some(block),
            _ => None,
        }
    }

    pub fn key(&self) -> Option<&Key> {
        if let Kind::Key(_, key) = &self.kind { Some(key) } else { None }
    }

    pub fn identity(&self) -> Option<&Identity> {
        if let Kind::Identity(identity) = &self.kind { Some(identity) } else { None }
    }

    pub fn is_repeated_block(&self) -> bool {
        self.block().is_some_and(|block| block.repeated)
    }

    /// The schema's `Default`. An optional flag has one unless it is open, since Go can't tell false from unset.
    pub fn default(&self) -> Option<Value> {
        let given = self.attribute.default.as_deref().filter(|value| self.allows(value));
        let flag = given.and_then(Value::as_bool).unwrap_or_default();
        match self.kind {
            _ if self.attribute.presence != Presence::Optional || self.is_open => None,
            Kind::Scalar(Scalar::Bool) => Some(flag.into()),
            Kind::Negated => Some((!flag).into()),
            Kind::Scalar(_) => given.filter(|value| **value != "").cloned(),
            _ => None,
        }
    }

    fn allows(&self, value: &Value) -> bool {
        self.choices().is_empty() || self.choices().iter().any(|choice| value == choice)
    }

    /// The values of its enum.
    pub fn choices(&self) -> &[String] {
        let listed = self.attribute.validators.iter().find_map(|validator| match validator {
            Validator::OneOf(values) | Validator::KnownValues(values) => Some(&values[..]),
            _ => None,
        });
        listed.unwrap_or_default()
    }

    /// Whether a request has it even if the configuration doesn't.
    pub fn is_always_sent(&self) -> bool {
        self.is_required() || self.default().is_some()
    }

    /// Whether a request's literal has it. The others need statements, or would bring an empty object with them.
    pub fn is_in_literal(&self) -> bool {
        let has_own_parent = self.write.iter().flat_map(|route| parents(route)).any(|hop| !hop.is_properties());
        let is_scalar = matches!(self.kind, Kind::Scalar(_) | Kind::Negated | Kind::Location);
        !self.is_fallible() && (self.is_always_sent() || (is_scalar && !has_own_parent))
    }

    /// Whether it is optional, and Azure may fill it in.
    pub fn takes_server_value(&self) -> bool {
        let is_single = match &self.kind {
            Kind::Scalar(_) | Kind::Negated | Kind::Location | Kind::Json | Kind::List(_) => true,
            // The provider's tests refuse a computed encryption block.
            Kind::Block(_) => !self.name().contains("encryption"),
            _ => false,
        };
        self.is_filled && is_single && !self.is_computed() && !self.is_always_sent() && self.read.is_some()
    }

    /// Whether a change can leave a request without it, or with nothing in it.
    pub fn can_be_cleared(&self) -> bool {
        match self.kind {
            Kind::Scalar(Scalar::Bool) | Kind::Negated => false,
            Kind::Scalar(Scalar::Int | Scalar::Float) if !self.omits_zero() => false,
            Kind::List(_) => !self.is_required(),
            Kind::Map(_) => true,
            _ => !self.is_always_sent() && !self.takes_server_value(),
        }
    }

    /// Whether it is an optional number that can't be zero, so that zero can only mean that it is not set.
    pub fn omits_zero(&self) -> bool {
        let excludes_zero = |validator: &Validator| match validator {
            Validator::Minimum(least) => least.as_f64() > Some(0.0),
            Validator::OneOfNumbers(values) => values.iter().all(|value| value.as_f64() != Some(0.0)),
            _ => false,
        };
        !self.is_always_sent() && self.attribute.validators.iter().any(excludes_zero)
    }

    /// Whether moving it to or from the SDK's model can fail.
    pub fn is_fallible(&self) -> bool {
        match &self.kind {
            Kind::Json | Kind::Identity(_) | Kind::Key(..) => true,
            Kind::Block(block) => block.is_fallible(),
            _ => false,
        }
    }
}

impl Block {
    pub fn is_fallible(&self) -> bool {
        self.fields.iter().any(Field::is_fallible)
    }

    pub fn arguments(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| !field.is_computed())
    }

    /// The fields at every depth, each before those inside it.
    pub fn walk(&self) -> Vec<&Field> {
        self.fields
            .iter()
            .flat_map(|field| std::iter::once(field).chain(field.block().map(Self::walk).unwrap_or_default()))
            .collect()
    }

    /// What lies outside the field `holder` of its model, and what lies inside, with routes from there.
    pub fn split(&self, holder: &Hop) -> (Self, Self) {
        let inside = |route: &Route| Some(route.strip_prefix(std::slice::from_ref(holder))?.to_vec());
        let (mut outer, mut inner) = (self.clone(), Self::default());
        for field in &mut outer.fields {
            let take =
                |route: &mut Option<Route>| route.take_if(|route| inside(route).is_some()).as_ref().and_then(inside);
            let (write, read) = (take(&mut field.write), take(&mut field.read));
            inner.fields.push(Field { write, read, ..field.clone() });
        }
        for (path, route, value) in outer.constants.extract_if(.., |(_, route, _)| inside(route).is_some()) {
            inner.constants.extend(inside(&route).filter(|route| !route.is_empty()).map(|route| (path, route, value)));
        }
        (outer, inner)
    }

    pub fn with_role(&self, role: &Role) -> Option<&Field> {
        self.fields.iter().find(|field| field.attribute.role == *role)
    }
}
