//! The other API versions at which the SDK has a type.

use std::path::Path;

use itertools::Itertools;

use super::source::COMMON_IDS;
use super::{MODULE, Package, Sdk};
use crate::spec::model::{ApiVersion, Method, TypeName};

/// A package that can create a type.
pub struct Release {
    pub package: Package,
    /// The Go type of its PUT's body.
    pub model: Option<String>,
}

impl Sdk {
    /// The versions of the service that has the package with this import path, oldest first.
    pub fn versions_beside(&self, import_path: &str) -> Vec<ApiVersion> {
        let folders = parts(import_path).into_iter().flat_map(|(service, _)| self.below(service));
        folders.filter_map(|folder| Some(ApiVersion::new(folder.rsplit_once('/')?.1))).sorted().collect()
    }

    /// `import_path` is the package in use, which the checkout at `root` vendors. Its group may have another name in
    /// this version, and one of an older SDK names no service.
    pub fn release(
        &self,
        root: &Path,
        import_path: &str,
        type_name: &TypeName,
        version: &ApiVersion,
    ) -> Option<Release> {
        let (services, group) = match parts(import_path) {
            Some((service, group)) => (vec![service.to_owned()], group),
            None => (self.below(""), ""),
        };
        let paths = services.iter().flat_map(|service| self.below(&format!("{service}/{version}")));
        paths.sorted_by_key(|path| path.rsplit('/').next() != Some(group)).find_map(|path| {
            let package = Package::open(self, &path).ok()?;
            let files = package.files();
            let methods = files.iter().filter_map(|file| file.strip_prefix("method_")?.strip_suffix(".go"));
            let mut puts = methods.filter_map(|method| package.operation(method)).filter(|it| it.verb == Method::Put);
            let put = puts.find(|put| {
                let id = match put.id.strip_prefix("commonids.") {
                    Some(name) => Package::vendored(root, COMMON_IDS).id_path(name),
                    None => package.id_path(&put.id),
                };
                id.and_then(|id| TypeName::of_id(&(id + &put.suffix))).as_ref() == Some(type_name)
            })?;
            Some(Release { model: put.call.body.map(|body| body.value().to_string()), package })
        })
    }
}

/// The service and the group of one of this SDK's packages.
fn parts(import_path: &str) -> Option<(&str, &str)> {
    let (service, _, group) = import_path.strip_prefix(MODULE)?.strip_prefix('/')?.split('/').collect_tuple()?;
    Some((service, group))
}
