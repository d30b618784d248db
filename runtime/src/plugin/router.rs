//! The gRPC methods that the plugin answers. Terraform tolerates "unimplemented" for the rest.

use std::convert::Infallible;
use std::sync::Arc;
use std::task::{Context, Poll};

use prost::Message;
use tokio_util::sync::CancellationToken;
use tonic::body::Body;
use tonic::codegen::{BoxFuture, Service, http};
use tonic::server::Grpc;
use tonic::{Request, Response, Status};
use tonic_prost::ProstCodec;

use super::handlers::Plugin;

#[derive(Clone)]
pub(super) struct Router {
    pub plugin: Arc<Plugin>,
    pub shutdown: CancellationToken,
}

impl Service<http::Request<Body>> for Router {
    type Response = http::Response<Body>;
    type Error = Infallible;
    type Future = BoxFuture<Self::Response, Infallible>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: http::Request<Body>) -> Self::Future {
        let Self { plugin, shutdown } = self.clone();
        let path = request.uri().path().to_owned();
        match path.strip_prefix("/tfplugin6.Provider/").unwrap_or(&path) {
            "GetProviderSchema" => unary(request, |()| async move { plugin.schemas() }),
            "GetResourceIdentitySchemas" => unary(request, |()| async move { plugin.identity_schemas() }),
            "ValidateProviderConfig" => unary(request, |message| async move { plugin.validate_provider(message) }),
            "ValidateResourceConfig" => unary(request, |message| async move { plugin.validate_resource(message) }),
            "ValidateDataResourceConfig" => {
                unary(request, |message| async move { plugin.validate_data_source(message) })
            }
            "ConfigureProvider" => unary(request, |message| async move { plugin.configure(message) }),
            "UpgradeResourceState" => unary(request, |message| async move { plugin.upgrade(message) }),
            "ReadResource" => unary(request, |message| async move { plugin.read(message).await }),
            "PlanResourceChange" => unary(request, |message| async move { plugin.plan(message) }),
            "ApplyResourceChange" => unary(request, |message| async move { plugin.apply(message).await }),
            "ImportResourceState" => unary(request, |message| async move { plugin.import(message).await }),
            "MoveResourceState" => unary(request, |message| async move { plugin.move_state(message) }),
            "GenerateResourceConfig" => unary(request, |message| async move { plugin.generate(message) }),
            "ValidateListResourceConfig" => unary(request, |message| async move { plugin.validate_list(message) }),
            "ListResource" => streaming(request, |message| plugin.list(message)),
            "ReadDataSource" => unary(request, |message| async move { plugin.read_data_source(message).await }),
            "ValidateEphemeralResourceConfig" => {
                unary(request, |message| async move { plugin.validate_ephemeral(message) })
            }
            "OpenEphemeralResource" => unary(request, |message| async move { plugin.open(message).await }),
            // Nothing that is read holds a lease.
            "RenewEphemeralResource" | "CloseEphemeralResource" => unary(request, |()| async { Ok(()) }),
            "StopProvider" => unary(request, |()| async move { plugin.stop() }),
            "/plugin.GRPCController/Shutdown" => unary(request, |()| async move {
                shutdown.cancel();
                plugin.stop()
            }),
            _ => Box::pin(async { Ok(Status::unimplemented("").into_http()) }),
        }
    }
}

fn unary<In, Out, Answer>(
    request: http::Request<Body>,
    handler: impl FnOnce(In) -> Answer + Send + 'static,
) -> BoxFuture<http::Response<Body>, Infallible>
where
    In: Message + Default + 'static,
    Out: Message + 'static,
    Answer: Future<Output = Result<Out, Status>> + Send + 'static,
{
    let mut grpc = Grpc::new(ProstCodec::<Out, In>::default()).max_decoding_message_size(usize::MAX);
    Box::pin(async move { Ok(grpc.unary(Once(Some(handler)), request).await) })
}

fn streaming<In, Out, Answer>(
    request: http::Request<Body>,
    handler: impl FnOnce(In) -> Answer + Send + 'static,
) -> BoxFuture<http::Response<Body>, Infallible>
where
    In: Message + Default + 'static,
    Out: Message + 'static,
    Answer: Future<Output = Result<Vec<Out>, Status>> + Send + 'static,
{
    let handler = |message| {
        let answer = handler(message);
        async { answer.await.map(|events| tokio_stream::iter(events.into_iter().map(Ok))) }
    };
    let mut grpc = Grpc::new(ProstCodec::<Out, In>::default());
    Box::pin(async move { Ok(grpc.server_streaming(Once(Some(handler)), request).await) })
}

/// A handler as the service of one request.
struct Once<F>(Option<F>);

impl<In, Out, Answer, F> Service<Request<In>> for Once<F>
where
    F: FnOnce(In) -> Answer,
    Out: Send + 'static,
    Answer: Future<Output = Result<Out, Status>> + Send + 'static,
{
    type Response = Response<Out>;
    type Error = Status;
    type Future = BoxFuture<Response<Out>, Status>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Status>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<In>) -> Self::Future {
        // In a task of its own, a hook's panic is one failed call.
        let task = self.0.take().map(|handler| tokio::spawn(handler(request.into_inner())));
        Box::pin(async move {
            let task = task.ok_or_else(|| Status::internal("the request was already answered"))?;
            task.await.map_err(|panic| Status::internal(panic.to_string()))?.map(Response::new)
        })
    }
}
