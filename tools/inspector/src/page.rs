//! The page's files, which are part of the binary.

use axum::{Router, http::header::CONTENT_TYPE, routing::get};

macro_rules! files {
    ($($content_type:literal: [$($name:literal),+],)+) => {
        [$($((concat!("/", $name), $content_type, include_str!(concat!("../web/", $name)))),+),+]
    };
}

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let files = files! {
        "text/html; charset=utf-8": ["index.html"],
        "text/css": ["style.css"],
        "image/svg+xml": ["icon.svg"],
        "text/javascript": [
            "actors.js", "controls.js", "dom.js", "fates.js", "find.js", "header.js", "keys.js",
            "labels.js", "lanes.js", "level.js", "link.js", "main.js", "match.js", "palette.js",
            "panel.js", "pens.js", "plans.js", "player.js", "roster.js", "scenery.js", "sight.js",
            "stage.js", "summary.js", "timeline.js", "vendor/three.js"
        ],
    };
    files.into_iter().fold(Router::new(), |router, (path, content_type, text)| {
        let path = path.strip_suffix("index.html").unwrap_or(path);
        router.route(path, get(move || async move { ([(CONTENT_TYPE, content_type)], text) }))
    })
}
