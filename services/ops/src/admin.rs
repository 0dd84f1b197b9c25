//! The admin port: metrics, liveness, readiness, and the switch for tracing one match.

use std::{net::IpAddr, time::Duration};

use axum::{
    Extension, Router,
    extract::{Query, Request, State},
    http::{
        StatusCode,
        header::{CONTENT_TYPE, HOST},
    },
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{get, put},
};
use serde::Deserialize;

use crate::{Caller, Standing, Workers, is_own_host, metrics::METRICS, trace};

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

pub(crate) fn routes(workers: Workers, listening: IpAddr, samples_ticks: bool) -> Router {
    let probe = |timeout, minds_draining: bool| {
        let workers = workers.clone();
        get(async move || match workers.all_answer_within(timeout).await {
            _ if minds_draining && workers.admission().is_draining() => {
                (StatusCode::SERVICE_UNAVAILABLE, "draining\n")
            }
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
    let mut routes = Router::new()
        .route("/metrics", get(metrics))
        .route("/livez", probe(ALIVE_WITHIN, false))
        .route("/readyz", probe(READY_WITHIN, true));
    let own_host_only = middleware::from_fn_with_state(listening, own_host_only);
    // Beyond loopback, probes and scrapers come by names that this process cannot know.
    if listening.to_canonical().is_loopback() {
        routes = routes.route_layer(own_host_only.clone());
    }
    if samples_ticks {
        let switch = put(switch).delete(stop).route_layer(own_host_only);
        routes = routes.route("/trace", switch.route_layer(middleware::from_fn(operators_only)));
    }
    routes
}

/// A request with no `Host`, as from some health checks, is not a browser's.
async fn own_host_only(
    State(listening): State<IpAddr>,
    Extension(caller): Extension<Caller>,
    request: Request,
    next: Next,
) -> Response {
    let host = request.headers().get(HOST).map(|host| host.to_str().unwrap_or_default());
    if matches!(caller.standing, Standing::Known(_))
        || host.is_none_or(|host| is_own_host(host, listening))
    {
        return next.run(request).await;
    }
    (StatusCode::FORBIDDEN, "unknown host; ask for this port by its IP address or as localhost\n")
        .into_response()
}

/// The port is open to probes and scrapers, who must not steer tracing.
async fn operators_only(
    Extension(caller): Extension<Caller>,
    request: Request,
    next: Next,
) -> Response {
    match caller.standing {
        Standing::Known(_) => next.run(request).await,
        Standing::Unasked if caller.is_local => next.run(request).await,
        _ => (StatusCode::UNAUTHORIZED, "this needs a token from --operator-token-file, or with none set, a caller on loopback\n").into_response(),
    }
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
