//! Keeping other sites away from the page, and the page away from other sites.

use std::net::IpAddr;

use axum::{
    Extension,
    extract::{Request, State},
    http::{HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use hindbrain_ops::{Caller, Standing, is_own_host};

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
         img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-store"),
];

pub async fn guard(
    State(listening): State<IpAddr>,
    Extension(caller): Extension<Caller>,
    request: Request,
    next: Next,
) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok());
    let mut response = if caller.standing == Standing::Stranger {
        let challenge = [(header::WWW_AUTHENTICATE, "Basic realm=\"Hindbrain\"")];
        (
            StatusCode::UNAUTHORIZED,
            challenge,
            "give an operator's token as the password, with any user name",
        )
            .into_response()
    } else if caller.standing != Standing::Unasked
        || host.is_some_and(|host| is_own_host(host, listening))
    {
        next.run(request).await
    } else {
        let advice = "unknown host; open the inspector by its IP address or as localhost";
        (StatusCode::FORBIDDEN, advice).into_response()
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
