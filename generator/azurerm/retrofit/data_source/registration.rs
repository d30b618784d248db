//! A new data source's line in its service's registration.

use std::collections::BTreeMap;

use crate::azurerm::emit::imports;
use crate::azurerm::golang::{Edit, File, Function, Node, apply};
use crate::azurerm::retrofit::Refusal;
use crate::azurerm::retrofit::job::Job;

const SERVICES: &str = "internal/provider/services.go";

/// The files that change. A service that had only untyped resources becomes a typed one too.
pub fn register(job: &Job, go_name: &str) -> Result<BTreeMap<String, String>, Refusal> {
    let path = format!("{}/registration.go", job.service.folder);
    let (file, entry) = (read(job, &path)?, format!("{go_name}{{}},"));
    let unusable = |path: &str| Refusal::NoRegistration(path.to_owned());
    let mut files = BTreeMap::new();
    let edits = match file.function(Some("Registration"), "DataSources") {
        Some(method) => vec![enlist(method, &entry).ok_or_else(|| unusable(&path))?],
        None => {
            let services = read(job, SERVICES)?;
            let own = services.imports().find(|import| import.path.ends_with(&job.service.folder));
            let list = services.function(None, "SupportedTypedServices");
            let edit = own.zip(list).and_then(|(own, list)| enlist(list, &format!("{}.Registration{{}},", own.name)));
            files.insert(SERVICES.to_owned(), apply(services.source(), vec![edit.ok_or_else(|| unusable(SERVICES))?]));
            let methods =
                [("DataSources", "DataSource", format!("\n{entry}\n")), ("Resources", "Resource", String::new())];
            let missing = methods.into_iter().filter(|(name, ..)| file.function(Some("Registration"), name).is_none());
            let declare = |(name, item, entries)| {
                Edit::declare(
                    &file,
                    format!("func (r Registration) {name}() []sdk.{item} {{\nreturn []sdk.{item}{{{entries}}}\n}}"),
                )
            };
            missing.map(declare).collect()
        }
    };
    files.insert(path, imports::complete(&file, apply(file.source(), edits), &[]).map_err(Refusal::Unreadable)?);
    Ok(files)
}

fn read(job: &Job, path: &str) -> Result<File, Refusal> {
    let text =
        job.patch.read(path).map_err(Refusal::Unreadable)?.ok_or_else(|| Refusal::NoRegistration(path.to_owned()))?;
    File::parse(text).map_err(Refusal::Unreadable)
}

/// Adds a line to the slice that a function makes.
fn enlist(function: Function, line: &str) -> Option<Edit> {
    let is_slice =
        |node: &Node| node.is("composite_literal") && node.field("type").is_some_and(|kind| kind.is("slice_type"));
    match (function.node.descendants().find(is_slice), &function.statements()[..]) {
        (Some(slice), _) => Some(Edit::sorted(slice.field("body")?, line.to_owned())),
        (None, [only]) => {
            let rest = only.text().strip_prefix("return ")?;
            let list = format!("{}{{\n\t\t{line}\n\t}}", function.result()?.text());
            Some(Edit::replace(
                *only,
                if rest == "nil" { format!("return {list}") } else { format!("return append({list}, {rest}...)") },
            ))
        }
        _ => None,
    }
}
