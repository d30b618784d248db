//! Finds a file's declarations by the layout that `gofmt` gives them, so that only those in use are parsed.

use std::ops::Range;

/// Each declared name, `Type.Method` for a method, with the bytes of the declaration or of its group.
pub fn declarations(text: &str) -> Vec<(String, Range<usize>)> {
    let mut found = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let rest = &text[start..];
        let line = rest.split('\n').next().unwrap_or(rest);
        let Some((keyword @ ("func" | "type" | "const" | "var" | "import"), heading)) = line.split_once(' ') else {
            start += line.len() + 1;
            continue;
        };
        let whole = &rest[..length(rest, line)];
        let names = match keyword {
            "import" => vec![keyword.to_owned()],
            "func" => function_name(heading).into_iter().collect(),
            _ if heading.starts_with('(') => {
                whole.lines().filter_map(|line| word(line.strip_prefix('\t')?)).map(str::to_owned).collect()
            }
            _ => word(heading).map(str::to_owned).into_iter().collect(),
        };
        found.extend(names.into_iter().map(|name| (name, start..start + whole.len())));
        start += whole.len() + 1;
    }
    found
}

/// One line, or up to the first that closes a bracket at the margin and opens no other.
fn length(rest: &str, first: &str) -> usize {
    let opens = |line: &str| line.split(" //").next().unwrap_or(line).trim_end().ends_with(['{', '(', ',']);
    if !opens(first) {
        return first.len();
    }
    let starts = memchr::memchr_iter(b'\n', rest.as_bytes()).map(|at| at + 1);
    let closing = starts.filter(|at| matches!(rest.as_bytes().get(*at), Some(b'}' | b')')));
    let mut lines = closing.map(|at| (at, rest[at..].split('\n').next().unwrap_or_default()));
    lines.find(|(_, line)| !opens(line)).map_or(rest.len(), |(at, line)| at + line.len())
}

fn function_name(heading: &str) -> Option<String> {
    let Some((receiver, method)) = heading.strip_prefix('(').and_then(|rest| rest.split_once(") ")) else {
        return word(heading).map(str::to_owned);
    };
    Some(format!("{}.{}", word(receiver.rsplit([' ', '*']).next()?)?, word(method)?))
}

fn word(text: &str) -> Option<&str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().filter(|word| !word.is_empty())
}
