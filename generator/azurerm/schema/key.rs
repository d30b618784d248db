//! Where the SDK's models hold the parts of a key block.

use std::collections::BTreeMap;
use std::ops::Index;

use itertools::Itertools;

use super::kinds::{fits, holds, simple};
use super::{Block, Field, Kind, Scalar};
use crate::azurerm::Refusal;
use crate::azurerm::sdk::{GoType, Models, Route, leaf, parents};
use crate::knowledge::KeyVersion;
use crate::knowledge::detect::{KeyForm, VaultBy};
use crate::plan::{Attribute, KeyBlock, Role};
use crate::spec::model::{PropertyPath, Step};

#[derive(Debug, Clone)]
pub struct Key {
    pub plan: KeyBlock,
    pub request: KeyLayout,
    /// `None` if replies don't have the key.
    pub reply: Option<KeyLayout>,
}

/// A key's fields in one model.
#[derive(Debug, Clone)]
pub struct KeyLayout {
    /// The model that the key's paths start at.
    pub holder: GoType,
    /// To the innermost struct that holds all of the fields.
    pub anchor: Route,
    /// From the holder to the key's main field, or to the list of keys.
    pub main: Route,
    /// The list of keys, if there is one.
    pub list: Option<Slot>,
    slots: BTreeMap<PropertyPath, Slot>,
}

/// One field of a key.
#[derive(Debug, Clone)]
pub struct Slot {
    /// Whether the route starts at an item of the list of keys, rather than at the anchor.
    pub in_item: bool,
    pub route: Route,
}

impl Key {
    /// A member of a key block. Its routes are found with the key's.
    pub(super) fn setting(mut attribute: Attribute) -> Result<Field, Refusal> {
        let kind = simple(&attribute).filter(|kind| matches!(kind, Kind::Scalar(_) | Kind::Negated));
        let kind = kind.ok_or_else(|| Refusal::KeySetting(attribute.path.clone()))?;
        if attribute.role != Role::Field {
            attribute.default = None;
        }
        Ok(Field::new(attribute, kind))
    }

    /// Drops from `block` the optional settings that the SDK lacks, and returns their paths too.
    pub(super) fn new(models: &Models, block: &mut Block, key: &KeyBlock) -> Option<(Self, Vec<PropertyPath>)> {
        let (request, reply) = (block.request.clone()?, block.reply.clone());
        let route = |holder, field: &Field| match field.attribute.role {
            Role::KeyUrl => Some(Route::new()),
            _ => find(models, key, holder, 0, &field.attribute.path).map(|slot| slot.route).filter(|route| {
                fits(models, &field.kind, leaf(route))
                    || (field.attribute.role == Role::KeyIdentity && leaf(route).is_builtin("interface{}"))
            }),
        };
        for field in &mut block.fields {
            let is_returned = !field.attribute.unreturned && (field.attribute.role != Role::KeyUrl || has_url(key));
            field.write = route(&request, field).filter(|_| !field.is_computed());
            field.read = reply.as_ref().filter(|_| is_returned).and_then(|reply| route(reply, field));
        }
        let is_lacking =
            |field: &mut Field| if field.is_computed() { field.read.is_none() } else { field.write.is_none() };
        let dropped = block.fields.extract_if(.., is_lacking).collect_vec();
        if dropped.iter().any(Field::is_required) || block.with_role(&Role::KeyUrl).is_none() {
            return None;
        }

        let layout = |holder: &GoType| {
            let layout = KeyLayout::new(models, key, &block.fields, holder)?;
            key.form.paths().iter().all(|path| layout.holds(models, path, Scalar::String)).then_some(layout)
        };
        let can_switch_on = |layout: &KeyLayout| {
            let scalar = |on: &serde_json::Value| if on.is_boolean() { Scalar::Bool } else { Scalar::String };
            key.switch.iter().all(|switch| layout.holds(models, &switch.path, scalar(&switch.on)))
        };
        let request = layout(&request).filter(can_switch_on)?;
        let key = Self { plan: key.clone(), request, reply: reply.as_ref().and_then(layout) };
        Some((key, dropped.into_iter().map(|field| field.attribute.path).collect()))
    }

