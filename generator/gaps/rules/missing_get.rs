use crate::gaps::rule::{Defect, Scope};
use crate::gaps::{Cost, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "missing-get",
    summary: "A resource can be written but not read.",
    explanation: "Terraform reads a resource to refresh it, to import it and to see that it is gone.",
    cost: Cost::each(Severity::Blocking, Severity::Degrading),
    check: |context| {
        let unreadable = context.api.resources.iter().filter(|resource| resource.path.get.is_none());
        let defects = unreadable.map(|resource| {
            let message = "The path has a PUT but no GET.";
            Defect::new(Scope::of(resource), &resource.path.put.origin, message, "Describe the GET.")
        });
        defects.collect()
    },
};
