//! Reads a document's operations.

use std::sync::Arc;

use compact_str::ToCompactString;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::document::{Dialect, Document, Node, entries};
use super::json::Json;
use super::openapi3;
use super::references::{self, Written};
use super::schemas::Schemas;
use crate::spec::model::{ExampleRef, Method, Operation, Parameter, ParameterLocation, PathTemplate, Response};

pub struct Operations<'s, 'd> {
    schemas: &'s mut Schemas<'d>,
    /// Most parameters are shared by many operations.
    parameters: FxHashMap<usize, Arc<Parameter>>,
    by_reference: FxHashMap<Written<'d>, Arc<Parameter>>,
}

impl<'s, 'd> Operations<'s, 'd> {
    pub fn new(schemas: &'s mut Schemas<'d>) -> Self {
        Self { schemas, parameters: FxHashMap::default(), by_reference: FxHashMap::default() }
    }

    /// Sorted by path and method.
    pub fn of(&mut self, document: &'d Document) -> Vec<Arc<Operation>> {
        let mut paths: Vec<_> = document.paths().collect();
        paths.sort_by_key(|(path, _)| *path);
        let mut operations = Vec::new();
        for (path, item) in paths {
            let Some(item) = self.follow(item, "path") else { continue };
            let path = Arc::new(PathTemplate::parse(path));
            let shared = self.parameters(&item, document.dialect);
            for method in Method::ALL {
                if let Some(node) = item.get(method.as_str()).and_then(|node| self.follow(node, method.as_str())) {
                    operations.push(Arc::new(self.operation(&node, document.dialect, method, &path, &shared)));
                }
            }
        }
        operations
    }

    fn operation(
        &mut self,
        node: &Node<'d>,
        dialect: Dialect,
        method: Method,
        path: &Arc<PathTemplate>,
        shared: &[Arc<Parameter>],
    ) -> Operation {
        let mut parameters = self.parameters(node, dialect);
        let body = node.get("requestBody").and_then(|body| self.follow(body, "requestBody"));
        parameters.extend(body.and_then(|body| openapi3::body(self.schemas, &body)).map(Arc::new));
        for parameter in shared {
            if !parameters.iter().any(|own| own.name == parameter.name && own.location == parameter.location) {
                parameters.push(parameter.clone());
            }
        }
        let tags = node.raw("tags").into_iter().flat_map(Json::items);
        Operation {
            origin: node.origin.clone(),
            method,
            path: path.clone(),
            id: node.text("operationId").map(str::to_owned),
            description: if method == Method::Post { node.description() } else { Default::default() },
            tags: tags.filter_map(Json::as_str).map(Into::into).collect(),
            parameters,
            responses: self.responses(node, dialect),
            long_running: node.flag("x-ms-long-running-operation"),
            pageable: node.raw("x-ms-pageable").is_some(),
            examples: self.examples(node),
        }
    }

    fn parameters(&mut self, owner: &Node<'d>, dialect: Dialect) -> Vec<Arc<Parameter>> {
        let Some(list) = owner.raw("parameters") else { return Vec::new() };
        if !list.is_array() {
            self.schemas.unreadable(
                &owner.origin.child("parameters"),
                None,
                "parameters",
                "it must be an array".into(),
            );
            return Vec::new();
        }
        let mut parameters = Vec::with_capacity(list.size());
        for (index, value) in list.items().enumerate() {
            let reference = references::bare(owner.document, value);
            if let Some(known) = reference.and_then(|reference| self.by_reference.get(&reference)) {
                parameters.push(known.clone());
                continue;
            }
            let node = owner.descendant(&["parameters", &index.to_compact_string()], value);
            if let Some(parameter) = self.parameter(node, dialect) {
                self.by_reference.extend(reference.map(|reference| (reference, parameter.clone())));
                parameters.push(parameter);
            }
        }
        parameters
    }

    fn parameter(&mut self, node: Node<'d>, dialect: Dialect) -> Option<Arc<Parameter>> {
        let node = self.follow(node, "parameter")?;
        if let Some(known) = self.parameters.get(&node.value.address()) {
            return Some(known.clone());
        }
        // A Swagger file may share its parameters with an OpenAPI 3 one.
        let parameter = Arc::new(match (dialect, node.document.dialect) {
            (Dialect::OpenApi3, Dialect::Fragment) | (_, Dialect::OpenApi3) => {
                openapi3::parameter(self.schemas, &node)?
            }
            _ => self.swagger_parameter(&node)?,
        });
        self.parameters.insert(node.value.address(), parameter.clone());
        Some(parameter)
    }

    fn swagger_parameter(&mut self, node: &Node<'d>) -> Option<Parameter> {
        let (Some(name), Some(location)) = (node.text("name"), node.text("in")) else {
            self.schemas.unreadable(&node.origin, None, "parameter", "it needs a `name` and an `in`".into());
            return None;
        };
        let location = match location {
            "path" => ParameterLocation::Path,
            "query" => ParameterLocation::Query,
            "header" => ParameterLocation::Header,
            "body" => ParameterLocation::Body,
            _ => ParameterLocation::Other,
        };
        Some(Parameter {
            origin: node.origin.clone(),
            name: name.into(),
            location,
            required: node.flag("required"),
            description: node.description(),
            schema: self.schemas.of_parameter(node),
            skip_url_encoding: node.flag("x-ms-skip-url-encoding"),
        })
    }

    fn responses(&mut self, operation: &Node<'d>, dialect: Dialect) -> Vec<Response> {
        let mut responses = Vec::new();
        for (code, value) in entries(operation.raw("responses")) {
            let status = code.parse().or_else(|_| code.replace(['X', 'x'], "0").parse()).ok();
            if status.is_none() && code != "default" {
                continue;
            }
            let is_plain = value.is_object() && value.entries().all(|(key, _)| is_plain_response_key(key));
            let written = value.get("schema").filter(|schema| !schema.is_null());
            let known = written.and_then(|schema| self.schemas.known(operation.document, schema));
            if is_plain && (known.is_some() || written.is_none()) {
                responses.push(Response { status, schema: known });
            } else if let Some(node) = self.follow(operation.descendant(&["responses", code], value), "response") {
                let schema = match dialect {
                    Dialect::OpenApi3 => openapi3::response_schema(self.schemas, &node),
                    _ => node.get("schema").map(|schema| self.schemas.schema(&schema)),
                };
                responses.push(Response { status, schema });
            }
        }
        responses.sort_by_key(|response| response.status.unwrap_or(u16::MAX));
        responses
    }

    fn examples(&self, operation: &Node<'d>) -> Vec<ExampleRef> {
        let examples = entries(operation.raw("x-ms-examples")).map(|(title, entry)| {
            let target = match entry.text("$ref") {
                Some(file) => self.schemas.references.place(operation.document, file),
                None => operation.origin.descendant(&["x-ms-examples", title]),
            };
            ExampleRef { title: title.to_owned(), target }
        });
        examples.sorted_by(|a, b| a.title.cmp(&b.title)).collect()
    }

    /// The object that `node` is or refers to. Anything else is reported.
    fn follow(&mut self, node: Node<'d>, what: &str) -> Option<Node<'d>> {
        match self.schemas.references.follow(node) {
            Ok(node) if node.value.is_object() => return Some(node),
            Ok(node) => self.schemas.unreadable(&node.origin, None, what, "it must be an object".into()),
            Err(problem) => self.schemas.problems.push(problem),
        }
        None
    }
}

/// Most responses have only these, and are read without making a node.
fn is_plain_response_key(key: &str) -> bool {
    matches!(key, "description" | "schema")
}
