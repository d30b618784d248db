//! What each of Terraform's calls does.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use tokio_util::sync::CancellationToken;
use tonic::Status;

use super::messages as proto;
use super::moving::{Source, adopt};
use super::upgrade::{relocate, upgrade};
use super::wire::{decode, encode};
use super::{describe, identity};
use crate::azure::{Connection, Settings, settings};
use crate::change::{self, Memory};
use crate::diagnostic::{Diagnostic, Path};
use crate::lifecycle::{Lifecycle, Outcome, Session};
use crate::lookup::Lookup;
use crate::model::Json;
use crate::provider::Catalog;
use crate::schema::{Attribute, Presence, Role};
use crate::value::Value;

pub(super) type Answer<T> = Result<T, Status>;

pub(super) struct Plugin {
    pub catalog: Catalog,
    session: OnceLock<Session>,
    stop: CancellationToken,
}

impl Plugin {
    pub fn new(catalog: Catalog) -> Self {
        Self { catalog, session: OnceLock::new(), stop: CancellationToken::new() }
    }

    pub fn schemas(&self) -> Answer<proto::SchemaResponse> {
        // Unless the version rises, Terraform strips a moved argument from a state before it asks for the upgrade.
        let resources = self.catalog.resources.iter().map(|(name, kind)| {
            (name.clone(), describe::resource(&kind.schema().attributes, &kind.description(), kind.moved().len()))
        });
        let lookups = |lookups: &BTreeMap<String, Arc<dyn Lookup>>| {
            let schema = |lookup: &dyn Lookup| describe::lookup(&lookup.schema(), &lookup.description());
            lookups.iter().map(|(name, lookup)| (name.clone(), schema(lookup.as_ref()))).collect()
        };
        let lists = self.catalog.lists.iter().map(|(name, it)| (name.clone(), describe::lookup(&it.arguments(), "")));
        Ok(proto::SchemaResponse {
            provider: Some(describe::resource(settings::SCHEMA, "", 0)),
            resource_schemas: resources.collect(),
            data_source_schemas: lookups(&self.catalog.data_sources),
            ephemeral_resource_schemas: lookups(&self.catalog.ephemeral_resources),
            list_resource_schemas: lists.collect(),
            server_capabilities: Some(proto::ServerCapabilities {
                get_provider_schema_optional: true,
                move_resource_state: true,
                generate_resource_config: true,
            }),
        })
    }

    pub fn identity_schemas(&self) -> Answer<proto::IdentitySchemas> {
        let schemas = self.catalog.resources.keys().map(|name| (name.clone(), identity::schema()));
        Ok(proto::IdentitySchemas { identity_schemas: schemas.collect() })
    }

    pub fn validate_provider(
        &self,
        request: proto::ValidateProviderRequest,
    ) -> Answer<proto::ValidateProviderResponse> {
        let found = change::validate(settings::SCHEMA, Role::Plain, &decode(settings::SCHEMA, request.config)?);
        Ok(proto::ValidateProviderResponse { diagnostics: describe::diagnostics(found) })
    }

    pub fn configure(&self, request: proto::ConfigureRequest) -> Answer<proto::Diagnostics> {
        let variables =
            std::env::vars_os().filter_map(|(name, text)| name.into_string().ok().zip(text.into_string().ok()));
        let settings = Settings::new(decode(settings::SCHEMA, request.config)?, variables.collect());
        let diagnostics = describe::diagnostics(settings.warnings());
        let session = Session::new(Connection::new(settings), self.stop.clone());
        self.session.set(session).map_err(|_| Status::failed_precondition("the provider is already configured"))?;
        Ok(proto::Diagnostics { diagnostics })
    }

    pub fn validate_resource(&self, request: proto::ValidateRequest) -> Answer<proto::Diagnostics> {
        let (kind, schema) = self.resource(&request.type_name)?;
        let config = decode(&schema, request.config)?;
        let mut found = kind.validate(&config);
        if !request.client_capabilities.is_some_and(|client| client.write_only_attributes_allowed) {
            let write_only = schema.iter().filter(|attribute| matches!(attribute.role, Role::WriteOnly { .. }));
            found.extend(write_only.filter(|attribute| !config.get(attribute.name).is_null()).map(|attribute| {
                Diagnostic::invalid(
                    &Path::default().attribute(attribute.name),
                    "needs Terraform or OpenTofu 1.11 or later",
                )
            }));
        }
        Ok(proto::Diagnostics { diagnostics: describe::diagnostics(found) })
    }

