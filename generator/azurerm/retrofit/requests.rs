//! The PUTs and PATCHes of a resource, and which of them have to carry a new field.

use itertools::Itertools;

use super::Refusal;
use super::gates::Gates;
use super::job::{Job, Request};
use super::parts::{Parts, Phase};
use super::sdk::PackageId;
use super::service::Spot;
use crate::azurerm::golang::ast::Expr;
use crate::azurerm::golang::{Binding, Node, binding, declaration, initial_value};
use crate::azurerm::sdk::GoType;
use crate::spec::model::Method;

/// A PUT or a PATCH of the resource.
#[derive(Clone)]
pub struct Write<'a> {
    pub verb: Method,
    pub model: GoType,
    pub package: PackageId,
    /// The argument that is its body.
    pub body: Node<'a>,
    /// The statement that sends it.
    pub statement: Spot<'a>,
    /// The calls that lead to that statement's function.
    pub via: Vec<Spot<'a>>,
}

/// When a request gets a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    Always,
    Set,
    Changed,
    ChangedOrSet,
}

/// A request that gets a field just before it is sent, so that nothing can overwrite it.
#[derive(Clone)]
pub struct Carrier<'a> {
    pub write: Write<'a>,
    pub trigger: Trigger,
    /// What has to be opened for a change to be sent.
    pub gates: Gates<'a>,
    /// It is an update's that a create sends too.
    pub creates: bool,
}

/// Why no update can change a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Fixed {
    #[error("the resource has no update")]
    NoUpdate,
    #[error("no update of the resource can carry it")]
    NotCarried,
    #[error("the rest of its block is")]
    Block,
}

/// What a new field asks of the requests.
pub struct Cargo<'c> {
    /// Its key for `HasChange`.
    pub key: String,
    /// The Go names of the fields on the way to it, and its own.
    pub names: Vec<String>,
    /// Replies lack it, so that a request that is made from one has to get it again.
    pub is_unread: bool,
    pub is_force_new: bool,
    pub fits: &'c dyn Fn(&GoType) -> bool,
}

pub fn writes<'a>(job: &Job<'a>, parts: &Parts<'a>, phase: Phase) -> Vec<Write<'a>> {
    job.requests(parts, phase).into_iter().filter_map(|request| Write::of(job, request)).collect()
}

/// The requests of a create that get the field.
pub fn created<'a>(job: &Job<'a>, parts: &Parts<'a>, cargo: &Cargo) -> Result<Vec<Carrier<'a>>, Refusal> {
    let all = writes(job, parts, Phase::Create);
    // A PATCH that follows a PUT may never be sent.
    let has_put = all.iter().any(|write| write.verb == Method::Put);
    let fitting = all
        .into_iter()
        .filter(|write| (cargo.fits)(&write.model) && (write.verb == Method::Put || !has_put))
        .collect_vec();
    let first = fitting.first().ok_or(Refusal::NoWrite("create"))?;
    let mut chosen = vec![first];
    // Another branch may create it too, and a later PUT of another body would take the field away again.
    for write in fitting.iter().filter(|write| write.verb == Method::Put) {
        let is_covered = chosen.iter().any(|earlier| earlier.has_prepared(write));
        if !is_covered && (!write.returns_the_reply() || (cargo.is_unread && write.is_variable())) {
            chosen.push(write);
        }
    }
    chosen.into_iter().map(|write| write.carrier(cargo, Trigger::Set, Gates::default())).collect()
}

/// The requests of an update that get the field, and the reason if none of them can change it.
pub fn updated<'a>(
    job: &Job<'a>,
    parts: &Parts<'a>,
    cargo: &Cargo,
) -> Result<(Vec<Carrier<'a>>, Option<Fixed>), Refusal> {
    if parts.function(job, Phase::Update).is_none() {
        return Ok((Vec::new(), Some(Fixed::NoUpdate)));
    }
    let all = writes(job, parts, Phase::Update);
    if all.is_empty() && !cargo.is_force_new {
        return Err(Refusal::NoWrite("update"));
    }
    let all = all.into_iter().filter(|write| (cargo.fits)(&write.model));
    let all = all.map(|write| (Gates::find(write.statement, &write.via, &cargo.key), write));
    let all = all.filter(|(gates, _)| !gates.is_closed).collect_vec();
    let main = if cargo.is_force_new { None } else { surest(&all)? };
    let is_lost = |write: &Write<'a>| {
        overwritten(job, parts, write, &cargo.names).is_some()
            || (write.verb == Method::Put && (cargo.is_unread || !write.returns_the_reply()))
    };
    let mut carriers = Vec::new();
    if let Some((gates, write)) = main {
        carriers.push(write.carrier(
            cargo,
            if is_lost(write) { Trigger::ChangedOrSet } else { Trigger::Changed },
            gates.clone(),
        )?);
    }
    for (_, write) in all.iter().filter(|(_, write)| write.verb == Method::Put) {
        // A reply from before the change would undo it.
        let is_stale = main.is_some_and(|(_, main)| write.was_read_before(main));
        if (is_lost(write) || is_stale) && !carriers.iter().any(|it: &Carrier| it.write.has_prepared(write)) {
            let trigger = if cargo.is_force_new { Trigger::Set } else { Trigger::ChangedOrSet };
            carriers.push(write.carrier(cargo, trigger, Gates::default())?);
        }
    }
    Ok((carriers, all.is_empty().then_some(Fixed::NotCarried)))
}

