//! What a resource and its companions put into the body of their type.

use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::azurerm::arguments::{Argument, Behaviour, Flow, Link, Model, Phase, Sent};
use crate::azurerm::audit::subject::Subject;
use crate::azurerm::checkout::Resource;
use crate::azurerm::golang::code::Symbol;
use crate::spec::model::{Method, PropertyPath, Step, TypeName};

/// A resource with what its code does.
pub type Traced<'a> = (&'a Resource, &'a Behaviour);

/// The whole provider's code.
pub struct Code<'a> {
    by_name: HashMap<&'a str, Traced<'a>>,
    /// For each type, the resources that create or update it.
    writers: HashMap<&'a TypeName, Vec<Traced<'a>>>,
    /// For each type, the last segments of the written types below it.
    children: HashMap<TypeName, Vec<&'a str>>,
    by_body: HashMap<&'a Symbol, Vec<Traced<'a>>>,
}

impl<'a> Code<'a> {
    pub fn new(resources: &'a [Resource], behaviours: &'a [Option<Behaviour>]) -> Self {
        let traced = resources.iter().zip(behaviours).filter_map(|(resource, code)| Some((resource, code.as_ref()?)));
        let written = traced.clone().flat_map(|traced @ (resource, code)| {
            let writes = code.requests.iter().filter(|sent| matches!(sent.verb, Method::Put | Method::Patch));
            let own = resource.mapping.iter().map(|mapping| &mapping.type_name);
            writes.map(|sent| &sent.type_name).chain(own).unique().map(move |type_name| (type_name, traced))
        });
        let writers = written.into_group_map();
        let children = writers.keys().filter_map(|name| Some((name.parent()?, name.segments().last()?)));
        let children = children.into_group_map();
        let by_body = traced.clone().filter_map(|traced| Some((body_of(traced)?, traced))).into_group_map();
        Self { by_name: traced.map(|traced| (traced.0.name.as_str(), traced)).collect(), writers, children, by_body }
    }

    pub fn of(&self, resource: &Resource) -> Option<Traced<'a>> {
        self.by_name.get(resource.name.as_str()).copied()
    }
}

pub struct Usage<'a> {
    pub subject: &'a Subject<'a>,
    /// The resource itself, and then all that only add to it.
    pub(super) family: Vec<Traced<'a>>,
    /// The other resources of its type, and those that send the same struct for a type beside it.
    pub(super) siblings: Vec<Traced<'a>>,
    /// The last segments of the child types that the provider writes.
    pub(super) children: Vec<&'a str>,
    pub(super) objects: Vec<Object<'a>>,
    /// By [`key`].
    sent: FxHashMap<String, Vec<&'a Sent>>,
}

/// An object of the body that the family fills in.
pub(super) struct Object<'a> {
    pub model: &'a Model,
    pub builder: Traced<'a>,
    /// The members that get a value, in lower case.
    set: Vec<String>,
}

impl Object<'_> {
    pub fn path(&self) -> &PropertyPath {
        &self.model.target.path
    }

    pub fn sets(&self, member: &str) -> bool {
        self.set.iter().any(|own| own.eq_ignore_ascii_case(member))
    }

    pub fn declares(&self, member: &str) -> bool {
        self.model.members.iter().any(|own| own.eq_ignore_ascii_case(member))
    }
}

impl<'a> Usage<'a> {
    /// `None` if the resource's code could not be followed into a PUT.
    pub fn of(subject: &'a Subject<'a>, code: &Code<'a>) -> Option<Self> {
        let type_name = &subject.mapping.type_name;
        let own = code.of(subject.resource).filter(|(_, own)| !own.is_partial)?;
        // Such as a rule that has a type of its own, but comes about by writing its parent.
        let borrowers = code.writers.get(type_name).into_iter().flatten().copied().filter(|(other, _)| {
            other.mapping.as_ref().is_ok_and(|mapping| !mapping.owned && mapping.type_name != *type_name)
        });
        let companions = subject.companions.iter().filter_map(|companion| code.of(companion));
        let family = [own].into_iter().chain(companions).chain(borrowers).unique_by(|(it, _)| &it.name).collect_vec();

        let (mut sent, mut members) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (target, how) in family.iter().flat_map(|(_, code)| &code.sent) {
            if target.type_name == *type_name {
                sent.entry(key(&target.path)).or_default().push(how);
                let name = target.path.fields().next_back().map(str::to_ascii_lowercase);
                members.entry(key(&target.path.parent())).or_default().extend(name);
            }
        }
        let alike = body_of(own).and_then(|body| code.by_body.get(body)).into_iter().flatten().copied();
        let alike = alike.filter(|(other, _)| {
            other
                .mapping
                .as_ref()
                .is_ok_and(|it| it.type_name != *type_name && it.type_name.parent() == type_name.parent())
        });
        let mut usage = Self {
            subject,
            siblings: subject.siblings.iter().filter_map(|sibling| code.of(sibling)).chain(alike).collect(),
            children: code.children.get(type_name).cloned().unwrap_or_default(),
            objects: Vec::new(),
            family,
            sent,
        };
        let object = |(builder, model): (Traced<'a>, &'a Model)| Object {
            model,
            builder,
            set: members.get(&key(&model.target.path)).cloned().unwrap_or_default(),
        };
        usage.objects = usage.models().into_iter().map(object).collect();
        usage.objects.iter().any(|object| object.builder.0.name == own.0.name).then_some(usage)
    }

