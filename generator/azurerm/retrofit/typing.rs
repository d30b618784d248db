//! Just enough of Go's typing to tell which struct of the SDK or of the service an expression is, and what a call calls.

use super::job::Job;
use super::sdk::PackageId;
use super::service::Spot;
use crate::azurerm::golang::{Binding, Field, Function, Node, binding};
use crate::azurerm::sdk::{GoType, Hop};

/// How many structs may be embedded in one another.
const MAX_EMBEDDING: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ty<'a> {
    /// Of one of the resource's SDK packages.
    Sdk(PackageId, String),
    /// Of a service: its folder and its name.
    Own(&'a str, &'a str),
    Pointer(Box<Self>),
    /// A slice or a map.
    Collection(Box<Self>),
    /// What a request returns, with this `Model`.
    Response(Box<Self>),
}

impl Ty<'_> {
    fn of(package: PackageId, go_type: &GoType) -> Option<Self> {
        Some(match go_type {
            GoType::Local(name) => Self::Sdk(package, name.clone()),
            GoType::Pointer(inner) => Self::Pointer(Self::of(package, inner)?.into()),
            GoType::Slice(item) | GoType::Map(item) => Self::Collection(Self::of(package, item)?.into()),
            GoType::Builtin(_) | GoType::Shared(_) => return None,
        })
    }

    /// Without its `*`.
    pub fn value(&self) -> &Self {
        if let Self::Pointer(inner) = self { inner } else { self }
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self, Self::Pointer(_))
    }

    /// The name of the SDK's type that this is, or points to.
    pub fn sdk_name(&self) -> Option<&String> {
        if let Self::Sdk(_, name) = self.value() { Some(name) } else { None }
    }

    /// The SDK's package that code has to name beside a value of this type.
    pub fn sdk_package(&self) -> PackageId {
        if let Self::Sdk(package, _) = self.value() { *package } else { PackageId::default() }
    }

    pub fn item(&self) -> Option<Self> {
        if let Self::Collection(item) = self.value() { Some((**item).clone()) } else { None }
    }
}

