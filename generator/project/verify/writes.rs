//! What a provider wrote during one command.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;

use crate::emulator::{Logged, Server};
use crate::spec::model::ApiVersion;

/// By resource ID in lower case.
pub struct Writes(BTreeMap<String, Vec<Logged>>);

impl Writes {
    /// Those since the last call.
    pub fn take(emulator: &Server) -> Self {
        let mut by_id = BTreeMap::<_, Vec<_>>::new();
        for request in emulator.take_requests().into_iter().filter(|request| request.method != "GET") {
            let id = percent_decode_str(&request.path).decode_utf8_lossy().to_lowercase();
            by_id.entry(id).or_default().push(request);
        }
        Self(by_id)
    }

    pub fn to(&self, id: &str, version: &ApiVersion) -> impl Iterator<Item = &Logged> + use<'_> {
        let wanted = format!("api-version={version}");
        let writes = self.0.get(&id.to_lowercase()).into_iter().flatten();
        writes.filter(move |request| request.query.split('&').any(|pair| pair == wanted))
    }
}
