//! Where a type is a union, a hand-written resource manages one variant of it, and so does its data source.

use itertools::Itertools;

use crate::azurerm::retrofit::job::Job;
use crate::azurerm::retrofit::parts::Phase;
use crate::azurerm::sdk::{GoType, Hop, Models};

const PROPERTIES: &str = "properties";

pub struct Variant {
    /// The reply's `properties`, with the variant as its type. `None` if the reply itself is the union.
    pub holder: Option<Hop>,
    pub go_type: GoType,
    /// The SDK's, with the variant in the holder's place.
    pub models: Models,
}

impl Variant {
    /// The only one that the create builds.
    pub fn find(job: &Job, reply: &GoType) -> Option<Self> {
        let holder = job.models.structs.get(reply.local()?).and_then(|fields| fields.get(PROPERTIES));
        let holder = holder.filter(|_| !job.models.is_union(reply));
        let variants = job.sdk.variants(holder.map_or(reply, |hop| &hop.go_type).local()?);
        let code = job.parts.reach(job, Phase::Create).iter().flat_map(|reached| reached.function.descendants());
        let literals = code.filter(|it| it.node.is("composite_literal")).filter_map(|it| it.node.field("type"));
        let names = literals.filter_map(|it| it.text().rsplit('.').next());
        let built = names.filter(|name| variants.iter().any(|it| it == name)).unique().exactly_one().ok()?;
        let go_type = GoType::parse(built);
        let holder = holder.map(|hop| Hop { go_type: go_type.clone(), ..hop.clone() });
        let mut models = job.models.clone();
        if let Some(holder) = &holder {
            models.structs.get_mut(reply.local()?)?.insert(PROPERTIES.to_owned(), holder.clone());
        }
        Some(Self { holder, go_type, models })
    }
}
