//! What is claimed of single properties, and which claim wins.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::facts::{Facts, Source, Statement};
use super::{Basis, Claim, Claims, Marks, Objection, Overrides, PropertyOverride, descriptions, secrets};
use crate::spec::model::{Api, Property, PropertyPath, SchemaId, Step};

/// The properties of one body. Paths start there.
pub struct Properties<'a> {
    api: &'a Api,
    body: Option<SchemaId>,
    pub marks: Marks<'a>,
    pub overrides: &'a Overrides,
    facts: Option<&'a Facts>,
    /// Whether a schema has a secret anywhere inside.
    holds_secret: RefCell<FxHashMap<SchemaId, bool>>,
}

/// A property that is asked about.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub path: &'a PropertyPath,
    pub property: &'a Property,
    pub extent: Extent,
}

/// How much of a property's value the answer is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Its members, if it has any, are asked about one by one.
    Own,
    /// It stands for its member `id`.
    Id,
    /// It is one value, with all that is inside it.
    Whole,
    /// It stands for an identity or a key.
    Feature,
}

impl<'a> Properties<'a> {
    pub fn new(api: &'a Api, body: Option<SchemaId>, marks: Marks<'a>, overrides: &'a Overrides) -> Self {
        Self { api, body, marks, overrides, facts: None, holds_secret: RefCell::default() }
    }

    pub(super) fn with(self, facts: &'a Facts) -> Self {
        Self { facts: Some(facts), ..self }
    }

    pub fn create_only(&self, subject: Subject) -> Claims {
        let Subject { path, property, .. } = subject;
        let mut claims = self.overridden(subject, Statement::CreateOnly, |wanted| wanted.force_new);
        let claim = |value, basis| subject.claim(Statement::CreateOnly(value), basis);
        if property.name.eq_ignore_ascii_case("location") && path.0.len() == 1 && self.api[property.schema].is_string()
        {
            claims.0.push(claim(true, Basis::Platform("Resource Manager moves nothing to another region")));
            return claims;
        }
        if property.name == "tags"
            && path.0.len() == 1
            && self.facts(subject, "create_only", |_| false).any(|claim| claim.holds())
        {
            claims.0.push(claim(false, Basis::Platform("Resource Manager changes the tags of any resource")));
            return claims;
        }
        // Whatever holds a value that changes in place, changes in place.
        claims.0.extend(self.facts(subject, "create_only", |inner| *inner == Statement::CreateOnly(false)));
        if let Some(place) = claims.0.iter().position(is_from_azurerm)
            && self.is_update_unwritten(subject)
        {
            claims.0.insert(place, claim(false, Basis::Structure("the PATCH has a model of its own, which takes it")));
        }

        // A description in a list speaks of its item's creation, which is no reason to replace the resource.
        let is_described = || {
            property.mutability.is_none()
                && !path.0.iter().any(|step| matches!(step, Step::Item | Step::MapValue))
                && descriptions::says_create_only(property)
        };
        let (basis, objection) = if property.is_create_only() {
            (Basis::Mark, self.marks.objection(path, property))
        } else if is_described() {
            let is_fixed = |taken: &Property| taken.is_create_only() || descriptions::says_create_only(taken);
            (Basis::Description, self.marks.objection_by(path, property, is_fixed))
        } else {
            return claims;
        };
        let objection = objection.map(|objection| match objection {
            Objection::Envelope => "it holds the whole resource",
            Objection::Patched(_) => "the PATCH takes it",
            Objection::Member(_) => "a member of it is marked as updatable",
        });
        let of_feature = || self.marks.touches_feature(path).then_some("it is part of an identity or a key");
        claims.0.extend(objection.or_else(of_feature).map(|reason| claim(false, Basis::Structure(reason))));
        claims.0.push(claim(true, basis));
        claims
    }

    /// Whether azurerm replaces the resource only because nobody wrote that part of its update. It is taken so
    /// for an identity or a key that the PATCH's own model takes, and where azurerm replaces for half of that model.
    fn is_update_unwritten(&self, subject @ Subject { path, property, .. }: Subject) -> bool {
        let holder = path.parent();
        let listed = self.marks.patched_members(&holder);
        let is_replaced = |member: &&&Property| {
            let path = &holder.field(&member.name);
            self.facts(Subject { path, ..subject }, "create_only", |_| false).any(|claim| is_from_azurerm(&claim))
        };
        self.marks.is_listed_for_update(path, property)
            && (self.marks.touches_feature(path) || listed.iter().filter(is_replaced).count() * 2 >= listed.len())
    }

    /// Whether the spec marks another member of the property's object as one that replies lack, and so would
    /// have marked this one. azurerm reads such objects by an action, which says nothing of the GET.
    fn is_passed_over_by_marks(&self, Subject { path, property, .. }: Subject) -> bool {
        let is_marked = |member: &Property| member.secret || member.is_write_only();
        let holder = self.body.and_then(|body| self.api.schema_at(body, &path.parent().0));
        !is_marked(property)
            && path.parent().0.last() == Some(&Step::Item)
            && holder.is_some_and(|holder| self.api[holder].properties().iter().any(|member| is_marked(member)))
    }

