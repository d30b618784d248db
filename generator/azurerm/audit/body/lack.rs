//! One thing that a resource lacks, and how the report words it.

use std::path::Path;

use crate::azurerm::audit::feature::Feature;
use crate::azurerm::audit::finding::{Evidence, Finding, Side, Status};
use crate::azurerm::audit::subject::Subject;
use crate::azurerm::audit::wording::listed;
use crate::azurerm::checkout::{Location, Resource};
use crate::azurerm::golang::code::Symbol;
use crate::azurerm::sdk::Package;
use crate::spec::model::{Origin, PropertyPath};
use crate::spec::read::Locator;

/// A property that the resource never sends, or values that it never sends there.
pub struct Lack<'a> {
    /// The subject, or the companion that builds this part of the body.
    pub resource: &'a Resource,
    /// The index of the object that has the property.
    pub(super) object: usize,
    pub path: PropertyPath,
    /// Empty for a property.
    pub values: Vec<String>,
    /// The argument that takes the other values.
    pub argument: Option<&'a str>,
    /// Where the provider lacks it.
    pub location: &'a Location,
    pub witness: Witness<'a>,
    /// Why it is hardly worth acting on.
    pub minor: Option<&'static str>,
    /// Why it may not be for this resource.
    pub doubt: Option<String>,
}

/// Who says that a request can hold it.
pub enum Witness<'a> {
    Both(Origin),
    /// The SDK's model of the version lacks it.
    Specs(Origin),
    /// The specs lack the version, and this struct has a field for it.
    Sdk(&'a Symbol),
}

impl Lack<'_> {
    /// Whether all that describes the version agrees that a request can set it.
    pub fn is_certain(&self) -> bool {
        match self.witness {
            _ if self.doubt.is_some() => false,
            Witness::Both(_) => true,
            Witness::Specs(_) => false,
            Witness::Sdk(_) => !self.values.is_empty(),
        }
    }

    /// `root` is the checkout.
    pub fn finding(&self, subject: &Subject, root: &Path, locator: &Locator) -> Finding {
        let (path, version) = (self.path.to_string(), &subject.mapping.version);
        let (feature, lacks, fact) = match self.argument {
            Some(argument) => (
                Feature::EnumValue,
                format!("doesn't take {} in `{argument}`", listed(&self.values)),
                format!("`{argument}` lists its values"),
            ),
            None => (Feature::Property, format!("has no argument for `{path}`"), format!("it never sets `{path}`")),
        };
        let offer = match (&self.witness, &self.doubt) {
            _ if self.is_certain() => format!("{version}, which it uses, offers that"),
            (_, Some(doubt)) => format!("{version}, which it uses, offers that, but {doubt}"),
            (Witness::Sdk(_), _) => format!("the SDK's model of {version} has it, but no spec says if it is read-only"),
            _ => format!("the specs of {version} offer it, but the SDK's model of that version does not"),
        };
        let offered = match &self.witness {
            Witness::Both(origin) | Witness::Specs(origin) => {
                let (file, line) = (origin.file.clone(), locator.line(origin));
                Some(Evidence { side: Side::Specs, file, line, fact: format!("the specs have `{path}`") })
            }
            Witness::Sdk(model) => self
                .field_of(model, root)
                .map(|field| Evidence::at(Side::Sdk, &field, format!("the SDK's model of {version} has `{path}`"))),
        };
        let why_minor = self.minor.map(|reason| format!("; {reason}")).unwrap_or_default();
        let parts: Vec<&str> = [&path].into_iter().chain(&self.values).map(String::as_str).collect();
        let finding = Finding::new(subject, self.resource, feature, &parts, format!("{lacks}; {offer}{why_minor}"));
        Finding {
            status: if self.is_certain() { Status::Available } else { Status::Unknown },
            since: self.is_certain().then(|| version.clone()),
            path: Some(self.path.clone()),
            values: self.values.clone(),
            argument: self.argument.map(str::to_owned),
            minor: finding.minor || self.minor.is_some(),
            ..finding.between(self.location, fact, offered)
        }
    }

    fn field_of(&self, model: &Symbol, root: &Path) -> Option<Location> {
        let (file, line) =
            Package::vendored(root, &model.package).locate(&model.name, self.path.fields().next_back()?)?;
        Some(Location { file: format!("vendor/{}/{file}", model.package).into(), line })
    }
}
