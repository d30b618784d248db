//! Functions for a key's identity alone, where hand-written code has the key.

use askama::Template;

use super::flatten::read_identity;
use super::{KeyCode, Site, Spot, before_item};
use crate::emit::azurerm::mapping::package::{Ensured, guarded, leaf, loaded, nil_checks, parents, select, when};
use crate::emit::azurerm::mapping::{Field, Package, Style};
use crate::sdk::GoType;

#[derive(Template)]
#[template(path = "azurerm/key_identity_expand.go.askama", escape = "none")]
struct ExpandView<'a> {
    name: &'a str,
    holder: String,
    prepare: String,
    list: Option<String>,
    statements: String,
}

#[derive(Template)]
#[template(path = "azurerm/key_identity_flatten.go.askama", escape = "none")]
struct FlattenView<'a> {
    name: &'a str,
    holder: String,
    prepare: String,
    list: Option<String>,
    statements: String,
}

impl KeyCode {
    pub fn expand_identity(&self, package: &Package, name: &str, field: &Field, holder: &GoType) -> Option<String> {
        let site = Site::new(package, Style::Typed, &self.plan, &[], holder, "output")?;
        let (prepare, list) = site.approach("output", field, "return\n")?;
        let statements = site.write_setting(field, "identityId", false, &mut Ensured::new())?;
        Some(ExpandView { name, holder: package.written(holder.value()), prepare, list, statements }.to_string())
    }

    pub fn flatten_identity(&self, package: &Package, name: &str, field: &Field, holder: &GoType) -> Option<String> {
        let site = Site::new(package, Style::Typed, &self.plan, &[], holder, "input")?;
        let (prepare, list) = site.approach("input", field, "return \"\", nil\n")?;
        let Spot { base, route } = site.spot(&field.attribute.path)?;
        let (by, place) = (self.plan.identity.as_ref()?.by, select(&base, &route));
        let read = read_identity(package, leaf(&route), &place, by, field.name(), "\"\", ", |id| {
            format!("return {id}, nil\n")
        });
        let statements = guarded(&base, parents(&route), &read);
        Some(FlattenView { name, holder: package.written(holder.value()), prepare, list, statements }.to_string())
    }
}

impl Site<'_> {
    /// Statements that leave if there is no key and bind the anchor, and the list if each key has its own identity.
    fn approach(&self, root: &str, identity: &Field, leave: &str) -> Option<(String, Option<String>)> {
        let key = self.package.models.route(self.holder, before_item(self.key.form.main_path()))?;
        let absent = nil_checks(root, &key, "==").join(" || ");
        let leave = if absent.is_empty() { absent } else { when(&absent, leave) };
        let is_per_key = self.spot(&identity.attribute.path)?.base == "item";
        let list =
            self.list().filter(|_| is_per_key).map(|Spot { base, route }| loaded(leaf(&route), &select(&base, &route)));
        Some((leave + &self.bind_anchor(root), list))
    }
}
