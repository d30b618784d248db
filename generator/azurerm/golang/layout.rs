//! Lays out Go as `gofmt` does, for the plain style that we write: one statement, field or entry to a line.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// Indents, spaces and aligns whole source, whatever its indentation was.
pub fn format(source: &str) -> String {
    let mut lines = indent(source, 0);
    let everything = 0..lines.len();
    align(&mut lines, everything);
    lines.join("\n") + "\n"
}

/// Indents lines that stand `depth` levels deep, and drops needless blank ones. Raw strings stay as they are.
pub(super) fn indent(source: &str, depth: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut scanner = Scanner::default();
    // For each open bracket, the level of the line that opened it.
    let mut open: Vec<usize> = Vec::new();
    let mut wants_blank = false;
    for line in source.lines() {
        let in_raw_string = scanner.in_raw_string;
        let text = if in_raw_string { line } else { line.trim() };
        if text.is_empty() && !in_raw_string {
            wants_blank = lines.last().is_some_and(|last| !last.ends_with(['{', '(']));
            continue;
        }
        let closes = !in_raw_string && text.starts_with(['}', ')', ']']);
        let is_label = text.starts_with("case ") || text == "default:";
        let level = open.last().map_or(depth, |outer| outer + usize::from(!closes && !is_label));
        if std::mem::take(&mut wants_blank) && !closes {
            lines.push(String::new());
        }
        lines.push(if in_raw_string { text.to_owned() } else { format!("{}{text}", "\t".repeat(level)) });
        for bracket in scanner.scan(text).brackets {
            if bracket { open.push(level) } else { _ = open.pop() }
        }
    }
    lines
}

/// Aligns the runs of struct fields and of `key: value` entries that touch the lines in `changed`.
pub(super) fn align(lines: &mut [String], changed: Range<usize>) {
    align_where(lines, |run| run.start < changed.end && changed.start < run.end);
}

/// Aligns the runs that hold any of these lines, counted from 0.
pub fn realign(source: &str, changed: &[usize]) -> String {
    let mut lines: Vec<String> = source.split('\n').map(str::to_owned).collect();
    align_where(&mut lines, |run| changed.iter().any(|line| run.contains(line)));
    lines.join("\n")
}

fn align_where(lines: &mut [String], is_touched: impl Fn(Range<usize>) -> bool) {
    let rows = rows(lines);
    let mut start = 0;
    for run in rows.chunk_by(|a, b| a.is_some() && b.is_some()) {
        let run: Vec<_> = run.iter().flatten().collect();
        if is_touched(start..start + run.len()) {
            let mut at = start;
            for section in sections(&run) {
                for (index, line) in tabulate(section).into_iter().enumerate() {
                    lines[at + index] = line;
                }
                at += section.len();
            }
        }
        start += run.len().max(1);
    }
}

/// A line that takes part in alignment. The first cell holds the indentation.
struct Row {
    cells: Vec<String>,
    /// The length of an entry's key.
    key: Option<usize>,
}

