//! The arguments of a key block.

use super::body::{Position, Walker, relative};
use super::draft::{Draft, Rank};
use super::keys::KeySite;
use super::{Attribute, KeyBlock, Presence, Role, Type, Validator, values};
use crate::knowledge::detect::{KeyForm, KeyIdentity, KeySwitch, VaultBy};
use crate::knowledge::{Extent, KeyRemoval, KeyVersion, Subject};
use crate::spec::model::{Property, PropertyPath, Shape};

impl Walker<'_> {
    /// The block of a key that the object at `host` has.
    pub(super) fn key_block(&mut self, site: &KeySite, host: &Position) -> Option<Attribute> {
        let bodies = self.bodies;
        let (main, base) = (site.key.form.main_path(), site.host.0.len());
        let key = bodies.written(main)?;
        let version = site.key.version.unwrap_or_else(|| self.implied_version(&site.key.form));
        let mut draft = Draft::default();
        draft
            .attributes
            .extend(self.standard_arguments(site, key, version).into_iter().map(|own| (Rank::Standard, own)));
        if let Some(position) = site.settings.as_ref().and_then(|settings| host.key_settings(bodies, settings)) {
            self.members(&position, &mut draft);
        }
        let mut kind = Type::Object(self.objects.share(draft.finish(None, "key", &[])));
        let mut validators = Vec::new();
        if let Some(list) = site.list().and_then(|list| bodies.written(&list)) {
            kind = Type::List(Box::new(kind));
            validators = values::validators(bodies.api, list.schema);
        }

        let mut along =
            (base + 1..=main.0.len()).filter_map(|end| bodies.written(&PropertyPath(main.0[..end].to_vec())));
        let reply = bodies.read.filter(|reply| !bodies.api[*reply].properties().is_empty());
        let unreturned = along.any(|property| property.secret || property.is_write_only())
            || reply.is_some_and(|reply| main.property(bodies.api, reply).is_none());
        let presence = if bodies.is_required(main, base) { Presence::Required } else { Presence::Optional };
        let presence = self.usage.presence(main, presence).filter(|set| *set != Presence::Computed).unwrap_or(presence);
        let mut attribute = Attribute {
            path: relative(site.list().as_ref().or(site.settings.as_ref()).unwrap_or(main), base),
            description: "A key in Key Vault or a managed HSM to encrypt with.".into(),
            validators,
            unreturned,
            ..Attribute::new(&site.name, kind, presence, key.origin.clone())
        };
        self.set_flags(&mut attribute, Subject { path: main, property: key, extent: Extent::Feature });
        self.usage.adjust(main, &mut attribute);
        let switch = |switch: &KeySwitch| KeySwitch { path: relative(&switch.path, base), ..switch.clone() };
        attribute.role = Role::Key(Box::new(KeyBlock {
            form: rebase(&site.key.form, base),
            switch: site.key.switch.as_ref().map(switch),
            identity: site.key.identity.as_ref().map(|identity| KeyIdentity {
                path: relative(&identity.path, base),
                by: identity.by,
                notation: identity.notation,
                selector: identity.selector.as_ref().map(switch),
            }),
            version,
            removal: site.key.removal.unwrap_or(if attribute.force_new {
                KeyRemoval::Replace
            } else {
                KeyRemoval::Disable
            }),
            needs: site.key.needs.clone(),
            // A companion exists for as long as replies show its key.
            companion: base == 0 && presence == Presence::Optional && !attribute.force_new && !attribute.unreturned,
        }));
        Some(attribute)
    }

    fn standard_arguments(&self, site: &KeySite, key: &Property, version: KeyVersion) -> Vec<Attribute> {
        let argument = |name, role, presence, path: &PropertyPath, description: &str| {
            let property = self.bodies.written(path).unwrap_or(key);
            Attribute {
                validators: if role == Role::KeyUrl { Vec::new() } else { vec![Validator::ResourceId] },
                role,
                path: relative(path, site.host.0.len()),
                description: description.into(),
                schema: Some(property.schema),
                ..Attribute::new(name, Type::String, presence, property.origin.clone())
            }
        };
        let description = match version {
            KeyVersion::Any => "The URL of the key, with or without a version.",
            KeyVersion::Required => "The URL of the key, with a version.",
            KeyVersion::Forbidden => "The URL of the key, without a version.",
        };
        let mut arguments = vec![argument(
            "key_vault_key_id",
            Role::KeyUrl,
            Presence::Required,
            site.key.form.main_path(),
            description,
        )];
        if let KeyForm::Split { vault, vault_by: VaultBy::ResourceId, .. } = &site.key.form {
            arguments.push(argument(
                "key_vault_id",
                Role::Field,
                Presence::Required,
                vault,
                "The ID of the key's vault.",
            ));
        }
        arguments.extend(site.key.identity.iter().map(|identity| {
            let description = "The ID of the user-assigned identity that reaches the key.";
            argument("user_assigned_identity_id", Role::KeyIdentity, Presence::Optional, &identity.path, description)
        }));
        arguments
    }

    fn implied_version(&self, form: &KeyForm) -> KeyVersion {
        let is_required =
            |property: &Property| property.required && matches!(self.bodies.api[property.schema].shape, Shape::String);
        match form {
            KeyForm::Split { version: None, .. } => KeyVersion::Forbidden,
            KeyForm::Split { version: Some(path), .. } if self.bodies.written(path).is_some_and(is_required) => {
                KeyVersion::Required
            }
            _ => KeyVersion::Any,
        }
    }
}

fn rebase(form: &KeyForm, base: usize) -> KeyForm {
    match form {
        KeyForm::Split { vault, vault_by, name, version } => KeyForm::Split {
            vault: relative(vault, base),
            vault_by: *vault_by,
            name: relative(name, base),
            version: version.as_ref().map(|version| relative(version, base)),
        },
        _ => KeyForm::Uri { url: relative(form.main_path(), base) },
    }
}
