use super::*;

fn sample() -> Resource {
    let secret = json!({ "type": "string", "x-ms-secret": true });
    let state = json!({ "type": "string", "readOnly": true });
    widget_with(
        json!({ "colour": text(), "legacy": text(), "secret": secret, "size": text(), "state": state }),
        json!({}),
    )
}

#[test]
fn overrides_change_single_properties() {
    let settings = "omit = ['properties.legacy']\n[property]\n\
        'properties.colour' = { rename = 'color', required = true, force_new = true, sensitive = true }\n\
        'properties.size' = { computed = true }\n\
        'properties.state' = { computed = false }";
    let outcome = planned(&sample(), settings);
    assert_eq!(
        outcome.lines(),
        [
            "color: required string = properties.colour",
            "secret: optional string = properties.secret",
            "size: computed string = properties.size",
            "state: optional string = properties.state",
        ]
    );
    let color = outcome.get().root().attribute("color").unwrap();
    assert!(color.force_new && color.sensitive);
    assert_eq!(outcome.get().preserved[0].to_string(), "properties.legacy");
    assert_eq!(outcome.unused, []);
}

#[test]
fn each_override_that_does_nothing_is_named() {
    for (settings, keys, cause) in [
        ("omit = ['properties.color']", "omit properties.color", "did you mean `properties.colour`?"),
        ("include = ['nothing']", "include nothing", "no such property"),
        ("property.nothing = { sensitive = true }", "property nothing", "no such property"),
        ("property.'properties.secret' = { sensitive = true }", "property properties.secret sensitive", "already"),
        ("property.'properties.size' = { rename = 'count' }", "property properties.size rename", "reserved"),
        ("identity = 'system'", "identity", "no `identity`"),
        ("key_removal = 'forbidden'", "key_removal", "no customer-managed key"),
        ("key = [{ path = 'properties.size', ignore = true }]", "key properties.size", "no key is detected"),
    ] {
        let unused = planned(&sample(), settings).unused;
        assert!(
            matches!(&unused[..], [only] if only.keys.join(" ") == keys && only.cause.contains(cause)),
            "{settings}: {unused:?}"
        );
    }
}
