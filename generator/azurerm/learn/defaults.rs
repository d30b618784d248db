//! Which properties Azure fills in.

use super::{Claim, Witness};
use crate::azurerm::arguments::Phase;
use crate::knowledge::facts::Statement;

/// The provider's rule for a value that Azure chooses is a `Default` if that is always the same, and else `Computed`.
pub fn claims<'a>(witnesses: &'a [Witness<'a>]) -> Vec<Claim<'a>> {
    let claims = witnesses.iter().flat_map(|witness| {
        let filled = witness.code.settable().filter(|argument| argument.is_filled && argument.url.is_none());
        filled.filter_map(move |argument| {
            let target = argument.target.as_ref().filter(|target| target.type_name == *witness.type_name())?;
            let is_read = argument.links.iter().any(|link| link.phase == Phase::Read && link.target == *target);
            let is_envelope = ["", "location", "properties", "tags"].contains(&target.path.to_string().as_str());
            ((is_read || argument.is_block()) && !is_envelope).then(|| witness.claim(target, Statement::Filled(true)))
        })
    });
    claims.collect()
}
