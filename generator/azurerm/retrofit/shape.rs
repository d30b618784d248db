//! A new field as the SDK's structs have it, and what its resource's update decides about it.

use std::cell::RefCell;

use heck::ToUpperCamelCase;
use itertools::Itertools;

use super::addition::Wanted;
use super::conversion::{Conversion, omits_none};
use super::edits::Edits;
use super::entry::each;
use super::job::Job;
use super::parts::{Parts, Phase};
use super::placement::Placement;
use super::sdk::PackageId;
use super::service::Source;
use super::ways::{Way, Ways};
use super::{Refusal, requests};
use crate::azurerm::emit::code::{Style, model};
use crate::azurerm::schema::{Block, Field, Kind, Scalar};
use crate::azurerm::sdk::GoType;
use crate::knowledge::KeyRemoval;
use crate::plan::Validator;
use crate::spec::model::Step;

/// The field, and the SDK's structs that have it.
pub struct Shape<'w> {
    wanted: &'w Wanted<'w>,
    /// What its Go names start with.
    name: String,
    pub field: Field,
    pub sent: Ways,
    pub received: Ways,
    /// Replies lack it, or a part of it, so the state keeps what is configured.
    pub is_unread: bool,
    pub force_new: Option<bool>,
    /// The SDK's types that the code names.
    named: Vec<&'w str>,
    /// The functions so far: what they convert, and what they are named after.
    variants: RefCell<Vec<(Purpose, String)>>,
}

/// What one function converts.
#[derive(PartialEq)]
struct Purpose {
    is_sent: bool,
    style: Style,
    go_type: GoType,
    package: PackageId,
}

impl<'w> Shape<'w> {
    pub fn find<'a: 'w>(job: &Job<'a>, parts: &Parts<'a>, wanted: &'w Wanted<'w>) -> Result<Self, Refusal> {
        let [request, reply] = job.roots()?;
        let phase = if parts.is_data_source { Phase::Read } else { Phase::Create };
        let nodes = parts.reach(job, phase).iter().flat_map(|reached| reached.function.node.descendants());
        let named = nodes.filter(|node| node.is("type_identifier")).map(|node| node.text()).unique().collect_vec();
        let ways = |root: &GoType| Ways::find(job, root, &wanted.parent.0, &|variant| named.contains(&variant));
        let make = |owners: [Option<&GoType>; 2]| (wanted.make)(&job.name, owners);

        let created = if wanted.is_computed { Ways::default() } else { ways(&request) };
        let fitting = created.clone().filter(|owner| make([Some(owner), None]).is_ok());
        let owner = fitting.owner().or(created.owner()).cloned();
        let replied = ways(&reply);
        let received =
            replied.clone().filter(|it| make([owner.as_ref(), Some(it)]).is_ok_and(|field| field.read.is_some()));
        let field = make([owner.as_ref(), received.owner()])?;
        let is_unread =
            field.read.is_none() || field.block().is_some_and(|it| it.walk().iter().any(|inner| inner.read.is_none()));
        if is_unread && field.is_fallible() {
            return Err(Refusal::NotReturned { package: job.sdk.package.path.clone(), name: field.name().to_owned() });
        }

        // An update may have structs of its own, which serve if they can carry all that the create's can.
        let models = requests::writes(job, parts, Phase::Update)
            .into_iter()
            .map(|write| write.model)
            .filter(|it| *it != request);
        let updated = Ways(models.dedup().flat_map(|model| ways(&model).0).filter(|_| !wanted.is_computed).collect());
        let mut sent = fitting;
        sent.0.extend(updated.filter(|it| make([Some(it), None]).is_ok_and(|other| is_alike(&other, &field))).0);

        let inner = wanted.block.last().map(|block| block.to_upper_camel_case()).unwrap_or_default();
        let endings = [if parts.is_data_source { "DataSource" } else { "" }.to_owned(), "Property".to_owned()];
        let is_free = |name: &String| {
            let stem = format!("{name}{}", field.go_name);
            [format!("expand{stem}"), format!("flatten{stem}"), format!("{stem}Model")]
                .iter()
                .all(|it| !job.service.declares(it))
        };
        let name = endings
            .map(|ending| format!("{}{ending}{inner}", job.name))
            .into_iter()
            .find_or_first(is_free)
            .unwrap_or_default();
        let mut field = (wanted.make)(&name, [owner.as_ref(), received.owner()])?;
        field.attribute.force_new = wanted.force_new.unwrap_or(field.attribute.force_new);
        // The states of existing resources lack it and no read fills it in, so a default would be a change to each.
        if is_unread && !field.is_computed() {
            (field.attribute.default, field.is_open) = (None, false);
            if matches!(field.kind, Kind::Negated) {
                return Err(Refusal::UnreadDefault(field.name().to_owned()));
            }
        }
        let received = if is_unread { replied } else { received };
        Ok(Self {
            wanted,
            name,
            field,
            sent,
            received,
            is_unread,
            force_new: wanted.force_new,
            named,
            variants: Default::default(),
        })
    }

