//! Running an operation: its turn, its timeout, its hooks, and the state that it leaves.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use super::{Apply, Lifecycle, Listed, Written, not_found};
use crate::azure::{Client, Connection, Memo};
use crate::change::{Marks, Memory, Reveal, WriteOnly, conflicts, refresh, secrets, settle};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::hooks::Operation;
use crate::lookup::{Listing, Lookup};
use crate::model::Json;
use crate::schema::{Attribute, Presence, Role, Schema};
use crate::timeouts;
use crate::value::Value;

/// A configured provider.
pub(crate) struct Session {
    connection: Arc<Connection>,
    stop: CancellationToken,
    turns: Memo<()>,
}

/// What an operation leaves, whether or not it failed.
#[derive(Default)]
pub(crate) struct Outcome {
    pub state: Value,
    pub memory: Memory,
    pub diagnostics: Vec<Diagnostic>,
}

impl Session {
    pub fn new(connection: Connection, stop: CancellationToken) -> Self {
        Self { connection: Arc::new(connection), stop, turns: Memo::default() }
    }

    pub async fn refresh(&self, kind: &dyn Lifecycle, prior: Value, mut memory: Memory) -> Outcome {
        let job = self.job(kind, Operation::Read);
        // What was moved in is read as an import is.
        let reveal = if memory.unread { Reveal::Everything } else { Reveal::Nothing };
        let mut state = job.read(None, &prior, &memory.configured, reveal).await;
        let diagnostics = job.report(&prior, state.as_ref().err());
        if let Ok(Some(state)) = &mut state {
            memory.conceal(state);
            if !std::mem::take(&mut memory.unread) {
                memory.former.record(&job.schema.attributes, &prior, state);
            }
        }
        Outcome { state: state.map_or(prior, Option::unwrap_or_default), memory, diagnostics }
    }

    pub async fn import(&self, kind: &dyn Lifecycle, id: &str) -> Outcome {
        let job = self.job(kind, Operation::Read);
        let found = job.read(Some(id), &Value::Null, &Marks::default(), Reveal::Everything).await;
        let found = found.and_then(|state| state.ok_or_else(|| not_found(id)));
        let mut memory = Memory::default();
        memory.imported = true;
        Outcome {
            diagnostics: job.report(&Value::Null, found.as_ref().err()),
            state: found.unwrap_or_default(),
            memory,
        }
    }

    /// Reads a data source, or opens an ephemeral resource.
    pub async fn look_up(&self, lookup: &dyn Lookup, config: &Value) -> Outcome {
        let (run, schema) = (self.run(Operation::Read, lookup.timeouts()), lookup.schema());
        let mut found = run.within_limits(config, lookup.read(&run.client, config)).await;
        if let Ok(state) = &mut found {
            let is_given = |it: &&Attribute| it.presence == Presence::Explicit || !config.get(it.name).is_null();
            schema.iter().filter(is_given).for_each(|it| state.set(it.name, config.get(it.name).clone()));
        }
        let diagnostics = run.report(&schema, config, found.as_ref().err());
        Outcome { diagnostics, state: found.unwrap_or_default(), ..Outcome::default() }
    }

    /// At most `limit` of the resources that `config` asks for.
    pub async fn find(&self, listing: &Listing, config: &Value, limit: usize) -> (Vec<Listed>, Vec<Diagnostic>) {
        let run = self.run(Operation::Read, &[]);
        let found = run.within_limits(config, listing.find(&run.client, config, limit)).await;
        let diagnostics = run.report(&[], config, found.as_ref().err());
        (found.unwrap_or_default(), diagnostics)
    }

