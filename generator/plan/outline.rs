//! A plan as the lock stores it: flat, and free of where the spec keeps things.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::knowledge::detect::{IdentityBy, IdentityModel, IdsShape, KeySwitch};
use crate::knowledge::facts::Timeouts;
use crate::knowledge::{KeyRemoval, KeyVersion};
use crate::plan::{Attribute, IdentityBlock, KeyBlock, Object, Placed, Presence, ResourcePlan, Role, Validator};
use crate::spec::model::{Api, PropertyPath, Shape};

pub const NO_BODY: &str = "no body";

/// Two plans with equal outlines give the same resource.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The template of the whole ID.
    pub id: String,
    /// Those of `put`, `get`, `patch` and `delete` that it uses; `post` for some nested items.
    pub operations: Vec<String>,
    /// A digest of the description.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub doc: String,
    #[serde(default, skip_serializing_if = "is_false")]
    pub bare_not_found: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub patchable: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub preserved: Vec<String>,
    /// `path = JSON`, as is each list of constants.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constants: Vec<String>,
    /// What else sets its requests apart, such as a fixed header.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub patch_requires: Vec<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub setting: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub container: bool,
    /// False in the locks of release 0.1, which lack all that [`Self::without_details`] removes.
    #[serde(default)]
    pub detailed: bool,
    #[serde(default, skip_serializing_if = "Timeouts::is_empty")]
    pub timeouts: Timeouts,
    /// By address, such as `sku.name`.
    pub attributes: BTreeMap<String, AttributeOutline>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AttributeOutline {
    /// From the body's root. Empty for the ID and its parts.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub path: String,
    /// As [`crate::plan::Type`] displays itself.
    #[serde(rename = "type")]
    pub kind: String,
    pub presence: Presence,
    /// The discriminator value that it stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub force_new: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub sensitive: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub unreturned: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub volatile: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub shared: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub irreversible: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub identified_by: Vec<String>,
    /// The method and the name of the query parameter that it is sent as.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parameter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply_path: Option<String>,
    /// As JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub validators: Vec<Validator>,
    #[serde(default, skip_serializing_if = "Limits::is_empty")]
    pub limits: Limits,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constants: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<Box<IdentityOutline>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<Box<KeyOutline>>,
    /// A digest of the description.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub doc: String,
}

/// What the spec demands of an argument, and the provider leaves to the service to check.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Limits {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub multiple_of: Option<f64>,
    #[serde(skip_serializing_if = "is_false")]
    pub unique_items: bool,
    /// Of a fraction. An integer's bound moves by one instead.
    #[serde(skip_serializing_if = "is_false")]
    pub exclusive_minimum: bool,
    #[serde(skip_serializing_if = "is_false")]
    pub exclusive_maximum: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct IdentityOutline {
    pub model: IdentityModel,
    pub types: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ids: Option<(String, IdsShape)>,
    /// Those for the type, the principal and the tenant that it has.
    pub fields: Vec<String>,
}

/// Its paths start at the object that has the block.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KeyOutline {
    /// The URL; or the vault, name and version.
    pub paths: Vec<String>,
    /// `path = ON`, or `path = ON | OFF`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub switch: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity_by: Option<IdentityBy>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity_selector: Option<String>,
    pub version: KeyVersion,
    pub removal: KeyRemoval,
    pub companion: bool,
}

impl Outline {
    pub fn of(plan: &ResourcePlan) -> Self {
        Self {
            id: plan.id.template(),
            operations: plan.operations.all().map(|operation| operation.method.as_str().to_owned()).collect(),
            doc: digest(&plan.description),
            bare_not_found: plan.bare_not_found,
            patchable: texts(&plan.patchable),
            preserved: texts(&plan.preserved),
            constants: constants(plan.root()),
            requests: requests(plan),
            patch_requires: texts(&plan.patch_requires),
            setting: plan.setting,
            container: plan.container,
            detailed: true,
            timeouts: plan.timeouts,
            attributes: plan.walk().into_iter().map(|placed| AttributeOutline::entry(plan, placed)).collect(),
        }
    }

    /// What can be compared with `old`, an outline that is not `detailed`.
    pub(super) fn without_details(&self, old: &Self) -> Self {
        let mut plain =
            Self { patch_requires: Vec::new(), setting: false, container: false, detailed: false, ..self.clone() };
        plain.attributes.retain(|_, attribute| attribute.parameter.is_none());
        for attribute in plain.attributes.values_mut() {
            (attribute.limits, attribute.irreversible, attribute.identified_by) = Default::default();
        }
        // That release sent one fixed value for a parameter that is now an argument.
        let fixed = old.requests.iter().filter(|entry| !self.requests.contains(entry) && self.offers(entry));
        plain.requests.extend(fixed.cloned());
        plain.requests.sort_by_key(|entry| old.requests.iter().position(|known| known == entry));
        plain
    }

    /// Whether an argument can be set to send this entry of `requests`.
    pub(super) fn offers(&self, request: &str) -> bool {
        let Some((parameter, value)) = request.split_once(" = ") else { return false };
        let is_it =
            |it: &&AttributeOutline| it.parameter.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(parameter));
        self.attributes.values().filter(is_it).flat_map(|argument| &argument.validators).any(|validator| {
            matches!(validator, Validator::OneOf(values) | Validator::KnownValues(values)
                if values.iter().any(|known| known.eq_ignore_ascii_case(value)))
        })
    }
}

