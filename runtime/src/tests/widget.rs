//! A resource with an identity, a list of split keys, nested objects, a union and a secret.

use std::collections::BTreeMap;
use std::fmt;

use crate::{
    Attribute, Body, Fields, IdError, IdFormat, Identity, IdentityIds, IdentityShape, Json, KeyForm, KeyRemoval,
    KeyShape, KeySwitch, KeyVersion, Model, Reference, Reply, Resource, ResourceModel, Type, Validator,
};

pub static RESOURCE: Resource = Resource::new::<Widget>("widget", "2024-01-01", WidgetId::FORMAT, Widget::SCHEMA)
    .doc("Manages a widget.")
    .patchable(&["/identity", "/tags"])
    .preserved(&["/properties/legacyMode", "/properties/subnets"]);

pub struct WidgetId {
    pub subscription_id: String,
    pub resource_group_name: String,
    pub name: String,
}

impl WidgetId {
    // A child: `IdFormat::under("/subscriptions/…/widgets/{widget_name}", "/parts/{name}")`.
    // A scoped singleton: `IdFormat::under("/{+scope}", "/providers/Example.Widgets/settings/default")`.
    pub const FORMAT: IdFormat = IdFormat::new(
        "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Example.Widgets/widgets/{name}",
    );

    pub fn parse(id: &str) -> Result<Self, IdError> {
        let [subscription_id, resource_group_name, name] = Self::FORMAT.parse(id)?;
        Ok(Self { subscription_id, resource_group_name, name })
    }
}

impl fmt::Display for WidgetId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Self::FORMAT.write(f, &[&self.subscription_id, &self.resource_group_name, &self.name])
    }
}

#[derive(Default)]
pub struct Widget {
    pub id: Option<String>,
    pub name: Option<String>,
    pub resource_group_name: Option<String>,
    pub location: Option<String>,
    pub tags: Option<BTreeMap<String, String>>,
    pub password: Option<String>,
    pub replicas: Option<i64>,
    pub endpoint: Option<String>,
    pub settings: Option<Json>,
    pub subnets: Option<Vec<Reference>>,
    pub rules: Option<Vec<Rule>>,
    pub source: Option<Source>,
    pub identity: Option<Identity>,
    pub customer_managed_key: Option<Vec<CustomerManagedKey>>,
}

impl Widget {
    pub const IDENTITY: IdentityShape = IdentityShape {
        pointer: "/identity",
        types: &["None", "SystemAssigned", "UserAssigned", "SystemAssigned,UserAssigned"],
        ids: IdentityIds::Map("/userAssignedIdentities"),
        principal_id: "/principalId",
        tenant_id: "/tenantId",
    };

    const SCHEMA: &[Attribute] = &[
        Attribute::computed("id", Type::String).doc("The widget's ID."),
        Attribute::required("name", Type::String)
            .force_new()
            .validate(&[Validator::Pattern("^[a-z]"), Validator::MaxLength(24)]),
        Attribute::required("resource_group_name", Type::String).force_new(),
        Attribute::required("location", Type::Location).force_new(),
        Attribute::optional("tags", Type::Map(&Type::String)),
        Attribute::optional("password", Type::String).sensitive().unreturned().validate(&[Validator::MinLength(2)]),
        Attribute::optional("replicas", Type::Integer).default("1").validate(&[Validator::Minimum(1.0)]),
        Attribute::computed("endpoint", Type::String),
        Attribute::optional("settings", Type::Json),
        Attribute::optional("subnets", Type::List(&Type::String)).validate(&[Validator::ResourceId]),
        Attribute::optional("rules", Type::List(&Type::Object(Rule::SCHEMA))),
        Attribute::optional("source", Type::Object(Source::SCHEMA)),
        Attribute::identity(&Self::IDENTITY),
        Attribute::key(
            "customer_managed_key",
            Type::List(&Type::Object(CustomerManagedKey::SCHEMA)),
            &CustomerManagedKey::SHAPE,
        ),
    ];
}

impl ResourceModel for Widget {
    const RESOURCE: &Resource = &RESOURCE;
}

impl Model for Widget {
    fn fields(&mut self, fields: &mut Fields) {
        fields.bind("id", &mut self.id);
        fields.bind("name", &mut self.name);
        fields.bind("resource_group_name", &mut self.resource_group_name);
        fields.bind("location", &mut self.location);
        fields.bind("tags", &mut self.tags);
        fields.bind("password", &mut self.password);
        fields.bind("replicas", &mut self.replicas);
        fields.bind("endpoint", &mut self.endpoint);
        fields.bind("settings", &mut self.settings);
        fields.bind("subnets", &mut self.subnets);
        fields.bind("rules", &mut self.rules);
        fields.bind("source", &mut self.source);
        fields.bind("identity", &mut self.identity);
        fields.bind("customer_managed_key", &mut self.customer_managed_key);
    }

    fn expand(&self, body: &mut Body) {
        body.set("/location", &self.location);
        body.set("/tags", &self.tags);
        body.set("/properties/password", &self.password);
        body.set("/properties/replicas", &self.replicas);
        body.set("/properties/settings", &self.settings);
        body.set("/properties/subnets", &self.subnets);
        body.set("/properties/rules", &self.rules);
        body.set("/properties/source", &self.source);
        Self::IDENTITY.expand(&self.identity, body);
        body.keys(&self.customer_managed_key);
    }

