//! Small changes to `gofmt`-clean source that leave it clean. Line ends are `\n`.

use std::collections::BTreeSet;
use std::ops::Range;

use super::ast::Printed;
use super::layout::{align, indent};
use super::{File, Import, Node};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    range: Range<usize>,
    code: Printed,
}

impl Edit {
    pub fn replace(node: Node, code: impl Into<Printed>) -> Self {
        Self { range: node.range(), code: code.into() }
    }

    /// Takes out the lines that a node is on.
    pub fn remove(node: Node) -> Self {
        Self { range: line_start(node)..line_end(node), code: Printed::default() }
    }

    /// Takes out a declaration, with its comment and the blank line above.
    pub fn remove_declaration(node: Node) -> Self {
        Self { range: comment_start(node).saturating_sub(1)..line_end(node), code: Printed::default() }
    }

    /// Lines above a node and its comment. A final blank line is kept.
    pub fn before(node: Node, code: impl Into<Printed>) -> Self {
        Self::lines(comment_start(node), code.into(), depth(node))
    }

    /// Lines below a node. A first or final blank line is kept.
    pub fn after(node: Node, code: impl Into<Printed>) -> Self {
        Self::lines(line_end(node), code.into(), depth(node))
    }

    /// Lines at the end of anything in braces. A first blank line is kept unless nothing comes before it.
    pub fn append(braces: Node, code: impl Into<Printed>) -> Self {
        let (text, end, mut code) = (braces.text(), braces.range().end - 1, code.into());
        let last_line = text.rfind('\n').filter(|at| text[*at..].trim() == "}");
        if last_line.is_none_or(|at| text[..at].ends_with('{')) {
            code.text = code.text.trim_start().to_owned();
        }
        if let Some(at) = last_line {
            return Self::lines(braces.range().start + at + 1, code, text[at + 1..].len());
        }
        // `{}` or `{a, b}` opens up.
        let open = braces.range().start + text.find('{').unwrap_or_default() + 1;
        let members: String = braces.children().map(|member| format!("{},\n", member.text())).collect();
        let inside = indent(&(members + &code.text), depth(braces) + 1).join("\n");
        code.text = format!("\n{inside}\n{}", "\t".repeat(depth(braces)));
        Self { range: open..end, code }
    }

    /// A line among the members of `braces`, above the first whose text sorts after it.
    pub fn sorted(braces: Node, line: impl Into<Printed>) -> Self {
        let line = line.into();
        let mut members = braces.children().filter(|member| member.line() != braces.line());
        let later = members.find(|member| member.text().to_lowercase() > line.text.trim_end().to_lowercase());
        match later {
            Some(member) => Self::before(member, line),
            None => Self::append(braces, line),
        }
    }

    /// Declarations at the end of the file.
    pub fn declare(file: &File, code: impl Into<Printed>) -> Self {
        let code = code.into();
        Self::lines(file.source().len(), Printed { text: code.text.trim().to_owned(), ..code }.blank_above(), 0)
    }

    /// An import, among the standard library's or among the others. Add several in order of their paths.
    pub fn import(file: &File, path: &str, alias: Option<&str>) -> Self {
        let line = alias.map_or_else(|| format!("\"{path}\""), |alias| format!("{alias} \"{path}\""));
        let is_standard = |path: &str| !path.contains('.');
        let all: Vec<_> = file.imports().collect();
        let (Some(first), Some(last)) = (all.first(), all.last()) else {
            return Self::after(file.root().children().next().unwrap_or(file.root()), format!("\nimport {line}"));
        };
        if first.node.parent().is_some_and(|parent| parent.is("import_declaration")) {
            return Self::replace(first.node, grouped(first, path, &line));
        }
        let group: Vec<_> = all.iter().filter(|import| is_standard(import.path) == is_standard(path)).collect();
        match (group.iter().find(|import| import.path > path), group.last()) {
            (Some(later), _) => Self::before(later.node, &line),
            (None, Some(earlier)) => Self::after(earlier.node, &line),
            (None, None) if is_standard(path) => Self::before(first.node, format!("{line}\n\n")),
            (None, None) => Self::after(last.node, format!("\n{line}")),
        }
    }

    /// Where it starts in the source, in bytes.
    pub fn offset(&self) -> usize {
        self.range.start
    }

    /// The packages that its code names, if that was printed from a tree.
    pub fn packages(&self) -> &BTreeSet<String> {
        &self.code.packages
    }

