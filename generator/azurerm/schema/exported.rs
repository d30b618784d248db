//! A resource's schema as its data source has it.

use super::{Block, Field, Kind};
use crate::plan::Presence;

impl Block {
    /// All that replies tell, read-only. In Go names, `to` takes the place of the prefix `from`.
    pub fn exported(&self, from: &str, to: &str) -> Self {
        let name = self.name.replacen(from, to, 1);
        let mut fields: Vec<_> = self.fields.iter().filter_map(|field| field.exported(from, to)).collect();
        fields
            .sort_by_cached_key(|field| (field.name() != "location", field.name() == "tags", field.name().to_owned()));
        Self {
            model: format!("{name}Model"),
            name,
            fields,
            repeated: self.repeated,
            reply: self.reply.clone(),
            ..Self::default()
        }
    }
}

impl Field {
    fn exported(&self, from: &str, to: &str) -> Option<Self> {
        self.read.as_ref()?;
        let mut field = Self { write: None, ..self.clone() };
        (field.attribute.presence, field.attribute.force_new) = (Presence::Computed, false);
        match &mut field.kind {
            Kind::Block(block) | Kind::Key(block, _) => {
                **block = Some(block.exported(from, to)).filter(|block| !block.fields.is_empty())?;
            }
            Kind::Identity(identity) => {
                identity.name = identity.name.replacen(from, to, 1);
                (identity.request, identity.model) = (None, identity.helper.offers);
            }
            _ => {}
        }
        Some(field)
    }
}
