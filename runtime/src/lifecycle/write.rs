//! Writing a resource in Resource Manager until it is what its plan says, and reading it back.

use azure_core::http::Method;

use super::Written;
use super::remote::{IF_MATCH, Probe, Remote, Snapshot};
use super::report::{Severity, report};
use super::subject::already_exists;
use crate::azure::{Attempt, Call, Retry};
use crate::change::{
    self, Change, Fate, Intent, Miss, ReadBack, Reveal, Versions, desired, read_back, refresh, with_idle_switches,
};
use crate::diagnostic::{Error, Result};
use crate::model::{Body, Json};
use crate::schema::{Attribute, Role, Schema, Type};
use crate::value::Value;

/// How often what a write didn't bring about is sent again.
const RESENDS: usize = 2;
/// How often it is read again first: for half a minute in all.
const LAGGING_READS: usize = 5;

/// One create or update of a resource. Its values have the resource's own schema.
pub(super) struct Write<'a, 'b> {
    remote: &'b mut Remote<'a>,
    schema: Schema,
    intent: Intent<'b>,
    /// The create-only values that an import could not read are believed, not sent.
    adopts: bool,
}

/// A write, as it follows from one snapshot.
#[derive(Default)]
struct Draft {
    snapshot: Snapshot,
    /// The values of the snapshot.
    remote: Value,
    /// The same in the state's spelling, with the secrets that the state has.
    current: Value,
    wanted: Value,
    change: Change,
}

/// What a write has to send even if its draft shows no change there, and how.
#[derive(Default)]
struct Demand {
    members: Vec<String>,
    /// The arguments that an earlier write made vanish.
    restored: Vec<(&'static str, Value)>,
    prefers: Option<Method>,
}

/// The resource after a write.
struct Check {
    snapshot: Snapshot,
    remote: Value,
    read_back: ReadBack,
    /// The members of the body that still have what the write removed.
    kept: Vec<String>,
}

impl<'a, 'b> Write<'a, 'b> {
    pub fn new(remote: &'b mut Remote<'a>, intent: Intent<'b>) -> Self {
        Self { schema: remote.subject.schema(), remote, intent, adopts: false }
    }

    pub fn adopting(self, adopts: bool) -> Self {
        Self { adopts, ..self }
    }

    /// The body that creates the resource.
    pub async fn first_body(&mut self) -> Result<Json> {
        let body = self.remote.body(&self.first_values()?).await?;
        Ok(with_idle_switches(self.remote.subject.resource, body))
    }

    fn first_values(&self) -> Result<Value> {
        self.remote.subject.addressed(self.remote.id, desired(&self.schema.attributes, self.intent, &Value::Null))
    }

    /// Sends the PUT of a create. `is_unseen` if the look-up was refused, so that only the service can tell
    /// whether the name is free.
    pub async fn put_new(&mut self, body: Json, is_unseen: bool) -> Result<()> {
        let (remote, mut retry) = (&*self.remote, Retry::new(self.remote.client));
        let mut call = self.call(Method::Put, body).await?;
        if is_unseen {
            call.set_header("If-None-Match", "*".to_owned());
        }
        loop {
            let is_ours = || remote.client.progress().may_have_written;
            match remote.client.run_once(&call, &mut retry).await? {
                Attempt::Done(_) => return Ok(()),
                Attempt::Stale(_) if is_unseen && is_ours() => return Ok(()),
                Attempt::Stale(_) if is_unseen => return Err(already_exists(remote.id)),
                Attempt::Stale(error) => return Err(error),
                // The conflict may have been someone else's create.
                Attempt::Postponed if !is_ours() && matches!(remote.probe().await?, Probe::Found(_)) => {
                    return Err(already_exists(remote.id));
                }
                Attempt::Postponed => {}
            }
        }
    }

    /// Reads back the resource that [`Self::put_new`] made.
    pub async fn confirm_new(mut self) -> Result<Written> {
        let first = Draft { wanted: self.first_values()?, ..Draft::default() };
        self.confirm(first, Some(Method::Put), Severity::Warning).await
    }

