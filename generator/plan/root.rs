//! Plans all the objects of a resource, as deep as its size allows.

use super::body::{Bodies, Findings, Position, Walker, relative};
use super::draft::{Draft, Objects, Rank};
use super::embedded::Embedded;
use super::usage::Usage;
use super::{Attribute, NoteKind, Object, ResourcePlan, id, identity, keys};
use crate::knowledge::detect::{Identity, Key};
use crate::knowledge::{Overrides, Properties, Unused};
use crate::spec::model::{PathTemplate, PropertyPath};

/// How many properties and variants a resource may have. Past that, its deepest objects become JSON.
pub const MOST_ATTRIBUTES: usize = 5000;
/// The longest path of an object that has attributes.
pub const DEEPEST_PATH: usize = 24;

/// Terraform's own arguments and blocks, and those that mean the same on each of our resources.
pub const RESERVED: &[&str] = &[
    "connection",
    "count",
    "depends_on",
    "for_each",
    "id",
    "lifecycle",
    "locals",
    "name",
    "provider",
    "provisioner",
    "timeouts",
];

pub struct Root<'a> {
    pub name: &'a str,
    pub noun: &'a str,
    pub bodies: Bodies<'a>,
    pub path: &'a PathTemplate,
    /// The ID and its parts, and the arguments that go into a query.
    pub leading: Vec<Attribute>,
    /// Further names that no property may take.
    pub reserved: &'a [&'a str],
    pub known: &'a Properties<'a>,
    pub sets_flags: bool,
    pub identity: Option<&'a Identity>,
    pub keys: &'a [Key],
}

impl Root<'_> {
    pub fn plan(&self) -> (Vec<Object>, Findings) {
        let (bodies, overrides) = (self.bodies, self.known.overrides);
        let mut findings = Findings::default();
        let identity = identity::choose(self.identity, overrides, &mut findings);
        let keys = keys::choose(bodies, self.keys, overrides, &mut findings);
        let embedded = Embedded::new(bodies.api, self.path);
        let mut depth_limit = DEEPEST_PATH;
        let (mut walker, mut draft) = loop {
            let mut walker = Walker {
                bodies,
                known: self.known,
                sets_flags: self.sets_flags,
                embedded: &embedded,
                sends_name: self.sends_name(),
                identity: identity.as_ref().map(|identity| relative(&identity.path, 0)),
                keys: &keys,
                placed_keys: Vec::new(),
                usage: Usage::new(overrides),
                objects: Objects::new(),
                findings: findings.clone(),
                ancestors: Vec::new(),
                depth_limit,
                depth: 0,
                // The body's own members can't be cut off, and are no more than the spec spells out.
                budget: if depth_limit == 0 { usize::MAX } else { MOST_ATTRIBUTES },
            };
            let draft = self.walk(&mut walker);
            if walker.budget > 0 {
                break (walker, draft);
            }
            depth_limit = walker.depth.saturating_sub(1);
        };

        draft.attributes.extend(identity.and_then(|identity| walker.identity_block(identity)));
        let Walker { usage, findings, placed_keys, .. } = &mut walker;
        for path in keys.iter().map(|site| site.key.form.main_path()).filter(|path| !placed_keys.contains(path)) {
            if let Some(key) = bodies.written(path) {
                findings.note(
                    NoteKind::PlainFeature,
                    path,
                    &key.origin,
                    "the key lies in a part that has no arguments",
                );
            }
        }
        let has = |path: &str| {
            let path = PropertyPath::parse(path);
            bodies.write.iter().chain(&bodies.read).any(|body| path.property(bodies.api, *body).is_some())
        };
        findings.unused.extend(usage.unused(has));
        findings.preserved.sort();
        findings.preserved.dedup_by(|later, earlier| later.starts_with(earlier));

        let reserved = [RESERVED, self.reserved].concat();
        let root =
            Object { name: self.name.to_owned(), ..draft.finish(bodies.write.or(bodies.read), self.noun, &reserved) };
        (walker.objects.finish(root), walker.findings)
    }

    fn walk(&self, walker: &mut Walker) -> Draft {
        let mut draft = Draft::default();
        for mut attribute in self.leading.iter().cloned() {
            if walker.sends_name && attribute.name == id::NAME {
                attribute.path = PropertyPath::parse(id::NAME);
            }
            draft.attributes.push((Rank::Standard, attribute));
        }
        if let Some(schema) = self.bodies.write.or(self.bodies.read) {
            let position = Position::root(schema, self.bodies, self.noun);
            walker.members(&position, &mut draft);
            walker.key_blocks(&position, &mut draft);
        }
        draft
    }

    /// Some services want the name in the body too.
    fn sends_name(&self) -> bool {
        let api = self.bodies.api;
        let in_body = self.bodies.write.and_then(|body| api[body].property(id::NAME));
        self.leading.iter().any(|attribute| attribute.name == id::NAME)
            && in_body.is_some_and(|name| {
                !name.read_only && api[name.schema].is_string() && api[name.schema].enumeration.is_none()
            })
    }
}

/// The renames that lost their name to a reserved one or to another attribute.
pub fn displaced_renames(plan: &ResourcePlan, overrides: &Overrides) -> Vec<Unused> {
    let renames = overrides.properties.iter().filter_map(|(path, wanted)| Some((path, wanted.rename.as_ref()?)));
    let displaced = renames.filter(|(path, name)| {
        let placed = plan.walk();
        let mut there = placed.iter().filter(|placed| placed.path.to_string() == **path).peekable();
        there.peek().is_some() && there.all(|placed| placed.attribute.name != **name)
    });
    displaced
        .map(|(path, name)| Unused::new(&["property", path, "rename"], format!("`{name}` is reserved or taken")))
        .collect()
}
