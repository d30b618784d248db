//! Planning: the state that a configuration should lead to, and whether that takes a replacement.

use super::compare::{entry, name_of, pair, same};
use super::{Marks, Memory, default_of, is_displaced, object_of};
use crate::diagnostic::{Diagnostic, Path, Step};
use crate::identity::Kinds;
use crate::key::{KEY_ID, KeyRemoval};
use crate::schema::{Attribute, Presence, Role, Schema, Type};
use crate::value::Value;

#[derive(Default)]
pub(crate) struct Plan {
    pub state: Value,
    /// The top-level attributes whose change replaces the resource.
    pub replace: Vec<&'static str>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Plans a create, where `prior` is null, or an update.
pub(crate) fn plan(Schema { attributes, role }: &Schema, config: &Value, prior: &Value, memory: &Memory) -> Plan {
    let mut planner = Planner { imported: memory.imported, plan: Plan::default() };
    let before = Before { value: prior, marks: &memory.configured, exists: !prior.is_null() };
    let mut state = planner.object(attributes, *role, config, before, &Path::default());
    if !prior.is_null() && state != *prior {
        forget_volatile(attributes, config, &mut state);
    }
    let mut plan = Plan { state, ..planner.plan };
    plan.replace.dedup();
    if !plan.replace.is_empty() {
        // A new resource has no key to remove.
        plan.diagnostics.clear();
    }
    plan
}

/// A value of the prior state.
#[derive(Clone, Copy)]
struct Before<'a> {
    value: &'a Value,
    marks: &'a Marks,
    /// The resource, or the item of a collection, that holds it is not new.
    exists: bool,
}

impl<'a> Before<'a> {
    fn get(self, name: &str) -> Self {
        Self { value: self.value.get(name), marks: self.marks.get(name), ..self }
    }

    fn item(value: &'a Value, marks: &'a Marks) -> Self {
        Self { value, marks, exists: !value.is_null() }
    }
}

struct Planner {
    imported: bool,
    plan: Plan,
}

impl Planner {
    fn object(&mut self, attributes: &[Attribute], holder: Role, config: &Value, before: Before, path: &Path) -> Value {
        if matches!(config, Value::Null | Value::Unknown) {
            return config.clone();
        }
        let mut planned = object_of(attributes, |attribute| {
            let (value, prior) = (config.get(attribute.name), before.get(attribute.name));
            let path = path.attribute(attribute.name);
            let planned = match (attribute.role, attribute.presence, value) {
                (Role::WriteOnly { .. }, ..) => Value::Null,
                (_, Presence::Computed, _) | (_, _, Value::Null) => unset(attribute, attributes, config, before),
                _ => self.configured(attribute, holder, value, prior, &path),
            };
            let is_kept = if self.imported {
                adds_only_hidden(attribute, &planned, prior.value)
            } else {
                planned == *prior.value
            };
            if before.exists && !is_kept {
                self.judge(attribute, value, prior, &path);
            }
            planned
        });
        match holder {
            Role::Identity(_) => plan_principal(&mut planned, before.value),
            // What a key block exports is about its key.
            Role::Key(_) if planned.get(KEY_ID) != before.value.get(KEY_ID) => {
                let exports = attributes
                    .iter()
                    .filter(|attribute| attribute.presence == Presence::Computed && attribute.name != "id");
                exports.for_each(|export| planned.set(export.name, Value::Unknown));
            }
            _ => {}
        }
        planned
    }

    fn configured(
        &mut self,
        attribute: &Attribute,
        holder: Role,
        config: &Value,
        before: Before,
        path: &Path,
    ) -> Value {
        match (attribute.kind, attribute.kind.attributes(), config) {
            (Type::Object(attributes), ..) => self.object(attributes, attribute.role, config, before, path),
            (_, Some(attributes), Value::List(items)) => self.list(attribute, attributes, items, before, path),
            (_, Some(attributes), Value::Object(members)) => {
                let planned = members.iter().map(|(key, member)| {
                    let before = Before::item(entry(before.value, key), before.marks.get(key));
                    let path = path.then(Step::Key(key.clone()));
                    (key.clone(), self.object(attributes, attribute.role, member, before, &path))
                });
                Value::Object(planned.collect())
            }
            // Terraform takes the prior value, in place of the configured one, to mean "the same".
            _ if same(attribute, holder, config, before.value) => before.value.clone(),
            _ => config.clone(),
        }
    }