    /// Brings the resource from `snapshot` to its plan with the least write that does it.
    pub async fn converge(mut self, snapshot: Snapshot, severity: Severity) -> Result<Written> {
        let (first, method) = self.send(snapshot, Demand::default()).await?;
        self.confirm(first, method, severity).await
    }

    /// Each attempt starts from a new snapshot, so that it undoes nothing that happened during the wait.
    async fn send(&mut self, mut snapshot: Snapshot, mut demand: Demand) -> Result<(Draft, Option<Method>)> {
        let (client, mut is_conditional) = (self.remote.client, true);
        let mut retry = Retry::new(client);
        loop {
            let draft = self.draft(snapshot, &demand).await?;
            // A failed attempt may leave replies that look as if it had succeeded.
            demand.members.extend(draft.change.members());
            demand.members.sort();
            demand.members.dedup();
            if demand.members.is_empty() {
                return Ok((draft, None));
            }
            let mut call = self.request(&draft, &demand).await?;
            let etag = draft.snapshot.etag.clone().filter(|_| is_conditional);
            etag.iter().for_each(|etag| call.set_header(IF_MATCH, etag.clone()));
            snapshot = match client.run_once(&call, &mut retry).await? {
                Attempt::Done(_) => return Ok((draft, Some(call.method))),
                Attempt::Postponed => self.remote.get_existing().await?,
                Attempt::Stale(error) if etag.is_none() => return Err(error),
                Attempt::Stale(error) => {
                    retry.after_failure(error).await?;
                    let next = self.remote.get_existing().await?;
                    // If the ETag hasn't moved, it is not what this service compares.
                    is_conditional = next.etag != etag;
                    next
                }
            };
        }
    }

    async fn draft(&mut self, snapshot: Snapshot, demand: &Demand) -> Result<Draft> {
        let Intent { prior, planned, marks, .. } = self.intent;
        let remote = self.remote.values(&snapshot.reply, prior).await?;
        let mut current = refresh(&self.schema, prior, &remote, marks, Reveal::Everything);
        if self.adopts {
            adopt(&self.schema.attributes, planned, &mut current, true);
        }
        let mut wanted = desired(&self.schema.attributes, self.intent, &current);
        demand.restored.iter().for_each(|(name, value)| wanted.set(name, value.clone()));
        let change = self.change(&current, &wanted, &snapshot.reply).await?;
        Ok(Draft { snapshot, remote, current, wanted, change })
    }

    /// A key that is switched off keeps its fields, and a merge would revive them beside a new key's, so
    /// they count as present when the configuration has a key.
    async fn change(&mut self, current: &Value, wanted: &Value, reply: &Json) -> Result<Change> {
        let (subject, mut current, mut idle) = (self.remote.subject, current.clone(), Vec::new());
        for block in subject.resource.attributes {
            let is_added = current.get(block.name).is_null() && !self.intent.config.get(block.name).is_null();
            let Some(switch) = block.key_shape().and_then(|shape| shape.switch).filter(|_| is_added) else { continue };
            let mut switched_on = reply.clone();
            Body::insert(&mut switched_on, switch.pointer, switch.position(true));
            let dormant = subject.flatten(self.remote.id, &switched_on)?.get(block.name).clone();
            idle.extend((!dormant.is_null()).then_some(switch));
            current.set(block.name, dormant);
        }
        let mut before = self.remote.body(&current).await?;
        idle.iter().for_each(|switch| Body::insert(&mut before, switch.pointer, switch.position(false)));
        Ok(Change::new(subject.resource.attributes, before, self.remote.body(wanted).await?))
    }