    /// Creates, updates or deletes, as the null among `prior` and `planned` says.
    pub async fn apply(
        &self,
        kind: &dyn Lifecycle,
        config: &Value,
        prior: Value,
        planned: &Value,
        memory: Memory,
    ) -> Outcome {
        let (operation, values) = match (&prior, planned) {
            (_, Value::Null) => (Operation::Delete, &prior),
            (Value::Null, _) => (Operation::Create, planned),
            _ => (Operation::Update, planned),
        };
        let job = self.job(kind, operation);
        let memory = if prior.is_null() { Memory::default() } else { memory };
        let mut outcome = Outcome { state: prior.clone(), memory: memory.clone(), diagnostics: Vec::new() };
        let result = async {
            let id = job.id(if prior.is_null() { planned } else { &prior })?;
            let apply = Apply { id: &id, config, prior: &prior, planned, memory: &memory };
            // The timeout starts after the wait for siblings, which have timeouts of their own.
            let _turn = self.turns.lock(&kind.lock_key(&id)).await;
            let result = job.run.within_limits(values, job.write(&apply, values, &mut outcome)).await;
            if outcome.state.is_null() && operation == Operation::Create && job.run.client.progress().may_have_written {
                let remains = kind.remains(&id);
                if !remains.is_null() {
                    outcome.state = settle(&job.schema.attributes, planned, &remains);
                }
            }
            result
        };
        let error = result.await.err();
        let write_only = WriteOnly::used(&job.schema.attributes, config).map(|secret| secret.name().to_owned());
        outcome.memory.write_only.extend(write_only);
        if let Some(found) = job.run.client.progress().found.take() {
            outcome.memory.found = Some(found);
            if error.is_some() {
                // The destroy of a tainted setting has to put back all that the create may have changed.
                outcome.memory.configured = Marks::of(&job.schema.attributes, config);
            }
        }
        outcome.diagnostics = job.report(if config.is_null() { &prior } else { config }, error.as_ref());
        outcome
    }

    fn job<'a>(&'a self, kind: &'a dyn Lifecycle, operation: Operation) -> Job<'a> {
        Job { kind, schema: kind.schema(), run: self.run(operation, kind.timeouts()) }
    }

    fn run(&self, operation: Operation, longer: &'static [(Operation, u64)]) -> Run<'_> {
        Run { operation, longer, client: Client::new(self.connection.clone()), stop: &self.stop }
    }
}

/// The state of what is at `id`, with the resource's hooks. `None` if there is proof that it is gone.
pub(crate) async fn read(
    kind: &dyn Lifecycle,
    client: &Client,
    id: &str,
    prior: &Value,
    marks: &Marks,
    reveal: Reveal,
) -> Result<Option<Value>> {
    if let Some(hooks) = kind.hooks() {
        hooks.run_before(Operation::Read, prior, client).await?;
    }
    let Some(remote) = kind.read(client, id, prior).await? else { return Ok(None) };
    let state = refresh(&kind.schema(), prior, &remote, marks, reveal);
    if let Some(hooks) = kind.hooks() {
        hooks.run_after(Operation::Read, &state, client).await?;
    }
    Ok(Some(state))
}

/// An operation on a resource.
struct Job<'a> {
    kind: &'a dyn Lifecycle,
    schema: Schema,
    run: Run<'a>,
}

impl Job<'_> {
    fn id(&self, state: &Value) -> Result<String> {
        self.kind.id(state, self.run.client.settings())
    }

    async fn read(&self, id: Option<&str>, prior: &Value, marks: &Marks, reveal: Reveal) -> Result<Option<Value>> {
        let id = id.map_or_else(|| self.id(prior), |id| Ok(id.to_owned()))?;
        self.run.within_limits(prior, read(self.kind, &self.run.client, &id, prior, marks, reveal)).await
    }

    /// `outcome` is set as soon as the write is done, so that a failing hook loses nothing.
    async fn write(&self, apply: &Apply<'_>, values: &Value, outcome: &mut Outcome) -> Result<()> {
        let before = self.before(values).await;
        // What a hook sent is not this resource.
        self.run.client.progress().may_have_written = false;
        before?;
        let Written { remote, marks, error } = match self.run.operation {
            Operation::Create | Operation::Update => self.send(apply).await?,
            _ => {
                self.kind.delete(&self.run.client, apply.id, apply.prior, apply.memory).await?;
                outcome.state = Value::Null;
                return self.after(values).await;
            }
        };
        outcome.state = settle(&self.schema.attributes, apply.planned, &remote);
        let memory = &mut outcome.memory;
        if let Some(error) = error {
            // With an error, Terraform takes a state that is not the plan.
            let state = refresh(&self.schema, &outcome.state, &remote, &marks, Reveal::Nothing);
            // An import's difference is still no edit, and must not become a replacement.
            memory.former.record(&self.schema.attributes, &outcome.state, &state);
            (outcome.state, memory.configured) = (state, marks);
            return Err(error);
        }
        (memory.configured, memory.imported, memory.unread) = (marks, false, false);
        let write_only = WriteOnly::used(&self.schema.attributes, apply.config);
        memory.write_only = write_only.map(|secret| secret.name().to_owned()).collect();
        memory.sent_write_only = memory.write_only.clone();
        self.after(&outcome.state).await
    }

    /// Creates or updates. Only for that long are write-only secrets among the other arguments.
    async fn send(&self, apply: &Apply<'_>) -> Result<Written> {
        let write_only: Vec<_> = WriteOnly::used(&self.schema.attributes, apply.config).collect();
        let [mut config, mut prior, mut planned] = [apply.config, apply.prior, apply.planned].map(Value::clone);
        let mut memory = apply.memory.clone();
        write_only.iter().for_each(|secret| secret.substitute([&mut config, &mut prior, &mut planned], &mut memory));
        let apply = Apply { id: apply.id, config: &config, prior: &prior, planned: &planned, memory: &memory };
        let mut written = if prior.is_null() {
            self.kind.create(&self.run.client, &apply).await?
        } else {
            self.check_address(&apply)?;
            self.kind.update(&self.run.client, &apply).await?
        };
        write_only.iter().for_each(|secret| secret.withdraw(&mut written.remote, &mut written.marks));
        Ok(written)
    }

    /// An import is never replaced, so its configuration may name another resource.
    fn check_address(&self, Apply { id, config, prior, .. }: &Apply) -> Result<()> {
        let mut address = self.schema.attributes.iter().filter(|attribute| matches!(attribute.role, Role::Address));
        match address.find(|part| conflicts(part, Role::Plain, config.get(part.name), prior.get(part.name))) {
            Some(part) => Err(Error::new(format!(
                "`{}` is not that of {id}, which was imported. Correct it, or have the resource replaced with `terraform apply -replace`.",
                part.name
            ))),
            None => Ok(()),
        }
    }

    async fn before(&self, state: &Value) -> Result<()> {
        let Some(hooks) = self.kind.hooks() else { return Ok(()) };
        hooks.run_before(self.run.operation, state, &self.run.client).await
    }

    async fn after(&self, state: &Value) -> Result<()> {
        let Some(hooks) = self.kind.hooks() else { return Ok(()) };
        hooks.run_after(self.run.operation, state, &self.run.client).await
    }

    fn report(&self, state: &Value, error: Option<&Error>) -> Vec<Diagnostic> {
        self.run.report(&self.schema.attributes, state, error)
    }
}

