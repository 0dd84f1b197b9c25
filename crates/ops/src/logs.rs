//! Logs on standard error, and traces over OTLP.

use std::{
    env,
    error::Error,
    io::{IsTerminal, stderr},
    time::Duration,
};

use opentelemetry::trace::TracerProvider;
use opentelemetry_otlp::WithTonicConfig;
use opentelemetry_sdk::{Resource, trace::SdkTracerProvider};
use tonic::transport::ClientTlsConfig;
use tracing_subscriber::{
    EnvFilter, Layer, filter::filter_fn, layer::SubscriberExt, util::SubscriberInitExt,
};

use crate::trace;

/// How long the last spans may take to leave when the process ends.
const FLUSH: Duration = Duration::from_secs(2);

/// Sends the remaining spans when it is dropped.
pub struct Telemetry {
    exporter: Option<(SdkTracerProvider, tokio::runtime::Runtime)>,
}

impl Telemetry {
    /// Logs what `RUST_LOG` asks for, or else `default_filter`. Exports traces as `service` if the
    /// standard `OTEL_*` variables name an endpoint.
    pub fn start(
        service: &'static str,
        default_filter: &str,
        json: bool,
    ) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let filter =
            EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new(default_filter));
        let logs = tracing_subscriber::fmt::layer().with_writer(stderr).with_target(false);
        let logs = if json {
            logs.json().flatten_event(true).with_current_span(false).boxed()
        } else {
            logs.with_ansi(stderr().is_terminal()).boxed()
        };

        let exporter = wants_traces().then(|| start_exporter(service)).transpose()?;
        let spans = exporter.as_ref().map(|(provider, _)| {
            let layer = tracing_opentelemetry::layer().with_tracer(provider.tracer("hindbrain"));
            let layer = layer
                .with_location(false)
                .with_threads(false)
                .with_target(false)
                .with_tracked_inactivity(false);
            layer
                .with_context_activation(false)
                .with_filter(filter_fn(|metadata| metadata.target() == trace::TARGET))
        });
        tracing_subscriber::registry().with(logs.with_filter(filter)).with(spans).try_init()?;
        trace::set_exporting(exporter.is_some());
        Ok(Self { exporter })
    }
}

fn setting(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn wants_traces() -> bool {
    let exporter = setting("OTEL_TRACES_EXPORTER");
    let has_endpoint = setting("OTEL_EXPORTER_OTLP_ENDPOINT")
        .or(setting("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"))
        .is_some();
    let is_disabled =
        setting("OTEL_SDK_DISABLED").is_some_and(|value| value.eq_ignore_ascii_case("true"));
    !is_disabled && exporter.map_or(has_endpoint, |exporter| exporter == "otlp")
}

/// Spans wait in a bounded queue for a thread of their own, and are dropped if that is full.
fn start_exporter(
    service: &'static str,
) -> Result<(SdkTracerProvider, tokio::runtime::Runtime), Box<dyn Error + Send + Sync>> {
    let endpoint =
        setting("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT").or(setting("OTEL_EXPORTER_OTLP_ENDPOINT"));
    let protocol =
        setting("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL").or(setting("OTEL_EXPORTER_OTLP_PROTOCOL"));
    let is_secure_grpc = protocol.is_some_and(|protocol| protocol == "grpc")
        && endpoint.is_some_and(|endpoint| endpoint.starts_with("https:"));
    // The exporter's HTTP client has none of its own.
    let _ = crate::gate::cryptography().install_default();
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .thread_name("hindbrain-otlp")
        .enable_all()
        .build()?;
    let exporter = {
        let _within = runtime.enter();
        let exporter = opentelemetry_otlp::SpanExporter::builder();
        if is_secure_grpc {
            exporter
                .with_tonic()
                .with_tls_config(ClientTlsConfig::new().with_native_roots())
                .build()?
        } else {
            exporter.build()?
        }
    };
    let resource = match setting("OTEL_SERVICE_NAME") {
        Some(_) => Resource::builder(),
        None => Resource::builder().with_service_name(service),
    };
    let sampler = trace::Sampler::new(setting("OTEL_TRACES_SAMPLER").is_some());
    Ok((
        SdkTracerProvider::builder()
            .with_resource(resource.build())
            .with_sampler(sampler)
            .with_batch_exporter(exporter)
            .build(),
        runtime,
    ))
}

impl Drop for Telemetry {
    fn drop(&mut self) {
        if let Some((provider, runtime)) = self.exporter.take() {
            let _ = provider.shutdown_with_timeout(FLUSH);
            runtime.shutdown_background();
        }
    }
}
