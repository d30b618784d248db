//! Puts a resource's Terraform schema together from the functions that declare its parts.

use std::sync::Arc;

use super::outline::{Function, Root, SchemaItemKind};
use super::packages::{Packages, Target};
use super::{Attribute, Location};

/// Both far above the provider's largest schema; they stop recursive and exponential ones.
const MAX_DEPTH: usize = 40;
const MAX_STEPS: usize = 100_000;

pub fn attributes(packages: &Packages, roots: &[Arc<Function>]) -> Vec<Attribute> {
    let mut expansion = Expansion { packages, open: Vec::new(), steps: 0 };
    let mut all = Vec::new();
    for function in roots {
        let mut part = block(function.name.clone(), function.location.clone(), true);
        expansion.fill(&mut part, function, None);
        part.children.iter_mut().for_each(|attribute| attribute.settable &= function.name != "Attributes");
        all.extend(part.children);
    }
    all
}

fn block(name: String, location: Location, settable: bool) -> Attribute {
    let (required, force_new, common_schema, comment, children) = Default::default();
    Attribute { name, location, settable, required, force_new, common_schema, comment, children }
}

struct Expansion<'a> {
    packages: &'a Packages,
    /// The function of each level that is being filled.
    open: Vec<*const Function>,
    steps: usize,
}

impl Expansion<'_> {
    /// Adds to `target` what lies directly in the entry `parent` of `function`.
    fn fill(&mut self, target: &mut Attribute, function: &Function, parent: Option<usize>) {
        self.steps += 1;
        if self.open.len() >= MAX_DEPTH || self.steps > MAX_STEPS {
            return;
        }
        self.open.push(function);
        let inside = function.schema.iter().enumerate().skip(parent.map_or(0, |index| index + 1));
        for (index, item) in
            inside.take_while(|(_, item)| item.parent >= parent).filter(|(_, item)| item.parent == parent)
        {
            match &item.kind {
                SchemaItemKind::Entry { blocks, name, settable, required, force_new, comment } => {
                    let location = Location { file: function.location.file.clone(), line: item.line };
                    let mut attribute = Attribute {
                        required: *required,
                        force_new: *force_new,
                        comment: comment.clone(),
                        ..block(name.clone(), location, *settable)
                    };
                    self.fill(&mut attribute, function, Some(index));
                    let owner = blocks.iter().try_fold(&mut *target, |owner, name| {
                        owner.children.iter_mut().find(|child| child.name == *name)
                    });
                    owner.into_iter().for_each(|owner| owner.children.push(attribute.clone()));
                }
                SchemaItemKind::Include(chain) => match (&chain.root, self.packages.resolve(chain)) {
                    (Root::Name(symbol), _) if symbol.package.ends_with("/commonschema") => {
                        target.settable &= !symbol.name.ends_with("Computed") || symbol.name.contains("Optional");
                        // These two replace the resource without saying so in their names.
                        let is_fixed = ["Location", "ResourceGroupName"].contains(&symbol.name.as_str());
                        target.force_new |=
                            is_fixed || symbol.name.ends_with("ForceNew") && !symbol.name.contains("Without");
                        target.required |= is_fixed || symbol.name.contains("Required");
                        target.common_schema = Some(symbol.name.clone());
                    }
                    (_, Some(Target::Function(inner))) if !self.open.contains(&Arc::as_ptr(&inner)) => {
                        self.fill(target, &inner, None);
                    }
                    _ => {}
                },
            }
        }
        self.open.pop();
    }
}
