//! The statements that put a new field into requests.

use super::Refusal;
use super::conversion::{Conversion, has_telling_default};
use super::edits::Edits;
use super::expanding::Expansion;
use super::holder::{self, Holder, has_change};
use super::job::Job;
use super::placement::Placement;
use super::requests::{Carrier, Trigger, assigns_to};
use super::service::Spot;
use super::shape::Shape;
use super::ways::Way;
use crate::azurerm::emit::code::{NotNil, Package, expand, fail, identity, select};
use crate::azurerm::golang::ast::*;
use crate::azurerm::golang::{Edit, Node, initial_value, is_not_nil};
use crate::azurerm::schema::{Field, Kind, Scalar};
use crate::azurerm::sdk::Hop;
use crate::plan::Validator;
use crate::spec::model::Method;

/// `done` are the places that have got it for another resource.
pub fn emit<'a>(
    job: &Job<'a>,
    shape: &Shape,
    placement: &Placement<'a>,
    done: &mut Vec<Spot<'a>>,
    edits: &mut Edits<'a>,
) -> Result<(), Refusal> {
    let key = placement.block.change_key(shape.field.name());
    placement.gates.iter().for_each(|gates| gates.open(&key, edits));
    let sender = Sender { job, shape, placement, key };
    for (expansion, is_update) in &placement.expansions {
        let is_pointless =
            *is_update && shape.field.attribute.force_new && expansion.target.as_ref().is_some_and(|it| !it.is_new);
        if !is_pointless && !done.contains(&expansion.at) {
            done.push(expansion.at);
            sender.expansion(expansion, *is_update, edits)?;
        }
    }
    for carrier in &placement.carriers {
        if !done.contains(&carrier.write.statement) {
            done.push(carrier.write.statement);
            sender.carrier(carrier, edits)?;
        }
    }
    Ok(())
}

struct Sender<'s, 'a> {
    job: &'s Job<'a>,
    shape: &'s Shape<'s>,
    placement: &'s Placement<'a>,
    /// For `HasChange`.
    key: String,
}

/// An assignment of a property.
pub struct Assignment<'s> {
    pub package: &'s Package<'s>,
    pub conversion: &'s Conversion,
    pub holder: &'s Holder,
    pub base: Expr,
    /// From there to the struct that has it.
    pub route: &'s [Hop],
    pub not_nil: NotNil,
    pub changed: Option<Expr>,
    /// Whether it is set, where its value can't tell.
    pub is_given: Option<Expr>,
    /// An empty value is sent as such, rather than left out.
    pub sends_empty: bool,
}

