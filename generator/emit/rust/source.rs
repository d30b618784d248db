//! From tokens to the text of a Rust file.

use miette::{Result, miette};
use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::HEADER;
use crate::report::one_line;

/// Bad syntax fails here, not in the user's build.
pub fn format(tokens: TokenStream) -> Result<String> {
    let file = syn::parse2(tokens).map_err(|error| miette!("the generated Rust is invalid: {error}"))?;
    let code = prettyplease::unparse(&file).replacen("::<\n        Self,\n    >(", "::<Self>(", 1);

    // prettyplease and rustfmt break lines differently, and prettyplease leaves none blank.
    let mut text = format!("// {HEADER}\n\n#![cfg_attr(rustfmt, rustfmt::skip)]\n");
    text.reserve(code.len() + code.len() / 32);
    let mut previous = ";";
    for line in code.lines() {
        if starts_paragraph(previous, line) {
            text.push('\n');
        }
        text.extend([line, "\n"]);
        previous = line;
    }
    Ok(text)
}

fn starts_paragraph(previous: &str, line: &str) -> bool {
    const ITEMS: [&str; 9] = ["///", "//!", "#[", "const ", "fn ", "impl ", "pub fn ", "pub static ", "static "];
    const GROUPS: [&str; 5] = ["use std::", "use super::", "use ", "mod ", "pub mod "];
    let starts_item = ITEMS.iter().any(|start| line.trim_start().starts_with(start));
    let group = |line: &str| GROUPS.iter().position(|start| line.starts_with(start));
    let starts_group = group(line).is_some() && group(line) != group(previous);
    let ends_docs = previous.starts_with("//!") && !line.starts_with("//!");
    ends_docs || previous.ends_with([';', '}']) && (starts_item || starts_group)
}

/// A name from a spec as inline code, which can start no doctest, link or list.
pub fn code(text: &str) -> String {
    format!("`{}`", one_line(text).replace('`', "'"))
}

/// A doc comment of one line.
pub fn doc(sentence: &str) -> TokenStream {
    let line = format!(" {sentence}");
    quote!(#[doc = #line])
}

pub fn module_doc(sentence: &str) -> TokenStream {
    let line = format!(" {sentence}");
    quote!(#![doc = #line])
}

pub fn option(value: Option<impl quote::ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(None), |value| quote!(Some(#value)))
}
