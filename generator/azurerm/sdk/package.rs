//! One package of an SDK. Every command reads its methods, IDs and models through this.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use heck::ToSnakeCase;
use miette::{Result, miette};

use super::method::{Operation, Request};
use super::source::COMMON_IDS;
use super::text::{captured, function, patterns};
use super::{GoType, Hop, IdType, Models, Sdk, id};
use crate::azurerm::golang::{File, Node, source_files};
use crate::spec::model::ApiVersion;

patterns! {
    DATED_FOLDER = r"/([0-9]{4}-[0-9]{2}-[0-9]{2}[^/]*)";
}

pub struct Package {
    /// `<service>/<version>/<group>`, or the whole import path of one that was found by that.
    pub path: String,
    folder: PathBuf,
}

/// A struct, as its own file declares it.
pub struct Model {
    /// Within the package.
    pub file: String,
    pub fields: Vec<ModelField>,
    /// For a union: its discriminator, and the model for each value.
    pub variants: Option<(String, Vec<(String, String)>)>,
}

pub struct ModelField {
    pub json: String,
    pub hop: Hop,
    pub line: usize,
}

impl Package {
    pub fn open(sdk: &Sdk, path: &str) -> Result<Self> {
        let folder = sdk.folder(path).ok_or_else(|| miette!("go-azure-sdk {} has no package `{path}`", sdk.version))?;
        Ok(Self { path: path.to_owned(), folder })
    }

    /// A package of any SDK, which is empty unless the checkout at `root` vendors it.
    pub fn vendored(root: &Path, import_path: &str) -> Self {
        Self { path: import_path.to_owned(), folder: root.join("vendor").join(import_path) }
    }

    /// The shared IDs that the checkout at `root` vendors.
    pub fn vendored_ids(root: &Path) -> Vec<IdType> {
        Self::vendored(root, COMMON_IDS).ids()
    }

    /// The IDs that packages share.
    pub(super) fn common_ids(sdk: &Sdk) -> Result<Self> {
        Ok(Self { path: COMMON_IDS.to_owned(), folder: sdk.common_ids()? })
    }

    pub(super) fn read(&self, file: &str) -> Option<String> {
        fs::read_to_string(self.folder.join(file)).ok()
    }

    pub(super) fn files(&self) -> Vec<String> {
        source_files(&self.folder)
    }

    /// The text of each file whose name starts with this.
    fn texts(&self, prefix: &str) -> impl Iterator<Item = String> {
        let names = source_files(&self.folder).into_iter().filter(move |name| name.starts_with(prefix));
        names.filter_map(|name| self.read(&name))
    }

    /// All of its structs, unions and enums.
    pub fn models(&self) -> Result<Models> {
        let mut models = Models { enums: self.enums()?, ..Models::default() };
        for text in self.texts("model_") {
            for (name, definition) in File::parse(text)?.types() {
                if definition.is("struct_type") {
                    let fields = fields(definition).into_iter().map(|field| (field.json, field.hop));
                    models.structs.insert(name.to_owned(), fields.collect());
                } else if definition.is("interface_type") {
                    models.unions.insert(name.to_owned());
                }
            }
        }
        Ok(models)
    }

    /// One model, which spares reading the others. A union's has the fields that its variants share.
    pub fn model(&self, name: &str) -> Option<Model> {
        let file = format!("model_{}.go", name.to_lowercase());
        let parsed = File::parse(self.read(&file)?).ok()?;
        let (_, definition) = parsed.types().find(|(_, definition)| definition.is("struct_type"))?;
        let unmarshal = format!("Unmarshal{name}Implementation");
        let unmarshal = parsed.functions().find(|function| function.name.eq_ignore_ascii_case(&unmarshal));
        Some(Model { file, fields: fields(definition), variants: unmarshal.and_then(|found| variants(found.node)) })
    }

    /// Each string enum's constants, by their values.
    pub fn enums(&self) -> Result<BTreeMap<String, BTreeMap<String, String>>> {
        let mut enums: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
        for (name, kind, value) in File::parse(self.read("constants.go").unwrap_or_default())?.values() {
            if let (Some(kind), Some(value)) = (kind, value.string()) {
                enums.entry(kind.text().to_owned()).or_default().insert(value.to_owned(), name.to_owned());
            }
        }
        Ok(enums)
    }

