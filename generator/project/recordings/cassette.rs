//! The cassettes of vcrpy, which the Azure CLI's tests record, and of go-vcr, which Azure Service Operator's do.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::GzDecoder;
use miette::{IntoDiagnostic, Result, WrapErr};
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::{Episode, Role, Step};
use crate::files::text::Text;
use crate::spec::model::{ApiVersion, TypeName};

const POLLING: [&str; 2] = ["azure-asyncoperation", "location"];

#[derive(Deserialize)]
struct Cassette {
    /// Other YAML files lie among the cassettes of a repository.
    #[serde(default)]
    interactions: Vec<Interaction>,
}

#[derive(Deserialize)]
struct Interaction {
    request: Request,
    response: Response,
}

#[derive(Deserialize)]
struct Request {
    method: String,
    #[serde(alias = "uri")]
    url: String,
    body: Option<String>,
}

#[derive(Deserialize)]
struct Response {
    status: Status,
    /// go-vcr's.
    code: Option<u16>,
    #[serde(default)]
    headers: BTreeMap<String, Vec<String>>,
    body: Option<Body>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Status {
    Vcrpy { code: u16 },
    GoVcr(serde::de::IgnoredAny),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Body {
    Vcrpy { string: Option<String> },
    GoVcr(String),
}

/// `name` stands for the cassette in the IDs of its episodes.
pub fn read(file: &Path, name: &str) -> Result<Vec<Episode>> {
    let cassette: Cassette = serde_norway::from_str(&Text::read(file)?.unwrap_or_default().plain).into_diagnostic()?;
    let mut episodes: Vec<Episode> = Vec::new();
    // By the path of a resource or of a polling URL, its episode and what a GET there is.
    let mut owners: HashMap<String, (usize, Role)> = HashMap::new();
    // The last GET of each path that nothing has been written to.
    let mut look_ups: HashMap<String, (ApiVersion, Step)> = HashMap::new();
    for (Interaction { request, response }, number) in cassette.interactions.into_iter().zip(1..) {
        let context = || format!("interaction {number}");
        let url = Url::parse(&request.url).into_diagnostic().wrap_err_with(context)?;
        let path = url.path().to_ascii_lowercase();
        let version =
            url.query_pairs().find(|(name, _)| name == "api-version").map(|(_, found)| ApiVersion::new(&found));
        let mut step = response.step(&request, &url).wrap_err_with(context)?;
        if request.method != "GET" {
            let mut parents = path.match_indices('/').filter_map(|(end, _)| owners.get(&path[..end]));
            // Everything lies under a resource group, and changes nothing in it.
            if let Some(&(index, Role::Resource)) =
                parents.next_back().filter(|(index, _)| is_provided(&episodes[*index]))
            {
                let (request, reply, headers) = Default::default();
                episodes[index].steps.push(Step { role: Role::Aside, request, reply, headers, ..step.clone() });
            }
        }
        let is_over = |&(index, _): &(usize, Role)| episodes[index].steps.iter().any(is_deletion);
        // A resource that is made again is another one.
        if request.method == "PUT"
            && owners.get(&path).is_none_or(is_over)
            && let Some((type_name, api_version)) = TypeName::of_id(url.path()).zip(version.clone())
        {
            owners.insert(path.clone(), (episodes.len(), Role::Resource));
            let look_up = look_ups.remove(&path).filter(|(version, _)| *version == api_version);
            let steps = look_up.into_iter().map(|(_, step)| step).collect();
            episodes.push(Episode { id: format!("{name}#{number}"), type_name, api_version, steps });
        }
        let Some(&(index, role)) = owners.get(&path) else {
            look_ups.extend(version.filter(|_| request.method == "GET").map(|version| (path, (version, step))));
            continue;
        };
        for polled in POLLING.into_iter().filter_map(|header| step.polling_path(header)) {
            owners.insert(polled.to_ascii_lowercase(), (index, Role::Poll));
        }
        // Another version has other properties, so only the fact that it wrote is kept.
        let is_foreign = role == Role::Resource && version.is_some_and(|it| it != episodes[index].api_version);
        step.role = if is_foreign { Role::Aside } else { role };
        episodes[index].steps.extend((!is_foreign || step.method != "GET").then_some(step));
    }
    Ok(episodes)
}

fn is_provided(episode: &Episode) -> bool {
    episode.path().is_some_and(|path| path.to_ascii_lowercase().contains("/providers/"))
}

fn is_deletion(step: &Step) -> bool {
    step.is_write() && step.method == "DELETE" && step.status < 300
}

impl Response {
    /// Of a URL it keeps only the path, since a polling URL's query may be a signature.
    fn step(&self, request: &Request, url: &Url) -> Result<Step> {
        let polling =
            POLLING.into_iter().filter_map(|name| Some((name, url.join(self.header(name)?).ok()?.path().to_owned())));
        let headers = polling.chain(self.header("retry-after").map(|wait| ("retry-after", wait.to_owned())));
        Ok(Step {
            role: Role::Resource,
            method: request.method.clone(),
            url: url.path().to_owned(),
            status: self.status(),
            request: json(request.body.as_deref()),
            reply: self.json()?,
            headers: headers.map(|(name, value)| (name.to_owned(), value)).collect(),
        })
    }

    fn status(&self) -> u16 {
        match self.status {
            Status::Vcrpy { code } => code,
            Status::GoVcr(_) => self.code.unwrap_or_default(),
        }
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(other, _)| other.eq_ignore_ascii_case(name))?.1.first().map(String::as_str)
    }

    fn json(&self) -> Result<Value> {
        // How YAML's base64 starts for gzip. Headers can't tell: recorders unpack bodies and keep them.
        const GZIP: &str = "H4sI";
        let text = match &self.body {
            Some(Body::Vcrpy { string: Some(text) } | Body::GoVcr(text)) => text.as_str(),
            _ => "",
        };
        if !text.starts_with(GZIP) {
            return Ok(json(Some(text)));
        }
        let (packed, mut text) = (STANDARD.decode(text.replace(['\n', ' '], "")).into_diagnostic()?, String::new());
        GzDecoder::new(packed.as_slice()).read_to_string(&mut text).into_diagnostic()?;
        Ok(json(Some(&text)))
    }
}

/// Null for a body that is empty or no JSON, as a proxy's page is.
fn json(body: Option<&str>) -> Value {
    serde_json::from_str(body.unwrap_or_default().trim_start_matches('\u{feff}')).unwrap_or_default()
}
