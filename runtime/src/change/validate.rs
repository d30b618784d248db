//! Checks on a configuration, so that what is certain to fail does so at plan time.

use crate::diagnostic::{Diagnostic, Path, Step};
use crate::id::is_resource_id;
use crate::identity::{BOTH, IdentityIds, IdentityShape, Kinds, SYSTEM, USER};
use crate::key::{KEY_ID, KEY_IDENTITY, KeyShape, KeyVersion};
use crate::key_url::KeyUrl;
use crate::model::Json;
use crate::schema::{Attribute, Role, Type, Validator};
use crate::timeouts;
use crate::value::Value;

/// Checks what is known of a configuration. No message quotes a value, which may be a secret.
pub(crate) fn validate(attributes: &[Attribute], role: Role, config: &Value) -> Vec<Diagnostic> {
    let identity = attributes.iter().find(
        |attribute| matches!(attribute.role, Role::Identity(shape) if !matches!(shape.ids, IdentityIds::Nowhere)),
    );
    let mut checker = Checker { identity: identity.map(|identity| config.get(identity.name)), found: Vec::new() };
    checker.object(attributes, config, &Path::default());
    checker.as_a_whole(attributes, role, config, &Path::default());
    checker.found
}

/// The strings in a state or configuration that are sensitive.
pub(crate) fn secrets(attributes: &[Attribute], object: &Value) -> Vec<String> {
    fn strings(value: &Value) -> Vec<String> {
        match value {
            Value::String(text) => vec![text.clone()],
            Value::List(items) => items.iter().flat_map(strings).collect(),
            Value::Object(members) => members.values().flat_map(strings).collect(),
            _ => Vec::new(),
        }
    }
    let within = |attribute: &Attribute| match (attribute.kind, attribute.kind.attributes(), object.get(attribute.name))
    {
        (.., value) if attribute.sensitive => strings(value),
        (Type::Map(_), Some(inner), Value::Object(members)) => {
            members.values().flat_map(|item| secrets(inner, item)).collect()
        }
        (_, Some(inner), value) => value.blocks().iter().flat_map(|item| secrets(inner, item)).collect(),
        _ => Vec::new(),
    };
    attributes.iter().flat_map(within).collect()
}

struct Checker<'a> {
    /// The resource's identity block, if it can hold user-assigned identities.
    identity: Option<&'a Value>,
    found: Vec<Diagnostic>,
}

