//! The properties and values that one version of the specs has brought, and that a resource could take up.

use super::{Lack, Offered, Reference, Standing, Usage, Witness};
use crate::azurerm::audit::wording::listed;
use crate::plan::compare::{Aspect, Difference, Impact, Kind};
use crate::spec::model::Resource;
use crate::spec::read::Locator;

impl<'a> Usage<'a> {
    /// What `new` offers and none of `known` did, each with the name of the resource that lacks it.
    pub fn arrivals(&self, known: &[&Resource], new: &Resource, locator: &Locator) -> Vec<(&'a str, Difference)> {
        let known: Vec<_> = known.iter().map(|resource| Offered::read(self, resource)).collect();
        let offered = Offered::read(self, new);
        let reference = Reference { offered: &offered, standing: Standing::Future, newest: None };
        let lacks = [self.lacking_properties(reference, locator), self.lacking_values(reference, locator)];
        let lacks = lacks.into_iter().flatten().filter(|lack| lack.minor.is_none() && lack.doubt.is_none());
        lacks.filter_map(|lack| Some((lack.resource.name.as_str(), arrival(lack, &known)?))).collect()
    }
}

fn arrival(mut lack: Lack, known: &[Offered]) -> Option<Difference> {
    let (Witness::Both(origin) | Witness::Specs(origin)) = lack.witness else { return None };
    let name = lack.path.fields().next_back()?;
    let before: Vec<_> = known.iter().filter_map(|offered| offered.member(lack.object, name)).collect();
    lack.values.retain(|value| !before.iter().flat_map(|it| it.values()).any(|old| old.eq_ignore_ascii_case(value)));
    let difference = match lack.argument {
        None if before.iter().any(|member| member.is_setting) => return None,
        None => Difference::new(Kind::PropertyAdded, Impact::Opportunity, Aspect::Added, "has no argument, and is new"),
        Some(_) if lack.values.is_empty() => return None,
        Some(_) => {
            let text = format!("could now also take {}", listed(&lack.values));
            Difference::new(
                Kind::PropertyChanged,
                Impact::Opportunity,
                format!("gained {}", lack.values.join(" ")),
                text,
            )
        }
    };
    let (attribute, path) = (lack.argument.map(str::to_owned), Some(lack.path.to_string()));
    Some(Difference { attribute, path, origin: Some(origin), ..difference })
}
