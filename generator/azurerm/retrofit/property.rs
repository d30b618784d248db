//! Decides what a property of the API becomes in a hand-written schema: its block, its name and its default.

use std::cmp::Reverse;
use std::sync::LazyLock;

use heck::ToUpperCamelCase;
use itertools::Itertools;
use regex::Regex;
use serde_json::Value;

use super::addition::Wanted;
use super::conversion::{NONE, positions};
use super::examples::Shown;
use super::job::Job;
use super::offer::{Offer, Witness};
use super::shape::open;
use super::{Attempt, Change, Choices, Refusal, acceptance};
use crate::azurerm::arguments::{Argument, Behaviour, Flow, Phase, ROOT};
use crate::azurerm::schema::{Field, Format, Kind, Scalar, Selector, only_setting};
use crate::azurerm::sdk::{GoType, Hop, Package, leaf};
use crate::plan::{Attribute, Object, Presence, ResourcePlan, Role, Type, Validator, singular, snake};
use crate::spec::model::{PropertyPath, Step};
use crate::spec::read::Specs;

static STATED_DEFAULT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?i)\bdefault(?:s to|ed to|(?: value| setting)? is(?: set to)?|(?: value)?:) *['"`*]*([\w-]+(?:\.\d+)?)"#,
    )
    .expect("valid")
});

/// "It is available for flexible orchestration only."
static CONDITIONAL: LazyLock<Regex> = LazyLock::new(|| {
    let verb = "(applies|applicable|available|valid|supported|allowed)";
    Regex::new(&format!(r"(?i-u)\bonly {verb}\b|\b{verb} (only|(for|to|with|when) (\w+ )+only)\b")).expect("valid")
});

