//! What the page can ask for. All of it is read-only.

use std::{net::IpAddr, sync::Arc};

use axum::{
    Json, Router,
    extract::{Path, Query, State},
    http::{StatusCode, header::CONTENT_TYPE},
    middleware,
    response::{IntoResponse, Response},
    routing::get,
};
use hindbrain_ops::lock;
use serde::{Deserialize, Serialize};

use crate::{
    guard::guard,
    lanes::News,
    page,
    registry::{Entry, Label, MatchRegistry},
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Asked {
    /// For `frame`: a time, and how many frames on from the one showing then.
    at: f64,
    step: isize,
    /// For `timeline`: how many finished spans the page has had.
    after: usize,
}

#[derive(Serialize)]
struct Timeline {
    range: Option<(f64, f64)>,
    stride: u64,
    #[serde(flatten)]
    news: News,
}

pub fn all(registry: Arc<MatchRegistry>, listening: IpAddr) -> Router {
    page::routes()
        .route("/matches", get(matches))
        .route("/matches/{id}/{part}", get(part))
        .with_state(registry)
        .layer(middleware::from_fn_with_state(listening, guard))
}

async fn matches(State(registry): State<Arc<MatchRegistry>>) -> Json<Vec<Label>> {
    Json(registry.labels())
}

async fn part(
    State(registry): State<Arc<MatchRegistry>>,
    Path((id, part)): Path<(u64, String)>,
    Query(asked): Query<Asked>,
) -> Result<Response, StatusCode> {
    let entry = registry.get(id).ok_or(StatusCode::NOT_FOUND)?;
    read(&lock(&entry), &part, &asked).ok_or(StatusCode::NOT_FOUND)
}

fn read(entry: &Entry, part: &str, asked: &Asked) -> Option<Response> {
    const JSON: &str = "application/json";
    let (content_type, body) = match part {
        "plan" => (JSON, entry.level.as_ref()?.plan.clone()),
        "triangles" => ("application/octet-stream", entry.level.as_ref()?.triangles.clone()),
        "frame" => (JSON, entry.frames.at(asked.at, asked.step)?),
        "timeline" => {
            let (range, stride) = (entry.frames.range(), entry.frames.stride());
            let news = entry.lanes.news(asked.after);
            return Some(Json(Timeline { range, stride, news }).into_response());
        }
        _ => return None,
    };
    Some(([(CONTENT_TYPE, content_type)], body).into_response())
}