impl<'a> Sender<'_, 'a> {
    /// A typed block's functions can only be where its model is.
    fn conversion(
        &self,
        way: &Way,
        holder: &Holder,
        at: Spot<'a>,
        edits: &mut Edits<'a>,
    ) -> Result<Conversion, Refusal> {
        let model = self
            .placement
            .block
            .model
            .as_ref()
            .filter(|_| matches!(holder, Holder::Model(_)) && self.shape.field.block().is_some());
        if model.is_some_and(|model| model.definition.source.folder() != at.source.folder()) {
            return Err(Refusal::ModelElsewhere(at.line()));
        }
        self.shape.conversion(self.job, way, true, holder.style(), at.source, edits)
    }

    /// Whether it has changed. On a create so has a default, for which no object must be made.
    fn changed(&self, data: &Expr, makes_object_on_create: bool) -> Expr {
        let changed = has_change(data, &self.key);
        match makes_object_on_create && has_telling_default(&self.shape.field) {
            true => changed.and(!call!(data.dot("IsNewResource"))),
            false => changed,
        }
    }

    fn expansion(&self, expansion: &Expansion<'a>, is_update: bool, edits: &mut Edits<'a>) -> Result<(), Refusal> {
        let Expansion { at, holder, way, .. } = expansion;
        let (package, conversion) =
            (self.job.package_of(way.package, at.source), self.conversion(way, holder, *at, edits)?);
        let field = &conversion.field;
        // A create would send it too, and Azure takes no empty ID there.
        let is_harmless = is_update || !field.attribute.validators.contains(&Validator::ResourceId);
        let sends_empty = self.placement.is_patched
            && !self.shape.is_in_list()
            && self.shape.can_be_sent_empty(self.job)
            && is_harmless;
        let Some(target) = &expansion.target else {
            let name = conversion.hop().map_or("", |hop| &hop.name);
            if let Some((taken, _)) = at.node.entries().find(|(key, _)| key.text() == name) {
                return Err(Refusal::SetByCode(at.to(taken).line()));
            }
            let value = conversion.send(&package, holder.get(field), !sends_empty);
            edits.push(at.source, Edit::append(at.node, &Element::keyed(var(name), value)));
            return Ok(());
        };
        let base = Expr::from(target.base);
        let mut not_nil = known(&base, &target.route, at.node);
        not_nil.extend((1..=target.used).map(|end| select(&base, &target.route[..end])));
        let is_reachable = package.allocate(&base, &target.route, &mut not_nil.clone()).is_empty();
        let data = holder::data(at.node).filter(|_| self.placement.block.is_single());
        let changed = data.map(|data| self.changed(&data, !is_update && !is_reachable));
        let trigger = match changed {
            Some(_) if is_update && target.asks => Trigger::Changed,
            _ if is_reachable && (sends_empty || field.is_always_sent() || !target.is_new) => Trigger::Always,
            Some(_) if !target.is_new || sends_empty || field.is_open => Trigger::ChangedOrSet,
            _ => Trigger::Set,
        };
        let sends_empty = sends_empty || (field.is_open && trigger != Trigger::Always);
        let assignment = Assignment {
            package: &package,
            conversion: &conversion,
            holder,
            base,
            route: &target.route,
            not_nil,
            changed,
            is_given: None,
            sends_empty,
        };
        edits.after(*at, &assignment.code(trigger));
        Ok(())
    }

    fn carrier(&self, carrier: &Carrier<'a>, edits: &mut Edits<'a>) -> Result<(), Refusal> {
        let (write, block) = (&carrier.write, &self.placement.block);
        let at = write.statement;
        let (data, way) = holder::data(at.node)
            .zip(self.shape.sent.of_model(&write.model))
            .ok_or_else(|| Refusal::Signature(at.line()))?;
        let decoded = holder::decoded(self.job, block, at).filter(|_| block.address.is_empty());
        let holder = decoded.unwrap_or_else(|| Holder::Data(data.clone(), block.prefix().unwrap_or_default()));
        let way = &Way { package: write.package, ..way.clone() };
        let (package, conversion) =
            (self.job.package_of(way.package, at.source), self.conversion(way, &holder, at, edits)?);
        let field = &conversion.field;
        if field.is_fallible() {
            let changed = has_change(&data, &self.key);
            let statement =
                feature(&package, field, &holder, changed, carrier.trigger, write.payload(), write.pointer());
            insert(carrier, &self.key, statement.into(), edits);
            return Ok(());
        }

        let is_put = write.verb == Method::Put;
        let built = built(write.body, &way.route, at.node).filter(|_| is_put);
        // An object that is made only for a default might lack what else it needs.
        let is_plain = field.is_always_sent() && block.address.is_empty();
        let not_nil = known(&write.payload(), &way.route, at.node);
        let is_safe = |end: usize| {
            way.route[end].is_properties()
                || !way.route[end].go_type.is_pointer()
                || not_nil.contains(&select(&write.payload(), &way.route[..=end]))
        };
        let trigger = match carrier.trigger {
            Trigger::Set | Trigger::ChangedOrSet if is_plain && (0..way.route.len()).all(is_safe) => Trigger::Always,
            Trigger::ChangedOrSet if built.is_some() && !self.shape.field.takes_server_value() => Trigger::Set,
            trigger => trigger,
        };
        let name = conversion.hop().map_or("", |hop| &hop.name);
        let literal = built.filter(|it| trigger == Trigger::Always && it.entries().all(|(key, _)| key.text() != name));
        let is_ready = |braces: &Node<'a>| {
            holder::decoded(self.job, block, at.to(*braces)).is_some() || !matches!(holder, Holder::Model(_))
        };
        if let Some(braces) = literal.filter(is_ready) {
            edits.push(
                at.source,
                Edit::append(braces, &Element::keyed(var(name), conversion.send(&package, holder.get(field), false))),
            );
            carrier.gates.open(&self.key, edits);
            return Ok(());
        }
        let changed = self.changed(&data, carrier.creates && !(0..way.route.len()).all(is_safe));
        // Leaving it out keeps Azure's value, so a zero or a `false` is meant, and only the configuration itself shows one.
        let has_zero = matches!(field.kind, Kind::Scalar(Scalar::Int | Scalar::Float)) || field.is_open;
        let takes_zero =
            has_zero && self.shape.field.takes_server_value() && !field.omits_zero() && block.address.is_empty();
        let is_given = takes_zero.then(|| expand::is_given(&data, field));
        let trigger = if takes_zero && trigger == Trigger::ChangedOrSet { Trigger::Set } else { trigger };
        let sends_empty = takes_zero || field.is_open || (!is_put && self.shape.can_be_sent_empty(self.job));
        let assignment = Assignment {
            package: &package,
            conversion: &conversion,
            holder: &holder,
            base: write.payload(),
            route: &way.route,
            not_nil,
            changed: Some(changed),
            is_given,
            sends_empty,
        };
        // Removing the block must not bring back its object.
        let is_there = block.prefix().and_then(|prefix| {
            Some(holder::get(&data, prefix.strip_suffix(".0.")?).assert(Type::any().slice()).has_items())
        });
        insert(carrier, &self.key, when(is_there, assignment.code(trigger)), edits);
        Ok(())
    }
}