fn rows(lines: &[String]) -> Vec<Option<Row>> {
    static ENTRY: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^(\t+)("(?:[^"\\]|\\.)*"|[\w.]+): +(.*,)$"#));
    static FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\t+\w+(?:, \w+)*) +([^`]*[^` ])(?: +(`.*`))?$"));
    let mut scanner = Scanner::default();
    let mut in_struct = false;
    let rows = lines.iter().map(|line| {
        let in_raw_string = scanner.in_raw_string;
        let scanned = scanner.scan(line);
        let (code, comment) = line.split_at(scanned.comment.unwrap_or(line.len()));
        let code = code.trim_end();
        let opened = scanned.brackets.iter().filter(|opens| **opens).count();
        if in_raw_string || scanner.in_raw_string || opened * 2 != scanned.brackets.len() {
            in_struct = code.ends_with("struct {");
            return None;
        }
        let (mut cells, key) = if in_struct {
            let found = FIELD.captures(code)?;
            (found.iter().skip(1).flatten().map(|cell| cell.as_str().to_owned()).collect(), None)
        } else {
            let found = ENTRY.captures(code)?;
            (vec![format!("{}{}:", &found[1], &found[2]), found[3].to_owned()], Some(found[2].len()))
        };
        cells.extend(Some(comment.to_owned()).filter(|comment| !comment.is_empty()));
        Some(Row { cells, key })
    });
    rows.collect()
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// `gofmt` starts a new column where a long key's length is far from the geometric mean of those before it.
fn sections<'a>(run: &'a [&'a Row]) -> Vec<&'a [&'a Row]> {
    const SHORT: usize = 40;
    const RATIO: f64 = 2.5;
    let mut sections = Vec::new();
    let mut start = 0;
    for index in 1..run.len() {
        let (Some(previous), Some(own)) = (run[index - 1].key, run[index].key) else { continue };
        let logarithms: f64 = run[start..index].iter().filter_map(|row| row.key).map(|key| (key as f64).ln()).sum();
        let ratio = own as f64 / (logarithms / (index - start) as f64).exp();
        if previous.max(own) > SHORT && (RATIO * ratio <= 1.0 || RATIO <= ratio) {
            sections.push(&run[start..index]);
            start = index;
        }
    }
    sections.push(&run[start..]);
    sections
}

/// Pads each cell but a row's last to the widest among the neighbouring rows that also go on after it.
fn tabulate(rows: &[&Row]) -> Vec<String> {
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..rows.iter().map(|row| row.cells.len()).max().unwrap_or_default() {
        let goes_on = |row: &Row| row.cells.len() > column + 1;
        let mut lines = lines.iter_mut();
        for block in rows.chunk_by(|a, b| goes_on(a) == goes_on(b)) {
            let widths = block.iter().filter(|row| goes_on(row)).map(|row| row.cells[column].chars().count() + 1);
            let width = widths.max().unwrap_or_default();
            for (row, line) in block.iter().zip(&mut lines) {
                line.extend(row.cells.get(column).map(|cell| format!("{cell:width$}")));
            }
        }
    }
    lines
}

#[derive(Default)]
struct Scanner {
    in_raw_string: bool,
}

#[derive(Default)]
struct Scanned {
    /// True for one that opens.
    brackets: Vec<bool>,
    /// Where a `//` comment starts.
    comment: Option<usize>,
}

impl Scanner {
    fn scan(&mut self, line: &str) -> Scanned {
        let mut scanned = Scanned::default();
        let mut quote = self.in_raw_string.then_some('`');
        let mut characters = line.char_indices();
        while let Some((index, character)) = characters.next() {
            match (quote, character) {
                (Some('"' | '\''), '\\') => _ = characters.next(),
                (Some(open), _) if open == character => quote = None,
                (Some(_), _) => {}
                (None, '"' | '\'' | '`') => quote = Some(character),
                (None, '{' | '(' | '[') => scanned.brackets.push(true),
                (None, '}' | ')' | ']') => scanned.brackets.push(false),
                (None, '/') if line[index..].starts_with("//") => {
                    scanned.comment = Some(index);
                    break;
                }
                (None, _) => {}
            }
        }
        self.in_raw_string = quote == Some('`');
        scanned
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As `gofmt` leaves it.
    const CLEAN: &str = "package shop

type Cart struct {
\tName      string   `json:\"name\"`
\tLongItems []string `json:\"items\"` // sorted

\tA int
}

func fill() {
\tadd([]Cart{{
\t\tName:      \"}\",
\t\tLongItems: nil,
\t\tInner: Cart{
\t\t\tA: 1,
\t\t},
\t\tA: 2,
\t\tAVeryLongNameThatGofmtWillNotAlignWithItsNeighbour: 3,
\t}})
\tswitch {
\tcase true:
\t\tprint(`
  a: {

`, 1)
\t}
}
";

    #[test]
    fn indentation_and_alignment_are_restored() {
        let (before, raw) = CLEAN.split_once("print(").unwrap();
        let squeezed = pattern(" +").replace_all(before, " ").replace('\t', "").replace("{\n", "{\n\n");
        assert_eq!(format(&format!("{squeezed}print({raw}")), CLEAN);
    }
}
