//! Secrets that are given as `<name>_wo`, and so are in no plan and no state.

use super::{Marks, Memory, Plan};
use crate::diagnostic::{Diagnostic, Path};
use crate::schema::{Attribute, Role};
use crate::value::Value;

/// A secret argument that a configuration gives write-only.
pub(crate) struct WriteOnly<'a> {
    secret: &'a Attribute,
    stand_in: &'static str,
    /// The argument whose change has the secret sent again.
    version: &'static str,
}

impl<'a> WriteOnly<'a> {
    pub fn all(attributes: &'a [Attribute]) -> impl Iterator<Item = Self> {
        attributes.iter().filter_map(|stand_in| {
            let Role::WriteOnly { twin, .. } = stand_in.role else { return None };
            let version = attributes.iter().find(|it| it.name.strip_prefix(stand_in.name) == Some("_version"))?;
            let secret = attributes.iter().find(|it| it.name == twin)?;
            Some(Self { secret, stand_in: stand_in.name, version: version.name })
        })
    }

    pub fn used(attributes: &'a [Attribute], config: &'a Value) -> impl Iterator<Item = Self> {
        Self::all(attributes).filter(|it| !config.get(it.stand_in).is_null())
    }

    pub fn name(&self) -> &'static str {
        self.secret.name
    }

    /// Whether a state has a version for it, and so comes of a configuration that gives it write-only.
    pub fn has_version(&self, state: &Value) -> bool {
        !state.get(self.version).is_null()
    }

    /// Rewrites what Terraform asks as if the secret were an ordinary argument, which changes when its version does.
    pub fn substitute(&self, [config, prior, planned]: [&mut Value; 3], memory: &mut Memory) {
        let (name, secret) = (self.name(), config.get(self.stand_in).clone());
        let is_unchanged = match memory.sent_write_only.contains(name) {
            true => prior.get(self.version) == planned.get(self.version) || !self.has_version(planned),
            // An existing resource can't take another, so the configuration is believed where the state can't tell.
            false => self.secret.force_new && prior.get(name).is_null(),
        };
        if is_unchanged && !prior.is_null() {
            prior.set(name, secret.clone());
            memory.configured.within.insert(name.to_owned(), Marks { loose: true, ..Marks::default() });
        }
        config.set(self.stand_in, Value::Null);
        config.set(name, secret.clone());
        planned.set(name, secret);
    }

    /// Takes the secret out of what a write leaves.
    pub fn withdraw(&self, remote: &mut Value, marks: &mut Marks) {
        remote.set(self.name(), Value::Null);
        marks.within.remove(self.name());
    }

    /// Adds what follows from the version, which is all that a plan can see of the secret.
    pub fn amend(&self, plan: &mut Plan, config: &Value, prior: &Value, memory: &Memory) {
        let (was, is) = (prior.get(self.version), config.get(self.version));
        if self.secret.force_new && !was.is_null() && !is.is_null() && was != is && !memory.is_fresh_import() {
            plan.replace.push(self.version);
        }
        if plan.state == *prior && !memory.write_only.contains(self.name()) {
            let detail = format!("A plan can't see `{}`. Set or change `{}` to send it.", self.stand_in, self.version);
            let path = Path::default().attribute(self.stand_in);
            plan.diagnostics.push(Diagnostic::warning("The secret is not sent", detail).at(&path));
        }
    }
}