/// How a spec says what a property takes that may also be an expression, and so has no type.
static STATED_TYPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\btype: (string|int|integer|bool|boolean)(?: \(or |[.,]| *$)").expect("valid"));

/// An attribute of the plan, and where the paths of its object start.
pub struct Found {
    pub attribute: Attribute,
    pub base: PropertyPath,
}

/// Whether two paths are the same but for letter case and variants.
pub fn is_same(a: &PropertyPath, b: &PropertyPath) -> bool {
    is_within(a, b) && is_within(b, a)
}

pub fn is_within(inner: &PropertyPath, outer: &PropertyPath) -> bool {
    let mut names = inner.fields();
    outer.fields().all(|name| names.next().is_some_and(|own| own.eq_ignore_ascii_case(name)))
}

/// The attribute for a path: its own, that of the reference that it is the `id` of, or the key's that it leads to.
/// Of a union's variants, one that `is_built` comes first.
pub fn find(plan: &ResourcePlan, path: &PropertyPath, is_built: &dyn Fn(&str) -> bool) -> Option<Found> {
    fn search(plan: &ResourcePlan, object: &Object, base: &PropertyPath, path: &PropertyPath, found: &mut Vec<Found>) {
        for attribute in
            object.attributes.iter().filter(|it| !matches!(it.role, Role::Id | Role::IdPart | Role::Parameter { .. }))
        {
            let whole = |own: &PropertyPath| PropertyPath([&base.0[..], &own.0[..]].concat());
            let is_it = match &attribute.role {
                Role::Key(key) => {
                    is_within(&whole(key.form.main_path()), path) && path.fields().any(|name| name != "properties")
                }
                Role::Variant(_) => false,
                _ => {
                    is_same(&whole(&attribute.path), path)
                        || (attribute.kind == Type::Reference && is_same(&whole(&attribute.path).field("id"), path))
                }
            };
            found.extend(is_it.then(|| Found { attribute: attribute.clone(), base: base.clone() }));
            let inner = attribute.inner_base(base);
            if let Some(object) = attribute.kind.object().filter(|_| !is_it && is_within(path, &inner)) {
                search(plan, &plan[object], &inner, path, found);
            }
        }
    }
    let mut found = Vec::new();
    search(plan, plan.root(), &PropertyPath::default(), path, &mut found);
    found.into_iter().min_by_key(|it| {
        let is_foreign = it.base.0.iter().any(|step| matches!(step, Step::Variant(value) if !is_built(value)));
        (is_foreign, matches!(it.attribute.role, Role::Key(_)))
    })
}

pub fn add(
    attempt: &mut Attempt,
    specs: &Specs,
    offer: &Offer,
    found: &Found,
    code: &Behaviour,
) -> Result<Change, Refusal> {
    let (job, choices, found) = (attempt.job, attempt.choices, &unwrapped(&offer.plan, found));
    let path = PropertyPath([&found.base.0[..], &found.attribute.path.0[..]].concat());
    let (parent, shown) = (path.parent(), Shown::of(specs, &offer.plan, &path));
    let block = block_of(code, job, &parent);
    let address = block.map_or_else(Vec::new, |block| block.name.split('.').map(str::to_owned).collect());
    if found.attribute.shared {
        return Err(Refusal::SharedList(path));
    }
    let is_output = found.attribute.presence == Presence::Computed;
    if is_output && (choices.force_new.is_some() || choices.default.is_some()) {
        return Err(Refusal::OnlyExported(path));
    }
    let is_free = |name: &String| !code.arguments.iter().any(|it| it.name.split('.').eq(address.iter().chain([name])));
    let names = [name_of(&found.attribute, &parent, block), found.attribute.name.clone()];
    let name = names.into_iter().find_or_first(is_free).unwrap_or_default();
    let attribute = Attribute {
        name: choices.name.clone().unwrap_or(name),
        path: PropertyPath(path.0[parent.0.len()..].to_vec()),
        role: Role::Field,
        // An existing resource can't start to require something.
        presence: found.attribute.presence.max(if choices.read_only { Presence::Computed } else { Presence::Optional }),
        ..found.attribute.clone()
    };
    let shared_ids = Package::vendored_ids(job.patch.root());
    let dropped = std::cell::RefCell::new(Vec::new());
    let make = |name: &str, owners: [Option<&GoType>; 2]| {
        let mut selector = Selector::new(&offer.plan, &offer.overrides).with_ids(&shared_ids);
        let field = selector.property(job.models, name, owners, &parent, &attribute);
        let mut field = field.map_err(|cause| Refusal::Field { package: job.sdk.package.path.clone(), cause })?;
        let mut left_out = selector
            .warnings
            .iter()
            .filter(|it| matches!(it, crate::azurerm::Warning::LeftOut { .. }))
            .map(ToString::to_string)
            .collect_vec();
        narrow(&mut field);
        simplify(&mut field, &parent, &mut left_out)?;
        if owners.iter().all(Option::is_some) && dropped.borrow().is_empty() {
            dropped.replace(left_out);
        }
        field.attribute.presence = attribute.presence;
        let is_conditional = CONDITIONAL.is_match(&field.attribute.description) && !matches!(field.kind, Kind::Negated);
        // A default is sent for every resource, also where it doesn't apply.
        let has_lost_default = is_conditional && field.attribute.default.take().is_some();
        field.is_filled |= shown.is_filled || has_lost_default;
        shape(job, choices, &mut field)?;
        if shown.is_on || has_lost_default {
            open(&mut field);
        }
        Ok(field)
    };
    let is_computed = attribute.presence == Presence::Computed;
    let mut change = attempt.add(&Wanted {
        parent: parent.clone(),
        block: address,
        make: &make,
        is_computed,
        force_new: choices.force_new,
    })?;
    change.notes.append(&mut dropped.borrow_mut());
    change.notes.extend((is_output && !choices.read_only).then(|| Refusal::OnlyExported(path.clone()).to_string()));
    change.sample = change.field().map(|field| acceptance::sample(&offer.plan, field)).unwrap_or_default();
    if let Some(field) = change.field().filter(|field| !field.is_computed()) {
        let is_guess = field.default().is_some() && field.attribute.default.is_none();
        let guess = is_guess.then(|| {
            let (name, harm) = (field.name(), if field.attribute.force_new { "replaces" } else { "changes" });
            format!(
                "the specs give `{name}` no default, and a wrong one {harm} existing resources: check it, or give \
                 `--default`"
            )
        });
        let doubt = (offer.witness == Witness::Sdk).then(|| {
            "only the SDK has it, which doesn't say what Azure alone sets: if it does, give `--read-only`".to_owned()
        });
        change.notes.extend(guess.into_iter().chain(doubt));
    }
    Ok(change)
}

/// The list in an object that has no other setting, since the provider's guide wants no block around it.
fn unwrapped(plan: &ResourcePlan, Found { attribute, base }: &Found) -> Found {
    match only_setting(plan, attribute).filter(|only| matches!(only.kind, Type::List(_))) {
        Some(list) => Found { attribute: list, base: attribute.inner_base(base) },
        None => Found { attribute: attribute.clone(), base: base.clone() },
    }
}

/// The block that stands for the object at `parent`, or for the nearest one around it. `None` for the top.
fn block_of<'c>(code: &'c Behaviour, job: &Job, parent: &PropertyPath) -> Option<&'c Argument> {
    let path_of = |argument: &'c Argument| {
        // It may be sent in the resource's own body, and read from another's.
        let sent = argument.links.iter().filter(|link| link.phase == Phase::Create && link.flow == Flow::Copied);
        let mut targets =
            argument.target.iter().chain(sent.map(|link| &link.target).filter(|_| argument.target.is_some()));
        targets.find(|it| it.type_name == job.sdk.mapping.type_name).map(|it| &it.path)
    };
    let arguments = code
        .arguments
        .iter()
        .skip(1)
        .filter(|it| !code.lineage(it).any(|outer| outer.is_deprecated) && it.name != "identity");
    let placed = arguments.filter_map(|argument| Some((argument, path_of(argument)?))).collect_vec();
    let objects = (0..=parent.0.len()).rev().map(|end| PropertyPath(parent.0[..end].to_vec()));
    let mut objects = objects.filter(|object| object.fields().any(|name| name != "properties"));
    let chosen = objects.find_map(|object| {
        // The blocks of the arguments that are nearest inside the object.
        let inside = placed.iter().filter(|(_, path)| is_within(path, &object) && !is_same(path, &object));
        let nearest = inside.min_set_by_key(|(argument, path)| {
            (!argument.settable, path.fields().filter(|name| *name != "properties").count())
        });
        let outermost = |argument: &'c Argument| {
            let holds = |outer: &'c Argument| {
                path_of(outer).is_some_and(|path| is_within(path, &object) && !is_same(path, &object))
            };
            code.lineage(argument).take_while(|outer| holds(outer)).last().map_or(argument.parent, |outer| outer.parent)
        };
        let counts = nearest.into_iter().map(|(argument, _)| outermost(argument)).counts();
        let stands_for_it =
            |block: usize| block != ROOT && path_of(&code.arguments[block]).is_some_and(|path| is_same(path, &object));
        counts
            .into_iter()
            .max_by_key(|(block, count)| (stands_for_it(*block), *count, Reverse(*block)))
            .map(|(block, _)| block)
    });
    // A block that only groups some of an object's members is no place for the others.
    let lineage =
        chosen.filter(|block| *block != ROOT).into_iter().flat_map(|block| code.lineage(&code.arguments[block]));
    let has_lists = parent.0.contains(&Step::Item);
    let is_named_so = |block: &Argument| parent.fields().any(|name| snake(name) == block.own_name());
    lineage
        .into_iter()
        .find(|block| has_lists || is_named_so(block) || path_of(block).is_some_and(|path| is_within(parent, path)))
}