impl Checker<'_> {
    fn refuse(&mut self, path: &Path, problem: impl AsRef<str>) {
        self.found.push(Diagnostic::invalid(path, problem.as_ref()));
    }

    fn object(&mut self, attributes: &[Attribute], config: &Value, path: &Path) {
        for attribute in attributes {
            let path = path.attribute(attribute.name);
            self.value(attribute, attribute.kind, config.get(attribute.name), &path);
            match attribute.role {
                Role::Variant { required, .. } => {
                    let names: Vec<&str> = attribute.variants(attributes).map(|variant| variant.name).collect();
                    if names[0] == attribute.name {
                        self.choice(&names, required, config, &path);
                    }
                }
                Role::WriteOnly { twin, required } => self.choice(&[twin, attribute.name], required, config, &path),
                _ => {}
            }
        }
    }

    fn as_a_whole(&mut self, attributes: &[Attribute], role: Role, object: &Value, path: &Path) {
        match role {
            Role::Identity(shape) => self.identity(shape, object, path),
            Role::Key(shape) => self.key(shape, object, path),
            Role::Timeouts => self.timeouts(attributes, object, path),
            _ => {}
        }
    }

    fn choice(&mut self, names: &[&str], required: bool, config: &Value, path: &Path) {
        let set = || names.iter().map(|name| config.get(name)).filter(|value| !value.is_null());
        if set().filter(|value| **value != Value::Unknown).count() > 1 || required && set().count() == 0 {
            let how_many = if required { "exactly" } else { "at most" };
            let detail = format!("Set {how_many} one of {}.", quoted(names));
            self.found.push(Diagnostic::error("Invalid configuration", detail).at(path));
        }
    }

    fn value(&mut self, attribute: &Attribute, kind: Type, value: &Value, path: &Path) {
        match (kind, value) {
            (_, Value::Null | Value::Unknown) => {}
            (Type::Object(attributes), _) => {
                self.object(attributes, value, path);
                self.as_a_whole(attributes, attribute.role, value, path);
            }
            (Type::List(item) | Type::Set(item), Value::List(items)) => {
                self.size(attribute, items.len(), path);
                for (index, value) in items.iter().enumerate() {
                    self.item(attribute, *item, value, &path.then(Step::Index(index)));
                }
            }
            (Type::Map(item), Value::Object(members)) => {
                for (key, value) in members {
                    self.item(attribute, *item, value, &path.then(Step::Key(key.clone())));
                }
            }
            (Type::Json, Value::String(text)) if serde_json::from_str::<Json>(text).is_err() => {
                self.refuse(path, "must be JSON; `jsonencode` writes it");
            }
            (Type::Json, _) => {}
            (Type::Integer, Value::Number(number)) if !number.is_i64() => {
                self.refuse(path, "must be a whole number of at most 64 bits")
            }
            _ => attribute.validators.iter().for_each(|validator| self.scalar(validator, value, path)),
        }
    }

    fn item(&mut self, attribute: &Attribute, kind: Type, value: &Value, path: &Path) {
        if value.is_null() {
            self.refuse(path, "must not be null");
        }
        self.value(attribute, kind, value, path);
    }

    fn size(&mut self, attribute: &Attribute, size: usize, path: &Path) {
        for validator in attribute.validators {
            match *validator {
                Validator::MinItems(least) if size < least => {
                    self.refuse(path, format!("must have at least {least} items"))
                }
                Validator::MaxItems(most) if size > most => {
                    self.refuse(path, format!("must have at most {most} items"))
                }
                _ => {}
            }
        }
    }

    fn scalar(&mut self, validator: &Validator, value: &Value, path: &Path) {
        let is_among = |words: &[&str], text: &str| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        let problem = match (*validator, value.as_str(), value.to_json().as_f64()) {
            (Validator::KnownValues(words), Some(text), _) if !is_among(words, text) => {
                let detail = format!("`{path}` is none of {}. The service may know more.", quoted(words));
                return self.found.push(Diagnostic::warning("Unknown value", detail).at(path));
            }
            (Validator::OneOf(words), Some(text), _) if !is_among(words, text) => {
                format!("must be one of {}", quoted(words))
            }
            (Validator::Pattern(pattern), Some(text), _) if !matches(pattern, text) => {
                format!("must match `{pattern}`")
            }
            (Validator::MinLength(least), Some(text), _) if text.chars().count() < least => {
                format!("must have at least {least} characters")
            }
            (Validator::MaxLength(most), Some(text), _) if text.chars().count() > most => {
                format!("must have at most {most} characters")
            }
            (Validator::ResourceId, Some(text), _) if !is_resource_id(text) => {
                "must be a resource ID, such as /subscriptions/…".to_owned()
            }
            (Validator::OneOfNumbers(numbers), _, Some(number)) if !numbers.contains(&number) => {
                format!("must be one of {}", quoted(numbers))
            }
            (Validator::Minimum(least), _, Some(number)) if number < least => format!("must be at least {least}"),
            (Validator::Maximum(most), _, Some(number)) if number > most => format!("must be at most {most}"),
            _ => return,
        };
        self.refuse(path, problem);
    }

    fn identity(&mut self, shape: &IdentityShape, block: &Value, path: &Path) {
        let Some(text) = block.get("type").as_str() else { return };
        let kinds = Kinds::of(text);
        let is_offered =
            |name: &&str| shape.types.is_empty() || shape.types.iter().any(|word| Kinds::of(word).name() == Some(name));
        let offered: Vec<&str> = [SYSTEM, USER, BOTH].into_iter().filter(is_offered).collect();
        if !offered.iter().any(|name| name.replace(' ', "").eq_ignore_ascii_case(&text.replace(' ', ""))) {
            return self.refuse(
                &path.attribute("type"),
                format!("must be a type that this resource offers: {}", quoted(&offered)),
            );
        }
        let (ids, path) = (block.get("identity_ids"), path.attribute("identity_ids"));
        match (shape.ids, ids.items().len()) {
            _ if *ids == Value::Unknown => {}
            (_, 1..) if !kinds.user => self.refuse(&path, "needs a `type` that includes `UserAssigned`"),
            (IdentityIds::Nowhere, 1..) => self.refuse(&path, "cannot be set: this API has no place for it"),
            (IdentityIds::Single(_), 2..) => self.refuse(&path, "must hold one ID: this API takes no more"),
            (IdentityIds::Nowhere, _) => {}
            (_, 0) if kinds.user => self.refuse(&path, "must hold at least one ID when `type` includes `UserAssigned`"),
            _ => {}
        }
    }

    fn key(&mut self, shape: &KeyShape, block: &Value, path: &Path) {
        let url = path.attribute(KEY_ID);
        match (block.get(KEY_ID).as_str().map(KeyUrl::parse), shape.version_rule()) {
            (Some(Err(problem)), _) => {
                self.refuse(&url, format!("must be the URL of a key in a Key Vault or a managed HSM, but {problem}"))
            }
            (Some(Ok(KeyUrl { version: None, .. })), KeyVersion::Required) => {
                self.refuse(&url, "must include the key's version: this service doesn't follow the newest one");
            }
            (Some(Ok(KeyUrl { version: Some(_), .. })), KeyVersion::Forbidden) => {
                self.refuse(&url, "must not include a version: this service follows the key's newest one");
            }
            _ => {}
        }
        let (Some(chosen), Some(identity)) = (block.get(KEY_IDENTITY).as_str(), self.identity) else { return };
        let ids = identity.get("identity_ids");
        if ids.is_known() && !ids.items().iter().filter_map(Value::as_str).any(|id| id.eq_ignore_ascii_case(chosen)) {
            self.refuse(&path.attribute(KEY_IDENTITY), "must be among the `identity_ids` of the `identity` block");
        }
    }

    fn timeouts(&mut self, limits: &[Attribute], block: &Value, path: &Path) {
        for limit in limits {
            if block.get(limit.name).as_str().is_some_and(|text| timeouts::parse(text).is_none()) {
                self.refuse(&path.attribute(limit.name), "must be a duration, such as `90s` or `1h30m`");
            }
        }
    }
}

/// A pattern that is not valid ECMAScript is left for the service to judge.
fn matches(pattern: &str, text: &str) -> bool {
    let flags = if pattern.contains("\\p{") || pattern.contains("\\P{") { "u" } else { "" };
    regress::Regex::with_flags(pattern, flags).map_or(true, |regex| regex.find(text).is_some())
}

fn quoted(words: &[impl std::fmt::Display]) -> String {
    words.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
}
