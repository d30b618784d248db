//! A client's methods by the requests that they send, which is what stays the same from one version to the next.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use rustc_hash::FxHashMap;

use crate::azurerm::checkout::{HELPERS, is_sdk};
use crate::azurerm::golang::types::{Program, Selection, Signature, Symbol};
use crate::azurerm::sdk::{MODULE, Request, Sdk};
use crate::spec::model::Method;

/// What the SDK appends to an operation's name for the methods that see it through.
const ENDINGS: [&str; 5] = ["", "CallbackThenPoll", "ThenPoll", "CompleteMatchingPredicate", "Complete"];

static FIXED_PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"Path(?:: +|\()"([^"]+)""#).expect("valid"));
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{(\w+)\}").expect("valid"));

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Operation {
    pub client: Symbol,
    pub name: String,
    pub verb: Method,
    /// In lower case, with `%s` for each parameter.
    pub path: String,
    /// In the oldest SDK, which has no ID types: the names of those parameters.
    pub placeholders: Vec<String>,
    /// The name of its body's type.
    pub body: Option<String>,
}

pub struct Operations<'p> {
    pub program: &'p Program<'p>,
    pub sdk: &'p Sdk,
    packages: RefCell<FxHashMap<String, Rc<[Operation]>>>,
}

/// Whether a package is of azure-sdk-for-go or kermit, where one package has all the clients of a service.
pub fn is_legacy(package: &str) -> bool {
    is_sdk(package) && !package.contains("/go-azure-sdk/")
}

pub fn common_ids() -> String {
    format!("{HELPERS}commonids")
}

impl Operation {
    pub fn is_like(&self, other: &Self) -> bool {
        self.verb == other.verb && self.path == other.path && (!self.path.is_empty() || self.name == other.name)
    }

    /// `microsoft.cdn`.
    pub fn namespace(&self) -> Option<&str> {
        self.path.rsplit_once("/providers/")?.1.split('/').next()
    }
}

impl<'p> Operations<'p> {
    pub fn new(program: &'p Program<'p>, sdk: &'p Sdk) -> Self {
        Self { program, sdk, packages: RefCell::default() }
    }

    /// The operation that a selected method carries out, and the ending of the method's name.
    pub fn called(&self, selection: &Selection) -> Option<(Operation, &'static str)> {
        let Selection { owner, member, is_method: true, .. } = selection else { return None };
        let mut endings = ENDINGS.into_iter().filter(|_| is_sdk(&owner.package) && owner.name.ends_with("Client"));
        endings.find_map(|ending| Some((self.read(owner, member.name.strip_suffix(ending)?)?, ending)))
    }

    pub fn signature(&self, operation: &Operation, ending: &str) -> Option<Rc<Signature>> {
        self.program.method(&operation.client, &format!("{}{ending}", operation.name))
    }

    fn read(&self, client: &Symbol, name: &str) -> Option<Operation> {
        let builders = match is_legacy(&client.package) {
            true => vec![format!("{name}Preparer")],
            false => vec![name.to_owned(), format!("preparerFor{name}")],
        };
        let request = builders.iter().find_map(|builder| {
            let text = self.program.text(&client.package, &format!("{}.{builder}", client.name))?;
            let mut request = Request::read(text.split_once(&format!(") {builder}("))?.1);
            if let Some(found) = FIXED_PATH.captures(&text) {
                request.path = found[1].to_owned();
            }
            request.verb.is_some().then_some(request)
        })?;
        let id = request.id.as_deref().and_then(|id| match id.strip_prefix("commonids.") {
            Some(name) => self.id_format(&common_ids(), name),
            None => self.id_format(&client.package, id),
        });
        Some(Operation {
            client: client.clone(),
            name: name.to_owned(),
            verb: request.verb?,
            path: (id.unwrap_or_default() + &PLACEHOLDER.replace_all(&request.path, "%s")).to_lowercase(),
            placeholders: PLACEHOLDER.captures_iter(&request.path).map(|found| found[1].to_owned()).collect(),
            body: request.body.map(|body| body.to_string()),
        })
    }

    /// What an ID type prints, with `%s` for each field.
    pub fn id_format(&self, package: &str, name: &str) -> Option<String> {
        let text = self.program.text(package, &format!("{name}.ID"))?;
        Some(text.split_once("fmtString := \"")?.1.split('"').next()?.to_owned())
    }

    /// The ID types of a package.
    pub fn ids(&self, package: &str) -> Vec<Symbol> {
        let names = self.program.names(package, if package == common_ids() { "" } else { "id_" });
        let names = names.iter().filter_map(|name| name.strip_suffix(".ID"));
        names.map(|name| Symbol { package: package.into(), name: name.to_owned() }).collect()
    }

    /// All of one package of go-azure-sdk.
    pub fn of(&self, package: &str) -> Rc<[Operation]> {
        if let Some(known) = self.packages.borrow().get(package) {
            return known.clone();
        }
        let names = self.program.names(package, "method_");
        let methods = names.iter().filter_map(|name| name.split_once('.')).filter(|(owner, name)| {
            owner.ends_with("Client") && name.starts_with(char::is_uppercase) && !name.ends_with("ThenPoll")
        });
        let methods = methods.filter(|(owner, name)| {
            let plain = ENDINGS[1..].iter().find_map(|ending| name.strip_suffix(ending));
            plain.is_none_or(|plain| !names.contains(&format!("{owner}.{plain}")))
        });
        let read =
            |(owner, name): (&str, &str)| self.read(&Symbol { package: package.into(), name: owner.into() }, name);
        let all: Rc<[Operation]> = methods.filter_map(read).collect();
        self.packages.borrow_mut().insert(package.to_owned(), all.clone());
        all
    }

    /// The operation of a package that sends the same request, under the same name if there are several.
    pub fn like(&self, package: &str, old: &Operation) -> Option<Operation> {
        self.of(package).iter().filter(|new| new.is_like(old)).find_or_first(|new| new.name == old.name).cloned()
    }

    /// The import paths of a version's packages, from the name nearest to `group`. `folder` is `<service>/<version>`.
    pub fn packages(&self, folder: &str, group: &str) -> Vec<String> {
        let distance = |path: &String| strsim::levenshtein(&path[folder.len() + 1..], group);
        self.sdk.below(folder).into_iter().sorted_by_cached_key(distance).map(|it| format!("{MODULE}/{it}")).collect()
    }
}

/// The name of the package that go-azure-sdk has, or would have, for a client.
pub fn group_of(client: &Symbol) -> String {
    match is_legacy(&client.package) {
        true => client.name.trim_end_matches("Client").to_lowercase(),
        false => client.package.rsplit('/').next().unwrap_or_default().to_owned(),
    }
}
