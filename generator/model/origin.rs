use std::fmt;
use std::sync::Arc;

/// Where something is written.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    /// Relative to the spec source, with forward slashes.
    pub file: Arc<str>,
    /// An RFC 6901 JSON pointer.
    pub pointer: Arc<str>,
}

impl Origin {
    pub fn new(file: impl Into<Arc<str>>, pointer: impl Into<Arc<str>>) -> Self {
        Self { file: file.into(), pointer: pointer.into() }
    }

    /// The place of a member or array index of this one.
    pub fn child(&self, token: &str) -> Self {
        self.descendant(&[token])
    }

    pub fn descendant(&self, tokens: &[&str]) -> Self {
        let added: usize = tokens.iter().map(|token| token.len() + 1).sum();
        let mut pointer = String::with_capacity(self.pointer.len() + added);
        pointer.push_str(&self.pointer);
        for token in tokens {
            pointer.push('/');
            if token.bytes().any(|byte| matches!(byte, b'~' | b'/')) {
                pointer.push_str(&token.replace('~', "~0").replace('/', "~1"));
            } else {
                pointer.push_str(token);
            }
        }
        Self::new(self.file.clone(), pointer)
    }

    /// The pointer's member names and indexes, unescaped.
    pub fn tokens(&self) -> impl Iterator<Item = String> + '_ {
        self.pointer.split('/').skip(1).map(|token| token.replace("~1", "/").replace("~0", "~"))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.file, self.pointer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_survive_escaping() {
        let origin = Origin::new("a.json", "").descendant(&["paths", "/a/~1b"]);
        assert_eq!(&*origin.pointer, "/paths/~1a~1~01b");
        assert_eq!(origin.tokens().collect::<Vec<_>>(), ["paths", "/a/~1b"]);
    }
}