    /// A PATCH where that covers the change, else a PUT.
    async fn request(&mut self, draft: &Draft, demand: &Demand) -> Result<Call> {
        let (subject, config) = (self.remote.subject, self.intent.config);
        let (resource, attributes) = (subject.resource, subject.resource.attributes);
        let unreadable = change::unreadable_item(attributes, config, &draft.wanted);
        let (patched, others): (Vec<_>, Vec<_>) =
            demand.members.iter().cloned().partition(|member| resource.takes_patch_of(member));
        let is_patch = match demand.prefers {
            Some(Method::Patch) => !patched.is_empty(),
            Some(_) => others.is_empty() && unreadable.is_some(),
            None => others.is_empty(),
        };
        let (mut current, mut wanted) = (draft.current.clone(), draft.wanted.clone());
        if is_patch {
            change::without_unreadable(attributes, config, &draft.remote, [&mut current, &mut wanted]);
        }
        if let Some(path) = change::unreadable_item(attributes, config, &wanted) {
            return Err(Error::new(format!(
                "`{path}` of {} has an item that the configuration doesn't, and Azure doesn't tell its secret. This update would have to send the item back, and so erase the secret. Put the item into the configuration, or remove it.",
                self.remote.id
            )));
        }
        if is_patch {
            let change = self.change(&current, &wanted, &draft.snapshot.reply).await?;
            return self.call(Method::Patch, change.patch(resource, &patched)).await;
        }
        self.call(Method::Put, draft.change.put(resource, &draft.snapshot.reply, &subject.expand(config))).await
    }

    async fn call(&self, method: Method, body: Json) -> Result<Call> {
        let call = self.remote.call(method, self.intent.config).await?;
        Ok(Call { body: self.remote.subject.resource.has_body.then_some(body), ..call })
    }

    /// Reads the `first` write back, sends again what it didn't bring about, and reports the rest.
    async fn confirm(&mut self, first: Draft, mut method: Option<Method>, severity: Severity) -> Result<Written> {
        let Intent { config, prior, marks, .. } = self.intent;
        let shown = match first.remote {
            Value::Null => Value::Null,
            _ => refresh(&self.schema, prior, &first.remote, marks, Reveal::Nothing),
        };
        let written = if method.is_some() { self.remote.get_written().await? } else { first.snapshot.clone() };
        let mut check = self.check(&first, &shown, written).await?;
        let mut pace = self.remote.client.pace();
        for read in 0..LAGGING_READS {
            // Replies may lag behind a write, and then look just as they did before it.
            if self.resend(&first, &check, method).is_none() || read > 0 && check.remote != first.remote {
                break;
            }
            pace.wait(None).await;
            check = self.check(&first, &shown, self.remote.get_written().await?).await?;
        }
        let mut refusal = None;
        for _ in 0..RESENDS {
            let Some(demand) = self.resend(&first, &check, method) else { break };
            match self.send(check.snapshot.clone(), demand).await {
                Ok((_, sent)) => method = sent,
                Err(error) => {
                    refusal = Some(error);
                    break;
                }
            }
            let next = self.check(&first, &shown, self.remote.get_written().await?).await?;
            let is_stuck = next.read_back.misses == check.read_back.misses && next.kept == check.kept;
            check = next;
            if is_stuck {
                break;
            }
        }
        let Check { remote, read_back: ReadBack { marks, misses }, kept, .. } = check;
        self.schema.attributes.iter().try_for_each(|attribute| confirm_removal(attribute, config, &first, &remote))?;
        let error = report(self.remote.client, self.remote.id, &misses, &kept, severity);
        let error =
            error.map(|error| refusal.map_or(error.clone(), |refusal| Error::new(format!("{error} {refusal}"))));
        Ok(Written { remote, marks, error })
    }

    async fn check(&mut self, first: &Draft, shown: &Value, snapshot: Snapshot) -> Result<Check> {
        let Intent { config, marks, .. } = self.intent;
        let remote = self.remote.values(&snapshot.reply, config).await?;
        let versions = Versions { config, wanted: &first.wanted, shown, before: &first.remote, got: &remote, marks };
        let read_back = read_back(&self.schema.attributes, versions);
        let kept = match self.intent.prior {
            Value::Null => Vec::new(),
            _ => {
                // What was left to the service, as with a new SKU's capacity, may stay as it was.
                let remaining = change::without_left_to_service(&self.schema.attributes, self.intent, &remote);
                first.change.unremoved(&self.remote.body(&remaining).await?)
            }
        };
        Ok(Check { snapshot, remote, read_back, kept })
    }

