//! What each package, operation, type, field and constant in use has become in the new version.
//!
//! Names are the last resort. Operations are matched by their requests, which pairs the types of their bodies and
//! replies. Fields are matched by their JSON names, which pairs further types, and constants by their values.

use std::collections::{BTreeMap, BTreeSet};

use arcstr::ArcStr;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::operations::{Operation, Operations, common_ids, group_of, is_legacy};
use super::source::folder_of;
use super::target::{Route, anchor};
use crate::azurerm::checkout::Mapping;
use crate::azurerm::golang::types::{Checked, Declaration, Field, Program, Symbol, Type};
use crate::azurerm::sdk::{MODULE, Package};

/// The names that the SDK makes from a type's: what comes before it, what it drops of it, and what comes after.
const DERIVED: [(&str, &str, &str); 11] = [
    ("PossibleValuesFor", "", ""),
    ("New", "", "WithBaseURI"),
    ("Default", "", ""),
    ("New", "Id", "ID"),
    ("Parse", "Id", "ID"),
    ("Parse", "Id", "IDInsensitively"),
    ("Validate", "Id", "ID"),
    ("Unmarshal", "", "Implementation"),
    ("Base", "", "Impl"),
    ("Raw", "", "Impl"),
    ("", "", "OperationPredicate"),
];

pub struct Counterparts<'p> {
    pub operations: &'p Operations<'p>,
    pub program: &'p Program<'p>,
    pub route: &'p Route,
    /// The new import path for each of go-azure-sdk's that moves.
    pub packages: BTreeMap<ArcStr, ArcStr>,
    calls: FxHashMap<Operation, Operation>,
    /// One type may have become several, such as one for PUT and one for PATCH.
    types: FxHashMap<Symbol, Vec<Type>>,
}

impl<'p> Counterparts<'p> {
    pub fn new(operations: &'p Operations<'p>, route: &'p Route, moving: &BTreeSet<ArcStr>, code: &[Checked]) -> Self {
        let (packages, calls, types) = Default::default();
        let mut this = Self { operations, program: operations.program, route, packages, calls, types };
        let selections = || code.iter().flat_map(|checked| &checked.selections);
        let is_moving = |it: &Symbol| {
            if is_legacy(&it.package) { route.clients.contains(it) } else { moving.contains(&it.package) }
        };
        let called = selections().filter(|it| is_moving(&it.owner)).filter_map(|it| operations.called(it));
        let called = std::iter::once(route.anchor.clone()).chain(called.map(|(it, _)| it)).unique().collect_vec();
        let mentioned = code.iter().flat_map(|checked| &checked.mentions).map(|mention| &mention.symbol);
        let mentioned = mentioned.filter(|symbol| moving.contains(&symbol.package)).unique().collect_vec();

        let held = selections().filter_map(|selection| selection.member.of.symbol()).filter(|it| is_moving(it));
        let clients = called.iter().map(|operation| &operation.client).chain(held).chain(mentioned.iter().copied());
        let place = |it: &&Symbol| if is_legacy(&it.package) { it.name.clone() } else { it.package.to_string() };
        for user in clients.filter(|it| is_moving(it)).unique_by(place) {
            let own = called.iter().filter(|operation| place(&&operation.client) == place(&user)).collect_vec();
            this.choose_package(user, &own);
        }

        let through = selections().flat_map(|selection| &selection.through).map(|(owner, field)| (owner, &*field.name));
        let used: FxHashSet<_> = selections().map(|it| (&it.owner, &*it.member.name)).chain(through).collect();
        let is_used = |owner: &Symbol, field: &str| used.contains(&(owner, field));
        let mut seen = FxHashSet::default();
        let calls = called.iter().filter_map(|old| Some((old.clone(), this.calls.get(old)?.clone()))).collect_vec();
        // Where a type is in several of the new packages, the one beside its client counts first.
        let calls =
            calls.into_iter().sorted_by_key(|(old, new)| this.client(&old.client).as_ref() != Some(&new.client));
        let roots = calls.flat_map(|(old, new)| this.roots(&old, &new)).collect_vec();
        roots.iter().for_each(|(old, new)| this.pair(old, new, &is_used, &mut seen));

        let owners =
            selections().map(|selection| &selection.owner).filter(|it| this.packages.contains_key(&it.package));
        let wanted = mentioned.iter().filter_map(|symbol| this.subject(symbol)).chain(owners.cloned());
        for old in wanted.filter(|it| !is_legacy(&it.package)).unique().collect_vec() {
            if this.types.contains_key(&old) {
                continue;
            }
            match this.guess(&old) {
                Some(new) => this.pair(&Type::Named(old), &Type::Named(new), &is_used, &mut seen),
                // It may be the type of a field that the code doesn't name.
                None => this.adopt(&old, &roots),
            }
        }
        this
    }

