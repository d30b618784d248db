//! Configurations for a planned resource: made from its spec's `x-ms-examples`, or invented.
//!
//! A configuration is held as a [`State`]. Documentation, generated tests and `verify` all start from one.

pub mod hcl;
mod id;
pub mod invent;
mod key_url;
pub mod plain;
mod read;
mod repair;
mod write;

use std::fmt;

pub use id::{SUBSCRIPTION, SampleId};
use itertools::Itertools;
pub use key_url::KeyUrl;
pub use read::{Side, state_of};
use serde::Serialize;
use serde_json::{Map, Value};
pub use write::body_of;

use crate::knowledge::detect::IdentityBy;
use crate::plan::{Attribute, Object, Presence, ResourcePlan, Type};
use crate::spec::conform::{self, MismatchKind};
use crate::spec::model::ExampleRef;
use crate::spec::read::Specs;

/// JSON with Terraform's names and no nulls. A block is an object or a list of them, and raw JSON is a string.
pub type State = Map<String, Value>;

/// One of the `x-ms-examples` of a resource's create operation, which keeps to the spec.
#[derive(Debug, Clone)]
pub struct Example {
    pub title: String,
    pub id: SampleId,
    pub request: Value,
    /// The first successful reply.
    pub reply: Option<Value>,
}

/// Why an example can't be used, the worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Flaw {
    Unreadable,
    NoBody,
    MissingRequired,
    WrongType,
    NotInEnum,
    UnknownVariant,
    BrokenConstraint,
    BadPathParameter,
    BadKeyUrl,
    UnknownProperty,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The examples of a resource's create operation, by title.
#[derive(Debug, Clone, Default)]
pub struct Examples {
    pub usable: Vec<Example>,
    /// The worst flaw of each of the others.
    pub flaws: Vec<Flaw>,
    /// The first whose only flaw is properties that the spec doesn't have.
    salvaged: Option<Example>,
}

impl Examples {
    pub fn load(plan: &ResourcePlan, specs: &Specs) -> Self {
        let mut examples = Self::default();
        for source in &plan.operations.create.examples {
            match Example::load(plan, specs, source) {
                Ok((example, false)) => examples.usable.push(example),
                Ok((example, true)) => {
                    examples.salvaged.get_or_insert(example);
                    examples.flaws.push(Flaw::UnknownProperty);
                }
                Err(flaw) => examples.flaws.push(flaw),
            }
        }
        examples
    }

    /// The most realistic resource that the provider accepts: an example's, else one with only what is required.
    pub fn best(&self, plan: &ResourcePlan) -> Instance {
        let example = self.usable.first().or(self.salvaged.as_ref());
        let mut instance = example.map_or_else(
            || Instance { id: SampleId::invent(plan), state: State::new(), client_id: None },
            |example| example.instance(plan),
        );
        repair::repair(plan, plan.root(), &mut instance.state);
        instance
    }
}

/// One resource that could be created.
#[derive(Debug, Clone)]
pub struct Instance {
    pub id: SampleId,
    /// The arguments that are no part of the ID.
    pub state: State,
    /// The client ID by which the example picks a key's identity, and the resource ID that `state` has instead.
    pub client_id: Option<(Value, String)>,
}

impl Instance {
    /// `state` is as a request has it.
    pub fn new(plan: &ResourcePlan, id: SampleId, state: State) -> Self {
        let mut instance = Self { id, state, client_id: None };
        instance.replace_client_id(plan);
        instance
    }

    fn replace_client_id(&mut self, plan: &ResourcePlan) {
        let attached = self.state.get("identity").and_then(|identity| identity["identity_ids"][0].as_str());
        let id = attached.unwrap_or(invent::IDENTITY_ID).to_owned();
        for (attribute, block) in plan.keys() {
            let by_client_id = block.identity.as_ref().is_some_and(|identity| identity.by == IdentityBy::ClientId);
            let given = self.state.get_mut(&attribute.name).and_then(|key| key.get_mut("user_assigned_identity_id"));
            if let Some(given) = given.filter(|_| by_client_id) {
                self.client_id = Some((std::mem::replace(given, id.as_str().into()), id.clone()));
            }
        }
    }

