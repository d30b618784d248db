//! What the API version that a resource uses offers.

use itertools::Itertools;

use super::job::Job;
use super::{Choices, Inputs, Refusal};
use crate::azurerm::audit::encryption_sets;
use crate::azurerm::schema::{Field, Selector};
use crate::azurerm::sdk::GoType;
use crate::knowledge::Overrides;
use crate::knowledge::detect::Feature;
use crate::plan::{self, Attribute, Presence, ResourcePlan, Role};
use crate::spec::model::{PropertyPath, Resource};

pub struct Offer {
    pub plan: ResourcePlan,
    /// The project's, with the command's choices on top.
    pub overrides: Overrides,
    pub witness: Witness,
    /// Where it takes the ID of a disk encryption set, which holds a key for it.
    pub encryption_set: Option<PropertyPath>,
    /// Which of identities and keys it has in any form.
    features: Vec<Feature>,
}

/// What describes the version.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Witness {
    Spec,
    /// The newest earlier version that the specs have. The SDK's model has to agree.
    EarlierSpec,
    /// The SDK's model, which doesn't say what is read-only.
    Sdk,
}

impl Offer {
    /// The best description first. `include` is a property that is wanted in full.
    pub fn all<'o>(
        inputs: &'o Inputs,
        job: &'o Job,
        choices: &'o Choices,
        include: Option<&'o PropertyPath>,
    ) -> impl Iterator<Item = Self> + 'o {
        let mapping = &job.sdk.mapping;
        let planned = move |resource: &Resource, witness| {
            let mut resolved = inputs.knowledge.resolve(resource);
            choices.apply(&mut resolved.overrides);
            resolved.overrides.include = include.iter().map(ToString::to_string).collect();
            let features = Feature::ALL.into_iter().filter(|feature| resolved.offers(*feature)).collect();
            let encryption_set = encryption_sets(&resolved.detected).next().map(|set| set.path);
            let plan = plan::plan(&resolved, None).plan?;
            Some(Self { plan, overrides: resolved.overrides, witness, encryption_set, features })
        };
        let spec = inputs.specs.at_or_before(&mapping.type_name, &mapping.version).and_then(|resource| {
            planned(
                &resource,
                if resource.api().version == mapping.version { Witness::Spec } else { Witness::EarlierSpec },
            )
        });
        let is_exact = spec.as_ref().is_some_and(|offer| offer.witness == Witness::Spec);
        let of_sdk = move || planned(&mapping.sdk_model(job.patch.root())?.into_resource()?, Witness::Sdk);
        spec.into_iter().chain((!is_exact).then_some(of_sdk).into_iter().filter_map(|read| read()))
    }

    /// With the `identity` block or the key block.
    pub fn of_feature(
        inputs: &Inputs,
        job: &Job,
        choices: &Choices,
        feature: Feature,
    ) -> Result<(Self, Attribute), Refusal> {
        let mapping = &job.sdk.mapping;
        let mut cause = Refusal::NotOffered(mapping.type_name.clone(), mapping.version.clone(), feature.to_string());
        for mut offer in Self::all(inputs, job, choices, None).filter(|offer| offer.features.contains(&feature)) {
            let (attribute, refusal): (_, fn(_) -> _) = match feature {
                Feature::Identity | Feature::UserAssignedIdentity => {
                    (offer.plan.identity().map(|(it, _)| it), Refusal::FixedIdentity)
                }
                Feature::Cmk => {
                    let keys = offer.plan.keys().map(|(it, _)| it);
                    (keys.find_or_first(|key| key.name == "customer_managed_key"), Refusal::KeyNeedsDesign)
                }
                Feature::CmkIdentity => {
                    let keys = offer.plan.keys().filter(|(_, key)| key.identity.is_some());
                    (keys.map(|(it, _)| it).exactly_one().ok(), Refusal::KeyNeedsDesign)
                }
            };
            let attribute = attribute.filter(|attribute| attribute.presence != Presence::Computed).cloned();
            match attribute {
                Some(attribute) => {
                    offer.doubt_settings(&attribute);
                    return Ok((offer, attribute));
                }
                None => cause = refusal(mapping.type_name.clone()),
            }
        }
        Err(cause)
    }

    /// Leaves out those of a key's neighbours that may be read-only.
    pub fn doubt_settings(&mut self, key: &Attribute) {
        if let (Witness::Sdk, Role::Key(_), Some(block)) = (self.witness, &key.role, key.kind.object()) {
            self.plan.objects[block.0]
                .attributes
                .retain(|one| one.role != Role::Field || one.presence == Presence::Required);
        }
    }

    /// An identity or a key as a field of a request's and a reply's models. Its Go names start with `name`.
    pub fn field(
        &self,
        job: &Job,
        name: &str,
        attribute: &Attribute,
        models: [Option<&GoType>; 2],
    ) -> Result<Field, Refusal> {
        let field = Selector::new(&self.plan, &self.overrides).attribute(job.models, name, models, attribute);
        field.map_err(|cause| Refusal::Field { package: job.sdk.package.path.clone(), cause })
    }
}
