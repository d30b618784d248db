//! Writes a small provider tree in azurerm's conventions, with one service and a vendored SDK.

use std::path::Path;

use heck::ToUpperCamelCase;
use itertools::Itertools;

use crate::support::write;

const MODULE: &str = "github.com/hashicorp/terraform-provider-azurerm";
const GROUP: &str = "/subscriptions/%s/resourceGroups/%s/providers/Contoso.Factory";

#[derive(Clone, Copy, PartialEq)]
pub enum Sdk {
    Current,
    /// azure-sdk-for-go, in a folder that has no date.
    Legacy,
    NotVendored,
    /// Not vendored either, and its client is copied for the host.
    DataPlane,
}

#[derive(Clone, Copy)]
pub struct Resource {
    /// Without `azurerm_`.
    pub name: &'static str,
    /// The type's segment under `Contoso.Factory`.
    pub plural: &'static str,
    pub version: &'static str,
    pub sdk: Sdk,
    pub typed: bool,
    pub deletes: bool,
    /// Entries of the schema map.
    pub schema: &'static str,
    /// Statements that fill `payload`.
    pub fills: &'static str,
    /// Fields of the SDK's `Body`. With none, the model is not vendored.
    pub model: &'static str,
    pub import_id: Option<&'static str>,
}

pub const WIDGET: Resource = Resource {
    name: "widget",
    plural: "widgets",
    version: "2023-01-01",
    sdk: Sdk::Current,
    typed: false,
    deletes: true,
    schema: "",
    fills: "",
    model: "",
    import_id: None,
};

pub fn write_provider(root: &Path, resources: &[Resource]) {
    let service = root.join("internal/services/factory");
    write(&root.join("go.mod"), format!("module {MODULE}\n"));
    let clients = format!(
        "package clients\n\nimport factory \"{MODULE}/internal/services/factory/client\"\n\n\
         type Client struct {{\n\tFactory *factory.Client\n}}\n"
    );
    write(&root.join("internal/clients/client.go"), clients);
    let metadata = format!(
        "package sdk\n\nimport \"{MODULE}/internal/clients\"\n\ntype ResourceMetaData struct {{\n\tClient *clients.Client\n}}\n"
    );
    write(&root.join("internal/sdk/resource.go"), metadata);
    write(&service.join("client/client.go"), client(resources));
    write(&service.join("registration.go"), registration(resources));
    for resource in resources {
        write(&service.join(format!("{}_resource.go", resource.name)), resource.source());
        write(&root.join(format!("website/docs/r/{}.html.markdown", resource.name)), resource.docs());
        resource.vendor(&root.join("vendor").join(resource.package()));
    }
}

pub fn sdk_folder(root: &Path, resource: &Resource) -> std::path::PathBuf {
    root.join("vendor").join(resource.package())
}

fn client(resources: &[Resource]) -> String {
    let imports = resources.iter().map(|it| format!("\t{} \"{}\"\n", it.name, it.package())).join("");
    let fields = resources.iter().map(|it| format!("\t{} *{}.ItemsClient\n", it.go_name(), it.name)).join("");
    format!("package client\n\nimport (\n{imports})\n\ntype Client struct {{\n{fields}}}\n")
}

fn registration(resources: &[Resource]) -> String {
    let (typed, untyped): (Vec<&Resource>, Vec<_>) = resources.iter().partition(|resource| resource.typed);
    let typed = typed.iter().map(|it| format!("{}Resource{{}},", it.go_name())).join(" ");
    let untyped = untyped.iter().map(|it| format!("\"azurerm_{}\": resource{}(),", it.name, it.go_name())).join(" ");
    format!(
        r#"package factory

type Registration struct{{}}

func (Registration) Resources() []sdk.Resource {{
	return []sdk.Resource{{ {typed} }}
}}

func (Registration) SupportedResources() map[string]*pluginsdk.Resource {{
	return map[string]*pluginsdk.Resource{{ {untyped} }}
}}
"#
    )
}

impl Resource {
    fn go_name(&self) -> String {
        self.name.to_upper_camel_case()
    }

    fn package(&self) -> String {
        match self.sdk {
            Sdk::Legacy => "github.com/Azure/azure-sdk-for-go/services/factory/mgmt/v3.0/factory".to_owned(),
            Sdk::DataPlane => "github.com/hashicorp/go-azure-sdk/data-plane/factory/2022-01-01/items".to_owned(),
            _ => format!("github.com/hashicorp/go-azure-sdk/resource-manager/factory/{}/{}", self.version, self.plural),
        }
    }

