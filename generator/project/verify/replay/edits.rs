//! From recorded requests to the configurations that a user would write. Clients send blanks for want of a value, and
//! copy replies into their updates; users do neither.

use serde_json::Value;

use crate::plan::example::{self, Side, State, invent};
use crate::plan::{Attribute, Object, Presence, ResourcePlan, Role, Type};
use crate::project::recordings::{Turn, holds, is_blank};

/// The configuration of a create.
pub fn first(plan: &ResourcePlan, request: &Value) -> State {
    with_parameters(plan, without_blanks(plan, plan.root(), &arguments(plan, request)))
}

/// Of the resource in `reply`, what is required and what `request` is about to change.
pub fn least(plan: &ResourcePlan, reply: &Value, request: &Value) -> State {
    let (mut config, sent) = (first(plan, reply), arguments(plan, request));
    config.retain(|name, value| {
        plan.root().attribute(name).is_some_and(is_needed) || sent.get(name).is_some_and(|sent| !holds(value, sent))
    });
    config
}

/// `config`, with the values that something else changed between two replies.
pub fn caught_up(plan: &ResourcePlan, config: &State, earlier: &Value, later: &Value) -> State {
    let [earlier, later] = [earlier, later].map(|reply| arguments(plan, reply));
    rewrite(plan, plan.root(), config, [&earlier, &later], &|_, own, [earlier, later]| {
        if own.is_null() || is_same(earlier, later) { own.clone() } else { later.clone() }
    })
}

/// `config`, with the changes of a write. Its request may be a merge patch.
pub fn edited(plan: &ResourcePlan, config: &State, before: &Value, turn: &Turn) -> State {
    let [before, request, after] =
        [before, &turn.request, turn.after.as_ref().unwrap_or(before)].map(|json| arguments(plan, json));
    rewrite(plan, plan.root(), config, [&before, &request, &after], &|attribute, own, [before, sent, after]| {
        let is_kept = is_same(before, after);
        // A patch names only a part of an identity, a key, or any map but the tags.
        let is_merged = matches!(attribute.role, Role::Identity(_) | Role::Key(_))
            || matches!(attribute.kind, Type::Map(_)) && attribute.path.to_string() != "tags";
        if !turn.is_put && is_merged && turn.after.is_some() && !is_blank(after) {
            return if sent.is_null() && (is_kept || own.is_null()) { own } else { after }.clone();
        }
        let is_collection = matches!(attribute.kind, Type::List(_) | Type::Map(_));
        // A member that the request leaves out of a map is removed.
        let is_repeated = if is_collection && sent.is_object() { is_same(before, sent) } else { holds(before, sent) };
        match () {
            // Clients send a default location, which Azure ignores.
            _ if attribute.kind == Type::Location && is_kept && !is_blank(before) => own.clone(),
            _ if !is_blank(sent) => if is_repeated { own } else { sent }.clone(),
            _ if is_kept => own.clone(),
            _ if is_collection && !sent.is_null() && is_blank(after) => sent.clone(),
            _ => Value::Null,
        }
    })
}

/// Gives each argument of `config` the value that `choose` takes from its own and those of the `others`, and then each
/// object what it requires from the last of those that has it.
fn rewrite<const N: usize>(
    plan: &ResourcePlan,
    object: &Object,
    config: &State,
    others: [&State; N],
    choose: &impl Fn(&Attribute, &Value, [&Value; N]) -> Value,
) -> State {
    let (empty, mut rewritten) = (State::new(), State::new());
    let of = |attribute: &Attribute| others.map(|state| state.get(&attribute.name).unwrap_or(&Value::Null));
    for attribute in &object.attributes {
        let (own, others) = (config.get(&attribute.name).unwrap_or(&Value::Null), of(attribute));
        let is_last_present = others.last().is_some_and(|last| !last.is_null());
        let value = match attribute.kind {
            Type::Object(inner) if is_last_present && !matches!(attribute.role, Role::Key(_)) => {
                // A variant counts even with no members.
                let presence = |value: &Value| if value.is_null() { &Value::Null } else { &Value::Bool(true) };
                let is_chosen =
                    is_variant(attribute) && !choose(attribute, presence(own), others.map(presence)).is_null();
                let others = others.map(|other| other.as_object().unwrap_or(&empty));
                let members = rewrite(plan, &plan[inner], own.as_object().unwrap_or(&empty), others, choose);
                if members.is_empty() && !is_blank_object(own) && !is_chosen { Value::Null } else { members.into() }
            }
            _ => match choose(attribute, own, others) {
                chosen if chosen == *own => chosen,
                chosen => inner_without_blanks(plan, attribute, &chosen),
            },
        };
        rewritten.extend((!value.is_null()).then(|| (attribute.name.clone(), value)));
    }
    for attribute in object.attributes.iter().filter(|attribute| attribute.presence == Presence::Required) {
        let known = of(attribute).into_iter().rfind(|value| !value.is_null());
        let known = known.filter(|_| !rewritten.is_empty() && !rewritten.contains_key(&attribute.name));
        let is_displaced = is_variant(attribute) && of(attribute).last().is_none_or(|last| last.is_null());
        if let Some(value) = known.filter(|_| !is_displaced) {
            rewritten.insert(attribute.name.clone(), inner_without_blanks(plan, attribute, value));
        }
    }
    rewritten
}

fn arguments(plan: &ResourcePlan, json: &Value) -> State {
    example::state_of(plan, json, Side::Request)
}

/// No body has the arguments that go into a query.
fn with_parameters(plan: &ResourcePlan, mut config: State) -> State {
    let required = plan.parameter_arguments().filter(|(argument, ..)| argument.presence == Presence::Required);
    config.extend(required.map(|(argument, ..)| (argument.name.clone(), invent::value(plan, argument))));
    config
}

fn without_blanks(plan: &ResourcePlan, object: &Object, state: &State) -> State {
    let members = object.attributes.iter().filter_map(|attribute| {
        let value = inner_without_blanks(plan, attribute, state.get(&attribute.name)?);
        (!is_blank(&value) || is_needed(attribute)).then(|| (attribute.name.clone(), value))
    });
    members.collect()
}

fn inner_without_blanks(plan: &ResourcePlan, attribute: &Attribute, value: &Value) -> Value {
    let Some(inner) = attribute.kind.object() else { return value.clone() };
    let pruned = |value: &Value| value.as_object().map(|state| without_blanks(plan, &plan[inner], state)).into();
    match (&attribute.kind, value) {
        (_, Value::Array(items)) => Value::Array(items.iter().map(pruned).collect()),
        (Type::Map(_), Value::Object(members)) => {
            Value::Object(members.iter().map(|(name, member)| (name.clone(), pruned(member))).collect())
        }
        _ => pruned(value),
    }
}

fn is_needed(attribute: &Attribute) -> bool {
    attribute.presence == Presence::Required || is_variant(attribute)
}

fn is_variant(attribute: &Attribute) -> bool {
    matches!(attribute.role, Role::Variant(_))
}

fn is_blank_object(value: &Value) -> bool {
    value.is_object() && is_blank(value)
}

fn is_same(left: &Value, right: &Value) -> bool {
    is_blank(left) && is_blank(right) || holds(left, right) && holds(right, left)
}
