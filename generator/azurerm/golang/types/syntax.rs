//! From the syntax of a type to the type.

use std::rc::Rc;

use arcstr::ArcStr;
use rustc_hash::FxHashMap;

use super::{Field, Signature, Symbol, Type};
use crate::azurerm::golang::{File, Import, Node};

const BASIC: [&str; 16] = [
    "string", "bool", "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64",
    "float32", "float64", "byte", "rune",
];

/// The names that a file sees.
pub struct Scope {
    pub package: ArcStr,
    /// Import paths, by the file's names for them.
    pub imports: FxHashMap<String, ArcStr>,
}

/// The name that a package goes by without an alias. A folder named by a date holds `v2024_01_01`.
pub fn package_name(path: &str) -> String {
    let last = path.rsplit('/').next().unwrap_or(path);
    match last.starts_with(|letter: char| letter.is_ascii_digit()) {
        true => format!("v{}", last.replace(['-', '.'], "_")),
        false => last.to_owned(),
    }
}

/// What the file calls an imported package.
pub fn name_of(import: &Import) -> String {
    import.node.field("name").map_or_else(|| package_name(import.path), |alias| alias.text().to_owned())
}

pub fn predeclared(name: &str) -> Option<Type> {
    match name {
        "any" => Some(Type::Interface(Rc::new([]))),
        "error" => Some(Type::named("", name)),
        _ => BASIC.into_iter().find(|basic| *basic == name).map(Type::Basic),
    }
}

impl Scope {
    pub fn new(package: &str, file: &File) -> Self {
        let imports = file.imports().map(|import| (name_of(&import), import.path.into()));
        Self { package: package.into(), imports: imports.collect() }
    }

    pub fn own(&self, name: &str) -> Symbol {
        Symbol { package: self.package.clone(), name: name.to_owned() }
    }

    pub fn imported(&self, qualifier: &str, name: &str) -> Option<Symbol> {
        Some(Symbol { package: self.imports.get(qualifier)?.clone(), name: name.to_owned() })
    }

    /// `generics` are the type parameters in sight.
    pub fn resolve(&self, node: Node, generics: &[String]) -> Type {
        let inner = |node: Option<Node>| Rc::new(node.map_or(Type::Unknown, |node| self.resolve(node, generics)));
        let text = |name| node.field(name).map_or("", Node::text);
        match node.kind() {
            "type_identifier" if generics.iter().any(|own| own == node.text()) => Type::Parameter(node.text().into()),
            "type_identifier" => predeclared(node.text()).unwrap_or_else(|| Type::Named(self.own(node.text()))),
            "qualified_type" => self.imported(text("package"), text("name")).map_or(Type::Unknown, Type::Named),
            "parenthesized_type" | "type_elem" => Rc::unwrap_or_clone(inner(node.children().next())),
            "pointer_type" => Type::Pointer(inner(node.children().next())),
            "slice_type" | "array_type" | "implicit_length_array_type" => Type::Slice(inner(node.field("element"))),
            "map_type" => Type::Map(inner(node.field("key")), inner(node.field("value"))),
            "function_type" => Type::Function(Rc::new(self.signature(node))),
            "struct_type" => {
                let fields = node.struct_fields().into_iter().map(|field| {
                    let of = self.resolve(field.type_node, generics);
                    let is_pointer = field.embedded && field.node.text().starts_with('*') && !of.is_pointer();
                    Field {
                        name: field.name.to_owned(),
                        of: if is_pointer { of.pointer() } else { of },
                        embedded: field.embedded,
                        tags: field.node.field("tag").and_then(Node::string).unwrap_or_default().to_owned(),
                    }
                });
                Type::Struct(fields.collect())
            }
            "interface_type" => {
                let members = node.children().map(|member| match member.field("name") {
                    Some(name) => plain(name.text(), Type::Function(Rc::new(self.signature(member)))),
                    None => Field { embedded: true, ..plain("", self.resolve(member, generics)) },
                });
                Type::Interface(members.collect())
            }
            _ => Type::Unknown,
        }
    }

    /// Of anything that has `parameters` and a `result`.
    pub fn signature(&self, node: Node) -> Signature {
        let generics = node.field("type_parameters").map(Node::parameters).unwrap_or_default();
        let generics: Vec<_> = generics.iter().map(|generic| generic.name.to_owned()).collect();
        let list = |list: Node| -> Vec<Field> {
            list.parameters().iter().map(|one| plain(one.name, self.resolve(one.type_node, &generics))).collect()
        };
        let mut parameters = node.field("parameters").map(list).unwrap_or_default();
        let last = node.field("parameters").and_then(|all| all.children().last());
        let variadic = last.is_some_and(|last| last.is("variadic_parameter_declaration"));
        if let Some(last) = parameters.last_mut().filter(|_| variadic) {
            last.of = Type::Slice(Rc::new(last.of.clone()));
        }
        let results = match node.field("result") {
            Some(results) if results.is("parameter_list") => list(results).into_iter().map(|one| one.of).collect(),
            result => result.map(|result| self.resolve(result, &generics)).into_iter().collect(),
        };
        Signature { generics, parameters, variadic, results }
    }
}

fn plain(name: &str, of: Type) -> Field {
    Field { name: name.to_owned(), of, embedded: false, tags: String::new() }
}