    /// Whether the property or an object around it is marked create-only, believed or not.
    pub fn is_within_mark(&self, path: &PropertyPath) -> bool {
        let mut along =
            (1..=path.0.len()).filter_map(|end| PropertyPath(path.0[..end].to_vec()).property(self.api, self.body?));
        along.any(Property::is_create_only)
    }

    /// Any source that says "secret" wins, the override aside.
    pub fn secret(&self, subject: Subject) -> Claims {
        let Subject { path, property, extent } = subject;
        let mut claims = self.overridden(subject, Statement::Secret, |wanted| wanted.sensitive);
        let owner = path.fields().rev().skip(1).find(|name| *name != "properties");
        let basis = match extent {
            Extent::Feature => None,
            Extent::Own | Extent::Id => secrets::own(self.api, property, owner),
            Extent::Whole => secrets::own(self.api, property, owner)
                .or_else(|| self.holds_secret(property.schema).then_some(Basis::Structure("it holds a secret")))
                .or_else(|| secrets::guess(property, owner)),
        };
        claims.0.extend(
            self.facts(subject, "secret", |inner| extent == Extent::Whole && *inner == Statement::Secret(true)),
        );
        claims.0.extend(basis.map(|basis| subject.claim(Statement::Secret(true), basis)));
        claims.0.sort_by_key(|claim| (claim.basis != Basis::Override, !claim.holds()));
        claims
    }

    /// `is_absent` tells whether the schema of replies has no place for it.
    pub fn unreturned(&self, subject: Subject, is_absent: bool) -> Claims {
        let mut claims = self.overridden(subject, Statement::Unreturned, |wanted| wanted.unreturned);
        let is_doubtful = |claim: &Claim| is_from_azurerm(claim) && self.is_passed_over_by_marks(subject);
        claims.0.extend(self.facts(subject, "unreturned", |_| false).filter(|claim| !is_doubtful(claim)));
        let property = subject.property;
        let is_described =
            property.mutability.is_none() && !property.read_only && descriptions::says_unreturned(property);
        let bases = [
            is_absent.then_some(Basis::Structure("replies have no place for it")),
            property.is_write_only().then_some(Basis::Mark),
            is_described.then_some(Basis::Description),
        ];
        claims.0.extend(bases.into_iter().flatten().map(|basis| subject.claim(Statement::Unreturned(true), basis)));
        claims
    }

    pub fn shared(&self, subject: Subject) -> Claims {
        let mut claims = self.overridden(subject, Statement::Shared, |wanted| wanted.shared);
        claims.0.extend(self.facts(subject, "shared", |_| false));
        claims
    }

    pub fn list_key(&self, subject: Subject) -> Claims {
        let marked = &self.api[subject.property.schema].identifiers;
        let paths = marked.iter().map(|identifier| PropertyPath::parse(&identifier.replace('/', ".")));
        let marked = (!marked.is_empty()).then(|| subject.claim(Statement::ListKey(paths.collect()), Basis::Mark));
        Claims(self.facts(subject, "list_key", |_| false).chain(marked).collect())
    }

    pub fn filled(&self, subject: Subject) -> Claims {
        Claims(self.facts(subject, "filled", |_| false).collect())
    }

    pub fn rewritten(&self, subject: Subject) -> Claims {
        Claims(self.facts(subject, "rewritten", |_| false).collect())
    }

    fn overridden(
        &self,
        subject: Subject,
        statement: fn(bool) -> Statement,
        flag: fn(&PropertyOverride) -> Option<bool>,
    ) -> Claims {
        let wanted = self.overrides.of(subject.path).and_then(|(_, wanted)| flag(wanted));
        Claims(wanted.map(|value| subject.claim(statement(value), Basis::Override)).into_iter().collect())
    }

    /// The facts called `name`. One about something inside the property counts if it `carries_over`.
    fn facts(
        &self,
        subject: Subject,
        name: &str,
        carries_over: impl Fn(&Statement) -> bool,
    ) -> impl Iterator<Item = Claim> {
        let is_own_id = |rest: &str| subject.extent == Extent::Id && rest.trim_start_matches("[]") == ".id";
        let within = |rest: &str, statement: &Statement| is_own_id(rest) || carries_over(statement);
        let found = self.facts.map(|facts| facts.about(subject.path, within)).unwrap_or_default();
        let named = found.into_iter().filter(move |fact| fact.statement.name() == name);
        named.map(move |fact| subject.claim(fact.statement.clone(), Basis::Fact(fact.source.clone())))
    }

    fn holds_secret(&self, root: SchemaId) -> bool {
        *self.holds_secret.borrow_mut().entry(root).or_insert_with(|| {
            let mut inside = self.api.reachable([root]).into_iter().flat_map(|id| self.api[id].properties());
            inside.any(|property| secrets::own(self.api, property, None).is_some())
        })
    }
}

impl Subject<'_> {
    fn claim(self, statement: Statement, basis: Basis) -> Claim {
        Claim { path: self.path.clone(), statement, basis, origin: Some(self.property.origin.clone()) }
    }
}

fn is_from_azurerm(claim: &Claim) -> bool {
    claim.holds() && matches!(claim.basis, Basis::Fact(Source::Azurerm { .. }))
}