    pub(super) fn ids(&self) -> Vec<IdType> {
        let (prefix, qualifier) = if self.path == COMMON_IDS { ("", "commonids.") } else { ("id_", "") };
        self.texts(prefix).filter_map(|text| IdType::read(&text, qualifier)).collect()
    }

    /// The path of the ID type with this name, with `%s` for each field.
    pub fn id_path(&self, name: &str) -> Option<String> {
        let stem = name.strip_suffix("Id").unwrap_or(name);
        let likely = [format!("id_{}.go", stem.to_lowercase()), format!("{}.go", stem.to_snake_case())];
        let mut files = likely.into_iter().chain(std::iter::once_with(|| source_files(&self.folder)).flatten());
        files.find_map(|file| id::format_string(&self.read(&file)?, name).map(str::to_owned))
    }

    /// The path that one of its requests goes to. `root` is the checkout that vendors it.
    pub fn path_of(&self, request: &Request, root: &Path) -> Option<String> {
        let Some(id) = &request.id else { return Some(request.path.clone()) };
        let id = match id.strip_prefix("commonids.") {
            Some(name) => Self::vendored(root, COMMON_IDS).id_path(name),
            None => self.id_path(id),
        };
        Some(id? + &request.path)
    }

    pub(super) fn operations(&self) -> Vec<Operation> {
        self.texts("method_").filter_map(|text| Operation::read(&text)).collect()
    }

    /// The operation that a method of the client carries out, or sees through.
    pub fn operation(&self, method: &str) -> Option<Operation> {
        Operation::read(&self.read(&format!("method_{}.go", plain_name(method).to_lowercase()))?)
    }

    /// What a client's method sends, in any of the three generations of SDK.
    pub fn request(&self, client: &str, method: &str) -> Option<Request> {
        let candidates = self.method_files(client, method);
        candidates.iter().find_map(|(file, heading)| function(&self.read(file)?, heading).map(Request::read))
    }

    /// The files that may have a client's method, each with the heading of the function that builds its request.
    pub(super) fn method_files(&self, client: &str, method: &str) -> [(String, String); 5] {
        let method = plain_name(method);
        let (stem, group) = (method.to_lowercase(), client.trim_end_matches("Client").to_lowercase());
        let package = self.path.rsplit('/').next().unwrap_or_default();
        [
            (format!("method_{stem}.go"), format!(" {client}) {method}(")),
            (format!("method_{stem}_autorest.go"), format!(" {client}) preparerFor{method}(")),
            (format!("{group}.go"), format!(" {client}) {method}Preparer(")),
            (format!("{package}.go"), format!(" {client}) {method}Preparer(")),
            ("client.go".to_owned(), format!(" {client}) {method}Preparer(")),
        ]
    }
}

/// The API version in an SDK package's import path.
pub fn version_of_package(import_path: &str) -> Option<ApiVersion> {
    captured(&DATED_FOLDER, import_path).map(ApiVersion::new)
}

/// A method's name, without the endings of those that poll.
pub(super) fn plain_name(method: &str) -> &str {
    method.trim_end_matches("ThenPoll").trim_end_matches("Callback")
}

fn fields(definition: Node) -> Vec<ModelField> {
    let fields = definition.struct_fields().into_iter().filter_map(|field| {
        let hop = Hop { name: field.name.to_owned(), go_type: GoType::parse(field.type_node.text()) };
        Some(ModelField { json: field.tag("json")?.to_owned(), hop, line: field.node.line() })
    });
    fields.collect()
}

/// Reads `temp["kind"]`, and each `if strings.EqualFold(value, "Kind") { var out KindModel`.
fn variants(unmarshal: Node) -> Option<(String, Vec<(String, String)>)> {
    let first_string = |node: Node| node.descendants().find_map(Node::string).map(str::to_owned);
    let discriminator = first_string(unmarshal.descendants().find(|node| node.is("index_expression"))?)?;
    let variants = unmarshal.descendants().filter(|node| node.is("if_statement")).filter_map(|branch| {
        let model = branch.descendants().find(|node| node.is("var_spec"))?.field("type")?;
        Some((first_string(branch.field("condition")?)?, model.text().to_owned()))
    });
    Some((discriminator, variants.collect()))
}
