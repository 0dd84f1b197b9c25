//! Keeping web pages away from an HTTP port, which they could reach by DNS rebinding.

use std::net::IpAddr;

use axum::http::uri::Authority;

/// Whether a `Host` header is `localhost` or one of the listener's addresses.
///
/// Any other name could be one that a hostile site has pointed at this machine. Such a site has
/// neither the token nor a name in our certificate, so a known caller may use any.
pub fn is_own_host(host: &str, listening: IpAddr) -> bool {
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
            assert!(is_own_host(host, loopback), "{host}");
        }
        for host in ["", "localhost.example", "127.0.0.1.example:7440", "192.0.2.1"] {
            assert!(!is_own_host(host, loopback), "{host}");
        }
        assert!(is_own_host("192.0.2.1:7440", IpAddr::from([0; 4])));
        assert!(!is_own_host("game.example:7440", IpAddr::from([0; 4])));
    }
}