    /// Finds the package that has most of the operations in use, and each of those operations.
    fn choose_package(&mut self, user: &Symbol, called: &[&Operation]) {
        let (operations, folder) = (self.operations, &self.route.folder);
        if user.package == folder_of(&self.route.anchor.client.package) {
            self.packages.insert(user.package.clone(), format!("{MODULE}/{folder}").into());
            return;
        }
        let same = format!("{MODULE}/{folder}/{}", group_of(user));
        let candidates = operations.packages(folder, &group_of(user));
        let all = if called.is_empty() && !self.program.has(&same) { operations.of(&user.package) } else { [].into() };
        let sought = called.iter().copied().chain(all.iter()).collect_vec();
        let score = |package: &String| {
            let found = sought.iter().filter(|old| operations.like(package, old).is_some()).collect_vec();
            (found.contains(&&&self.route.anchor), found.len())
        };
        let whole = candidates.iter().find(|package| score(package).1 == sought.len());
        let best = whole.or_else(|| candidates.iter().rev().max_by_key(|it| score(it)).filter(|it| score(it).1 > 0));
        let best = best.unwrap_or(&same);
        for old in called {
            let new = std::iter::once(best).chain(&candidates).find_map(|package| operations.like(package, old));
            // Only the spelling of a parameter's place may have changed.
            let new = new
                .or_else(|| operations.of(best).iter().find(|it| it.name == old.name && it.verb == old.verb).cloned());
            self.calls.extend(new.map(|new| ((*old).clone(), new)));
        }
        let client = |package: &str| operations.of(package).first().map(|operation| operation.client.clone());
        let old = if is_legacy(&user.package) { Some(user.clone()) } else { client(&user.package) };
        self.types.extend(old.zip(client(best)).map(|(old, new)| (old, vec![Type::Named(new)])));
        self.packages.extend((!is_legacy(&user.package)).then(|| (user.package.clone(), best.into())));
    }

    /// The types that two operations take and give.
    fn roots(&self, old: &Operation, new: &Operation) -> Vec<(Type, Type)> {
        let mut roots = Vec::new();
        for ending in ["", "CompleteMatchingPredicate"] {
            let Some((from, to)) = self.operations.signature(old, ending).zip(self.operations.signature(new, ending))
            else {
                continue;
            };
            let body = from
                .parameters
                .iter()
                .find(|it| it.of.symbol().map(|it| &it.name) == old.body.as_ref() && old.body.is_some());
            for parameter in &to.parameters {
                let same = from.parameters.iter().find(|it| it.name == parameter.name);
                let former = if parameter.name == "input" { same.or(body) } else { same };
                roots.extend(former.map(|former| (former.of.clone(), parameter.of.clone())));
            }
            let Some((before, after)) = from.results.first().zip(to.results.first()) else { continue };
            let field = |of: &Type, name: &str| self.program.fields(of)?.iter().find(|it| it.name == name).cloned();
            match is_legacy(&old.client.package) {
                false => roots.push((before.clone(), after.clone())),
                true => {
                    roots.extend(field(before, "Response").and(field(after, "Model")).map(|it| (before.clone(), it.of)))
                }
            }
        }
        roots
    }

    fn pair(
        &mut self,
        old: &Type,
        new: &Type,
        follows: &dyn Fn(&Symbol, &str) -> bool,
        seen: &mut FxHashSet<(Symbol, Type)>,
    ) {
        let Type::Named(symbol) = old.core() else { return };
        let is_sdk = is_legacy(&symbol.package) || self.packages.contains_key(&symbol.package);
        // A list that has become paged gives its items, without the struct around them.
        let items = self.program.fields(old).and_then(|all| all.iter().find(|it| it.name == "Value").cloned());
        let items = items.filter(|it| matches!((it.of.pointee(), new.pointee()), (Type::Slice(_), Type::Slice(_))));
        let target = if items.is_some() { new.pointee() } else { new.core() };
        if !is_sdk
            || !(items.is_some() || self.is_alike(symbol, target))
            || !seen.insert((symbol.clone(), target.clone()))
        {
            return;
        }
        self.types.entry(symbol.clone()).or_default().push(target.clone());
        if let Some(items) = items {
            return self.pair(&items.of, new, follows, seen);
        }
        for field in self.program.fields(old.core()).unwrap_or_default().iter().filter(|it| follows(symbol, &it.name)) {
            if let Some(found) = self.field_in(symbol, field, target) {
                self.pair(&field.of, &found.of, follows, seen);
            }
        }
        let variants = self
            .variants(symbol)
            .into_iter()
            .cartesian_product(target.symbol().map_or(Vec::new(), |it| self.variants(it)));
        for ((_, old), (_, new)) in variants.filter(|((a, _), (b, _))| a.eq_ignore_ascii_case(b)).collect_vec() {
            self.pair(&old, &new, follows, seen);
        }
    }