/// The plan's name, after those of the objects between its block and it.
fn name_of(attribute: &Attribute, parent: &PropertyPath, block: Option<&Argument>) -> String {
    let own = block.and_then(|block| block.target.as_ref()).filter(|it| is_within(parent, &it.path));
    let skipped = own.map_or(if block.is_some() { usize::MAX } else { 0 }, |it| it.path.fields().count());
    let last_list = parent
        .0
        .iter()
        .rposition(|step| *step == Step::Item)
        .map_or(0, |at| PropertyPath(parent.0[..at].to_vec()).fields().count());
    let between =
        parent.fields().skip(skipped.max(last_list)).filter(|name| !name.to_lowercase().ends_with("properties")).last();
    let name = attribute.name.strip_suffix("_resource_id").map_or(attribute.name.clone(), |stem| format!("{stem}_id"));

    let name =
        name.strip_suffix("_properties").filter(|_| attribute.kind.object().is_some()).unwrap_or(&name).to_owned();
    // A name of several words says enough by itself.
    match between.map(|outer| singular(&snake(outer))).filter(|_| name.split('_').count() < 3) {
        Some(outer) => {
            let outer = ["_profile", "_settings", "_setting", "_configuration", "_config"]
                .iter()
                .fold(outer.as_str(), |it, noise| it.strip_suffix(noise).unwrap_or(it));
            if name.starts_with(outer) { name } else { format!("{outer}_{name}") }
        }
        None => name,
    }
}