    fn lines(at: usize, code: Printed, depth: usize) -> Self {
        let blank = |wanted: bool| if wanted { "\n" } else { "" };
        let (above, below) = (blank(code.text.starts_with('\n')), blank(code.text.ends_with("\n\n")));
        let text = format!("{above}{}\n{below}", indent(&code.text, depth).join("\n"));
        Self { range: at..at, code: Printed { text, ..code } }
    }
}

/// A lone import and a new one, in parentheses.
fn grouped(lone: &Import, path: &str, line: &str) -> String {
    let mut both = [(lone.path, lone.node.text()), (path, line)].map(|(path, line)| (path.contains('.'), path, line));
    both.sort();
    format!("(\n\t{}\n{}\t{}\n)", both[0].2, if both[0].0 == both[1].0 { "" } else { "\n" }, both[1].2)
}

/// Makes edits that don't overlap, and realigns what lies beside them. Those at one place keep their order.
pub fn apply(source: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    let (mut text, mut copied, mut changed) = (String::new(), 0, Vec::new());
    for edit in edits {
        text.push_str(&source[copied..edit.range.start.max(copied)]);
        let first = text.matches('\n').count();
        // A line that is broken up no longer joins its neighbours in one run.
        let breaks = edit.code.text.matches('\n').count();
        let is_broken_up = breaks > 0 && !edit.code.text.ends_with('\n');
        changed.push(first.saturating_sub(1)..first + breaks + 1 + usize::from(is_broken_up));
        text.push_str(&edit.code.text);
        copied = edit.range.end.max(copied);
    }
    text.push_str(&source[copied..]);
    let mut lines: Vec<String> = text.split('\n').map(str::to_owned).collect();
    changed.into_iter().for_each(|range| align(&mut lines, range));
    lines.join("\n")
}

impl Node<'_> {
    /// The comment above it, on one line.
    pub fn comment(self) -> String {
        let lines = self.source()[comment_start(self)..line_start(self)].lines();
        lines.map(|line| line.trim_start().trim_start_matches('/').trim()).collect::<Vec<_>>().join(" ")
    }
}

fn line_start(node: Node) -> usize {
    node.source()[..node.range().start].rfind('\n').map_or(0, |at| at + 1)
}

fn comment_start(node: Node) -> usize {
    let above = node.source()[..line_start(node)].split_inclusive('\n').rev();
    line_start(node) - above.take_while(|line| line.trim_start().starts_with("//")).map(str::len).sum::<usize>()
}

fn line_end(node: Node) -> usize {
    let end = node.range().start + node.text().trim_end().len();
    node.source()[end..].find('\n').map_or(node.source().len(), |at| end + at + 1)
}

fn depth(node: Node) -> usize {
    node.source()[line_start(node)..].bytes().take_while(|byte| *byte == b'\t').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(source: &str, edit: impl Fn(&File) -> Edit) -> String {
        apply(source, vec![edit(&File::parse(source.to_owned()).unwrap())])
    }

    fn first<'a>(file: &'a File, kind: &str) -> Node<'a> {
        file.root().descendants().find(|node| node.is(kind)).unwrap()
    }

    #[test]
    fn a_new_field_realigns_its_neighbours() {
        let source = "package a\n\ntype T struct {\n\tA int\n\tC int\n\n\tD int\n}\n";
        let with_field = edited(source, |file| Edit::sorted(first(file, "field_declaration_list"), "Bbb bool"));
        assert_eq!(with_field, "package a\n\ntype T struct {\n\tA   int\n\tBbb bool\n\tC   int\n\n\tD int\n}\n");
    }

    #[test]
    fn a_literal_on_one_line_opens_up() {
        let with_item =
            edited("package a\n\nvar v = []T{a}\n", |file| Edit::append(first(file, "literal_value"), "b,"));
        assert_eq!(with_item, "package a\n\nvar v = []T{\n\ta,\n\tb,\n}\n");
    }

    #[test]
    fn an_import_joins_its_own_group() {
        let import = |source: &str, path| edited(source, |file| Edit::import(file, path, None));
        let grouped = import("package a\n\nimport \"x.io/b\"\n", "fmt");
        assert_eq!(grouped, "package a\n\nimport (\n\t\"fmt\"\n\n\t\"x.io/b\"\n)\n");
        assert_eq!(import(&grouped, "x.io/a"), "package a\n\nimport (\n\t\"fmt\"\n\n\t\"x.io/a\"\n\t\"x.io/b\"\n)\n");
    }
}
