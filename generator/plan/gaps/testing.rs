//! Small specs for the rules' tests. Each is one change away from a spec that has no gap.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value, json};

use super::context::Context;
use super::release::Release;
use super::{Exchange, Gap, Rule, Severity, Traffic};
use crate::knowledge::Knowledge;
use crate::knowledge::facts::Fact;
use crate::spec::model::{Api, TypePatterns};
use crate::spec::read::{Layout, Specs, patch_text, testing};

pub const FIELD: &str = "/definitions/Settings/properties/field";
pub const KEY: &str = "/definitions/Encryption/properties/keyVaultKeyUri";
const PATH: &str = "/providers/Contoso.Factory/widgets/{name}";

/// A pointer into the widget's path item.
pub fn at(pointer: &str) -> String {
    format!("/paths/{}/{pointer}", PATH.replace('/', "~1"))
}

pub fn releases<const N: usize>(versions: [(&str, Spec); N]) -> [Release; N] {
    versions.map(|(version, spec)| {
        let api = spec.set("/info/version", json!(version)).api();
        Release::new(&api, &api.resources[0], &Knowledge::specs_only().resolve_all(&api)[0].detected)
    })
}

#[derive(Clone)]
pub struct Spec {
    json: Value,
    example: Value,
    folder: &'static str,
    facts: Vec<Fact>,
    recorded: Vec<Exchange>,
}

impl Spec {
    pub fn widget() -> Self {
        let widget = json!({"$ref": "#/definitions/Widget"});
        let name = json!({"name": "name", "in": "path", "required": true, "type": "string"});
        let operation = |verb: &str, parameters: Value, reply: Value| json!({"operationId": format!("Widgets_{verb}"), "tags": ["Widgets"], "parameters": parameters, "responses": {"200": reply}});
        let json = json!({
            "swagger": "2.0",
            "info": {"title": "Widgets", "version": "2024-01-01"},
            "paths": {PATH: {
                "put": operation("Put", json!([name, {"name": "body", "in": "body", "schema": widget}]), json!({"schema": widget})),
                "get": operation("Get", json!([name]), json!({"schema": widget})),
                "delete": operation("Delete", json!([name]), json!({})),
            }},
            "definitions": {
                "Widget": {"properties": {
                    "id": {"type": "string", "readOnly": true},
                    "name": {"type": "string", "readOnly": true},
                    "tags": {"type": "object", "additionalProperties": {"type": "string"}},
                    "properties": {"$ref": "#/definitions/Settings"},
                }},
                "Settings": {"properties": {"field": {"type": "string"}, "provisioningState": {"type": "string", "readOnly": true}}},
            },
        });
        Self { json, example: json!({}), folder: "widgets", facts: Vec::new(), recorded: Vec::new() }
    }

    /// With this schema at [`FIELD`].
    pub fn property(schema: Value) -> Self {
        Self::widget().set(FIELD, schema)
    }

    /// With the base `Pet` at [`FIELD`], whose discriminator `kind` has these values.
    pub fn union(kinds: &[&str]) -> Self {
        let pet = json!({"discriminator": "kind", "properties": {"kind": string_of("Kind", kinds)}});
        Self::property(json!({"$ref": "#/definitions/Pet"})).define("Pet", pet)
    }

    pub fn subtype(self, name: &str, value: Option<&str>) -> Self {
        let mut subtype = json!({"allOf": [{"$ref": "#/definitions/Pet"}]});
        if let Some(value) = value {
            subtype["x-ms-discriminator-value"] = value.into();
        }
        self.define(name, subtype)
    }

    pub fn identity(kinds: &[&str], with_ids: bool) -> Self {
        let output = json!({"type": "string", "readOnly": true});
        let mut members = json!({"type": string_of("IdentityType", kinds), "principalId": output, "tenantId": output});
        if with_ids {
            members["userAssignedIdentities"] =
                json!({"type": "object", "additionalProperties": {"properties": {"clientId": output}}});
        }
        let spec = Self::widget().define("Identity", json!({"properties": members}));
        spec.set("/definitions/Widget/properties/identity", json!({"$ref": "#/definitions/Identity"}))
    }

    /// With a key's URL at [`KEY`].
    pub fn with_key(self) -> Self {
        let url = json!({"type": "string", "description": "The URI of the Key Vault key that encrypts the data."});
        let spec = self.define("Encryption", json!({"properties": {"keyVaultKeyUri": url}}));
        spec.set("/definitions/Settings/properties/encryption", json!({"$ref": "#/definitions/Encryption"}))
    }

    pub fn example(self, request: Value, reply: Value) -> Self {
        let example = json!({"parameters": {"body": request}, "responses": {"200": {"body": reply}}});
        Self { example, ..self }.set(&at("put/x-ms-examples"), json!({"Create": {"$ref": "./examples/create.json"}}))
    }

