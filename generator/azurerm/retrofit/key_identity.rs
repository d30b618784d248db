//! Adds the argument that picks a key's identity, beside a key that the resource already has.

use itertools::Itertools;

use super::blocks::add_entry;
use super::edits::Edits;
use super::flattening::{self, Place};
use super::holder::{self, Holder};
use super::offer::Offer;
use super::parts::returns_error;
use super::requests::{self, Cargo};
use super::ways::Ways;
use super::{Added, Attempt, Change, Fragment, Refusal, calls, outputs, receiving, sending};
use crate::azurerm::audit::key_arguments;
use crate::azurerm::checkout::Attribute;
use crate::azurerm::emit::code::key::{expand_identity, flatten_identity};
use crate::azurerm::emit::code::{fail, model, schema};
use crate::azurerm::golang::ast::*;
use crate::azurerm::sdk::GoType;
use crate::plan::{self, Role};
use crate::spec::model::Method;

pub fn add(attempt: &mut Attempt, offer: &Offer, key: &plan::Attribute) -> Result<Change, Refusal> {
    let (job, choices) = (attempt.job, attempt.choices);
    let keys = key_arguments(&job.resource.schema);
    let (beside, _) = *keys.first().ok_or(Refusal::NoKey)?;
    let [request, reply] = job.roots()?;
    let key = offer.field(job, &job.name, key, [Some(&request), Some(&reply)])?;
    let field = key.block().and_then(|block| block.with_role(&Role::KeyIdentity)).cloned();
    let (key, mut field) = key.key().zip(field).ok_or_else(|| Refusal::NoKeyIdentity(request.clone()))?;
    if let Some(name) = &choices.name {
        (field.attribute.name, field.go_name) =
            (name.clone(), heck::ToUpperCamelCase::to_upper_camel_case(name.as_str()));
    }
    let root = job.parts.root(job);
    let outer = block_of(&job.resource.schema, &keys)?;
    let block = root.clone().descend(job, outer.as_slice()).filter(|block| block.is_single() && !block.maps.is_empty());
    let block = block.ok_or_else(|| Refusal::NoBlock(outer.unwrap_or_default().to_owned()))?;
    let (address, package) = (block.change_key(field.name()), job.package(block.maps[0].source));

    let name = format!("{}KeyIdentity", job.name.trim_end_matches("Key"));
    let layout = |model: &GoType| {
        key.identity_layout(job.models, &field, model).ok_or_else(|| Refusal::NoKeyIdentity(model.clone()))
    };
    let package_of = |id| job.package_of(id, block.maps[0].source);
    let expand = |model: &GoType, id, is_checked| {
        let name = if *model == request && id == job.create.package { name.clone() } else { format!("{name}Update") };
        Ok::<_, Refusal>(expand_identity(&package_of(id), &name, (key, &field), &layout(model)?, is_checked))
    };
    let flatten = flatten_identity(&package_of(job.get()?.operation.package), &name, (key, &field), &layout(&reply)?);
    attempt.fragments = vec![
        Fragment::new("in the schema, beside the key", schema::entry(&package, &field, None)),
        Fragment::new(
            "at the end of the file, to call once the key is in the request, and in read",
            Code::paragraphs([expand(&request, job.create.package, false)?, flatten.clone()]),
        ),
    ];

    let names = key.request.main.iter().map(|hop| hop.name.clone()).collect();
    let is_force_new = choices.force_new == Some(true) || (beside.force_new && choices.force_new.is_none());
    let cargo =
        Cargo { key: address.clone(), names, is_unread: false, is_force_new, fits: &|model| layout(model).is_ok() };
    let (updated, fixed) = requests::updated(job, &job.parts, &cargo)?;
    let carriers = requests::merge(requests::created(job, &job.parts, &cargo)?, updated);
    let mut notes =
        vec!["on Azure, the test's identity has to be assigned to the resource and granted the key".to_owned()];
    if let Some(fixed) = fixed.filter(|_| !is_force_new) {
        if choices.force_new == Some(false) {
            return Err(Refusal::CannotUpdate(field.name().to_owned(), fixed));
        }
        notes.push(format!("`{}` is ForceNew, since {fixed}", field.name()));
    }
    let mut edits = Edits::default();
    // Only a body that Azure has returned is sure to list the resource's identities.
    let is_checked = carriers.iter().all(|carrier| carrier.write.returns_the_reply());
    for carrier in &carriers {
        let (write, at) = (&carrier.write, carrier.write.statement);
        if write.verb == Method::Patch && outer.is_none() {
            return Err(Refusal::PatchMayLackKey(at.line()));
        }
        let data =
            holder::data(at.node).filter(|_| returns_error(at.node)).ok_or_else(|| Refusal::Signature(at.line()))?;
        let expand = expand(&write.model, write.package, is_checked)?;
        let call =
            call!(expand.name.as_str(), holder::get(&data, &address).assert(Type::named("string")), write.pointer());
        let statement =
            if expand.fails { if_err(call, fail(None, "expanding", field.name())) } else { Stmt::Expr(call) };
        sending::insert(carrier, &address, statement.into(), &mut edits);
        edits.declare(at.source, expand.into());
    }

    let ways = Ways::find(job, &reply, &[], &|_| false);
    let read =
        flattening::find(job, &outputs::find(job, &job.parts, &root), &ways, true, flattening::Need::Errors).pop();
    let read = read.ok_or(Refusal::UnclearRead(String::new()))?;
    let (Place::After(state) | Place::Before(state)) = &read.place else {
        return Err(Refusal::UnclearRead(String::new()));
    };
    let variable = read.statement.free_name("keyIdentity");
    let typed = block.model.as_ref().filter(|_| matches!(state, Holder::Model(_)));
    let store = match (state, outer) {
        (_, None) => state.store(&field, var(&variable), true),
        (Holder::Model(state), Some(outer)) => {
            let member = root.model.as_ref().and_then(|model| model.member(outer)).filter(|_| typed.is_some());
            let blocks = state.dot(member.ok_or_else(|| Refusal::NoBlock(outer.to_owned()))?.name);
            for_range(&["i"], &blocks, assign(blocks.at("i").dot(&field.go_name), var(&variable)))
        }
        (Holder::Data(data, _) | Holder::Map(data), Some(outer)) => {
            let (blocks, first) = (var("blocks"), var("blocks").at(0));
            let store = assign(first.assert(Type::any().map()).at(string(field.name())), var(&variable));
            let set = if_err(call!(data.dot("Set"), string(outer), &blocks), fail(None, "setting", outer));
            let held = define(&["blocks"], holder::get(data, outer).assert(Type::any().slice()));
            if_let(held, blocks.has_items().and(first.is_not("nil")), code![store, set])
        }
    };
    let statements = |reply: &Expr| {
        code![
            Code::checked(&variable, call!(flatten.name.as_str(), reply), fail(None, "flattening", field.name())),
            store.clone()
        ]
    };
    receiving::with_reply(&read, statements, &mut edits);
    edits.declare(read.statement.source, flatten.clone().into());

    let places = carriers
        .iter()
        .map(|it| it.write.statement)
        .chain(block.maps.iter().copied())
        .chain(typed.map(|it| it.definition));
    if let Some(other) = calls::users(job, places).iter().find(|other| !other.is(&job.parts)) {
        return Err(Refusal::SharedCode(other.name.to_owned()));
    }
    let mut field = field.clone();
    field.attribute.force_new = is_force_new || fixed.is_some();
    typed.map(|typed| typed.add_field(&model::field(&field), &mut edits)).transpose()?;
    for map in &block.maps {
        add_entry(*map, field.name(), false, &schema::entry(&package, &field, None), &mut edits);
    }
    let added =
        Added::KeyIdentity { field: Box::new(field), block: outer.map(str::to_owned), beside: beside.name.clone() };
    Ok(Change::of_resource(job, edits.finish(job)?, notes, added))
}

/// The block that has the keys, or `None` if they are at the top of the schema.
fn block_of<'a>(schema: &'a [Attribute], keys: &[(&Attribute, &[Attribute])]) -> Result<Option<&'a str>, Refusal> {
    let siblings = keys.iter().map(|(_, siblings)| siblings.as_ptr()).all_equal_value();
    let siblings = siblings.map_err(|_| Refusal::SeveralKeyBlocks)?;
    match schema.iter().find(|outer| outer.children.as_ptr() == siblings) {
        None if siblings != schema.as_ptr() => Err(Refusal::NestedKey),
        block => Ok(block.map(|block| block.name.as_str())),
    }
}
