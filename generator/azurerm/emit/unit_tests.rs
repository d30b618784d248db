//! Go tests of a resource's expand and flatten functions, which need no Azure.

use std::collections::BTreeSet;

use askama::Template;
use itertools::Itertools;
use serde_json::{Value, json};

use super::resource::Source;
use super::sample::{Choice, put};
use crate::azurerm::golang::ast::Expr;
use crate::azurerm::schema::{Block, Field, Identity, Kind};
use crate::plan::example::invent;
use crate::spec::model::Step;

#[derive(Template)]
#[template(path = "azurerm/unit_test.go.askama", escape = "none")]
struct View<'a> {
    r: &'a Source<'a>,
    cases: Vec<Case>,
    sparse: BTreeSet<String>,
    /// The Go names of the keys, which no sparse reply has.
    keys: Vec<&'a str>,
}

struct Case {
    title: String,
    model: Expr,
    body: String,
    round_trips: bool,
}

pub fn source(resource: &Source) -> String {
    let body = &resource.body;
    let required = Choice::required(resource.plan, &Value::Null);
    let mut choices = vec![
        ("required arguments".to_owned(), required),
        ("every argument".to_owned(), Choice { optional: true, ..required }),
    ];
    let identities = body.arguments().filter_map(Field::identity).flat_map(Identity::types);
    choices.extend(identities.map(|kind| (format!("identity {kind}"), Choice { identity: Some(kind), ..required })));
    let forms =
        body.walk().into_iter().filter_map(Field::key).map(|key| invent::key_urls(&key.plan).len().max(1)).max();
    for turn in 0..forms.unwrap_or_default() {
        choices.push((format!("key URL {}", turn + 1), Choice { key: Some((turn, false)), ..required }));
    }
    choices.extend(forms.map(|_| ("key with its identity".to_owned(), Choice { key: Some((0, true)), ..required })));

    let cases = choices.into_iter().map(|(title, choice)| {
        let sample = choice.fill(body);
        Case { title, model: sample.go(), body: raw_string(&sample.json()), round_trips: !sample.has_raw_json() }
    });
    let mut sparse = BTreeSet::from([raw_string(&json!({}))]);
    sparse_replies(body, &[], &mut sparse);
    let keys = body.fields.iter().filter(|field| field.key().is_some()).map(|field| field.go_name.as_str()).collect();
    View { r: resource, cases: cases.unique_by(|case| case.model.clone()).collect(), sparse, keys }.to_string()
}

/// For each step on the way to each field, a reply that has null there.
fn sparse_replies(block: &Block, base: &[Step], replies: &mut BTreeSet<String>) {
    for field in block.fields.iter().filter(|field| field.read.is_some()) {
        let own = [base, &field.attribute.path.0].concat();
        let of_key = field.key().into_iter().flat_map(|key| key.plan.fields()).map(|path| [base, &path.0].concat());
        for path in of_key.chain([own.clone()]) {
            for end in 1..=path.len() {
                let mut reply = json!({});
                put(&mut reply, &path[..end], Value::Null);
                replies.insert(raw_string(&reply));
            }
        }
        match &field.kind {
            Kind::Block(inner) if inner.repeated => sparse_replies(inner, &[&own[..], &[Step::Item]].concat(), replies),
            Kind::Block(inner) => sparse_replies(inner, &own, replies),
            Kind::Key(inner, _) => sparse_replies(inner, base, replies),
            _ => {}
        }
    }
}

fn raw_string(json: &Value) -> String {
    format!("`{}`", json.to_string().replace('`', "\\u0060").replace('\u{feff}', "\\ufeff"))
}