    fn list(
        &mut self,
        list: &Attribute,
        attributes: &[Attribute],
        items: &[Value],
        before: Before,
        path: &Path,
    ) -> Value {
        let priors = before.value.items();
        // Once their values are known, the items may pair up differently.
        let is_settled = items.iter().all(|item| name_of(item).is_some() || item.is_known());
        let planned = items.iter().zip(pair(list, items, priors)).enumerate().map(|(index, (item, place))| {
            let prior = place.map_or(&Value::Null, |place| &priors[place]);
            let before = Before::item(prior, before.marks.item(priors, place));
            let path = path.then(Step::Index(index));
            let planned = self.object(attributes, list.role, item, before, &path);
            if is_settled && place == Some(index) {
                return planned;
            }
            let fresh = self.object(attributes, list.role, item, Before::item(&Value::Null, before.marks), &path);
            if is_settled && place.is_some() { moved(fresh, &planned) } else { fresh }
        });
        Value::List(planned.collect())
    }

    /// Notes what it takes to change an attribute.
    fn judge(&mut self, attribute: &Attribute, config: &Value, before: Before, path: &Path) {
        if before.value.is_null() && config.is_null() {
            return;
        }
        let removal = attribute.key_shape().filter(|_| config.is_null()).map(|shape| shape.removal);
        if removal == Some(KeyRemoval::Forbidden) {
            // `-replace` is no way out: Terraform plans an update first, and stops at this error.
            let detail = format!(
                "The service can't stop using a customer-managed key. Put `{path}` back, or run `terraform taint` to have the resource replaced."
            );
            self.plan.diagnostics.push(Diagnostic::error("The key cannot be removed", detail));
            return;
        }
        let loses_pinned = matches!(config, Value::Null | Value::Unknown) && holds_pinned(attribute, before.marks);
        let is_pinned = attribute.force_new && attribute.presence != Presence::Computed;
        if let (true, Some(Step::Attribute(name))) =
            (is_pinned || loses_pinned || removal == Some(KeyRemoval::Replace), path.0.first())
        {
            self.plan.replace.push(name);
        }
    }
}

/// Whether `planned` differs from an imported value only in what an import can't see, at any depth.
fn adds_only_hidden(attribute: &Attribute, planned: &Value, prior: &Value) -> bool {
    let is_hidden = attribute.unreturned || attribute.sensitive || attribute.key_shape().is_some();
    if planned == prior || prior.is_null() && is_hidden {
        return true;
    }
    let Some(attributes) = attribute.kind.attributes() else { return false };
    let in_object = |planned: &Value, prior: &Value| {
        attributes.iter().all(|inner| match (planned.get(inner.name), prior.get(inner.name)) {
            (Value::Unknown, Value::Null) if prior.is_null() => true,
            (planned, prior) => adds_only_hidden(inner, planned, prior),
        })
    };
    match (attribute.kind, planned, prior) {
        (Type::Object(_), Value::Object(_), _) => in_object(planned, prior),
        (_, Value::List(items), Value::List(priors)) => {
            items.len() == priors.len() && items.iter().zip(priors).all(|(item, prior)| in_object(item, prior))
        }
        (_, Value::Object(members), Value::Object(priors)) => {
            members.len() == priors.len() && members.iter().all(|(key, member)| in_object(member, entry(prior, key)))
        }
        _ => false,
    }
}

