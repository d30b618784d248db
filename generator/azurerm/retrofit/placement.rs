//! Where a new field goes in one resource or data source, with the proof that a change of it reaches Azure.

use itertools::Itertools;

use super::Refusal;
use super::blocks::{Block, member};
use super::expanding::{self, Expansion};
use super::flattening::{self, Flattening};
use super::gates::Gates;
use super::holder::data;
use super::job::Job;
use super::parts::{Parts, Phase};
use super::requests::{self, Cargo, Carrier, Fixed, Write};
use super::service::Spot;
use super::shape::Shape;
use super::{calls, outputs};
use crate::azurerm::checkout;
use crate::azurerm::emit::code::Style;
use crate::azurerm::sdk::GoType;
use crate::spec::model::Method;

pub struct Placement<'a> {
    pub name: &'a str,
    pub file: Option<&'a str>,
    pub is_data_source: bool,
    pub block: Block<'a>,
    /// A typed one's method for what is only exported.
    pub attributes: Option<Spot<'a>>,
    pub carriers: Vec<Carrier<'a>>,
    /// Each with whether only an update reaches it.
    pub expansions: Vec<(Expansion<'a>, bool)>,
    /// Those between a change and the expansions, and between those and the request.
    pub gates: Vec<Gates<'a>>,
    pub flattenings: Vec<Flattening<'a>>,
    pub fixed: Option<Fixed>,
    /// An update is a PATCH, which takes what it lacks as unchanged.
    pub is_patched: bool,
    /// An assignment in the update that would clear the field.
    pub cleared_at: Option<Spot<'a>>,
    /// A branch outside which no create sends it.
    pub only_under: Option<Spot<'a>>,
    /// A branch that decides whether an update sends its block.
    pub updated_under: Option<Spot<'a>>,
    /// The read leaves its block as it is configured.
    pub is_kept: bool,
    failure: Option<Refusal>,
}

/// A resource or a data source that uses code which gets the field.
struct User<'a> {
    parts: Parts<'a>,
    /// Those that have not been looked at.
    blocks: Vec<Block<'a>>,
    /// Those that have, and that share none of the code so far.
    surveyed: Vec<Placement<'a>>,
}

/// What one phase needs.
#[derive(Default)]
struct Sending<'a> {
    carriers: Vec<Carrier<'a>>,
    expansions: Vec<Expansion<'a>>,
}

