//! `retrofit --to`.

mod cases;
mod legacy;
mod shop;

use std::fs;
use std::process::Command;

use regex::Regex;

use self::cases::CASES;
use self::shop::{NEW, OLD, SDK, SERVICE, Shop};
use crate::azurerm::project::{Project, flowed, resource};
use crate::support::{self, go};

/// Each `file.go:line: message` of a report or of the compiler.
fn places(text: &str) -> Vec<(String, usize, String)> {
    let place = Regex::new(r"(internal/\S+\.go):(\d+):(?:\d+:)? (.*)").unwrap();
    place.captures_iter(text).map(|found| (found[1].into(), found[2].parse().unwrap(), found[3].into())).collect()
}

#[test]
fn each_change_of_the_sdk_is_followed_or_listed() {
    for case in CASES {
        let shop = Shop::new(case.changes);
        let ran = shop.retrofit(&["--to", NEW, "--write"]);
        let (code, listed) = (shop.code(), places(&ran.stderr));
        let context = format!("{}\n{}\n{code}", case.name, ran.stderr);
        assert_eq!((ran.code, listed.len()), (Some(case.exit), case.listed.len()), "{context}");
        assert!(!code.contains(OLD), "{context}");
        case.code.iter().for_each(|part| assert!(code.contains(part), "no {part}: {context}"));
        for (part, said) in case.listed {
            let line = |file: &str, number: usize| shop.read(file).lines().nth(number - 1).unwrap().to_owned();
            let is_it = |(file, at, message): &(String, usize, String)| {
                message.contains(said) && line(file, *at).contains(part)
            };
            assert!(listed.iter().any(is_it), "nothing says {said} at {part}: {context}");
        }
    }
}

/// The compiler refuses no line but those that were listed, and `gofmt` changes nothing.
#[track_caller]
fn compiles_but_for(shop: &Shop, said: &str) {
    let provider = shop.provider();
    fs::remove_dir_all(provider.join("vendor")).unwrap();
    assert_eq!(support::run(Command::new("gofmt").args(["-d", "internal"]).current_dir(&provider)).stdout, "");
    let Some((_, undecided)) = said.split_once("Left for you") else {
        return drop(go::go(&provider, &["vet", "./..."]));
    };
    let built = support::run(go::command(&provider).args(["build", "-gcflags=-e", "./..."]));
    assert_eq!(built.code == Some(0), places(&built.stderr).is_empty(), "{}", built.stderr);
    for (file, line, error) in places(&built.stderr) {
        assert!(undecided.contains(&format!("{file}:{line}:")), "{file}:{line}: {error}\n{said}");
    }
}

#[test]
#[ignore = "needs go"]
fn the_compiler_refuses_only_lines_that_were_listed() {
    for case in CASES {
        let shop = Shop::new(case.changes);
        compiles_but_for(&shop, &shop.moved(case.exit));
    }
    for shop in [regrouped(), bundled(), legacy::shop()] {
        compiles_but_for(&shop, &shop.moved(0));
    }
}

/// The package has another name, and one of its operations has gone to a third.
fn regrouped() -> Shop {
    let shop = Shop::new(&[]);
    fs::remove_dir_all(shop.package(NEW, "carts")).unwrap();
    shop.publish(NEW, "cartresources", &[("CartsClient", "CartResourcesClient")]);
    shop.publish(NEW, "histories", &[("CartsClient", "HistoriesClient")]);
    shop.publish(NEW, "carts", &[("/carts/%s", "/karts/%s")]);
    fs::remove_file(shop.package(NEW, "cartresources").join("method_history.go")).unwrap();
    fs::remove_file(shop.package(NEW, "histories").join("method_create.go")).unwrap();
    shop
}

#[test]
fn a_package_is_found_by_its_operations_and_not_by_its_name() {
    let shop = regrouped();
    let said = shop.moved(0);
    assert!(said.contains("`History` is now a method of `histories.HistoriesClient`"), "{said}");
    let code = shop.code();
    assert!(code.contains("Trolleys *cartresources.CartResourcesClient") && !code.contains("/carts\""), "{code}");
    assert!(
        code.contains("(*histories.HistoriesClient)(meta.Shop.Trolleys).History(ctx, histories.CartId(*id))"),
        "{code}"
    );
}

/// The service holds the client that bundles a whole version's.
fn bundled() -> Shop {
    let shop = Shop::new(&[]);
    for version in [OLD, NEW] {
        shop.publish(version, "wagons", &[("/carts/%s", "/wagons/%s")]);
        let imports = ["carts", "wagons"].map(|group| format!("\t\"{SDK}/shop/{version}/{group}\"\n")).concat();
        let fields = "\tTrolleys *carts.CartsClient\n\tWagons *wagons.CartsClient\n";
        let text = format!("package bundle\n\nimport (\n{imports})\n\ntype Client struct {{\n{fields}}}\n");
        support::write(&shop.package(version, "client.go"), text);
    }
    support::copy_tree(&shop.package(OLD, ""), &shop.vendored().join(OLD));
    let import = format!("import (\n\tshop_2020_01_01 \"{SDK}/shop/{OLD}\"\n)");
    let client = format!("package client\n\n{import}\n\ntype Client struct {{\n\t*shop_2020_01_01.Client\n}}\n");
    shop.write(&format!("{SERVICE}/client/client.go"), &client);
    shop.write("internal/services/yard/yard.go", &user("wagons", "meta.Shop.Wagons"));
    shop
}