impl<'a> Job<'a> {
    /// The type that is written at a place.
    pub fn written_type(&self, at: Spot<'a>) -> Option<Ty<'a>> {
        let inner = || Some(Box::new(self.written_type(at.to(at.node.children().last()?))?));
        match at.node.kind() {
            "type_identifier" => Some(Ty::Own(at.source.folder(), at.node.text())),
            "qualified_type" => {
                let (package, name) = (at.node.field("package")?.text(), at.node.field("name")?.text());
                match self.sdk.imported_as(at.source.import(package)?) {
                    Some(package) => Some(Ty::Sdk(package, name.to_owned())),
                    None => Some(Ty::Own(self.service.imported(at.source, package)?, name)),
                }
            }
            "pointer_type" => inner().map(Ty::Pointer),
            "slice_type" | "array_type" | "map_type" => inner().map(Ty::Collection),
            _ => None,
        }
    }

    pub fn type_of(&self, at: Spot<'a>) -> Option<Ty<'a>> {
        let (node, of) = (at.node, |node| self.type_of(at.to(node)));
        match node.kind() {
            "identifier" => self.variable_type(at, node.text()),
            "parenthesized_expression" | "literal_element" => of(node.children().next()?),
            "unary_expression" => match (node.field("operator")?.text(), of(node.field("operand")?)?) {
                ("&", operand) => Some(Ty::Pointer(operand.into())),
                (_, operand) => Some(operand.value().clone()),
            },
            "composite_literal" | "type_assertion_expression" => self.written_type(at.to(node.field("type")?)),
            // The braces of a literal, or an item of a collection that leaves its type out.
            "literal_value" => match node.parent()? {
                literal if literal.is("composite_literal") => of(literal),
                element => of(element.ancestors().find(|outer| outer.is("literal_value"))?)?.item(),
            },
            "index_expression" => of(node.field("operand")?)?.item(),
            "selector_expression" => {
                let (operand, name) = node.selector()?;
                self.member_type(&of(operand)?, name)
            }
            "call_expression" => self.result_type(at, 0),
            _ => None,
        }
    }

    /// For the variable `name`, as seen from a place.
    pub fn variable_type(&self, from: Spot<'a>, name: &str) -> Option<Ty<'a>> {
        match binding(from.node, name)? {
            Binding::Value(call, index) if call.is("call_expression") => self.result_type(from.to(call), index),
            Binding::Value(value, index) => self.type_of(from.to(value)).filter(|_| index == 0),
            Binding::Item(collection) => self.type_of(from.to(collection))?.item(),
            Binding::Typed(written) | Binding::Parameter(written, _) => self.written_type(from.to(written)),
        }
    }

    fn member_type(&self, owner: &Ty<'a>, name: &str) -> Option<Ty<'a>> {
        match owner.value() {
            Ty::Response(model) => (name == "Model").then(|| (**model).clone()),
            Ty::Sdk(package, _) => Ty::of(*package, &self.hop(owner, name)?.go_type),
            _ => {
                let (definition, field) = self.own_field(owner, name)?;
                self.written_type(definition.to(field.type_node))
            }
        }
    }

    /// A field of one of the SDK's structs, by its name in Go.
    pub fn hop(&self, owner: &Ty, name: &str) -> Option<&'a Hop> {
        self.models.structs.get(owner.sdk_name()?)?.values().find(|hop| hop.name == name)
    }

    pub fn definition(&self, own: &Ty) -> Option<Spot<'a>> {
        let Ty::Own(folder, name) = own.value() else { return None };
        self.service.definition(folder, name)
    }

    /// A field of one of the service's structs, with that struct's definition.
    fn own_field(&self, owner: &Ty, name: &str) -> Option<(Spot<'a>, Field<'a>)> {
        let definition = self.definition(owner)?;
        definition.node.struct_fields().into_iter().find(|field| field.name == name).map(|field| (definition, field))
    }

    fn result_type(&self, call: Spot<'a>, index: usize) -> Option<Ty<'a>> {
        let (callee, arguments) = call.node.call()?;
        let first = || self.type_of(call.to(*arguments.first()?));
        match callee.text() {
            "pointer.From" => return Some(first()?.value().clone()),
            "pointer.To" => return Some(Ty::Pointer(first()?.into())),
            "append" => return first(),
            "make" => return self.written_type(call.to(*arguments.first()?)),
            "new" => return Some(Ty::Pointer(self.written_type(call.to(*arguments.first()?))?.into())),
            _ => {}
        }
        if let Some(operation) = self.operation(call) {
            let reply = Ty::of(operation.package, operation.reply.as_ref().filter(|_| index == 0)?)?;
            return Some(if operation.address.0.is_some() { Ty::Response(reply.into()) } else { reply });
        }
        // The oldest SDK has a method `AsT` for each variant of a union.
        let variant = callee.selector().and_then(|(_, method)| method.strip_prefix("As"));
        if let Some(variant) = variant.filter(|it| self.sdk.is_old && self.models.structs.contains_key(*it)) {
            return (index == 0).then(|| Ty::Pointer(Ty::Sdk(PackageId::default(), variant.to_owned()).into()));
        }
        let function = self.callee(call.to(callee))?;
        let result = function.node.field("result")?;
        let result = if result.is("parameter_list") { result.parameters().get(index)?.type_node } else { result };
        self.written_type(function.to(result))
    }

    /// The service's function or method that an expression names.
    pub fn callee(&self, at: Spot<'a>) -> Option<Spot<'a>> {
        let spot = |(source, function): (_, Function<'a>)| Spot { source, node: function.node };
        let Some((operand, name)) = at.node.selector() else {
            return self.service.function(at.source.folder(), None, at.node.text()).map(spot);
        };
        let imported = self.service.imported(at.source, operand.text());
        if let Some(function) = imported.and_then(|folder| self.service.function(folder, None, name)) {
            return Some(spot(function));
        }
        let receiver = self.service.has_method(at.source, name).then(|| self.type_of(at.to(operand)))??;
        self.method(&receiver, name)
    }

    /// A method of one of the service's types, or of a type that it embeds.
    pub fn method(&self, receiver: &Ty<'a>, name: &str) -> Option<Spot<'a>> {
        let mut level = vec![receiver.clone()];
        for _ in 0..=MAX_EMBEDDING {
            let own = level.iter().find_map(|receiver| match receiver.value() {
                Ty::Own(folder, receiver) => self.service.function(folder, Some(receiver), name),
                _ => None,
            });
            if let Some((source, function)) = own {
                return Some(Spot { source, node: function.node });
            }
            let embedded = level.iter().filter_map(|outer| self.definition(outer)).flat_map(|definition| {
                let fields = definition.node.struct_fields().into_iter().filter(|field| field.embedded);
                fields.filter_map(move |field| self.written_type(definition.to(field.type_node)))
            });
            level = embedded.collect();
        }
        None
    }

    /// Splits `a[0].B.C` into the SDK's struct that it starts from, and the fields that lead on from there.
    pub fn split(&self, at: Spot<'a>) -> (Node<'a>, Vec<Hop>) {
        let step = at
            .node
            .selector()
            .and_then(|(operand, name)| Some((at.to(operand), self.hop(&self.type_of(at.to(operand))?, name)?)));
        let Some((operand, hop)) = step else { return (at.node, Vec::new()) };
        let (base, mut route) = self.split(operand);
        route.push(hop.clone());
        (base, route)
    }
}
