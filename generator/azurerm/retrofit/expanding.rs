//! Where hand-written code turns a block into one of the SDK's structs, so that a new member can go with the others.

use itertools::Itertools;

use super::blocks::Block;
use super::calls::Reached;
use super::holder::{self, Holder, Use, holder_at};
use super::job::Job;
use super::parts::{Parts, Phase};
use super::requests::{Write, is_allocation};
use super::service::Spot;
use super::ways::{Way, Ways};
use crate::azurerm::golang::{Node, declaration, declares, initial_value};
use crate::azurerm::sdk::Route;

#[derive(Clone)]
pub struct Expansion<'a> {
    /// The braces of a literal, or the statement that ours follows.
    pub at: Spot<'a>,
    pub via: Vec<Spot<'a>>,
    pub holder: Holder,
    /// From the struct that the code fills to the one that has the property.
    pub way: Way,
    /// `None` in a literal.
    pub target: Option<Target<'a>>,
}

/// What a statement assigns to.
#[derive(Clone)]
pub struct Target<'a> {
    pub base: Node<'a>,
    /// From there to the owner.
    pub route: Route,
    /// How many fields of the route the code has just used, and so are not nil.
    pub used: usize,
    /// The struct is new, rather than Azure's or a caller's.
    pub is_new: bool,
    /// The code asks whether each member has changed.
    pub asks: bool,
}

/// The places in a phase that are nearest to the property. `is_always_sent` lets it join any literal.
pub fn find<'a>(
    job: &Job<'a>,
    parts: &Parts<'a>,
    phase: Phase,
    block: &Block<'a>,
    ways: &Ways,
    is_always_sent: bool,
) -> Vec<Expansion<'a>> {
    let all = parts.reach(job, phase).iter().flat_map(|reached| {
        let uses = holder::uses(job, reached, block);
        if uses.is_empty() { Vec::new() } else { Search { job, reached, ways, uses }.run(is_always_sent) }
    });
    // A function that fills the struct itself comes before one that reaches into it for a member or two.
    all.min_set_by_key(|it| {
        (it.way.route.len(), it.target.as_ref().is_some_and(|target| target.route.len() > it.way.route.len()))
    })
}

impl<'a> Expansion<'a> {
    /// The `if` around it in its function that tests a value, rather than whether the block is there.
    pub fn branch(&self) -> Option<Spot<'a>> {
        let mut conditions = self
            .at
            .node
            .statements_around()
            .filter_map(|outer| outer.field("condition").filter(|_| outer != self.at.node));
        conditions
            .find(|it| it.text().contains('"') && !it.text().contains("len(") && !it.text().contains(".HasChange"))
            .map(|it| self.at.to(it))
    }

    /// Whether what it fills can get into a request's body, going by the variables of the function that sends that.
    pub fn feeds(&self, write: &Write<'a>) -> bool {
        let function = write.statement.declaration();
        let Some(start) = self.via.iter().chain([&self.at]).find(|it| function.holds(**it)) else { return true };
        let Some(statement) = start.node.statements_around().next() else { return true };
        if statement.range().start >= write.statement.node.range().end {
            return false;
        }
        let names = |node: Node<'a>| node.descendants().filter(|it| it.is("identifier")).map(Node::text);
        // A variable may point into another.
        let roots = |node: Node<'a>| {
            let aliased =
                node.root().map(initial_value).filter(|value| value.is_place() || value.is("index_expression"));
            node.root().into_iter().chain(aliased.and_then(Node::root)).map(Node::text)
        };
        let is_assignment =
            |node: &Node| matches!(node.kind(), "assignment_statement" | "short_var_declaration" | "range_clause");
        let targets = |node: Node<'a>| {
            node.field("left")
                .into_iter()
                .flat_map(Node::children)
                .flat_map(roots)
                .filter(|it| !matches!(*it, "err" | "_" | "ok"))
        };
        let mut filled = match &self.target {
            Some(target) if *start == self.at => roots(target.base).collect_vec(),
            _ => statement.descendants().filter(is_assignment).flat_map(targets).collect(),
        };
        if filled.is_empty() {
            // The call fills what it is given, or is a part of the request itself.
            filled.extend(names(statement));
        }
        let later =
            function.node.descendants().filter(|it| is_assignment(it) && it.range().start >= statement.range().start);
        for assignment in later.take_while(|it| it.range().start < write.statement.node.range().start) {
            if assignment.field("right").is_some_and(|value| names(value).any(|name| filled.contains(&name))) {
                filled.extend(targets(assignment));
            }
        }
        let mut sent = write
            .body
            .descendants()
            .filter(|it| it.is("identifier"))
            .flat_map(|it| names(initial_value(it)).chain([it.text()]));
        write.statement.holds(*start) || sent.any(|name| filled.contains(&name))
    }
}