/// A file of another service, which reads with a client.
fn user(group: &str, client: &str) -> String {
    let imports = format!("import (\n\t\"example.com/provider/internal/clients\"\n\t\"{SDK}/shop/{OLD}/{group}\"\n)");
    let body = format!("\t{client}.Get(nil, {group}.NewCartID(\"other\"))");
    format!("package yard\n\n{imports}\n\nfunc read(meta *clients.Client) {{\n{body}\n}}\n")
}

#[test]
fn a_bundle_of_clients_moves_whole() {
    let shop = bundled();
    shop.moved(0);
    assert!(shop.code().contains("*shop_2024_01_01.Client"), "{}", shop.code());
    assert!(shop.read("internal/services/yard/yard.go").contains(&format!("{NEW}/wagons")));
}

#[test]
fn another_service_moves_only_if_it_shares_the_client() {
    let shop = Shop::new(&[]);
    shop.write("internal/services/yard/yard.go", &user("carts", "meta.Shop.Trolleys"));
    let own = user("carts", "Client{}.Own") + "\ntype Client struct {\n\tOwn *carts.CartsClient\n}\n";
    shop.write("internal/services/depot/depot.go", &own);
    shop.moved(0);
    assert!(shop.read("internal/services/yard/yard.go").contains(NEW));
    assert_eq!(shop.read("internal/services/depot/depot.go"), own);
}

#[test]
fn the_patch_has_the_pages_keeps_line_ends_and_is_made_once() {
    let shop = Shop::new(&[("Owner  string", "Owner *string")]);
    let path = format!("{SERVICE}/cart_resource.go");
    shop.write(&path, &format!("\u{feff}{}", shop.read(&path).replace('\n', "\r\n")));
    let ran = shop.retrofit(&["--to", NEW]).exits(0);
    assert!(
        ran.stderr.contains("with its client: data.azurerm_cart") && ran.stderr.contains("`go mod vendor`"),
        "{}",
        ran.stderr
    );
    assert!(shop.code().contains(OLD));
    shop.write("change.patch", &ran.stdout);
    support::run(Command::new("git").args(["apply", "change.patch"]).current_dir(shop.provider())).exits(0);
    let text = shop.read(&path);
    assert!(
        text.starts_with('\u{feff}')
            && text.contains("Owner = pointer.To(")
            && !text.replace("\r\n", "").contains('\n')
    );
    for folder in ["r", "d"] {
        let page = shop.read(format!("website/docs/{folder}/cart.html.markdown"));
        assert!(
            page.ends_with(&format!("`Contoso.Bank` - {OLD}\n\n* `Contoso.Shop` - {NEW}\n"))
                && page.contains(&format!("sold on {OLD}"))
        );
    }
    let again = shop.retrofit(&["--to", NEW]).exits(0);
    assert!(again.stdout.is_empty() && again.stderr.contains("nothing to move"), "{}", again.stderr);
}

#[test]
fn latest_is_the_newest_stable_version_that_has_the_resource() {
    let shop = Shop::new(&[]);
    shop.publish("2025-01-01-preview", "carts", &[]);
    shop.publish("2026-01-01", "carts", &[("/carts/%s", "/wagons/%s")]);
    assert!(shop.retrofit(&["--to", "latest"]).exits(0).stderr.contains(&format!("from {OLD} to {NEW}")));
    for absent in ["2026-01-01", "../soon", ""] {
        let ran = shop.retrofit(&["--to", absent, "--write"]).exits(2);
        assert!(ran.stderr.contains(&format!("at {OLD}, {NEW}, 2025-01-01-preview, and not at")), "{}", ran.stderr);
    }
    assert!(!shop.code().contains(NEW));
}

#[test]
fn broken_go_and_a_missing_sdk_are_errors() {
    let shop = Shop::new(&[]);
    shop.write("internal/services/yard/yard.go", &user("carts", "meta.(]"));
    assert!(flowed(&shop.moved(2)).contains("yard.go:9: this is not valid Go"));
    fs::remove_dir_all(shop.cached(SDK)).unwrap();
    assert!(flowed(&shop.moved(2)).contains("go mod download"));
    assert!(!shop.code().contains(NEW));
}

#[test]
#[ignore = "needs go"]
fn one_patch_moves_a_resource_and_adds_a_feature_with_the_real_sdk() {
    let project = Project::new();
    support::copy_tree(&support::repository().join("tests/azurerm/handmade"), &project.provider());
    let group = resource("Microsoft.Resources/resourceGroups@2023-07-01", "handmade_group");
    project.configure(&support::samples(), &(group + "azurerm.service = \"handmade\"\n"));
    project.run(&["regen"]).exits(0);
    go::go(&project.provider(), &["mod", "vendor"]);
    let flags = ["--provider", "provider", "--to", "2025-12-01", "--feature", "identity", "--write"];
    project.run(&[&["retrofit", "azurerm_handmade_profile"], &flags[..]].concat()).exits(0);
    go::go(&project.provider(), &["mod", "vendor"]);
    go::go(&project.provider(), &["vet", "./internal/services/handmade/..."]);
    let code = project.read("internal/services/handmade/profile_resource.go");
    assert!(code.contains("cdn/2025-12-01/profiles") && code.contains("\"identity\": commonschema."), "{code}");
}
