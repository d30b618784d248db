//! Sets an attribute's flags from what is known of its property.

use super::body::Walker;
use super::{Attribute, Presence, Role, Type, identifiers};
use crate::knowledge::facts::Statement;
use crate::knowledge::{Basis, Claims, Subject};

impl Walker<'_> {
    /// `attribute.unreturned` comes in saying whether replies have no place for the property.
    pub(super) fn set_flags(&mut self, attribute: &mut Attribute, subject: Subject) {
        if !self.sets_flags {
            return;
        }
        let (known, is_argument) = (self.known, attribute.presence != Presence::Computed);
        // Only an override says such things of what is never sent.
        let if_sent = |mut claims: Claims| {
            claims.0.retain(|claim| is_argument || claim.basis == Basis::Override);
            claims
        };
        let create_only = if_sent(known.create_only(subject));
        // Earlier releases believed every mark, so a project may well contradict one.
        let contradicts_mark =
            create_only.split_override().is_some_and(|(own, _)| !own.holds()) && known.is_within_mark(subject.path);
        attribute.force_new = self.decide("force_new", create_only, contradicts_mark);
        attribute.sensitive = self.decide("sensitive", known.secret(subject), false);
        if !matches!(attribute.role, Role::Identity(_)) {
            attribute.unreturned =
                self.decide("unreturned", if_sent(known.unreturned(subject, attribute.unreturned)), false);
        }
        self.findings.record(known.rewritten(subject));
        self.findings.record(if_sent(known.filled(subject)));
        if let (Type::List(item), Role::Field) = (&attribute.kind, &attribute.role)
            && let Type::Object(item) = **item
        {
            attribute.shared = self.decide("shared", if_sent(known.shared(subject)), false);
            let mut keys = known.list_key(subject);
            keys.0.retain(|claim| match &claim.statement {
                Statement::ListKey(paths) => identifiers::addresses(&self.objects, item, paths).is_some_and(|found| {
                    if attribute.identified_by.is_empty() {
                        attribute.identified_by = found;
                    }
                    true
                }),
                _ => false,
            });
            self.findings.record(keys);
        }
    }

    /// An override is needless only if it repeats what the spec states outright, or denies what nothing claims.
    fn decide(&mut self, key: &'static str, claims: Claims, is_needed: bool) -> bool {
        if let Some((own, others)) = claims.split_override() {
            let is_needless = match others.first() {
                Some(next) => own.holds() && next.holds() && matches!(next.basis, Basis::Mark | Basis::Platform(_)),
                None => !own.holds(),
            };
            self.usage.note_effect(&own.path, key, is_needed || !is_needless);
        }
        let holds = claims.holds();
        self.findings.record(claims);
        holds
    }
}