    pub fn validate_data_source(&self, request: proto::ValidateRequest) -> Answer<proto::Diagnostics> {
        validate_lookup(found(&self.catalog.data_sources, &request.type_name)?, request.config)
    }

    pub fn validate_ephemeral(&self, request: proto::ValidateRequest) -> Answer<proto::Diagnostics> {
        validate_lookup(found(&self.catalog.ephemeral_resources, &request.type_name)?, request.config)
    }

    pub fn upgrade(&self, request: proto::UpgradeRequest) -> Answer<proto::StateResponse> {
        let (kind, schema) = self.resource(&request.type_name)?;
        let Some(moves) = usize::try_from(request.version).ok().and_then(|done| kind.moved().get(done..)) else {
            return Err(Status::failed_precondition("a newer release of the provider wrote this state"));
        };
        let mut stored = stored(request.raw_state)?;
        moves.iter().for_each(|(from, to)| relocate(&mut stored, from, to));
        Ok(proto::StateResponse { state: encode(&schema, &upgrade(&schema, &stored)), diagnostics: Vec::new() })
    }

    pub fn move_state(&self, request: proto::MoveRequest) -> Answer<proto::MoveResponse> {
        let (kind, schema) = self.resource(&request.target_type_name)?;
        let (version, private) = (request.source_schema_version, &request.source_private);
        let outcome = match adopt(kind, Source { stored: stored(request.source_state)?, version, private }) {
            Ok((state, memory)) => Outcome { state, memory, diagnostics: Vec::new() },
            Err(error) => {
                let summary = format!("Could not move {} to {}", request.source_type_name, request.target_type_name);
                Outcome { diagnostics: vec![Diagnostic::error(summary, error)], ..Outcome::default() }
            }
        };
        let target_identity = identity::of_state(kind, &outcome.state);
        let (target_state, target_private, diagnostics) = parts(&schema, outcome);
        Ok(proto::MoveResponse { target_state, diagnostics, target_private, target_identity })
    }

    pub fn generate(&self, request: proto::GenerateRequest) -> Answer<proto::GenerateResponse> {
        let (_, schema) = self.resource(&request.type_name)?;
        let config = change::configuration(&schema, &decode(&schema, request.state)?);
        Ok(proto::GenerateResponse { config: encode(&schema, &config) })
    }

    pub async fn read(&self, request: proto::ReadRequest) -> Answer<proto::ReadResponse> {
        let (kind, schema) = self.resource(&request.type_name)?;
        let (prior, memory) = (decode(&schema, request.current_state)?, memory(&request.private)?);
        let outcome = self.session()?.refresh(kind, prior, memory).await;
        let new_identity = identity::of_state(kind, &outcome.state);
        let (new_state, private, diagnostics) = parts(&schema, outcome);
        Ok(proto::ReadResponse { new_state, diagnostics, private, new_identity })
    }

    pub fn plan(&self, request: proto::PlanRequest) -> Answer<proto::PlanResponse> {
        let (kind, schema) = self.resource(&request.type_name)?;
        let (config, prior) = (decode(&schema, request.config)?, decode(&schema, request.prior_state)?);
        let plan = kind.plan(&config, &prior, &memory(&request.prior_private)?);
        Ok(proto::PlanResponse {
            planned_state: encode(&schema, &plan.state),
            requires_replace: plan
                .replace
                .iter()
                .map(|name| describe::path(&Path::default().attribute(name)))
                .collect(),
            planned_identity: identity::of_state(kind, &prior).filter(|_| plan.replace.is_empty()),
            planned_private: request.prior_private,
            diagnostics: describe::diagnostics(plan.diagnostics),
            // Only so does Terraform take a block that is not configured, as it does from azurerm. Without
            // it, the plan would show the removal of a key that stays.
            legacy_type_system: plan.keeps_block,
        })
    }

