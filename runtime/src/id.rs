//! Azure resource IDs: building, parsing and comparing them.

use std::fmt;

/// The form of one resource type's IDs, as two templates.
///
/// In a template, `{name}` is one path segment and `{+scope}` is any number of them. The first
/// template is what `parent_id` holds, and is empty without that argument. In the second, each
/// placeholder names an argument; `{subscription_id}` defaults to the provider's subscription.
#[derive(Clone, Copy)]
pub struct IdFormat {
    parent: &'static str,
    own: &'static str,
}

/// An ID that does not have the expected form.
#[derive(Debug, thiserror::Error)]
#[error("{id:?} is not an ID of the form {expected}")]
pub struct IdError {
    id: String,
    expected: String,
}

impl IdFormat {
    /// IDs that start at the root.
    pub const fn new(template: &'static str) -> Self {
        Self { parent: "", own: template }
    }

    /// IDs of a child or scoped resource.
    pub const fn under(parent: &'static str, own: &'static str) -> Self {
        Self { parent, own }
    }

    /// The value of each placeholder, in order. A scope keeps its leading slash.
    pub fn parse<const N: usize>(&self, id: &str) -> Result<[String; N], IdError> {
        let template = self.template();
        let values = capture(&template, id).and_then(|values| values.try_into().ok());
        values.ok_or_else(|| mismatch(id, &template))
    }

    /// Writes the ID with these values for its placeholders.
    pub fn write(&self, f: &mut fmt::Formatter<'_>, values: &[&str]) -> fmt::Result {
        f.write_str(&fill(&self.template(), values))
    }

    /// The form of the parent's IDs.
    pub(crate) fn parent(&self) -> Option<IdFormat> {
        (!self.parent.is_empty()).then_some(Self::new(self.parent))
    }

    /// The fixed names at the end of the parent's ID, such as `/blobServices/default`. A configuration may omit them.
    pub(crate) fn implied(&self) -> &'static str {
        let fixed = self.parent.rfind('}').map_or("", |end| &self.parent[end + 1..]);
        let is_child =
            fixed.starts_with('/') && fixed.matches('/').count().is_multiple_of(2) && !fixed.contains("/providers/");
        if is_child { fixed } else { "" }
    }

    /// The form of the parent's IDs without what is [`Self::implied`].
    pub(crate) fn short_parent(&self) -> IdFormat {
        Self::new(&self.parent[..self.parent.len() - self.implied().len()])
    }

    /// The part of the ID that follows the parent's.
    pub(crate) fn own_template(&self) -> &'static str {
        self.own
    }

    /// The placeholders that follow the parent's ID, and whether each is one segment.
    pub(crate) fn placeholders(&self) -> impl Iterator<Item = (&'static str, bool)> + use<> {
        segments(self.own).filter_map(|segment| match segment {
            Segment::Literal(_) => None,
            Segment::Name { name, .. } => Some((name, true)),
            Segment::Scope(name) => Some((name, false)),
        })
    }

    /// The parent's ID, and the value of each of the [`Self::placeholders`].
    #[doc(hidden)]
    pub fn split(&self, id: &str) -> Result<(String, Vec<String>), IdError> {
        let template = self.template();
        let mut values = capture(&template, id).ok_or_else(|| mismatch(id, &template))?;
        let own = values.split_off(values.len() - self.placeholders().count());
        let parent = fill(self.parent, &values.iter().map(String::as_str).collect::<Vec<_>>());
        Ok((if parent.is_empty() { "/".to_owned() } else { parent }, own))
    }

    /// The ID under `parent` with these values for the [`Self::placeholders`].
    #[doc(hidden)]
    pub fn join(&self, parent: &str, values: &[&str]) -> Result<String, IdError> {
        let id = [&completed(parent, self.implied()), &*fill(self.own, values)].concat();
        let whole = |((_, single), value): ((&str, bool), &&str)| !single || is_segment(value);
        if !self.placeholders().zip(values).all(whole) {
            return Err(mismatch(&id, &self.template()));
        }
        self.split(&id).map(|_| id)
    }

    fn template(&self) -> String {
        [self.parent, self.own].concat()
    }
}

