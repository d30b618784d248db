//! From azure-sdk-for-go, where Front Door's profile waited for its identity.

use super::shop::{SERVICE, Shop};
use crate::support;

const MODULE: &str = "github.com/Azure/azure-sdk-for-go";

pub fn shop() -> Shop {
    let shop = Shop::new(&[("\"colour\"", "\"colour,omitempty\"")]);
    let fixtures = support::repository().join("tests/azurerm/upgrade/legacy");
    support::copy_tree(&fixtures.join("provider"), &shop.provider());
    for module in [shop.cached(MODULE), shop.provider().join("vendor").join(MODULE)] {
        support::copy_tree(&fixtures.join("sdk"), &module.join("services/shop/mgmt/2019-01-01/shop"));
    }
    support::write(&shop.cached(MODULE).join("go.mod"), format!("module {MODULE}\n"));
    let required = format!("\nrequire {MODULE} v0.1.0\n\nreplace {MODULE} => ../cache/{MODULE}@v0.1.0\n");
    shop.write("go.mod", &(shop.read("go.mod") + &required));
    shop
}

#[test]
fn one_client_leaves_the_older_sdk() {
    let shop = shop();
    assert!(shop.moved(0).contains("from 2019-01-01 to 2024-01-01"));
    let code = shop.code();
    for part in [
        "Properties: carts.Details{Owner: d.Get(\"owner\").(string)},",
        "Handles: pointer.To(int64(d.Get(\"handles\").(int)))",
        "payload.Properties.Size = optionalSize(carts.Size(d.Get(\"size\").(string)))",
        "err := client.CreateThenPoll(ctx, carts.NewCartID(d.Get(\"name\").(string)), payload) if err != nil { return err } return nil",
        "Get(ctx, carts.NewCartID(d.Get(\"name\").(string))) d.Set(\"location\", pointer.From(resp.Model).Location)",
        "Trolleys *carts.CartsClient Wagons *shop.WagonsClient",
        "o.Configure(trolleys.Client, o.Authorizers.ResourceManager) return &Client{ Trolleys: trolleys, }, nil",
    ] {
        assert!(code.contains(part), "no {part}\n{code}");
    }
    assert!(shop.read("internal/clients/client.go").contains("if client.Shop, err = shop.NewClient(o); err != nil {"));
}

#[test]
fn a_client_leaves_the_older_sdk_at_the_same_version() {
    let shop = shop();
    shop.publish(
        "2019-01-01",
        "carts",
        &[("Location   *string", "Location string"), ("\"colour\"", "\"colour,omitempty\"")],
    );
    let source = format!("{SERVICE}/cart_data_source.go");
    shop.write(&source, &shop.read(&source).replace("d.Set(\"location\", resp.Location)", "println(resp.Location)"));
    let said = shop.retrofit(&["--to", "2019-01-01", "--write"]).exits(0).stderr;
    assert!(said.contains("moves to go-azure-sdk"), "{said}");
    // A field of a function's result has no address.
    assert!(shop.code().contains("println(pointer.To(pointer.From(resp.Model).Location))"), "{}", shop.code());
}
