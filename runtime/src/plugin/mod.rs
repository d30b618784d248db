//! Terraform's plugin protocol 6: the handshake, and gRPC over mutual TLS on loopback.

mod describe;
mod handlers;
mod identity;
mod listed;
mod messages;
mod moving;
mod query;
mod router;
mod tls;
mod upgrade;
mod wire;

use std::net::Ipv4Addr;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio_rustls::TlsAcceptor;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tokio_util::sync::CancellationToken;
use tonic::codegen::StdError;
use tonic::transport::Server;

use crate::provider::Catalog;

/// What Terraform sets to tell a plugin that it is not being run by hand.
const COOKIE: (&str, &str) =
    ("TF_PLUGIN_MAGIC_COOKIE", "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2");

pub(crate) fn serve(catalog: Catalog) -> Result<(), StdError> {
    if std::env::var(COOKIE.0).as_deref() != Ok(COOKIE.1) {
        return Err("This is a Terraform provider. Terraform or OpenTofu starts it; it does nothing by itself.".into());
    }
    let client =
        std::env::var("PLUGIN_CLIENT_CERT").map_err(|_| "This provider needs TLS: unset TF_DISABLE_PLUGIN_TLS.")?;
    let (acceptor, certificate) = tls::acceptor(&client)?;
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(async {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        println!("1|6|tcp|{}|grpc|{}", listener.local_addr()?, STANDARD_NO_PAD.encode(certificate));
        run(listener, acceptor, catalog).await
    });
    // A name lookup that hangs must not hold up the exit.
    runtime.shutdown_background();
    result
}

async fn run(listener: TcpListener, acceptor: TlsAcceptor, catalog: Catalog) -> Result<(), StdError> {
    let shutdown = CancellationToken::new();
    let router = router::Router { plugin: Arc::new(handlers::Plugin::new(catalog)), shutdown: shutdown.clone() };
    let (sender, connections) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        while let Ok((socket, _)) = listener.accept().await {
            let (acceptor, sender) = (acceptor.clone(), sender.clone());
            tokio::spawn(async move {
                if let (Ok(()), Ok(stream)) = (socket.set_nodelay(true), acceptor.accept(socket).await) {
                    drop(sender.send(Ok::<_, std::io::Error>(stream)));
                }
            });
        }
    });
    // Ctrl-C reaches the whole process group. Terraform then calls StopProvider, and saves the state.
    tokio::spawn(async { while tokio::signal::ctrl_c().await.is_ok() {} });
    let connections = UnboundedReceiverStream::new(connections);
    Ok(Server::builder().serve_with_incoming_shutdown(router, connections, shutdown.cancelled()).await?)
}