    pub async fn apply(&self, request: proto::ApplyRequest) -> Answer<proto::ApplyResponse> {
        let (kind, schema) = self.resource(&request.type_name)?;
        let (prior, planned) = (decode(&schema, request.prior_state)?, decode(&schema, request.planned_state)?);
        let (config, memory) = (decode(&schema, request.config)?, memory(&request.planned_private)?);
        let outcome = self.session()?.apply(kind, &config, prior, &planned, memory).await;
        let new_identity = identity::of_state(kind, &outcome.state);
        let (new_state, private, diagnostics) = parts(&schema, outcome);
        Ok(proto::ApplyResponse { new_state, private, diagnostics, new_identity })
    }

    pub async fn import(&self, request: proto::ImportRequest) -> Answer<proto::ImportResponse> {
        let (kind, schema) = self.resource(&request.type_name)?;
        let id = request.identity.map_or(Ok(request.id), identity::id_in)?;
        let outcome = self.session()?.import(kind, &id).await;
        let (is_found, identity) = (outcome.state != Value::Null, identity::of_state(kind, &outcome.state));
        let (state, private, diagnostics) = parts(&schema, outcome);
        let imported =
            is_found.then_some(proto::ImportedResource { type_name: request.type_name, state, private, identity });
        Ok(proto::ImportResponse { imported_resources: imported.into_iter().collect(), diagnostics })
    }

    pub async fn read_data_source(&self, request: proto::LookupRequest) -> Answer<proto::StateResponse> {
        self.look_up(found(&self.catalog.data_sources, &request.type_name)?, request.config).await
    }

    pub async fn open(&self, request: proto::LookupRequest) -> Answer<proto::OpenResponse> {
        let read = self.look_up(found(&self.catalog.ephemeral_resources, &request.type_name)?, request.config).await?;
        Ok(proto::OpenResponse { diagnostics: read.diagnostics, result: read.state })
    }

    async fn look_up(&self, lookup: &dyn Lookup, config: Option<proto::DynamicValue>) -> Answer<proto::StateResponse> {
        let schema = lookup.schema();
        let (state, _, diagnostics) = parts(&schema, self.session()?.look_up(lookup, &decode(&schema, config)?).await);
        Ok(proto::StateResponse { state, diagnostics })
    }

    pub fn stop(&self) -> Answer<()> {
        self.stop.cancel();
        Ok(())
    }

    pub fn session(&self) -> Answer<&Session> {
        self.session.get().ok_or_else(|| Status::failed_precondition("the provider is not configured"))
    }

    pub fn resource(&self, name: &str) -> Answer<(&dyn Lifecycle, Vec<Attribute>)> {
        found(&self.catalog.resources, name).map(|kind| (kind, kind.schema().attributes))
    }
}

pub(super) fn found<'a, T: ?Sized>(kinds: &'a BTreeMap<String, Arc<T>>, name: &str) -> Answer<&'a T> {
    kinds.get(name).map(Arc::as_ref).ok_or_else(|| Status::not_found(format!("this provider has no {name}")))
}

fn validate_lookup(lookup: &dyn Lookup, config: Option<proto::DynamicValue>) -> Answer<proto::Diagnostics> {
    let mut schema = lookup.schema();
    let config = decode(&schema, config)?;
    schema.retain(|attribute| attribute.presence != Presence::Computed);
    let found = [change::validate(&schema, Role::Plain, &config), lookup.check(&config)].concat();
    Ok(proto::Diagnostics { diagnostics: describe::diagnostics(found) })
}

fn stored(state: Option<proto::RawState>) -> Answer<Json> {
    serde_json::from_slice(&state.unwrap_or_default().json)
        .map_err(|error| Status::invalid_argument(format!("the stored state is not JSON: {error}")))
}

fn memory(private: &[u8]) -> Answer<Memory> {
    Memory::read(private).map_err(|error| Status::failed_precondition(error.to_string()))
}

fn parts(schema: &[Attribute], outcome: Outcome) -> (Option<proto::DynamicValue>, Vec<u8>, Vec<proto::Diagnostic>) {
    (encode(schema, &outcome.state), outcome.memory.to_bytes(), describe::diagnostics(outcome.diagnostics))
}