    /// The Go names of the fields on the way to it from any body, and its own last.
    pub fn names(&self) -> Vec<String> {
        let own = self.field.key().map(|key| &key.request.main).or(self.field.write.as_ref());
        let hops = self.sent.0.iter().flat_map(|way| &way.route).chain(own.into_iter().flatten());
        hops.map(|hop| hop.name.clone()).collect()
    }

    /// Whether a request's model has it.
    pub fn is_in(&self, job: &Job, model: &GoType) -> bool {
        let ways = Ways::find(job, model, &self.wanted.parent.0, &|variant| self.named.contains(&variant));
        ways.0.iter().any(|way| self.sent.0.iter().any(|own| own.owner == way.owner))
    }

    /// Whether a PATCH replaces the object that has it as a whole.
    pub fn is_in_list(&self) -> bool {
        self.wanted.parent.0.contains(&Step::Item)
    }

    /// Whether a request can say that it is gone by sending it empty.
    pub fn can_be_sent_empty(&self, job: &Job) -> bool {
        let field = &self.field;
        let is_text = matches!(field.write.as_deref(), Some([only]) if only.go_type.is_builtin("string"));
        omits_none(job.models, field)
            || match &field.kind {
                Kind::Scalar(Scalar::String) => is_text && field.choices().is_empty(),
                Kind::Block(block) => block.repeated,
                Kind::List(_) | Kind::Map(_) | Kind::Identity(_) | Kind::Key(..) => true,
                _ => false,
            }
    }

    /// Decides what depends on how the resource is updated, and returns the notes on that.
    pub fn settle(&mut self, job: &Job, placements: &[Placement]) -> Result<Vec<String>, Refusal> {
        let (mut notes, name) = (Vec::new(), self.field.name().to_owned());
        if self.field.is_computed() {
            return Ok(notes);
        }
        if let Some((placement, fixed)) =
            placements.iter().find_map(|it| Some((it, it.fixed?))).filter(|_| !self.field.attribute.force_new)
        {
            let cause = Refusal::CannotUpdate(name.clone(), fixed);
            match (placements[0].fixed, self.force_new) {
                (None, _) => return Err(Refusal::SharedWith(placement.name.to_owned(), cause.into())),
                (_, Some(false)) => return Err(cause),
                _ => notes.push(format!("`{name}` is ForceNew, since {fixed}")),
            }
            self.field.attribute.force_new = true;
        } else if self.field.attribute.force_new && self.force_new.is_none() {
            notes.push(format!("`{name}` is ForceNew, since it is known to be set only on create"));
        }
        let force_new = self.field.attribute.force_new;
        if force_new || self.force_new == Some(false) {
            each(&mut self.field, &|field| field.attribute.force_new = force_new);
        }
        // A value that Azure fills in would replace the resource on every apply.
        each(&mut self.field, &|field| {
            let may_be_filled = matches!(field.kind, Kind::Scalar(_) | Kind::Location | Kind::Block(_))
                && !field.is_repeated_block()
                && !field.name().ends_with("_id");
            field.is_filled |= field.attribute.force_new && may_be_filled;
        });
        if force_new && self.field.read.is_some() {
            open(&mut self.field);
        }
        if self.field.is_open && !placements[0].block.address.is_empty() {
            notes.push(format!("`{name}` has no known default, so a create sends it only if it is true: give `--default` if you know it"));
        }
        let is_patched = !force_new && placements.iter().any(|it| it.is_patched);
        if is_patched && !self.is_in_list() && !self.field.is_always_sent() && !self.can_be_sent_empty(job) {
            self.field.is_filled = true;

            notes.push(format!(
                "removing `{name}` leaves its value in Azure, since the update is a PATCH that can't clear it"
            ));
        }
        if let Kind::Key(_, key) = &mut self.field.kind
            && is_patched
            && key.plan.switch.as_ref().is_none_or(|switch| switch.off.is_none())
        {
            key.plan.removal = KeyRemoval::Forbidden;
        }
        let members = self.field.block().map(Block::walk).unwrap_or_default();
        notes.extend(members.into_iter().filter(|it| loses_zero(it)).map(|it| {
            format!(
                "a 0 in `{}` is not sent, since a block can't tell it from no value: make it Required if 0 matters",
                it.name()
            )
        }));
        if self.is_unread {
            notes.push(format!("`{name}` is kept from the configuration, since it is secret or replies lack it"));
        }
        if placements[0].is_kept {
            notes.push(format!("`{name}` is not read back, like the rest of its block"));
        }
        notes.extend(
            placements[0].only_under.map(|at| format!("`{name}` is sent only if the condition at {} holds", at.line())),
        );
        notes.extend(placements[0].updated_under.map(|at| {
            format!(
                "the condition at {} decides whether an update sends `{name}`, like the rest of its block",
                at.line()
            )
        }));
        let skips = placements[0].flattenings.iter().filter_map(|it| it.skipped_by(&self.field));
        notes.extend(skips.filter(|skip| !skip.can_narrow).map(|skip| skip.test).map(|test| {
            format!("`{name}` is not read back where `{}`: narrow that test, at {}", test.node.text(), test.line())
        }));
        let cleared = placements.iter().filter_map(|it| it.cleared_at);
        notes.extend(
            cleared.map(|at| {
                format!("{} clears `{name}`, so every update now sends it again: check why it does", at.line())
            }),
        );
        Ok(notes)
    }

