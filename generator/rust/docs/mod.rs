//! A resource's pages in the Terraform Registry's layout, and its example.

mod example;
mod markdown;
mod schema;

use askama::Template;
use itertools::Itertools;
use miette::Result;

pub use self::example::Catalog;
use self::example::Example;
use self::markdown::{code, listed, sentence};
use self::schema::{Section, section, sections};
use super::{Subject, render};
use crate::files::{File, HEADER};
use crate::plan::example::hcl::{self, Body};
use crate::plan::example::{Examples, State, invent};
use crate::plan::{ActionPlan, Attribute, KeyBlock, Object, Presence, ResourcePlan, Role, Type};
use crate::spec::read::Specs;

/// The page of a resource, a companion, a data source or an action.
#[derive(Template)]
#[template(path = "rust/page.md")]
struct Page<'a> {
    name: &'a str,
    kind: &'a str,
    provider: &'a str,
    service: &'a str,
    paragraphs: Vec<String>,
    example: String,
    sections: Vec<Section>,
    import: Option<String>,
}

pub fn files(subject: &Subject, catalog: &Catalog) -> Result<Vec<File>> {
    let (plan, name) = (subject.plan, &subject.terraform_type);
    let example = Example::new(subject.provider, catalog).of_resource(subject);
    let mut files = vec![
        File::generated(format!("examples/resources/{name}/resource.tf"), format!("# {HEADER}\n\n{example}\n")),
        File::generated(format!("docs/resources/{}.md", plan.name), resource_page(subject, example)?),
        File::generated(format!("docs/data-sources/{}.md", plan.name), data_source_page(subject)?),
    ];
    for (attribute, block) in plan.keys().filter(|(_, block)| block.companion) {
        let path = format!("docs/resources/{}_{}.md", plan.name, attribute.name);
        files.push(File::generated(path, companion_page(subject, attribute, block)?));
    }
    Ok(files)
}

impl<'a> Page<'a> {
    fn new(subject: &'a Subject, name: &'a str, kind: &'a str, example: String) -> Self {
        let (provider, service) = (subject.provider, subject.plan.service.as_str());
        // A quoted string never spans lines, so nothing in the example can close the fence around it.
        Self { name, kind, provider, service, paragraphs: Vec::new(), example, sections: Vec::new(), import: None }
    }
}

fn resource_page(subject: &Subject, example: String) -> Result<String> {
    let plan = subject.plan;
    let mut page = Page::new(subject, &subject.terraform_type, "Resource", example);
    page.paragraphs.extend(sentence(&plan.description));
    let [type_name, version] = [plan.type_name.as_str(), plan.api_version().as_str()].map(code);
    page.paragraphs.push(format!("Manages {type_name} through API version {version}."));
    page.paragraphs.extend(lifecycle(plan).map(str::to_owned));
    page.paragraphs.extend(plan.keys().filter_map(|(_, block)| key_needs(block)).unique());
    page.paragraphs.extend(timeouts(plan).into_iter().chain(counterparts(plan)));
    page.paragraphs.extend(actions(subject));
    page.sections = sections(plan);
    page.import = Some(import(subject, &subject.terraform_type));
    render(&page)
}

/// Where creating or destroying it does something else than the words suggest.
fn lifecycle(plan: &ResourcePlan) -> Option<&'static str> {
    Some(match (plan.setting, plan.operations.delete.is_some()) {
        (true, true) => {
            "This is a setting, which may exist as soon as its parent does. Creating it takes over one that looks \
             untouched; import any other. Destroying it deletes it, which puts back Azure's default."
        }
        (true, false) => {
            "This is a setting, which exists as soon as its parent does. Creating it takes it over. Destroying it \
             writes back the values that it found, but never removes or restores a key."
        }
        (false, false) => "The API cannot delete it, so destroying it only removes it from the state.",
        (false, true) if plan.container => {
            "Azure deletes everything in it along with it. Destroying or replacing it is therefore refused while it \
             holds any resource, unless the provider sets `prevent_deletion_if_contains_resources = false`."
        }
        (false, true) => return None,
    })
}

