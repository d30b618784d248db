//! Which resources lack a data source, or have one that is behind.

use serde_json::json;

use super::traced::offering;
use super::{NOTHING, Scene};
use crate::learn::provider::{Resource, WIDGET};
use crate::support::write;

const READ: Resource = Resource {
    schema: r#""colour": {Optional: true}, "size": {Computed: true}, "local": {Optional: true},
        "password": {Optional: true, Sensitive: true}, "host": {Optional: true, Deprecated: "use another"},"#,
    read: r#"d.Set("colour", props.Colour); d.Set("size", props.Size)
        d.Set("password", props.Password); d.Set("host", props.Host)"#,
    ..WIDGET
};

/// With a data source of this name, which shows the colour as `hue`.
fn lacks(name: &str, typed: bool) -> Vec<String> {
    let scene = Scene::traced(&[READ], &[offering(json!({}))]);
    let folder = scene.path("provider/internal/services/factory");
    let registration = std::fs::read_to_string(folder.join("registration.go")).unwrap();
    let heading = &registration[..registration.find("type Registration").unwrap()];
    let schema = r#"map[string]*pluginsdk.Schema{"hue": {Computed: true}}"#;
    let read = r#"resp, _ := client.Widget.Get(ctx, id); d.Set("hue", resp.Model.Properties.Colour); return nil"#;
    let (list, source) = match typed {
        true => (
            "DataSources() []sdk.DataSource { return []sdk.DataSource{Lookup{}} }".to_owned(),
            format!(
                "type Lookup struct{{}}\nconst lookupName = \"{name}\"\n\
                 func (Lookup) ResourceType() string {{ return lookupName }}\n\
                 func (Lookup) Attributes() map[string]*pluginsdk.Schema {{ return {schema} }}\n\
                 func (Lookup) Read() sdk.ResourceFunc {{ return sdk.ResourceFunc{{Func: func(ctx context.Context, \
                 metadata sdk.ResourceMetaData) error {{ client, d := metadata.Client, metadata.ResourceData; {read} }}}} }}"
            ),
        ),
        false => (
            format!(
                "SupportedDataSources() map[string]*pluginsdk.Resource {{ return map[string]*pluginsdk.Resource{{\"{name}\": lookup()}} }}"
            ),
            format!(
                "func lookup() *pluginsdk.Resource {{ return &pluginsdk.Resource{{Read: lookupRead, Schema: {schema}}} }}\n\
                 func lookupRead(d *pluginsdk.ResourceData, meta interface{{}}) error {{ client := meta.(*clients.Client); {read} }}"
            ),
        ),
    };
    write(&folder.join("widget_data_source.go"), format!("{heading}{source}\n"));
    write(&folder.join("registration.go"), format!("{registration}\nfunc (Registration) {list}\n"));
    scene.lacks("data_source")
}

#[test]
fn a_resource_lacks_a_data_source_but_its_companion_does_not() {
    let scene = Scene::traced(&[READ, Resource { name: "widget_paint", delete: "", ..READ }], &[offering(json!({}))]);
    assert_eq!(scene.lacks("data_source"), ["widget"]);
    assert_eq!(scene.lacks("property,enum_value"), NOTHING);
    assert_eq!(lacks("azurerm_widget_logs", false), ["widget"]);
}

#[test]
fn a_data_source_lacks_what_its_resource_reads_apart_from_secrets_and_the_deprecated() {
    for typed in [false, true] {
        assert_eq!(lacks("azurerm_widget", typed), ["widget size"]);
    }
}
