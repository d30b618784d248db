//! Every file of one resource.

use itertools::Itertools;
use miette::Result;
use serde_json::Value;

use super::configuration::Configurations;
use super::imports::{self, Import};
use super::resource::Source;
use super::{acceptance, docs, unit_tests};
use crate::azurerm::schema::Resource;
use crate::files::{File, HEADER};

pub const SERVICES: &str = "internal/services";

/// The service that files are written for.
pub struct Destination<'a> {
    /// Its folder's name.
    pub service: &'a str,
    pub package: String,
    /// The comments that each Go file starts with.
    pub licence: &'a [String],
}

/// `category` is its place on the website, `parent` the generated resource that it lies in, and `example` a request
/// from the spec's examples.
pub fn files(
    to: &Destination,
    category: &str,
    resource: &Resource,
    parent: Option<&Resource>,
    example: &Value,
) -> Result<Vec<File>> {
    let source = Source::new(resource);
    let test = Configurations { resource, parent, label: "test", name: acceptance::RANDOM_NAME, example };
    let shown = Configurations { label: "example", name: "\"example1\"", ..test };

    let comments = to.licence.iter().cloned().chain([imports::comment(HEADER)]).collect_vec();
    let (package, external) = (&to.package, &format!("{}_test", to.package));
    let go = |name: &str, ending: &str, package: &str, body: String, special: Option<Import>| {
        let own = source.imports().into_iter().chain(special).collect_vec();
        let path = format!("{SERVICES}/{}/{name}_{ending}.go", to.service);
        Ok(File::generated(path, imports::file(&comments, package, &own, &body)?))
    };
    let page = |folder: &str, name: &str, text: String| {
        Ok(File::generated(format!("website/docs/{folder}/{name}.html.markdown"), text + "\n"))
    };
    let name = resource.name;
    let mut files = vec![
        go(name, "resource", package, source.resource(), None),
        go(name, "resource_test", external, acceptance::resource(&source, &test), None),
        page("r", name, docs::resource(&shown, category)),
    ];
    if resource.has_body() && !resource.takes_over() {
        files.push(go(name, "resource_unit_test", package, unit_tests::source(&source), None));
    }
    if let Some(prefix) = &resource.data_source {
        let body = resource.body.exported(&resource.go, prefix);
        files.push(go(name, "data_source", package, source.data_source(prefix, &body), None));
        files.push(go(name, "data_source_test", external, acceptance::data_source(resource, prefix, &body), None));
        files.push(page("d", name, docs::data_source(&shown, &body, category)));
    }
    if resource.has_list() {
        let harness = Import::new("github.com/hashicorp/terraform-plugin-testing/helper/resource");
        files.push(go(name, "resource_list", package, source.list(), None));
        files.push(go(name, "resource_list_test", external, acceptance::list(resource), Some(harness)));
        files.push(page("list-resources", name, docs::list(resource, category)));
    }
    for companion in &resource.companions() {
        files.push(go(&companion.name, "resource", package, source.companion(companion), None));
        files.push(go(&companion.name, "resource_test", external, acceptance::companion(&test, companion), None));
        files.push(page("r", &companion.name, docs::companion(&shown, companion, category)));
    }
    files.into_iter().collect()
}
