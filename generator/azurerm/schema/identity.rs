//! The `identity` block, through go-azure-helpers. The SDK's Go type chooses the functions, not the spec.

use super::{Scalar, holds};
use crate::azurerm::sdk::{GoType, Hop, Models};
use crate::knowledge::detect::{IdentityModel, IdsShape};
use crate::plan::IdentityBlock;
use crate::spec::model::Step;

/// One of the identity types of go-azure-helpers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Helper {
    pub name: &'static str,
    pub offers: IdentityModel,
    /// The typed model's item.
    pub model: &'static str,
}

const HELPERS: [Helper; 9] = {
    use IdentityModel::{System, SystemAndUser, SystemOrUser, User};
    const BOTH: &str = "ModelSystemAssignedUserAssigned";
    [
        Helper { name: "SystemAssigned", offers: System, model: "ModelSystemAssigned" },
        Helper { name: "UserAssignedList", offers: User, model: "ModelUserAssigned" },
        Helper { name: "UserAssignedMap", offers: User, model: "ModelUserAssigned" },
        Helper { name: "SystemOrUserAssignedList", offers: SystemOrUser, model: BOTH },
        Helper { name: "SystemOrUserAssignedMap", offers: SystemOrUser, model: BOTH },
        Helper { name: "SystemAndUserAssignedList", offers: SystemAndUser, model: BOTH },
        Helper { name: "SystemAndUserAssignedMap", offers: SystemAndUser, model: BOTH },
        Helper { name: "LegacySystemAndUserAssignedMap", offers: SystemAndUser, model: BOTH },
        Helper { name: "LegacySystemAndUserAssignedList", offers: SystemAndUser, model: BOTH },
    ]
};

impl Helper {
    pub fn of(go_type: &GoType) -> Option<Self> {
        HELPERS.into_iter().find(|helper| *go_type.value() == GoType::Shared(format!("identity.{}", helper.name)))
    }

    pub fn ids_shape(self) -> IdsShape {
        if self.name.ends_with("Map") { IdsShape::Map } else { IdsShape::List }
    }
}

#[derive(Debug, Clone)]
pub struct Identity {
    /// What its conversions are named after.
    pub name: String,
    pub helper: Helper,
    /// What the schema offers.
    pub model: IdentityModel,
    /// Whether the reply's model has an identity that can be read.
    pub is_returned: bool,
    /// Set where the SDK has a struct of its own in place of the helper's.
    pub request: Option<OwnStruct>,
    pub reply: Option<OwnStruct>,
}

/// A struct of the SDK's own, with the members of an identity.
#[derive(Debug, Clone)]
pub struct OwnStruct {
    pub go_type: GoType,
    /// The field for `type`.
    pub kind: Hop,
    /// The helper's constant and the API's spelling, for each type.
    pub types: Vec<(&'static str, String)>,
    pub ids: Option<(Hop, IdsShape)>,
    /// The helper's field and the SDK's, for the principal and the tenant.
    pub exports: Vec<(&'static str, Hop)>,
}

impl Identity {
    pub fn members(block: &IdentityBlock) -> impl Iterator<Item = &str> {
        let found = &block.detected;
        let named = [&found.type_field, &found.principal_id_field, &found.tenant_id_field].into_iter().flatten();
        named.chain(found.ids.as_ref().map(|ids| &ids.field)).map(String::as_str)
    }

    pub(super) fn new(
        models: &Models,
        name: String,
        block: &IdentityBlock,
        [request, reply]: [Option<&GoType>; 2],
    ) -> Option<Self> {
        let main = request.or(reply)?;
        let ids = block.detected.ids.iter().map(|ids| [Step::Field(ids.field.as_str().into())]);
        let has_ids = Helper::of(main).is_some() || ids.filter_map(|path| models.route(main, &path)).count() > 0;
        let planned = match block.detected.model {
            model if !has_ids && model != IdentityModel::User => IdentityModel::System,
            IdentityModel::Unknown => IdentityModel::SystemAndUser,
            model => model,
        };
        let helper = Helper::of(main).or_else(|| HELPERS.into_iter().find(|helper| helper.offers == planned))?;
        let own = |go_type| OwnStruct::new(models, go_type, block, helper);
        let request = match request.filter(|go_type| Helper::of(go_type).is_none()) {
            Some(go_type) => Some(own(go_type).filter(OwnStruct::is_writable)?),
            None => None,
        };
        let is_helper = reply.and_then(Helper::of) == Some(helper);
        let reply = reply.and_then(own);
        let is_narrower = planned == IdentityModel::SystemOrUser && helper.offers == IdentityModel::SystemAndUser;
        let model = if is_narrower { planned } else { helper.offers };
        Some(Self { name, helper, model, is_returned: is_helper || reply.is_some(), request, reply })
    }

    /// Makes the schema offer `model`, unless the SDK's type can't send all of that.
    pub(super) fn restrict(&mut self, model: IdentityModel) -> bool {
        let offered = Self { model: self.helper.offers, ..self.clone() }.types();
        let is_possible = Self { model, ..self.clone() }.types().iter().all(|kind| offered.contains(kind));
        if is_possible {
            self.model = model;
        }
        is_possible
    }

    /// Whether `commonschema`'s block for what it offers has other members than the typed model.
    pub fn needs_own_schema(&self) -> bool {
        let members = |model: IdentityModel| (model.offers_system(), model.offers_user());
        members(self.model) != members(self.helper.offers)
    }

    /// The function of `commonschema`, without the ending that says how it is set.
    pub fn schema(&self) -> &'static str {
        match self.model {
            IdentityModel::System => "SystemAssignedIdentity",
            IdentityModel::User => "UserAssignedIdentity",
            IdentityModel::SystemOrUser => "SystemOrUserAssignedIdentity",
            _ => "SystemAssignedUserAssignedIdentity",
        }
    }

    /// The values of `type`, the richest last.
    pub fn types(&self) -> Vec<&'static str> {
        let both = (self.model == IdentityModel::SystemAndUser).then_some("SystemAssigned, UserAssigned");
        let single = [
            self.model.offers_system().then_some("SystemAssigned"),
            self.model.offers_user().then_some("UserAssigned"),
        ];
        single.into_iter().chain([both]).flatten().collect()
    }
}

