//! The Go source of a resource, its data source, its List and its keys' companions: values for the holes in their templates.

use std::ops::Deref;

use askama::Template;

use super::code::update::{self, PATCHABLE};
use super::code::{self, Package, Style, VARIANT, expand, flatten, model, schema, shared, validators};
use crate::azurerm::golang::ast::*;
use crate::azurerm::schema::{Block, Companion, Field, IdArgument, IdKind, Kind, Patch, Resource};
use crate::azurerm::sdk::{GoType, Hop, IdType};
use crate::knowledge::KeyRemoval;

/// A resource, with the SDK package that its code names.
pub struct Source<'a> {
    resource: &'a Resource<'a>,
    pub package: Package<'a>,
}

#[derive(Template)]
#[template(path = "azurerm/resource.go.askama", escape = "none")]
struct ResourceView<'a> {
    r: &'a Source<'a>,
    models: Code,
    arguments: Expr,
    attributes: Expr,
    expand: Code,
    flatten: Code,
    hide_others: Code,
    take_over: Option<Code>,
    patch: Option<PatchView>,
    /// For the PUT.
    update: Option<Code>,
    /// Keys that can't simply be taken away, by address, and whether that replaces the resource.
    lasting_keys: Vec<(String, bool)>,
    minutes: [u32; 3],
    functions: Code,
}

struct PatchView {
    prepare: Code,
    send: Stmt,
}

#[derive(Template)]
#[template(path = "azurerm/data_source.go.askama", escape = "none")]
struct DataSourceView<'a> {
    r: &'a Source<'a>,
    go: &'a str,
    models: Code,
    arguments: Expr,
    attributes: Expr,
    flatten: Code,
    functions: Code,
}

#[derive(Template)]
#[template(path = "azurerm/companion.go.askama", escape = "none")]
struct CompanionView<'a> {
    r: &'a Source<'a>,
    c: &'a Companion<'a>,
    declaration: Stmt,
    arguments: Expr,
    restore: Code,
}

#[derive(Template)]
#[template(path = "azurerm/list.go.askama", escape = "none")]
struct ListView<'a> {
    r: &'a Source<'a>,
    parent: Option<(&'a IdArgument<'a>, &'a IdType)>,
    by_group: Option<Fetch>,
    /// By parent, or else by subscription.
    other: Option<Fetch>,
}

/// A call that lists, and the items in its result `resp`.
struct Fetch {
    call: Expr,
    items: Expr,
}

impl<'a> Deref for Source<'a> {
    type Target = Resource<'a>;

    fn deref(&self) -> &Resource<'a> {
        self.resource
    }
}

/// The files.
impl<'a> Source<'a> {
    pub fn new(resource: &'a Resource<'a>) -> Self {
        Self { resource, package: Package::new(&resource.binding.package, &resource.binding.models) }
    }

    pub fn resource(&self) -> String {
        let (package, body, ids) = (&self.package, &self.body, &self.address.arguments);
        let entry = |field| schema::entry(package, field, None);
        let needs_put = self.is_updatable() && !self.patch.as_ref().is_some_and(|patch| patch.is_enough);
        let view = ResourceView {
            r: self,
            minutes: self.minutes(),
            models: self.models(body),
            arguments: schema::map(ids.iter().map(|id| self.id_entry(id, true)).chain(body.arguments().map(entry))),
            attributes: schema::map(body.fields.iter().filter(|field| field.is_computed()).map(entry)),
            expand: match self.holder() {
                Some(holder) => expand::variant_statements(package, body, self.request, holder),
                None => expand::statements(package, body, self.request),
            },
            flatten: self.flatten(body),
            hide_others: shared::hide_others(body),
            take_over: self
                .takes_over()
                .then(|| Code::paragraphs([self.unchanged(), update::take_over(package, body, &var("payload"))])),
            patch: self.patch.as_ref().map(|patch| self.patch_view(patch)),
            update: needs_put.then(|| Code::paragraphs([self.unchanged(), self.changes()])),
            lasting_keys: lasting_keys(body, ""),
            functions: code::functions(package, Style::Typed, &body.fields),
        };
        view.to_string()
    }

    /// `go` is what its Go names start with.
    pub fn data_source(&self, go: &str, body: &Block) -> String {
        let view = DataSourceView {
            r: self,
            go,
            models: self.models(body),
            arguments: schema::map(self.address.arguments.iter().map(|id| self.id_entry(id, false))),
            attributes: schema::map(body.fields.iter().map(|field| schema::entry(&self.package, field, None))),
            flatten: self.flatten(body),
            functions: code::functions(&self.package, Style::Typed, &body.fields),
        };
        view.to_string()
    }

    pub fn companion(&self, companion: &Companion) -> String {
        let body = Block { model: format!("{}ResourceModel", companion.go), ..companion.body() };
        let parent = model::member(&companion.go_argument(), Type::named("string"), &companion.argument);
        let parent_entry =
            Element::keyed(string(&companion.argument), schema::id_part(self.symbol(&self.binding.id.validate), true));
        let entries = body.fields.iter().map(|field| schema::entry(&self.package, field, Some(companion.key)));
        let view = CompanionView {
            r: self,
            c: companion,
            declaration: model::declare(&body, [parent]),
            arguments: schema::map([parent_entry].into_iter().chain(entries)),
            restore: flatten::restore(&body),
        };
        view.to_string()
    }

