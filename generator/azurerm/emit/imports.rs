//! The packages that our Go can name, and whole files with exactly the imports that they use.

use std::collections::BTreeSet;

use askama::Template;
use itertools::Itertools;
use miette::{IntoDiagnostic, Result, bail};

use crate::azurerm::golang::{self, Edit, File, Node, apply, declaration};

pub const PROVIDER_MODULE: &str = "github.com/hashicorp/terraform-provider-azurerm";

const STANDARD: [&str; 10] =
    ["context", "encoding/json", "errors", "fmt", "net/http", "path", "regexp", "strings", "testing", "time"];

/// Under `github.com/hashicorp`.
const HASHICORP: [&str; 32] = [
    "go-azure-helpers/framework/typehelpers",
    "go-azure-helpers/lang/pointer",
    "go-azure-helpers/lang/response",
    "go-azure-helpers/resourcemanager/commonids",
    "go-azure-helpers/resourcemanager/commonschema",
    "go-azure-helpers/resourcemanager/edgezones",
    "go-azure-helpers/resourcemanager/identity",
    "go-azure-helpers/resourcemanager/keyvault",
    "go-azure-helpers/resourcemanager/location",
    "go-azure-helpers/resourcemanager/resourcegroups",
    "go-azure-helpers/resourcemanager/resourceids",
    "terraform-plugin-framework/action",
    "terraform-plugin-framework/ephemeral",
    "terraform-plugin-framework/list",
    "terraform-plugin-framework/list/schema",
    "terraform-plugin-framework/resource",
    "terraform-plugin-framework/schema/validator",
    "terraform-plugin-framework/types",
    "terraform-plugin-testing/querycheck",
    "terraform-plugin-testing/tfversion",
    "terraform-provider-azurerm/helpers/azure",
    "terraform-provider-azurerm/internal/acceptance",
    "terraform-provider-azurerm/internal/acceptance/check",
    "terraform-provider-azurerm/internal/clients",
    "terraform-provider-azurerm/internal/common",
    "terraform-provider-azurerm/internal/features",
    "terraform-provider-azurerm/internal/locks",
    "terraform-provider-azurerm/internal/provider/framework",
    "terraform-provider-azurerm/internal/sdk",
    "terraform-provider-azurerm/internal/tf/pluginsdk",
    "terraform-provider-azurerm/internal/tf/suppress",
    "terraform-provider-azurerm/internal/tf/validation",
];

const KEYWORDS: &str = "break case chan const continue default defer else fallthrough for func go goto if import \
    interface map package range return select struct switch type var";

/// Go's own names, and the variables of our templates.
const TAKEN: &str = "any append bool error false float64 int64 len make min new nil string true block blocks client \
    config configured ctx data encoded err existing expanded flattened id input inputs item items key known metadata model names output \
    ok outputs parent patch patchable payload prior props r request resp result results state stream t variant";

fn known() -> impl Iterator<Item = String> {
    STANDARD.map(str::to_owned).into_iter().chain(HASHICORP.map(|path| format!("github.com/hashicorp/{path}")))
}

fn last_segment(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn is_keyword(name: &str) -> bool {
    KEYWORDS.split_whitespace().contains(name)
}

/// Whether a variable or an import with this name would hide something that our Go uses.
pub fn is_reserved(name: &str) -> bool {
    is_keyword(name) || TAKEN.split_whitespace().contains(name) || known().any(|path| last_segment(&path) == name)
}

/// A package as a file names it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    pub path: String,
    pub name: String,
}

impl Import {
    pub fn new(path: impl Into<String>) -> Self {
        let path = path.into();
        Self { name: last_segment(&path).to_owned(), path }
    }

    pub fn alias(&self) -> Option<&str> {
        (self.name != last_segment(&self.path)).then_some(&self.name)
    }

    fn line(&self) -> String {
        format!("{} \"{}\"", self.alias().unwrap_or_default(), self.path)
    }
}

/// The names that code selects from: packages and variables.
pub fn qualifiers(code: Node<'_>) -> BTreeSet<&str> {
    code.descendants().filter_map(qualifier).map(Node::text).collect()
}

