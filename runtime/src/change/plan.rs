//! Planning: the state that a configuration should lead to, and whether that takes a replacement.

use super::adoption::answers;
use super::compare::{entry, same};
use super::create_only::conflicts;
use super::memory::UNMARKED;
use super::pairing::{at, is_labelled, is_settled, pair};
use super::{Marks, Memory, default_of, is_displaced, object_of};
use crate::diagnostic::{Diagnostic, Path, Step};
use crate::identity::Kinds;
use crate::key::{KEY_ID, KeyRemoval};
use crate::schema::{Attribute, Presence, Role, Schema, Type};
use crate::value::{Members, Value};

#[derive(Default)]
pub(crate) struct Plan {
    pub state: Value,
    /// The top-level attributes whose change replaces the resource.
    pub replace: Vec<&'static str>,
    /// `state` keeps an imported key whose block the configuration lacks.
    pub keeps_block: bool,
    pub diagnostics: Vec<Diagnostic>,
}

/// Plans a create, where `prior` is null, or an update.
pub(crate) fn plan(Schema { attributes, role }: &Schema, config: &Value, prior: &Value, memory: &Memory) -> Plan {
    let mut planner = Planner { memory, plan: Plan::default() };
    let before = Before { value: prior, marks: &memory.configured, exists: !prior.is_null() };
    let mut state = planner.object(attributes, *role, config, before, &Path::default());
    if !prior.is_null() && state != *prior {
        forget_volatile(attributes, config, &mut state);
    }
    let mut plan = Plan { state, ..planner.plan };
    plan.replace.dedup();
    if !plan.replace.is_empty() {
        // They are all about the resource that goes.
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

struct Planner<'a> {
    memory: &'a Memory,
    plan: Plan,
}

impl Planner<'_> {
    fn object(&mut self, attributes: &[Attribute], holder: Role, config: &Value, before: Before, path: &Path) -> Value {
        if matches!(config, Value::Null | Value::Unknown) {
            return config.clone();
        }
        let mut planned = object_of(attributes, |attribute| {
            let (value, mut prior) = (config.get(attribute.name), before.get(attribute.name));
            let path = path.attribute(attribute.name);
            if attribute.write_only_twin(attributes).is_some_and(|twin| !config.get(twin.name).is_null()) {
                return Value::Null;
            }
            let is_adopted =
                self.memory.is_fresh_import() && !value.is_null() && answers(attribute, holder, value, prior.value);
            if is_adopted || before.exists && self.stays(attribute, attributes, holder, config, before, &path) {
                return prior.value.clone();
            }
            if attribute.force_new && !attribute.is_feature() {
                // Nothing inside a create-only value is reset.
                prior.marks = &UNMARKED;
            }
            match (attribute.role, attribute.presence, attribute.kind, value) {
                (Role::WriteOnly { .. }, ..) => Value::Null,
                (_, Presence::Optional, Type::Object(inner), Value::Null)
                    if holds_create_only(attribute, prior.marks) && !is_displaced(attribute, attributes, config) =>
                {
                    self.object(inner, attribute.role, &Value::Object(Members::new()), prior, &path)
                }
                (_, Presence::Computed, ..) | (.., Value::Null) => unset(attribute, attributes, config, before),
                _ => self.configured(attribute, holder, value, prior, &path),
            }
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
            (Type::Object(attributes), ..) => {
                let mut planned = self.object(attributes, attribute.role, config, before, path);
                if !attribute.is_feature() {
                    forget_dependents(attribute.name, attributes, config, before.value, &mut planned);
                }
                planned
            }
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
        // An item whose identity is not known yet is planned as a new one.
        let mut places =
            pair(list, &items.iter().filter(|item| is_settled(list, item)).cloned().collect::<Vec<_>>(), priors)
                .into_iter();
        let places: Vec<_> =
            items.iter().map(|item| is_settled(list, item).then(|| places.next()).flatten().flatten()).collect();
        let planned = items.iter().zip(&places).enumerate().map(|(index, (item, &place))| {
            let path = path.then(Step::Index(index));
            let takes_a_place = items.len() == priors.len() && !places.contains(&Some(index));
            if place.is_none() && takes_a_place && !is_labelled(list, item) {
                // It inherits nothing, but a create-only member at that place has been edited.
                self.object(attributes, list.role, item, Before::item(&priors[index], &UNMARKED), &path);
            }
            let before = Before::item(at(priors, place), before.marks.item(priors, place));
            let planned = self.object(attributes, list.role, item, before, &path);
            if place == Some(index) {
                return planned;
            }
            let fresh = self.object(attributes, list.role, item, Before::item(&Value::Null, before.marks), &path);
            if place.is_some() { moved(fresh, &planned) } else { fresh }
        });
        Value::List(planned.collect())
    }

    /// Whether an attribute keeps its prior value whatever the configuration of its `object` says. Notes
    /// what it takes to change it otherwise.
    fn stays(
        &mut self,
        attribute: &Attribute,
        siblings: &[Attribute],
        holder: Role,
        object: &Value,
        before: Before,
        path: &Path,
    ) -> bool {
        let (config, prior) = (object.get(attribute.name), before.value.get(attribute.name));
        if prior.is_null() || attribute.presence == Presence::Computed {
            return false;
        }
        match (attribute.key_shape(), config) {
            (Some(_), Value::Null) if !before.marks.has(attribute.name) => self.keep_imported_key(path),
            (Some(shape), Value::Null) => self.remove_key(shape.removal, path),
            (_, Value::Unknown) if holds_create_only(attribute, before.marks.get(attribute.name)) => self.replace(path),
            _ if !attribute.force_new => false,
            (_, Value::Null) if is_displaced(attribute, siblings, object) => self.replace(path),
            (_, Value::Null) => !attribute.is_feature(),
            // The state has what was sent, and the configuration now what Azure made of it.
            _ if before.marks.get(attribute.name).is_answered_with(attribute, holder, config) => true,
            _ => self.create_only(attribute, holder, config, prior, path),
        }
    }

    fn create_only(&mut self, attribute: &Attribute, holder: Role, config: &Value, prior: &Value, path: &Path) -> bool {
        let is_single = attribute.kind.attributes().is_none() && !matches!(holder, Role::Key(_));
        if !conflicts(attribute, holder, config, prior) {
            let is_respelled = is_single && !prior.is_unset() && !same(attribute, holder, config, prior);
            return is_respelled && self.keep_moved(path);
        }
        if config.is_known() && self.memory.former.has(attribute, holder, config, path) {
            // A block has to be planned as it is configured.
            return !attribute.is_feature() && self.keep_moved(path);
        }
        if self.memory.is_fresh_import() {
            let detail = format!(
                "`{path}` differs from the imported resource's, and can only be set on a new one. An import replaces nothing, so this update is likely to fail. Correct the configuration, or {REPLACE}."
            );
            self.warn("The configuration differs from the import", detail, path);
            return false;
        }
        self.replace(path)
    }

    fn keep_moved(&mut self, path: &Path) -> bool {
        let detail = format!(
            "`{path}` is not what the configuration says: Azure has moved it, or spells it its own way. It can only be set on a new resource, so it stays as it is. Write Azure's value into the configuration, or {REPLACE}."
        );
        self.warn("A create-only value has moved", detail, path);
        true
    }

    fn keep_imported_key(&mut self, path: &Path) -> bool {
        self.plan.keeps_block = true;
        if self.memory.is_fresh_import() {
            let detail =
                format!("The imported resource has a key, and the configuration has no `{path}`. The key stays.");
            self.warn("The key is left alone", detail, &Path::default());
        }
        true
    }

    fn remove_key(&mut self, removal: KeyRemoval, path: &Path) -> bool {
        if removal == KeyRemoval::Forbidden {
            // `-replace` is no way out: Terraform plans an update first, and stops at this error.
            let detail = format!(
                "The service can't stop using a customer-managed key. Put `{path}` back, or run `terraform taint` to have the resource replaced."
            );
            self.plan.diagnostics.push(Diagnostic::error("The key cannot be removed", detail));
        }
        removal == KeyRemoval::Replace && self.replace(path)
    }

    /// Gives false: the attribute is planned as it is configured.
    fn replace(&mut self, path: &Path) -> bool {
        self.plan.replace.extend(path.top());
        false
    }

    fn warn(&mut self, summary: &str, detail: String, path: &Path) {
        self.plan.diagnostics.push(Diagnostic::warning(summary, detail).at(path));
    }
}

const REPLACE: &str = "have the resource replaced with `terraform apply -replace`";

/// Leaves to the service the unconfigured members of an object whose kind changes: the old tier and capacity
/// belong to the old SKU, and a key's operations to its type.
pub(crate) fn forget_dependents(
    name: &str,
    attributes: &[Attribute],
    config: &Value,
    prior: &Value,
    planned: &mut Value,
) {
    let is_sku = name.split('_').any(|word| word == "sku");
    let selects = |member: &Attribute| match member.name {
        "type" | "kind" | "kty" => true,
        "name" | "tier" | "family" | "size" => is_sku,
        _ => false,
    };
    let changes = |member: &Attribute| {
        let (config, prior) = (config.get(member.name), prior.get(member.name));
        !config.is_null() && !prior.is_null() && !same(member, Role::Plain, config, prior)
    };
    if *planned == Value::Unknown || !attributes.iter().any(|member| selects(member) && changes(member)) {
        return;
    }
    for member in attributes.iter().filter(|member| config.get(member.name).is_null()) {
        let is_independent = member.force_new || matches!(member.kind, Type::Object(_) | Type::Map(_));
        if member.presence != Presence::Explicit && !is_independent {
            planned.set(member.name, Value::Unknown);
        }
    }
}

/// The plan of an attribute that the configuration of `object` doesn't set.
fn unset(attribute: &Attribute, siblings: &[Attribute], object: &Value, before: Before) -> Value {
    let prior = before.value.get(attribute.name);
    if attribute.presence == Presence::Explicit || is_displaced(attribute, siblings, object) {
        return Value::Null;
    }
    if before.value.is_null() {
        return Value::Unknown;
    }
    if !before.marks.has(attribute.name) || attribute.presence != Presence::Optional {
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
fn holds_create_only(attribute: &Attribute, marks: &Marks) -> bool {
    let Type::Object(attributes) = attribute.kind else { return false };
    attributes
        .iter()
        .any(|inner| marks.has(inner.name) && (inner.force_new || holds_create_only(inner, marks.get(inner.name))))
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
