//! What a drift report is made of.

use arcstr::ArcStr;
use serde::Serialize;

use crate::plan::compare::{Cause, Difference, Impact, Kind};
use crate::report::{self, Graded};
use crate::spec::model::{ApiVersion, Origin, TypeName};
use crate::spec::read::Specs;

/// The resource that changes are about.
#[derive(Debug, Clone, Copy)]
pub(super) struct Subject<'a> {
    pub type_name: &'a TypeName,
    /// Its name in Terraform, where a project or a provider gives it one.
    pub name: Option<&'a str>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Change {
    pub kind: Kind,
    pub impact: Impact,
    #[serde(rename = "type")]
    pub type_name: Option<TypeName>,
    pub terraform_resource: Option<String>,
    pub from_version: Option<ApiVersion>,
    pub to_version: Option<ApiVersion>,
    pub path: Option<String>,
    pub attribute: Option<String>,
    pub message: String,
    /// In the newer specs; for a version that is gone, in the older.
    pub file: Option<ArcStr>,
    pub pointer: Option<ArcStr>,
    pub line: Option<usize>,
    pub fingerprint: String,
    /// The other resources that its cause touches in the same way.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also_affects: Vec<String>,
    #[serde(skip)]
    pub(super) cause: Option<Cause>,
    /// Whether `to_version` is a preview.
    #[serde(skip)]
    pub(super) to_preview: bool,
    /// It is a property or a value that a new version brings.
    #[serde(skip)]
    pub(super) with_new_version: bool,
}

impl Subject<'_> {
    pub fn change(self, from: Option<&ApiVersion>, to: Option<&ApiVersion>, difference: Difference) -> Change {
        let versions = [from, to].map(|version| version.map_or("", ApiVersion::as_str));
        let type_name = self.type_name.as_str().to_ascii_lowercase();
        Change {
            type_name: Some(self.type_name.clone()),
            terraform_resource: self.name.map(str::to_owned),
            from_version: from.cloned(),
            to_version: to.cloned(),
            ..Change::within(&[&type_name, self.name.unwrap_or_default(), versions[0], versions[1]], difference)
        }
    }

    /// A version in use is gone from `specs`, perhaps because one of its `files` can't be read.
    pub fn version_removed(self, version: &ApiVersion, files: &[&str], specs: &Specs) -> Change {
        let unreadable = specs.unreadable().into_iter().find(|failure| files.contains(&failure.file.as_str()));
        let cause = unreadable.as_ref().map(ToString::to_string);
        let text =
            format!("Version {version} is gone{}", cause.as_ref().map(|it| format!(": {it}")).unwrap_or_default());
        let file = unreadable.as_ref().map(|failure| failure.file.as_str()).or(files.first().copied());
        let origin = file.map(|file| Origin::new(file, ""));
        let cause = cause.map(Cause::Known);
        let difference =
            Difference { origin, cause, ..Difference::new(Kind::VersionRemoved, Impact::Breaking, "", text) };
        Change { line: unreadable.and_then(|failure| failure.line), ..self.change(Some(version), None, difference) }
    }
}

impl Change {
    /// `scope` is what the fingerprint holds besides the difference itself.
    pub(super) fn within(scope: &[&str], difference: Difference) -> Self {
        let message = difference.message();
        let Difference { kind, impact, attribute, path, variant, aspect, origin, cause, .. } = difference;
        // Variants share their path, so one with no attribute goes by its value.
        let place =
            [attribute.as_ref().or(variant.as_ref()), path.as_ref()].map(|name| name.map_or("", String::as_str));
        let fingerprint = report::fingerprint([scope, &[&kind.to_string(), &aspect.to_string()], &place].concat());
        let (file, pointer) = origin.map(|origin| (origin.file, origin.pointer)).unzip();
        Self {
            kind,
            impact,
            type_name: None,
            terraform_resource: None,
            from_version: None,
            to_version: None,
            path,
            attribute,
            message,
            file,
            pointer,
            line: None,
            fingerprint,
            also_affects: Vec::new(),
            cause,
            to_preview: false,
            with_new_version: false,
        }
    }

    pub(super) fn origin(&self) -> Option<Origin> {
        Some(Origin::new(self.file.clone()?, self.pointer.clone()?))
    }

    /// Such as `eventhub_namespace (Microsoft.EventHub/namespaces 2021-11-01 → 2024-01-01)`.
    pub(super) fn subject(&self) -> String {
        let Some(type_name) = &self.type_name else { return String::new() };
        let versions = match (&self.from_version, &self.to_version) {
            (Some(from), Some(to)) if from != to => format!(" {from} → {to}"),
            (Some(version), _) | (_, Some(version)) => format!(" {version}"),
            (None, None) => String::new(),
        };
        match &self.terraform_resource {
            Some(name) => format!("{name} ({type_name}{versions})"),
            None => format!("{type_name}{versions}"),
        }
    }

    pub(super) fn order(&self) -> impl Ord {
        let resource = (&self.type_name, &self.terraform_resource, &self.from_version, &self.to_version);
        (self.impact, resource, self.kind, &self.attribute, &self.message)
    }
}

impl Graded for Change {
    const REPORT: &'static str = "drift";
    const GRADES: &'static [&'static str] = &["breaking", "opportunity", "additive", "cosmetic"];
    const FAIL_ON: &'static str = "breaking";

    fn grade(&self) -> &'static str {
        Self::GRADES[self.impact as usize]
    }

    fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    fn describe(&self) -> String {
        format!("{} {}", self.subject(), self.message).trim().to_owned()
    }
}
