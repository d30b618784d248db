//! The SDK's packages that have to move together, and the files that use them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use arcstr::ArcStr;
use itertools::Itertools;
use miette::{IntoDiagnostic, Result, WrapErr};
use regex::bytes::Regex;
use walkdir::WalkDir;

use super::operations::is_legacy;
use super::source::{Code, Unit, folder_of};
use super::target::Route;
use crate::azurerm::golang::Node;
use crate::azurerm::golang::types::{Program, Symbol, Type, name_of};

pub struct Users {
    pub packages: BTreeSet<ArcStr>,
    /// Tests come last.
    pub units: Vec<Unit>,
    /// Files that keep the old packages, but may trade values with those that move.
    pub bystanders: Vec<Unit>,
}

/// The provider's files as they are stored, to search before any is parsed.
struct Search<'a> {
    code: &'a Code<'a>,
    program: &'a Program<'a>,
    texts: BTreeMap<String, Vec<u8>>,
}

/// A field that holds a client: the struct that declares it, its name, and the client's package.
type Holder = (Symbol, String, ArcStr);

pub fn find(code: &Code, program: &Program, route: &Route, resource_file: &str) -> Result<Users> {
    let search = Search::new(code, program)?;
    let mut packages: BTreeSet<_> = route.clients.iter().map(|client| client.package.clone()).collect();
    // Each version has one more client, which bundles those of all its packages.
    let bundle = ArcStr::from(folder_of(&route.anchor.client.package));
    let mut units = search.units(route, &packages, &bundle)?;
    let mut holders = holders_in(program, &units, &packages);
    if holders.values().flatten().any(|(owner, ..)| owner.package == bundle) {
        let bundled = program.fields(&Type::named(&bundle, "Client")).unwrap_or_default();
        packages.extend(bundled.iter().filter_map(|field| Some(field.of.symbol()?.package.clone())));
        units = search.units(route, &packages, &bundle)?;
        holders = holders_in(program, &units, &packages);
        // A package whose clients are all built apart from the bundle can stay.
        let held = holders.values().flatten().into_group_map_by(|(.., package)| package);
        packages.retain(|package| {
            route.clients.iter().any(|client| client.package == *package)
                || held.get(package).is_none_or(|all| all.iter().any(|(owner, ..)| owner.package == bundle))
        });
        packages.insert(bundle.clone());
        holders.values_mut().for_each(|all| all.retain(|(.., package)| packages.contains(package)));
    }

    // A service that only uses clients of its own can stay too.
    let mut apart: BTreeSet<_> = holders.keys().filter(|service| !holders[*service].is_empty()).collect();
    let mut joining = vec![service_of(resource_file).to_owned()];
    while let Some(service) = joining.pop() {
        apart.remove(&service);
        let own = holders.get(&service).map_or(&[][..], Vec::as_slice);
        let is_shared = |holder: &Holder| own.contains(holder) || holder.0.package == bundle;
        let sharing = apart.iter().filter(|other| holders[**other].iter().any(is_shared));
        joining.extend(sharing.map(|other| (*other).clone()));
    }
    let mut bystanders = units.extract_if(.., |unit| apart.contains(&service_of(&unit.path).to_owned())).collect_vec();
    if is_legacy(&route.anchor.client.package) {
        let imports = any_of("\"", &packages, "\"")?;
        let is_new = |path: &str| units.iter().chain(&bystanders).all(|unit| unit.path != path);
        let others = search.texts.iter().filter(|(path, text)| imports.is_match(text) && is_new(path));
        let others: Vec<_> = others.map(|(path, _)| code.unit(path)).try_collect()?;
        bystanders.extend(others);
    }
    units.sort_by_key(|unit| unit.path.ends_with("_test.go"));
    Ok(Users { packages, units, bystanders })
}

/// `internal/services/cdn`, for any file below it.
fn service_of(path: &str) -> &str {
    path.match_indices('/').nth(2).map_or(folder_of(path), |(at, _)| &path[..at])
}

/// For each service, the clients of these packages that it uses.
fn holders_in(program: &Program, units: &[Unit], packages: &BTreeSet<ArcStr>) -> BTreeMap<String, Vec<Holder>> {
    let mut holders: BTreeMap<String, Vec<Holder>> = BTreeMap::new();
    for unit in units {
        let checked = unit.check(program);
        let used = checked.selections.iter().filter_map(|selection| {
            let client = selection.member.of.symbol().filter(|it| it.name.ends_with("Client"))?;
            let holder = (selection.owner.clone(), selection.member.name.clone(), client.package.clone());
            packages.contains(&client.package).then_some(holder)
        });
        holders.entry(service_of(&unit.path).to_owned()).or_default().extend(used.unique());
    }
    holders
}

fn any_of(before: &str, words: impl IntoIterator<Item = impl AsRef<str>>, after: &str) -> Result<Regex> {
    let words = words.into_iter().map(|word| regex::escape(word.as_ref())).join("|");
    // With no words, nothing matches.
    let pattern = if words.is_empty() { "a^".to_owned() } else { format!("(?-u){before}(?:{words}){after}") };
    Regex::new(&pattern).into_diagnostic()
}

