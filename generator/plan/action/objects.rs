//! An action's attributes: its request's fields as arguments, and its reply's as results.

use crate::knowledge::{Marks, Overrides, Properties};
use crate::plan::body::{Bodies, Findings, Position, Walker};
use crate::plan::draft::{Draft, Objects, Rank};
use crate::plan::embedded::Embedded;
use crate::plan::root::RESERVED;
use crate::plan::usage::Usage;
use crate::plan::{Attribute, Object, Presence, Type};
use crate::spec::model::{Api, Operation, Property, PropertyPath, SchemaId};

/// Terraform loads each action's schema twice, so past this many properties the deepest objects become JSON.
const MOST_ATTRIBUTES: usize = 300;
const DEEPEST_PATH: usize = 12;

/// The attribute that has a reply which is no object with fields.
const WHOLE: &str = "value";

/// Whether the reply is one value: a list, a map, a scalar or any JSON.
pub fn is_one_value(api: &Api, reply: SchemaId) -> bool {
    api[reply].properties().is_empty() && api[reply].variants().is_empty()
}

/// `leading` are the arguments that go into the URL.
pub fn plan(api: &Api, operation: &Operation, reply: SchemaId, name: &str, leading: &[Attribute]) -> Vec<Object> {
    let (overrides, embedded) = (Overrides::default(), Embedded::none());
    let known = Properties::new(api, None, Marks::new(api, None), &overrides);
    let mut depth_limit = DEEPEST_PATH;
    let (walker, draft) = loop {
        let mut walker = Walker {
            bodies: Bodies { api, write: None, read: None },
            known: &known,
            sets_flags: true,
            embedded: &embedded,
            sends_name: false,
            identity: None,
            keys: &[],
            placed_keys: Vec::new(),
            usage: Usage::new(&overrides),
            objects: Objects::new(),
            findings: Findings::default(),
            ancestors: Vec::new(),
            depth_limit,
            depth: 0,
            budget: if depth_limit == 0 { usize::MAX } else { MOST_ATTRIBUTES },
        };
        let mut draft = arguments(&mut walker, operation);
        draft.attributes.splice(0..0, leading.iter().map(|argument| (Rank::Standard, argument.clone())));
        draft.attributes.extend(results(&mut walker, operation, reply));
        if walker.budget > 0 {
            break (walker, draft);
        }
        depth_limit = walker.depth.saturating_sub(1);
    };
    // An action has no ID and no name, so those words are free for its fields.
    let reserved: Vec<&str> = RESERVED.iter().copied().filter(|word| !matches!(*word, "id" | "name")).collect();
    let root = Object { name: name.to_owned(), ..draft.finish(Some(reply), "result", &reserved) };
    let mut objects = walker.objects.finish(root);
    objects.iter_mut().flat_map(|object| &mut object.attributes).for_each(forget_lifecycle);
    objects
}

/// Starting one step in keeps an `id`, `name` or `type` at the top, which a resource's body only repeats.
fn start(walker: &Walker, schema: SchemaId, noun: &str) -> Position {
    Position { path: PropertyPath::parse(noun), base: 1, ..Position::root(schema, walker.bodies, noun) }
}

fn arguments(walker: &mut Walker, operation: &Operation) -> Draft {
    let mut draft = Draft::default();
    if let Some(body) = operation.body() {
        let position = Position { computed: false, optional: !body.required, ..start(walker, body.schema, "request") };
        walker.members(&position, &mut draft);
    }
    draft.attributes.retain(|(_, attribute)| attribute.presence != Presence::Computed);
    for (rank, argument) in &mut draft.attributes {
        *rank = Rank::Renamed;
        if RESERVED.contains(&argument.name.as_str()) && !matches!(argument.name.as_str(), "id" | "name") {
            argument.name.insert_str(0, "request_");
        }
    }
    draft
}

fn results(walker: &mut Walker, operation: &Operation, reply: SchemaId) -> Vec<(Rank, Attribute)> {
    let (api, position, mut draft) = (walker.bodies.api, start(walker, reply, "result"), Draft::default());
    if is_one_value(api, reply) {
        let whole = Property {
            name: WHOLE.into(),
            origin: operation.origin.clone(),
            schema: reply,
            description: api[reply].description.clone(),
            required: false,
            read_only: true,
            secret: false,
            nullable: false,
            mutability: None,
            default: None,
        };
        let kind = walker.value_type(&position, &whole).unwrap_or(Type::Json);
        let attribute = Attribute::new(WHOLE, kind, Presence::Computed, whole.origin);
        let path = PropertyPath::parse(WHOLE);
        draft.attributes.push((Rank::Field(1), Attribute { path, description: whole.description, ..attribute }));
    } else {
        walker.members(&position, &mut draft);
    }
    // The provider follows the link to the next page.
    draft.attributes.retain(|(_, result)| !(result.name.ends_with("next_link") && result.path.0.len() == 1));
    // Specs leave many secrets unmarked, and secrets are what most of these actions are for.
    draft.attributes.iter_mut().for_each(|(_, result)| result.sensitive = true);
    draft.attributes
}

fn forget_lifecycle(attribute: &mut Attribute) {
    let Attribute { force_new, shared, irreversible, unreturned, volatile, identified_by, .. } = attribute;
    [force_new, shared, irreversible, unreturned, volatile].into_iter().for_each(|flag| *flag = false);
    identified_by.clear();
}
