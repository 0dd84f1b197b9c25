//! Starting and ending a process's logs and traces.

use std::{
    error::Error,
    io::{self, IsTerminal},
    time::Duration,
};

use tracing_subscriber::{
    EnvFilter, Layer, filter::filter_fn, layer::SubscriberExt, util::SubscriberInitExt,
};

use crate::{otlp::Exporter, stderr, trace};

/// How long the last spans may take to leave when the process ends, and then the last log lines.
const FLUSH: Duration = Duration::from_secs(2);

/// Sends the remaining spans and log lines when it is dropped.
pub struct Telemetry {
    exporter: Option<Exporter>,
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
        let logs =
            tracing_subscriber::fmt::layer().with_writer(|| stderr::Queued).with_target(false);
        let logs = if json {
            logs.json().flatten_event(true).with_current_span(false).boxed()
        } else {
            logs.with_ansi(io::stderr().is_terminal()).boxed()
        };

        let mut warnings = Vec::new();
        let exporter = Exporter::from_environment(service, &mut warnings)?;
        let spans = exporter.as_ref().map(|exporter| {
            tracing_opentelemetry::layer()
                .with_tracer(exporter.tracer())
                .with_location(false)
                .with_threads(false)
                .with_target(false)
                .with_tracked_inactivity(false)
                .with_context_activation(false)
                .with_filter(filter_fn(|metadata| metadata.target() == trace::TARGET))
        });
        tracing_subscriber::registry().with(logs.with_filter(filter)).with(spans).try_init()?;
        stderr::queue_panics();
        trace::set_exporting(exporter.is_some());
        for warning in warnings {
            tracing::warn!("{warning}");
        }
        Ok(Self { exporter })
    }
}

impl Drop for Telemetry {
    fn drop(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            exporter.stop(FLUSH);
        }
        stderr::flush(FLUSH);
    }
}
