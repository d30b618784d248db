//! What every kind of change starts from: a service's source, and the SDK package that one of its resources uses.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use heck::ToUpperCamelCase;

use super::calls;
use super::parts::{Parts, Phase};
use super::sdk::{Operation, PackageId, Sdk};
use super::service::{Service, Source, Spot};
use super::{Patch, Refusal};
use crate::azurerm::checkout::Resource;
use crate::azurerm::emit::code::Package;
use crate::azurerm::golang::{Node, initial_value};
use crate::azurerm::sdk::{GoType, Models};
use crate::spec::model::Method;

pub struct Job<'a> {
    pub patch: &'a Patch,
    pub service: &'a Service<'a>,
    pub resource: &'a Resource,
    pub sdk: &'a Sdk,
    pub models: &'a Models,
    pub parts: Parts<'a>,
    /// What new Go names start with.
    pub name: String,
    clients: Vec<Client<'a>>,
    /// The request that creates the resource.
    pub create: Rc<Operation>,
}

/// One of the SDK's clients that has operations of the resource.
struct Client<'a> {
    package: PackageId,
    type_name: String,
    /// Its fields among the service's clients.
    fields: Vec<String>,
    /// What each of its methods sends, once that was looked up.
    operations: RefCell<HashMap<&'a str, Option<Rc<Operation>>>>,
}

/// A request for the resource itself.
pub struct Request<'a> {
    pub call: Spot<'a>,
    /// The calls that lead to its function.
    pub via: Vec<Spot<'a>>,
    pub arguments: Vec<Node<'a>>,
    pub operation: Rc<Operation>,
}

impl<'a> Job<'a> {
    pub fn new(
        patch: &'a Patch,
        service: &'a Service<'a>,
        resource: &'a Resource,
        sdk: &'a Sdk,
    ) -> Result<Self, Refusal> {
        let (method, at) = (sdk.mapping.method.as_deref().unwrap_or("?"), &sdk.mapping.location);
        let file = service.source(&at.file).and_then(Source::file);
        let calls = file.into_iter().flat_map(|file| file.root().descendants()).filter_map(Node::method_call);
        // Earlier edits may have moved the line.
        let nearest =
            calls.filter(|(_, name, _)| *name == method).min_by_key(|(client, ..)| client.line().abs_diff(at.line));
        let client = client_name(nearest.as_ref().ok_or(Refusal::NoWrite("create"))?.0);
        let fields = service.clients(&sdk.mapping.sdk_package);
        let of_field = || fields.iter().find(|(field, _)| field == client).map(|(_, own)| own.clone());
        let client_type =
            sdk.package.operation(method).map(|it| it.client).or_else(of_field).ok_or(Refusal::NoWrite("create"))?;
        let alike = fields.into_iter().filter(|(_, own)| *own == client_type).map(|(field, _)| field);
        // A helper's parameter is known by its type instead.
        let fields = alike
            .chain(nearest.filter(|it| !initial_value(it.0).is("identifier")).map(|_| client.to_owned()))
            .collect();
        let create = sdk.operation(PackageId::default(), &client_type, method).ok_or(Refusal::NoWrite("create"))?;
        let siblings = sdk.packages().skip(1).flat_map(|package| {
            let fields = service.clients(&sdk.import_path(package)).into_iter();
            fields.map(move |(field, type_name)| Client {
                package,
                type_name,
                fields: vec![field],
                operations: RefCell::default(),
            })
        });
        let own = Client { package: create.package, type_name: client_type, fields, operations: RefCell::default() };
        Ok(Self {
            patch,
            service,
            resource,
            sdk,
            models: &sdk.models,
            parts: Parts::new(&resource.name, &service.folder, resource.style.clone(), false),
            name: resource.name.trim_start_matches("azurerm_").to_upper_camel_case(),
            clients: std::iter::once(own).chain(siblings).collect(),
            create: Rc::new(create),
        })
    }

    /// The SDK's package that creates the resource, as a file names it.
    pub fn package(&self, source: &Source) -> Package<'a> {
        self.package_of(PackageId::default(), source)
    }

    pub fn package_of(&self, id: PackageId, source: &Source) -> Package<'a> {
        let mut package = Package::new(&self.sdk.get(id).path, self.models);
        package.import.path = self.sdk.import_path(id);
        let imports = source.file().into_iter().flat_map(|file| file.imports());
        if let Some(import) = imports.into_iter().find(|import| import.path == package.import.path) {
            package.import.name = import.name.to_owned();
        }
        package
    }

    /// What a call sends, if it is one of the resource's client.
    pub fn operation(&self, call: Spot<'a>) -> Option<Rc<Operation>> {
        let (client, method, arguments) = call.node.method_call()?;
        if arguments.len() < 2 || !arguments[0].text().to_lowercase().contains("ctx") {
            return None;
        }
        let is_it = |own: &Client| {
            own.fields.iter().any(|field| field == client_name(client))
                || self.type_of(call.to(client)).is_some_and(|it| it.sdk_name() == Some(&own.type_name))
        };
        let own = self.clients.iter().find(|own| is_it(own))?;
        let read = || self.sdk.operation(own.package, &own.type_name, method).map(Rc::new);
        own.operations.borrow_mut().entry(method).or_insert_with(read).clone()
    }

    /// In the order of the code.
    pub fn requests(&self, parts: &Parts<'a>, phase: Phase) -> Vec<Request<'a>> {
        let calls = parts.reach(self, phase).iter().flat_map(|calls::Reached { function, via }| {
            function.descendants().filter_map(move |call| {
                let operation = self.operation(call)?;
                // Another resource may send the same model to an address of its own.
                let is_twins = !parts.is(&self.parts)
                    && operation.body.is_some()
                    && (operation.body == self.create.body || operation.package != self.create.package);
                let is_own = operation.address == self.create.address || is_twins;
                is_own.then_some(Request { call, via: via.clone(), arguments: call.node.call()?.1, operation })
            })
        });
        calls.collect()
    }

    /// The GET of the resource's read.
    pub fn get(&self) -> Result<Request<'a>, Refusal> {
        let mut requests = self.requests(&self.parts, Phase::Read).into_iter();
        requests.find(|request| request.operation.verb == Method::Get).ok_or(Refusal::NoRead)
    }

    /// The SDK's models of the create and of the reply.
    pub fn roots(&self) -> Result<[GoType; 2], Refusal> {
        let request = self.create.body.clone().ok_or(Refusal::NoWrite("create"))?;
        let reply = self.get()?.operation.reply.clone().ok_or(Refusal::NoRead)?;
        Ok([request, reply].map(|root| root.value().clone()))
    }
}

/// The last name in the way to a client: `ProfilesClient`, for `client := meta.Cdn.ProfilesClient`.
fn client_name(client: Node<'_>) -> &str {
    let value = initial_value(client);
    value.selector().map_or(value.text(), |(_, name)| name)
}
