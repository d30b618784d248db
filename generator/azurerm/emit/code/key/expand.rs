//! Writes a key into a request, or takes it out.

use itertools::Itertools;

use super::{KeyCode, version_type};
use crate::azurerm::emit::code::expand::function_name;
use crate::azurerm::emit::code::package::{NotNil, guarded, is_reachable, select, stored};
use crate::azurerm::emit::code::{Package, Style};
use crate::azurerm::golang::ast::*;
use crate::azurerm::schema::{Block, Field, Key, Kind, Scalar};
use crate::azurerm::sdk::{Hop, leaf, parents};
use crate::knowledge::KeyRemoval;
use crate::knowledge::detect::{KeyForm, KeySwitch, VaultBy};
use crate::plan::Role;
use crate::spec::model::{PropertyPath, Step};

/// `argument` is the block's name in the schema.
pub fn expand_function(package: &Package, style: Style, argument: &str, block: &Block, key: &Key) -> Func {
    let own = KeyCode::new(package, key, &key.request, "output");
    let mut not_nil = NotNil::new();
    let prepare = code![package.allocate(&own.root, &own.layout.anchor, &mut not_nil), own.define_anchor()];
    let (removal, needs_anchor) = own.removal(argument, block);
    let remove = if_then(len("blocks").is(0), removal).into();
    let [first, second] = if needs_anchor { [prepare, remove] } else { [remove, prepare] };

    let parse = block.with_role(&Role::KeyUrl).map(|url| {
        let parse =
            call!("keyvault.ParseNestedItemID", style.value(url), version_type(key), "keyvault.NestedItemTypeKey");
        code![Code::checked("key", parse, ret!("err")), Stmt::Blank]
    });
    let mut write = own.write_url(&mut not_nil);
    // A switch outside the list of keys is turned on once, after the loop.
    let mut after_loop = None;
    match &own.key.switch {
        Some(switch) if own.layout.list.is_some() && !switch.path.0.contains(&Step::Item) => {
            after_loop = own.turn(switch, true, &mut not_nil.clone());
        }
        Some(switch) => write.push(own.turn(switch, true, &mut not_nil)),
        None => {}
    }
    for field in block.arguments().filter(|field| field.attribute.role != Role::KeyUrl) {
        write.push(code![Stmt::Blank, own.write_setting(field, style.value(field), true, &mut not_nil)]);
    }

    let unpack = |raw: Expr| if style == Style::Typed { raw } else { raw.assert(style.block_type(block)) };
    let keys = match own.layout.list.as_ref().map(|list| own.locate(list)) {
        None => code![define(&["block"], unpack(var("blocks").at(0))), parse, write],
        Some((base, route)) => {
            let item = package.type_of(leaf(route).element());
            let each = code![parse, define(&["item"], item.empty()), write, Stmt::Blank, append("items", "item")];
            let each = match style {
                Style::Typed => for_range(&["_", "block"], "blocks", each),
                Style::Untyped => {
                    for_range(&["_", "raw"], "blocks", code![define(&["block"], unpack(var("raw"))), each])
                }
            };
            let items = if leaf(route).is_pointer() { var("items").address() } else { var("items") };
            let store = package.set(&base, route, items, &mut not_nil);
            code![define(&["items"], call!("make", item.slice(), 0, len("blocks"))), each, store, after_loop]
        }
    };
    let parameters = vec![("blocks", style.list_type(block)), ("output", own.holder_type())];
    let body = Code::paragraphs([first, second, keys, ret!("nil").into()]);
    Func { name: function_name(block), parameters, result: None, fails: true, body }
}

