//! A vendored SDK's request model as an API, for a version that the specs don't have.
//!
//! Go structs keep names and shapes, but neither descriptions nor what is read-only.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use arcstr::ArcStr;
use itertools::Itertools;
use serde_json::Value;

use super::package::ModelField;
use super::{GoType, Package};
use crate::knowledge::Knowledge;
use crate::knowledge::detect::Features;
use crate::spec::model::{
    Api, ApiVersion, Discriminator, Enum, Method, Object, Operation, Origin, Parameter, ParameterLocation,
    PathTemplate, Property, PropertyPath, Resource, ResourcePath, ResourceType, Response, Schema, SchemaId, Shape,
    TypeName, Variant,
};

const MAX_DEPTH: usize = 24;

pub struct SdkModel {
    api: Arc<Api>,
    body: SchemaId,
    lines: HashMap<Origin, usize>,
}

impl SdkModel {
    /// `None` unless the checkout at `root` vendors the package, and that has the model in go-azure-sdk's layout.
    pub fn read(root: &Path, package: &str, model: &str, type_name: &TypeName, version: &ApiVersion) -> Option<Self> {
        Self::of(Package::vendored(root, package), model, type_name, version)
    }

    pub fn of(package: Package, model: &str, type_name: &TypeName, version: &ApiVersion) -> Option<Self> {
        let mut reader = Reader {
            package,
            schemas: Vec::new(),
            named: HashMap::new(),
            lines: HashMap::new(),
            enums: OnceCell::new(),
        };
        let body = reader.model(model, 0)?;
        let api = Api {
            version: version.clone(),
            preview: version.has_preview_suffix(),
            in_own_folder: true,
            own_files: Vec::new(),
            referenced_files: Vec::new(),
            schemas: reader.schemas,
            operations: Vec::new(),
            resources: vec![resource_type(type_name, body)],
            problems: Vec::new(),
        };
        Some(Self { api: Arc::new(api), body, lines: reader.lines })
    }

    pub fn features(&self) -> Features {
        Knowledge::specs_only().resolve_all(&self.api).swap_remove(0).detected
    }

    /// As a resource to plan, which reads back what it writes.
    pub fn into_resource(mut self) -> Option<Resource> {
        let path = &mut Arc::get_mut(&mut self.api)?.resources[0].path;
        let responses = vec![Response { status: Some(200), schema: Some(self.body) }];
        let get = Operation { method: Method::Get, parameters: Vec::new(), responses, ..(*path.put).clone() };
        path.get = Some(Arc::new(get));
        Resource::all(&self.api).next()
    }

    /// The file and the line of the Go field at `path`, or the common identity that holds it.
    pub fn find(&self, path: &PropertyPath) -> Option<(ArcStr, usize)> {
        let origin = &path.property(&self.api, self.body)?.origin;
        Some((origin.file.clone(), *self.lines.get(origin)?))
    }
}

fn resource_type(type_name: &TypeName, body: SchemaId) -> ResourceType {
    let pairs = type_name.segments().map(|segment| format!("{segment}/{{name}}")).join("/");
    let template = Arc::new(PathTemplate::parse(&format!("/providers/{}/{pairs}", type_name.namespace())));
    let body = Parameter {
        origin: Origin::default(),
        name: "body".into(),
        location: ParameterLocation::Body,
        required: true,
        description: ArcStr::new(),
        schema: body,
        skip_url_encoding: false,
    };
    let put = Operation {
        description: Default::default(),
        origin: Origin::default(),
        method: Method::Put,
        path: template.clone(),
        id: None,
        tags: Vec::new(),
        parameters: vec![Arc::new(body)],
        responses: Vec::new(),
        long_running: false,
        pageable: false,
        examples: Vec::new(),
    };
    let path =
        ResourcePath { template, first_type_segment: 2, put: Arc::new(put), get: None, patch: None, delete: None };
    ResourceType { name: type_name.clone(), path, other_paths: Vec::new() }
}

struct Reader {
    package: Package,
    schemas: Vec<Schema>,
    named: HashMap<String, SchemaId>,
    lines: HashMap<Origin, usize>,
    enums: OnceCell<BTreeMap<String, BTreeMap<String, String>>>,
}

impl Reader {
    fn add(&mut self, shape: Shape) -> SchemaId {
        self.schemas.push(Schema { shape, ..Schema::default() });
        SchemaId(self.schemas.len() - 1)
    }