/// The requests, the time limit and the diagnostics of any operation.
struct Run<'a> {
    operation: Operation,
    /// The default timeouts that are not the usual ones.
    longer: &'static [(Operation, u64)],
    client: Client,
    stop: &'a CancellationToken,
}

impl Run<'_> {
    async fn within_limits<T>(&self, state: &Value, work: impl Future<Output = Result<T>>) -> Result<T> {
        let (limit, name) = (timeouts::of(state, self.operation, self.longer), self.operation.name());
        let ending = tokio::select! {
            biased;
            () = self.stop.cancelled() => format!("The {name} was cancelled."),
            result = work => return result,
            () = tokio::time::sleep(limit) => format!("The {name} timed out after {limit:?}; `timeouts.{name}` sets that."),
        };
        let obstacle = self.client.progress().obstacle.take();
        Err(Error::new(obstacle.map_or(ending.clone(), |obstacle| format!("{ending} {obstacle}"))))
    }

    /// Services quote requests in their errors, so the secrets of `state` are struck out.
    fn report(&self, attributes: &[Attribute], state: &Value, error: Option<&Error>) -> Vec<Diagnostic> {
        let mut diagnostics = std::mem::take(&mut self.client.progress().warnings);
        diagnostics.extend(error.map(|error| {
            let mut secrets: Vec<_> = secrets(attributes, state).iter().flat_map(|secret| quotes_of(secret)).collect();
            // One secret may be a part of another.
            secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
            let detail =
                secrets.iter().fold(error.to_string(), |text, secret| text.replace(secret, "(sensitive value)"));
            Diagnostic::error(format!("Could not {} the resource", self.operation.name()), detail)
        }));
        diagnostics
    }
}

/// How a service may quote a secret: as it is, as JSON has it, or by the longer strings of the JSON that it is.
fn quotes_of(secret: &str) -> Vec<String> {
    fn within(json: &Json) -> Vec<String> {
        match json {
            Json::String(text) if text.len() >= 8 => quotes_of(text),
            Json::Array(items) => items.iter().flat_map(within).collect(),
            Json::Object(members) => members.values().flat_map(within).collect(),
            _ => Vec::new(),
        }
    }
    let escaped = Json::from(secret).to_string();
    let whole = [secret, &escaped[1..escaped.len() - 1]].into_iter().filter(|text| !text.is_empty());
    whole.map(str::to_owned).chain(within(&serde_json::from_str(secret).unwrap_or_default())).collect()
}
