//! Which of a service's functions lead to which.

use super::job::Job;
use super::parts::Parts;
use super::service::Spot;
use crate::azurerm::checkout::Style;
use crate::azurerm::golang::Node;

/// Both above what the provider's resources need. They stop recursive and exponential code.
const MAX_DEPTH: usize = 8;
const MAX_WAYS: usize = 12;

/// The methods that the provider calls on a typed resource.
const INTERFACE: [&str; 8] = ["Arguments", "Attributes", "Create", "Read", "Update", "Delete", "ModelObject", "Schema"];

/// A function, and one way to it.
pub struct Reached<'a> {
    pub function: Spot<'a>,
    /// The calls on the way, from the outermost on.
    pub via: Vec<Spot<'a>>,
}

/// `start`, and all that it calls or hands on, but for the functions in `avoided`.
pub fn reach<'a>(job: &Job<'a>, start: Spot<'a>, avoided: &[Spot<'a>]) -> Vec<Reached<'a>> {
    let mut reached = vec![Reached { function: start, via: Vec::new() }];
    let mut next = 0;
    while let Some(Reached { function, via }) = reached.get(next) {
        let (function, via) = (*function, via.clone());
        next += 1;
        for call in function.descendants().filter(|_| via.len() < MAX_DEPTH) {
            let handed_on = call.node.entry().filter(|(key, _)| key.text() == "Func").map(|(_, value)| value);
            let named = call.node.is("call_expression").then(|| call.node.field("function")).flatten().or(handed_on);
            let Some(callee) = named.and_then(|named| job.callee(call.to(named))) else { continue };
            let is_open = callee == function || via.iter().any(|outer| callee.holds(*outer));
            if !is_open
                && !avoided.contains(&callee)
                && reached.iter().filter(|it| it.function == callee).count() < MAX_WAYS
            {
                reached.push(Reached { function: callee, via: via.iter().copied().chain([call]).collect() });
            }
        }
    }
    reached
}

/// The resources and the data sources of any service that use `places`, which lie in functions or in types.
pub fn users<'a>(job: &Job<'a>, places: impl IntoIterator<Item = Spot<'a>>) -> Vec<Parts<'a>> {
    let (mut users, mut seen, mut pending) = (Vec::new(), Vec::new(), Vec::from_iter(places));
    let mut add = |owner: Parts<'a>| {
        if !users.iter().any(|other| owner.is(other)) {
            users.push(owner);
        }
    };
    while let Some(place) = pending.pop() {
        let declared =
            place.node.ancestors().find(|node| node.is("type_spec")).map_or(place.declaration(), |it| place.to(it));
        let Some(name) = declared.node.field("name").map(Node::text).filter(|_| !seen.contains(&declared)) else {
            continue;
        };
        seen.push(declared);
        let folder = declared.source.folder();
        let receiver =
            declared.node.field("receiver").and_then(|list| list.descendants().find(|it| it.is("type_identifier")));
        if let Some(receiver) = receiver.filter(|_| INTERFACE.contains(&name)) {
            match typed_owner(job, folder, receiver.text()) {
                Some(owner) => add(owner),
                // It may be embedded in resources.
                None => pending.extend(job.service.definition(folder, receiver.text())),
            }
            continue;
        }
        if let Some(owner) = declared.node.is("type_spec").then(|| typed_owner(job, folder, name)).flatten() {
            add(owner);
            continue;
        }
        for mention in job.service.mentions(folder, name) {
            let whole =
                mention.node.parent().filter(|parent| parent.is("selector_expression") || parent.is("qualified_type"));
            let whole = mention.to(whole.unwrap_or(mention.node));
            let meant = match declared.node.is("type_spec") {
                true => job.written_type(whole).and_then(|named| job.definition(&named)),
                false => job.callee(whole),
            };
            if meant.is_some_and(|meant| declared.holds(meant)) {
                match registered(mention) {
                    Some(owner) => add(owner),
                    None => pending.push(mention),
                }
            }
        }
    }
    users
}

/// The data source with the resource's name, if the service has one.
pub fn data_source<'a>(job: &Job<'a>) -> Option<Parts<'a>> {
    let quoted = format!("\"{}\"", job.resource.name);
    let functions =
        job.service.mentioning(&quoted).flat_map(|(source, file)| file.functions().map(move |it| (source, it)));
    let mut owners =
        functions.filter(|(_, function)| function.node.text().contains(&quoted)).flat_map(|(source, function)| {
            match function.name {
                "ResourceType" => Vec::from_iter(
                    function.receiver_type().and_then(|receiver| typed_owner(job, source.folder(), receiver)),
                ),
                "SupportedDataSources" => {
                    Spot { source, node: function.node }.descendants().filter_map(registered).collect()
                }
                _ => Vec::new(),
            }
        });
    owners.find(|owner| owner.is_data_source && owner.name == job.resource.name)
}

fn typed_owner<'a>(job: &Job<'a>, folder: &'a str, type_name: &'a str) -> Option<Parts<'a>> {
    let (source, method) = job.service.function(folder, Some(type_name), "ResourceType")?;
    let returned = method.statements().pop()?.children().next()?.children().next()?;
    let constant = || source.file()?.values().find(|(name, ..)| *name == returned.text())?.2.string();
    let name = returned.string().or_else(constant).unwrap_or(type_name);
    let creates = job.method(&super::typing::Ty::Own(folder, type_name), "Create").is_some();
    Some(Parts::new(name, folder, Style::Typed { type_name: type_name.to_owned() }, !creates))
}

/// The untyped resource or data source whose function a registration calls here.
fn registered<'a>(function: Spot<'a>) -> Option<Parts<'a>> {
    let call = function.node.parent().filter(|call| function.node.is("identifier") && call.is("call_expression"))?;
    let list = function.declaration().node.field("name")?.text();
    let holder = call.ancestors().find(|node| node.is("keyed_element") || node.is("assignment_statement"))?;
    let name = holder.descendants().find_map(Node::string).filter(|_| list.starts_with("Supported"))?;
    let style = Style::Untyped { function: function.node.text().to_owned() };
    Some(Parts::new(name, function.source.folder(), style, list == "SupportedDataSources"))
}
