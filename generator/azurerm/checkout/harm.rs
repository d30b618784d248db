//! Whether a change that breaks a generated resource also breaks a hand-written one. In doubt, it does.

use itertools::Itertools;

use super::{Attribute, Resource};
use crate::plan::compare::{Aspect, Difference, Impact, Kind};
use crate::spec::model::{Method, PropertyPath};

/// Objects that go-azure-helpers fills and reads, so that the resource's own code names none of their members.
const SHARED_OBJECTS: [&str; 5] = ["identity", "tags", "extendedLocation", "systemData", "plan"];

/// `planned` has the plan's names, and `argument` is the resource's own for that property.
pub fn why_harmless(planned: &Difference, argument: Option<&Attribute>, resource: &Resource) -> Option<&'static str> {
    let aspect = &planned.aspect;
    let is_about_patch = matches!(aspect, Aspect::Unpatchable(_) | Aspect::PatchRequires(_))
        || matches!(aspect, Aspect::NoOperation(method) if method == Method::Patch.as_str());
    match (aspect, argument) {
        (Aspect::Sensitive | Aspect::NotSensitive, _) => {
            return Some("the resource's own schema decides what it hides");
        }
        (Aspect::ForceNew, Some(argument)) if argument.force_new => return Some("the argument is ForceNew already"),
        (Aspect::Required, Some(argument)) if argument.required => return Some("the argument is required already"),
        (Aspect::Renamed(_), _) => return Some("the API's name for it stays"),
        (Aspect::NoSetting | Aspect::NoContainer | Aspect::IdentifiedBy(_), _) => {
            return Some("the resource's own code decides that");
        }
        _ if is_about_patch && !patches(resource) => return Some("the resource sends no PATCH"),
        (_, Some(argument)) if argument.settable => return None,
        _ => {}
    }
    let path = PropertyPath::parse(planned.path.as_deref()?);
    let mut fields = telling_fields(&path, resource)?;
    let is_demand = matches!(aspect, Aspect::Added | Aspect::Required);
    if is_demand || planned.variant.is_some() {
        // Only the object around it tells: a required member can't be left out, and the SDK sets a discriminator.
        fields.pop_if(|last| Some(*last) == path.fields().next_back());
    }
    let payload = &resource.payload;
    let is_unnamed = argument.is_none() && fields.iter().any(|field| !payload.names(field));
    // An object may be filled member by member, so only the last field tells.
    let is_unset = is_unnamed || !is_demand && fields.last().is_some_and(|field| !payload.sets(field));
    let alters_replies = planned.kind != Kind::PropertyChanged || matches!(aspect, Aspect::Type(_) | Aspect::Moved);
    match (is_unnamed, is_unset && !alters_replies) {
        (true, _) if is_demand => Some("the resource never sets the object that has it"),
        (true, _) | (_, true) => Some("the resource never sets it"),
        _ => None,
    }
}

/// A companion borrows another resource's ID, so only what it writes concerns it: a property that it sets, a member
/// that it has to set from now on, and whatever lies in an object that it fills from JSON.
pub fn touches_companion(planned: &Difference, resource: &Resource) -> bool {
    let Some(path) = planned.path.as_deref().map(PropertyPath::parse) else { return false };
    let (payload, fields) = (&resource.payload, path.fields().filter(|field| *field != "properties").collect_vec());
    let writes = |fields: &[&str]| {
        fields.split_last().is_some_and(|(last, outer)| payload.sets(last) && outer.iter().all(|it| payload.names(it)))
    };
    let is_demand = matches!(planned.aspect, Aspect::Added | Aspect::Required) && planned.impact == Impact::Breaking;
    let outer = &fields[..fields.len().saturating_sub(1)];
    writes(&fields)
        || (is_demand && writes(outer))
        || (payload.handles_json && (1..fields.len()).any(|length| writes(&fields[..length])))
}

/// The fields on `path` that the code would have to name in order to use it. `None` if there is no telling.
fn telling_fields<'a>(path: &'a PropertyPath, resource: &Resource) -> Option<Vec<&'a str>> {
    // The older SDKs rename and flatten fields as a spec asks them to.
    let keeps_names = resource.mapping.as_ref().is_ok_and(|mapping| mapping.sdk_package.contains("/go-azure-sdk/"));
    let mut fields = path.fields().filter(|field| *field != "properties").collect_vec();
    if let Some(shared) = fields.iter().position(|field| SHARED_OBJECTS.contains(field)) {
        fields.truncate(shared + 1);
    }
    let may_be_renamed = |field: &&str| {
        let field = field.to_ascii_lowercase();
        let set = resource.payload.fields.iter().map(|name| name.to_ascii_lowercase());
        set.chain(resource.payload.members.iter().cloned()).any(|name| name != field && name.contains(&field))
    };
    if !keeps_names {
        fields = Vec::from_iter(fields.pop().filter(|last| !may_be_renamed(last)));
    }
    (!resource.payload.handles_json).then_some(fields)
}

/// Going by the SDKs' name for it.
fn patches(resource: &Resource) -> bool {
    resource.payload.members.iter().any(|name| name.starts_with("update") || name.starts_with("patch"))
}
