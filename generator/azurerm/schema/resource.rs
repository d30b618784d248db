//! One resource with its schema chosen, and the resources that come with it.

use std::collections::BTreeMap;

use heck::{ToTitleCase, ToUpperCamelCase};
use itertools::Itertools;
use serde_json::Value;

use super::{Address, Block, Field, Key, Patch, Scalar, Selector, Variant, holds, support};
use crate::azurerm::Refusal;
use crate::azurerm::sdk::{Binding, GoType, Hop, Parameter, Query};
use crate::knowledge::KeyRemoval;
use crate::plan::{Presence, ResourcePlan};
use crate::spec::model::{Method, PropertyPath};

pub struct Resource<'a> {
    pub plan: &'a ResourcePlan,
    pub binding: &'a Binding,
    /// Without `azurerm_`.
    pub name: &'a str,
    /// What its Go names start with.
    pub go: String,
    /// The way from the provider's clients to its own: `Eventhub.NamespacesClient`.
    pub client: String,
    /// The same for each other package that has one of its operations.
    pub other_clients: BTreeMap<&'a str, String>,
    pub address: Address<'a>,
    pub body: Block,
    /// The reply's model, if the PUT has no body.
    pub request: &'a GoType,
    pub reply: &'a GoType,
    pub options: Vec<RequestOption<'a>>,
    pub patch: Option<Patch<'a>>,
    pub variant: Option<&'a Variant>,
    pub lock: Option<Lock>,
    /// What the Go names of its data source start with, if it has one.
    pub data_source: Option<String>,
}

/// The ancestor under which writes take turns.
#[derive(Debug, Clone)]
pub struct Lock {
    /// How many segments of the resource's ID are the ancestor's.
    pub length: usize,
    /// Set where the provider's other resources lock it by name, which a lock on its ID would not hold up.
    pub named: Option<NamedLock>,
}

/// A use of `locks.ByName`.
#[derive(Debug, Clone)]
pub struct NamedLock {
    /// Its second argument.
    pub resource: String,
    /// Its first argument is the whole ID.
    pub by_id: bool,
}

/// A field that the options of one of the client's methods must set.
pub struct RequestOption<'a> {
    pub method: &'a str,
    pub field: &'a Hop,
    pub value: Value,
}

/// A key at the top of a resource that has a resource of its own too.
pub struct Companion<'a> {
    pub name: String,
    pub go: String,
    pub field: &'a Field,
    pub block: &'a Block,
    pub key: &'a Key,
    /// The argument with the parent's ID.
    pub argument: String,
}

