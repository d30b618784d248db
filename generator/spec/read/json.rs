//! A parsed file as one flat list of tokens. Unlike a tree, it takes one allocation and is walked in memory's order.

use self_cell::{MutBorrow, self_cell};
use serde_json::Value;
use simd_json::{Buffers, INPUT_PADDING, Node as Token, StaticNode as Scalar, Tape};

use super::limits;

self_cell!(
    pub struct Parsed {
        owner: MutBorrow<Vec<u8>>,
        #[covariant]
        dependent: Tape,
    }
);

impl Parsed {
    pub fn of(bytes: Vec<u8>) -> simd_json::Result<Self> {
        Self::with_start(bytes).map(|(parsed, _)| parsed)
    }

    /// With the address of the text's first byte. Strings stay where they are written, so theirs tell their offsets.
    pub fn with_start(mut bytes: Vec<u8>) -> simd_json::Result<(Self, usize)> {
        let length = bytes.len();
        bytes.extend([b' '; INPUT_PADDING]);
        let start = bytes.as_ptr().addr();
        let parsed = Self::try_new(MutBorrow::new(bytes), |bytes| {
            let (mut buffers, mut tape) = (Buffers::with_max_depth(0, limits::NESTING - 1), Tape::null());
            simd_json::fill_tape_padded(bytes.borrow_mut(), length, &mut buffers, &mut tape).map(|()| tape)
        });
        Ok((parsed?, start))
    }

    pub fn root(&self) -> Json<'_> {
        Json(&self.borrow_dependent().0)
    }
}

/// A value's token, followed by those of all that it contains.
#[derive(Clone, Copy)]
pub struct Json<'d>(&'d [Token<'d>]);

impl<'d> Json<'d> {
    /// Tells this value from any other, however it was reached.
    pub fn address(self) -> usize {
        self.0.as_ptr().addr()
    }

    pub fn is_null(self) -> bool {
        matches!(self.0[0], Token::Static(Scalar::Null))
    }

    pub fn is_object(self) -> bool {
        matches!(self.0[0], Token::Object { .. })
    }

    pub fn is_array(self) -> bool {
        matches!(self.0[0], Token::Array { .. })
    }

    pub fn as_str(self) -> Option<&'d str> {
        if let Token::String(text) = self.0[0] { Some(text) } else { None }
    }

    pub fn as_bool(self) -> Option<bool> {
        if let Token::Static(Scalar::Bool(flag)) = self.0[0] { Some(flag) } else { None }
    }

    /// How many members or items it has.
    pub fn size(self) -> usize {
        if let Token::Object { len, .. } | Token::Array { len, .. } = self.0[0] { len } else { 0 }
    }

    /// How many tokens it spans.
    pub fn tokens(self) -> usize {
        self.0.len()
    }

    /// Of two members with one name, the first.
    pub fn get(self, key: &str) -> Option<Self> {
        self.entries().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    pub fn text(self, key: &str) -> Option<&'d str> {
        self.get(key)?.as_str()
    }

    /// Empty for anything but an object.
    pub fn entries(self) -> impl Iterator<Item = (&'d str, Self)> {
        let mut rest = &self.0[1..];
        (0..if self.is_object() { self.size() } else { 0 })
            .map(move |_| (Self::take(&mut rest).as_str().unwrap_or_default(), Self::take(&mut rest)))
    }

    /// Empty for anything but an array.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let mut rest = &self.0[1..];
        (0..if self.is_array() { self.size() } else { 0 }).map(move |_| Self::take(&mut rest))
    }

    pub fn to_value(self) -> Value {
        match self.0[0] {
            Token::String(text) => text.into(),
            Token::Object { .. } => self.entries().map(|(key, value)| (key, value.to_value())).collect(),
            Token::Array { .. } => self.items().map(Self::to_value).collect(),
            Token::Static(Scalar::Null) => Value::Null,
            Token::Static(Scalar::Bool(flag)) => flag.into(),
            Token::Static(Scalar::I64(number)) => number.into(),
            Token::Static(Scalar::U64(number)) => number.into(),
            Token::Static(Scalar::F64(number)) => number.into(),
        }
    }

    fn take(tokens: &mut &'d [Token<'d>]) -> Self {
        let contained =
            if let Token::Object { count, .. } | Token::Array { count, .. } = tokens[0] { count } else { 0 };
        let (value, rest) = tokens.split_at(1 + contained);
        *tokens = rest;
        Self(value)
    }
}