    /// With a PUT that Azure accepted.
    pub fn recorded(mut self, request: Value, reply: Value) -> Self {
        self.recorded.push(Exchange { episode: "one".into(), method: "PUT".into(), status: 200, request, reply });
        self
    }

    /// With this fact and value, which a tab parts, about [`FIELD`].
    pub fn with_fact(mut self, fact: &str) -> Self {
        self.facts.push(format!("Contoso.Factory/widgets\tproperties.field\t{fact}\t*\trecording:r").parse().unwrap());
        self
    }

    pub fn in_folder(self, folder: &'static str) -> Self {
        Self { folder, ..self }
    }

    pub fn define(self, name: &str, schema: Value) -> Self {
        self.set(&format!("/definitions/{name}"), schema)
    }

    pub fn set(self, pointer: &str, value: Value) -> Self {
        self.patched(json!([{"op": "add", "path": pointer, "value": value}]))
    }

    pub fn remove(self, pointer: &str) -> Self {
        self.patched(json!([{"op": "remove", "path": pointer}]))
    }

    fn patched(mut self, operations: Value) -> Self {
        json_patch::patch(&mut self.json, &serde_json::from_value::<json_patch::Patch>(operations).unwrap()).unwrap();
        self
    }

    fn read<T>(&self, then: impl FnOnce(&Specs, Arc<Api>) -> T) -> T {
        let [spec, example] = ["spec.json", "examples/create.json"].map(|file| format!("{}/{file}", self.folder));
        let (_folder, specs) = testing::specs(&[(&spec, self.json.clone()), (&example, self.example.clone())]);
        then(&specs, specs.map_apis(&TypePatterns::default(), Arc::clone).remove(0))
    }

    pub fn api(&self) -> Arc<Api> {
        self.read(|_, api| api)
    }

    fn all_gaps(&self) -> Vec<Gap> {
        self.read(|specs, api| {
            let resolved = Knowledge::new(vec![self.facts.clone()], &[]).resolve_all(&api);
            let pins = api.resources.iter().map(|resource| (resource.name.clone(), api.version.clone()));
            let traffic: Traffic = pins.map(|pin| (pin, self.recorded.clone())).collect();
            let mut context = Context::new(&api, &resolved);
            context.compare(&traffic);
            context.study(specs, |_| true);
            context.gaps(Severity::Note)
        })
    }

    pub fn gaps(&self, rule: &Rule) -> Vec<Gap> {
        self.all_gaps().into_iter().filter(|gap| gap.rule.id == rule.id).collect()
    }

    #[track_caller]
    pub fn passes(&self, rule: &Rule) {
        assert_eq!(self.gaps(rule).first().map(|gap| &gap.message), None);
    }

    /// The rule's one gap, which must lie at `pointer`.
    #[track_caller]
    pub fn finds(&self, rule: &Rule, pointer: &str) -> Gap {
        let mut gaps = self.gaps(rule);
        assert_eq!(gaps.iter().map(|gap| &*gap.origin.pointer).collect::<Vec<_>>(), [pointer]);
        gaps.remove(0)
    }

    /// As [`Self::finds`]; its patch must close the gap and open no other, as JSON and as text.
    #[track_caller]
    pub fn fixes(&self, rule: &Rule, pointer: &str) -> Gap {
        let gap = self.finds(rule, pointer);
        let operations: Vec<_> = gap.patch.iter().map(|edit| edit.operation.clone()).collect();
        let fixed = self.clone().patched(operations.clone().into());
        let fingerprints = |spec: &Self| spec.all_gaps().iter().map(Gap::fingerprint).collect::<BTreeSet<_>>();
        let mut others = fingerprints(self);
        others.remove(&gap.fingerprint());
        assert!(fingerprints(&fixed).is_subset(&others), "{:#?}", fixed.all_gaps());
        let patch: json_patch::Patch = serde_json::from_value(operations.into()).unwrap();
        let text = patch_text(&format!("{:#}", self.json), &patch.0, Layout::Indented).unwrap();
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), fixed.json);
        gap
    }
}

fn string_of(name: &str, values: &[&str]) -> Value {
    if values.is_empty() {
        json!({"type": "string"})
    } else {
        json!({"type": "string", "enum": values, "x-ms-enum": {"name": name}})
    }
}

#[test]
fn sound_specs_have_no_gap() {
    let identity = Spec::identity(&["None", "SystemAssigned", "UserAssigned", "SystemAssigned, UserAssigned"], true);
    for spec in [
        Spec::widget().example(json!({}), json!({"id": "a"})),
        Spec::union(&["cat"]).subtype("Cat", Some("cat")),
        identity,
    ] {
        assert_eq!(spec.all_gaps().first().map(|gap| &gap.message), None);
    }
}
