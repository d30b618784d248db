//! Children that their parent's body lists too, as a virtual network lists its subnets.
//!
//! A reply embeds them, and a write whose list leaves one out deletes it.

use serde_json::{Value, json};

use crate::emulator::catalog::Target;
use crate::emulator::resource_id::ResourceId;
use crate::emulator::store::Store;
use crate::spec::model::PropertyPath;

pub fn embed(target: &Target, body: &mut Value, store: &Store) {
    for (list, id) in listed_children(target, store) {
        let (Some(child), Some(Value::Object(properties))) = (store.get(&id), body.get_mut("properties")) else {
            continue;
        };
        if let Value::Array(entries) = properties.entry(list).or_insert(json!([])) {
            entries.retain(|entry| !stands_for(entry, &id));
            entries.push(child.body.clone());
        }
    }
}

/// Deletes the children that `given` leaves out. The rest stay children, with no copy in `body`.
pub fn reconcile(target: &Target, given: &Value, replaces: bool, body: &mut Value, store: &mut Store) {
    for (list, id) in listed_children(target, store) {
        let kept = match given["properties"][list].as_array() {
            Some(entries) => entries.iter().any(|entry| stands_for(entry, &id)),
            None => !replaces,
        };
        if !kept {
            store.remove(&id);
        } else if let Some(Value::Array(entries)) = body.pointer_mut(&format!("/properties/{list}")) {
            entries.retain(|entry| !stands_for(entry, &id));
        }
    }
}

/// Each child whose collection is also a writable list under the parent's `properties`, with that list's name.
fn listed_children<'a>(target: &'a Target, store: &Store) -> Vec<(&'a str, ResourceId)> {
    let children = store.within(&target.id).filter(|(id, _)| id.parent().as_ref() == Some(&target.id));
    let listed = children.filter_map(|(id, _)| {
        let path = PropertyPath::parse("properties").field(&id.segments()[target.id.segments().len()]);
        let list = path.property(target.api(), target.path.put_body()?).filter(|list| !list.read_only)?;
        let entry = target.api()[list.schema].items()?;
        target.api()[entry].property("id").map(|_| (list.name.as_str(), id.clone()))
    });
    listed.collect()
}

fn stands_for(entry: &Value, id: &ResourceId) -> bool {
    entry["id"].as_str().is_some_and(|given| ResourceId::parse(given) == *id)
        || entry["name"].as_str().is_some_and(|name| name.eq_ignore_ascii_case(id.name()))
}
