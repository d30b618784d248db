//! A resource's ID, its locks and its calls of the SDK, for the holes in the templates.

use itertools::Itertools;

use super::code::{self, Package, VARIANT};
use super::imports::Import;
use super::resource::Source;
use crate::azurerm::golang::ast::*;
use crate::azurerm::schema::{IdArgument, IdKind, IdValue};
use crate::azurerm::sdk::{Call, IdType};
use crate::spec::model::Segment;

/// The ID.
impl Source<'_> {
    /// From `config` and `parent`.
    pub fn new_id(&self) -> Expr {
        let parts = self.address.parts.iter().map(|(value, enumeration)| {
            let value = match value {
                IdValue::Inherited(field) => var("parent").dot(field),
                IdValue::Fixed(text) => string(text),
                IdValue::Subscription => var("metadata").dot("Client").dot("Account").dot("SubscriptionId"),
                IdValue::Argument(name) => var("config").dot(name),
            };
            enumeration.map_or(value.clone(), |name| call!(self.symbol(name), value))
        });
        Expr::from(self.symbol(&self.binding.id.new)).call(parts.collect())
    }

    /// An argument's value, from the variable `id`.
    pub fn id_value(&self, argument: &IdArgument) -> Expr {
        let mut fields = argument.fields.iter().map(|field| var("id").dot(field)).collect_vec();
        match (argument.kind, argument.enumeration) {
            (IdKind::Parent(parent), _) => call!(self.as_id(&self.package, parent).dot("ID")),
            (_, Some(_)) => var("string").call(fields),
            (_, None) => fields.remove(0),
        }
    }

    /// Fails unless each segment of `id` that the SDK lets vary, and the type doesn't, has the type's value.
    pub fn check_id(&self) -> Code {
        let fields = self.binding.id.fields();
        let fixed = self.address.parts.iter().zip(&fields).filter_map(|((value, _), field)| {
            let IdValue::Fixed(text) = value else { return None };
            let is_same = call!("strings.EqualFold", self.id_text(field), string(text));
            Some(if_then(!is_same, ret!(failure(&format!("is not of the type `{text}`")))))
        });
        fixed.collect()
    }

    /// The first fields of `id` as another type of ID.
    fn as_id(&self, package: &Package, other: &IdType) -> Expr {
        let own = &self.binding.id;
        let fields = own.fields().into_iter().zip(other.fields()).map(|(from, to)| match other.enums.get(&to) {
            Some(name) if package.import == self.package.import && own.enums.get(&from) == Some(name) => {
                var("id").dot(&from)
            }
            Some(name) => call!(package.name(name), var("id").dot(&from)),
            None => self.id_text(&from),
        });
        Expr::from(package.name(&other.new)).call(fields.collect())
    }

    fn id_text(&self, field: &str) -> Expr {
        let value = var("id").dot(field);
        if self.binding.id.enums.contains_key(field) { call!("string", value) } else { value }
    }

    /// Takes the ancestor's lock, if writes take turns under one, and then perhaps the resource's own.
    pub fn locks(&self, mut own: bool) -> Code {
        let held = |kind: &str, key: Vec<Expr>| {
            let [lock, unlock] = ["", "Unlock"].map(|verb| Expr::from(format!("locks.{verb}{kind}")).call(key.clone()));
            code![Stmt::Expr(lock), Stmt::Expr(Expr::Source(format!("defer {unlock}")))]
        };
        let (segments, whole) = (self.binding.id.segments(), call!(var("id").dot("ID")));
        let mut code = Code::default();
        if let Some(lock) = &self.lock {
            let ancestor = &segments[..lock.length];
            let (declared, id) = if lock.length == segments.len() {
                (None, whole.clone())
            } else {
                (Some(define(&["lockedId"], self.ancestor_id(ancestor))), var("lockedId"))
            };
            code.push(match (&lock.named, ancestor.last()) {
                (Some(named), Some(Segment::Parameter(field))) if !named.by_id => {
                    held("ByName", vec![self.id_text(field), string(&named.resource)])
                }
                (Some(named), _) => code![declared, held("ByName", vec![id, string(&named.resource)])],
                (None, _) => {
                    own &= id != whole;
                    code![declared, held("ByID", vec![id])]
                }
            });
        }
        code![code, own.then(|| held("ByID", vec![whole]))]
    }

    fn ancestor_id(&self, segments: &[Segment]) -> Expr {
        if let Some((_, parent)) = self.address.parent().filter(|(_, parent)| parent.segments().len() == segments.len())
        {
            return call!(self.as_id(&self.package, parent).dot("ID"));
        }
        let format = segments.iter().map(|segment| format!("/{}", segment.as_literal().unwrap_or("%s"))).join("");
        let fields = self.binding.id.fields().into_iter().take(format.matches("%s").count());
        let arguments = [string(format)].into_iter().chain(fields.map(|field| var("id").dot(&field)));
        Expr::from("fmt.Sprintf").call(arguments.collect())
    }
}