/// A parent's ID that ends in what is `implied`.
pub(crate) fn completed(parent: &str, implied: &str) -> String {
    let parent = parent.trim_end_matches('/');
    let has_it = parent.to_ascii_lowercase().ends_with(&implied.to_ascii_lowercase());
    [parent, if has_it { "" } else { implied }].concat()
}

fn mismatch(id: &str, template: &str) -> IdError {
    IdError { id: id.to_owned(), expected: template.replace("{+", "{") }
}

#[derive(Clone, Copy)]
enum Segment<'a> {
    Literal(&'a str),
    /// A placeholder, with any fixed text around it, as in `{name}.json`.
    Name {
        prefix: &'a str,
        name: &'a str,
        suffix: &'a str,
    },
    Scope(&'a str),
}

fn segments(template: &str) -> impl Iterator<Item = Segment<'_>> {
    template.split('/').filter(|text| !text.is_empty()).map(|text| {
        let parts = text.split_once('{').and_then(|(prefix, rest)| Some((prefix, rest.split_once('}')?)));
        match parts {
            None => Segment::Literal(text),
            Some((prefix, (name, suffix))) => match name.strip_prefix('+') {
                Some(name) => Segment::Scope(name),
                None => Segment::Name { prefix, name, suffix },
            },
        }
    })
}

fn fill(template: &str, values: &[&str]) -> String {
    let mut values = values.iter().copied();
    let parts = segments(template).map(|segment| match segment {
        Segment::Literal(text) => text.to_owned(),
        Segment::Name { prefix, suffix, .. } => [prefix, values.next().unwrap_or_default(), suffix].concat(),
        Segment::Scope(_) => values.next().unwrap_or_default().trim_matches('/').to_owned(),
    });
    parts.filter(|part| !part.is_empty()).flat_map(|part| ["/".to_owned(), part]).collect()
}

/// Whether this can be one segment of a path, and stay one in a URL.
pub(crate) fn is_segment(text: &str) -> bool {
    !matches!(text, "" | "." | "..") && !text.contains(|c: char| c == '/' || c.is_control())
}

/// Whether this looks like the ID of something in Resource Manager.
pub(crate) fn is_resource_id(text: &str) -> bool {
    let root = split(text).and_then(|parts| parts.first().map(|root| root.to_ascii_lowercase()));
    root.is_some_and(|root| matches!(root.as_str(), "subscriptions" | "providers" | "tenants"))
}

/// The top-level resource that `id` is, or is a child of, in lower case.
pub(crate) fn family(id: &str) -> String {
    let id = id.to_lowercase();
    let parts: Vec<&str> = id.split('/').collect();
    let end = parts.iter().rposition(|part| *part == "providers").map_or(parts.len(), |start| start + 4);
    parts[..end.min(parts.len())].join("/")
}

fn split(id: &str) -> Option<Vec<&str>> {
    let path = id.strip_prefix('/')?;
    let parts: Vec<&str> = path.split_terminator('/').collect();
    parts.iter().all(|part| is_segment(part)).then_some(parts)
}

fn capture(template: &str, id: &str) -> Option<Vec<String>> {
    let segments: Vec<Segment> = segments(template).collect();
    capture_parts(&segments, &split(id)?)
}

fn capture_parts(segments: &[Segment], parts: &[&str]) -> Option<Vec<String>> {
    let Some((segment, later)) = segments.split_first() else {
        return parts.is_empty().then(Vec::new);
    };
    let (value, mut values) = match *segment {
        Segment::Literal(text) => {
            let (part, rest) = parts.split_first()?;
            return part.eq_ignore_ascii_case(text).then(|| capture_parts(later, rest))?;
        }
        Segment::Name { prefix, suffix, .. } => {
            let (part, rest) = parts.split_first()?;
            let name = part.strip_prefix(prefix)?.strip_suffix(suffix).filter(|name| is_segment(name))?;
            (name.to_owned(), capture_parts(later, rest)?)
        }
        Segment::Scope(_) => (0..=parts.len()).rev().find_map(|length| {
            let values = capture_parts(later, &parts[length..])?;
            Some((format!("/{}", parts[..length].join("/")), values))
        })?,
    };
    values.insert(0, value);
    Some(values)
}
