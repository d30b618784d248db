//! The functions of a key block. They work on the model that holds the key, in place, so its neighbours survive.

use askama::Template;
use heck::ToUpperCamelCase;
use itertools::Itertools;

use super::package::{Ensured, address, guarded, leaf, loaded, parents, stored, when};
use super::select::{fits, simple};
use super::{Block, Field, Kind, Package, Scalar, Style, fail, nil_checks, select};
use crate::config::{KeyRemoval, KeyVersion};
use crate::detect::{IdentityBy, KeyForm, KeySwitch, VaultBy};
use crate::model::{PropertyPath, Step};
use crate::plan::{Attribute, KeyBlock, Role};
use crate::sdk::{GoType, Hop, Route};

#[derive(Debug, Clone)]
pub struct KeyCode {
    pub plan: KeyBlock,
    pub expand: String,
    /// `None` if replies don't have the key.
    pub flatten: Option<String>,
}

/// A key's paths in one model, seen from the innermost struct that holds them all.
struct Site<'a> {
    package: &'a Package<'a>,
    style: Style,
    key: &'a KeyBlock,
    holder: &'a GoType,
    anchor: Route,
    /// The variable for the anchor.
    variable: String,
}

/// A field, reached from the anchor's variable or from `item`.
struct Spot {
    base: String,
    route: Route,
}

#[derive(Template)]
#[template(path = "azurerm/key_expand.go.askama", escape = "none")]
struct ExpandView<'a> {
    block: &'a Block,
    blocks: String,
    holder: String,
    removal: String,
    prepare: String,
    unpack: &'a str,
    version: &'a str,
    statements: String,
    list: Option<(String, String)>,
}

#[derive(Template)]
#[template(path = "azurerm/key_flatten.go.askama", escape = "none")]
struct FlattenView<'a> {
    block: &'a Block,
    blocks: String,
    holder: String,
    prepare: String,
    list: Option<String>,
    absent: String,
    key: Option<String>,
    new_block: String,
    statements: String,
}

impl KeyCode {
    pub fn paths(key: &KeyBlock) -> Vec<&PropertyPath> {
        let identity = key.identity.iter().flat_map(|identity| std::iter::once(&identity.path).chain(identity.selector.iter().map(|selector| &selector.path)));
        key.form.paths().into_iter().chain(key.switch.iter().map(|switch| &switch.path)).chain(identity).collect()
    }

    /// A member of a key block. Its routes are found with the key's.
    pub(super) fn setting(mut attribute: Attribute) -> Result<Field, String> {
        let kind = simple(&attribute).filter(|kind| matches!(kind, Kind::Scalar(_) | Kind::Negated));
        let kind = kind.ok_or_else(|| format!("`{}` is no plain setting of its key", attribute.path))?;
        if attribute.role != Role::Field {
            attribute.default = None;
        }
        Ok(Field { go_name: attribute.name.to_upper_camel_case(), attribute, kind, write: None, read: None })
    }

    /// Drops from `block` the optional settings that the SDK lacks, and returns their paths too.
    pub(super) fn new(package: &Package, style: Style, name: &str, block: &mut Block, key: &KeyBlock) -> Option<(Self, Vec<PropertyPath>)> {
        let (request, reply) = (block.request.clone()?, block.reply.clone());
        let loose = |holder| Site { package, style, key, holder, anchor: Route::new(), variable: String::new() };
        let route = |holder, field: &Field| match field.attribute.role {
            Role::KeyUrl => Some(Route::new()),
            _ => loose(holder).spot(&field.attribute.path).map(|spot| spot.route).filter(|route| {
                fits(package, &field.kind, leaf(route)) || (field.attribute.role == Role::KeyIdentity && leaf(route).is_builtin("interface{}"))
            }),
        };
        for field in &mut block.fields {
            let is_returned = !field.attribute.unreturned && (field.attribute.role != Role::KeyUrl || has_url(key));
            field.write = route(&request, field).filter(|_| !field.is_computed());
            field.read = reply.as_ref().filter(|_| is_returned).and_then(|reply| route(reply, field));
        }
        let is_lacking = |field: &mut Field| if field.is_computed() { field.read.is_none() } else { field.write.is_none() };
        let dropped = block.fields.extract_if(.., is_lacking).collect_vec();
        if dropped.iter().any(Field::is_required) {
            return None;
        }
        let code = Self {
            plan: key.clone(),
            expand: Site::new(package, style, key, block, &request, "output")?.expand(name, block)?,
            flatten: reply.and_then(|reply| Site::new(package, style, key, block, &reply, "input")?.flatten(block)),
        };
        Some((code, dropped.into_iter().map(|field| field.attribute.path).collect()))
    }

