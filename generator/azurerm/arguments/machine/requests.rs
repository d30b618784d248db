//! Azure's side: what a call of an SDK's client sends, and what it gets back.

use itertools::Itertools;

use super::Machine;
use super::calls::Results;
use super::objects::collections;
use super::value::{ANY, Atom, Kind, Origin, Value, WHOLE};
use crate::azurerm::arguments::program::{Endpoint, is_generated};
use crate::azurerm::arguments::{Flow, Link, Phase, ROOT, Request, Target, UrlPart};
use crate::azurerm::golang::code::Symbol;
use crate::spec::model::{Method, PropertyPath, Step, TypeName};

/// A request's body, while it is walked.
struct Body<'a> {
    endpoint: &'a Endpoint,
    /// The objects around the present one.
    open: Vec<usize>,
    /// The outermost map or free-form JSON among them.
    container: Option<PropertyPath>,
}

impl<'a> Machine<'a> {
    pub(super) fn request(&mut self, client: &'a Symbol, method: &str, arguments: &[Value<'a>]) -> Results<'a> {
        let (Some(endpoint), Some(phase)) = (self.program.endpoint(client, method), self.phase) else {
            return vec![Value::unknown()];
        };
        if let Some(type_name) = self.type_of(endpoint).filter(|_| self.change.is_none()) {
            let request = Request { phase, verb: endpoint.verb, type_name, has_fixed_name: endpoint.has_fixed_name };
            if phase == Phase::Create && self.mapping.is_some_and(|mapping| request.type_name == mapping.type_name) {
                self.address(endpoint, arguments);
            }
            if matches!((phase, request.verb), (Phase::Create | Phase::Update, Method::Put | Method::Patch)) {
                let mut body = Body { endpoint, open: Vec::new(), container: None };
                let models = arguments.iter().flat_map(Value::objects).filter(|it| self.is_model(*it)).collect_vec();
                models.into_iter().for_each(|model| self.send_object(&mut body, model, &PropertyPath::default(), &[]));
                let bodies = arguments.iter().filter(|value| value.objects().any(|it| self.is_model(it))).collect_vec();
                bodies.into_iter().for_each(|body| self.note_body(endpoint, body));
            }
            self.found.requests.push(request);
        }
        if endpoint.reply.element().is_none() {
            return vec![Value::unknown()];
        }
        let reply = self.returned(endpoint, PropertyPath::default(), &endpoint.reply);
        if !endpoint.reply_in_model {
            return vec![reply];
        }
        let result = self.object(Kind::Map, Origin::Built);
        self.objects[result].fields.push(("Model", reply));
        vec![Atom::Object(result).into()]
    }

    fn is_model(&self, object: usize) -> bool {
        matches!(self.objects[object].kind, Kind::Struct(symbol) if is_generated(symbol))
    }

    pub(super) fn type_of(&self, endpoint: &Endpoint) -> Option<TypeName> {
        let own = self.mapping.filter(|mapping| endpoint.package == mapping.sdk_package);
        endpoint.type_name.clone().or_else(|| own.map(|mapping| mapping.type_name.clone()))
    }

    pub(super) fn target(&self, endpoint: &Endpoint, path: &PropertyPath) -> Option<Target> {
        Some(Target { type_name: self.type_of(endpoint)?, path: path.clone() }).filter(|_| !path.0.is_empty())
    }

    /// Notes the arguments that make the URL. The oldest SDK takes its parts one by one, and the others as an ID.
    fn address(&mut self, endpoint: &Endpoint, arguments: &[Value<'a>]) {
        let id = arguments.iter().flat_map(Value::objects).find(|it| matches!(self.objects[*it].kind, Kind::Id(_)));
        let parts = match id {
            Some(id) => self.objects[id].fields.clone(),
            None if endpoint.verb == Method::Get || endpoint.verb == Method::Put => {
                let parts = arguments.iter().skip(1).take_while(|part| part.objects().next().is_none());
                parts.filter(|part| part.only() != Some(Atom::Text(""))).map(|part| (WHOLE, part.clone())).collect()
            }
            None => return,
        };
        for (index, (field, part)) in parts.iter().enumerate().rev() {
            let is_name = index + 1 == parts.len() && *field != ANY && !endpoint.has_fixed_name;
            for argument in part.arguments() {
                let known = &mut self.found.arguments[argument];
                known.is_copied_to_url |= part.has(Atom::Argument(argument, Flow::Copied));
                known.url = known.url.max(Some(if is_name { UrlPart::Name } else { UrlPart::Scope }));
            }
        }
    }

    /// `collections` lie between the property at `path` and its members.
    fn send(&mut self, body: &mut Body<'a>, value: &Value<'a>, path: &PropertyPath, collections: &[Step]) {
        let collections = if collections.is_empty() && value.has(Atom::List) { &[Step::Item] } else { collections };
        for atom in value.atoms() {
            match atom {
                Atom::Argument(argument, flow) => {
                    self.link(argument, body.endpoint, path, flow);
                    let container = body.container.as_ref().filter(|_| flow > Flow::Decides);
                    let container = container.and_then(|container| self.target(body.endpoint, container));
                    self.found.arguments[argument].containers.extend(container);
                }
                Atom::Object(object) if !body.open.contains(&object) => {
                    self.deeper(|this| this.send_object(body, object, path, collections));
                }
                _ => {}
            }
        }
    }

    fn send_object(&mut self, body: &mut Body<'a>, object: usize, path: &PropertyPath, around: &[Step]) {
        let inside = |steps: &[Step]| PropertyPath([&path.0[..], steps].concat());
        let declared = self.objects[object].symbol().and_then(|symbol| self.program.structure(symbol));
        let (is_map, fields) = (self.objects[object].kind == Kind::Map, self.objects[object].fields.clone());
        body.open.push(object);
        for (name, value) in &fields {
            match declared.and_then(|declared| declared.field(name)) {
                _ if *name == WHOLE => self.send(body, value, path, around),
                _ if is_map => self.send_entry(body, name, value, path, around),
                Some(field) => match &field.json {
                    Some(json) => self.send(body, value, &inside(around).field(json), &collections(&field.of)),
                    None if field.embedded || self.marshals_itself(object) => self.send(body, value, path, around),
                    None => {}
                },
                None => {}
            }
        }
        body.open.pop();
        let mut members = declared.iter().flat_map(|declared| &declared.fields).filter(|field| field.json.is_some());
        if self.phase == Some(Phase::Create) && members.any(|field| self.objects[object].field(&field.name).is_none()) {
            self.found.partly_sent.extend(self.target(body.endpoint, path));
        }
    }

    /// One entry of a map, or of free-form JSON.
    fn send_entry(&mut self, body: &mut Body<'a>, key: &str, value: &Value<'a>, path: &PropertyPath, around: &[Step]) {
        let map = PropertyPath([&path.0[..], around.strip_suffix(&[Step::MapValue]).unwrap_or(around)].concat());
        let holds_maps = value.objects().any(|item| self.objects[item].kind == Kind::Map);
        // A constant key of a map of models is an example of any key.
        let holds_models = !around.is_empty() && value.objects().any(|item| self.is_model(item));
        if holds_models || (key == ANY && !holds_maps) {
            return self.send(body, value, path, if around.is_empty() { &[Step::MapValue] } else { around });
        }
        let outer = body.container.clone();
        body.container.get_or_insert_with(|| path.clone());
        self.send(body, value, &if key == ANY { map.join(Step::MapValue) } else { map.field(key) }, &[]);
        body.container = outer;
    }

    fn link(&mut self, argument: usize, endpoint: &Endpoint, path: &PropertyPath, flow: Flow) {
        let (Some(target), Some(phase)) = (self.target(endpoint, path), self.phase) else { return };
        let (link, links) = (Link { target, phase, flow }, &mut self.found.arguments[argument].links);
        if argument != ROOT && !links.contains(&link) {
            links.push(link);
        }
    }

    pub(super) fn link_reply(&mut self, argument: usize, place: usize, flow: Flow) {
        let (endpoint, path) = (self.places[place].endpoint, self.places[place].path.clone());
        self.link(argument, endpoint, &path, flow);
    }

    /// The place of a reply that an atom is, unchanged.
    fn place_of(&self, atom: Atom) -> Option<usize> {
        match atom {
            Atom::Returned(place, Flow::Copied) => Some(place),
            Atom::Object(object) => {
                if let Origin::Returned(place) = self.objects[object].origin {
                    Some(place)
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    /// Notes a reply's list to which a create adds an item of its own.
    pub(super) fn note_extension(&mut self, value: &Value<'a>) {
        if self.phase != Some(Phase::Create) || !value.has(Atom::List) {
            return;
        }
        let (old, new): (Vec<_>, Vec<_>) = value.atoms().partition(|atom| self.place_of(*atom).is_some());
        if !old.is_empty() && self.sources(&Value::from_iter(new), Flow::Derived).arguments().next().is_some() {
            let places = old.into_iter().filter_map(|atom| self.place_of(atom)).map(|place| &self.places[place]);
            let lists = places.filter(|place| place.collections == [Step::Item]);
            let lists = lists.filter_map(|place| self.target(place.endpoint, &place.path)).collect_vec();
            self.found.extended.extend(lists);
        }
    }

    /// Notes a property of a reply by which the resource recognises what is its own.
    pub(super) fn note_comparison(&mut self, property: &Value<'a>, other: &Value<'a>) {
        if other.has(Atom::OwnId) || other.arguments().next().is_some() {
            for atom in property.atoms() {
                if let Atom::Returned(place, Flow::Copied | Flow::Derived) = atom {
                    self.found.compared.extend(self.target(self.places[place].endpoint, &self.places[place].path));
                }
            }
        }
    }
}
