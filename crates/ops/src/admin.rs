//! The admin port: metrics, liveness, readiness, and the switch for tracing one match.

use std::time::Duration;

use axum::{
    Router,
    extract::Query,
    http::{StatusCode, header::CONTENT_TYPE},
    routing::{get, put},
};
use serde::Deserialize;

use crate::{Workers, metrics::METRICS, trace};

/// A thread that takes longer than this to get round to anything is not ready, or not alive.
const READY_WITHIN: Duration = Duration::from_secs(1);
const ALIVE_WITHIN: Duration = Duration::from_secs(10);
const MAX_WATCH_S: u32 = 3600;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Watch {
    r#match: String,
    bot: Option<String>,
    seconds: Option<u32>,
}

pub(crate) fn routes(workers: Workers, samples_ticks: bool) -> Router {
    let probe = |patience| {
        let workers = workers.clone();
        get(async move || match workers.all_answer_within(patience).await {
            true => (StatusCode::OK, "ok\n"),
            false => (StatusCode::SERVICE_UNAVAILABLE, "a worker thread is not answering\n"),
        })
    };
    let metrics = async || {
        (
            [(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")],
            METRICS.encode(),
        )
    };
    let stop =
        async |Query(watch): Query<Watch>| switch(Query(Watch { seconds: Some(0), ..watch })).await;
    let routes = Router::new()
        .route("/metrics", get(metrics))
        .route("/livez", probe(ALIVE_WITHIN))
        .route("/readyz", probe(READY_WITHIN));
    if samples_ticks { routes.route("/trace", put(switch).delete(stop)) } else { routes }
}

async fn switch(Query(watch): Query<Watch>) -> (StatusCode, String) {
    let seconds = watch.seconds.unwrap_or(60);
    if !trace::is_exporting() {
        (
            StatusCode::CONFLICT,
            "this process exports no traces; start it with OTEL_EXPORTER_OTLP_ENDPOINT\n"
                .to_owned(),
        )
    } else if seconds > MAX_WATCH_S {
        (StatusCode::BAD_REQUEST, format!("seconds is {seconds}, and the limit is {MAX_WATCH_S}\n"))
    } else if trace::watch(watch.r#match, watch.bot, Duration::from_secs(seconds.into())) {
        (
            StatusCode::OK,
            if seconds == 0 {
                "stopped\n".to_owned()
            } else {
                format!("tracing every tick of that match for {seconds} s\n")
            },
        )
    } else {
        (StatusCode::TOO_MANY_REQUESTS, "too many matches are being traced in full\n".to_owned())
    }
}
