use std::fs;
use std::path::Path;

use miette::{IntoDiagnostic, Result, WrapErr};

use super::tree::Tree;
use super::{Function, Import, Node};

/// One parsed Go file. Broken syntax still gives a tree: see [`File::first_error`].
pub struct File {
    tree: Tree,
}

impl File {
    pub fn read(path: &Path) -> Result<Self> {
        let source = fs::read_to_string(path).into_diagnostic();
        source.and_then(Self::parse).wrap_err_with(|| format!("cannot read {}", path.display()))
    }

    pub fn parse(source: String) -> Result<Self> {
        Ok(Self { tree: Tree::parse(source)? })
    }

    pub fn source(&self) -> &str {
        &self.tree.source
    }

    pub fn root(&self) -> Node<'_> {
        Node::root_of(&self.tree)
    }

    /// The first place that is not Go.
    pub fn first_error(&self) -> Option<Node<'_>> {
        let mut at = Some(self.root()).filter(|root| root.has_error())?;
        while let Some(child) = at.children().find(|child| child.has_error()) {
            at = child;
        }
        Some(at)
    }

    pub fn imports(&self) -> impl Iterator<Item = Import<'_>> {
        self.specs("import_declaration", "import_spec").filter_map(Import::new)
    }

    /// Functions and methods, in the file's order.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        self.root().children().filter_map(Function::new)
    }

    /// The method `name` of `receiver`, or with `None` the plain function.
    pub fn function(&self, receiver: Option<&str>, name: &str) -> Option<Function<'_>> {
        self.functions().find(|function| function.name == name && function.receiver_type() == receiver)
    }

    /// Each declared type's name and definition, such as a `struct_type`.
    pub fn types(&self) -> impl Iterator<Item = (&str, Node<'_>)> {
        let specs = self.specs("type_declaration", "type_spec");
        specs.filter_map(|spec| Some((spec.field("name")?.text(), spec.field("type")?)))
    }

    /// Each top-level constant and variable that is given a value: name, declared type and value.
    pub fn values(&self) -> impl Iterator<Item = (&str, Option<Node<'_>>, Node<'_>)> {
        let specs = self.specs("const_declaration", "const_spec").chain(self.specs("var_declaration", "var_spec"));
        specs.filter_map(|spec| {
            Some((spec.field("name")?.text(), spec.field("type"), spec.field("value")?.children().next()?))
        })
    }

    /// The entries of top-level declarations, whether or not they are grouped in parentheses.
    fn specs(&self, declaration: &'static str, spec: &'static str) -> impl Iterator<Item = Node<'_>> {
        let entries = self.root().children().filter(move |node| node.is(declaration)).flat_map(Node::children);
        entries.flat_map(|entry| std::iter::once(entry).chain(entry.children())).filter(move |node| node.is(spec))
    }
}

/// The sorted names of a package's Go files, without its tests. Empty if there is no such folder.
pub fn source_files(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = names.filter_map(|entry| entry.file_name().into_string().ok());
    let mut names: Vec<_> = names.filter(|name| name.ends_with(".go") && !name.ends_with("_test.go")).collect();
    names.sort();
    names
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::azurerm::golang::TypeRef;

    const SOURCE: &str = r#"package shop

import (
	"fmt"
	old "example.com/sdk/2020-01-01/carts"
)

const Name = "cart"

type Cart struct {
	*old.Base
	A, B  string
	Items *[]old.Item `json:"items,omitempty"`
}

func (c *Cart) Fill(a, b int, item old.Item) error {
	add(map[string]int{"one": 1 /* a comment */})
	return fmt.Errorf("full")
}
"#;

    #[test]
    fn declarations_are_found_whatever_the_line_ends() {
        for source in [SOURCE.to_owned(), format!("\u{feff}{}", SOURCE.replace('\n', "\r\n"))] {
            let file = File::parse(source).unwrap();
            assert!(file.first_error().is_none());
            assert_eq!(file.imports().map(|import| import.name).collect_vec(), ["fmt", "old"]);
            assert_eq!(
                file.values().map(|(name, _, value)| (name, value.string())).collect_vec(),
                [("Name", Some("cart"))]
            );

            let (_, cart) = file.types().next().unwrap();
            let fields = cart.struct_fields();
            assert_eq!(fields.iter().map(|field| field.name).collect_vec(), ["Base", "A", "B", "Items"]);
            assert_eq!(fields[3].tag("json"), Some("items"));
            assert_eq!(TypeRef::of(fields[3].type_node), Some(TypeRef { package: Some("old"), name: "Item" }));

            let fill = file.function(Some("Cart"), "Fill").unwrap();
            assert_eq!(fill.node.line(), 16);
            assert_eq!(fill.parameters().iter().map(|parameter| parameter.name).collect_vec(), ["a", "b", "item"]);
            let calls = fill.node.descendants().filter_map(Node::call).collect_vec();
            assert_eq!(calls.iter().map(|(callee, _)| callee.text()).collect_vec(), ["add", "fmt.Errorf"]);
            let (key, value) = calls[0].1[0].entries().next().unwrap();
            assert_eq!((key.string(), value.text()), (Some("one"), "1"));
        }
    }

    #[test]
    fn broken_syntax_has_a_line() {
        let file = File::parse("package shop\n\nfunc a() {\n\tb(]\n}\n".into()).unwrap();
        assert_eq!(file.first_error().map(Node::line), Some(4));
    }
}
