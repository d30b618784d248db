//! What a property's description says about it.
//!
//! A sentence counts only if it has no condition, and its subject is the property itself.

use std::sync::LazyLock;

use heck::ToSnakeCase;
use regex::bytes::Regex;

use crate::spec::model::Property;

/// What a sentence may say. Every match has a `hint`, so most descriptions need no more than that search.
struct Predicate {
    hint: LazyLock<Regex>,
    pattern: LazyLock<Regex>,
}

fn compile(pattern: &str) -> Regex {
    Regex::new(&format!("(?-u){pattern}")).expect("a valid pattern")
}

static UNCHANGEABLE: Predicate = Predicate {
    hint: LazyLock::new(|| {
        compile("(?i)be (changed|modified|updated|edited|altered)|immutable|not (updat|modifi|editable)")
    }),
    pattern: LazyLock::new(|| {
        compile(
            r"\b((cannot|may not|must not|can never) be (changed|modified|updated|edited|altered)( or \w+)?|(is |are )?(immutable|not (updatable|updateable|modifiable|editable)))($| ?[,;(]| (after|once|later|afterwards?|post|and|for an existing|during update)\b)",
        )
    }),
};

static SET_AT_CREATION: Predicate = Predicate {
    hint: LazyLock::new(|| compile("(?i) only ")),
    pattern: LazyLock::new(|| {
        let set = "(set|specified|assigned|provided|configured|defined|chosen|selected)";
        compile(&format!(r"\bcan (only be {set}|be {set} only) (at|during|on|upon|when|while) (\w+ ){{0,5}}creat"))
    }),
};

static UNRETURNED: Predicate = Predicate {
    hint: LazyLock::new(|| compile("(?i)(not|never|[tr] be) return|t be (filled|retrieved)|not shown|write[- ]only")),
    pattern: LazyLock::new(|| {
        compile(
            r"\b((will |is |are )?(not|never) (be )?(returned|(filled|shown) .*\b(get|responses?)\b)|cannot be retrieved|(is (an? )?)?write.only\b)",
        )
    }),
};

const CONDITIONS: [&str; 8] =
    [" if ", " unless ", " except ", " until ", " for some ", " only for ", " in list ", " in the list "];

/// Whether it says that the value is fixed once the resource exists.
pub fn says_create_only(property: &Property) -> bool {
    // "Once it is set" leaves room to set it later, unless it has to be set from the start.
    let is_from_creation = |sentence: &str| {
        let names_a_time = sentence.contains(" once ") || sentence.contains(" after ");
        !names_a_time
            || property.required
            || ["creat", "provision", "deploy"].iter().any(|word| sentence.contains(word))
    };
    UNCHANGEABLE.is_said(property, is_from_creation)
        || SET_AT_CREATION.is_said(property, |sentence| !sentence.contains(" was created "))
}

pub fn says_unreturned(property: &Property) -> bool {
    UNRETURNED.is_said(property, |sentence| !sentence.contains(" when "))
}

impl Predicate {
    /// `accept` gets the sentence in lower case, with a space at each end.
    fn is_said(&self, property: &Property, accept: impl Fn(&str) -> bool) -> bool {
        if !self.hint.is_match(property.description.as_bytes()) {
            return false;
        }
        let text = property.description.to_ascii_lowercase();
        let text =
            text.replace("<br>", "\n").replace(['*', '`'], "").replace("can't", "cannot").replace("can not", "cannot");
        text.split(['.', '!', '\n']).map(str::trim).any(|sentence| {
            let padded = format!(" {sentence} ");
            let lead = self.pattern.find(sentence.as_bytes()).and_then(|found| sentence.get(..found.start()));
            lead.is_some_and(|lead| is_about(property, lead))
                && !CONDITIONS.iter().any(|word| padded.contains(word))
                && accept(&padded)
        })
    }
}

/// Whether the words before a predicate make the property its subject.
fn is_about(property: &Property, lead: &str) -> bool {
    const OWN: [&str; 8] = ["property", "value", "setting", "field", "flag", "parameter", "attribute", "option"];
    let name = property.name.to_snake_case();
    let noun = name.rsplit('_').next().unwrap_or_default().trim_end_matches('s');
    let is_subject = |words: &[&str]| match words {
        [] | [.., "it"] | ["this"] => true,
        [.., "this", last] => OWN.contains(last) || last.trim_end_matches('s') == noun,
        ["the", last] if OWN.contains(last) => true,
        [.., last] => words.len() <= 4 && last.trim_end_matches('s') == noun,
    };
    let words: Vec<&str> = lead.rsplit([',', ':', ';', '(']).next().unwrap_or_default().split_whitespace().collect();
    match words.strip_prefix(&["note", "that"]).unwrap_or(&words) {
        // The subject is that of the sentence's first verb.
        [.., "and" | "but"] => {
            let first: Vec<&str> = lead.split_whitespace().collect();
            first
                .iter()
                .position(|word| ["is", "can", "must"].contains(word))
                .is_some_and(|verb| is_subject(&first[..verb]))
        }
        words => is_subject(words),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::spec::read::testing::widget;

    fn says(rule: fn(&Property) -> bool, description: &str) -> bool {
        let members = json!({ "diskSize": { "type": "string", "description": description } });
        let widget = widget(json!({ "Widget": { "properties": members } }));
        rule(widget.api()[widget.path.put_body().unwrap()].property("diskSize").unwrap())
    }

    #[test]
    fn only_a_plain_sentence_about_the_property_makes_it_create_only() {
        for (description, expected) in [
            ("The size. <br><br> **Note:** This setting can't be changed after the widget is created.", true),
            ("Immutable.", true),
            ("Small or large, cannot be updated", true),
            ("The disk size can be chosen only when the widget is created.", true),
            ("This is given at first and cannot be modified later.", true),
            ("It can only be set when the account was created with a quota.", false),
            ("Once set, the value cannot be changed.", false),
            ("This cannot be changed if the widget is running.", false),
            ("The size cannot be changed to a smaller one.", false),
            ("Existing blocks cannot be modified.", false),
            ("The default is 4, and cannot be changed.", false),
            ("The immutable ID of the disk.", false),
            ("Whether the disk is immutable.", false),
        ] {
            assert_eq!(says(says_create_only, description), expected, "{description}");
        }
    }

    #[test]
    fn g10_only_a_plain_sentence_about_the_property_makes_it_unreturned() {
        for (description, expected) in [
            ("The size. This property will not be filled on 'GET' operations!", true),
            ("It is needed to create one, but it is never returned.", true),
            ("This is a write-only property.", true),
            ("This field is not returned until the disk is ready.", false),
            ("Query strings will not be returned.", false),
            ("Details (not returned in List calls)", false),
            ("Whether to log write-only events.", false),
        ] {
            assert_eq!(says(says_unreturned, description), expected, "{description}");
        }
    }
}
