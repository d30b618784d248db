//! Which attributes the provider exposes, and what it calls them.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::kinds::scalar;
use super::select::joined;
use super::{Form, Identity, Selector, support};
use crate::azurerm::Refusal;
use crate::azurerm::sdk::Query;
use crate::plan::{Attribute, Object, Presence, ResourcePlan, Role, Type, Validator, singular};
use crate::spec::model::PropertyPath;

impl Selector<'_> {
    /// What to look for in the SDK: the resource, and every path that the chosen attributes touch.
    pub fn query(&self) -> Result<Query, Refusal> {
        let mut paths = BTreeSet::new();
        for form in Form::all(self.plan) {
            let own = Selector::new(&form.plan, self.overrides);
            own.collect_paths(form.plan.root(), &PropertyPath::default(), false, &mut paths);
        }
        support::query(self.plan, paths)
    }

    fn collect_paths(&self, object: &Object, base: &PropertyPath, in_key: bool, paths: &mut BTreeSet<PropertyPath>) {
        paths.extend(object.constants.iter().map(|(path, _)| joined(base, path)));
        for attribute in self.chosen(object, base, in_key) {
            let path = joined(base, &attribute.path);
            match &attribute.role {
                Role::Key(key) => paths.extend(key.fields().map(|path| joined(base, path))),
                Role::Identity(block) => paths.extend(Identity::members(block).map(|member| path.field(member))),
                _ if *attribute.kind.element() == Type::Reference => paths.extend([path.field("id")]),
                _ => {}
            }
            paths.insert(path);
            if let Some(inner) = attribute.kind.object() {
                self.collect_paths(
                    &self.plan[inner],
                    &attribute.inner_base(base),
                    matches!(attribute.role, Role::Key(_)),
                    paths,
                );
            }
        }
    }

    /// What is required, identity, keys, tags and `include`. An object with none of these shows its plain values.
    pub(super) fn chosen<'o>(&self, object: &'o Object, base: &PropertyPath, in_key: bool) -> Vec<&'o Attribute> {
        let in_body = || {
            object
                .attributes
                .iter()
                .filter(|attribute| !matches!(attribute.role, Role::Id | Role::IdPart | Role::Parameter { .. }))
        };
        let is_plain =
            |attribute: &&Attribute| attribute.presence != Presence::Computed && scalar(&attribute.kind).is_some();
        let is_read_only = in_body().all(|attribute| attribute.presence == Presence::Computed);
        let is_wanted = |attribute: &&Attribute| {
            let path = joined(base, &attribute.path);
            let is_envelope = path.0.len() == 1
                && (attribute.name == "tags" || (attribute.kind == Type::Location && self.plan.id.parent.is_empty()));
            let leads_on = self.include.iter().any(|included| !path.0.is_empty() && is_within(included, &path));
            let is_inside = self.include.iter().any(|included| is_within(&path, included));
            match attribute.presence {
                Presence::Required => true,
                _ if leads_on || self.has_feature(attribute) => true,
                Presence::Optional => is_envelope || is_inside || (in_key && is_plain(attribute)),
                Presence::Computed => is_inside && is_read_only,
            }
        };
        let wanted = in_body().filter(is_wanted).collect_vec();
        if wanted.is_empty() && !base.0.is_empty() { in_body().filter(is_plain).collect() } else { wanted }
    }

    fn has_feature(&self, attribute: &Attribute) -> bool {
        let inside = attribute.kind.object().into_iter().flat_map(|inner| &self.plan[inner].attributes);
        matches!(attribute.role, Role::Identity(_) | Role::Key(_))
            || inside.into_iter().any(|inner| self.has_feature(inner))
    }

    /// The attribute as the provider would spell it: `sku_name`, `local_auth_enabled`, `subnet_id`.
    pub(super) fn conventional(&self, original: &Attribute, base: &PropertyPath) -> Attribute {
        let mut attribute = original.clone();
        let path = joined(base, &attribute.path).to_string();
        let given = self.overrides.properties.get(&path);
        let is_renamed = given.is_some_and(|property| property.rename.is_some());
        if let (Role::Field, Type::Object(id), false) = (&original.role, &original.kind, is_renamed)
            && let Some(only) = only_setting(self.plan, original)
            && scalar(&only.kind).is_some()
            && self.chosen(&self.plan[*id], &original.inner_base(base), false).len() == 1
        {
            attribute = Attribute {
                name: format!("{}_{}", original.name, only.name),
                path: joined(&original.path, &only.path),
                presence: original.presence,
                default: None,
                ..only
            };
        }
        if attribute.kind == Type::Reference {
            attribute.path = attribute.path.field("id");
            attribute.kind = Type::String;
            attribute.validators = vec![Validator::ResourceId];
        }
        if attribute.kind == Type::Location && path == "location" && attribute.presence != Presence::Computed {
            attribute.force_new = given.and_then(|it| it.force_new).unwrap_or(true);
            if given.and_then(|it| it.required) != Some(false) {
                attribute.presence = Presence::Required;
            }
        }
        if matches!(&attribute.kind, Type::List(item) if matches!(**item, Type::Object(_) | Type::Reference))
            && attribute.role == Role::Field
            && !is_renamed
        {
            attribute.name = singular(&attribute.name);
        }
        if attribute.kind == Type::Bool && !is_renamed {
            attribute.name = flag_name(&attribute.name);
        }
        attribute
    }
}

/// The one thing that can be set in an object, with the object's flags as well as its own.
pub fn only_setting(plan: &ResourcePlan, outer: &Attribute) -> Option<Attribute> {
    let Type::Object(id) = outer.kind else { return None };
    let only = plan[id].attributes.iter().filter(|inner| inner.presence != Presence::Computed).exactly_one().ok()?;
    (only.role == Role::Field && plan[id].constants.is_empty()).then(|| Attribute {
        force_new: outer.force_new || only.force_new,
        sensitive: outer.sensitive || only.sensitive,
        unreturned: outer.unreturned || only.unreturned,
        ..only.clone()
    })
}

fn is_within(path: &PropertyPath, outer: &PropertyPath) -> bool {
    path.fields().collect_vec().starts_with(&outer.fields().collect_vec())
}

fn flag_name(name: &str) -> String {
    let stem =
        ["is_", "enable_", "disable_"].iter().fold(name, |stem, prefix| stem.strip_prefix(prefix).unwrap_or(stem));
    let stem = stem.strip_suffix("_disabled").unwrap_or(stem);
    match stem {
        _ if !stem.starts_with(|first: char| first.is_ascii_alphabetic()) => name.to_owned(),
        "disabled" | "disable" | "enable" => "enabled".to_owned(),
        _ if stem.contains("enabled") => stem.to_owned(),
        _ => format!("{stem}_enabled"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_end_in_enabled() {
        let names = ["enable_rbac", "is_hns_enabled", "disable_local_auth", "zone_redundant", "enabled_for_deployment"];
        let expected =
            ["rbac_enabled", "hns_enabled", "local_auth_enabled", "zone_redundant_enabled", "enabled_for_deployment"];
        assert_eq!(names.map(flag_name), expected);
    }
}
