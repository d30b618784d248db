//! The resources that have no data source, and the data sources that show less than their resource.

use std::collections::HashMap;

use itertools::Itertools;

use super::feature::Feature;
use super::finding::Finding;
use super::subject::Subject;
use super::wording;
use crate::azurerm::arguments::{Argument, Behaviour, Phase, ROOT, TracedSource};
use crate::azurerm::checkout::{Location, Resource};
use crate::spec::model::{Method, TypeName};

pub struct DataSources<'a> {
    by_name: HashMap<&'a str, &'a TracedSource>,
    /// Those that are named after no resource, by the type that they read.
    by_type: HashMap<&'a TypeName, Vec<&'a TracedSource>>,
}

enum Shortfall<'a> {
    Absent,
    /// The data source, and the resource's arguments and attributes that it lacks.
    Behind(&'a Location, Vec<String>),
}

impl<'a> DataSources<'a> {
    pub fn new(sources: &'a [TracedSource], resources: &[Resource]) -> Self {
        let unpaired = sources.iter().filter(|source| resources.iter().all(|resource| resource.name != source.name));
        let by_type = unpaired.flat_map(|source| {
            let reads = source.code.requests.iter().filter(|request| request.verb == Method::Get);
            reads.map(move |request| (&request.type_name, source))
        });
        Self { by_name: sources.iter().map(|it| (it.name.as_str(), it)).collect(), by_type: by_type.into_group_map() }
    }

    pub fn finding(&self, subject: &Subject, code: &Behaviour) -> Option<Finding> {
        let resource = subject.resource;
        let finding = |parts: &[&str], words| Finding::new(subject, resource, Feature::DataSource, parts, words);
        Some(match self.shortfall(subject, code)? {
            Shortfall::Absent => {
                let fact = "no data source is registered under its name".to_owned();
                finding(&[], "has no data source".to_owned()).between(&resource.location, fact, None)
            }
            Shortfall::Behind(location, arguments) => {
                let words = format!("has a data source that lacks {}", wording::listed(&arguments));
                let finding = finding(&arguments.iter().map(String::as_str).collect_vec(), words);
                Finding { arguments, ..finding.between(location, "the data source is registered".to_owned(), None) }
            }
        })
    }

    fn shortfall(&self, subject: &Subject, code: &Behaviour) -> Option<Shortfall<'a>> {
        let Some(source) = self.by_name.get(subject.resource.name.as_str()) else {
            let is_readable = subject.mapping.owned && code.sends(Phase::Read, Method::Get, &subject.mapping.type_name);
            return (is_readable && !self.has_other_name(subject)).then_some(Shortfall::Absent);
        };
        let lacking = lacking_attributes(code, &source.code);
        (!lacking.is_empty()).then_some(Shortfall::Behind(&source.location, lacking))
    }

    /// Whether a data source reads its type under a shorter name, or the same words in another order.
    fn has_other_name(&self, subject: &Subject) -> bool {
        let of_siblings = subject.siblings.iter().filter_map(|sibling| self.by_name.get(sibling.name.as_str()));
        let unpaired = self.by_type.get(&subject.mapping.type_name).into_iter().flatten();
        let is_own = |word: &str| subject.resource.name.split('_').any(|own| own == word);
        of_siblings.chain(unpaired).any(|source| source.name.split('_').all(is_own))
    }
}

/// The outermost of what a resource reads and its data source does not. Secrets may be left out.
pub fn lacking_attributes(resource: &Behaviour, source: &Behaviour) -> Vec<String> {
    let is_followed = !source.is_partial && source.arguments.iter().any(|it| !it.links.is_empty());
    if is_followed { lacking(resource, ROOT, source) } else { Vec::new() }
}

fn lacking(code: &Behaviour, block: usize, source: &Behaviour) -> Vec<String> {
    let of_child = |&index: &usize| {
        let argument = &code.arguments[index];
        let inner = lacking(code, index, source);
        let is_lacking = match argument.is_block() {
            true => !inner.is_empty() && !shows_any(code, argument, source),
            false => argument.url.is_none() && is_read(argument) && !argument.sensitive && !shows(argument, source),
        };
        match (argument.is_deprecated, is_lacking) {
            (true, _) => Vec::new(),
            (false, true) => vec![argument.name.clone()],
            (false, false) => inner,
        }
    };
    code.arguments[block].children.iter().flat_map(of_child).collect()
}

fn is_read(argument: &Argument) -> bool {
    argument.links.iter().any(|link| link.phase == Phase::Read)
}

fn shows_any(code: &Behaviour, argument: &Argument, source: &Behaviour) -> bool {
    shows(argument, source) || argument.children.iter().any(|child| shows_any(code, &code.arguments[*child], source))
}

/// By its name, or by the property that it comes from.
fn shows(argument: &Argument, source: &Behaviour) -> bool {
    let target = argument.target.as_ref().filter(|_| !argument.is_block());
    source.arguments.iter().any(|other| {
        other.name == argument.name || target.is_some_and(|own| other.links.iter().any(|link| link.target == *own))
    })
}