/// The variant.
impl Source<'_> {
    /// Whether the SDK's whole model is an interface, so that code works on [`VARIANT`] in its place.
    pub fn is_union(&self) -> bool {
        self.variant.is_some_and(|variant| variant.holder.is_none() && variant.reply.is_some())
    }

    /// Declares `ok`, which tells whether `model` is of the resource's variant, and perhaps that variant's struct.
    pub fn assert_variant(&self, model: &str, is_used: bool) -> Option<Stmt> {
        let (variant, model) = (self.variant?, Expr::Source(model.to_owned()));
        let union = variant.holder.as_ref().map_or_else(|| model.clone(), |holder| model.dot(&holder.name));
        let name = if is_used || self.is_union() { VARIANT } else { "_" };
        Some(define(&[name, "ok"], union.assert(self.package.type_of(&variant.reply.as_ref()?.1))))
    }

    /// Fails unless `model` is of the resource's variant.
    pub fn check_variant(&self, model: &str, is_used: bool) -> Code {
        let (Some(variant), Some(assert)) = (self.variant, self.assert_variant(model, is_used)) else {
            return Code::default();
        };
        let fail = ret!(failure(&format!("has another `{}` than `{}`", variant.tag, variant.value)));
        match is_used || self.is_union() {
            true => code![assert, if_then(!var("ok"), fail)],
            false => if_let(assert, !var("ok"), fail).into(),
        }
    }

    /// A pointer to the struct in the reply `resp`, after [`Self::check_variant`].
    pub fn model(&self) -> Expr {
        if self.is_union() { var(VARIANT).address() } else { var("resp").dot("Model") }
    }
}

/// The calls. Each takes the variable `id`, which is a pointer unless `is_new`.
impl<'a> Source<'a> {
    /// The SDK's packages that its code may name.
    pub fn imports(&self) -> Vec<Import> {
        self.binding.calls().map(|(_, call)| self.package_of(call).import).unique_by(|it| it.path.clone()).collect()
    }

    fn package_of(&self, call: &Call) -> Package<'a> {
        call.home.as_ref().map_or_else(|| self.package.clone(), |home| Package::new(&home.package, self.package.models))
    }

    /// The way from the provider's clients to the one that has a call.
    pub fn client_of(&self, call: &Call) -> &str {
        call.home.as_ref().and_then(|home| self.other_clients.get(home.package.as_str())).unwrap_or(&self.client)
    }

    /// The arguments of a client's method. Without `body`, one that takes a body gets an empty one.
    pub(super) fn arguments(&self, call: &Call, id: Expr, body: Option<Expr>) -> Vec<Expr> {
        let body = call.body.as_ref().map(|model| body.unwrap_or_else(|| self.package_of(call).zero(model)));
        [var("ctx"), id].into_iter().chain(body).chain(self.options(call)).collect()
    }

    /// The options that a method takes, if any: the defaults, or else the parameters that the API requires.
    fn options(&self, call: &Call) -> Option<Expr> {
        let (default, package) = (call.options.as_ref()?, self.package_of(call));
        let required = self.options.iter().filter(|option| option.method == call.method).filter_map(|option| {
            let go_type = &option.field.go_type;
            let value = code::stored(go_type, package.constant(go_type, &option.value)?);
            Some(Element::keyed(var(&option.field.name), value))
        });
        Some(match required.collect_vec() {
            none if none.is_empty() => call!(package.name(default)),
            fields => Type::Named(package.name(default.trim_start_matches("Default"))).literal(Layout::Inline, fields),
        })
    }

    fn invoke(&self, client: &Expr, call: &Call, is_new: bool, body: Option<Expr>) -> Expr {
        let id = match &call.home {
            Some(home) if !home.id.name.contains('.') || home.id != self.binding.id => {
                self.as_id(&self.package_of(call), &home.id)
            }
            _ if is_new => var("id"),
            _ => var("id").pointee(),
        };
        client.dot(&call.method).call(self.arguments(call, id, body))
    }

    /// The SDK's own GET, on the client in `client`.
    pub fn plain_get(&self, client: &str) -> Expr {
        self.invoke(&Expr::Source(client.to_owned()), &self.binding.read, false, None)
    }

    /// The SDK's own GET, where `client` has the provider's clients.
    pub fn exists(&self) -> Expr {
        self.plain_get(&format!("client.{}", self.client_of(&self.binding.read)))
    }

    /// The GET, with a reply of the PUT's package.
    pub fn get(&self, is_new: bool) -> Expr {
        if self.binding.read.home.is_none() {
            return self.invoke(&var("client"), &self.binding.read, is_new, None);
        }
        let id = if is_new { var("id").address() } else { var("id") };
        call!(format!("get{}", self.go), "ctx", "metadata", id)
    }

    /// The call that lists all that the resource holds, if it is a container.
    pub fn list_contents(&self) -> Option<Expr> {
        Some(self.invoke(&var("client"), self.binding.contents.as_ref()?, false, None))
    }

    /// A statement that declares `err`.
    pub(super) fn send(&self, call: &Call, is_new: bool, body: Option<Expr>) -> Stmt {
        let results: &[&str] = if call.polls() { &["err"] } else { &["_", "err"] };
        define(results, self.invoke(&var("client"), call, is_new, body))
    }

    pub fn create(&self) -> Stmt {
        let create = &self.binding.create;
        let body = Some(if self.takes_over() { var("payload") } else { var("payload").pointee() });
        let Some(method) = &create.with_callback else { return self.send(create, true, body) };
        let callback = if self.has_resource_identity() { "SetIDAndIdentityCallback" } else { "SetIDCallback" };
        let mut arguments = self.arguments(create, var("id"), body);
        arguments.push(call!(var("metadata").dot(callback), var("id").address()));
        define(&["err"], var("client").dot(method).call(arguments))
    }

    pub fn put(&self) -> Stmt {
        self.send(&self.binding.create, false, Some(var("payload")))
    }

    pub fn delete(&self, call: &Call) -> Stmt {
        self.send(call, false, None)
    }
}

/// An error that says this of `id`.
fn failure(text: &str) -> Expr {
    call!("fmt.Errorf", string(format!("%s {}", text.replace('%', "%%"))), "id")
}
