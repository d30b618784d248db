//! Turns the properties of an object into attributes.

use std::sync::Arc;

use serde_json::{Value, json};

use super::body::{PROPERTIES, Place, Walker, relative};
use super::draft::{Draft, Rank};
use super::keys::KeySite;
use super::union::{Union, in_variant};
use super::{Attribute, NoteKind, Presence, Type, names, values};
use crate::model::{Property, PropertyPath, Step};

/// A property of a request, a reply or both.
struct Member<'a> {
    property: &'a Property,
    /// The same in a reply, where that has another schema.
    reply: Option<&'a Property>,
    computed: bool,
    unreturned: bool,
}

impl<'a> Walker<'a> {
    /// Adds all that the object at `place` has. A union's shared properties stand beside its variants.
    pub(super) fn members(&mut self, place: &Place, draft: &mut Draft) {
        let api = self.bodies.api;
        let schema = &api[place.schema];
        self.ancestors.push(place.schema);
        if let Some(union) = Union::of(api, place) {
            self.properties(place, draft, |name| union.shares(name));
            self.variants(place, &union, draft);
        } else {
            self.properties(place, draft, |_| true);
        }
        if schema.as_object().is_some_and(|object| object.additional.is_some()) {
            let detail = "the object takes members beyond those that it names";
            self.findings.note(NoteKind::ExtraProperties, &place.path, &schema.origin, detail);
            if !place.computed && place.path.0.len() > place.base {
                self.findings.preserve(&place.path);
            }
        }
        self.ancestors.pop();
    }

    /// Adds the blocks of the keys that belong to the object at `place`.
    pub(super) fn key_blocks(&mut self, place: &Place, draft: &mut Draft) {
        for site in self.keys.iter().filter(|site| !place.computed && site.host == place.path) {
            if let Some(block) = self.key_block(site, place) {
                draft.attributes.push((Rank::Standard, block));
                self.placed_keys.push(site.form.main_path().clone());
            }
        }
    }

    pub(super) fn properties(&mut self, place: &Place, draft: &mut Draft, wanted: impl Fn(&str) -> bool) {
        let api = self.bodies.api;
        let (schema, reply) = (&api[place.schema], place.reply.map(|reply| &api[reply]));
        let reply = reply.filter(|reply| !reply.properties().is_empty());
        let written = schema.properties().iter().map(|property| {
            let answered = reply
                .and_then(|reply| reply.property(&property.name).or_else(|| in_variant(api, reply, &property.name)));
            let unreturned = property.is_write_only() || (reply.is_some() && answered.is_none());
            Member { property, reply: answered, computed: place.computed || property.read_only, unreturned }
        });
        let is_written = |name| schema.property(name).or_else(|| in_variant(api, schema, name)).is_some();
        let answered = reply.iter().flat_map(|reply| reply.properties()).filter(|extra| !is_written(&extra.name));
        let answered = answered.map(|property| Member { property, reply: None, computed: true, unreturned: false });
        for member in written.chain(answered).filter(|member| wanted(&member.property.name)) {
            if !self.spend() {
                return;
            }
            self.member(place, &member, draft);
        }
    }

    pub(super) fn spend(&mut self) -> bool {
        self.budget = self.budget.saturating_sub(1);
        self.budget > 0
    }