impl<'a> Resource<'a> {
    pub fn new(
        selector: &mut Selector<'a>,
        query: &Query,
        binding: &'a Binding,
        name: &'a str,
    ) -> Result<Self, Refusal> {
        let plan = selector.plan;
        selector.ids = &binding.references;
        let model = |model: &'a GoType| match binding.models.fields(model) {
            Some(_) => Ok(model.value()),
            None => Err(Refusal::NoStruct(model.value().clone())),
        };
        let reply = model(binding.read.reply.as_ref().ok_or(Refusal::NoReply)?)?;
        let request = binding.create.body.as_ref().map(model).transpose()?;
        if binding.api_version() != plan.api_version().as_str()
            && let Some(path) = request.and_then(|request| newly_required(plan, binding, request))
        {
            return Err(Refusal::NewlyRequired(path, binding.api_version().to_owned()));
        }
        if query.is_container && binding.contents.is_none() {
            return Err(Refusal::UnlistedContents);
        }
        let (mut options, mut update) = (Vec::new(), binding.update.as_ref());
        for parameter in &query.parameters {
            match RequestOption::new(binding, parameter) {
                Some(option) => options.push(option),
                None if parameter.method == Method::Patch => update = None,
                None => return Err(Refusal::Parameter(parameter.name.clone())),
            }
        }
        let address = Address::new(plan, query, binding)?;
        let taken = address.arguments.iter().map(|argument| argument.name.as_str()).collect_vec();
        let go = name.to_upper_camel_case();
        let body = selector.body(&binding.models, &go, [request, Some(reply)], &taken)?;
        Ok(Self {
            patch: update.and_then(|call| Patch::new(plan, &binding.models, call, &body)),
            request: request.unwrap_or(reply),
            client: String::new(),
            other_clients: BTreeMap::new(),
            variant: None,
            lock: None,
            data_source: None,
            plan,
            binding,
            name,
            go,
            address,
            body,
            reply,
            options,
        })
    }

    pub fn title(&self) -> String {
        self.name.to_title_case()
    }

    /// Whether Terraform can address it by Resource Identity, which takes no scope and no borrowed ID.
    pub fn has_resource_identity(&self) -> bool {
        !self.binding.id.has_scope()
            && self.binding.id.segments().len() == self.plan.operations.create.path.segments.len()
    }

    pub fn has_list(&self) -> bool {
        let id = self.binding.models.fields(self.reply).and_then(|fields| fields.get("id"));
        let has_id = id.is_some_and(|id| id.go_type.is_pointer() && id.go_type.is_builtin("string"));
        let is_reachable = self.binding.parent.is_none() || self.address.parent().is_some();
        self.has_resource_identity() && has_id && is_reachable && !self.binding.lists.is_empty()
    }

    pub fn lists_within(&self, id: &str) -> bool {
        self.binding.lists.iter().any(|listing| listing.within == id)
    }

    pub fn is_updatable(&self) -> bool {
        self.body.arguments().any(|field| !field.attribute.force_new)
    }

    pub fn has_body(&self) -> bool {
        self.binding.create.body.is_some()
    }

    /// Whether a create changes what is there, rather than asking for an import. It never takes over a key.
    pub fn takes_over(&self) -> bool {
        let has_key = self.body.walk().iter().any(|field| field.key().is_some());
        support::is_setting(self.plan) && self.has_body() && self.variant.is_none() && !has_key
    }

    /// For create, update and delete. The provider allows no read more than five.
    pub fn minutes(&self) -> [u32; 3] {
        let timeouts = self.plan.timeouts;
        [timeouts.create, timeouts.update, timeouts.delete].map(|minutes| minutes.unwrap_or_default().max(30))
    }

    pub fn companions(&self) -> Vec<Companion<'_>> {
        let fields = self.body.fields.iter().filter(|field| field.read.is_some() && self.variant.is_none());
        let companions = fields.filter_map(|field| {
            let name = format!("{}_{}", self.name, field.name());
            Some(Companion {
                key: field.key().filter(|key| key.plan.companion)?,
                go: name.to_upper_camel_case(),
                name,
                field,
                block: field.block()?,
                argument: format!("{}_id", self.name),
            })
        });
        companions.collect()
    }
}

/// A member of the body, or of its `properties`, that the SDK's version requires and the spec's lacks.
fn newly_required(plan: &ResourcePlan, binding: &Binding, request: &GoType) -> Option<PropertyPath> {
    let (models, body) = (&binding.models, plan.operations.create.body()?.schema);
    let properties = PropertyPath::parse("properties");
    let inner = models.route(request, &properties.0).and_then(|mut route| route.pop());
    let owners = [(PropertyPath::default(), request)].into_iter();
    let owners = owners.chain(inner.iter().map(|hop| (properties.clone(), &hop.go_type)));
    let mut paths = owners.flat_map(|(base, owner)| models.always_sent(owner).map(move |(json, _)| base.field(json)));
    paths.find(|path| path.property(&plan.api, body).is_none())
}

impl<'a> RequestOption<'a> {
    fn new(binding: &'a Binding, parameter: &Parameter) -> Option<Self> {
        let (_, call) = binding.calls().find(|(method, _)| *method == parameter.method)?;
        let (_, field) = call.parameters.iter().find(|(name, _)| name.eq_ignore_ascii_case(&parameter.name))?;
        let value = match &field.go_type {
            other if call.home.is_some() && other.local().is_some() => return None,
            flag if flag.is_builtin("bool") => parameter.value.parse::<bool>().ok()?.into(),
            text if holds(&binding.models, text, Scalar::String) => parameter.value.as_str().into(),
            _ => return None,
        };
        Some(Self { method: &call.method, field, value })
    }
}

impl Companion<'_> {
    pub fn can_remove(&self) -> bool {
        self.key.plan.removal == KeyRemoval::Disable
    }

    pub fn go_argument(&self) -> String {
        self.argument.to_upper_camel_case()
    }

    /// Its arguments beside the parent's ID: the key's own, or the block if there can be several keys.
    pub fn body(&self) -> Block {
        if !self.block.repeated {
            return self.block.clone();
        }
        let mut field = self.field.clone();
        field.attribute.presence = Presence::Required;
        Block { fields: vec![field], ..Block::default() }
    }
}