    pub fn list(&self) -> String {
        let group = call!(var("data").dot("ResourceGroupName").dot("ValueString"));
        let parent = self.address.parent();
        let other = match parent {
            Some((_, id)) => self.fetch(&id.name, var("parent").pointee()),
            None => self.fetch("commonids.SubscriptionId", call!("commonids.NewSubscriptionID", "subscriptionId")),
        };
        let by_group =
            self.fetch("commonids.ResourceGroupId", call!("commonids.NewResourceGroupID", "subscriptionId", group));
        ListView { r: self, parent, by_group, other }.to_string()
    }
}

/// What the templates ask for.
impl Source<'_> {
    pub fn symbol(&self, name: &str) -> Name {
        self.package.name(name)
    }

    pub fn request_type(&self) -> Type {
        self.package.type_of(self.request)
    }

    pub fn reply_type(&self) -> Type {
        self.package.type_of(self.reply)
    }

    /// Copies from `prior` into `state` what a reply doesn't tell.
    pub fn restore(&self) -> Code {
        flatten::restore(&self.body)
    }

    fn models(&self, body: &Block) -> Code {
        let ids = self.address.arguments.iter().map(|id| model::member(&id.go_name, Type::named("string"), &id.name));
        let nested = body.walk().into_iter().filter_map(Field::block).map(|block| model::declare(block, []));
        Code::paragraphs([model::declare(body, ids)].into_iter().chain(nested))
    }

    /// The field of the model that has the resource's variant behind an interface.
    fn holder(&self) -> Option<&Hop> {
        self.variant?.holder.as_ref()
    }

    fn flatten(&self, body: &Block) -> Code {
        match self.holder() {
            Some(holder) => flatten::variant_statements(&self.package, body, holder),
            None => flatten::statements(&self.package, body),
        }
    }

    /// Makes `payload` the request that would leave the resource in the reply `existing` as it is.
    fn unchanged(&self) -> Code {
        let model = var("existing").dot("Model");
        let (existing, copy) =
            if self.is_union() { (var(VARIANT), var(VARIANT)) } else { (model.clone(), model.pointee()) };
        update::unchanged(&self.package, self.request, self.reply, &existing, copy)
    }

    fn changes(&self) -> Code {
        let (package, payload) = (&self.package, var("payload"));
        let Some(holder) = self.holder() else { return update::changes(package, &self.body, &payload) };
        let (outer, inner) = self.body.split(holder);
        Code::paragraphs([
            update::changes(package, &outer, &payload),
            update::changes(package, &inner, &var(VARIANT)),
            assign(payload.dot(&holder.name), VARIANT).into(),
        ])
    }

    fn patch_view(&self, patch: &Patch) -> PatchView {
        let names = patch.body.fields.iter().map(|field| string(field.name())).collect();
        let has_others = var("metadata").dot("ResourceData").dot("HasChangesExcept").call(names);
        let prepare = code![
            (!patch.is_enough).then(|| define(&[PATCHABLE], !has_others)),
            define(&["patch"], self.package.zero(patch.model)),
            Stmt::Blank,
            update::patch(&self.package, &patch.body, &var("patch")),
        ];
        PatchView { prepare, send: self.send(patch.call, false, Some(var("patch"))) }
    }

    fn id_entry(&self, argument: &IdArgument, force_new: bool) -> Element {
        let part = |validator: Expr| schema::id_part(validator, force_new);
        let schema = match (argument.kind, argument.enumeration) {
            (IdKind::Group, _) if force_new => call!("commonschema.ResourceGroupName"),
            (IdKind::Group, _) => call!("commonschema.ResourceGroupNameForDataSource"),
            (IdKind::Scope, _) => part("commonids.ValidateScopeID".into()),
            (IdKind::Parent(parent), _) => part(self.symbol(&parent.validate).into()),
            (IdKind::Segment(_), Some(name)) => part(validators::enumeration(&self.package, name)),
            (IdKind::Segment(attribute), None) => {
                part(validators::text(attribute.map_or(&[], |attribute| &attribute.validators)))
            }
        };
        Element::keyed(string(&argument.name), schema)
    }

    /// The type of a listing's items.
    fn item_type(&self) -> Type {
        let union = self.variant.and_then(|variant| variant.reply.as_ref()).filter(|_| self.is_union());
        self.package.type_of(union.map_or(self.reply, |(union, _)| union))
    }

    /// The variable with a listed item's struct.
    fn listed(&self) -> &str {
        if self.is_union() { VARIANT } else { "item" }
    }

    /// The listing within an ID of this type, if the SDK has one.
    fn fetch(&self, within: &str, id: Expr) -> Option<Fetch> {
        let call = &self.binding.lists.iter().find(|listing| listing.within == within)?.call;
        let page = call!("pointer.From", var("resp").dot("Model"));
        let value = |page: &GoType| self.package.models.fields(page)?.get("value");
        let items = match call.reply.as_ref().and_then(value) {
            Some(items) => code::load(&page, std::slice::from_ref(items)),
            None => var("resp").dot("Items"),
        };
        Some(Fetch { call: var("client").dot(&call.method).call(self.arguments(call, id, None)), items })
    }
}

/// Each item of a list has an address of its own, so a key inside one is not among them.
fn lasting_keys(block: &Block, prefix: &str) -> Vec<(String, bool)> {
    let keys = block.arguments().filter(|field| !field.attribute.force_new).flat_map(|field| {
        let address = format!("{prefix}{}", field.name());
        match &field.kind {
            Kind::Key(_, key) if key.plan.removal != KeyRemoval::Disable => {
                vec![(address, key.plan.removal == KeyRemoval::Replace)]
            }
            Kind::Block(inner) if !inner.repeated => lasting_keys(inner, &format!("{address}.0.")),
            _ => Vec::new(),
        }
    });
    keys.collect()
}
