//! The parts of a resource's or a data source's code: its functions, its schema and its typed model.

use std::cell::OnceCell;

use itertools::Itertools;

use super::blocks::{Block, Model};
use super::calls::{self, Reached};
use super::job::Job;
use super::service::Spot;
use super::typing::Ty;
use crate::azurerm::checkout::Style;
use crate::azurerm::golang::Node;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Create,
    Read,
    Update,
}

const PHASES: [Phase; 3] = [Phase::Create, Phase::Read, Phase::Update];

pub struct Parts<'a> {
    pub name: &'a str,
    /// That of its package.
    pub folder: &'a str,
    pub style: Style,
    pub is_data_source: bool,
    reaches: [OnceCell<Vec<Reached<'a>>>; 3],
}

impl<'a> Parts<'a> {
    pub fn new(name: &'a str, folder: &'a str, style: Style, is_data_source: bool) -> Self {
        Self { name, folder, style, is_data_source, reaches: Default::default() }
    }

    /// Whether the two are the same code, under whatever names.
    pub fn is(&self, other: &Self) -> bool {
        self.folder == other.folder && self.style == other.style
    }

    /// A typed one's method, or an untyped one's function whatever the name.
    pub fn method(&self, job: &Job<'a>, name: &str) -> Option<Spot<'a>> {
        match &self.style {
            Style::Typed { type_name } => {
                let declared = job.service.definition(self.folder, type_name)?.node.parent()?.field("name")?;
                job.method(&Ty::Own(self.folder, declared.text()), name)
            }
            Style::Untyped { function } => {
                let (source, function) = job.service.function(self.folder, None, function)?;
                Some(Spot { source, node: function.node })
            }
        }
    }

    /// Where a phase starts. `None` if it has no such phase.
    pub fn function(&self, job: &Job<'a>, phase: Phase) -> Option<Spot<'a>> {
        let name = format!("{phase:?}");
        let function = self.method(job, &name)?;
        if matches!(self.style, Style::Typed { .. }) {
            return Some(function);
        }
        let is_named = |key: &str| key.strip_prefix(&name).is_some_and(|rest| ["", "Context"].contains(&rest));
        let members = function.node.descendants().flat_map(|node| node.entry().into_iter().chain(node.assignments()));
        let mut members = members.filter(|(key, _)| is_named(key.text().rsplit('.').next().unwrap_or_default()));
        let (_, value) = members.next()?;
        // A function may make it.
        let named = value.call().map_or(value, |(callee, _)| callee);
        Some(job.callee(function.to(named)).unwrap_or(function.to(value)))
    }

    /// The functions that a phase leads to, short of those that start another.
    pub fn reach(&self, job: &Job<'a>, phase: Phase) -> &[Reached<'a>] {
        self.reaches[phase as usize].get_or_init(|| {
            let Some(start) = self.function(job, phase) else { return Vec::new() };
            let others = PHASES.into_iter().filter_map(|other| self.function(job, other));
            calls::reach(job, start, &others.filter(|other| *other != start).collect_vec())
        })
    }

    /// The top of its schema.
    pub fn root(&self, job: &Job<'a>) -> Block<'a> {
        let methods = match self.style {
            Style::Typed { .. } => &["Arguments", "Attributes"][..],
            Style::Untyped { .. } => &[""],
        };
        Block::root(job, methods.iter().filter_map(|name| self.method(job, name)).collect(), self.model(job))
    }

    fn model(&self, job: &Job<'a>) -> Option<Model<'a>> {
        let method = self.method(job, "ModelObject").filter(|_| matches!(self.style, Style::Typed { .. }))?;
        let declared = method.descendants().filter(|spot| spot.node.is("composite_literal")).take(1);
        // Some name a struct there that is not the one which they decode into.
        let calls = self.method(job, "Create").into_iter().flat_map(Spot::descendants);
        let decoded = calls.filter_map(|call| match call.node.method_call()? {
            (_, "Decode", arguments) => Some(call.to(*arguments.first()?)),
            _ => None,
        });
        let models = declared.chain(decoded).filter_map(|value| Model::of(job, job.type_of(value)?));
        models.find_or_first(|model| model.definition.node.text().contains("tfschema:"))
    }

    /// The file that has its schema.
    pub fn file(&self, job: &Job<'a>) -> Option<&'a str> {
        Some(&self.method(job, "Arguments")?.source.path)
    }
}

/// Whether the function around a node returns an error alone.
pub fn returns_error(at: Node) -> bool {
    let result = at.function().and_then(|function| function.field("result"));
    result.is_some_and(|result| match &result.parameters()[..] {
        [only] => only.type_node.text() == "error",
        _ => result.text() == "error",
    })
}