fn qualifier(node: Node<'_>) -> Option<Node<'_>> {
    let operand = node.field("package").or(node.selector().map(|(operand, _)| operand));
    operand.filter(|operand| operand.children().next().is_none())
}

/// The imports for these names, sorted by path. `own` comes before the packages that we know.
pub fn resolve(names: &BTreeSet<&str>, own: &[Import]) -> Vec<Import> {
    // Most services have a `validate` of their own.
    let validate = Import { path: format!("{PROVIDER_MODULE}/helpers/validate"), name: "azValidate".to_owned() };
    let offered = own.iter().cloned().chain(known().map(Import::new)).chain([validate]);
    offered
        .filter(|import| names.contains(import.name.as_str()))
        .unique_by(|import| import.name.clone())
        .sorted()
        .collect()
}

#[derive(Template)]
#[template(path = "azurerm/file.go.askama", escape = "none")]
struct FileView<'a> {
    comments: &'a [String],
    package: &'a str,
    groups: Vec<Vec<String>>,
    body: &'a str,
}

/// A formatted file, which opens with `comments`, a paragraph each.
pub fn file(comments: &[String], package: &str, own: &[Import], body: &str) -> Result<String> {
    let parsed = File::parse(format!("package {package}\n{body}\n"))?;
    if let Some(error) = parsed.first_error() {
        let line = parsed.source().lines().nth(error.line() - 1).unwrap_or_default().trim();
        bail!(
            help = "this is a fault of armsmith's: please report it",
            "the Go for `{package}` does not parse at `{line}`"
        );
    }
    let (other, standard): (Vec<_>, Vec<_>) =
        resolve(&qualifiers(parsed.root()), own).into_iter().partition(|import| import.path.contains('.'));
    let groups = [standard, other].into_iter().filter(|group| !group.is_empty());
    let groups = groups.map(|group| group.iter().map(Import::line).collect()).collect();
    Ok(golang::format(&FileView { comments, package, groups, body }.render().into_diagnostic()?))
}

/// `edited` with the imports that are `needed`, and without those that it has stopped using.
pub fn adjust(original: &File, edited: String, needed: &[Import]) -> Result<String> {
    let parsed = File::parse(edited)?;
    let (before, after) = (qualifiers(original.root()), qualifiers(parsed.root()));
    let unused = parsed.imports().filter(|import| before.contains(import.name) && !after.contains(import.name));
    let mut edited = apply(parsed.source(), unused.map(|import| Edit::remove(import.node)).collect());
    for import in needed.iter().filter(|import| parsed.imports().all(|present| present.name != import.name)) {
        let file = File::parse(edited)?;
        edited = apply(file.source(), vec![Edit::import(&file, &import.path, import.alias())]);
    }
    Ok(edited)
}

/// Like [`adjust`], for edits from templates: what is needed is read from the edited file's syntax.
pub fn complete(original: &File, edited: String, own: &[Import]) -> Result<String> {
    let parsed = File::parse(edited.clone())?;
    let is_variable = |name: &str| {
        let operands = parsed.root().descendants().filter_map(qualifier);
        operands.filter(|operand| operand.text() == name).all(|operand| declaration(operand, name).is_some())
    };
    let mut needed = resolve(&(&qualifiers(parsed.root()) - &qualifiers(original.root())), own);
    needed.retain(|import| !is_variable(&import.name));
    adjust(original, edited, &needed)
}

/// Any text as one comment.
pub fn comment(text: &str) -> String {
    let lines = text.trim().lines().map(|line| line.replace(|c: char| c.is_control() || c == '\u{feff}', " "));
    lines.map(|line| format!("// {line}")).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_code_names_is_imported() {
        let body = "func f(c *sdk.Resource) { fmt.Println(\"time.Now\", c.Name) }";
        let text = file(&[comment("A\n*/ b")], "a", &[], body).unwrap();
        let imports = format!("import (\n\t\"fmt\"\n\n\t\"{PROVIDER_MODULE}/internal/sdk\"\n)");
        assert_eq!(text, format!("// A\n// */ b\n\npackage a\n\n{imports}\n\n{body}\n"));
    }
}