/// What the service asks of a key's vault and identity.
fn key_needs(KeyBlock { needs, .. }: &KeyBlock) -> Option<String> {
    let identity = if needs.user_assigned_identity { "a user-assigned identity" } else { "an identity" };
    let role = needs.role().map(|role| format!(" with the role {role}")).unwrap_or_default();
    let vault = if needs.purge_protection { ", and a vault with purge protection" } else { "" };
    let verb = needs.page.as_ref().map_or("needs".to_owned(), |page| format!("[needs]({page})"));
    let is_known = needs.user_assigned_identity || needs.purge_protection || !role.is_empty();
    is_known.then(|| format!("A customer-managed key {verb} {identity}{role}{vault}."))
}

fn timeouts(plan: &ResourcePlan) -> Option<String> {
    let longer = super::resource::longer_timeouts(plan.timeouts)
        .map(|(operation, minutes)| format!("`{operation}` {minutes} minutes"));
    Some(longer.format(", ").to_string())
        .filter(|list| !list.is_empty())
        .map(|list| format!("Its default timeouts are longer than usual: {list}."))
}

fn counterparts(plan: &ResourcePlan) -> Option<String> {
    let names = plan.winning_claims("name").map(|claim| claim.statement.value()).sorted().dedup().collect_vec();
    (!names.is_empty()).then(|| format!("In terraform-provider-azurerm, see {}.", listed(&names)))
}

fn actions(subject: &Subject) -> Option<String> {
    let names = subject.actions.iter().map(|action| &action.plan.name);
    let links =
        names.map(|name| format!("[`{}_{name}`](../ephemeral-resources/{name}.md)", subject.provider)).join(", ");
    (!links.is_empty()).then(|| format!("These read more of it, as ephemeral resources or data sources: {links}."))
}

/// One for the ephemeral resource, and one for the data source.
pub fn action_pages(subject: &Subject, action: &ActionPlan, specs: &Specs) -> Result<Vec<File>> {
    let (plan, parent) = (&action.plan, &subject.terraform_type);
    let (name, instance) = (format!("{}_{}", subject.provider, plan.name), Examples::load(plan, specs).plainest(plan));
    let mut state: State = instance.state.into_iter().chain(instance.id.arguments(plan)).collect();
    state.remove("parent_id");
    let stored = format!(
        "The results are stored in the state. The [ephemeral resource](../ephemeral-resources/{}.md) keeps them out.",
        plan.name
    );
    let forms = [
        ("ephemeral-resources", "Ephemeral Resource", "ephemeral", "The results are in no state and no plan."),
        ("data-sources", "Data Source", "data", &stored),
    ];
    let pages = forms.into_iter().map(|(folder, kind, keyword, storage)| {
        let example = alone(subject, plan, state.clone(), |state| {
            let mut body = Body::of(plan, state);
            body.arguments.insert(0, ("parent_id".to_owned(), format!("{parent}.example.id")));
            body.declare(keyword, &name, "example")
        });
        let mut page = Page::new(subject, &name, kind, example);
        page.paragraphs.extend(sentence(&plan.description));
        let link = format!("[`{parent}`](../resources/{}.md)", subject.plan.name);
        page.paragraphs.push(format!("Calls {} of an existing {link}. {storage}", code(&plan.id.own[1..])));
        page.sections = sections(plan);
        Ok(File::generated(format!("docs/{folder}/{}.md", plan.name), render(&page)?))
    });
    pages.collect()
}

/// An example that declares no other resource.
fn alone(subject: &Subject, plan: &ResourcePlan, state: State, write: impl FnOnce(&State) -> String) -> String {
    Example::new(subject.provider, &Catalog::new()).of_block(plan, state, write)
}

