//! The SDK's structs that a property can be reached from.

use itertools::Itertools;

use super::job::Job;
use super::typing::Ty;
use crate::azurerm::sdk::{GoType, Route};
use crate::spec::model::Step;

/// A struct on the way to an object, with no list, map or union after it.
#[derive(Clone, PartialEq)]
pub struct Way {
    pub from: GoType,
    /// To the object. Empty if that is the struct itself.
    pub route: Route,
    /// The object's struct.
    pub owner: GoType,
}

#[derive(Clone, Default)]
pub struct Ways(pub Vec<Way>);

impl Ways {
    /// To the object at `path` inside `root`. Of a union's variants, those count that `is_built` accepts.
    pub fn find(job: &Job, root: &GoType, path: &[Step], is_built: &dyn Fn(&str) -> bool) -> Self {
        let start = |from: &GoType| vec![Way { from: from.clone(), route: Route::new(), owner: from.clone() }];
        // Each run has the ways to one struct, the longest first.
        let variants = |run: Vec<Way>| match run[0].owner.local().filter(|_| job.models.is_union(&run[0].owner)) {
            Some(union) => {
                let variants = job.sdk.package.model(union).and_then(|model| model.variants).unwrap_or_default().1;
                variants
                    .iter()
                    .filter(|(_, name)| is_built(name))
                    .map(|(_, name)| start(&GoType::parse(name)))
                    .collect()
            }
            None => vec![run],
        };
        let mut runs = variants(start(root.value()));
        for step in path {
            let next = runs.iter().filter_map(|run| match (step, &run[0].owner) {
                (Step::Variant(_), _) => Some(run.clone()),
                (Step::Item, GoType::Slice(item)) | (Step::MapValue, GoType::Map(item)) => Some(start(item.value())),
                (_, owner) => {
                    let hop = job.models.route(owner, std::slice::from_ref(step))?.pop()?;
                    let owner = hop.go_type.value();
                    let longer = run.iter().map(|way| Way {
                        from: way.from.clone(),
                        route: way.route.iter().chain([&hop]).cloned().collect(),
                        owner: owner.clone(),
                    });
                    Some(longer.chain(start(owner)).collect_vec())
                }
            });
            runs = next.flat_map(variants).collect();
        }
        Self(runs.into_iter().flatten().collect())
    }

    /// Keeps those to a struct that `fits`.
    pub fn filter(mut self, fits: impl Fn(&GoType) -> bool) -> Self {
        self.0.retain(|way| fits(&way.owner));
        self
    }

    /// The shortest from a value of this type.
    pub fn of_type(&self, start: &Ty) -> Option<&Way> {
        self.of_model(&GoType::Local(start.sdk_name()?.clone()))
    }

    pub fn of_model(&self, start: &GoType) -> Option<&Way> {
        self.0.iter().filter(|way| way.from == *start).min_by_key(|way| way.route.len())
    }

    pub fn owner(&self) -> Option<&GoType> {
        self.0.first().map(|way| &way.owner)
    }
}