struct Search<'s, 'a> {
    job: &'s Job<'a>,
    reached: &'s Reached<'a>,
    ways: &'s Ways,
    uses: Vec<Use<'a>>,
}

impl<'a> Search<'_, 'a> {
    fn run(&self, is_always_sent: bool) -> Vec<Expansion<'a>> {
        let literals = self.reached.function.descendants().filter(|at| at.node.is("literal_value"));
        let literals = literals.filter(|at| at.node.entries().next().is_some() && !is_allocation(at.node));
        let literals = literals
            .filter_map(|at| self.in_literal(at, &self.ways.of_value(self.job, at)?, is_always_sent))
            .collect_vec();
        let assignments = self.reached.function.descendants().filter(|at| at.node.is("assignment_statement"));
        let assignments = assignments
            .flat_map(|at| at.node.field("left").into_iter().flat_map(Node::children).map(move |target| (at, target)));
        let assignments = assignments.filter_map(|(at, target)| {
            let (assigned, _) = target.selector()?;
            self.after_assignment(at, assigned, &self.ways.of_value(self.job, at.to(assigned))?)
        });
        // One place for each struct that is filled: the least nested, and of those the last.
        let struct_of = |it: &Expansion<'a>| {
            it.target.as_ref().map(|to| {
                let declared = |name: Node<'a>| {
                    Some(it.at.node)
                        .filter(|own| declares(*own, name.text()))
                        .or_else(|| declaration(name, name.text()))
                };
                (
                    to.base.text(),
                    to.route.len() - it.way.route.len(),
                    to.base.root().and_then(declared).map(Node::range),
                )
            })
        };
        let (near, far): (Vec<_>, Vec<_>) = literals.into_iter().partition(|it| it.way.route.is_empty());
        let others = far
            .into_iter()
            .chain(assignments)
            .filter(|it| near.iter().all(|literal| literal.way.owner != it.way.owner));
        let best = others.into_group_map_by(struct_of).into_values().filter_map(|group| {
            group
                .into_iter()
                .max_by_key(|it| (std::cmp::Reverse(it.at.node.statements_around().count()), it.at.node.range().start))
        });
        let best = best.sorted_by_key(|it| it.at.node.range().start).collect_vec();
        near.into_iter().chain(best).collect()
    }

    fn expansion(&self, at: Spot<'a>, holder: Holder, way: &Way, target: Option<Target<'a>>) -> Expansion<'a> {
        Expansion { at, via: self.reached.via.clone(), holder, way: way.clone(), target }
    }

    fn in_literal(&self, braces: Spot<'a>, way: &Way, is_always_sent: bool) -> Option<Expansion<'a>> {
        let statement = braces.node.statements_around().next()?;
        let holder = holder_at(&self.uses, statement)?;
        let variable = statement
            .assignments()
            .find(|(name, value)| name.is("identifier") && value.bare().field("body") == Some(braces.node));
        // A variable of a union's interface has none of a variant's members.
        let type_name = |at: Spot<'a>| self.job.type_of(at).and_then(|found| found.sdk_name().cloned());
        let variable =
            variable.filter(|(name, _)| type_name(braces.to(*name)).is_none_or(|own| Some(own) == type_name(braces)));
        match variable {
            Some((base, _)) if !is_always_sent || !way.route.is_empty() => {
                let target = Target { base, route: way.route.clone(), used: 0, is_new: true, asks: false };
                Some(self.expansion(braces.to(statement), holder, way, Some(target)))
            }
            _ => way.route.is_empty().then(|| self.expansion(braces, holder, way, None)),
        }
    }

    /// After `assigned.Member = …`, and outside the conditions that concern only that member.
    fn after_assignment(&self, assignment: Spot<'a>, assigned: Node<'a>, way: &Way) -> Option<Expansion<'a>> {
        let (base, route) = self.job.split(assignment.to(assigned));
        let mut statement = assignment.node.statements_around().next()?;
        let mut holder = holder_at(&self.uses, statement);
        // After a request it would be too late.
        let sends = |outer: Node<'a>| {
            assignment.to(outer).descendants().filter_map(|call| self.job.operation(call)).any(|it| it.body.is_some())
        };
        let around = assignment.node.statements_around().skip(1);
        for outer in around.take_while(|outer| can_leave(*outer, base) && !sends(*outer)) {
            let Some(outside) = holder_at(&self.uses, outer).filter(|_| !self.guards_holder(outer)) else { break };
            (statement, holder) = (outer, Some(outside));
        }
        let is_left = !statement.is("assignment_statement");
        let target = Target {
            base,
            used: if is_left { 0 } else { route.len() },
            is_new: route.is_empty() && initial_value(base).is("composite_literal"),
            route: [&route[..], &way.route].concat(),
            asks: statement.field("condition").is_some_and(|condition| condition.text().contains(".HasChange")),
        };
        Some(self.expansion(assignment.to(statement), holder?, way, Some(target)))
    }

    /// Whether a statement asks if the block is there at all.
    fn guards_holder(&self, statement: Node) -> bool {
        let condition = statement.field("condition").map_or("", Node::text);
        self.uses.iter().any(|used| {
            let mut outer = used.node.descendants().map(Node::text);
            outer.any(|text| {
                condition.contains(&format!("len({text})")) || condition.contains(&format!("{text} != nil"))
            })
        })
    }
}

