//! The arguments that a PATCH can change.
//!
//! A PATCH merges, and the SDK can't send a null. So it serves only for values that it replaces as a whole.

use super::kinds::fits;
use super::{Block, Field, Kind};
use crate::azurerm::sdk::{Call, GoType, Hop, Models, leaf, parents};
use crate::plan::ResourcePlan;

pub struct Patch<'a> {
    pub call: &'a Call,
    pub model: &'a GoType,
    /// Those arguments, with their routes into `model`.
    pub body: Block,
    /// No change is left for the PUT.
    pub is_enough: bool,
}

impl<'a> Patch<'a> {
    pub(super) fn new(plan: &ResourcePlan, models: &Models, call: &'a Call, body: &Block) -> Option<Self> {
        let model = call.body.as_ref().filter(|model| !model.is_pointer())?;
        let properties = models.fields(model)?.values().find(|hop| hop.is_properties());
        let is_sparse = |go_type| {
            models.always_sent(go_type).all(|(_, hop)| Some(hop) == properties && models.fields(&hop.go_type).is_some())
        };
        if !is_sparse(model) || properties.is_some_and(|hop| !is_sparse(&hop.go_type)) {
            return None;
        }
        let changeable = || body.arguments().filter(|field| !field.attribute.force_new);
        let taken =
            changeable().filter(|field| plan.patchable.iter().any(|path| field.attribute.path.starts_with(path)));
        let fields: Vec<_> = taken.filter_map(|field| rerouted(models, model, field)).collect();
        let is_enough = fields.len() == changeable().count() && !fields.iter().any(Field::can_be_cleared);
        (!fields.is_empty()).then(|| Self { call, model, body: Block { fields, ..Block::default() }, is_enough })
    }
}

fn rerouted(models: &Models, holder: &GoType, field: &Field) -> Option<Field> {
    let route = models.route(holder, &field.attribute.path.0).filter(|route| !route.is_empty())?;
    let sends_only =
        |go_type: &GoType, written: &[&Hop]| models.always_sent(go_type).all(|(_, hop)| written.contains(&hop));
    if !parents(&route).iter().zip(&route[1..]).all(|(outer, inner)| sends_only(&outer.go_type, &[inner])) {
        return None;
    }
    let go_type = leaf(&route);
    let kind = match &field.kind {
        Kind::Block(block) if block.repeated => {
            let is_same = block.shared_by.is_none() && go_type.value() == leaf(field.write.as_ref()?).value();
            is_same.then(|| field.kind.clone())?
        }
        Kind::Block(block) => {
            let is_plain = |inner: &&Field| inner.block().is_none() && !inner.can_be_cleared();
            let inner = block.arguments().map(|inner| rerouted(models, go_type, Some(inner).filter(is_plain)?));
            let fields = inner.collect::<Option<Vec<_>>>()?;
            let written: Vec<_> = fields.iter().filter_map(|inner| inner.write.as_ref()?.first()).collect();
            sends_only(go_type, &written).then_some(())?;
            Kind::Block(Box::new(Block { fields, ..(**block).clone() }))
        }
        // Resource Manager has a PATCH replace the tags, though it merges any other map.
        Kind::Map(_) if field.attribute.path.to_string() != "tags" => return None,
        Kind::Json | Kind::Identity(_) | Kind::Key(..) => return None,
        plain => fits(models, plain, go_type).then(|| plain.clone())?,
    };
    Some(Field { kind, write: Some(route), ..field.clone() })
}