    /// The key URLs that the block takes.
    pub fn version(&self) -> KeyVersion {
        match self.plan.form {
            KeyForm::Split { version: None, .. } => KeyVersion::Forbidden,
            _ => self.plan.version,
        }
    }

    /// The layout in another model, if that has a field for the key's identity.
    pub fn identity_layout(&self, models: &Models, identity: &Field, holder: &GoType) -> Option<KeyLayout> {
        let layout = KeyLayout::new(models, &self.plan, std::slice::from_ref(identity), holder)?;
        layout.get(&identity.attribute.path).is_some().then_some(layout)
    }

    pub fn has_url(&self) -> bool {
        has_url(&self.plan)
    }
}

/// Whether a reply tells the key's URL. A vault's name or resource ID doesn't say which cloud it is in.
fn has_url(key: &KeyBlock) -> bool {
    !key.form.has_vault_name() && !matches!(key.form, KeyForm::Split { vault_by: VaultBy::ResourceId, .. })
}

/// A path as far as the list of keys.
fn before_item(path: &PropertyPath) -> &[Step] {
    path.0.split(|step| *step == Step::Item).next().unwrap_or_default()
}

/// The field at a path, seen from an anchor that is `depth` fields inside the holder.
fn find(models: &Models, key: &KeyBlock, holder: &GoType, depth: usize, path: &PropertyPath) -> Option<Slot> {
    let outer = before_item(path);
    let route = models.route(holder, outer)?;
    let slot = match path.0.get(outer.len() + 1..) {
        None => Slot { in_item: false, route: route.get(depth..)?.to_vec() },
        Some(_) if outer != before_item(key.form.main_path()) => return None,
        Some(inner) => Slot { in_item: true, route: models.route(route.last()?.go_type.element(), inner)? },
    };
    (!slot.route.is_empty()).then_some(slot)
}

impl KeyLayout {
    /// Finds the key's own paths, and those of `settings`.
    fn new(models: &Models, key: &KeyBlock, settings: &[Field], holder: &GoType) -> Option<Self> {
        let main_path = key.form.main_path();
        let main = models.route(holder, before_item(main_path))?;
        let settings = settings.iter().filter(|field| field.attribute.role != Role::KeyUrl);
        let paths = key.fields().chain(settings.map(|field| &field.attribute.path)).collect_vec();
        let routes = paths.iter().filter_map(|path| models.route(holder, before_item(path)));
        let shared =
            |a: Route, b: Route| a.into_iter().zip(b).take_while(|(a, b)| a == b).map(|(hop, _)| hop).collect();
        let anchor = routes.map(|route| parents(&route).to_vec()).reduce(shared)?;
        let slot = |path: &PropertyPath| find(models, key, holder, anchor.len(), path);
        let slots = paths.into_iter().filter_map(|path| Some((path.clone(), slot(path)?))).collect();
        let list = slot(&PropertyPath(before_item(main_path).to_vec())).filter(|_| main_path.0.contains(&Step::Item));
        Some(Self { holder: holder.value().clone(), anchor, main, list, slots })
    }

    pub fn get(&self, path: &PropertyPath) -> Option<&Slot> {
        self.slots.get(path)
    }

    fn holds(&self, models: &Models, path: &PropertyPath, scalar: Scalar) -> bool {
        self.get(path).is_some_and(|slot| holds(models, leaf(&slot.route), scalar))
    }
}

/// For the parts of the key's URL and the fields of its block, which [`Key`] has made sure of.
impl Index<&PropertyPath> for KeyLayout {
    type Output = Slot;

    fn index(&self, path: &PropertyPath) -> &Slot {
        &self.slots[path]
    }
}
