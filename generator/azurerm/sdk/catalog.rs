//! The SDK's packages by API version. Each part is read once, when it is first needed.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use itertools::Itertools;
use miette::Result;

use super::text::patterns;
use super::{GoType, Hop, IdType, Models, Operation, Package, Sdk};
use crate::spec::model::{ApiVersion, Segment};

patterns! {
    CONSTANT = r#"(?m)^\t([A-Za-z0-9_]+) +([A-Za-z0-9_]+) = "(.*)"\r?$"#;
}

#[derive(Default)]
pub(super) struct Catalog {
    folders: OnceLock<Vec<Folder>>,
    common_ids: OnceLock<Vec<Id>>,
}

/// One API version of one service.
pub(super) struct Folder {
    /// `<service>/<version>`.
    path: String,
    pub version: ApiVersion,
    packages: OnceLock<Vec<Entry>>,
}

pub(super) struct Entry {
    pub package: Package,
    ids: OnceLock<Vec<Id>>,
    operations: OnceLock<Vec<Operation>>,
    enums: OnceLock<BTreeMap<String, BTreeMap<String, String>>>,
}

/// An ID with its path parsed.
pub(super) struct Id {
    pub go: IdType,
    pub segments: Vec<Segment>,
}

impl Sdk {
    /// Sorted by service.
    pub(super) fn folders(&self) -> &[Folder] {
        self.catalog.folders.get_or_init(|| {
            let paths = self.below("").into_iter().flat_map(|service| self.below(&service));
            let version = |path: &str| ApiVersion::new(path.rsplit('/').next().unwrap_or_default());
            paths.map(|path| Folder { version: version(&path), path, packages: OnceLock::new() }).collect()
        })
    }

    /// The IDs that packages share. It is an error if the SDK's source is not on this machine.
    pub(super) fn shared_ids(&self) -> Result<&[Id]> {
        let package = Package::common_ids(self)?;
        Ok(self.catalog.common_ids.get_or_init(|| ids(&package)))
    }
}

impl Folder {
    pub fn packages(&self, sdk: &Sdk) -> &[Entry] {
        self.packages.get_or_init(|| {
            let packages = sdk.below(&self.path).into_iter().filter_map(|path| Package::open(sdk, &path).ok());
            let entry = |package| {
                let (ids, operations, enums) = Default::default();
                Entry { package, ids, operations, enums }
            };
            packages.map(entry).collect()
        })
    }
}

impl Entry {
    pub fn ids(&self) -> &[Id] {
        self.ids.get_or_init(|| ids(&self.package))
    }

    pub fn operations(&self) -> &[Operation] {
        self.operations.get_or_init(|| self.package.operations())
    }

    /// These types and all that they hold, short of a union's variants. A package may have thousands of others.
    pub fn models<'t>(&self, roots: impl IntoIterator<Item = &'t GoType>) -> Models {
        let name = |go_type: &GoType| go_type.element().local().map(str::to_owned);
        let (mut models, mut pending) = (Models::default(), roots.into_iter().filter_map(name).collect_vec());
        while let Some(next) = pending.pop() {
            if models.structs.contains_key(&next) || models.unions.contains(&next) {
                continue;
            }
            if let Some(constants) = self.enums().get(&next) {
                models.enums.insert(next, constants.clone());
                continue;
            }
            let file = format!("model_{}.go", next.to_lowercase());
            match self.package.structs(&file).into_iter().find(|(own, _)| *own == next) {
                Some((_, members)) => {
                    pending.extend(members.iter().filter_map(|member| name(&member.go_type)));
                    let fields = members
                        .into_iter()
                        .filter_map(|member| Some((member.json?, Hop { name: member.name, go_type: member.go_type })));
                    models.structs.insert(next, fields.collect());
                }
                None if self
                    .package
                    .read(&file)
                    .is_some_and(|text| text.contains(&format!("type {next} interface"))) =>
                {
                    models.unions.insert(next);
                }
                None => {}
            }
        }
        models
    }

    fn enums(&self) -> &BTreeMap<String, BTreeMap<String, String>> {
        self.enums.get_or_init(|| {
            let mut enums: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
            for found in CONSTANT.captures_iter(&self.package.read("constants.go").unwrap_or_default()) {
                let (_, [name, kind, value]) = found.extract();
                enums.entry(kind.to_owned()).or_default().insert(value.to_owned(), name.to_owned());
            }
            enums
        })
    }
}

fn ids(package: &Package) -> Vec<Id> {
    package.ids().into_iter().map(|go| Id { segments: go.segments(), go }).collect()
}
