//! One configuration to try.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::knowledge::Knowledge;
use crate::plan::example::{self, Examples, Instance, invent};
use crate::plan::{Attribute, ResourcePlan, Role};
use crate::project::verify::terraform::Terraform;
use crate::report::fingerprint;
use crate::spec::model::Resource;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The first usable example, as it is.
    Example,
    /// The best example, with the richest identity and every key.
    Blocks,
}

pub struct Case<'a> {
    pub plan: &'a ResourcePlan,
    pub kind: Kind,
    pub instance: Instance,
    /// The example's own request.
    pub request: Option<&'a Value>,
    /// Detection found an identity or a key for which the configuration has no block.
    pub lacks_block: bool,
}

impl<'a> Case<'a> {
    /// `None` where there is nothing of this kind to try.
    pub fn new(plan: &'a ResourcePlan, examples: &'a Examples, kind: Kind) -> Option<Self> {
        let example = examples.usable.first();
        let instance = if kind == Kind::Example { example?.instance(plan) } else { examples.best(plan) };
        let request = example.map(|example| &example.request);
        let mut case = Self { plan, kind, instance, request, lacks_block: false };
        // Examples reuse names, so each case gets a resource group of its own.
        let group = fingerprint([&plan.name, &format!("{kind:?}")]);
        case.instance.id.set("resource_group_name", &format!("verify{group}"));
        if kind == Kind::Example {
            return Some(case);
        }
        let resource = Resource::all(&plan.api).find(|resource| resource.name == plan.type_name)?;
        let resolved = Knowledge::specs_only().resolve(&resource);
        let has_identity = resolved.detected.identity.as_ref().is_some_and(|identity| !identity.read_only);
        // A key that would do nothing alone is meant to have no block.
        let has_key = resolved.keys().iter().any(|key| key.form.is_direct() && key.incomplete.is_none());
        let variants = case.variants();
        invent::add_blocks(plan, &mut case.instance.state);
        // A key may lie in another variant than the example's.
        case.request = request.filter(|_| variants.is_subset(&case.variants()));
        case.lacks_block = has_identity && !case.sets(|attribute| matches!(attribute.role, Role::Identity(_)))
            || has_key && !case.sets(|attribute| attribute.role == Role::KeyUrl);
        (has_identity || has_key).then_some(case)
    }

    fn variants(&self) -> BTreeSet<String> {
        let mut tags = BTreeSet::new();
        example::walk(self.plan, self.plan.root(), &self.instance.state, &mut |attribute, _| {
            if let Role::Variant(tag) = &attribute.role {
                tags.insert(tag.clone());
            }
        });
        tags
    }

    pub fn id(&self) -> String {
        self.instance.id.whole(self.plan)
    }

    /// Whether the configuration gives a value to such an attribute.
    pub fn sets(&self, is_wanted: impl Fn(&Attribute) -> bool) -> bool {
        let mut found = false;
        example::walk(self.plan, self.plan.root(), &self.instance.state, &mut |attribute, _| {
            found |= is_wanted(attribute);
        });
        found
    }

    /// Whether the configuration sets a list that the service is known to add to.
    pub fn gains_items(&self) -> bool {
        let mut lists = self.plan.winning_claims("rewritten").filter(|claim| claim.statement.value() == "more_items");
        lists.any(|claim| self.sets(|attribute| claim.origin.as_ref() == Some(&attribute.origin)))
    }

    /// The resource, and if asked the block that imports it.
    pub fn configuration(&self, terraform: &Terraform, import: bool) -> String {
        terraform.declare(self.plan, &self.plan.name, &self.instance, import)
    }
}
