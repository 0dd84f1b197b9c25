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
    Matches,
    guard::guard,
    lanes::News,
    level::Drawing,
    page,
    registry::{Entry, Label},
};

const JSON: &str = "application/json";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Asked {
    /// The label's. With another, the match that the page means is not here any more.
    key: Option<String>,
    /// A time, and how many frames on from the one showing then.
    at: f64,
    step: isize,
    /// For `timeline`: how many finished spans the page has had.
    after: usize,
    /// For `plan` and `triangles`: the digest of one of that frame's pieces, in place of the level.
    piece: Option<String>,
    /// For `scenario`: whom to keep, with its surroundings, if not everything fits.
    bot: Option<u64>,
}

#[derive(Serialize)]
struct Timeline {
    range: Option<(f64, f64)>,
    stride: u64,
    #[serde(flatten)]
    news: News,
}

pub fn all(matches: Arc<Matches>, listening: IpAddr) -> Router {
    page::routes()
        .route("/matches", get(labels))
        .route("/matches/{id}/{part}", get(part))
        .with_state(matches)
        .layer(middleware::from_fn_with_state(listening, guard))
}

async fn labels(State(matches): State<Arc<Matches>>) -> Json<Vec<Label>> {
    Json(matches.registry.labels())
}

async fn part(
    State(matches): State<Arc<Matches>>,
    Path((id, part)): Path<(u64, String)>,
    Query(asked): Query<Asked>,
) -> Result<Response, StatusCode> {
    read(&matches, id, &part, &asked).ok_or(StatusCode::NOT_FOUND)
}

fn read(matches: &Matches, id: u64, part: &str, asked: &Asked) -> Option<Response> {
    let entry = matches.registry.get(id)?;
    let entry = lock(&entry);
    asked.key.as_ref().is_none_or(|key| *key == entry.label.key).then_some(())?;
    if part != "scenario" && asked.piece.is_none() {
        return read_kept(&entry, part, asked);
    }
    // The rest take work, which must not hold up the match.
    let world = Arc::clone(&entry.frames.at(asked.at, asked.step)?.world);
    drop(entry);
    if let Some(digest) = &asked.piece {
        let piece = world.pieces.iter().find(|it| format!("{:x}", it.digest) == *digest)?;
        return read_drawing(&Drawing::new(&piece.level, None), part);
    }
    Some(match matches.write_scenario.get()?(&world, asked.bot) {
        Ok(text) => ([(CONTENT_TYPE, "application/toml")], text).into_response(),
        Err(cause) => (StatusCode::UNPROCESSABLE_ENTITY, cause).into_response(),
    })
}

fn read_kept(entry: &Entry, part: &str, asked: &Asked) -> Option<Response> {
    match part {
        "frame" => {
            let json = entry.frames.at(asked.at, asked.step)?.json()?;
            Some(([(CONTENT_TYPE, JSON)], json).into_response())
        }
        "timeline" => {
            let (range, stride) = (entry.frames.range(), entry.frames.stride());
            let news = entry.lanes.news(asked.after);
            Some(Json(Timeline { range, stride, news }).into_response())
        }
        _ => read_drawing(entry.level.as_ref()?, part),
    }
}

fn read_drawing(drawing: &Drawing, part: &str) -> Option<Response> {
    let (content_type, body) = match part {
        "plan" => (JSON, drawing.plan.clone()),
        "triangles" => ("application/octet-stream", drawing.triangles.clone()),
        _ => return None,
    };
    Some(([(CONTENT_TYPE, content_type)], body).into_response())
}
