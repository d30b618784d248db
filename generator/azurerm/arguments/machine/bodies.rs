//! Which properties of a request's body the code gives a value, whether or not an argument is behind it.

use super::Machine;
use super::objects::collections;
use super::value::{Atom, Kind, Value, WHOLE};
use crate::azurerm::arguments::program::Endpoint;
use crate::azurerm::arguments::{Flow, Model, Target};
use crate::azurerm::golang::code::{StructField, Symbol};
use crate::spec::model::{Method, PropertyPath, TypeName};

struct Body {
    type_name: TypeName,
    is_put: bool,
    /// The objects around the present one.
    open: Vec<usize>,
}

impl Body {
    fn at(&self, path: &PropertyPath) -> Target {
        Target { type_name: self.type_name.clone(), path: path.clone() }
    }
}

impl<'a> Machine<'a> {
    pub(super) fn note_body(&mut self, endpoint: &Endpoint, value: &Value<'a>) {
        let Some(type_name) = self.type_of(endpoint) else { return };
        let mut body = Body { type_name, is_put: endpoint.verb == Method::Put, open: Vec::new() };
        let root = PropertyPath::default();
        self.note_objects(&mut body, value, &root);
        if value.arguments().next().is_some() {
            self.found.sent.entry(body.at(&root)).or_default().is_raw = true;
        }
    }

    /// Whether the code gives a value to anything in the objects that `value` may be.
    fn note_objects(&mut self, body: &mut Body, value: &Value<'a>, path: &PropertyPath) -> bool {
        let mut is_set = false;
        for object in value.objects() {
            if !body.open.contains(&object) {
                body.open.push(object);
                is_set |= self.deeper(|this| this.note_object(body, object, path));
                body.open.pop();
            }
        }
        is_set
    }

    fn note_object(&mut self, body: &mut Body, object: usize, path: &PropertyPath) -> bool {
        let symbol = self.objects[object].symbol();
        let declared = symbol.and_then(|symbol| self.program.structure(symbol));
        let is_plain = self.objects[object].kind == Kind::Map || self.marshals_itself(object);
        let (mut set, mut has_more) = (Vec::new(), false);
        for (name, value) in self.objects[object].fields.clone() {
            match declared.and_then(|declared| declared.field(name)) {
                Some(field @ StructField { json: Some(json), .. }) => {
                    set.extend(self.note_member(body, field, &value, &path.field(json)).then_some(json.as_str()));
                }
                field if is_plain || name == WHOLE || field.is_some_and(|field| field.embedded) => {
                    has_more |= self.note_objects(body, &value, path) || self.is_own(body, &value, path);
                }
                _ => {}
            }
        }
        // With its ID alone, it only refers to another resource.
        let is_filled = path.0.is_empty() || !(set.is_empty() || set == ["id"]);
        if let Some(symbol) = symbol.filter(|_| body.is_put && is_filled) {
            self.note_model(body, symbol, path);
            let mut fields = declared.iter().flat_map(|declared| &declared.fields);
            let envelope = fields.find(|field| field.json.as_deref() == Some("properties"));
            if let Some(inner) = envelope.and_then(|field| field.of.element()) {
                self.note_model(body, inner, &path.field("properties"));
            }
        }
        has_more || !set.is_empty()
    }

    fn note_member(&mut self, body: &mut Body, field: &StructField, value: &Value<'a>, path: &PropertyPath) -> bool {
        let inside = PropertyPath([&path.0[..], &collections(&field.of)].concat());
        if !self.note_objects(body, value, &inside) && !self.is_own(body, value, path) {
            return false;
        }
        let constants: Vec<_> = value.atoms().filter_map(|atom| self.text_of(atom)).collect();
        let sent = self.found.sent.entry(body.at(path)).or_default();
        sent.is_raw |= value.arguments().next().is_some();
        for constant in constants {
            if !sent.constants.iter().any(|known| known == constant) {
                sent.constants.push(constant.to_owned());
            }
        }
        if let Some(symbol) = field.of.element().filter(|_| sent.listed.is_empty() && value.objects().next().is_none())
        {
            sent.listed = self.program.values_of(symbol).map(str::to_owned).collect();
        }
        true
    }

    /// Whether a value is more than nothing, and more than the same property of a reply.
    fn is_own(&self, body: &Body, value: &Value<'a>, path: &PropertyPath) -> bool {
        let is_echo = |place: usize| {
            let place = &self.places[place];
            place.path == *path && self.type_of(place.endpoint).as_ref() == Some(&body.type_name)
        };
        let has_source = value.atoms().any(|atom| matches!(atom, Atom::Returned(..) | Atom::Object(_)));
        value.atoms().any(|atom| match atom {
            Atom::Nil | Atom::List | Atom::Error | Atom::Object(_) | Atom::Function(_) | Atom::Handle(_) => false,
            Atom::Unknown => !has_source,
            Atom::Returned(place, flow) => flow > Flow::Decides && !is_echo(place),
            _ => true,
        })
    }

    fn note_model(&mut self, body: &Body, symbol: &Symbol, path: &PropertyPath) {
        let Some(declared) = self.program.structure(symbol) else { return };
        let members = || declared.fields.iter().filter_map(|field| field.json.clone());
        let target = body.at(path);
        let is_known = self.found.models.iter().any(|known| known.symbol == *symbol && known.target == target);
        if !is_known && members().next().is_some() {
            self.found.models.push(Model { target, symbol: symbol.clone(), members: members().collect() });
        }
    }
}
