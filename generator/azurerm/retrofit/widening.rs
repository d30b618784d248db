//! Lets an `identity` block that takes only the system's identity take a user's too, or one that takes either take both.
//!
//! The old conversions are replaced where their results go: the request's `Identity`, and the state.

use itertools::Itertools;

use super::blocks::Model;
use super::edits::Edits;
use super::holder::{self, Holder, has_change};
use super::job::Job;
use super::offer::Offer;
use super::parts::{Phase, returns_error};
use super::requests::{self, Cargo};
use super::service::Spot;
use super::{Added, Attempt, Change, Fragment, Refusal, calls, sending};
use crate::azurerm::emit::code::{Style, fail, functions, identity, model};
use crate::azurerm::golang::ast::{Code, Element, Expr, call, string, var};
use crate::azurerm::golang::{Edit, Node, declaration, declares};
use crate::azurerm::schema::{Field, Identity};
use crate::azurerm::sdk::{GoType, Hop};
use crate::knowledge::detect::IdentityModel;
use crate::plan::Attribute;

/// An old conversion.
struct Conversion<'a> {
    /// The expression that is stored.
    value: Node<'a>,
    callee: &'a str,
    argument: Node<'a>,
    /// Where the result has a variable of its own: its declaration, and the check of its error.
    statements: Vec<Node<'a>>,
}

