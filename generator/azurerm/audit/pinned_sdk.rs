//! Whether the SDK that a checkout requires has the version that a finding names.

use std::path::Path;

use super::offer::{Offer, both_kinds};
use crate::azurerm::checkout::Mapping;
use crate::azurerm::sdk::{Sdk, SdkModel};
use crate::spec::model::ApiVersion;

pub struct PinnedSdk<'a> {
    root: &'a Path,
    /// `None` if the checkout requires none, or the one from before it had a module for Resource Manager.
    sdk: Option<Sdk>,
}

impl<'a> PinnedSdk<'a> {
    pub fn of(root: &'a Path) -> Self {
        Self { root, sdk: Sdk::locate(root, None).ok() }
    }

    /// `None` if that can't be told: `vendor` holds only the packages in use.
    pub fn has(&self, mapping: &Mapping, version: &ApiVersion) -> Option<bool> {
        let sdk = self.sdk.as_ref()?;
        let has = sdk.release(self.root, &mapping.sdk_package, &mapping.type_name, version).is_some();
        (has || sdk.is_whole()).then_some(has)
    }

    /// Its first stable version after `after` whose model has the offer. The SDK drops old versions, and may have newer
    /// ones than the specs.
    pub fn later_with(&self, mapping: &Mapping, after: &ApiVersion, offer: &Offer) -> Option<ApiVersion> {
        let sdk = self.sdk.as_ref().filter(|_| offer.child.is_none())?;
        let has_offer = |version: &ApiVersion| {
            let release = sdk.release(self.root, &mapping.sdk_package, &mapping.type_name, version)?;
            let model = SdkModel::of(release.package, &release.model?, &mapping.type_name, version)?;
            model.find(&offer.path).filter(|_| !offer.is_both_kinds || both_kinds(&model.features()).is_some())
        };
        let mut versions = sdk.versions_beside(&mapping.sdk_package).into_iter();
        versions.find(|version| version > after && !version.has_preview_suffix() && has_offer(version).is_some())
    }

    /// Ends a sentence that has named a version, given what [`Self::has`] says of it.
    pub fn caveat(&self, has: Option<bool>) -> String {
        match (has, &self.sdk) {
            (Some(true), _) => String::new(),
            (Some(false), Some(sdk)) => format!("; the SDK must move first, as go-azure-sdk {} lacks it", sdk.version),
            (_, Some(_)) => {
                "; the SDK must move first unless it has that version, which `go mod download` would show".into()
            }
            (_, None) => "; the SDK must move first unless it has that version".into(),
        }
    }
}
