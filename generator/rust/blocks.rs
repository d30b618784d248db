//! The constants that tell the runtime how an API spells its identity and its keys.

use itertools::Itertools;

use super::names::{self, Types, pointer};
use super::syntax::{Expr, atom, call, literal, option, record, text, texts};
use crate::knowledge::detect::{IdentityBy, IdsShape, KeyForm, KeySwitch, VaultBy};
use crate::plan::{IdentityBlock, KeyBlock, ResourcePlan, Role};
use crate::spec::model::PropertyPath;

pub fn constants(plan: &ResourcePlan, types: &Types) -> Vec<String> {
    let attributes = plan.objects.iter().flat_map(|object| &object.attributes);
    let shapes = attributes.filter_map(|attribute| match &attribute.role {
        Role::Identity(block) => Some((names::IDENTITY.to_owned(), "IdentityShape", identity(&attribute.path, block))),
        Role::Key(block) => Some((names::key_shape(&types[attribute.kind.object()?]), "KeyShape", key(block))),
        _ => None,
    });
    let shapes = shapes.unique_by(|(name, ..)| name.clone());
    shapes.map(|(name, kind, fields)| record(kind, fields).assignment(0, &format!("const {name}: {kind}"))).collect()
}

fn identity(path: &PropertyPath, block: &IdentityBlock) -> Vec<(&'static str, Expr)> {
    let member = |name: &str| text(pointer(&PropertyPath::default().field(name)));
    let ids = block.detected.ids.as_ref().map_or(atom("IdentityIds::Nowhere"), |ids| {
        let shape = match ids.shape {
            IdsShape::Map => "IdentityIds::Map",
            IdsShape::List => "IdentityIds::List",
            IdsShape::Single => "IdentityIds::Single",
        };
        call(shape, [member(&ids.field)])
    });
    let [principal, tenant] = block.system_fields().map(member);
    vec![
        ("pointer", text(pointer(path))),
        ("types", texts(&block.types)),
        ("ids", ids),
        ("principal_id", principal),
        ("tenant_id", tenant),
    ]
}

fn key(block: &KeyBlock) -> Vec<(&'static str, Expr)> {
    // Without `..`, so that a new flag of the plan has to be handled here.
    let KeyBlock { form, switch, identity, version, removal, companion, needs: _ } = block;
    let identity_kind = identity.as_ref().and_then(|identity| identity.selector.as_ref());
    vec![
        ("form", key_form(form)),
        ("switch", option(switch.as_ref().map(key_switch))),
        ("identity_kind", option(identity_kind.map(key_switch))),
        ("version", atom(format!("KeyVersion::{version:?}"))),
        ("removal", atom(format!("KeyRemoval::{removal:?}"))),
        ("identity_by_client_id", atom(identity.as_ref().is_some_and(|identity| identity.by == IdentityBy::ClientId))),
        ("companion", atom(companion)),
    ]
}

fn key_form(form: &KeyForm) -> Expr {
    let at = |path: &PropertyPath| text(pointer(path));
    let KeyForm::Split { vault, vault_by, name, version } = form else {
        return call("KeyForm::Url", [at(form.main_path())]);
    };
    let form = match vault_by {
        VaultBy::ResourceId => "KeyForm::VaultId",
        VaultBy::Url if form.has_vault_name() => "KeyForm::VaultName",
        VaultBy::Url => "KeyForm::Split",
    };
    record(form, [("vault", at(vault)), ("name", at(name)), ("version", option(version.as_ref().map(at)))])
}

fn key_switch(switch: &KeySwitch) -> Expr {
    let off = literal(&switch.off.clone().unwrap_or_default());
    record("KeySwitch", [("pointer", text(pointer(&switch.path))), ("on", literal(&switch.on)), ("off", off)])
}