    pub fn configuration(&self, plan: &ResourcePlan) -> hcl::Body {
        hcl::Body::of(plan, &self.state.clone().into_iter().chain(self.id.arguments(plan)).collect())
    }
}

impl Example {
    /// The resource just as the example has it.
    pub fn instance(&self, plan: &ResourcePlan) -> Instance {
        let mut state = state_of(plan, &self.request, Side::Request);
        let choices = plan.parameter_arguments().filter(|(argument, ..)| argument.presence == Presence::Required);
        state.extend(choices.map(|(argument, ..)| (argument.name.clone(), invent::value(plan, argument))));
        Instance::new(plan, self.id.clone(), state)
    }

    /// Also says whether the request has unknown properties.
    fn load(plan: &ResourcePlan, specs: &Specs, source: &ExampleRef) -> Result<(Self, bool), Flaw> {
        let mut file = specs.read_json(&source.target.file).map_err(|_| Flaw::Unreadable)?;
        let mut example = file.pointer_mut(&source.target.pointer).map(Value::take).ok_or(Flaw::Unreadable)?;
        make_numbers_whole(&mut example);
        let parameters = &example["parameters"];
        let (request, has_unknown) = request(plan, parameters)?;
        if !read::has_usable_keys(plan, &request) {
            return Err(Flaw::BadKeyUrl);
        }
        let id = SampleId::from_parameters(plan, parameters).ok_or(Flaw::BadPathParameter)?;
        let replies = ["200", "201"].map(|status| &example["responses"][status]["body"]);
        let reply = replies.into_iter().find(|reply| reply.is_object()).cloned();
        Ok((Self { title: source.title.clone(), id, request, reply }, has_unknown))
    }
}

fn request(plan: &ResourcePlan, parameters: &Value) -> Result<(Value, bool), Flaw> {
    let Some(body) = plan.operations.create.body() else { return Ok((Map::new().into(), false)) };
    // No other parameter can be an object, so one that is misnamed is still found.
    let misnamed = || parameters.as_object()?.values().filter(|value| value.is_object()).exactly_one().ok();
    let request = read::member(parameters, &body.name).filter(|request| request.is_object());
    let request = request.or_else(misnamed).ok_or(Flaw::NoBody)?;
    let flaws = conform::check(&plan.api, body.schema, request).into_iter().filter_map(|found| flaw(&found.kind));
    match flaws.min() {
        worst @ (None | Some(Flaw::UnknownProperty)) => Ok((request.clone(), worst.is_some())),
        Some(flaw) => Err(flaw),
    }
}

/// Calls `visit` for each attribute that has a value in `state`, at any depth.
pub fn walk(plan: &ResourcePlan, object: &Object, state: &State, visit: &mut impl FnMut(&Attribute, &Value)) {
    for attribute in &object.attributes {
        let Some(value) = state.get(&attribute.name) else { continue };
        visit(attribute, value);
        let Some(inner) = attribute.kind.object() else { continue };
        let elements = match (&attribute.kind, value) {
            (Type::Map(_), Value::Object(members)) => members.values().collect(),
            (_, Value::Array(items)) => items.iter().collect(),
            _ => vec![value],
        };
        elements.into_iter().filter_map(Value::as_object).for_each(|state| walk(plan, &plan[inner], state, visit));
    }
}

fn flaw(mismatch: &MismatchKind) -> Option<Flaw> {
    match mismatch {
        MismatchKind::ReadOnly | MismatchKind::NotInEnum { extensible: true, .. } => None,
        MismatchKind::UnknownProperty => Some(Flaw::UnknownProperty),
        MismatchKind::MissingRequired => Some(Flaw::MissingRequired),
        MismatchKind::WrongType { .. } => Some(Flaw::WrongType),
        MismatchKind::NotInEnum { .. } => Some(Flaw::NotInEnum),
        MismatchKind::UnknownVariant { .. } => Some(Flaw::UnknownVariant),
        MismatchKind::Constraint(_) => Some(Flaw::BrokenConstraint),
    }
}

/// Terraform has one kind of number, so `1.0` is `1`.
fn make_numbers_whole(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(make_numbers_whole),
        Value::Object(members) => members.values_mut().for_each(make_numbers_whole),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.to_string().strip_suffix(".0").and_then(|text| text.parse::<i64>().ok()) {
                *number = whole.into();
            }
        }
        _ => {}
    }
}