    /// The constant of go-azure-helpers for the key URLs that the block takes.
    pub fn version_type(key: &KeyBlock) -> &'static str {
        match (key.version, &key.form) {
            (KeyVersion::Forbidden, _) | (_, KeyForm::Split { version: None, .. }) => "keyvault.VersionTypeVersionless",
            (KeyVersion::Required, _) => "keyvault.VersionTypeVersioned",
            (KeyVersion::Any, _) => "keyvault.VersionTypeAny",
        }
    }
}

/// Whether a reply tells the key's URL. A vault's name or resource ID doesn't say which cloud it is in.
fn has_url(key: &KeyBlock) -> bool {
    !key.vault_by_name && !matches!(key.form, KeyForm::Split { vault_by: VaultBy::ResourceId, .. })
}

fn before_item(path: &PropertyPath) -> &[Step] {
    path.0.split(|step| *step == Step::Item).next().unwrap_or_default()
}

impl<'a> Site<'a> {
    fn new(package: &'a Package<'a>, style: Style, key: &'a KeyBlock, block: &Block, holder: &'a GoType, root: &str) -> Option<Self> {
        package.models.route(holder, before_item(key.form.main_path()))?;
        let settings = block.fields.iter().filter(|field| field.attribute.role != Role::KeyUrl).map(|field| &field.attribute.path);
        let routes = KeyCode::paths(key).into_iter().chain(settings).filter_map(|path| package.models.route(holder, before_item(path)));
        let shared = |a: Route, b: Route| a.into_iter().zip(b).take_while(|(a, b)| a == b).map(|(hop, _)| hop).collect();
        let anchor = routes.map(|route| parents(&route).to_vec()).reduce(shared)?;
        let variable = anchor.last().map_or_else(|| root.to_owned(), |hop| package.variable(hop));
        Some(Self { package, style, key, holder, anchor, variable })
    }

    fn spot(&self, path: &PropertyPath) -> Option<Spot> {
        let outer = before_item(path);
        let route = self.package.models.route(self.holder, outer)?;
        let spot = match path.0.get(outer.len() + 1..) {
            None => Spot { base: self.variable.clone(), route: route.get(self.anchor.len()..)?.to_vec() },
            Some(_) if outer != before_item(self.key.form.main_path()) => return None,
            Some(inner) => Spot { base: "item".to_owned(), route: self.package.models.route(route.last()?.go_type.element(), inner)? },
        };
        (!spot.route.is_empty()).then_some(spot)
    }

    fn text(&self, path: &PropertyPath) -> Option<Spot> {
        self.spot(path).filter(|spot| self.package.holds(leaf(&spot.route), Scalar::String))
    }

    /// The list of keys, if there is one.
    fn list(&self) -> Option<Spot> {
        let path = self.key.form.main_path();
        self.spot(&PropertyPath(before_item(path).to_vec())).filter(|_| path.0.contains(&Step::Item))
    }

    fn bind_anchor(&self, root: &str) -> String {
        if self.anchor.is_empty() { String::new() } else { format!("{} := {}\n", self.variable, address(root, &self.anchor)) }
    }

    fn blocks_type(&self, block: &Block) -> String {
        if self.style == Style::Typed { format!("[]{}Model", block.name) } else { "[]interface{}".to_owned() }
    }

