use super::*;

#[test]
fn a_byte_order_mark_crlf_tabs_and_reordered_keys_change_nothing() {
    let (clean, odd) = (Project::generated(), Project::stored());
    odd.replace(CONFIG, "name = \"widget\"\n", "");
    odd.replace(CONFIG, "type =", "\tname\t= \"widget\"\n\ttype\t=");
    let reordered: serde_json::Value = serde_json::from_str(&odd.read(SPEC)).unwrap();
    odd.write(SPEC, format!("{reordered:#}").replace("  ", "\t"));
    for file in [CONFIG, SPEC] {
        odd.write(file, format!("\u{feff}{}", odd.read(file).replace('\n', "\r\n")));
    }
    odd.run("regen").exits(0);
    assert!(files_in(&odd.path("generated")) == files_in(&clean.path("generated")));
    assert_eq!(odd.read(LOCK), clean.read(LOCK));

    odd.run("add Contoso.Factory/gadgets").exits(0);
    let config = odd.read(CONFIG);
    assert!(config.starts_with('\u{feff}') && config.matches('\n').count() == config.matches("\r\n").count());
}

#[test]
fn a_checkout_that_git_has_converted_to_crlf_is_up_to_date() {
    let project = Project::generated();
    for (file, bytes) in project.files() {
        support::write(&project.folder.join(file), String::from_utf8(bytes).unwrap().replace('\n', "\r\n"));
    }
    project.run("regen --check").exits(0);
    assert_has(&project.run("regen").exits(0).stdout, "nothing changed");
}

#[test]
fn a_lone_file_can_be_the_source() {
    let project = Project::empty();
    project.write("the api.json", Project::stored().read(SPEC));
    run(armsmith(&project.folder).args(["init", "--specs", "the api.json"])).exits(0);
    project.run("add Contoso.Factory/widgets").exits(0);
    assert_has(&project.run("regen").exits(0).stdout, "Generated 1 resource:");
}

#[test]
fn a_configuration_in_utf_16_is_named_as_such() {
    let project = Project::stored();
    let text = format!("\u{feff}{}", project.read(CONFIG));
    project.write(CONFIG, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_has(&project.run("regen").exits(2).stderr, "armsmith.toml: it is UTF-16");
}