/// `None` if the block takes all that the API does.
pub fn widen(attempt: &mut Attempt, offer: &Offer, attribute: &Attribute) -> Result<Option<Change>, Refusal> {
    let job = attempt.job;
    let [request, reply] = job.roots()?;
    let mut field = offer.field(job, &job.name, attribute, [Some(&request), Some(&reply)])?;
    let root = job.parts.root(job);
    let old = root.values("identity").exactly_one().ok().ok_or(Refusal::CustomIdentity)?;
    let called = old.node.call().map_or("", |(callee, _)| callee.text());
    let either = called.strip_prefix("commonschema.SystemOrUserAssignedIdentity");
    let typed = root.model.as_ref().and_then(|typed| Some((typed, typed.member("identity")?)));
    field.go_name = typed.map_or(field.go_name, |(_, member)| member.name.to_owned());
    let (own, route) = identity_and_route(&field).ok_or(Refusal::CustomIdentity)?;
    match own.model {
        IdentityModel::SystemAndUser => {}
        _ if either.is_some() => return Ok(None),
        IdentityModel::SystemOrUser => {}
        _ => return Err(Refusal::OneIdentityKind { package: job.sdk.package.path.clone() }),
    }
    let package = job.package(old.source);
    let schema = |ending: &str| call!(format!("commonschema.{}{ending}", own.schema()));
    let configured = Holder::Data(var("d"), String::new()).get(&field);
    let conversions = functions(&package, Style::Untyped, [&field]);
    attempt.fragments = vec![
        Fragment::new("in the schema", Element::keyed(string("identity"), schema("Optional"))),
        Fragment::new("in create and update", identity::expand(own, Style::Untyped, configured)),
    ];
    attempt.fragments.extend((!conversions.is_empty()).then(|| Fragment::new("at the end of the file", conversions)));
    let ending =
        either.or(called.strip_prefix("commonschema.SystemAssignedIdentity")).ok_or(Refusal::CustomIdentity)?;

    let (mut edits, mut notes, mut replaced, mut places) = (Edits::default(), Vec::new(), Vec::new(), vec![old]);
    let member = typed.map(|(_, member)| member.name);
    let for_model = |model: &GoType| match *model == request {
        true => Some(field.clone()),
        false => offer
            .field(job, &format!("{}Update", job.name), attribute, [Some(model), None])
            .ok()
            .filter(|other| {
                other.identity().is_some_and(|it| {
                    it.helper.model == own.helper.model && own.types().iter().all(|kind| it.types().contains(kind))
                })
            })
            .map(|other| Field { go_name: field.go_name.clone(), ..other }),
    };
    let mut is_updated = false;
    for phase in [Phase::Create, Phase::Update] {
        for write in requests::writes(job, &job.parts, phase) {
            let function = write.statement.declaration();
            let values = stored_in(function, &route[route.len() - 1].name).collect_vec();
            is_updated |= phase == Phase::Update && !values.is_empty();
            if values.is_empty() || places.contains(&function) {
                continue;
            }
            places.push(function);
            let sent =
                for_model(&write.model).ok_or_else(|| Refusal::UpdateTakesNoUserIdentity(write.model.clone()))?;
            let (own, route) = identity_and_route(&sent).ok_or(Refusal::CustomIdentity)?;
            if own.request.is_some() || !calls_helper(function, "Expand", own) {
                replaced.push(replace_expand(function, values, member, (own, route), &mut edits)?);
                edits.declare(
                    function.source,
                    functions(&job.package_of(write.package, function.source), Style::Untyped, [&sent]),
                );
            }
        }
        if places.len() == 1 {
            return Err(Refusal::UnclearConversion(old.line()));
        }
    }
    let is_read = |function: &Spot| match member {
        Some(member) if stored_in(*function, member).next().is_some() => true,
        _ => function.node.text().contains("Set(\"identity\","),
    };
    let read = job.parts.reach(job, Phase::Read).iter().map(|it| it.function).find(is_read);
    let read = read.ok_or(Refusal::UnclearRead(String::new()))?;
    places.push(read);
    if own.reply.is_some() || !calls_helper(read, "Flatten", own) {
        replaced.push(replace_flatten(read, member, own, &field, &mut edits)?);
        let package = job.package_of(job.get()?.operation.package, read.source);
        edits.declare(read.source, functions(&package, Style::Untyped, [&field]));
    }

    // With one kind there was nothing to change, so the update may never have sent it.
    let mut is_force_new = ending.ends_with("ForceNew") || attempt.choices.force_new == Some(true);
    if !is_updated {
        let names = route.iter().map(|hop| hop.name.clone()).collect();
        let cargo = Cargo {
            key: "identity".to_owned(),
            names,
            is_unread: false,
            is_force_new,
            fits: &|model| for_model(model).is_some(),
        };
        let (carriers, fixed) = requests::updated(job, &job.parts, &cargo)?;
        for (carrier, sent) in carriers.iter().filter_map(|it| Some((it, for_model(&it.write.model)?))) {
            let (write, at) = (&carrier.write, carrier.write.statement);
            let data = holder::data(at.node)
                .filter(|_| returns_error(at.node))
                .ok_or_else(|| Refusal::Signature(at.line()))?;
            let holder = holder::decoded(job, &root, at)
                .filter(|_| member.is_some())
                .unwrap_or(Holder::Data(data.clone(), String::new()));
            let package = job.package_of(write.package, at.source);
            let statement = sending::feature(
                &package,
                &sent,
                &holder,
                has_change(&data, "identity"),
                carrier.trigger,
                write.payload(),
                write.pointer(),
            );
            sending::insert(carrier, "identity", statement.into(), &mut edits);
            edits.declare(at.source, functions(&package, Style::Untyped, [&sent]));
            places.push(at.declaration());
        }
        if let Some(fixed) = fixed.filter(|_| !is_force_new) {
            if attempt.choices.force_new == Some(false) {
                return Err(Refusal::CannotUpdate("identity".to_owned(), fixed));
            }
            notes.push(format!("`identity` is now ForceNew, since {fixed}"));
            is_force_new = true;
        }
    }
    let ending = format!("{}{}", ending.trim_end_matches("ForceNew"), if is_force_new { "ForceNew" } else { "" });
    edits.push(old.source, Edit::replace(old.node, &schema(&ending)));
    if let Some((typed, member)) = typed.filter(|(_, it)| it.type_node.text() != model::type_of(&field).to_string()) {
        check_other_users(job, &places, typed, member.name)?;
        edits.push(typed.definition.source, Edit::replace(member.type_node, &model::type_of(&field)));
    }
    if let Some(other) = calls::users(job, places).iter().find(|other| !other.is(&job.parts)) {
        return Err(Refusal::SharedCode(other.name.to_owned()));
    }

    for (callee, uses) in replaced.into_iter().counts().into_iter().sorted() {
        let own = job.service.function(&job.service.folder, None, callee);
        let comment = own.map(|(_, function)| function.node.comment()).filter(|comment| !comment.is_empty());
        notes.extend(comment.map(|comment| format!("`{callee}` is replaced, and its comment says: {comment}")));
        if let Some((source, function)) =
            own.filter(|_| job.service.mentions(&job.service.folder, callee).len() == uses + 1)
        {
            edits.remove_function(source, function);
        }
    }
    field.attribute.force_new = is_force_new;
    Ok(Some(Change::of_resource(job, edits.finish(job)?, notes, Added::Wider(Box::new(field)))))
}