    /// A member of the variable `block`, to assign to.
    fn member(&self, field: &Field) -> String {
        if self.style == Style::Typed { format!("block.{}", field.go_name) } else { format!("block[\"{}\"]", field.name()) }
    }

    fn value(&self, field: &Field) -> String {
        match (self.style, field.model_type().as_str()) {
            (Style::Typed, _) => self.member(field),
            (Style::Untyped, "int64") => format!("int64({}.(int))", self.member(field)),
            (Style::Untyped, go_type) => format!("{}.({go_type})", self.member(field)),
        }
    }

    fn flip(&self, switch: &KeySwitch, on: bool, ensured: &mut Ensured) -> Option<String> {
        let Spot { base, route } = self.spot(&switch.path)?;
        let position = self.package.constant(leaf(&route), if on { &switch.on } else { switch.off.as_ref()? })?;
        Some(self.package.assign(&base, &route, &stored(leaf(&route), &position), ensured))
    }

    fn expand(&self, name: &str, block: &Block) -> Option<String> {
        let mut ensured = Ensured::new();
        let prepare = self.package.ensure("output", &self.anchor, &mut ensured) + &self.bind_anchor("output");
        let mut set = |path, value: &str, or_nil| {
            let Spot { base, route } = self.text(path)?;
            Some(self.package.assign(&base, &route, &self.package.send(leaf(&route), Scalar::String, value, or_nil), &mut ensured))
        };
        let mut statements = match &self.key.form {
            KeyForm::Split { vault, vault_by, name, version } => {
                let vault = match vault_by {
                    VaultBy::ResourceId => String::new(),
                    VaultBy::Url if self.key.vault_by_name => {
                        "vaultName, _, _ := strings.Cut(strings.TrimPrefix(key.KeyVaultBaseURL, \"https://\"), \".\")\n".to_owned() + &set(vault, "vaultName", false)?
                    }
                    VaultBy::Url => set(vault, "key.KeyVaultBaseURL + \"/\"", false)?,
                };
                let name = set(name, "key.Name", false)?;
                vault + &name + &version.as_ref().map_or(Some(String::new()), |path| set(path, "key.Version", true))?
            }
            form => set(form.main_path(), "key.ID()", false)?,
        };
        if let Some(switch) = &self.key.switch {
            statements += &self.flip(switch, true, &mut ensured)?;
        }
        for field in block.arguments().filter(|field| field.attribute.role != Role::KeyUrl) {
            statements += &format!("\n{}", self.write_setting(field, &mut ensured)?);
        }
        let url = block.fields.iter().find(|field| field.attribute.role == Role::KeyUrl)?;
        let list = self.list().map(|Spot { base, route }| {
            let items = if leaf(&route).is_pointer() { "&items" } else { "items" };
            (self.package.written(leaf(&route).element()), self.package.assign(&base, &route, items, &mut ensured))
        });
        let view = ExpandView {
            block,
            blocks: self.blocks_type(block),
            holder: self.package.written(self.holder),
            removal: self.removal(name, &prepare),
            prepare,
            unpack: if self.style == Style::Typed { "" } else { ".(map[string]interface{})" },
            version: &format!("{}, {}", self.value(url), KeyCode::version_type(self.key)),
            statements,
            list,
        };
        Some(view.to_string())
    }

