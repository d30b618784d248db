//! The SDK's structs that a property can be reached from.

use itertools::Itertools;

use super::job::Job;
use super::sdk::PackageId;
use super::service::Spot;
use super::typing::Ty;
use crate::azurerm::golang::{Node, initial_value};
use crate::azurerm::sdk::{GoType, Hop, Route};
use crate::spec::model::Step;

/// A struct on the way to an object, with no list, map or union after it.
#[derive(Clone, PartialEq)]
pub struct Way {
    pub from: GoType,
    /// To the object. Empty if that is the struct itself.
    pub route: Route,
    /// The object's struct.
    pub owner: GoType,
    /// The SDK package whose copy of the structs the code has.
    pub package: PackageId,
}

#[derive(Clone, Default)]
pub struct Ways(pub Vec<Way>);

impl Ways {
    /// To the object at `path` inside `root`. Of a union's variants, those count that `is_built` accepts.
    pub fn find(job: &Job, root: &GoType, path: &[Step], is_built: &dyn Fn(&str) -> bool) -> Self {
        let package = PackageId::default();
        let start = |from: &GoType| vec![Way { from: from.clone(), route: Route::new(), owner: from.clone(), package }];
        // Each run has the ways to one struct, the longest first.
        let variants = |run: Vec<Way>| match run[0].owner.local().filter(|_| job.models.is_union(&run[0].owner)) {
            Some(union) => {
                let built = job.sdk.variants(union).into_iter().filter(|name| is_built(name));
                built.map(|name| start(&GoType::parse(&name))).collect()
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
                        package,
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

    /// Those that start where no object on the way can have been missing.
    pub fn unconditional(&self) -> Self {
        let passes = |way: &Way, outer: &Way| {
            let before = outer.route.strip_suffix(&way.route[..]).filter(|_| outer.owner == way.owner);
            before.is_some_and(|hops| hops.iter().any(Hop::is_optional))
        };
        Self(self.0.iter().filter(|way| !self.0.iter().any(|outer| passes(way, outer))).cloned().collect())
    }

    /// The shortest from a value of this type.
    pub fn of_type(&self, start: &Ty) -> Option<Way> {
        let way = self.of_model(&GoType::Local(start.sdk_name()?.clone()))?;
        Some(Way { package: start.sdk_package(), ..way.clone() })
    }

    /// The same from an expression or from the braces of a literal, unless that is a sibling of the same type.
    pub fn of_value<'a>(&self, job: &Job<'a>, value: Spot<'a>) -> Option<Way> {
        self.of_type(&job.type_of(value)?).filter(|_| !self.is_elsewhere(job, value))
    }

    /// Whether a value lies only in fields that lead away from the property, of structs that are on the way to it.
    pub fn is_elsewhere<'a>(&self, job: &Job<'a>, value: Spot<'a>) -> bool {
        self.is_astray(job, value, self.0.len())
    }

    /// `depth` is how many holders to ask, since a struct may be given itself.
    fn is_astray<'a>(&self, job: &Job<'a>, value: Spot<'a>, depth: usize) -> bool {
        let fields = fields_with(value.node);
        let leads_away = |(holder, name): &(Node<'a>, &str)| {
            let way = job.type_of(value.to(*holder)).and_then(|it| self.of_type(&it));
            way.is_some_and(|way| {
                way.route.first().is_some_and(|hop| hop.name != *name)
                    || self.is_astray(job, value.to(*holder), depth - 1)
            })
        };
        depth > 0 && !fields.is_empty() && fields.iter().all(leads_away)
    }

    pub fn of_model(&self, start: &GoType) -> Option<&Way> {
        self.0.iter().filter(|way| way.from == *start).min_by_key(|way| way.route.len())
    }

    pub fn owner(&self) -> Option<&GoType> {
        self.0.first().map(|way| &way.owner)
    }
}

/// The fields that a value is read from or put into, each with what stands for its struct.
fn fields_with(value: Node<'_>) -> Vec<(Node<'_>, &str)> {
    let start = if value.is("literal_value") { value } else { initial_value(value) };
    let read = start.call().filter(|(callee, _)| callee.text() == "pointer.From");
    let start = read.and_then(|(_, arguments)| arguments.first().copied()).map_or(start, initial_value);
    if !matches!(start.kind(), "literal_value" | "composite_literal") {
        return Vec::from_iter(start.selector());
    }
    let whole = wrapped(start);
    let statement = whole.statements_around().next();
    let variable = statement.and_then(|it| it.assignments().find(|(name, own)| *own == whole && name.is("identifier")));
    let Some((statement, (name, _))) = statement.zip(variable) else { return Vec::from_iter(field_given(whole)) };
    let later = statement.parent().into_iter().flat_map(Node::descendants);
    let uses =
        later.filter(|it| it.is("identifier") && it.text() == name.text() && it.range().start > statement.range().end);
    uses.filter_map(|it| field_given(wrapped(it))).collect()
}

/// A value with the `&`, the type and the `pointer.To` around it.
fn wrapped(value: Node<'_>) -> Node<'_> {
    let wraps = |outer: &Node| match outer.kind() {
        "argument_list" => outer.parent().is_some_and(|call| call.text().starts_with("pointer.To(")),
        "call_expression" => outer.text().starts_with("pointer.To("),
        kind => matches!(kind, "composite_literal" | "unary_expression" | "literal_element"),
    };
    value.ancestors().skip(1).take_while(wraps).last().unwrap_or(value)
}

fn field_given(value: Node<'_>) -> Option<(Node<'_>, &str)> {
    let outer = value.parent()?;
    match outer.entry() {
        Some((key, _)) => Some((outer.parent()?, key.text())),
        None => outer.parent()?.assignments().find(|(_, own)| *own == value)?.0.selector(),
    }
}