fn identity_and_route(field: &Field) -> Option<(&Identity, &[Hop])> {
    field.identity().zip(field.write.as_deref())
}

/// Whether a function converts the identity with the helper that takes every kind.
fn calls_helper(function: Spot, verb: &str, own: &Identity) -> bool {
    function.node.text().contains(&format!("identity.{verb}{}", own.helper.name))
}

/// Fails if a function other than those in `changed` uses the typed model's field, whose type changes.
fn check_other_users<'a>(job: &Job<'a>, changed: &[Spot<'a>], model: &Model<'a>, field: &str) -> Result<(), Refusal> {
    let is_use = |at: &Spot<'a>| {
        let holder = at.node.parent().and_then(|parent| match parent.selector() {
            Some((operand, _)) => Some(operand),
            None => parent.parent().filter(|it| it.is("keyed_element"))?.parent(),
        });
        holder.is_some_and(|holder| model.is_type_of(job, at.to(holder))) && !changed.contains(&at.declaration())
    };
    let other = job.service.mentions(model.definition.source.folder(), field).into_iter().find(is_use);
    other.map_or(Ok(()), |at| Err(Refusal::OldFieldInUse { at: at.line(), field: field.to_owned() }))
}

/// Replaces the conversion whose result is among `values`, and returns the function that it called.
/// `member` is the typed model's field.
fn replace_expand<'a>(
    function: Spot<'a>,
    values: Vec<Node<'a>>,
    member: Option<&str>,
    (own, route): (&Identity, &[Hop]),
    edits: &mut Edits<'a>,
) -> Result<&'a str, Refusal> {
    let old = conversion(function, values)?;
    let style = if old.argument.text().ends_with(".([]interface{})") { Style::Untyped } else { Style::Typed };
    if style == Style::Typed && old.argument.selector().map(|(_, name)| name) != member {
        return Err(Refusal::IdentityNotFromConfig(function.to(old.value).line()));
    }
    let variable = function.free_name("expandedIdentity");
    let expand = identity::expand(own, style, old.argument.into());
    let statements = Code::checked(&variable, expand, fail(None, "expanding", "identity"));
    old.replace(function, &statements, &identity::sent(own, style, route, var(&variable)), edits)
}

