//! What the functions do whose code is not run: Go's own, the SDKs', and the provider's plumbing.

use super::Machine;
use super::calls::Results;
use super::value::{ANY, Atom, Callable, Kind, Origin, Value};
use crate::azurerm::arguments::program::is_generated;
use crate::azurerm::arguments::{Flow, Lock, Phase};
use crate::azurerm::golang::code::{Expr, Symbol};

impl<'a> Machine<'a> {
    pub(super) fn library(
        &mut self,
        function: &'a Symbol,
        arguments: &[Value<'a>],
        written: &'a [Expr],
    ) -> Results<'a> {
        let (package, name) = (function.package.rsplit('/').next().unwrap_or_default(), function.name.as_str());
        let all = || arguments.iter().cloned().collect::<Value>();
        let result = match (package, name, arguments) {
            (_, "append", _) => all().with(Atom::List),
            (_, "len", [value]) => match value.only() {
                Some(Atom::Text(text)) if self.change.is_some() => Atom::Number(text.len().min(1) as i64).into(),
                _ => self.sources(value, Flow::Decides).with(Atom::Unknown),
            },
            (_, "delete", [map, key]) => self.delete(map, key),
            ("maps", "Copy", [to, from]) => self.copy(to, from),
            ("fmt", "Errorf", _) | ("errors", "New", _) => Atom::Error.into(),
            ("fmt", "Sprintf", [template, values @ ..]) => {
                self.format(template.texts().next().unwrap_or_default(), values)
            }
            ("log", ..) => Value::unknown(),
            // The provider as it is by default, with no feature switched on.
            ("os", "Getenv", _) => Atom::Text("").into(),
            ("strings", "EqualFold", [left, right]) => self.equal(left, right),
            ("json", "Unmarshal", [text, _]) => {
                let text = self.sources(text, Flow::Derived);
                written.get(1).into_iter().for_each(|target| self.assign(target, text.clone(), false));
                Value::unknown()
            }
            ("locks", ..) => self.lock(name, arguments),
            (_, "ImportAsExistsError" | "ImportAsExistsAssociationError", _) => self.refuse_existing(),
            (_, "GetWriteOnly", [_, key, ..]) => self.get(key),
            (_, "ForceNewIf" | "ForceNewIfChange", [key, predicate]) => {
                self.callable(Callable::ForceNewIf { key: key.clone(), predicate: predicate.clone() }).into()
            }
            ("pluginsdk" | "schema", "NewSet", [_, items]) => items.clone(),
            ("validation", "StringInSlice", [values, _]) => values.clone().with(Atom::Name(function)),
            ("pointer" | "to" | "customdiff" | "validation", ..) | (_, "DefaultTimeout", _) => all(),
            ("slices" | "maps", "Clone" | "Concat" | "Compact", _) | ("time", "Duration", _) => all(),
            ("pluginsdk", ..) if name.starts_with("Custom") || name.ends_with("Shim") => all(),
            _ if self.phase.is_none() && (package == "validate" || name.starts_with("Validate")) => {
                all().with(Atom::Name(function))
            }
            _ if is_generated(function) => self.generated(function, arguments),
            _ => self.opaque(arguments),
        };
        vec![result]
    }

    fn opaque(&mut self, arguments: &[Value<'a>]) -> Value<'a> {
        // Such as the function that a retry is given.
        if self.phase.is_some() {
            for function in arguments {
                let changed = self.branch(Value::default(), |this| drop(this.call_value(function, &[])));
                self.join(changed);
            }
        }
        self.derived(arguments)
    }

    fn delete(&mut self, map: &Value<'a>, key: &Value<'a>) -> Value<'a> {
        if let (Some(Atom::Object(map)), Some(Atom::Text(key)), []) = (map.only(), key.only(), &self.branches[..]) {
            self.objects[map].fields.retain(|(name, _)| *name != key);
        }
        Value::unknown()
    }

    fn copy(&mut self, to: &Value<'a>, from: &Value<'a>) -> Value<'a> {
        let entries: Vec<_> = from.objects().flat_map(|map| self.objects[map].fields.clone()).collect();
        for (map, (name, value)) in itertools::iproduct!(to.objects(), &entries) {
            self.objects[map].field_mut(name).merge(value);
        }
        Value::unknown()
    }

    /// A function of an SDK: it makes a client or an ID, or converts to an enum.
    fn generated(&mut self, function: &'a Symbol, arguments: &[Value<'a>]) -> Value<'a> {
        let name = function.name.trim_end_matches("WithBaseURI").trim_end_matches("Insensitively");
        let id = |prefix: &str| Some(format!("{}Id", name.strip_prefix(prefix)?.strip_suffix("ID")?));
        if let Some(client) = name.strip_prefix("New").filter(|client| client.ends_with("Client")) {
            return Atom::Handle(self.sibling(function, client.to_owned())).into();
        }
        let Some(symbol) = id("New").or_else(|| id("Parse")).map(|id| self.sibling(function, id)) else {
            return if let [converted] = arguments { converted.clone() } else { self.derived(arguments) };
        };
        let object = self.object(Kind::Id(symbol), Origin::Built);
        self.objects[object].fields = match self.program.structure(symbol).filter(|_| name.starts_with("New")) {
            Some(id) => id.fields.iter().map(|field| field.name.as_str()).zip(arguments.iter().cloned()).collect(),
            None => vec![(ANY, self.derived(arguments))],
        };
        Atom::Object(object).into()
    }

    fn lock(&mut self, function: &str, arguments: &[Value<'a>]) -> Value<'a> {
        let locks: Vec<_> = match (function, arguments) {
            _ if self.phase != Some(Phase::Create) => Vec::new(),
            ("ByName", [_, resource]) => resource.texts().map(|name| Lock::Resource(name.to_owned())).collect(),
            ("ByID", [id]) => {
                let typed = id.atoms().filter_map(|atom| if let Atom::Id(symbol) = atom { Some(symbol) } else { None });
                let types: Vec<_> =
                    typed.filter_map(|symbol| self.program.type_of_id(symbol)).map(Lock::Type).collect();
                if types.is_empty() { vec![Lock::Arguments(id.arguments().collect())] } else { types }
            }
            _ => Vec::new(),
        };
        self.found.locks.extend(locks);
        Value::unknown()
    }

    pub(super) fn refuse_existing(&mut self) -> Value<'a> {
        self.found.refuses_existing = true;
        Value::unknown()
    }
}
