//! The declarations that a resource's code can reach: the provider's own, and the SDKs'. Each is read once.

use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use arcstr::ArcStr;
use rustc_hash::FxHashMap;

use crate::azurerm::checkout::{Checkout, HELPERS, is_sdk};
use crate::azurerm::golang::code::{Func, Package, Struct, StructField, Symbol, Type};
use crate::azurerm::sdk::{self, GoType};
use crate::spec::model::{Method, TypeName};

pub struct Program<'c> {
    checkout: &'c Checkout,
    packages: Cache<ArcStr, Arc<Package>>,
    sdk_structs: Cache<Symbol, Option<Arc<Struct>>>,
    sdk_files: Cache<(ArcStr, String), FxHashMap<String, Arc<Struct>>>,
    constants: Cache<ArcStr, Vec<sdk::Constant>>,
    lacking: Cache<ArcStr, bool>,
    endpoints: Cache<(Symbol, String), Option<Endpoint>>,
}

/// What a method of an SDK's client sends and receives.
pub struct Endpoint {
    pub package: ArcStr,
    pub verb: Method,
    /// `None` where the caller gives the whole scope.
    pub type_name: Option<TypeName>,
    /// Its path ends in a name that the caller does not choose.
    pub has_fixed_name: bool,
    pub reply: Type,
    pub reply_in_model: bool,
}

impl<'c> Program<'c> {
    pub fn new(checkout: &'c Checkout) -> Self {
        Self {
            checkout,
            packages: Cache::new(),
            sdk_structs: Cache::new(),
            sdk_files: Cache::new(),
            constants: Cache::new(),
            lacking: Cache::new(),
            endpoints: Cache::new(),
        }
    }

    pub fn package(&self, path: &ArcStr) -> &Package {
        self.packages.get(path, || self.checkout.code(path))
    }

    pub fn method(&self, owner: &Symbol, name: &str) -> Option<&Func> {
        if is_generated(owner) {
            return None;
        }
        self.package(&owner.package).methods.get(&owner.name)?.get(name)
    }

    pub fn structure(&self, symbol: &Symbol) -> Option<&Struct> {
        // The client that bundles an SDK's clients is read with the provider's code.
        if !is_generated(symbol) || symbol.name == "Client" {
            let package = self.package(&symbol.package);
            let symbol = package.synonyms.get(&symbol.name).unwrap_or(symbol);
            return self.package(&symbol.package).structs.get(&symbol.name);
        }
        let find = || {
            let package = self.sdk(&symbol.package);
            let mut files = package.files_of(&symbol.name).into_iter();
            files.find_map(|file| self.sdk_file(&package, &symbol.package, file).get(&symbol.name).cloned())
        };
        self.sdk_structs.get(symbol, find).as_deref()
    }

    fn sdk(&self, path: &str) -> sdk::Package {
        sdk::Package::vendored(self.checkout.root(), path)
    }

    fn sdk_file(&self, package: &sdk::Package, path: &ArcStr, file: String) -> &FxHashMap<String, Arc<Struct>> {
        let field = |member: sdk::Member| StructField {
            name: member.name.into(),
            embedded: member.embedded,
            of: type_of(path, &member.go_type),
            json: member.json.map(Into::into),
            tfschema: None,
        };
        let key = (path.clone(), file);
        self.sdk_files.get(&key, || {
            let structs = package.structs(&key.1).into_iter();
            structs
                .map(|(name, all)| (name, Arc::new(Struct { fields: all.into_iter().map(field).collect() })))
                .collect()
        })
    }

    /// The value of an SDK's constant.
    pub fn constant(&self, symbol: &Symbol) -> Option<&str> {
        self.constants(symbol).iter().find(|constant| constant.name == symbol.name).map(|found| found.value.as_str())
    }

    /// The values of an SDK's enum.
    pub fn values_of(&self, symbol: &Symbol) -> impl Iterator<Item = &str> {
        let constants = self.constants(symbol).iter();
        constants.filter(|constant| constant.of == symbol.name).map(|constant| constant.value.as_str())
    }

    fn constants(&self, beside: &Symbol) -> &[sdk::Constant] {
        match is_sdk(&beside.package) {
            true => self.constants.get(&beside.package, || self.sdk(&beside.package).constants()),
            false => &[],
        }
    }

    pub fn lacks_models(&self, package: &ArcStr) -> bool {
        *self.lacking.get(package, || !self.sdk(package).has_models())
    }

    pub fn endpoint(&self, client: &Symbol, method: &str) -> Option<&Endpoint> {
        let read = || {
            let package = self.sdk(&client.package);
            let request = package.request(&client.name, method).filter(|request| !request.has_own_host)?;
            let path = package.path_of(&request, self.checkout.root());
            let reply = package.reply(&client.name, method).filter(|_| request.verb == Some(Method::Get));
            Some(Endpoint {
                package: client.package.clone(),
                verb: request.verb?,
                type_name: path.as_deref().and_then(TypeName::of_id),
                has_fixed_name: !request.path.is_empty() && !request.path.ends_with('}'),
                reply: reply.as_ref().map_or(Type::Other, |reply| type_of(&client.package, &reply.body)),
                reply_in_model: reply.is_some_and(|reply| reply.in_model),
            })
        };
        self.endpoints.get(&(client.clone(), method.to_owned()), read).as_ref()
    }

    /// The ARM type that one of the SDK's ID types stands for.
    pub fn type_of_id(&self, id: &Symbol) -> Option<TypeName> {
        TypeName::of_id(&self.sdk(&id.package).id_path(&id.name)?)
    }
}

/// Whether a name lies in an SDK, or among the IDs that the SDK's packages share.
pub fn is_generated(symbol: &Symbol) -> bool {
    is_sdk(&symbol.package) || symbol.package.ends_with("/commonids")
}

fn type_of(package: &ArcStr, go_type: &GoType) -> Type {
    match go_type {
        GoType::Builtin(_) => Type::Other,
        GoType::Local(name) => Type::Named(Symbol { package: package.clone(), name: name.clone() }),
        GoType::Shared(name) => name.split_once('.').map_or(Type::Other, |(helper, name)| {
            Type::Named(Symbol { package: format!("{HELPERS}{helper}").into(), name: name.to_owned() })
        }),
        GoType::Pointer(inner) => type_of(package, inner),
        GoType::Slice(item) => Type::List(type_of(package, item).into()),
        GoType::Map(item) => Type::Map(type_of(package, item).into()),
    }
}

/// A map that only grows, and so can lend its values to many threads.
struct Cache<K, V> {
    places: Mutex<FxHashMap<K, usize>>,
    values: boxcar::Vec<V>,
}

impl<K: Clone + Eq + Hash, V> Cache<K, V> {
    fn new() -> Self {
        Self { places: Mutex::default(), values: boxcar::Vec::new() }
    }

    fn get(&self, key: &K, make: impl FnOnce() -> V) -> &V {
        let places = || self.places.lock().unwrap_or_else(PoisonError::into_inner);
        let known = places().get(key).copied();
        let place = known.unwrap_or_else(|| {
            let made = self.values.push(make());
            *places().entry(key.clone()).or_insert(made)
        });
        &self.values[place]
    }
}