impl<'a> Search<'a> {
    fn new(code: &'a Code<'a>, program: &'a Program<'a>) -> Result<Self> {
        let root = code.patch.root();
        let mut texts = BTreeMap::new();
        for entry in WalkDir::new(root.join("internal")).into_iter().filter_entry(|it| it.file_name() != "testdata") {
            let entry = entry.into_diagnostic()?;
            if entry.path().extension().is_some_and(|ending| ending == "go") && !entry.file_type().is_dir() {
                let path = entry.path().strip_prefix(root).into_diagnostic()?.to_string_lossy().replace('\\', "/");
                let text = fs::read(entry.path()).into_diagnostic().wrap_err_with(|| format!("cannot read {path}"))?;
                texts.insert(path, text);
            }
        }
        Ok(Self { code, program, texts })
    }

    /// The files that import these packages, or that may get one of their values from a file that does.
    fn units(&self, route: &Route, packages: &BTreeSet<ArcStr>, bundle: &ArcStr) -> Result<Vec<Unit>> {
        let only_clients = is_legacy(&route.anchor.client.package);
        let imports = any_of("\"", packages.iter().chain([bundle]), "\"")?;
        let clients = any_of(r"\.", route.clients.iter().map(|client| &client.name), r"\b")?;
        let importers = self.texts.iter().filter(|(_, text)| imports.is_match(text));
        let importers = importers.filter(|(_, text)| !only_clients || clients.is_match(text));
        let mut units: Vec<_> = importers.map(|(path, _)| self.code.unit(path)).try_collect()?;

        let bundled = self.program.fields(&Type::named(bundle, "Client")).unwrap_or_default();
        let bundled = bundled.iter().filter(|it| it.of.symbol().is_some_and(|it| packages.contains(&it.package)));
        let bundled = bundled.map(|field| field.name.as_str()).collect_vec();
        let is_moved = |path: &str, name: &str| match only_clients {
            true => route.clients.iter().any(|client| client.package == path && client.name == name),
            false => packages.contains(path),
        };
        let mut paths = BTreeSet::new();
        for (service, group) in units.iter().into_group_map_by(|unit| service_of(&unit.path)) {
            let has_bundle = group.iter().any(|unit| unit.file.imports().any(|import| *bundle == import.path));
            let names = group.iter().flat_map(|unit| carriers(unit, &is_moved));
            let names = names.chain(bundled.iter().copied().filter(|_| has_bundle)).unique().collect_vec();
            let exported = any_of(r"\.", names.iter().filter(|name| name.starts_with(char::is_uppercase)), r"\b")?;
            let (all, reaches) = (any_of(r"\b", &names, r"\b")?, self.reaching(service)?);
            let using = self.texts.iter().filter(|(path, text)| match path.starts_with(&format!("{service}/")) {
                true => all.is_match(text),
                false => !names.is_empty() && reaches.is_match(text) && exported.is_match(text),
            });
            paths.extend(using.map(|(path, _)| path));
        }
        paths.retain(|path| units.iter().all(|unit| unit.path != **path));
        units.extend(paths.into_iter().map(|path| self.code.unit(path)).collect::<Result<Vec<_>>>()?);
        Ok(units)
    }

    /// Matches a file that imports from a service, or takes its field of the provider's client.
    fn reaching(&self, service: &str) -> Result<Regex> {
        let (module, prefix) = (&self.code.module, format!("{}/{service}", self.code.module));
        let fields = self.program.fields(&Type::named(&format!("{module}/internal/clients"), "Client"));
        let fields = fields.unwrap_or_default();
        // A field may hold an SDK's bundle itself.
        let is_its = |of: &Symbol| {
            folder_of(&of.package) == prefix || (service == "internal/clients" && !of.package.starts_with(module))
        };
        let own = fields.iter().filter(|field| field.of.symbol().is_some_and(is_its));
        let imported = Some(prefix.clone()).filter(|_| service != "internal/clients");
        any_of("", own.map(|field| format!(".{}", field.name)).chain(imported), r"\b")
    }
}

/// The fields and functions through which a file hands values of moved types to others.
fn carriers<'u>(unit: &'u Unit, is_moved: &dyn Fn(&str, &str) -> bool) -> Vec<&'u str> {
    let imports = unit.file.imports().map(|import| (name_of(&import), import.path)).collect_vec();
    let has_moved = |of: Node| {
        let named =
            of.descendants().filter_map(|node| Some((node.field("package")?.text(), node.field("name")?.text())));
        named
            .cartesian_product(&imports)
            .any(|((qualifier, name), (own, path))| qualifier == own && is_moved(path, name))
    };
    let fields = unit.file.types().flat_map(|(_, definition)| definition.struct_fields());
    let fields = fields.filter(|field| has_moved(field.type_node)).map(|field| field.name);
    let functions = unit.file.functions().filter(|function| function.node.field("result").is_some_and(has_moved));
    fields.chain(functions.map(|function| function.name)).collect()
}