    fn is_alike(&self, old: &Symbol, new: &Type) -> bool {
        let format = |it: &Symbol| self.id_format(it).map(|format| format.to_lowercase());
        let named = Type::Named(old.clone());
        match (self.program.underlying(&named), self.program.underlying(new)) {
            (Type::Struct(_), Type::Struct(_)) => format(old) == new.symbol().and_then(format),
            (Type::Interface(_), Type::Interface(methods)) => !methods.is_empty(),
            _ => self.program.class(&named).is_some() && self.program.class(&named) == self.program.class(new),
        }
    }

    /// The members of a union, by the values of its discriminator.
    fn variants(&self, union: &Symbol) -> Vec<(String, Type)> {
        let is_union = matches!(self.program.underlying(&Type::Named(union.clone())), Type::Interface(_));
        let path = union.package.strip_prefix(MODULE).filter(|_| is_union).map(|path| path.trim_start_matches('/'));
        let model = path.and_then(|path| Package::open(self.operations.sdk, path).ok()?.model(&union.name));
        let variants = model.and_then(|model| model.variants).into_iter().flat_map(|(_, variants)| variants);
        variants.map(|(value, name)| (value, Type::named(&union.package, &name))).collect()
    }

    /// Pairs one type by following every field, and leaves all others as they are.
    fn adopt(&mut self, old: &Symbol, roots: &[(Type, Type)]) {
        let (known, mut seen) = (self.types.clone(), FxHashSet::default());
        let own = roots.iter().filter(|(root, _)| root.core().symbol().is_some_and(|it| it.package == old.package));
        own.for_each(|(old, new)| self.pair(old, new, &|_, _| true, &mut seen));
        let found = std::mem::replace(&mut self.types, known).remove(old);
        self.types.extend(found.map(|found| (old.clone(), found)));
    }

    /// For a type that no operation leads to: an ID of the same form, else the same name.
    fn guess(&self, old: &Symbol) -> Option<Symbol> {
        let home = self.packages.get(&old.package)?;
        let others = self.operations.packages(&self.route.folder, &group_of(old));
        let is_alike = |new: &Symbol| self.is_alike(old, &Type::Named(new.clone()));
        if self.id_format(old).is_some() {
            let mut packages = [home.to_string(), common_ids()].into_iter().chain(others);
            return packages.find_map(|it| {
                self.operations.ids(&it).into_iter().filter(is_alike).find_or_first(|id| id.name == old.name)
            });
        }
        let same = Symbol { package: home.clone(), name: old.name.clone() };
        let derived = || self.derived(old).and_then(|(_, new)| new);
        Some(same).filter(is_alike).or_else(derived).or_else(|| {
            let name = self.program.names(home, "").into_iter().find(|name| name.eq_ignore_ascii_case(&old.name))?;
            Some(Symbol { package: home.clone(), name }).filter(is_alike)
        })
    }

    pub fn id_format(&self, id: &Symbol) -> Option<String> {
        self.operations.id_format(&id.package, id.name.ends_with("Id").then_some(&id.name)?)
    }

    /// The type that a name of the SDK stands for, belongs to or is made from.
    pub fn subject(&self, symbol: &Symbol) -> Option<Symbol> {
        match self.program.get(symbol)? {
            Declaration::Type(_) | Declaration::Alias(_) => Some(symbol.clone()),
            Declaration::Value(of, _) => of.symbol().cloned(),
            Declaration::Function(_) => self.derived(symbol).map(|(subject, _)| subject),
        }
    }