    fn model(&mut self, name: &str, depth: usize) -> Option<SchemaId> {
        if let Some(known) = self.named.get(name) {
            return Some(*known);
        }
        let model = self.package.model(name)?;
        let id = self.add(Shape::Any);
        self.named.insert(name.to_owned(), id);
        let has = |name| model.fields.iter().any(|field| field.hop.name == name);
        let is_other_resource = depth > 0 && has("Id") && has("Properties");
        if is_other_resource || depth > MAX_DEPTH {
            return Some(id);
        }
        let file: ArcStr = format!("vendor/{}/{}", self.package.path, model.file).into();
        let origin = Origin::new(file, "").child(name);
        let properties = model.fields.iter().map(|field| self.field(field, &origin, depth + 1));
        let properties = properties.sorted_by(|a, b| a.name.cmp(&b.name)).collect();
        let discriminator = model.variants.map(|(property, variants)| {
            let variant =
                |(value, model): (String, String)| Some(Variant { value, schema: self.model(&model, depth)? });
            Discriminator {
                property,
                declared_here: true,
                variants: variants.into_iter().filter_map(variant).collect(),
            }
        });
        let shape = Shape::Object(Box::new(Object { properties, discriminator, ..Object::default() }));
        self.schemas[id.0] = Schema { origin, name: Some(name.to_owned()), shape, ..Schema::default() };
        Some(id)
    }

    fn field(&mut self, field: &ModelField, owner: &Origin, depth: usize) -> Arc<Property> {
        let (origin, go_type) = (owner.child(&field.json), &field.hop.go_type);
        self.lines.insert(origin.clone(), field.line);
        let item = match go_type.element() {
            GoType::Shared(name) if name.starts_with("identity.") => self.common_identity(name, &origin),
            GoType::Local(name) => self.model(name, depth).unwrap_or_else(|| self.constant(name)),
            text if text.is_builtin("string") => self.add(Shape::String),
            flag if flag.is_builtin("bool") => self.add(Shape::Boolean),
            number if number.is_builtin("int64") || number.is_builtin("float64") => self.add(Shape::Number),
            _ => self.add(Shape::Any),
        };
        let schema = match go_type.value() {
            GoType::Slice(_) => self.add(Shape::Array(item)),
            GoType::Map(_) => self.map_of(item),
            _ => item,
        };
        property(&field.json, origin, schema)
    }

    fn map_of(&mut self, item: SchemaId) -> SchemaId {
        self.add(Shape::Object(Box::new(Object { additional: Some(item), ..Object::default() })))
    }

    fn constant(&mut self, name: &str) -> SchemaId {
        let enums = self.enums.get_or_init(|| self.package.enums().unwrap_or_default());
        let values = enums.get(name).into_iter().flatten().map(|(value, _)| value.as_str().into()).collect();
        self.enumeration(values)
    }

    fn enumeration(&mut self, values: Vec<Value>) -> SchemaId {
        let id = self.add(Shape::String);
        let enumeration = Enum { origin: Origin::default(), values, name: None, extensible: true };
        self.schemas[id.0].enumeration = Some(Arc::new(enumeration));
        id
    }

    /// A type of go-azure-helpers' `identity` package, whose name says what it takes.
    fn common_identity(&mut self, name: &str, origin: &Origin) -> SchemaId {
        let takes_users = name.contains("User");
        let kinds = [
            ("None", true),
            ("SystemAssigned", name.contains("System")),
            ("UserAssigned", takes_users),
            ("SystemAssigned, UserAssigned", name.contains("SystemAnd")),
        ];
        let kinds = kinds.into_iter().filter(|(_, offered)| *offered).map(|(kind, _)| kind.into()).collect();
        let (text, any) = (self.add(Shape::String), self.add(Shape::Any));
        let mut members = vec![("principalId", text), ("tenantId", text), ("type", self.enumeration(kinds))];
        members.extend(takes_users.then(|| ("userAssignedIdentities", self.map_of(any))));
        let properties = members.into_iter().map(|(name, schema)| property(name, origin.clone(), schema)).collect();
        self.add(Shape::Object(Box::new(Object { properties, ..Object::default() })))
    }
}

fn property(name: &str, origin: Origin, schema: SchemaId) -> Arc<Property> {
    Arc::new(Property {
        name: name.into(),
        origin,
        schema,
        description: ArcStr::new(),
        required: false,
        read_only: false,
        secret: false,
        nullable: false,
        mutability: None,
        default: None,
    })
}
