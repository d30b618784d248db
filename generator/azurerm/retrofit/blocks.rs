//! The blocks of a hand-written schema, wherever their parts are declared, and their typed models.

use itertools::Itertools;

use super::Refusal;
use super::edits::Edits;
use super::job::Job;
use super::service::Spot;
use super::typing::Ty;
use crate::azurerm::golang::ast::{Element, Printed, StructField};
use crate::azurerm::golang::{Edit, Field, Node, initial_value};

/// Deeper than any schema of the provider. It stops recursive ones.
const MAX_DEPTH: usize = 12;

/// A block, or the top of a schema.
#[derive(Clone)]
pub struct Block<'a> {
    /// The names of the blocks down to this one.
    pub address: Vec<&'a str>,
    /// How many of those, from the outermost on, are lists of one item.
    singles: usize,
    /// The braces that a new member goes into. A feature flag may choose among several.
    pub maps: Vec<Spot<'a>>,
    /// Each member's schema, with the names that lead to it from here.
    entries: Vec<(Vec<&'a str>, Spot<'a>)>,
    pub model: Option<Model<'a>>,
    /// The service's own hash functions of the sets around its members, each with the length of that set's address.
    pub hashers: Vec<(Spot<'a>, usize)>,
}

/// A struct that holds a configuration, or one of its blocks.
#[derive(Clone)]
pub struct Model<'a> {
    pub named: Ty<'a>,
    pub definition: Spot<'a>,
}

/// What some code declares, short of what lies inside that.
#[derive(Default)]
struct Found<'a> {
    maps: Vec<Spot<'a>>,
    schemas: Vec<Spot<'a>>,
    /// Assignments such as `schema["block"].Elem.(*Resource).Schema["name"] = value`.
    assigned: Vec<(Vec<&'a str>, Spot<'a>)>,
}

impl<'a> Found<'a> {
    fn in_code(job: &Job<'a>, at: Spot<'a>) -> Self {
        let mut found = Self::default();
        found.visit(job, at.to(initial_value(at.node)), 0);
        found
    }

    fn visit(&mut self, job: &Job<'a>, at: Spot<'a>, depth: usize) {
        let node = at.node;
        let written = node.field("type").filter(|_| node.is("composite_literal")).map_or("", Node::text);
        if written.ends_with(".Schema")
            || (node.is("literal_value") && node.entries().any(|(key, _)| key.text() == "Type"))
        {
            let list = if written.starts_with("map[") { &mut self.maps } else { &mut self.schemas };
            return list.push(at.to(node.field("body").unwrap_or(node)));
        }
        if let Some((target, value)) = node.assignments().find(|(target, _)| target.lookup().is_some()) {
            return self.assigned.push((target.descendants().filter_map(Node::string).collect(), at.to(value)));
        }
        if let Some(callee) =
            node.call().and_then(|(callee, _)| job.callee(at.to(callee))).filter(|_| depth < MAX_DEPTH)
        {
            // What it is given is the caller's own, and so comes first.
            node.field("arguments").into_iter().for_each(|arguments| self.visit(job, at.to(arguments), depth));
            return self.visit(job, callee, depth + 1);
        }
        if let Some((_, value)) = node.entry().filter(|(key, value)| key.text() == "Schema" && value.is("identifier")) {
            let value = initial_value(value);
            if !self.maps.iter().any(|map| at.to(value).holds(*map)) {
                self.visit(job, at.to(value), depth);
            }
        }
        if !node.is("func_literal") || node.field("result").is_some_and(|result| result.text().ends_with(".Schema")) {
            node.children().for_each(|child| self.visit(job, at.to(child), depth));
        }
    }

    fn entries(&self) -> impl Iterator<Item = (Vec<&'a str>, Spot<'a>)> {
        let listed = self
            .maps
            .iter()
            .flat_map(|map| map.node.entries().filter_map(|(key, value)| Some((vec![key.string()?], map.to(value)))));
        listed.chain(self.assigned.iter().cloned())
    }
}

