//! The declaration of an item that lives in the data plane of a Resource Manager resource.

use azure_core::http::Method;

/// How to reach and change a nested item. Paths start at the parent's endpoint, and take the
/// placeholders of the item's ID. The item is read and deleted at that ID's own part.
pub struct NestedItem {
    /// The argument that holds the parent's resource ID.
    pub parent_argument: &'static str,
    pub parent_api_version: &'static str,
    /// Where the parent holds its endpoint, as a JSON pointer.
    pub endpoint: &'static str,
    /// Where a reply holds the item's URL with its version, as a JSON pointer.
    pub url: &'static str,
    /// Makes the item, or a new version of it.
    pub create: Route,
    /// The path whose PATCH changes one `{version}` in place.
    pub update: Option<&'static str>,
    /// The path that reports on a create which answered 202.
    pub pending: Option<&'static str>,
    /// The path of the soft-deleted item: DELETE purges it, and a POST to its `/recover` restores it.
    pub deleted: Option<&'static str>,
}

/// A method and a path.
pub struct Route {
    pub(crate) method: Method,
    pub(crate) path: &'static str,
}

impl Route {
    pub const fn put(path: &'static str) -> Self {
        Self { method: Method::Put, path }
    }

    pub const fn post(path: &'static str) -> Self {
        Self { method: Method::Post, path }
    }
}
