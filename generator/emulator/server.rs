//! HTTP over TLS on loopback.

use std::error::Error;
use std::io::Write;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{AUTHORIZATION, CONTENT_TYPE, HOST, HeaderName, IF_MATCH, IF_NONE_MATCH};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use miette::{IntoDiagnostic, Result, WrapErr, miette};
use serde_json::Value;
use tempfile::NamedTempFile;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio::sync::Mutex;
use tokio_rustls::LazyConfigAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::server::Acceptor;

use super::catalog::Catalog;
use super::http::{Address, Body, CORRELATION_ID, Outcome, Refusal, Reply, Request};
use super::resource_id::ResourceId;
use super::store::Stored;
use super::tls::Tls;
use super::{Emulator, Logged, Tape, login};
use crate::knowledge::Knowledge;
use crate::spec::model::ApiVersion;
use crate::spec::read::Specs;

/// Resource Manager's own limit.
const LARGEST_BODY: usize = 4 * 1024 * 1024;

type Shared = Arc<Mutex<Emulator>>;
/// Ends one connection, and nothing else.
type Broken = Box<dyn Error + Send + Sync>;

/// A running emulator. It serves on its own threads until it is dropped.
pub struct Server {
    runtime: Runtime,
    emulator: Shared,
    address: Address,
    authority: NamedTempFile,
}

impl Server {
    /// Port 0 is any free one.
    pub fn start(specs: Specs, knowledge: Knowledge, port: u16) -> Result<Self> {
        let runtime = Runtime::new().into_diagnostic()?;
        let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, port)));
        let listener = listener.into_diagnostic().wrap_err_with(|| format!("cannot listen on port {port}"))?;
        let address = Address { port: listener.local_addr().into_diagnostic()?.port() };
        let tls = Tls::generate().map_err(|error| miette!("cannot make a certificate: {error}"))?;
        let authority = save(&tls.authority).into_diagnostic().wrap_err("cannot save the certificate")?;
        let emulator = Arc::new(Mutex::new(Emulator::new(address, Catalog::new(specs, knowledge))));
        runtime.spawn(accept(listener, tls.server, emulator.clone()));
        Ok(Self { runtime, emulator, address, authority })
    }

    /// The variables that point a provider at it.
    pub fn environment(&self) -> Vec<(&'static str, String)> {
        login::environment(self.address, self.authority.path())
    }

    /// Stores a resource without checking it.
    pub fn seed(&self, id: &str, body: Value) {
        self.emulator.blocking_lock().store.insert(ResourceId::parse(id), Stored::seeded(body));
    }

    pub fn set_habits(&self, habits: bool) {
        self.emulator.blocking_lock().settings.habits = habits;
    }

    /// Has a resource answer from a tape, in this API version, until it gets another.
    pub fn play(&self, id: &str, version: &ApiVersion, tape: Tape) {
        self.emulator.blocking_lock().player.load(id, version, tape);
    }

    /// The requests since the last call.
    pub fn take_requests(&self) -> Vec<Logged> {
        std::mem::take(&mut self.emulator.blocking_lock().log)
    }

    pub fn serve_until_interrupted(self) -> Result<()> {
        self.runtime.block_on(interruption()).into_diagnostic()
    }
}

/// A script stops it with `kill`, and the certificate's file should go then too.
#[cfg(unix)]
async fn interruption() -> std::io::Result<()> {
    let mut terminated = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    tokio::select! {
        interrupted = tokio::signal::ctrl_c() => interrupted,
        _ = terminated.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
async fn interruption() -> std::io::Result<()> {
    tokio::signal::ctrl_c().await
}

async fn accept(listener: TcpListener, tls: Arc<ServerConfig>, emulator: Shared) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(connection(stream, tls.clone(), emulator.clone()))),
            // Out of file descriptors, most likely, until some connections end.
            Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
        }
    }
}

fn save(pem: &str) -> std::io::Result<NamedTempFile> {
    let mut file = tempfile::Builder::new().prefix("armsmith-emulator-").suffix(".pem").tempfile()?;
    file.write_all(pem.as_bytes())?;
    Ok(file)
}

async fn connection(stream: TcpStream, tls: Arc<ServerConfig>, emulator: Shared) -> Result<(), Broken> {
    stream.set_nodelay(true)?;
    let handshake = LazyConfigAcceptor::new(Acceptor::default(), stream).await?;
    let host = handshake.client_hello().server_name().unwrap_or("localhost").to_ascii_lowercase();
    if emulator.lock().await.is_reachable(&host) {
        let stream = TokioIo::new(handshake.into_stream(tls).await?);
        http1::Builder::new().serve_connection(stream, service_fn(|request| exchange(request, &emulator))).await?;
    }
    Ok(())
}

async fn exchange(
    request: hyper::Request<Incoming>,
    emulator: &Shared,
) -> Result<hyper::Response<Full<Bytes>>, Broken> {
    let outcome = match read(request).await {
        Ok(request) => {
            let mut emulator = emulator.clone().lock_owned().await;
            tokio::task::spawn_blocking(move || emulator.handle(request)).await?
        }
        Err(refusal) => Outcome::now(refusal.into()),
    };
    if !outcome.delay.is_zero() {
        tokio::time::sleep(outcome.delay).await;
    }
    Ok(response(outcome.reply.ok_or("dropped by a fault")?)?)
}

async fn read(request: hyper::Request<Incoming>) -> Result<Request, Refusal> {
    let (head, body) = request.into_parts();
    let body = Limited::new(body, LARGEST_BODY).collect().await;
    let body =
        body.map_err(|error| Refusal::new(413, "RequestEntityTooLarge", format!("Unreadable body: {error}.")))?;
    let header = |name| head.headers.get(name).and_then(|value| value.to_str().ok());
    let auxiliary = header(HeaderName::from_static("x-ms-authorization-auxiliary"));
    let auxiliary = auxiliary.into_iter().flat_map(|tokens| tokens.split(','));
    Ok(Request {
        method: head.method.to_string(),
        host: header(HOST).and_then(|host| host.split(':').next()).unwrap_or_default().to_ascii_lowercase(),
        path: head.uri.path().to_owned(),
        query: head.uri.query().unwrap_or_default().to_owned(),
        bearer_token: header(AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer ")).map(String::from),
        auxiliary_tokens: auxiliary.map(|token| token.trim().trim_start_matches("Bearer ").to_owned()).collect(),
        correlation_id: header(HeaderName::from_static(CORRELATION_ID)).map(String::from),
        if_match: header(IF_MATCH).map(String::from),
        if_none_match: header(IF_NONE_MATCH).map(String::from),
        body: body.to_bytes().into(),
    })
}

fn response(reply: Reply) -> hyper::http::Result<hyper::Response<Full<Bytes>>> {
    let head = hyper::Response::builder().status(reply.status);
    let head = reply.headers.into_iter().fold(head, |head, (name, value)| head.header(name, value));
    match reply.body {
        Body::Empty => head.body(Full::default()),
        Body::Json(json) => head.header(CONTENT_TYPE, "application/json; charset=utf-8").body(json.to_string().into()),
        Body::Page(html) => head.header(CONTENT_TYPE, "text/html").body(html.into()),
    }
}
