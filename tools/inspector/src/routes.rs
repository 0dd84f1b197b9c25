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
    shelf::{Label, Shelf, Tape},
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

pub fn all(shelf: Arc<Shelf>, listening: IpAddr) -> Router {
    page::routes()
        .route("/matches", get(matches))
        .route("/matches/{id}/{part}", get(part))
        .with_state(shelf)
        .layer(middleware::from_fn_with_state(listening, guard))
}

async fn matches(State(shelf): State<Arc<Shelf>>) -> Json<Vec<Label>> {
    Json(shelf.labels())
}

async fn part(
    State(shelf): State<Arc<Shelf>>,
    Path((id, part)): Path<(u64, String)>,
    Query(asked): Query<Asked>,
) -> Result<Response, StatusCode> {
    let tape = shelf.get(id).ok_or(StatusCode::NOT_FOUND)?;
    read(&lock(&tape), &part, &asked).ok_or(StatusCode::NOT_FOUND)
}

fn read(tape: &Tape, part: &str, asked: &Asked) -> Option<Response> {
    const JSON: &str = "application/json";
    let (content_type, body) = match part {
        "plan" => (JSON, tape.level.as_ref()?.plan.clone()),
        "triangles" => ("application/octet-stream", tape.level.as_ref()?.triangles.clone()),
        "frame" => (JSON, tape.film.at(asked.at, asked.step)?),
        "timeline" => {
            let (range, stride) = (tape.film.range(), tape.film.stride());
            let news = tape.lanes.news(asked.after);
            return Some(Json(Timeline { range, stride, news }).into_response());
        }
        _ => return None,
    };
    Some(([(CONTENT_TYPE, content_type)], body).into_response())
}