/// Puts statements just before a request, and has it sent when the argument with this key changes.
pub fn insert<'a>(carrier: &Carrier<'a>, key: &str, mut statements: Code, edits: &mut Edits<'a>) {
    let (write, mut gates, mut at) = (&carrier.write, carrier.gates.clone(), carrier.write.statement);
    let changed = holder::data(at.node).map(|data| has_change(&data, key));
    let is_above = |flag: Node| write.declaration().is_some_and(|it| it.range().end <= flag.range().start);
    if let [Stmt::If { init: None, condition, then, otherwise: None }] = &mut statements.0[..]
        && Some(&*condition) == changed.as_ref()
        && at.node.statements_around().nth(1).is_some_and(is_above)
        && let Some(flag) = gates
            .take_flag_around(at, |earlier| !assigns_to(earlier, write.body) && !earlier.text().contains(".Decode("))
    {
        *then = code![flag.node.field("condition").map(|name| assign(name, true)), std::mem::take(then)];
        at = flag;
    }
    gates.open(key, edits);
    edits.paragraph_before(at, &statements);
}

/// Puts an identity or a key into a request.
pub fn feature(
    package: &Package,
    field: &Field,
    holder: &Holder,
    changed: Expr,
    trigger: Trigger,
    payload: Expr,
    pointer: Expr,
) -> Stmt {
    let (init, value) = named(holder, field, trigger, &payload);
    let condition = match trigger {
        Trigger::Changed => changed,
        Trigger::Set => value.has_items(),
        Trigger::Always | Trigger::ChangedOrSet => changed.or(value.has_items()),
    };
    let on_error = fail(None, "expanding", field.name());
    let statements = match (&field.kind, &field.write) {
        (Kind::Identity(own), Some(route)) => {
            let sent = identity::sent(own, holder.style(), route, var("expandedIdentity"));
            code![
                Code::checked("expandedIdentity", identity::expand(own, holder.style(), value), on_error),
                package.set(&payload, route, sent, &mut NotNil::new()),
            ]
        }
        _ => field.block().map(|key| if_err(call!(expand::function_name(key), value, pointer), on_error)).into(),
    };
    if_let(init, condition, statements)
}

/// An untyped value that is tested and then used gets a variable.
fn named(holder: &Holder, field: &Field, trigger: Trigger, base: &Expr) -> (Option<Stmt>, Expr) {
    let is_tested = matches!(trigger, Trigger::Set | Trigger::ChangedOrSet) && !matches!(holder, Holder::Model(_));
    let name = if base.to_string().split(['.', '[']).next() == Some("v") { "value" } else { "v" };
    if is_tested { (Some(define(&[name], holder.get(field))), var(name)) } else { (None, holder.get(field)) }
}

impl Assignment<'_> {
    pub fn code(mut self, trigger: Trigger) -> Code {
        let Self { package, conversion, .. } = self;
        let tested = if self.is_given.is_some() { Trigger::Always } else { trigger };
        let (init, value) = named(self.holder, &conversion.field, tested, &self.base);
        let is_set = self.is_given.unwrap_or_else(|| conversion.is_set(package, value.clone()));
        let condition = match trigger {
            Trigger::Always => None,
            Trigger::Set => Some(is_set),
            Trigger::Changed => self.changed,
            Trigger::ChangedOrSet => any(self.changed.into_iter().chain([is_set])),
        };
        let route = self.route.iter().chain(conversion.hop()).cloned().collect::<Vec<_>>();
        let sent = conversion.send(package, value, trigger != Trigger::Set && !self.sends_empty);
        let statements = package.set(&self.base, &route, sent, &mut self.not_nil);
        condition.map_or(statements.clone(), |condition| if_let(init, condition, statements).into())
    }
}

/// The pointers along a route that the code has made sure of by the time of a statement.
fn known(base: &Expr, route: &[Hop], at: Node) -> NotNil {
    (1..=route.len()).map(|end| select(base, &route[..end])).filter(|it| is_not_nil(&it.to_string(), at)).collect()
}

/// The braces of the literal that a route leads to in a body, if nothing can have replaced it when that is sent.
fn built<'a>(body: Node<'a>, route: &[Hop], at: Node<'a>) -> Option<Node<'a>> {
    let literal = |value: Node<'a>| Some(initial_value(value)).filter(|it| it.is("composite_literal"));
    let inner = route
        .iter()
        .try_fold(literal(body)?, |outer, hop| literal(outer.entries().find(|(key, _)| key.text() == hop.name)?.1))?;
    let assignments = at
        .function()?
        .descendants()
        .filter(|it| it.is("assignment_statement") && it.range().start > inner.range().start);
    let mut targets = assignments.filter_map(|it| it.field("left")).flat_map(Node::children);
    let is_replaced = targets.any(|target| match target.selector() {
        Some((_, name)) => route.iter().any(|hop| hop.name == name),
        None => {
            !matches!(target.text(), "err" | "_")
                && (target.text() == body.bare().text() || initial_value(target) == inner)
        }
    });
    inner.field("body").filter(|_| !is_replaced && inner.function() == at.function())
}
