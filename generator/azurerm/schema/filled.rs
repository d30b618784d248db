//! Which optional arguments take Azure's value when they are left out. The provider wants as few as can be.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::format::says;
use super::{Field, Format, Kind, Scalar};
use crate::azurerm::sdk::Route;
use crate::knowledge::Basis;
use crate::knowledge::facts::Source;
use crate::plan::{Attribute, ResourcePlan, Validator};
use crate::spec::model::PropertyPath;

/// `path` is the field's in the body.
pub(super) fn is_filled(plan: &ResourcePlan, field: &Field, path: &PropertyPath) -> bool {
    // A list of blocks that is computed can't be emptied.
    if field.is_repeated_block() {
        return false;
    }
    let reference = (path.fields().next_back() == Some("id")).then(|| path.parent());
    if let Some(claim) = [path].into_iter().chain(&reference).find_map(|path| plan.winning_claim("filled", path)) {
        return claim.holds();
    }
    let is_described = says!(
        field.attribute.description,
        r"defaults? (is|to|value|will)|default ?[:=]|by default|if not (specified|provided|set|given), [^.]*(default|generated|assigned|chosen|created)"
    );
    // Resource Manager's own `sku` is completed from its name, and each value of a setting is there from the start.
    let is_standard = path.fields().next() == Some("sku") || super::support::is_setting(plan);
    // Every reply has it, though a request need not.
    let is_pointer = |route: &Option<Route>| route.as_deref().and_then(<[_]>::last).map(|hop| hop.go_type.is_pointer());
    let is_always_returned = matches!(field.kind, Kind::Scalar(_))
        && (is_pointer(&field.write), is_pointer(&field.read)) == (Some(true), Some(false));
    // A switch is always in one of its positions.
    let has = |value: &str| field.choices().iter().any(|it| it.eq_ignore_ascii_case(value));
    let is_switch = matches!(field.kind, Kind::Scalar(_)) && has("Disabled") && (has("Enabled") || has("Active"));
    is_described
        || is_switch
        || is_standard
        || is_always_returned
        || (may_replace_unasked(plan, &field.attribute) && may_be_chosen(field))
}

/// For an argument at the top of a new resource.
pub(super) fn settle_default(plan: &ResourcePlan, field: &mut Field) {
    let is_flag = matches!(field.kind, Kind::Scalar(Scalar::Bool) | Kind::Negated);
    if super::support::is_setting(plan) && field.read.is_some() {
        // A default would overwrite what the setting has before Terraform takes it over.
        let had_default = field.attribute.default.take().is_some();
        (field.is_open, field.is_filled) = (is_flag, field.is_filled || is_flag || had_default);
    } else if matches!(field.kind, Kind::Scalar(Scalar::Bool)) && field.name() == "enabled" {
        // Nobody creates a resource to have it switched off.
        field.attribute.default.get_or_insert_with(|| Value::Bool(true).into());
    }
}

/// Whether a value that Azure chose would replace the resource, and nobody is known to have seen that it chooses none.
pub(super) fn may_replace_unasked(plan: &ResourcePlan, attribute: &Attribute) -> bool {
    let basis = plan.reason_to_replace(attribute).map(|claim| &claim.basis);
    attribute.force_new && !matches!(basis, Some(Basis::Fact(Source::Azurerm { .. })))
}

/// Azure doesn't make up lists, or references to a user's resources.
pub(super) fn may_be_chosen(field: &Field) -> bool {
    !field.attribute.validators.contains(&Validator::ResourceId)
        && !matches!(field.format, Format::Id(_))
        && !matches!(field.kind, Kind::List(_))
        && !field.is_repeated_block()
}