    fn flatten(&mut self, reply: Reply) {
        reply.get("/location", &mut self.location);
        reply.get("/tags", &mut self.tags);
        reply.get("/properties/password", &mut self.password);
        reply.get("/properties/replicas", &mut self.replicas);
        reply.get("/properties/endpoint", &mut self.endpoint);
        reply.get("/properties/settings", &mut self.settings);
        reply.get("/properties/subnets", &mut self.subnets);
        reply.get("/properties/rules", &mut self.rules);
        reply.get("/properties/source", &mut self.source);
        self.identity = Self::IDENTITY.flatten(reply);
        reply.keys(&CustomerManagedKey::SHAPE, &mut self.customer_managed_key);
    }
}

#[derive(Default)]
pub struct Rule {
    pub name: Option<String>,
    pub action: Option<String>,
    pub priority: Option<i64>,
}

impl Rule {
    const SCHEMA: &[Attribute] = &[
        Attribute::required("name", Type::String),
        Attribute::optional("action", Type::String).validate(&[Validator::OneOf(&["Allow", "Deny"])]),
        Attribute::optional("priority", Type::Integer),
    ];
}

impl Model for Rule {
    fn fields(&mut self, fields: &mut Fields) {
        fields.bind("name", &mut self.name);
        fields.bind("action", &mut self.action);
        fields.bind("priority", &mut self.priority);
    }

    fn expand(&self, body: &mut Body) {
        body.set("/name", &self.name);
        body.set("/properties/action", &self.action);
        body.set("/properties/priority", &self.priority);
    }

    fn flatten(&mut self, reply: Reply) {
        reply.get("/name", &mut self.name);
        reply.get("/properties/action", &mut self.action);
        reply.get("/properties/priority", &mut self.priority);
    }
}

/// A union: exactly one field is set.
#[derive(Default)]
pub struct Source {
    pub git: Option<Origin>,
    pub archive: Option<Origin>,
}

impl Source {
    const SCHEMA: &[Attribute] = &[
        Attribute::required("git", Type::Object(Origin::SCHEMA)).variant_of("/kind"),
        Attribute::required("archive", Type::Object(Origin::SCHEMA)).variant_of("/kind"),
    ];
}

impl Model for Source {
    fn fields(&mut self, fields: &mut Fields) {
        fields.bind("git", &mut self.git);
        fields.bind("archive", &mut self.archive);
    }

    fn expand(&self, body: &mut Body) {
        body.variant("/kind", "Git", &self.git);
        body.variant("/kind", "Archive", &self.archive);
    }

    fn flatten(&mut self, reply: Reply) {
        reply.variant("/kind", "Git", &mut self.git);
        reply.variant("/kind", "Archive", &mut self.archive);
    }
}

#[derive(Default)]
pub struct Origin {
    pub url: Option<String>,
}

impl Origin {
    const SCHEMA: &[Attribute] = &[Attribute::required("url", Type::String)];
}

impl Model for Origin {
    fn fields(&mut self, fields: &mut Fields) {
        fields.bind("url", &mut self.url);
    }

    fn expand(&self, body: &mut Body) {
        body.set("/url", &self.url);
    }

    fn flatten(&mut self, reply: Reply) {
        reply.get("/url", &mut self.url);
    }
}

/// A key block. Its pointers start at the object that holds the block.
#[derive(Default)]
pub struct CustomerManagedKey {
    pub key_vault_key_id: Option<String>,
    pub user_assigned_identity_id: Option<String>,
}

impl CustomerManagedKey {
    pub const SHAPE: KeyShape = KeyShape {
        form: KeyForm::Split {
            vault: "/properties/encryption/keys/*/keyVaultUri",
            name: "/properties/encryption/keys/*/keyName",
            version: Some("/properties/encryption/keys/*/keyVersion"),
        },
        switch: Some(KeySwitch {
            pointer: "/properties/encryption/keySource",
            on: "\"Vault\"",
            off: Some("\"Platform\""),
        }),
        version: KeyVersion::Any,
        removal: KeyRemoval::Disable,
        identity_by_client_id: false,
        companion: true,
    };

    pub const SCHEMA: &[Attribute] = &[
        Attribute::required("key_vault_key_id", Type::String),
        Attribute::optional("user_assigned_identity_id", Type::String).validate(&[Validator::ResourceId]),
    ];
}

impl Model for CustomerManagedKey {
    fn fields(&mut self, fields: &mut Fields) {
        fields.bind("key_vault_key_id", &mut self.key_vault_key_id);
        fields.bind("user_assigned_identity_id", &mut self.user_assigned_identity_id);
    }

    fn expand(&self, body: &mut Body) {
        Self::SHAPE.expand(&self.key_vault_key_id, body);
        body.set("/properties/encryption/keys/*/identity", &self.user_assigned_identity_id);
    }

    fn flatten(&mut self, reply: Reply) {
        self.key_vault_key_id = Self::SHAPE.flatten(reply);
        reply.get("/properties/encryption/keys/*/identity", &mut self.user_assigned_identity_id);
    }
}