fn data_source_page(subject: &Subject) -> Result<String> {
    let (plan, name) = (subject.plan, &subject.terraform_type);
    let declare = |state: &State| Body::of(plan, state).declare("data", name, "example");
    let example = alone(subject, plan, subject.plain.id.arguments(plan), declare);
    let mut page = Page::new(subject, name, "Data Source", example);
    let link = format!("[`{name}`](../resources/{}.md)", plan.name);
    page.paragraphs.push(format!("Reads an existing {link}, and exports all of its arguments and attributes."));
    page.paragraphs.extend(listing(subject));
    let parts = plan.root().attributes.iter().filter(|attribute| attribute.role == Role::IdPart);
    let parts = parts.map(|part| Attribute { force_new: false, ..part.clone() });
    page.sections.push(section(plan, None, &Object { attributes: parts.collect(), ..Object::default() }));
    render(&page)
}

fn listing(Subject { plan, terraform_type: name, actions, .. }: &Subject) -> Option<String> {
    let list = if actions.iter().any(|action| action.suffix == "list") { "list_all" } else { "list" };
    let (paths, parts) = (plan.lists(), plan.root().attributes.iter().filter(|part| part.role == Role::IdPart));
    let arguments = parts.filter(|part| part.name != "name").map(|part| {
        let is_in = |path: &String| path.contains(&format!("{{{}}}", part.name));
        let is_needed = !is_in(&plan.id.own) || paths.iter().all(is_in);
        format!("`{}`{}", part.name, if is_needed { "" } else { " (optional)" })
    });
    let arguments = Some(arguments.format(", ").to_string()).filter(|list| !list.is_empty());
    (!paths.is_empty()).then(|| {
        format!(
            "The data source `{name}_{list}` finds them all, and exports their `ids` and, without secrets, their \
             `values`. For `terraform query`, there is `list \"{name}\"`. Both take {}.",
            arguments.as_deref().unwrap_or("no argument")
        )
    })
}

fn companion_page(subject: &Subject, attribute: &Attribute, block: &KeyBlock) -> Result<String> {
    let (plan, parent) = (subject.plan, &subject.terraform_type);
    let name = format!("{parent}_{}", attribute.name);
    let url = invent::key_urls(block).into_iter().next().unwrap_or_default();
    let state = State::from_iter([(attribute.name.clone(), invent::key(plan, attribute, &url, false))]);
    let example = alone(subject, plan, state, |state| {
        let mut body = Body::of(plan, state).blocks.pop().unwrap_or_default().1;
        body.arguments.insert(0, ("parent_id".to_owned(), format!("{parent}.example.id")));
        body.declare("resource", &name, "example")
    });

    let mut page = Page::new(subject, &name, "Resource", example);
    let takes_system = plan.identity().is_some_and(|(_, block)| block.detected.model.offers_system())
        && !block.needs.user_assigned_identity;
    let why = if takes_system {
        "A system-assigned identity can be granted the key only after its resource exists, so create"
    } else {
        "Create"
    };
    page.paragraphs.push(format!(
        "Sets the `{}` of an existing [`{parent}`]({}.md). {why} that resource without the block, grant the role, \
         then create this.",
        attribute.name, plan.name
    ));
    page.paragraphs.extend(key_needs(block));
    let mut object = attribute.kind.object().map(|id| plan[id].clone()).unwrap_or_default();
    let parent_id = Attribute::new("parent_id", Type::String, Presence::Required, attribute.origin.clone());
    let description = format!("The ID of the `{parent}`.").into();
    object.attributes.insert(0, Attribute { description, force_new: true, ..parent_id });
    page.sections.push(section(plan, None, &object));
    page.import = Some(import(subject, &name));
    render(&page)
}

fn import(subject: &Subject, name: &str) -> String {
    hcl::import(&format!("{name}.example"), &subject.plain.id.whole(subject.plan))
}