    /// The models to judge, each with the resource that answers for it. A companion answers for what it alone builds.
    fn models(&self) -> Vec<(Traced<'a>, &'a Model)> {
        let mapping = self.subject.mapping;
        let built = self.family.iter().flat_map(|&traced| traced.1.models.iter().map(move |model| (traced, model)));
        let built = built.filter(|(_, model)| model.target.type_name == mapping.type_name).collect_vec();
        let builders = built.iter().into_group_map_by(|(_, model)| &model.target.path);
        let is_judged = |((builder, _), model): &&(Traced, &Model)| {
            let is_alone = || builders[&model.target.path].iter().all(|((other, _), _)| other.name == builder.name);
            let is_in_step = || builder.mapping.as_ref().is_ok_and(|own| own.version == mapping.version);
            let is_adding = || self.subject.companions.iter().any(|it| it.name == builder.name) && !mapping.owned;
            builder.name == self.subject.resource.name || (is_alone() && is_in_step() && !is_adding())
        };
        built.iter().filter(is_judged).filter(|(_, model)| !self.is_raw(&model.target.path)).copied().collect()
    }

    /// Whether the object at `path` comes from text, such as JSON, which may hold any member.
    fn is_raw(&self, path: &PropertyPath) -> bool {
        let around = (0..=path.0.len()).map(|length| PropertyPath(path.0[..length].to_vec()));
        around.into_iter().any(|outer| self.sent(&outer).iter().any(|sent| sent.is_raw))
    }

    pub(super) fn sent(&self, path: &PropertyPath) -> &[&'a Sent] {
        self.sent.get(&key(path)).map_or(&[], Vec::as_slice)
    }

    /// The family's arguments whose values go to a property, each with its resource.
    pub(super) fn feeders(&self, path: &PropertyPath) -> Vec<(Traced<'a>, &'a Argument)> {
        let arguments = self.family.iter().flat_map(|&traced| traced.1.arguments.iter().map(move |it| (traced, it)));
        let feeds = |link: &Link| {
            link.phase != Phase::Read
                && link.flow > Flow::Decides
                && is_same(&link.target.path, path)
                && link.target.type_name == self.subject.mapping.type_name
        };
        arguments.filter(|(_, argument)| argument.links.iter().any(feeds)).collect()
    }

    /// For each resource, how many properties get a value in the objects that it answers for. One that is judged by
    /// its own members does not count.
    pub fn covered(&self) -> Vec<(&'a Resource, usize)> {
        let is_judged = |path: &PropertyPath| self.objects.iter().any(|object| object.path().starts_with(path));
        let covered = self.family.iter().filter_map(|&(resource, _)| {
            let mut own = self.objects.iter().filter(|object| object.builder.0.name == resource.name).peekable();
            own.peek()?;
            let set = own.flat_map(|object| {
                object.model.members.iter().filter(|name| object.sets(name)).map(|name| object.path().field(name))
            });
            Some((resource, set.unique().filter(|path| !is_judged(path)).count()))
        });
        covered.collect()
    }
}

/// The struct that a resource sends for the ARM resource that it owns.
fn body_of<'a>((resource, code): Traced<'a>) -> Option<&'a Symbol> {
    let mapping = resource.mapping.as_ref().ok().filter(|mapping| mapping.owned)?;
    let is_body = |model: &&Model| model.target.path.0.is_empty() && model.target.type_name == mapping.type_name;
    code.models.iter().find(is_body).map(|model| &model.symbol)
}

/// The SDK and the spec can differ in letter case.
fn key(path: &PropertyPath) -> String {
    path.to_string().to_ascii_lowercase()
}

pub(super) fn is_same(a: &PropertyPath, b: &PropertyPath) -> bool {
    a.0.len() == b.0.len()
        && a.0.iter().zip(&b.0).rev().all(|steps| match steps {
            (Step::Field(a), Step::Field(b)) => a.eq_ignore_ascii_case(b),
            (a, b) => a == b,
        })
}