/// The literals that define a member, given the expression for its schema.
pub fn definitions<'a>(job: &Job<'a>, value: Spot<'a>) -> Vec<Spot<'a>> {
    Found::in_code(job, value).schemas
}

/// What a literal gives for a field of `pluginsdk.Schema`.
pub fn member<'a>(definition: Spot<'a>, name: &str) -> Option<Spot<'a>> {
    definition.node.entries().find(|(key, _)| key.text() == name).map(|(_, value)| definition.to(value))
}

/// The first map that a function declares, or that the functions it calls do.
pub fn first_map<'a>(job: &Job<'a>, function: Spot<'a>) -> Option<Spot<'a>> {
    let maps = Found::in_code(job, function).maps;
    maps.iter().find(|map| function.holds(**map)).or(maps.first()).copied()
}

impl<'a> Block<'a> {
    /// `functions` declare the schema, the one with the arguments first.
    pub fn root(job: &Job<'a>, functions: Vec<Spot<'a>>, model: Option<Model<'a>>) -> Self {
        let entries = functions.iter().flat_map(|function| Found::in_code(job, *function).entries().collect_vec());
        let maps = functions.first().and_then(|first| first_map(job, *first)).into_iter().collect();
        Self { address: Vec::new(), singles: 0, maps, entries: entries.collect(), model, hashers: Vec::new() }
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.entries.iter().filter(|(names, _)| names.len() == 1).map(|(names, _)| names[0]).unique()
    }

    /// The expressions for a member's schema.
    pub fn values(&self, name: &str) -> impl Iterator<Item = Spot<'a>> {
        self.entries.iter().filter(move |(names, _)| *names == [name]).map(|(_, value)| *value)
    }

    pub fn definitions(&self, job: &Job<'a>, name: &str) -> Vec<Spot<'a>> {
        self.values(name).flat_map(|value| definitions(job, value)).collect()
    }

    /// `None` unless the member is a block that the service declares.
    pub fn child(&self, job: &Job<'a>, name: &str) -> Option<Self> {
        let name = self.names().find(|own| *own == name).filter(|_| self.address.len() < MAX_DEPTH)?;
        let definitions = self.definitions(job, name);
        let insides = definitions.iter().filter_map(|it| member(*it, "Elem")).map(|elem| Found::in_code(job, elem));
        let insides = insides.filter(|inside| !inside.maps.is_empty()).collect_vec();
        let assigned = self.entries.iter().filter(|(names, _)| names.len() > 1 && names[0] == name);
        let assigned = assigned.map(|(names, value)| (names[1..].to_vec(), *value));
        let has = |definition: &Spot, field, ending: &str| {
            member(*definition, field).is_some_and(|it| it.node.text().rsplit('.').next() == Some(ending))
        };
        let is_single =
            self.is_single() && definitions.iter().all(|it| has(it, "Type", "TypeList") && has(it, "MaxItems", "1"));
        let mut maps = insides.iter().map(|inside| inside.maps[0]).collect_vec();
        maps.dedup();
        let model = self.model.as_ref().and_then(|model| {
            Model::of(job, job.written_type(model.definition.to(model.member(name)?.type_node))?.item()?)
        });
        let hashers = definitions.iter().filter_map(|it| member(*it, "Set"));
        let hashers = hashers.filter_map(|it| job.callee(it).or(it.node.is("func_literal").then_some(it)));
        (!maps.is_empty()).then(|| Self {
            hashers: self.hashers.iter().copied().chain(hashers.map(|it| (it, self.address.len() + 1))).collect(),
            address: self.address.iter().copied().chain([name]).collect(),
            singles: self.singles + usize::from(is_single),
            maps,
            entries: insides.iter().flat_map(Found::entries).chain(assigned).collect(),
            model,
        })
    }

    pub fn descend(self, job: &Job<'a>, address: &[impl AsRef<str>]) -> Option<Self> {
        address.iter().try_fold(self, |block, name| block.child(job, name.as_ref()))
    }

    /// This block and all inside it.
    pub fn walk(self, job: &Job<'a>) -> Vec<Self> {
        let inner =
            self.names().filter_map(|name| self.child(job, name)).flat_map(|child| child.walk(job)).collect_vec();
        std::iter::once(self).chain(inner).collect()
    }

    /// Whether a configuration has it at most once.
    pub fn is_single(&self) -> bool {
        self.singles == self.address.len()
    }

    /// What the keys of its members start with, if it is single: `network.0.`.
    pub fn prefix(&self) -> Option<String> {
        self.is_single().then(|| self.address.iter().map(|name| format!("{name}.0.")).collect())
    }

    /// The narrowest key for which `HasChange` holds when a member changes.
    pub fn change_key(&self, name: &str) -> String {
        self.address.iter().chain([&name]).take(self.singles + 1).join(".0.")
    }
}

