//! Providers whose code can be followed into their SDK's models, with specs that match those.

use serde_json::{Value, json};
use tempfile::TempDir;

use super::Scene;
use super::specs::{object, widgets, write_specs};
use crate::learn::provider::{Resource, WIDGET, write_provider};
use crate::support::{armsmith, run, write};

pub const SDK: &str = "provider/vendor/github.com/hashicorp/go-azure-sdk/resource-manager/factory/2023-01-01/api";

/// It sends `colour` and no more.
pub const COLOURED: Resource = Resource {
    schema: r#""colour": {Optional: true},"#,
    create: r#"props.Colour = pointer.To(d.Get("colour").(string))"#,
    ..WIDGET
};

pub fn text() -> Value {
    json!({ "type": "string" })
}

/// The version in use, with these members in `properties`.
pub fn offering(members: Value) -> Value {
    at("2023-01-01", members)
}

pub fn at(version: &str, members: Value) -> Value {
    widgets(version, json!({ "name": text(), "properties": object(members) }))
}

impl Scene {
    pub fn traced(resources: &[Resource], specs: &[Value]) -> Self {
        let scene = Self(TempDir::with_prefix("audit é ").unwrap());
        write_provider(&scene.path("provider"), resources, None);
        let constants = ["Public", "Private", "Perimeter"].map(|it| format!("\tAccess{it} Access = \"{it}\"\n"));
        write(&scene.path(SDK).join("constants.go"), format!("package api\n\nconst (\n{})\n", constants.concat()));
        write_specs(&scene.path("specs"), specs);
        scene
    }

    /// Each change from its specs to these, as its impact and its message.
    pub fn drift_to(&self, specs: &[Value]) -> Vec<String> {
        let newer = TempDir::new().unwrap();
        write_specs(newer.path(), specs);
        let flags = ["drift", "--provider", "provider", "--specs", "specs", "--format", "json", "--against"];
        let report = run(armsmith(self.0.path()).args(flags).arg(newer.path())).exits(0).json();
        let line = |change: &Value| ["impact", "message"].map(|field| change[field].as_str().unwrap()).join(" ");
        report["changes"].as_array().unwrap().iter().map(line).collect()
    }

    pub fn report_of(&self, feature: &str) -> Value {
        self.audit(&["--format", "json", "--feature", feature]).exits(0).json()
    }

    /// Each finding as its resource, its path below `properties`, its values or arguments, and what is unusual.
    pub fn lacks(&self, feature: &str) -> Vec<String> {
        let line = |finding: &Value| {
            let listed = ["values", "arguments"].iter().filter_map(|field| finding[field].as_array()).flatten();
            let words = [&finding["terraform_resource"], &finding["path"]].into_iter().chain(listed);
            let words = words.chain([&finding["status"]]).filter_map(Value::as_str).filter(|word| *word != "available");
            let words = words.map(|word| word.trim_start_matches("azurerm_").trim_start_matches("properties."));
            words.chain((finding["minor"] == true).then_some("minor")).collect::<Vec<_>>().join(" ")
        };
        self.report_of(feature)["findings"].as_array().unwrap().iter().map(line).collect()
    }
}