impl OwnStruct {
    fn new(models: &Models, go_type: &GoType, block: &IdentityBlock, helper: Helper) -> Option<Self> {
        let found = &block.detected;
        let member = |name: &String| models.route(go_type, &[Step::Field(name.into())])?.pop();
        let kind = member(found.type_field.as_ref()?).filter(|kind| holds(models, &kind.go_type, Scalar::String))?;
        let values = &found.type_values;
        let spellings = [
            ("TypeNone", values.none.as_deref().or(Some("None").filter(|_| *values == Default::default()))),
            (
                "TypeSystemAssigned",
                values.system.as_deref().or(Some("SystemAssigned")).filter(|_| helper.offers.offers_system()),
            ),
            (
                "TypeUserAssigned",
                values.user.as_deref().or(Some("UserAssigned")).filter(|_| helper.offers.offers_user()),
            ),
            (
                "TypeSystemAssignedUserAssigned",
                values
                    .both
                    .as_deref()
                    .or(Some("SystemAssigned, UserAssigned"))
                    .filter(|_| helper.offers == IdentityModel::SystemAndUser),
            ),
        ];
        let types = spellings.into_iter().filter_map(|(name, value)| Some((name, value?.to_owned()))).collect();
        let exports = [("PrincipalId", &found.principal_id_field), ("TenantId", &found.tenant_id_field)].into_iter();
        let exports = exports.filter(|_| helper.offers.offers_system()).filter_map(|(name, field)| {
            Some((name, member(field.as_ref()?).filter(|hop| hop.go_type.is_builtin("string"))?))
        });
        let ids = || {
            let hop = member(&found.ids.as_ref()?.field)?;
            let shape = match hop.go_type.value() {
                GoType::Map(_) => IdsShape::Map,
                GoType::Slice(item) if item.is_builtin("string") => IdsShape::List,
                single if single.is_builtin("string") => IdsShape::Single,
                _ => return None,
            };
            Some((hop, shape))
        };
        let ids = if helper.offers.offers_user() { Some(ids()?) } else { None };
        let own = Self { go_type: go_type.value().clone(), kind, types, ids, exports: exports.collect() };
        // The conversions treat the helper's IDs as a slice.
        (helper.ids_shape() == IdsShape::List).then_some(own)
    }

    /// Whether a map of IDs has values that can be left empty.
    fn is_writable(&self) -> bool {
        match self.ids.as_ref().map(|(hop, _)| hop.go_type.value()) {
            Some(GoType::Map(item)) => item.local().is_some() || item.is_builtin("interface{}"),
            _ => true,
        }
    }
}