    /// The type that a name is made from, and the name that is made likewise from its counterpart.
    pub fn derived(&self, symbol: &Symbol) -> Option<(Symbol, Option<Symbol>)> {
        DERIVED.into_iter().find_map(|(before, dropped, after)| {
            let name = format!("{}{dropped}", symbol.name.strip_prefix(before)?.strip_suffix(after)?);
            let subject = Symbol { package: symbol.package.clone(), name };
            self.program.get(&subject)?;
            let new = self.of(&subject).and_then(Type::symbol).and_then(|new| {
                let name = format!("{before}{}{after}", new.name.strip_suffix(dropped)?);
                Some(Symbol { package: new.package.clone(), name }).filter(|new| self.program.get(new).is_some())
            });
            Some((subject, new))
        })
    }

    /// Whether a type moves. Of the older SDKs' packages, only what the client leads to does.
    pub fn moves(&self, of: &Symbol) -> bool {
        self.packages.contains_key(&of.package) || self.types.contains_key(of)
    }

    pub fn of(&self, old: &Symbol) -> Option<&Type> {
        let home = |new: &&Type| new.symbol().is_some_and(|new| Some(&new.package) == self.packages.get(&old.package));
        let all = self.types.get(old)?;
        let same = all.iter().filter(home).find(|new| new.symbol().is_some_and(|new| new.name == old.name));
        same.or(all.first())
    }

    pub fn all_of(&self, old: &Symbol) -> &[Type] {
        self.types.get(old).map_or(&[], Vec::as_slice)
    }

    pub fn client(&self, old: &Symbol) -> Option<Symbol> {
        self.of(old)?.symbol().cloned()
    }

    pub fn operation(&self, old: &Operation) -> Option<&Operation> {
        self.calls.get(old)
    }

    /// What a field of `owner` is in the struct `new`.
    pub fn field_in(&self, owner: &Symbol, field: &Field, new: &Type) -> Option<Field> {
        let fields = self.program.fields(new)?;
        let found = if self.id_format(owner).is_some() {
            let own = self.program.fields(&Type::Named(owner.clone()))?;
            fields.get(own.iter().position(|other| other.name == field.name)?)
        } else if let Some(client) = field.of.symbol().filter(|it| folder_of(&it.package) == owner.package.as_str()) {
            let client = self.client(client)?;
            fields.iter().find(|other| other.of.symbol() == Some(&client))
        } else {
            same_field(field, &fields)
        };
        found.cloned()
    }

    /// A resource's mapping once its client has moved. `checked` is the file that writes it.
    pub fn mapping(&self, old: &Mapping, checked: &Checked) -> Option<Mapping> {
        let (operation, ending) = anchor(self.operations, checked, old)?;
        let new = self.operation(&operation)?;
        Some(Mapping {
            version: self.route.version.clone(),
            sdk_package: new.client.package.to_string(),
            method: Some(format!("{}{}", new.name, self.ending(&operation, new, ending))),
            model: old.model.as_ref().and(new.body.clone()),
            ..old.clone()
        })
    }

    /// The ending that the new method takes, where the caller has no use for the result.
    pub fn ending(&self, old: &Operation, new: &Operation, ending: &'static str) -> &'static str {
        let has = |operation, ending| self.operations.signature(operation, ending).is_some();
        match ending {
            "" if has(new, "ThenPoll") && !has(old, "ThenPoll") => "ThenPoll",
            _ if has(new, ending) => ending,
            _ => "",
        }
    }
}

/// The field with the same name in JSON, else in Go.
pub fn same_field<'f>(field: &Field, among: &'f [Field]) -> Option<&'f Field> {
    let json =
        |other: &&Field| other.tag("json").zip(field.tag("json")).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
    among.iter().find(json).or_else(|| among.iter().find(|other| other.name.eq_ignore_ascii_case(&field.name)))
}

/// An enum's constants, each with its value, in the order of their names.
pub fn constants(program: &Program, of: &Symbol) -> Vec<(Symbol, String)> {
    let prefix = if is_legacy(&of.package) { "enums" } else { "constants" };
    let names = program.names(&of.package, prefix).into_iter().map(|name| Symbol { package: of.package.clone(), name });
    let names = names.filter(|it| is_legacy(&it.package) || it.name.starts_with(&of.name));
    let values = names.filter_map(|symbol| match program.get(&symbol)? {
        Declaration::Value(own, value) if own.symbol() == Some(of) => Some((symbol, value?)),
        _ => None,
    });
    values.collect()
}
