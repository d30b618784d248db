//! Which optional arguments take Azure's value when they are left out. The provider wants as few as can be.

use std::sync::LazyLock;

use regex::Regex;

use super::format::says;
use super::{Field, Format, Kind};
use crate::knowledge::Basis;
use crate::knowledge::facts::Source;
use crate::plan::{Attribute, ResourcePlan, Validator};
use crate::spec::model::PropertyPath;

/// `path` is the field's in the body.
pub(super) fn is_filled(plan: &ResourcePlan, field: &Field, path: &PropertyPath) -> bool {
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
    is_described || is_standard || (may_replace_unasked(plan, &field.attribute) && may_be_chosen(field))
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
}