    /// For code in `source` that fills the struct at the end of a way, or that reads it. Declares the functions that it calls.
    pub fn conversion<'a>(
        &self,
        job: &Job<'a>,
        Way { owner, package, .. }: &Way,
        is_sent: bool,
        style: Style,
        source: &'a Source,
        edits: &mut Edits<'a>,
    ) -> Result<Conversion, Refusal> {
        let owners = if is_sent { [Some(owner), None] } else { [self.sent.owner(), Some(owner)] };
        let probe = (self.wanted.make)(&self.name, owners)?;
        let route = if is_sent { &probe.write } else { &probe.read };
        let go_type = route.as_ref().and_then(|route| route.first()).map_or(owner, |hop| &hop.go_type).clone();
        let purpose = Purpose { is_sent, style, go_type, package: *package };
        let mut variants = self.variants.borrow_mut();
        let known = variants.iter().find(|(own, _)| *own == purpose).map(|(_, name)| name.clone());
        let name = known.unwrap_or_else(|| {
            let name = match variants.iter().filter(|(own, _)| own.is_sent == is_sent).count() {
                0 => self.name.clone(),
                1 if is_sent => format!("{}Update", self.name),
                count => format!("{}{}", self.name, count + 1),
            };
            variants.push((purpose, name.clone()));
            name
        });
        let mut field = (self.wanted.make)(&name, owners)?;
        adopt(&mut field, &self.field);
        let (conversion, package) = (Conversion { field, style, name }, job.package_of(*package, source));
        edits.declare(source, if is_sent { conversion.expanders(&package) } else { conversion.flatteners(&package) });
        Ok(conversion)
    }
}

/// Leaves a flag whose default is not known to Azure, in place of guessing `false`.
pub fn open(field: &mut Field) {
    if matches!(field.kind, Kind::Scalar(Scalar::Bool)) && field.attribute.default.is_none() {
        (field.is_open, field.is_filled) = (true, true);
    }
}

/// Whether it is an optional number whose stated range has zero.
fn loses_zero(field: &Field) -> bool {
    let has_minimum = field.attribute.validators.iter().any(|it| matches!(it, Validator::Minimum(_)));
    has_minimum && !field.is_computed() && !field.is_always_sent() && !field.omits_zero()
}

/// Whether one field has all the arguments that another has.
fn is_alike(own: &Field, first: &Field) -> bool {
    match (own.identity().zip(first.identity()), own.block().zip(first.block())) {
        (Some((own, first)), _) => {
            own.helper.model == first.helper.model && first.types().iter().all(|it| own.types().contains(it))
        }
        (_, Some((own, first))) => {
            own.arguments().map(Field::name).eq(first.arguments().map(Field::name))
                && own.arguments().zip(first.arguments()).all(|(own, first)| is_alike(own, first))
        }
        _ => own.name() == first.name() && model::type_of(own) == model::type_of(first),
    }
}

/// Gives a field for other structs the typed models and the decisions of the first.
fn adopt(field: &mut Field, first: &Field) {
    field.attribute.default.clone_from(&first.attribute.default);
    field.is_open = first.is_open;
    if let (Kind::Key(_, key), Some(first)) = (&mut field.kind, first.key()) {
        key.plan.removal = first.plan.removal;
    }
    if let (Kind::Block(block) | Kind::Key(block, _), Some(first)) = (&mut field.kind, first.block()) {
        block.model.clone_from(&first.model);
        for inner in &mut block.fields {
            first
                .fields
                .iter()
                .filter(|it| it.name() == inner.attribute.name)
                .collect_vec()
                .into_iter()
                .for_each(|it| adopt(inner, it));
        }
    }
}