/// Whether `base` is as good after a statement as it is inside.
fn can_leave(statement: Node, base: Node) -> bool {
    let mut variables = base.descendants().filter(|node| node.is("identifier"));
    let is_visible = variables.all(|it| declaration(it, it.text()) == declaration(statement, it.text()));
    let mut targets =
        statement.descendants().filter(|node| node.is("assignment_statement")).flat_map(Node::assignments);
    let condition = statement.field("condition").map_or("", Node::text);
    let is_tested =
        condition.contains(&format!("{} != nil", base.text())) || (!base.is_place() && condition.contains("len("));
    is_visible && !is_tested && !targets.any(|(target, _)| target.text() == base.text())
}

/// The places that fill the struct from a map whose block we can't tell. A new member might be missing from it.
pub fn untraced<'a>(job: &Job<'a>, parts: &Parts<'a>, expansion: &Expansion<'a>) -> Option<Spot<'a>> {
    let Holder::Map(map) = &expansion.holder else { return None };
    let function = expansion.at.declaration();
    let mut lookups = function.node.descendants().filter_map(Node::lookup);
    let (held, _) = lookups.find(|(held, _)| held.text() == map.to_string())?;
    let ways = [Phase::Create, Phase::Update].into_iter().flat_map(|phase| parts.reach(job, phase));
    let mut ways = ways.filter(|reached| reached.function == function);
    ways.find(|reached| holder::origin(function.to(held), &reached.via).is_none())?.via.last().copied()
}
