//! Taking over the state of another resource type, for a `moved` block.
//!
//! Terraform asks before it has configured the provider, so nothing can be read here. The refresh that follows does that.

use url::Url;

use super::upgrade::{relocate, upgrade};
use crate::change::{Memory, WriteOnly, filtered};
use crate::diagnostic::{Error, Result};
use crate::lifecycle::Lifecycle;
use crate::model::{self, Json, Reply};
use crate::schema::{Attribute, Role};
use crate::value::Value;

/// A resource as its provider stored it.
pub(super) struct Source<'a> {
    pub stored: Json,
    pub version: i64,
    pub private: &'a [u8],
}

pub(super) fn adopt(kind: &dyn Lifecycle, Source { mut stored, version, private }: Source) -> Result<(Value, Memory)> {
    let (attributes, address) = (kind.schema().attributes, address_in(kind, &stored)?);
    // Only a generated provider keeps this.
    let is_ours = serde_json::from_slice::<Json>(private).is_ok_and(|it| it.get("format_version").is_some());
    let (mut state, mut memory) = if is_ours {
        let moves = usize::try_from(version).ok().and_then(|done| kind.moved().get(done..)).unwrap_or_default();
        moves.iter().for_each(|(from, to)| relocate(&mut stored, from, to));
        (upgrade(&attributes, &stored), Memory::read(private)?)
    } else {
        (foreign_values(&attributes, &stored), Memory::moved_in())
    };
    let Value::Object(address) = address else { return Ok((state, memory)) };
    for (name, value) in address {
        // Our own spelling of the same address stays.
        if !is_ours || state.get(&name).is_null() {
            state.set(&name, value);
        }
    }
    let write_only = WriteOnly::all(&attributes).filter(|it| it.has_version(&state)).map(|it| it.name().to_owned());
    for name in write_only.collect::<Vec<_>>() {
        memory.write_only.insert(name.clone());
        memory.sent_write_only.insert(name);
    }
    Ok((state, memory))
}

/// What a refresh can start from. It keeps only what Azure doesn't return, such as a password.
fn foreign_values(attributes: &[Attribute], stored: &Json) -> Value {
    let mut values = upgrade(attributes, stored);
    if let Some(body) = request_in(stored) {
        let timeouts = values.get("timeouts").clone();
        values = model::flatten(attributes, Reply::new(&body));
        values.set("timeouts", timeouts);
    }
    // azurerm stores `""`, 0 and `false` for what nobody set. The refresh reveals identities and keys.
    let is_set = |it: &Attribute, value: &Value| {
        !value.is_empty() || matches!(it.role, Role::Local | Role::Timeouts) && !it.name.ends_with("_wo_version")
    };
    filtered(attributes, &values, &|it, value| is_set(it, value) && !it.is_feature())
}

/// The body of the request, which azapi stores as a value with its type, or as text before its release 2.
fn request_in(stored: &Json) -> Option<Json> {
    stored["type"].as_str().filter(|name| name.contains('@'))?;
    let body = stored["body"].get("value").unwrap_or(&stored["body"]);
    Some(body.as_str().map_or(Some(body.clone()), |text| serde_json::from_str(text).ok()).unwrap_or_default())
}

/// The ID and its arguments, from whichever place of `stored` has an ID of this kind.
fn address_in(kind: &dyn Lifecycle, stored: &Json) -> Result<Value> {
    let text = |name: &str| stored[name].as_str().unwrap_or_default();
    let (id, name) = (text("id"), text("name"));
    let mut candidates = Vec::new();
    match (Url::parse(id), id.split_once('|')) {
        // An item of a data plane has its URL, and its parent's ID in an argument.
        (Ok(url), _) => {
            let own: String = url.path().split('/').skip(1).take(2).flat_map(|part| ["/", part]).collect();
            let parents = stored.as_object().into_iter().flatten().filter(|(name, _)| name.ends_with("_id"));
            candidates.extend(parents.filter_map(|(_, parent)| Some(format!("{}{own}", parent.as_str()?))));
        }
        // azurerm joins a scope and a name so, or an ID and a tenant. Two IDs are an association, which is neither.
        (_, Some((scope, last))) if last == name => candidates.extend(kind.id_under(scope, name)),
        (_, Some((own, _))) if own.rsplit('/').next() == Some(name) => candidates.push(own.to_owned()),
        (_, Some(_)) => {}
        (_, None) => candidates.extend(id.split('?').next().map(str::to_owned)),
    }
    candidates.extend(["resource_manager_id", "role_definition_resource_id"].map(|name| text(name).to_owned()));
    match candidates.iter().find_map(|candidate| kind.address(candidate).ok()) {
        Some(address) => Ok(address),
        None => kind.address(id).and(Err(Error::new(format!("{id:?} is not the ID of one resource.")))),
    }
}
