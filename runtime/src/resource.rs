//! The description of one resource type: all that the lifecycle knows of it.

use crate::hooks::Operation;
use crate::id::IdFormat;
use crate::item::NestedItem;
use crate::lookup::Action;
use crate::model::{self, Json, Literal, Model, Reply};
use crate::schema::Attribute;
use crate::value::Value;

/// The model at the top of a resource. It ties typed hooks to that resource.
pub trait ResourceModel: Model + Send + Sync + 'static {
    const RESOURCE: &'static Resource;
}

/// A resource type. Its data source and its key companions follow from it.
pub struct Resource {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) api_version: &'static str,
    pub(crate) id: IdFormat,
    pub(crate) attributes: &'static [Attribute],
    pub(crate) patchable: &'static [&'static str],
    pub(crate) patch_requires: &'static [&'static str],
    pub(crate) preserved: &'static [&'static str],
    pub(crate) moved: &'static [(&'static str, &'static str)],
    pub(crate) lists: &'static [&'static str],
    pub(crate) timeouts: &'static [(Operation, u64)],
    pub(crate) has_body: bool,
    pub(crate) has_delete: bool,
    pub(crate) is_setting: bool,
    pub(crate) is_container: bool,
    pub(crate) bare_not_found: bool,
    pub(crate) parameters: &'static [Parameter],
    pub(crate) actions: &'static [&'static Action],
    pub(crate) soft_delete: Option<&'static SoftDelete>,
    pub(crate) item: Option<&'static NestedItem>,
    constants: &'static [(&'static str, Literal)],
}

/// What every request of one method must have, besides `api-version`.
#[derive(Clone, Copy)]
pub enum Parameter {
    Header {
        method: &'static str,
        name: &'static str,
        value: &'static str,
    },
    Query {
        method: &'static str,
        name: &'static str,
        value: &'static str,
    },
    /// A query parameter whose value is that of a local argument, else `default`.
    Argument {
        method: &'static str,
        name: &'static str,
        argument: &'static str,
        default: &'static str,
    },
}

/// How to find, recover and purge a resource whose name stays taken after it is deleted.
pub struct SoftDelete {
    /// The path of the deleted resource, with the ID's placeholders and `{location}`. A POST to its
    /// `/purge` frees the name.
    pub deleted: &'static str,
    /// The member of the PUT body that asks for recovery, as a JSON pointer.
    pub pointer: &'static str,
    /// The value that does so.
    pub recover: &'static str,
}

impl Resource {
    /// `name` lacks the provider's prefix. The model has `id` and the arguments that the ID is made of, but
    /// not `timeouts`.
    pub const fn new<M: Model>(name: &'static str, api_version: &'static str, id: IdFormat) -> Self {
        Self {
            name,
            description: "",
            api_version,
            id,
            attributes: M::SCHEMA,
            patchable: &[],
            patch_requires: &[],
            preserved: &[],
            moved: &[],
            lists: &[],
            timeouts: &[],
            has_body: true,
            has_delete: true,
            is_setting: false,
            is_container: false,
            bare_not_found: false,
            parameters: &[],
            actions: &[],
            soft_delete: None,
            item: None,
            constants: M::CONSTANTS,
        }
    }

    pub const fn doc(mut self, description: &'static str) -> Self {
        self.description = description;
        self
    }

    /// The members of the body, or of its `properties`, that PATCH takes just as PUT does, as JSON
    /// pointers. An update that changes nothing else is a PATCH.
    pub const fn patchable(mut self, pointers: &'static [&'static str]) -> Self {
        self.patchable = pointers;
        self
    }

    /// The members that every PATCH must have, changed or not, as JSON pointers.
    pub const fn patch_requires(mut self, pointers: &'static [&'static str]) -> Self {
        self.patch_requires = pointers;
        self
    }

    /// Writable parts of the body that the model does not hold in full: omitted fields and embedded
    /// resources. A PUT that does not change one copies it from the server. `*` is any list item.
    pub const fn preserved(mut self, pointers: &'static [&'static str]) -> Self {
        self.preserved = pointers;
        self
    }

    /// The old and new addresses of arguments that earlier states have elsewhere, oldest move first.
    pub const fn moved(mut self, addresses: &'static [(&'static str, &'static str)]) -> Self {
        self.moved = addresses;
        self
    }

    /// The paths whose GET lists these resources, narrowest first. Each follows the parent's ID.
    pub const fn lists(mut self, paths: &'static [&'static str]) -> Self {
        self.lists = paths;
        self
    }

    /// The default timeouts, in minutes, of the operations that need longer than usual.
    pub const fn timeouts(mut self, minutes: &'static [(Operation, u64)]) -> Self {
        self.timeouts = minutes;
        self
    }

    /// The PUT takes no body.
    pub const fn without_body(mut self) -> Self {
        self.has_body = false;
        self
    }

    /// It exists as soon as its parent does: create takes it over, and destroy puts it back.
    pub const fn setting(mut self) -> Self {
        self.is_setting = true;
        self
    }

    /// Its DELETE deletes all that it holds, which `GET {id}/resources` lists.
    pub const fn container(mut self) -> Self {
        self.is_container = true;
        self
    }

    /// There is no DELETE.
    pub const fn without_delete(mut self) -> Self {
        self.has_delete = false;
        self
    }

    /// The spec documents a 404 or 204 with no body as the reply for an absent resource.
    pub const fn bare_not_found(mut self) -> Self {
        self.bare_not_found = true;
        self
    }

    pub const fn parameters(mut self, parameters: &'static [Parameter]) -> Self {
        self.parameters = parameters;
        self
    }

    pub const fn actions(mut self, actions: &'static [&'static Action]) -> Self {
        self.actions = actions;
        self
    }

    pub const fn soft_delete(mut self, soft_delete: &'static SoftDelete) -> Self {
        self.soft_delete = Some(soft_delete);
        self
    }

    /// It lives in its parent's data plane, not in Resource Manager.
    pub const fn nested(mut self, item: &'static NestedItem) -> Self {
        self.item = Some(item);
        self
    }

    /// The argument that holds the parent's ID, if the ID has a parent.
    pub(crate) fn parent_argument(&self) -> &'static str {
        self.item.map_or("parent_id", |item| item.parent_argument)
    }

    pub(crate) fn takes_patch_of(&self, member: &str) -> bool {
        self.patchable.contains(&member)
    }

    pub(crate) fn expand(&self, state: &Value) -> Json {
        model::expand(self.attributes, self.constants, state)
    }

    pub(crate) fn flatten(&self, reply: &Json) -> Value {
        model::flatten(self.attributes, Reply::new(reply))
    }
}