impl<'a> Placement<'a> {
    /// In `parts`, and then in each block of any resource or data source that shares code with it there.
    pub fn all(job: &Job<'a>, parts: &Parts<'a>, block: Block<'a>, shape: &Shape) -> Result<Vec<Self>, Refusal> {
        // A model that others use too is left alone at the top, where `ResourceData` can do without it.
        let definition = block.model.as_ref().filter(|_| block.address.is_empty()).map(|model| model.definition);
        let is_ours = |other: &Parts<'a>| {
            other.is(parts) || other.root(job).model.is_none_or(|it| Some(it.definition) != definition)
        };
        let is_shared = definition.is_some() && !calls::users(job, definition).iter().all(is_ours);
        let is_unread_at_top = shape.is_unread && block.address.is_empty();
        let may_be_typed = !is_shared && !is_unread_at_top;
        let mut all = vec![Self::survey(job, parts, block, shape, may_be_typed).checked()?];
        let mut traced: Vec<Spot<'a>> = Vec::new();
        let mut users: Vec<User<'a>> = Vec::new();
        let mut next = 0;
        while let Some(known) = all.get(next) {
            next += 1;
            let is_new = |place: &Spot<'a>| !traced.contains(place);
            let anchors = known.anchors().into_iter().filter(is_new).collect_vec();
            let functions = known.untyped_places().into_iter().filter(is_new).collect_vec();
            let (names, is_top) = (known.block.names().collect_vec(), known.block.address.is_empty());
            traced.extend(&anchors);
            for owner in calls::users(job, anchors.iter().copied()) {
                let index = users.iter().position(|user| user.parts.is(&owner)).unwrap_or_else(|| {
                    let root = owner.root(job);
                    let blocks = if is_top { vec![root] } else { root.walk(job).split_off(1) };
                    users.push(User { parts: owner, blocks, surveyed: Vec::new() });
                    users.len() - 1
                });
                let User { parts: user, blocks, surveyed } = &mut users[index];
                let user = if user.is(parts) { parts } else { &*user };
                let is_alike = |block: &mut Block| {
                    let shared = block.names().filter(|name| names.contains(name)).count();
                    is_top || 2 * shared >= block.names().count().min(names.len())
                };
                let alike = blocks.extract_if(.., is_alike).filter(|block| !all.iter().any(|it| it.is(user, block)));
                surveyed.extend(alike.map(|block| Self::survey(job, user, block, shape, may_be_typed)));
                for twin in surveyed.extract_if(.., |twin| twin.anchors().iter().any(|it| anchors.contains(it))) {
                    all.push(twin.checked().map_err(|cause| Refusal::SharedWith(user.name.to_owned(), cause.into()))?);
                }
                // A map that lacks the key would panic, and a schema that lacks it would fail the read.
                let mut reached =
                    [Phase::Create, Phase::Read, Phase::Update].into_iter().flat_map(|phase| user.reach(job, phase));
                let is_placed = all.iter().any(|it| it.name == user.name && it.is_data_source == user.is_data_source);
                if !is_placed
                    && let Some(shared) = reached.find(|it| functions.iter().any(|place| it.function.holds(*place)))
                {
                    let cause = Refusal::Untraced(shared.function.line());
                    return Err(Refusal::SharedWith(user.name.to_owned(), cause.into()));
                }
            }
        }
        Ok(all)
    }

    fn is(&self, parts: &Parts, block: &Block) -> bool {
        self.name == parts.name && self.is_data_source == parts.is_data_source && self.block.address == block.address
    }

    fn checked(mut self) -> Result<Self, Refusal> {
        self.failure.take().map_or(Ok(self), Err)
    }

    /// All that it changes.
    fn anchors(&self) -> Vec<Spot<'a>> {
        let requests = self.carriers.iter().map(|carrier| carrier.write.statement);
        let code = requests
            .chain(self.expansions.iter().map(|(it, _)| it.at))
            .chain(self.flattenings.iter().map(Flattening::anchor));
        code.chain(self.block.maps.iter().copied())
            .chain(self.block.model.as_ref().map(|model| model.definition))
            .collect()
    }

    /// The places that name the new field by a string.
    fn untyped_places(&self) -> Vec<Spot<'a>> {
        let sent = self.expansions.iter().filter(|(it, _)| it.holder.style() == Style::Untyped).map(|(it, _)| it.at);
        sent.chain(self.flattenings.iter().filter(|it| it.style() == Style::Untyped).map(Flattening::anchor)).collect()
    }

    fn survey(job: &Job<'a>, parts: &Parts<'a>, mut block: Block<'a>, shape: &Shape, may_be_typed: bool) -> Self {
        let is_top = block.address.is_empty();
        block.model.take_if(|_| !may_be_typed);
        let mut flattenings = Vec::new();
        let is_named = |top: &&str| {
            parts.reach(job, Phase::Read).iter().any(|it| it.function.node.text().contains(&format!("\"{top}\"")))
        };
        let is_kept = block.model.is_none()
            && !shape.field.is_computed()
            && !parts.is_data_source
            && block.address.first().is_some_and(|top| !is_named(top));
        if !(shape.is_unread && is_top) {
            let find = |block: &Block<'a>| {
                flattening::find(job, &outputs::find(job, parts, block), &shape.received, is_top, (&shape.field).into())
            };
            flattenings = find(&block);
            if is_top && flattenings.is_empty() && block.model.take().is_some() {
                flattenings = find(&block);
            }
            // `Encode` would overwrite what is set beside the model.
            block
                .model
                .take_if(|_| !flattenings.is_empty() && flattenings.iter().all(|it| it.style() == Style::Untyped));
        }
        let mut placement = Self {
            name: parts.name,
            file: parts.file(job),
            is_data_source: parts.is_data_source,
            attributes: parts
                .method(job, "Attributes")
                .filter(|_| is_top && matches!(parts.style, checkout::Style::Typed { .. })),
            block,
            carriers: Vec::new(),
            expansions: Vec::new(),
            gates: Vec::new(),
            flattenings,
            fixed: None,
            is_patched: false,
            cleared_at: None,
            only_under: None,
            updated_under: None,
            is_kept,
            failure: None,
        };
        let is_sent = !parts.is_data_source && !shape.field.is_computed();
        let sent = if is_sent { placement.survey_requests(job, parts, shape) } else { Ok(()) };
        placement.failure = sent.and_then(|()| placement.check(shape)).err();
        placement
    }

    fn check(&self, shape: &Shape) -> Result<(), Refusal> {
        let (name, place) = (shape.field.name(), self.block.address.join("."));
        let can_keep = |it: &Flattening| {
            self.block.is_single() && data(it.statement.node).is_some() && shape.field.block().is_none()
        };
        match () {
            _ if self.block.names().any(|own| own == name) => Err(Refusal::ArgumentTaken(name.to_owned())),
            _ if self.block.maps.is_empty() => Err(Refusal::NoSchema),
            _ if self.is_kept || (shape.is_unread && place.is_empty()) => Ok(()),
            _ if self.flattenings.is_empty() => Err(Refusal::UnclearRead(place)),
            _ if shape.is_unread && !self.flattenings.iter().all(can_keep) => {
                Err(Refusal::CannotKeep(name.to_owned(), place))
            }
            _ => Ok(()),
        }
    }

    /// At the top a field joins the body just before it is sent. In a block it goes where the other members do.
    fn survey_requests(&mut self, job: &Job<'a>, parts: &Parts<'a>, shape: &Shape) -> Result<(), Refusal> {
        let (block, is_top) = (self.block.clone(), self.block.address.is_empty());
        let fits = |model: &GoType| block.is_single() && shape.sent.of_model(model).is_some();
        let is_force_new =
            shape.field.attribute.force_new || shape.force_new != Some(false) && is_all_fixed(job, &block);
        let cargo = Cargo {
            key: block.change_key(shape.field.name()),
            names: shape.names(),
            is_unread: shape.is_unread,
            is_force_new,
            fits: &fits,
        };
        let expansions = |phase| match shape.field.is_fallible() {
            true => Vec::new(),
            false => expanding::find(job, parts, phase, &block, &shape.sent, shape.field.is_always_sent()),
        };

        let carried = requests::created(job, parts, &cargo).and_then(|carriers| usable(carriers, shape));
        let created = choose(carried, is_top, || expansions(Phase::Create));
        let created =
            created.map_err(|cause| if is_top { cause } else { Refusal::UnclearExpand(block.address.join(".")) })?;
        let branches = created.expansions.iter().map(Expansion::branch).collect::<Option<Vec<_>>>();
        self.only_under = branches.and_then(|branches| branches.into_iter().exactly_one().ok());
        self.expansions = created.expansions.into_iter().map(|it| (it, false)).collect();

        let (carried, fixed) = match requests::updated(job, parts, &cargo) {
            Ok((carriers, fixed)) => (usable(carriers, shape), fixed),
            Err(cause) => (Err(cause), None),
        };
        let is_open = |it: &Expansion<'a>| !Gates::find(it.at, &it.via, &cargo.key).is_closed;
        let updated = choose(carried, is_top && fixed.is_none(), || {
            expansions(Phase::Update).into_iter().filter(is_open).collect()
        })?;
        self.fixed = fixed.filter(|_| updated.expansions.is_empty());
        if is_force_new && !shape.field.attribute.force_new {
            self.fixed = Some(Fixed::Block);
        }
        if let Some(main) = updated.carriers.first().filter(|_| !is_force_new) {
            self.is_patched = main.write.verb == Method::Patch;
            let own = cargo.names.last().map(std::slice::from_ref).unwrap_or_default();
            self.cleared_at =
                requests::overwritten(job, parts, &main.write, own).filter(|at| at.node.text().ends_with("= nil"));
        }
        self.carriers = requests::merge(created.carriers, updated.carriers);

        let gates = updated.expansions.iter().map(|it| Gates::find(it.at, &it.via, &cargo.key));
        if let Some(gates) = gates.min_by_key(Gates::count).filter(|_| !is_force_new) {
            let is_fed = |write: &Write<'a>| {
                shape.is_in(job, &write.model) && updated.expansions.iter().any(|it| it.feeds(write))
            };
            let writes = requests::writes(job, parts, Phase::Update).into_iter().filter(is_fed);
            let mut writes =
                writes.map(|write| (Gates::find(write.statement, &write.via, &cargo.key), write)).collect_vec();
            // Where one request carries all of a block, a new member reaches Azure whenever the others do.
            if let ([(only, _)], false) = (&mut writes[..], is_top) {
                self.updated_under = only.unknown.take();
            }
            let (outer, write) = requests::surest(&writes)?.ok_or(Refusal::NoWrite("update"))?;
            self.is_patched = write.verb == Method::Patch;
            self.gates = vec![gates, outer.clone()];
        }
        self.expansions.extend(updated.expansions.into_iter().map(|it| (it, true)));
        if let Some(call) = self.expansions.iter().find_map(|(it, _)| expanding::untraced(job, parts, it)) {
            return Err(Refusal::Untraced(call.line()));
        }
        Ok(())
    }
}