    fn write_setting(&self, field: &Field, ensured: &mut Ensured) -> Option<String> {
        let Spot { base, route } = self.spot(&field.attribute.path)?;
        let (value, scalar) = match field.kind {
            Kind::Scalar(scalar) => (self.value(field), scalar),
            _ => (format!("!{}", self.value(field)), Scalar::Bool),
        };
        let assign = |or_nil, ensured: &mut Ensured| self.package.assign(&base, &route, &self.package.send(leaf(&route), scalar, &value, or_nil), ensured);
        if field.is_required() || field.attribute.default.is_some() || !leaf(&route).is_pointer() && route.len() == 1 {
            return Some(assign(false, ensured));
        }
        if scalar == Scalar::Bool {
            // False is sent only to overwrite an earlier value.
            let is_set = nil_checks(&base, &route, "!=").join(" && ");
            let is_set = if is_set.contains("&&") { format!("({is_set})") } else { is_set };
            return Some(when(&format!("{value} || {is_set}"), &assign(false, &mut ensured.clone())));
        }
        let selector = self.key.identity.as_ref().filter(|_| field.attribute.role == Role::KeyIdentity).and_then(|identity| identity.selector.as_ref());
        if selector.is_none() && nil_checks(&base, parents(&route), "").iter().all(|check| ensured.contains(check.trim_end_matches("  nil"))) {
            return Some(assign(true, ensured));
        }
        let flip = |on, ensured: &mut Ensured| selector.and_then(|selector| self.flip(selector, on, ensured)).unwrap_or_default();
        let mut inside = ensured.clone();
        let given = assign(false, &mut inside) + &flip(true, &mut inside);
        let cleared = if base == "item" { String::new() } else { self.package.clear(&base, &route) };
        let absent = cleared + &flip(false, &mut ensured.clone());
        let condition = format!("{value} != {}", if scalar == Scalar::String { "\"\"" } else { "0" });
        Some(match absent.strip_prefix("if ").filter(|rest| rest.matches('\n').count() == 3) {
            _ if absent.is_empty() => when(&condition, &given),
            Some(rest) => format!("if {condition} {{\n{given}}} else if {rest}"),
            None => format!("if {condition} {{\n{given}}} else {{\n{absent}}}\n"),
        })
    }

    /// What happens when the block goes: the switch is turned off, and the key's fields are emptied.
    fn removal(&self, name: &str, prepare: &str) -> String {
        if self.key.removal == KeyRemoval::Forbidden {
            return format!("return errors.New(\"`{name}` cannot be removed once it is set\")");
        }
        let outermost = |path: &&PropertyPath| {
            let route = self.spot(&PropertyPath(before_item(path).to_vec()))?.route;
            let switch = self.key.switch.iter().filter_map(|switch| self.spot(&switch.path)).next();
            let is_shared = |(index, hop): (usize, &Hop)| hop.name == "Properties" || switch.as_ref().is_some_and(|switch| parents(&switch.route).get(index) == Some(hop));
            Some(route[..=route.iter().enumerate().position(|hop| !is_shared(hop))?].to_vec())
        };
        let identity = self.key.identity.iter().filter_map(|identity| self.spot(&identity.path)).filter(|spot| spot.base != "item");
        let mut routes = self.key.form.paths().iter().filter_map(outermost).dedup().collect_vec();
        routes.extend(identity.map(|spot| spot.route).filter(|route| !routes.iter().any(|outer| route.starts_with(outer))).collect_vec());
        let clear = |base: &str| routes.iter().map(|route| self.package.clear(base, route)).collect::<String>();

        let switch = self.key.switch.as_ref().filter(|switch| !switch.path.0.contains(&Step::Item));
        let is_own = self.anchor.last().is_some_and(|hop| hop.name != "Properties" && hop.go_type.is_pointer())
            && (KeyCode::paths(self.key).len() > 1 || routes.iter().any(|route| !leaf(route).is_pointer()));
        let statements = match switch.and_then(|switch| self.flip(switch, false, &mut Ensured::new())) {
            Some(off) => format!("{prepare}{off}{}", clear(&self.variable)),
            None if is_own => self.package.clear("output", &self.anchor),
            None => guarded("output", &self.anchor, &clear(&select("output", &self.anchor))),
        };
        statements + "return nil"
    }