impl AttributeOutline {
    fn entry(plan: &ResourcePlan, placed: Placed) -> (String, Self) {
        let Attribute { role, kind, presence, force_new, sensitive, unreturned, .. } = placed.attribute;
        let mut outline = Self {
            path: placed.path.to_string(),
            kind: kind.to_string(),
            presence: *presence,
            variant: None,
            force_new: *force_new,
            sensitive: *sensitive,
            unreturned: *unreturned,
            volatile: placed.attribute.volatile,
            shared: placed.attribute.shared,
            irreversible: placed.attribute.irreversible,
            identified_by: placed.attribute.identified_by.clone(),
            parameter: None,
            reply_path: placed.attribute.reply_path.as_ref().map(ToString::to_string),
            default: placed.attribute.default.as_ref().map(ToString::to_string),
            validators: placed.attribute.validators.clone(),
            limits: Limits::of(&plan.api, placed.attribute),
            constants: kind.object().map(|object| constants(&plan[object])).unwrap_or_default(),
            identity: None,
            key: None,
            doc: digest(&placed.attribute.description),
        };
        match role {
            Role::Variant(value) => outline.variant = Some(value.clone()),
            Role::Parameter { method, name } => outline.parameter = Some(format!("{method} {name}")),
            Role::Identity(block) => outline.identity = Some(Box::new(IdentityOutline::of(block))),
            Role::Key(block) => outline.key = Some(Box::new(KeyOutline::of(block))),
            _ => {}
        }
        (placed.address, outline)
    }
}

impl Limits {
    /// The formats that rule out some values of their type.
    const FORMATS: [&str; 20] = [
        "base64url",
        "byte",
        "char",
        "date",
        "date-time",
        "date-time-rfc1123",
        "date-time-rfc7231",
        "duration",
        "email",
        "float",
        "hostname",
        "int16",
        "int32",
        "int8",
        "ipv4",
        "ipv6",
        "time",
        "uint32",
        "uri",
        "uuid",
    ];

    fn of(api: &Api, attribute: &Attribute) -> Self {
        let is_argument =
            attribute.presence != Presence::Computed && matches!(attribute.role, Role::Field | Role::IdPart);
        let Some(schema) = attribute.schema.filter(|_| is_argument).map(|id| &api[id]) else { return Self::default() };
        let element = api.element(schema);
        let format = element.format.as_deref().map(|format| if format == "url" { "uri" } else { format });
        let numeric = element.constraints.as_deref();
        let of_fraction = numeric.filter(|_| matches!(element.shape, Shape::Number));
        Self {
            format: format.filter(|format| Self::FORMATS.contains(format)).map(str::to_owned),
            multiple_of: numeric.and_then(|limits| limits.multiple_of.as_ref()?.as_f64()).filter(|step| *step > 0.0),
            unique_items: schema.constraints.as_ref().is_some_and(|limits| limits.unique_items),
            exclusive_minimum: of_fraction.is_some_and(|limits| limits.exclusive_minimum && limits.minimum.is_some()),
            exclusive_maximum: of_fraction.is_some_and(|limits| limits.exclusive_maximum && limits.maximum.is_some()),
        }
    }

    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl IdentityOutline {
    fn of(block: &IdentityBlock) -> Self {
        let ids = block.detected.ids.as_ref().map(|ids| (ids.field.clone(), ids.shape));
        let fields = [&block.detected.type_field, &block.detected.principal_id_field, &block.detected.tenant_id_field];
        let fields = fields.into_iter().flatten().cloned().collect();
        Self { model: block.detected.model, types: block.types.clone(), ids, fields }
    }
}

impl KeyOutline {
    fn of(block: &KeyBlock) -> Self {
        let switch = |switch: &KeySwitch| match &switch.off {
            Some(off) => format!("{} = {} | {off}", switch.path, switch.on),
            None => format!("{} = {}", switch.path, switch.on),
        };
        Self {
            paths: texts(block.form.paths()),
            switch: block.switch.as_ref().map(switch),
            identity_by: block.identity.as_ref().map(|identity| identity.by),
            identity_selector: block.identity.as_ref().and_then(|identity| identity.selector.as_ref()).map(switch),
            version: block.version,
            removal: block.removal,
            companion: block.companion,
        }
    }
}

fn texts<'a>(paths: impl IntoIterator<Item = &'a PropertyPath>) -> Vec<String> {
    paths.into_iter().map(ToString::to_string).collect()
}

fn requests(plan: &ResourcePlan) -> Vec<String> {
    let fixed = plan.fixed_parameters.iter().map(|fixed| format!("{} {} = {}", fixed.method, fixed.name, fixed.value));
    let recovery =
        plan.soft_delete.iter().map(|soft| format!("{} = {} recovers {}", soft.mode, soft.recover, soft.deleted));
    let routes = plan.item.iter().flat_map(|item| {
        [Some(&item.create), item.update.as_ref(), item.pending.as_ref(), item.deleted.as_ref()].into_iter().flatten()
    });
    let no_body = (!plan.has_body()).then(|| NO_BODY.to_owned());
    fixed.chain(recovery).chain(routes.cloned()).chain(no_body).collect()
}

fn constants(object: &Object) -> Vec<String> {
    object.constants.iter().map(|(path, value)| format!("{path} = {value}")).collect()
}

fn digest(description: &str) -> String {
    if description.is_empty() { String::new() } else { hex::encode(&Sha256::digest(description)[..4]) }
}

fn is_false(flag: &bool) -> bool {
    !flag
}