/// Makes a scalar of a property that takes any JSON: of the type that its description states, else a string of JSON.
fn narrow(field: &mut Field) {
    let all_are = |name: &str| field.write.iter().chain(&field.read).all(|it| *leaf(it).value() == GoType::parse(name));
    let (is_any, is_object) = (all_are("interface{}"), all_are("map[string]interface{}"));
    if matches!(field.kind, Kind::Json) && all_are("edgezones.Model") {
        return make_edge_zone(field);
    }
    if !matches!(field.kind, Kind::Json) || !(is_any || is_object) {
        return;
    }
    let stated = STATED_TYPE.captures(&field.attribute.description).filter(|_| is_any).map(|it| it[1].to_lowercase());
    let (scalar, kind) = match stated.as_deref() {
        Some("int" | "integer") => (Scalar::Int, Type::Integer),
        Some("bool" | "boolean") => (Scalar::Bool, Type::Bool),
        _ => (Scalar::String, Type::String),
    };
    (field.kind, field.attribute.kind) = (Kind::Scalar(scalar), kind);
    if stated.is_none() {
        field.format = Format::Json;
        field.attribute.name = format!("{}_json", field.name().trim_end_matches("_json"));
        field.attribute.description = format!("{} It is JSON.", field.attribute.description).trim().into();
        // So that decoding it can't fail.
        field.attribute.validators.extend(is_object.then(|| Validator::Pattern(r"^\s*\{".to_owned())));
    }
}

/// The provider has an edge zone by its name, and go-azure-helpers adds the rest.
fn make_edge_zone(field: &mut Field) {
    let name = Hop { name: "Name".to_owned(), go_type: GoType::parse("string") };
    field.write.iter_mut().chain(&mut field.read).for_each(|route| route.push(name.clone()));
    (field.kind, field.format, field.attribute.kind) = (Kind::Scalar(Scalar::String), Format::EdgeZone, Type::String);
    (field.attribute.name, field.attribute.force_new) = ("edge_zone".to_owned(), true);
    field.attribute.description = "The name of the Edge Zone that it runs in.".into();
}

/// Leaves out the members that need a design of their own, and takes defaults from descriptions.
fn simplify(field: &mut Field, base: &PropertyPath, left_out: &mut Vec<String>) -> Result<(), Refusal> {
    let path = PropertyPath([&base.0[..], &field.attribute.path.0[..]].concat());
    let stated = STATED_DEFAULT.captures(&field.attribute.description).map(|found| found[1].to_owned());

    let stated = stated.and_then(|word| match field.kind {
        Kind::Scalar(Scalar::Bool) | Kind::Negated => word.to_lowercase().parse().ok().map(Value::Bool),
        _ => field
            .choices()
            .iter()
            .find(|choice| choice.eq_ignore_ascii_case(&word))
            .map(|choice| choice.as_str().into()),
    });
    field.attribute.default = field.attribute.default.take().or(stated.map(Into::into));

    let route = field.write.as_deref().or(field.read.as_deref()).unwrap_or_default();
    // An SDK's model, read as a spec, has only one kind of number.
    if matches!(field.kind, Kind::Scalar(Scalar::Float))
        && route.last().is_some_and(|hop| !hop.go_type.is_builtin("float64"))
    {
        (field.kind, field.attribute.kind) = (Kind::Scalar(Scalar::Int), Type::Integer);
        field.attribute.default.take_if(|default| !default.is_i64());
    }
    if route.len() > 1 && path.fields().next_back() == Some("id") && !field.name().ends_with("id") {
        field.attribute.name.push_str("_id");
        field.go_name.push_str("Id");
    }

    let inner = field.attribute.inner_base(base);
    match &mut field.kind {
        Kind::Json | Kind::Identity(_) | Kind::Key(..) => Err(Refusal::NeedsDesign(path)),
        Kind::Block(block) => {
            for mut member in std::mem::take(&mut block.fields) {
                match simplify(&mut member, &inner, left_out) {
                    Ok(()) => block.fields.push(member),
                    Err(cause) if member.is_required() => return Err(cause),
                    Err(cause) => left_out.push(format!("{cause}; it is left out")),
                }
            }
            if block.fields.is_empty() { Err(Refusal::NeedsDesign(path)) } else { Ok(()) }
        }
        _ => Ok(()),
    }
}