    fn flatten(&self, block: &Block) -> Option<String> {
        let blocks = self.blocks_type(block);
        let unless = |checks: Vec<String>| if checks.is_empty() { String::new() } else { when(&checks.join(" || "), &format!("return {blocks}{{}}, nil\n")) };
        let mut prepare = unless(nil_checks("input", &self.anchor, "==")) + &self.bind_anchor("input");
        let list = self.list();
        prepare += &unless(list.iter().flat_map(|list| nil_checks(&list.base, parents(&list.route), "==")).collect());

        let parts: Vec<_> = self.key.form.paths().into_iter().map(|path| self.text(path)).collect::<Option<_>>()?;
        let text = |spot: &Spot| self.package.receive(leaf(&spot.route), Scalar::String, &select(&spot.base, &spot.route));
        let missing = parts.iter().flat_map(|spot| nil_checks(&spot.base, parents(&spot.route), "==")).unique();
        let empty = parts.iter().take(2).map(|spot| format!("{} == \"\"", text(spot)));
        let absent = self.is_off().into_iter().chain(missing).chain(empty).join(" || ");
        let key = match &parts[..] {
            [url] => format!("keyvault.ParseNestedItemID({}, keyvault.VersionTypeAny, keyvault.NestedItemTypeKey)", text(url)),
            [vault, name, version @ ..] => {
                let version = version.first().map_or_else(|| "\"\"".to_owned(), text);
                format!("keyvault.NewNestedItemID({}, keyvault.NestedItemTypeKey, {}, {version})", text(vault), text(name))
            }
            [] => return None,
        };
        let statements = block.fields.iter().filter(|field| field.read.is_some()).sorted_by_key(|field| field.attribute.role != Role::KeyUrl);
        let view = FlattenView {
            block,
            holder: self.package.written(self.holder),
            list: list.map(|Spot { base, route }| loaded(leaf(&route), &select(&base, &route))),
            key: has_url(self.key).then_some(key),
            new_block: if self.style == Style::Typed { format!("{}Model{{}}", block.name) } else { "map[string]interface{}{}".to_owned() },
            statements: statements.map(|field| self.read_setting(field)).collect::<Option<_>>()?,
            blocks: blocks.clone(),
            prepare,
            absent,
        };
        Some(view.to_string())
    }

    fn is_off(&self) -> Option<String> {
        let switch = self.key.switch.as_ref()?;
        let Spot { base, route } = self.spot(&switch.path)?;
        let position = loaded(leaf(&route), &select(&base, &route));
        let is_off = match self.package.constant(leaf(&route), switch.off.as_ref()?)?.as_str() {
            "false" => format!("!{position}"),
            "true" => position,
            off => format!("{position} == {off}"),
        };
        let checks = nil_checks(&base, parents(&route), "!=");
        Some(if checks.is_empty() { is_off } else { format!("({} && {is_off})", checks.join(" && ")) })
    }

    fn read_setting(&self, field: &Field) -> Option<String> {
        let member = self.member(field);
        if field.attribute.role == Role::KeyUrl {
            return Some(format!("{member} = key.ID()\n"));
        }
        let Spot { base, route } = self.spot(&field.attribute.path)?;
        let (go_type, place) = (leaf(&route), select(&base, &route));
        let by = self.key.identity.as_ref().filter(|_| field.attribute.role == Role::KeyIdentity).map(|identity| identity.by);
        let statements = match (&field.kind, by) {
            (_, Some(by)) => read_identity(self.package, go_type, &place, by, field.name(), "nil, ", |id| format!("{member} = {id}\n")),
            (Kind::Scalar(scalar), _) => format!("{member} = {}\n", self.package.receive(go_type, *scalar, &place)),
            _ => format!("{member} = !{}\n", loaded(go_type, &place)),
        };
        Some(guarded(&base, parents(&route), &statements))
    }
}

/// Statements that hand the identity in a field to `store`. A resource ID gets its canonical letter case.
fn read_identity(package: &Package, go_type: &GoType, place: &str, by: IdentityBy, name: &str, results: &str, store: impl Fn(&str) -> String) -> String {
    let header = if go_type.is_builtin("interface{}") {
        format!("raw, _ := {}.(string); raw != \"\"", loaded(go_type, place))
    } else {
        format!("raw := {}; raw != \"\"", package.receive(go_type, Scalar::String, place))
    };
    let parse = format!("identityId, err := commonids.ParseUserAssignedIdentityIDInsensitively(raw)\nif {}", fail(results, "parsing", name));
    when(&header, &if by == IdentityBy::ResourceId { parse + &store("identityId.ID()") } else { store("raw") })
}