/// A new member of a schema: in the alphabet's order among those of its kind, with `tags` after the other arguments.
pub fn add_entry<'a>(map: Spot<'a>, name: &str, is_computed: bool, entry: &Element, edits: &mut Edits<'a>) {
    let has = |value: Node, flag: &str| {
        value.entries().any(|(key, _)| key.text() == flag)
            || value.call().is_some_and(|(it, _)| it.text().contains(flag))
    };
    let is_exported = |value: Node| has(value, "Computed") && !has(value, "Optional");
    let entries = map.node.children().filter_map(|node| Some((node, node.entry()?))).collect_vec();
    let is_leading = |key: Node, value: Node| {
        let is_first = matches!(key.string(), Some("name" | "resource_group_name" | "location"));
        is_first || has(value, "Required") || (is_computed && !is_exported(value) && key.string() != Some("tags"))
    };

    let closing = entries
        .iter()
        .rev()
        .take_while(|(_, (key, value))| key.string() == Some("tags") || (!is_computed && is_exported(*value)));
    let end = entries.len() - closing.count();
    let is_later = |(_, (key, value)): &(Node, (Node, Node))| {
        name != "tags" && !is_leading(*key, *value) && key.string() > Some(name)
    };
    let later = entries[..end].iter().position(is_later).unwrap_or(end);
    let edit = match entries.get(later) {
        Some((next, _)) => Edit::before(*next, Printed::from(entry).blank_below()),
        None => Edit::append(map.node, Printed::from(entry).blank_above()),
    };
    edits.push(map.source, edit);
}

impl<'a> Model<'a> {
    pub fn of(job: &Job<'a>, named: Ty<'a>) -> Option<Self> {
        let definition = job.definition(&named).filter(|definition| definition.node.is("struct_type"))?;
        Some(Self { named: named.value().clone(), definition })
    }

    /// The field for an argument.
    pub fn member(&self, argument: &str) -> Option<Field<'a>> {
        self.definition.node.struct_fields().into_iter().find(|field| field.tag("tfschema") == Some(argument))
    }

    pub fn has_field(&self, name: &str) -> bool {
        self.definition.node.struct_fields().iter().any(|field| field.name == name)
    }

    /// Whether an expression is this struct, or points to it.
    pub fn is_type_of(&self, job: &Job<'a>, at: Spot<'a>) -> bool {
        job.type_of(at).is_some_and(|own| *own.value() == self.named)
    }

    /// A new field, before the tags.
    pub fn add_field(&self, field: &StructField, edits: &mut Edits<'a>) -> Result<(), Refusal> {
        let fields = self.definition.node.children().next().filter(|_| !self.has_field(&field.name));
        let fields = fields.ok_or_else(|| Refusal::FieldTaken(field.name.clone()))?;
        let edit =
            self.member("tags").map_or_else(|| Edit::append(fields, field), |tags| Edit::before(tags.node, field));
        edits.push(self.definition.source, edit);
        Ok(())
    }
}
