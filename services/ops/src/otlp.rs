//! Exporting spans over OTLP, as the standard `OTEL_*` variables ask.
//!
//! As OpenTelemetry specifies, a value that is not understood gets a warning and is ignored: these
//! variables are often set for a whole cluster, with other programs in mind.

use std::{env, error::Error, time::Duration};

use opentelemetry::{Key, trace::TracerProvider};
use opentelemetry_otlp::{
    OTEL_EXPORTER_OTLP_TIMEOUT_DEFAULT, Protocol, SpanExporter, WithExportConfig, WithHttpConfig,
    WithTonicConfig,
};
use opentelemetry_sdk::{
    Resource,
    resource::{EnvResourceDetector, ResourceDetector},
    trace::{Sampler, SdkTracer, SdkTracerProvider},
};
use tokio::runtime::{self, Runtime};
use tonic::transport::ClientTlsConfig;

use crate::{collector::CollectorClient, trace};

/// The share of ticks that is sampled when neither the game nor `OTEL_TRACES_SAMPLER_ARG` says.
const DEFAULT_RATIO: f64 = 0.001;

type Failure = Box<dyn Error + Send + Sync>;

/// Spans wait in a bounded queue for a thread of their own, and are dropped if that is full.
pub(crate) struct Exporter {
    provider: SdkTracerProvider,
    runtime: Runtime,
}

impl Exporter {
    /// `None` if no traces are wanted. The log has not started, so `warnings` are left for it.
    pub fn from_environment(
        service: &'static str,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Self>, Failure> {
        if !wants_traces(warnings) {
            return Ok(None);
        }
        let runtime = runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .thread_name("hindbrain-otlp")
            .enable_all()
            .build()?;
        let exporter =
            if wants_grpc(warnings) { over_grpc(&runtime)? } else { over_http(&runtime)? };
        let provider = SdkTracerProvider::builder()
            .with_resource(resource(service))
            .with_sampler(trace::Sampler(sampler(warnings)))
            .with_batch_exporter(exporter)
            .build();
        Ok(Some(Self { provider, runtime }))
    }

    pub fn tracer(&self) -> SdkTracer {
        self.provider.tracer("hindbrain")
    }

    pub fn stop(self, limit: Duration) {
        let _ = self.provider.shutdown_with_timeout(limit);
        self.runtime.shutdown_background();
    }
}

fn setting(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// For a value whose case does not matter.
fn keyword(name: &str) -> Option<String> {
    setting(name).map(|value| value.to_ascii_lowercase())
}

/// The exporter's setting for traces, or else that for all signals.
fn exporter_keyword(name: &str) -> Option<String> {
    keyword(&format!("OTEL_EXPORTER_OTLP_TRACES_{name}"))
        .or_else(|| keyword(&format!("OTEL_EXPORTER_OTLP_{name}")))
}

fn wants_traces(warnings: &mut Vec<String>) -> bool {
    if keyword("OTEL_SDK_DISABLED").is_some_and(|value| value == "true") {
        return false;
    }
    let Some(exporters) = keyword("OTEL_TRACES_EXPORTER") else {
        return exporter_keyword("ENDPOINT").is_some();
    };
    let exporters: Vec<_> = exporters.split(',').map(str::trim).collect();
    for other in exporters.iter().filter(|name| !["otlp", "none", ""].contains(name)) {
        warnings.push(format!(
            "OTEL_TRACES_EXPORTER has {other:?}, which gets no traces; only otlp is supported"
        ));
    }
    exporters.contains(&"otlp")
}

fn wants_grpc(warnings: &mut Vec<String>) -> bool {
    match exporter_keyword("PROTOCOL").as_deref() {
        Some("grpc") => true,
        None | Some("http/protobuf") => false,
        Some(other) => {
            warnings.push(format!(
                "the OTLP protocol {other:?} is neither grpc nor http/protobuf; using http/protobuf"
            ));
            false
        }
    }
}

fn over_grpc(runtime: &Runtime) -> Result<SpanExporter, Failure> {
    let is_secure = exporter_keyword("ENDPOINT").is_some_and(|url| match url.split_once("://") {
        Some((scheme, _)) => scheme == "https",
        None => exporter_keyword("INSECURE").is_none_or(|value| value != "true"),
    });
    let mut exporter = SpanExporter::builder().with_tonic().with_protocol(Protocol::Grpc);
    if is_secure {
        exporter = exporter.with_tls_config(ClientTlsConfig::new().with_native_roots());
    }
    let _within = runtime.enter();
    Ok(exporter.build()?)
}

fn over_http(runtime: &Runtime) -> Result<SpanExporter, Failure> {
    let timeout = exporter_keyword("TIMEOUT")
        .and_then(|milliseconds| milliseconds.parse().ok())
        .map_or(OTEL_EXPORTER_OTLP_TIMEOUT_DEFAULT, Duration::from_millis);
    let is_secure = exporter_keyword("ENDPOINT").is_some_and(|url| url.starts_with("https:"));
    let client = CollectorClient::new(runtime.handle().clone(), timeout, is_secure)?;
    let exporter = SpanExporter::builder().with_http().with_protocol(Protocol::HttpBinary);
    Ok(exporter.with_http_client(client).build()?)
}

fn resource(service: &'static str) -> Resource {
    let among_attributes = || {
        let name = EnvResourceDetector::new().detect().get(&Key::new("service.name"))?;
        Some(name.to_string()).filter(|name| !name.is_empty())
    };
    let name = setting("OTEL_SERVICE_NAME").or_else(among_attributes);
    Resource::builder().with_service_name(name.unwrap_or_else(|| service.to_owned())).build()
}

/// The SDK's own reading of these variables falls back to tracing every tick.
fn sampler(warnings: &mut Vec<String>) -> Sampler {
    let parent_based = |root| Sampler::ParentBased(Box::new(root));
    let usual = parent_based(Sampler::TraceIdRatioBased(DEFAULT_RATIO));
    let Some(name) = keyword("OTEL_TRACES_SAMPLER") else {
        if setting("OTEL_TRACES_SAMPLER_ARG").is_some() {
            warnings.push("OTEL_TRACES_SAMPLER_ARG is ignored without OTEL_TRACES_SAMPLER".into());
        }
        return usual;
    };
    let root_name = name.strip_prefix("parentbased_");
    let root = match root_name.unwrap_or(&name) {
        "always_on" => Sampler::AlwaysOn,
        "always_off" => Sampler::AlwaysOff,
        "traceidratio" => Sampler::TraceIdRatioBased(ratio(warnings)),
        _ => {
            warnings.push(format!(
                "OTEL_TRACES_SAMPLER is {name:?}, which is not supported; using parentbased_traceidratio at {DEFAULT_RATIO}"
            ));
            return usual;
        }
    };
    if root_name.is_some() { parent_based(root) } else { root }
}

fn ratio(warnings: &mut Vec<String>) -> f64 {
    let Some(text) = setting("OTEL_TRACES_SAMPLER_ARG") else { return DEFAULT_RATIO };
    text.parse().ok().filter(|ratio| (0.0..=1.0).contains(ratio)).unwrap_or_else(|| {
        warnings.push(format!(
            "OTEL_TRACES_SAMPLER_ARG is {text:?}, and not a number from 0 to 1; using {DEFAULT_RATIO}"
        ));
        DEFAULT_RATIO
    })
}