/// Applies the provider's habits for enums, and what the maintainer has chosen.
fn shape(job: &Job, choices: &Choices, field: &mut Field) -> Result<(), Refusal> {
    let route = field.write.as_deref().or(field.read.as_deref()).unwrap_or_default();
    let switch = positions(job.models, leaf(route)).filter(|_| matches!(field.kind, Kind::Scalar(_)));
    // The SDK's enum is the one in use, whichever version the specs describe.
    if let Some(values) = leaf(route).element().local().and_then(|name| job.models.enums.get(name)) {
        field.attribute.validators.retain(|it| !matches!(it, Validator::OneOf(_) | Validator::KnownValues(_)));
        field.attribute.validators.push(Validator::OneOf(values.keys().cloned().collect()));
    }
    let mut name = choices.name.clone().unwrap_or_else(|| field.name().to_owned());
    // A flag has to have a default, so an enum becomes one only if that is known.
    let is_flag = choices.name.as_ref().map_or(field.attribute.default.is_some(), |name| name.ends_with("enabled"));
    if let Some([_, on]) = switch.filter(|_| is_flag) {
        field.attribute.default = field
            .attribute
            .default
            .take()
            .map(|it| Value::Bool(it.as_str().is_some_and(|it| it.eq_ignore_ascii_case(on))).into());
        (field.kind, field.attribute.kind, field.attribute.validators) =
            (Kind::Scalar(Scalar::Bool), Type::Bool, Vec::new());
        if !name.ends_with("enabled") {
            name = format!("{}_enabled", name.trim_end_matches("_state").trim_end_matches("_status"));
        }
    }
    if matches!(field.kind, Kind::Negated) && (!name.ends_with("enabled") || name.contains("disable")) {
        field.kind = Kind::Scalar(Scalar::Bool);
    }
    (field.go_name, field.attribute.name) = (name.to_upper_camel_case(), name);

    if let Some(text) = &choices.default {
        let value = match field.kind {
            Kind::Scalar(Scalar::Bool) => text.parse().ok().map(Value::Bool),
            Kind::Negated => text.parse().ok().map(|flag: bool| Value::Bool(!flag)),
            Kind::Scalar(Scalar::Int) => text.parse::<i32>().ok().map(Value::from),
            Kind::Scalar(Scalar::Float) => text.parse::<f64>().ok().filter(|it| it.is_finite()).map(Value::from),
            Kind::Scalar(Scalar::String) => {
                (field.choices().is_empty() || field.choices().contains(text)).then(|| text.as_str().into())
            }
            _ => None,
        };
        field.attribute.default =
            Some(value.ok_or_else(|| Refusal::BadDefault(text.clone(), field.name().to_owned()))?.into());
    }
    let is_listed = !field.choices().is_empty();
    let starts_as_none =
        field.attribute.default.take_if(|it| is_listed && it.as_str().is_some_and(|it| it.eq_ignore_ascii_case(NONE)));
    let starts_as_none = starts_as_none.is_some();
    field.is_filled &= !starts_as_none;
    // Leaving it out can stand for `None` only if Azure is not known, or feared, to choose something else.
    let is_feared = choices.force_new.unwrap_or(field.attribute.force_new) && !starts_as_none;
    let is_enum = field.write.as_deref().is_some_and(|route| job.models.is_enum(leaf(route)));
    if is_enum && field.default().is_none() && !field.is_filled && !is_feared {
        for validator in &mut field.attribute.validators {
            if let Validator::OneOf(values) = validator {
                values.retain(|value| !value.eq_ignore_ascii_case(NONE));
            }
        }
    }
    Ok(())
}