/// The request that a change is surest to reach. Fails if even that depends on a condition that we can't judge.
pub fn surest<'w, 'a>(writes: &'w [(Gates<'a>, Write<'a>)]) -> Result<Option<&'w (Gates<'a>, Write<'a>)>, Refusal> {
    let rank = |(gates, write): &&(Gates, Write)| {
        (gates.unknown.is_some(), !write.is_variable(), gates.is_narrow(), gates.count(), write.verb != Method::Put)
    };
    match writes.iter().min_by_key(rank) {
        Some((Gates { unknown: Some(condition), .. }, write)) => {
            Err(Refusal::Conditional { request: write.statement.line(), condition: condition.node.line() })
        }
        surest => Ok(surest),
    }
}

/// Where one function both creates and updates, its request gets the field once.
pub fn merge<'a>(created: Vec<Carrier<'a>>, mut updated: Vec<Carrier<'a>>) -> Vec<Carrier<'a>> {
    let mut all = Vec::new();
    for carrier in created {
        match updated.iter_mut().find(|other| other.write.statement == carrier.write.statement) {
            Some(same) => {
                same.creates = true;
                if same.trigger == Trigger::Changed {
                    same.trigger = Trigger::ChangedOrSet;
                }
            }
            None => all.push(carrier),
        }
    }
    all.into_iter().chain(updated).collect()
}

/// The last assignment in an update that may replace or clear a field of one of these names before it is sent.
pub fn overwritten<'a>(job: &Job<'a>, parts: &Parts<'a>, write: &Write<'a>, names: &[String]) -> Option<Spot<'a>> {
    let nodes = parts.reach(job, Phase::Update).iter().flat_map(|reached| reached.function.descendants());
    let is_earlier = |at: &Spot| {
        !write.statement.declaration().holds(*at) || at.node.range().start < write.statement.node.range().start
    };
    let replaces = |at: &Spot<'a>| {
        let mut targets = at.node.field("left").into_iter().flat_map(Node::children);
        targets.any(|target| {
            let is_named = target.selector().is_some_and(|(owner, name)| {
                names.iter().any(|own| own == name)
                    && job.type_of(at.to(owner)).is_none_or(|it| it.sdk_name().is_some())
            });
            is_named && !is_allocation(at.node)
        })
    };
    nodes.filter(|at| at.node.is("assignment_statement")).filter(is_earlier).filter(replaces).last()
}

/// Whether a node lies in `if x == nil { x = … }`.
pub fn is_allocation(node: Node) -> bool {
    let mut around = node.statements_around();
    let target = around.next().and_then(|statement| statement.assignments().next());
    let condition = around.next().and_then(|outer| outer.field("condition"));
    target
        .zip(condition)
        .is_some_and(|((target, _), condition)| condition.text() == format!("{} == nil", target.text()))
}

