//! Keeping other sites away from the page, and the page away from other sites.

use std::net::IpAddr;

use axum::{
    Extension,
    extract::{Request, State},
    http::{HeaderValue, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use hindbrain_ops::{Caller, Standing};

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
        || host.is_some_and(|host| is_own(host, listening))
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

/// Any other name could be one that a hostile site has pointed at this machine. Such a site has
/// neither the token nor a name in our certificate, so a known caller may use any.
fn is_own(host: &str, listening: IpAddr) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(ip) => ip.is_loopback() || ip == listening || listening.is_unspecified(),
        Err(_) => authority.host().eq_ignore_ascii_case("localhost"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_localhost_and_its_own_addresses_are_served() {
        let loopback = IpAddr::from([127, 0, 0, 1]);
        for host in ["localhost:7440", "127.0.0.1", "[::1]:80"] {
            assert!(is_own(host, loopback), "{host}");
        }
        for host in ["", "localhost.example", "127.0.0.1.example:7440", "192.0.2.1"] {
            assert!(!is_own(host, loopback), "{host}");
        }
        assert!(is_own("192.0.2.1:7440", IpAddr::from([0; 4])));
        assert!(!is_own("game.example:7440", IpAddr::from([0; 4])));
    }
}