/// The plan of an attribute that the configuration of `object` doesn't set.
fn unset(attribute: &Attribute, siblings: &[Attribute], object: &Value, before: Before) -> Value {
    let prior = before.value.get(attribute.name);
    if attribute.presence == Presence::Explicit
        || attribute.has_write_only_twin(siblings)
        || is_displaced(attribute, siblings, object)
    {
        return Value::Null;
    }
    if before.value.is_null() {
        return Value::Unknown;
    }
    if !before.marks.has(attribute.name) || attribute.presence == Presence::Computed {
        return prior.clone();
    }
    match (default_of(attribute), attribute.kind) {
        (Some(default), _) if same(attribute, Role::Plain, &default, prior) => prior.clone(),
        (None, Type::List(_) | Type::Set(_) | Type::Map(_)) if prior.is_empty() => prior.clone(),
        (None, Type::List(_) | Type::Set(_) | Type::Map(_)) => Value::Null,
        _ if prior.is_null() => Value::Null,
        _ => Value::Unknown,
    }
}

/// The plan of an item that changed places. Terraform compares it with the prior item at its new
/// place, so it keeps the configured spelling, and takes only the server's values along.
fn moved(fresh: Value, planned: &Value) -> Value {
    match fresh {
        Value::Unknown => planned.clone(),
        Value::Object(members) => Value::Object(
            members.into_iter().map(|(name, member)| (name.clone(), moved(member, planned.get(&name)))).collect(),
        ),
        Value::List(items) if items.len() == planned.items().len() => {
            Value::List(items.into_iter().zip(planned.items()).map(|(item, planned)| moved(item, planned)).collect())
        }
        _ => fresh,
    }
}

/// Whether the configuration set something create-only inside this object.
fn holds_pinned(attribute: &Attribute, marks: &Marks) -> bool {
    let Type::Object(attributes) = attribute.kind else { return false };
    attributes
        .iter()
        .any(|inner| marks.has(inner.name) && (inner.force_new || holds_pinned(inner, marks.get(inner.name))))
}

/// A system identity's principal is new when the identity is, and lasts as long as it does.
fn plan_principal(identity: &mut Value, prior: &Value) {
    let has_system = |identity: &Value| identity.get("type").as_str().map(|kind| Kinds::of(kind).system);
    let planned = match (has_system(identity), has_system(prior)) {
        (Some(true), Some(true)) => return,
        (Some(false), _) => Value::Null,
        _ => Value::Unknown,
    };
    identity.set("principal_id", planned.clone());
    identity.set("tenant_id", planned);
}

fn forget_volatile(attributes: &[Attribute], config: &Value, state: &mut Value) {
    let Value::Object(members) = state else { return };
    for attribute in attributes {
        match (members.get_mut(attribute.name), attribute.kind) {
            (Some(member), _) if attribute.volatile && config.get(attribute.name).is_null() => *member = Value::Unknown,
            (Some(member), Type::Object(attributes)) => forget_volatile(attributes, config.get(attribute.name), member),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_secret_inside_a_create_only_value_replaces_nothing_after_an_import() {
        const LOGIN: &[Attribute] =
            &[Attribute::optional("user", Type::String), Attribute::optional("password", Type::String).sensitive()];
        let attributes = vec![
            Attribute::optional("login", Type::Object(LOGIN)).force_new(),
            Attribute::optional("logins", Type::List(&Type::Object(LOGIN))).force_new(),
        ];
        let schema = Schema { attributes, role: Role::Plain };
        let both = |user: &str, password: Option<&str>| {
            let login = json!({ "user": user, "password": password });
            Value::from(&json!({ "login": login, "logins": [login] }))
        };
        let replaced = |config: Value, imported| {
            let mut memory = Memory::default();
            memory.imported = imported;
            plan(&schema, &config, &both("ann", None), &memory).replace
        };
        assert_eq!(replaced(both("ann", Some("secret")), true), [""; 0]);
        assert_eq!(replaced(both("bob", Some("secret")), true), ["login", "logins"]);
        assert_eq!(replaced(both("ann", Some("secret")), false), ["login", "logins"]);
    }
}
