//! Which arguments a saved plan would change.

use std::collections::BTreeMap;

use serde_json::Value;

pub struct Difference {
    /// As in a configuration: `rules[0].name`.
    pub address: String,
    is_secret: bool,
    /// The state has nothing there, or only stars.
    is_addition: bool,
}

impl Difference {
    /// Whether it only sends what a reply doesn't show. `replied` has the reply's arguments, read without the provider.
    pub fn is_unreturned(&self, replied: &Value) -> bool {
        let pointer = format!("/{}", self.address.replace(['.', '['], "/").replace(']', ""));
        self.is_secret || self.is_addition && replied.pointer(&pointer).is_none_or(is_withheld)
    }
}

/// By label, from the output of `terraform show -json`.
pub fn of_plan(plan: &Value) -> BTreeMap<String, Vec<Difference>> {
    let changes = plan["resource_changes"].as_array().into_iter().flatten().filter_map(|resource| {
        let (change, mut found) = (&resource["change"], Vec::new());
        compare(
            "",
            [&change["before"], &change["after"], &change["after_unknown"], &change["after_sensitive"]],
            &mut found,
        );
        Some((resource["name"].as_str()?.to_owned(), found))
    });
    changes.collect()
}

fn compare(address: &str, [before, after, unknown, secret]: [&Value; 4], found: &mut Vec<Difference>) {
    let opened = |value: &Value| value.as_str()?.parse::<Value>().ok().filter(|json| json.is_object());
    match (before, after) {
        _ if before == after || *unknown == true => {}
        // Its parts are not named, since they are secret too.
        _ if *secret == true => {
            found.push(Difference { address: address.to_owned(), is_secret: true, is_addition: false })
        }
        (Value::Object(old), Value::Object(new)) => {
            for name in new.keys().chain(old.keys().filter(|name| !new.contains_key(*name))) {
                let address = if address.is_empty() { name.clone() } else { format!("{address}.{name}") };
                compare(&address, [&before[name], &after[name], &unknown[name], &secret[name]], found);
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for index in 0..new.len() {
                compare(
                    &format!("{address}[{index}]"),
                    [&before[index], &after[index], &unknown[index], &secret[index]],
                    found,
                );
            }
        }
        _ => match opened(before).zip(opened(after)) {
            Some((before, after)) => compare(address, [&before, &after, &Value::Null, secret], found),
            None => found.push(Difference {
                address: address.to_owned(),
                is_secret: false,
                is_addition: is_withheld(before),
            }),
        },
    }
}

fn is_withheld(value: &Value) -> bool {
    match value {
        Value::String(text) => text.chars().all(|c| c == '*'),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        _ => value.is_null(),
    }
}
