//! What Terraform knows a resource by, apart from its state: the ID that imports it.

use tonic::Status;

use super::messages as proto;
use super::wire::{decode, encode};
use crate::azure::Settings;
use crate::lifecycle::Lifecycle;
use crate::schema::{Attribute, Presence, Type};
use crate::value::Value;

const ID: &str = "id";
const SCHEMA: &[Attribute] = &[Attribute::new(ID, Type::String, Presence::Required)];

pub(super) fn schema() -> proto::IdentitySchema {
    let id = proto::IdentityAttribute { name: ID.to_owned(), r#type: br#""string""#.into(), required_for_import: true };
    proto::IdentitySchema { identity_attributes: vec![id] }
}

pub(super) fn of_id(id: &str) -> Option<proto::Identity> {
    let mut identity = Value::Null;
    identity.set(ID, id.into());
    Some(proto::Identity { identity_data: encode(SCHEMA, &identity) })
}

pub(super) fn of_state(kind: &dyn Lifecycle, state: &Value) -> Option<proto::Identity> {
    // A state has all the parts of its ID, so no setting is asked for.
    of_id(&kind.id(Some(state).filter(|state| !state.is_null())?, &Settings::default()).ok()?)
}

pub(super) fn id_in(identity: proto::Identity) -> Result<String, Status> {
    Ok(decode(SCHEMA, identity.identity_data)?.get(ID).as_str().unwrap_or_default().to_owned())
}