    fn member(&mut self, owner: &Place, member: &Member<'a>, draft: &mut Draft) {
        let property = member.property;
        let mut place =
            owner.inner(Step::Field(property.name.clone()), property.schema, member.reply.map(|reply| reply.schema));
        let path = relative(&place.path, owner.base);
        if self.usage.omits(&place.path) {
            if !member.computed {
                self.findings.preserve(&place.path);
            }
            return;
        }
        let is_identity =
            |identity: &PropertyPath| identity.0.last() == path.0.last() && relative(&place.path, 0) == *identity;
        if self.identity.as_ref().is_some_and(is_identity)
            || self.keys.iter().any(|site| site.holds(&place.path))
            || self.is_envelope(owner, member)
        {
            return;
        }
        let given = match (member.computed, property.required && !owner.optional) {
            (true, _) => Presence::Computed,
            (false, true) => Presence::Required,
            (false, false) => Presence::Optional,
        };
        let chosen = self.usage.presence(&place.path, given).filter(|_| !owner.computed);
        let mut presence = chosen.unwrap_or(given);
        place.computed = presence == Presence::Computed;
        let force_new = owner.force_new || property.is_create_only();

        let leads_to_key =
            owner.in_key && self.keys.iter().flat_map(|site| site.fields()).any(|field| field.starts_with(&place.path));
        if leads_to_key || (property.name == PROPERTIES && self.can_flatten(&place)) {
            if presence == Presence::Required && !leads_to_key {
                draft.constants.push((path, json!({})));
            }
            let is_on_the_way = |site: &KeySite| site.form.main_path().starts_with(&place.path);
            let optional =
                owner.optional || (leads_to_key && !property.required && !self.keys.iter().any(is_on_the_way));
            self.depth = self.depth.max(place.path.0.len());
            return self
                .members(&Place { base: owner.base, force_new, optional, in_key: owner.in_key, ..place }, draft);
        }

        let name = names::identifier(names::snake(&property.name), &owner.noun);
        place.noun = names::singular(&name);
        let Some(mut kind) = self.value_type(&place, property) else {
            draft.constants.extend((presence == Presence::Required).then(|| (path, json!({}))));
            return;
        };
        let is_settable = |attribute: &Attribute| attribute.presence != Presence::Computed;
        if chosen.is_none()
            && matches!(kind, Type::Object(id) if !self.objects.get(id).attributes.iter().any(is_settable))
        {
            draft.constants.extend((presence == Presence::Required).then(|| (path.clone(), json!({}))));
            presence = Presence::Computed;
        }
        let is_location = owner.path.0.is_empty() && name == "location" && kind == Type::String;
        if is_location {
            kind = Type::Location;
        }
        let mut attribute = Attribute { path, ..Attribute::new(name, kind, presence, property.origin.clone()) };
        self.describe(&mut attribute, property);
        if presence != Presence::Computed {
            attribute.force_new = force_new || is_location;
            attribute.unreturned = member.unreturned;
        }
        if let Some(value) = self.only_choice(property, &attribute).filter(|_| chosen.is_none()) {
            attribute.presence = Presence::Optional;
            attribute.default = Some(Arc::new(value.clone()));
            draft.constants.push((attribute.path.clone(), value));
        }
        if self.keys.iter().any(|site| site.shared_identity() == Some(&place.path)) {
            // Carried over from the state, it would overwrite what the key's block says.
            attribute.volatile = true;
            self.findings.preserve(&place.path);
        }
        let renamed = self.usage.adjust(&place.path, property, &mut attribute);
        draft.attributes.push((if renamed { Rank::Renamed } else { Rank::Field(attribute.path.0.len()) }, attribute));
    }

    fn describe(&mut self, attribute: &mut Attribute, property: &Property) {
        let api = self.bodies.api;
        attribute.schema = Some(property.schema);
        attribute.description = property.description.clone();
        attribute.sensitive = match attribute.kind.element() {
            Type::Json => {
                property.secret || self.holds_secret(property.schema) || values::is_named_like_a_secret(&attribute.name)
            }
            _ => self.is_secret(property, &attribute.name),
        };
        // Sending back a stale ETag fails the request, so one that isn't configured is never carried over.
        attribute.volatile = match attribute.presence {
            Presence::Computed => values::is_volatile(&attribute.name),
            presence => presence == Presence::Optional && values::is_etag(&attribute.name),
        };
        if attribute.presence != Presence::Computed && attribute.kind != Type::Json {
            attribute.validators = values::validators(api, property.schema);
            attribute.default = values::default(&attribute.kind, property.default.as_ref());
        }
    }

    /// What to send for a required string that the user need not choose: its default, or its one value.
    fn only_choice(&self, property: &Property, attribute: &Attribute) -> Option<Value> {
        if attribute.presence != Presence::Required || attribute.kind != Type::String {
            return None;
        }
        match self.bodies.api[property.schema].enumeration.as_ref().map(|listed| &listed.values[..]) {
            Some([only @ Value::String(_)]) => Some(only.clone()),
            _ => attribute.default.as_deref().cloned(),
        }
    }

    /// Whether it only repeats the resource's ID, name or type.
    fn is_envelope(&self, owner: &Place, member: &Member) -> bool {
        let api = self.bodies.api;
        let Member { property, computed, .. } = member;
        if owner.path.fields().next().is_some() || !matches!(property.name.as_str(), "id" | "name" | "type") {
            return false;
        }
        let is_plain = api[property.schema].is_string() && api[property.schema].enumeration.is_none();
        let has = |name| api[owner.schema].property(name).is_some();
        match property.name.as_str() {
            _ if *computed => api[property.schema].is_string(),
            "name" => is_plain && self.has_name,
            "id" => is_plain && !property.required,
            _ => is_plain && !property.required && has("id") && has("name"),
        }
    }
}

/// `{ for = … }` starts a `for` expression.
pub const NESTED_RESERVED: &[&str] = &["for"];