    /// What to send after a write by `method`, if another write may help.
    fn resend(&self, first: &Draft, check: &Check, method: Option<Method>) -> Option<Demand> {
        let (resource, misses) = (self.remote.subject.resource, &check.read_back.misses);
        let was_patch = method? == Method::Patch;
        let is_open = |miss: &&Miss| !miss.is_final && miss.fate >= Fate::Vanished;
        let open = || misses.iter().filter(is_open).filter_map(|miss| Some((miss.path.top()?, miss.fate)));
        let vanished = open().filter(|(_, fate)| *fate == Fate::Vanished);
        let restored: Vec<_> = vanished.map(|(name, _)| (name, first.wanted.get(name).clone())).collect();
        let patchable =
            || first.change.members().into_iter().filter(|member| resource.takes_patch_of(member)).collect();
        let is_lost = |(name, fate): (&str, Fate)| {
            fate == Fate::Vanished || check.remote.get(name).is_null() && !first.remote.get(name).is_null()
        };
        match () {
            // This service's PATCH replaces what it should merge.
            _ if was_patch && open().any(is_lost) => {
                Some(Demand { members: patchable(), restored, prefers: Some(Method::Put) })
            }
            _ if open().any(|(_, fate)| fate > Fate::Vanished) => Some(Demand { restored, ..Demand::default() }),
            // Where PUT keeps what it leaves out, only PATCH can remove it.
            _ if !was_patch && check.kept.iter().any(|member| resource.takes_patch_of(member)) => {
                Some(Demand { prefers: Some(Method::Patch), ..Demand::default() })
            }
            _ => None,
        }
    }
}

/// Gives `current` each value of the plan that it lacks, if that is empty, or create-only and `takes_create_only`.
fn adopt(attributes: &[Attribute], planned: &Value, current: &mut Value, takes_create_only: bool) {
    for attribute in attributes.iter().filter(|attribute| !attribute.is_feature()) {
        let (planned, mut held) = (planned.get(attribute.name), current.get(attribute.name).clone());
        let is_believed = attribute.force_new && takes_create_only
            || planned.is_unset() && !matches!(attribute.kind, Type::Object(_));
        let is_adopted = held.is_unset() && is_believed && !planned.is_null();
        match (attribute.kind.attributes(), &mut held) {
            (_, held) if is_adopted => *held = Value::from(&planned.to_json()),
            (Some(inner), held @ Value::Object(_)) => adopt(inner, planned, held, takes_create_only),
            // An item's place says too little to believe a value by it.
            (Some(inner), Value::List(items)) => {
                items.iter_mut().zip(planned.items()).for_each(|(item, planned)| adopt(inner, planned, item, false));
            }
            _ => continue,
        }
        current.set(attribute.name, held);
    }
}

/// Fails if Azure accepted the removal of an identity or a key, and still has it.
fn confirm_removal(attribute: &Attribute, config: &Value, first: &Draft, remote: &Value) -> Result<()> {
    let [config, before, wanted, remote] =
        [config, &first.current, &first.wanted, remote].map(|values| values.get(attribute.name));
    if !attribute.is_feature() || before == wanted {
        return Ok(());
    }
    if config.is_null() && !remote.is_null() {
        return Err(Error::new(format!("Azure accepted the removal of `{}`, but still reports it.", attribute.name)));
    }
    let ids = |block: &Value| -> Vec<String> {
        block.get("identity_ids").items().iter().filter_map(Value::as_str).map(str::to_owned).collect()
    };
    let has = |block: &Value, id: &String| ids(block).iter().any(|other| other.eq_ignore_ascii_case(id));
    match ids(before).into_iter().find(|id| !has(wanted, id) && has(remote, id)) {
        Some(id) if matches!(attribute.role, Role::Identity(_)) => {
            Err(Error::new(format!("Azure accepted the update, but the identity {id} is still attached.")))
        }
        _ => Ok(()),
    }
}
