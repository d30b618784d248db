//! Code for a maintainer to place, where a patch can't be made.

use super::conversion::Conversion;
use super::holder::{Holder, has_change};
use super::job::Job;
use super::requests::Trigger;
use super::sending::{self, Assignment};
use super::ways::Ways;
use super::{addition::Wanted, entry, receiving};
use crate::azurerm::checkout;
use crate::azurerm::emit::code::{Package, Style, model};
use crate::azurerm::golang::ast::{Code, code, var};

pub struct Fragment {
    pub place: &'static str,
    code: String,
}

impl Fragment {
    pub fn formatted(&self) -> String {
        crate::azurerm::golang::format(&self.code).trim_end().to_owned()
    }

    pub(super) fn new(place: &'static str, code: impl ToString) -> Self {
        Self { place, code: code.to_string() }
    }
}

/// What to add where. It assumes the usual names.
pub(super) fn of(job: &Job, wanted: &Wanted) -> Option<Vec<Fragment>> {
    let request = job.create.body.as_ref()?;
    let reply = job.roots().map_or_else(|_| request.clone(), |[_, reply]| reply);
    let [sent, received] = [request, &reply].map(|root| Ways::find(job, root, &wanted.parent.0, &|_| true));
    let field = (wanted.make)(&job.name, [sent.owner().filter(|_| !wanted.is_computed), received.owner()]).ok()?;
    let mut package = Package::new(&job.sdk.package.path, job.models);
    package.import.path.clone_from(&job.sdk.mapping.sdk_package);
    let is_typed = matches!(job.parts.style, checkout::Style::Typed { .. });
    let data = if is_typed { var("metadata").dot("ResourceData") } else { var("d") };
    let holder = |name| match (is_typed, wanted.block.is_empty()) {
        (true, _) => Holder::Model(var(name)),
        (false, true) => Holder::Data(data.clone(), String::new()),
        (false, false) => Holder::Map(var(name)),
    };
    let conversion = Conversion {
        field: field.clone(),
        style: if is_typed { Style::Typed } else { Style::Untyped },
        name: job.name.clone(),
    };
    let key: String = wanted.block.iter().map(|name| format!("{name}.0.")).chain([field.name().to_owned()]).collect();
    let (config, state, changed) = (holder("config"), holder("state"), has_change(&data, &key));
    let write = |trigger| match (field.is_computed(), field.is_fallible()) {
        (true, _) => Code::default(),
        (_, true) => sending::feature(
            &package,
            &field,
            &config,
            changed.clone(),
            trigger,
            var("payload"),
            var("payload").address(),
        )
        .into(),
        _ => {
            let (base, not_nil, changed) = (var("payload"), Default::default(), Some(changed.clone()));
            Assignment {
                package: &package,
                conversion: &conversion,
                holder: &config,
                base,
                route: &[],
                not_nil,
                changed,
                is_given: None,
                sends_empty: false,
            }
            .code(trigger)
        }
    };
    let read = field.read.as_ref().map(|_| match field.is_fallible() {
        true => receiving::feature(&field, &state, &var("model"), "flattened"),
        false => state.store(&field, conversion.receive(&package, &var("model")), true).into(),
    });
    let models = entry::models(&field);
    let functions = code![conversion.expanders(&package), conversion.flatteners(&package)];
    let mut fragments = vec![
        Fragment::new("in the schema", entry::of(job, &package, &field, None)),
        Fragment::new(
            "in and after the typed model",
            if is_typed { format!("{}\n\n{models}", model::field(&field)) } else { String::new() },
        ),
        Fragment::new("in create, where `payload` is the struct that has it", write(Trigger::Set)),
        Fragment::new("in update, before that is sent", write(Trigger::Changed)),
        Fragment::new("in read, where `model` is that struct and not nil", Code::from(read)),
        Fragment::new("at the end of the file", Code::paragraphs(functions.0)),
    ];
    fragments.retain(|fragment| !fragment.code.is_empty());
    Some(fragments)
}
