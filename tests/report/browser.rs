//! The HTML page, in Chromium.

use crate::audit::Scene;
use crate::audit::traced::{COLOURED, offering, text};
use crate::learn::provider::Resource;
use crate::report::webdriver::{Browser, DOWN, END, ENTER, ESCAPE, TAB};
use crate::report::{HOSTILE, report, scene, specs};

const TYPES: &str = "#rows td:first-child";

#[test]
#[ignore = "needs chromium and chromedriver"]
fn types_are_filtered_and_read_by_keyboard_alone() {
    let folder = scene();
    let page = Browser::open(&report(&folder, "scan --specs specs", "html"));
    assert_eq!(page.texts(TYPES), ["Contoso.Factory/gadgets", "Contoso.Factory/widgets"]);

    page.press(&format!("/{DOWN}{DOWN}"));
    assert_eq!(page.texts("#detail h2"), ["Contoso.Factory/widgets"]);
    assert_eq!(page.texts("#detail h4"), ["2024-01-01stable", "2023-06-01-preview", "2023-01-01stable"]);
    assert_eq!(page.texts("#detail .preview .gained"), ["+ identity", "+ user-assigned identity"]);
    assert!(page.texts("#detail li:first-child .chip.error")[0].starts_with("blocks"));

    page.press(ENTER);
    assert_eq!(page.evaluate("document.activeElement.id"), "detail");
    page.press(ESCAPE);
    assert_eq!(page.evaluate("document.activeElement.ariaSelected"), "true");

    // The second choice after the search box is encryption, and `d` picks `direct`.
    page.press(&format!("/{TAB}{TAB}d"));
    assert_eq!(page.texts(TYPES), ["Contoso.Factory/gadgets"]);
    page.press("/WIDG");
    assert_eq!(page.texts("#count"), ["0 of 2 types"]);
    page.assert_quiet();
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn a_finding_shows_its_types_timeline_and_spec_text_as_text() {
    let folder = scene();
    for command in ["gaps --specs specs", "audit --specs specs --provider provider"] {
        let page = Browser::open(&report(&folder, command, "html"));
        assert!(page.texts(TYPES)[0].starts_with("block"), "{command}");
        assert_eq!(page.texts("#detail h4").len(), 3, "{command}");
        assert!(page.texts("#detail")[0].contains(HOSTILE), "{command}");
        assert!(page.texts("img, a").is_empty());

        page.press(&format!("{TAB}{TAB}{ENTER}"));
        assert!(page.texts(TYPES).contains(&"Contoso.Factory/widgets".to_owned()), "{command}");
        if command.starts_with("audit") {
            page.press(&format!("{TAB}{ENTER}"));
            assert_eq!(page.texts(TYPES), ["azurerm_note"]);
        }
        page.assert_quiet();
    }
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn rows_are_drawn_only_as_they_are_reached() {
    let folder = scene();
    let mut many = specs::spec("items000", "2021-01-01", serde_json::json!({}));
    let (path, item) = many["paths"].as_object().unwrap().clone().into_iter().next().unwrap();
    for number in 1..500 {
        many["paths"][path.replace("000", &format!("{number:03}"))] = item.clone();
    }
    specs::write_specs(&folder.path().join("many"), &[many]);
    let page = Browser::open(&report(&folder, "scan --specs many", "html"));
    assert_eq!((page.texts(TYPES).len(), page.texts("#count")), (100, vec!["500 of 500 types".to_owned()]));
    page.press(&format!("/{DOWN}{END}"));
    assert_eq!(page.texts("#detail h2"), ["Contoso.Factory/items499"]);

    page.evaluate("location.hash = 'contoso.factory/items250'");
    page.reload();
    assert_eq!(page.texts("#detail h2"), ["Contoso.Factory/items250"]);
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn coverage_is_a_table_that_sorts_by_number() {
    let create = r#"props.Disk = &api.Disk{Kind: pointer.To("ssd")}"#;
    let resources = [COLOURED, Resource { name: "widget_disk", delete: "", create, ..COLOURED }];
    let members = serde_json::json!({ "colour": text(), "size": text(), "disk": specs::object(serde_json::json!({ "kind": text() })) });
    let scene = Scene::traced(&resources, &[offering(members)]);
    scene.audit(&["--format", "html", "--output", "audit.html"]).exits(0);
    let page = Browser::open(&scene.path("audit.html"));
    page.evaluate("[...document.querySelectorAll('#tabs button')].find(tab => tab.textContent == 'coverage').click()");
    assert_eq!(page.texts(TYPES).len(), 2);
    assert_eq!(page.evaluate("document.querySelector('#rows meter').value"), 0.5);
    page.evaluate("document.querySelector('#columns th:last-child').click()");
    assert_eq!(page.texts("#rows td:last-child"), [" 50%", " 100%"]);
    page.assert_quiet();
}