impl KeyCode<'_> {
    /// Writes the parsed URL in the variable `key`.
    fn write_url(&self, not_nil: &mut NotNil) -> Code {
        let key = var("key");
        let mut set = |path: &PropertyPath, value: Expr, or_nil| {
            let (base, route) = self.locate(&self.layout[path]);
            self.package.set(&base, route, self.package.send(leaf(route), Scalar::String, value, or_nil), not_nil)
        };
        let KeyForm::Split { vault, vault_by, name, version } = &self.key.form else {
            return set(self.key.form.main_path(), call!(key.dot("ID")), false);
        };
        let vault_url = key.dot("KeyVaultBaseURL");
        let vault = match vault_by {
            // The block has an argument for it.
            VaultBy::ResourceId => Code::default(),
            VaultBy::Url if self.key.form.has_vault_name() => {
                let host = call!("strings.TrimPrefix", vault_url, string("https://"));
                let cut = define(&["vaultName", "_", "_"], call!("strings.Cut", host, string(".")));
                code![cut, set(vault, var("vaultName"), false)]
            }
            VaultBy::Url => set(vault, vault_url.binary("+", string("/")), false),
        };
        code![
            vault,
            set(name, key.dot("Name"), false),
            version.as_ref().map(|path| set(path, key.dot("Version"), true))
        ]
    }

    /// `None` if the switch has no such position.
    fn turn(&self, switch: &KeySwitch, on: bool, not_nil: &mut NotNil) -> Option<Code> {
        let (base, route) = self.locate(self.layout.get(&switch.path)?);
        let position = self.package.constant(leaf(route), if on { &switch.on } else { switch.off.as_ref()? })?;
        Some(self.package.set(&base, route, stored(leaf(route), position), not_nil))
    }

    /// With `is_new_item`, an item of a list holds nothing yet that would have to be cleared.
    pub(super) fn write_setting(&self, field: &Field, given: Expr, is_new_item: bool, not_nil: &mut NotNil) -> Code {
        let (package, slot) = (self.package, &self.layout[&field.attribute.path]);
        let (base, route) = self.locate(slot);
        let (value, scalar) = match field.kind {
            Kind::Scalar(scalar) => (given, scalar),
            _ => (!given, Scalar::Bool),
        };
        let set = |or_nil, not_nil: &mut NotNil| {
            package.set(&base, route, package.send(leaf(route), scalar, value.clone(), or_nil), not_nil)
        };
        if field.is_required() || field.attribute.default.is_some() || !leaf(route).is_pointer() && route.len() == 1 {
            return set(false, not_nil);
        }
        if scalar == Scalar::Bool {
            // False is sent only to overwrite an earlier value.
            let condition = any([value.clone()].into_iter().chain(is_reachable(&base, route)));
            return when(condition, set(false, &mut not_nil.clone()));
        }
        let is_allocated = |not_nil: &NotNil| package.allocate(&base, parents(route), &mut not_nil.clone()).is_empty();
        let identity = self.key.identity.as_ref().filter(|_| field.attribute.role == Role::KeyIdentity);
        let selector = identity.and_then(|identity| identity.selector.as_ref());
        if selector.is_none() && is_allocated(not_nil) {
            return set(true, not_nil);
        }

        // A selector with two positions is written either way, so what holds it is made first.
        let two_way = selector.filter(|selector| selector.off.is_some());
        let shared = two_way.and_then(|selector| self.layout.get(&selector.path)).map(|slot| self.locate(slot));
        let shared = shared.map(|(base, route)| package.allocate(&base, parents(route), not_nil));
        let turn = |on, not_nil: &mut NotNil| self.turn(selector?, on, not_nil);
        let mut inside = not_nil.clone();
        let present = code![set(false, &mut inside), turn(true, &mut inside)];
        let cleared = match (slot.in_item && is_new_item, is_allocated(not_nil)) {
            (true, _) => Code::default(),
            (false, true) => assign(select(&base, route), package.zero(leaf(route))).into(),
            (false, false) => package.clear(&base, route),
        };
        let absent = code![cleared, turn(false, &mut not_nil.clone())];
        let is_set = value.is_not(if scalar == Scalar::String { string("") } else { number(0) });
        let choice = match &absent.0[..] {
            [] => if_then(is_set, present),
            [only @ Stmt::If { .. }] => if_else(is_set, present, only.clone()),
            _ => if_else(is_set, present, Stmt::Block(absent)),
        };
        code![shared, choice]
    }

    /// What happens when the block goes: the switch is turned off, and the key's fields are emptied.
    /// The flag says that it needs the anchor's variable.
    fn removal(&self, argument: &str, block: &Block) -> (Code, bool) {
        if self.key.removal == KeyRemoval::Forbidden {
            let message = string(format!("`{argument}` cannot be removed once it is set"));
            return (ret!(call!("errors.New", message)).into(), false);
        }
        let (anchor, routes) = (&self.layout.anchor, self.emptied(block));
        let clear = |base: &Expr| routes.iter().map(|route| self.package.clear(base, route)).collect::<Code>();
        let switch = self.key.switch.as_ref().filter(|switch| !switch.path.0.contains(&Step::Item));
        if let Some(off) = switch.and_then(|switch| self.turn(switch, false, &mut NotNil::new())) {
            return (code![off, clear(&var(&self.anchor)), ret!("nil")], true);
        }
        let anchor_is_the_keys = anchor.last().is_some_and(|hop| hop.is_optional())
            && (self.key.fields().count() > 1 || routes.iter().any(|route| !leaf(route).is_pointer()));
        let cleared = if anchor_is_the_keys {
            self.package.clear(&self.root, anchor)
        } else {
            guarded(&self.root, anchor, clear(&select(&self.root, anchor)))
        };
        (code![cleared, ret!("nil")], false)
    }

    /// From the anchor, the outermost fields that hold the key, its identity or a setting of its vault, and not its switch.
    fn emptied(&self, block: &Block) -> Vec<&[Hop]> {
        let layout = self.layout;
        let switch = self.key.switch.as_ref().and_then(|switch| layout.get(&switch.path));
        let is_shared = |(index, hop): (usize, &Hop)| {
            hop.is_properties() || switch.is_some_and(|switch| parents(&switch.route).get(index) == Some(hop))
        };
        let outermost = |path: &PropertyPath| {
            let route = if layout[path].in_item { &layout.list.as_ref()?.route } else { &layout[path].route };
            Some(&route[..=route.iter().enumerate().position(|hop| !is_shared(hop))?])
        };
        let mut routes = self.key.form.paths().into_iter().filter_map(outermost).dedup().collect_vec();
        let identity = self.key.identity.as_ref().and_then(|identity| layout.get(&identity.path));
        let identity =
            identity.filter(|slot| !slot.in_item && !routes.iter().any(|outer| slot.route.starts_with(outer)));
        routes.extend(identity.map(|slot| &slot.route[..]));
        let settings =
            block.arguments().filter(|it| it.attribute.role == Role::Field && it.name().starts_with("key_vault_"));
        for slot in settings.filter_map(|field| layout.get(&field.attribute.path)) {
            if !slot.in_item
                && leaf(&slot.route).is_pointer()
                && !routes.iter().any(|outer| slot.route.starts_with(outer))
            {
                routes.push(&slot.route);
            }
        }
        routes
    }
}
