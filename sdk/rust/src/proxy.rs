//! Recognising the failures that a proxy between the game and the service causes.

use std::error::Error;

use tonic::Status;

/// The service ends a stream with a status, and never with a bare reset.
const RESET: &str = "the stream was reset, most likely by a proxy. A match is one long request, so \
    lift the proxy's limits on a request's size and time (in nginx, `client_max_body_size 0`), \
    and check that the service behind it is up";

pub(crate) fn likely_cause(status: &Status) -> Option<String> {
    let mut causes = std::iter::successors(status.source(), |&cause| cause.source());
    let reset = causes
        .find_map(<dyn Error>::downcast_ref::<h2::Error>)
        .filter(|error| error.is_reset() && error.is_remote());
    // tonic keeps the rest only as text.
    let said = status.message();
    if let Some(reset) = reset {
        Some(format!("{RESET} ({reset})"))
    } else if said.contains("missing grpc-status trailer") {
        Some(format!("{RESET} (it ended with no status)"))
    } else {
        ["response with status: ", "HTTP status code "]
            .iter()
            .find_map(|words| said.split_once(words)?.1.get(..3))
            .and_then(answered)
    }
}

fn answered(http_status: &str) -> Option<String> {
    let cause = match http_status {
        "413" => "lift its limit on a request's size (in nginx, `client_max_body_size 0`)",
        "502" | "503" | "504" => "it cannot reach the service, or does not speak gRPC to it",
        _ => return None,
    };
    Some(format!("a proxy answered with HTTP status {http_status}: {cause}"))
}