/// Fails unless each request's function can see the configuration, and can fail if it has to.
fn usable<'a>(carriers: Vec<Carrier<'a>>, shape: &Shape) -> Result<Vec<Carrier<'a>>, Refusal> {
    let is_usable =
        |at: &Spot| data(at.node).is_some() && (!shape.field.is_fallible() || super::parts::returns_error(at.node));
    let unusable = carriers.iter().map(|carrier| carrier.write.statement).find(|at| !is_usable(at));
    unusable.map_or(Ok(carriers), |at| Err(Refusal::Signature(at.line())))
}

fn choose<'a>(
    carried: Result<Vec<Carrier<'a>>, Refusal>,
    prefers_carriers: bool,
    expansions: impl FnOnce() -> Vec<Expansion<'a>>,
) -> Result<Sending<'a>, Refusal> {
    let is_settled = matches!(carried, Err(Refusal::SetByCode(_))) || (prefers_carriers && carried.is_ok());
    let expansions = if is_settled { Vec::new() } else { expansions() };
    Ok(if expansions.is_empty() {
        Sending { carriers: carried?, expansions }
    } else {
        Sending { expansions, ..Sending::default() }
    })
}

/// Whether a change of any member of a block replaces the resource.
fn is_all_fixed<'a>(job: &Job<'a>, block: &Block<'a>) -> bool {
    let is_fixed = |name: &str| match &block.definitions(job, name)[..] {
        [] => block.values(name).all(|value| value.node.text().contains("ForceNew")),
        definitions => definitions.iter().all(|it| {
            let is_exported = member(*it, "Optional").or(member(*it, "Required")).is_none();
            is_exported || member(*it, "ForceNew").is_some_and(|flag| flag.node.text() == "true")
        }),
    };
    !block.address.is_empty() && block.names().all(is_fixed)
}