/// The same for the conversion whose result goes into the state.
fn replace_flatten<'a>(
    function: Spot<'a>,
    member: Option<&str>,
    own: &Identity,
    field: &Field,
    edits: &mut Edits<'a>,
) -> Result<&'a str, Refusal> {
    let set = function.node.descendants().filter_map(Node::call).filter_map(|(_, arguments)| match arguments[..] {
        [name, value] if name.string() == Some("identity") => Some(value),
        _ => None,
    });
    let (style, values) = match (member, set.collect_vec()) {
        (Some(member), set) if set.is_empty() => (Style::Typed, stored_in(function, member).collect()),
        (_, set) => (Style::Untyped, set),
    };
    let old = conversion(function, values)?;
    let route = field.read.as_deref().filter(|route| route.len() == 1).ok_or(Refusal::NestedIdentity)?;
    let reply = old.argument.bare().selector().filter(|(_, name)| *name == route[0].name);
    let (reply, _) = reply.ok_or_else(|| Refusal::IdentityNotFromReply(function.to(old.value).line()))?;
    let (variable, on_error) = (function.free_name("flattenedIdentity"), fail(None, "flattening", "identity"));
    let (statements, value) = identity::received(own, style, &reply.into(), route, &variable, on_error);
    old.replace(function, &statements, &value, edits)
}

/// What a function stores in fields of this name, by assignment or in a literal.
fn stored_in<'a>(function: Spot<'a>, name: &str) -> impl Iterator<Item = Node<'a>> {
    let pairs = function.node.descendants().flat_map(|node| node.entry().into_iter().chain(node.assignments()));
    pairs
        .filter(move |(place, _)| place.text() == name || place.selector().is_some_and(|(_, own)| own == name))
        .map(|(_, value)| value)
}

fn conversion<'a>(function: Spot<'a>, values: Vec<Node<'a>>) -> Result<Conversion<'a>, Refusal> {
    let found = values.into_iter().exactly_one().ok().and_then(|value| {
        let inner = value
            .call()
            .filter(|(callee, _)| callee.text() == "pointer.From")
            .map_or(value, |(_, arguments)| arguments[0])
            .bare();
        let (call, statements) = match declaration(inner, inner.text()) {
            None => (inner, Vec::new()),
            Some(declared) => {
                let list = declared.parent().filter(|list| list.is("statement_list"))?;
                let uses = list.descendants().filter(|node| {
                    node.is("identifier") && node.text() == inner.text() && node.range().start > declared.range().end
                });
                uses.exactly_one().ok()?;
                let next = list.children().find(|next| next.range().start > declared.range().start);
                let check = next.filter(|next| declares(declared, "err") && next.text().starts_with("if err != nil {"));
                (declared.assignments().next()?.1, std::iter::once(declared).chain(check).collect())
            }
        };
        let (callee, arguments) = call.call()?;
        Some(Conversion {
            value,
            callee: callee.text(),
            argument: arguments.into_iter().exactly_one().ok()?,
            statements,
        })
    });
    found.ok_or_else(|| Refusal::UnclearConversion(function.line()))
}

impl<'a> Conversion<'a> {
    /// Puts `value`, after the statements that it needs, in its place. Returns the function that it called.
    fn replace(
        &self,
        function: Spot<'a>,
        statements: &Code,
        value: &Expr,
        edits: &mut Edits<'a>,
    ) -> Result<&'a str, Refusal> {
        if !returns_error(self.value) {
            return Err(Refusal::Signature(function.line()));
        }
        let at = self
            .statements
            .first()
            .copied()
            .or_else(|| self.value.statements_around().next())
            .ok_or_else(|| Refusal::UnclearConversion(function.line()))?;
        let only_err = |statement: &Node| {
            statement.is("short_var_declaration")
                && statement
                    .field("left")
                    .is_some_and(|left| left.children().all(|name| matches!(name.text(), "err" | "_")))
        };
        if let Some(later) =
            at.parent().into_iter().flat_map(Node::children).filter(only_err).find(|later| later.line() >= at.line())
        {
            return Err(Refusal::LateErr(function.to(later).line()));
        }
        match self.statements.is_empty() {
            true => edits.paragraph_before(function.to(at), statements),
            false => edits.push(function.source, Edit::before(at, statements)),
        }
        edits.push(function.source, Edit::replace(self.value, value));
        self.statements.iter().for_each(|old| edits.push(function.source, Edit::remove(*old)));
        Ok(self.callee)
    }
}