impl<'a> Write<'a> {
    fn of(job: &Job<'a>, Request { mut call, mut via, arguments, operation }: Request<'a>) -> Option<Self> {
        let model =
            operation.body.as_ref().filter(|_| matches!(operation.verb, Method::Put | Method::Patch))?.value().clone();
        // The oldest SDK takes the parts of the ID one by one.
        let is_body = |argument: &Node<'a>| {
            job.type_of(call.to(*argument)).is_some_and(|it| it.sdk_name().map(String::as_str) == model.local())
        };
        let index = arguments.iter().position(is_body).or(operation.address.0.as_ref().map(|_| 2))?;
        let mut body = *arguments.get(index)?;
        // A helper that is given the body only sends it.
        while let Some(Binding::Parameter(_, Some(index))) = binding(body, body.bare().text())
            && let Some(outer) = via.pop()
        {
            (call, body) = (outer, *outer.node.call()?.1.get(index)?);
        }
        let declared = body.root().and_then(|root| declaration(body, root.text()));
        let is_before = |outer: &Node| declared.is_some_and(|declared| declared.range().end <= outer.range().start);
        let sends = |branch: Option<Node>| {
            let mut calls = branch.into_iter().flat_map(Node::descendants).filter_map(Node::call);
            calls.any(|(_, arguments)| arguments.iter().any(|other| other.text() == body.text()))
        };
        let mut statement = call.node.statements_around().next()?;
        for outer in call.node.statements_around().skip(1).take_while(is_before) {
            let is_retried = outer.function() != statement.function();
            let always_sends = sends(outer.field("consequence")) && sends(outer.field("alternative"));
            if is_retried || (always_sends && !replaces_object(job, call.to(outer), body)) {
                statement = outer;
            }
        }
        Some(Self { verb: operation.verb, model, package: operation.package, body, statement: call.to(statement), via })
    }

    fn carrier(&self, cargo: &Cargo, trigger: Trigger, gates: Gates<'a>) -> Result<Carrier<'a>, Refusal> {
        // The field goes in above the statement, where one of its branches would undo that.
        let is_own = |target: &Node| target.selector().map(|(_, name)| name) == cargo.names.last().map(String::as_str);
        match targets_in(self.statement.node, self.body).find(is_own) {
            _ if !self.is_variable() => Err(Refusal::BodyNotVariable(self.statement.line())),
            Some(target) => Err(Refusal::SetByCode(self.statement.to(target).line())),
            None => Ok(Carrier { write: self.clone(), trigger, gates, creates: false }),
        }
    }

    pub fn declaration(&self) -> Option<Node<'a>> {
        declaration(self.statement.node, self.body.root()?.text())
    }

    fn is_variable(&self) -> bool {
        self.body.bare().is_place() && self.declaration().is_some()
    }

    /// Whether what is put into this body is still there when the other request is sent.
    fn has_prepared(&self, other: &Self) -> bool {
        let Some(list) = self.statement.node.parent() else { return false };
        let is_between = |it: &Node| {
            (self.statement.node.range().start..other.statement.node.range().end).contains(&it.range().start)
        };
        let is_same = self.body.text() == other.body.text() && self.declaration() == other.declaration();
        self.statement == other.statement
            || (is_same
                && self.statement.to(list).holds(other.statement)
                && is_between(&other.statement.node)
                && !list.children().filter(is_between).any(|statement| assigns_to(statement, self.body)))
    }

    /// Whether the body is made before another request, and sent after it.
    fn was_read_before(&self, other: &Self) -> bool {
        let at = other.statement.node.range().start;
        let between = self
            .statement
            .declaration()
            .node
            .descendants()
            .filter(|it| (at..self.statement.node.range().start).contains(&it.range().start));
        let is_read_again = between
            .flat_map(Node::assignments)
            .any(|(target, _)| Some(target.text()) == self.body.root().map(Node::text));
        self.statement.declaration() == other.statement.declaration()
            && at < self.statement.node.range().start
            && !is_read_again
            && initial_value(self.body)
                .root()
                .and_then(|it| declaration(it, it.text()))
                .is_some_and(|it| it.range().start < at)
    }

    /// Whether the body is what a GET has answered.
    pub fn returns_the_reply(&self) -> bool {
        let value = initial_value(self.body);
        let value = value
            .call()
            .filter(|(callee, _)| callee.text() == "pointer.From")
            .and_then(|(_, it)| it.first().copied())
            .unwrap_or(value);
        let is_get = value.method_call().is_some_and(|(_, name, _)| name == "Get");
        is_get || value.selector().is_some_and(|(_, name)| name == "Model")
    }

    /// The body as a struct, or as something that selects like one.
    pub fn payload(&self) -> Expr {
        self.body.bare().into()
    }

    pub fn pointer(&self) -> Expr {
        if self.body.text().starts_with('*') { self.payload() } else { self.payload().address() }
    }
}

/// Whether code assigns to the variable that `place` starts with, or to a part of it.
pub fn assigns_to(code: Node, place: Node) -> bool {
    targets_in(code, place).next().is_some()
}

/// The same, unless it assigns only strings, numbers and the like, which hold no other field.
fn replaces_object<'a>(job: &Job<'a>, code: Spot<'a>, place: Node<'a>) -> bool {
    targets_in(code.node, place).any(|target| {
        let hop = target.selector().and_then(|(owner, name)| job.hop(&job.type_of(code.to(owner))?, name));
        hop.is_none_or(|hop| !matches!(hop.go_type.value(), GoType::Builtin(_)) && !job.models.is_enum(&hop.go_type))
    })
}

fn targets_in<'a>(code: Node<'a>, place: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let lists = code.descendants().filter(|node| node.is("assignment_statement")).filter_map(|node| node.field("left"));
    let variable = place.root().map(Node::text);
    lists.flat_map(Node::children).filter(move |target| target.root().map(Node::text) == variable)
}