    fn docs(&self) -> String {
        let usual = format!("{}/{}/example", GROUP.replace("%s", "example"), self.plural);
        format!("## Import\n\nterraform import azurerm_{}.example {}\n", self.name, self.import_id.unwrap_or(&usual))
    }

    fn source(&self) -> String {
        let Self { name, schema, fills, .. } = self;
        let (go_name, package) = (self.go_name(), self.package());
        let provider = if self.typed { "metadata.Client" } else { "meta.(*clients.Client)" };
        let copy = if self.sdk == Sdk::DataPlane { ".Clone(endpoint)" } else { "" };
        let client = format!("client := {provider}.Factory.{go_name}{copy}");
        let create =
            format!("{client}\n\tpayload := api.Body{{}}\n\t{fills}\n\treturn client.CreateOrUpdate(ctx, id, payload)");
        let delete =
            if self.deletes { format!("{client}\n\treturn client.Delete(ctx, id)") } else { "return nil".into() };
        let schema = format!("map[string]*pluginsdk.Schema{{\n\t\t\"name\": {{Required: true}},\n\t\t{schema}\n\t}}");
        let heading = format!(
            r#"package factory

import (
	"github.com/hashicorp/go-azure-helpers/resourcemanager/commonschema"
	api "{package}"
	"{MODULE}/internal/clients"
	"{MODULE}/internal/sdk"
	"{MODULE}/internal/tf/pluginsdk"
)
"#
        );
        let typed = format!(
            r#"type {go_name}Resource struct{{}}

func ({go_name}Resource) ResourceType() string {{ return "azurerm_{name}" }}

func ({go_name}Resource) Arguments() map[string]*pluginsdk.Schema {{
	return {schema}
}}

func ({go_name}Resource) Create() sdk.ResourceFunc {{
	return sdk.ResourceFunc{{Func: func(ctx context.Context, metadata sdk.ResourceMetaData) error {{
	{create}
	}}}}
}}

func ({go_name}Resource) Delete() sdk.ResourceFunc {{
	return sdk.ResourceFunc{{Func: func(ctx context.Context, metadata sdk.ResourceMetaData) error {{
	{delete}
	}}}}
}}
"#
        );
        let untyped = format!(
            r#"func resource{go_name}() *pluginsdk.Resource {{
	return &pluginsdk.Resource{{Create: create{go_name}, Delete: delete{go_name}, Schema: schemaOf{go_name}()}}
}}

func schemaOf{go_name}() map[string]*pluginsdk.Schema {{
	return {schema}
}}

func create{go_name}(d *pluginsdk.ResourceData, meta interface{{}}) error {{
	{create}
}}

func delete{go_name}(d *pluginsdk.ResourceData, meta interface{{}}) error {{
	{delete}
}}
"#
        );
        format!("{heading}\n{}", if self.typed { typed } else { untyped })
    }

    fn vendor(&self, folder: &Path) {
        let Self { plural, version, model, .. } = self;
        let methods = [("CreateOrUpdate", "Put"), ("Delete", "Delete")];
        match self.sdk {
            Sdk::NotVendored | Sdk::DataPlane => {}
            Sdk::Legacy => {
                let preparer = |(method, verb): &(&str, &str)| {
                    format!(
                        "func (client ItemsClient) {method}Preparer(ctx context.Context, name string) {{\n\
                         \tconst APIVersion = \"{version}\"\n\
                         \tautorest.CreatePreparer(autorest.As{verb}(), autorest.WithPathParameters(\"{}/{plural}/{{name}}\", p))\n}}\n",
                        GROUP.replace("%s", "{id}")
                    )
                };
                write(
                    &folder.join("items.go"),
                    format!("package factory\n\n{}", methods.iter().map(preparer).join("\n")),
                );
            }
            Sdk::Current => {
                let file =
                    |name: &str, text: String| write(&folder.join(name), format!("package {plural}\n\n{text}\n"));
                for (method, verb) in methods {
                    let text = format!(
                        "func (c ItemsClient) {method}(ctx context.Context, id ItemId, input Body) {{\n\
                         \treq := c.NewRequest(Options{{HttpMethod: http.Method{verb}, Path: id.ID()}})\n\treq.Marshal(input)\n}}"
                    );
                    file(&format!("method_{}.go", method.to_lowercase()), text);
                }
                file(
                    "id_item.go",
                    format!("func (id ItemId) ID() string {{\n\tfmtString := \"{GROUP}/{plural}/%s\"\n}}"),
                );
                if !model.is_empty() {
                    file("model_body.go", format!("type Body struct {{\n\t{model}\n}}"));
                }
            }
        }
    }
}
