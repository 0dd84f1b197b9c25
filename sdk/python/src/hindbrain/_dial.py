"""From an address to the replicas behind it, and from one of those to a channel."""

import random
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

import grpc

from hindbrain._errors import unreachable
from hindbrain._setup import Security

# How a match that is waiting in lockstep, or is paused, notices a service that has hung.
KEEPALIVE_MS = 5000
OPTIONS: list[tuple[str, int | str]] = [
    ("grpc.keepalive_time_ms", KEEPALIVE_MS),
    ("grpc.keepalive_timeout_ms", KEEPALIVE_MS),
    ("grpc.http2.ping_timeout_ms", KEEPALIVE_MS),
    ("grpc.http2.max_pings_without_data", 0),
    # Channels would otherwise share one connection, and its backoff.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.enable_retries", 0),
    ("grpc.enable_http_proxy", 0),
]


@dataclass(frozen=True)
class Replica:
    """One process of world."""

    # Its IP address and port, as grpcio writes them.
    target: str
    # The `host:port` that it was found by.
    name: str
    is_https: bool

    def connect(self, security: Security) -> grpc.Channel:
        # A proxy routes by the name, and the certificate is checked against it.
        authority = security.server_name or self.name
        options = [*OPTIONS, ("grpc.default_authority", authority)]
        tls_settings = (security.ca_pem, security.identity_pem, security.server_name)
        if not self.is_https and tls_settings == (None, None, None):
            return grpc.insecure_channel(self.target, options)
        chain, key = security.identity_pem or (None, None)
        pems = (None if pem is None else pem.encode() for pem in (security.ca_pem, key, chain))
        # grpcio sends this as the TLS server name, where a port is not allowed.
        host = security.server_name or urlsplit(f"//{self.name}").hostname or ""
        options.append(("grpc.ssl_target_name_override", host))
        return grpc.secure_channel(self.target, grpc.ssl_channel_credentials(*pems), options)


def find(address: str) -> list[Replica]:
    """Every replica that the address stands for, in a random order, so that games spread out."""
    replicas, cause = [], "it resolves to nothing"
    for part in address.split(","):
        try:
            replicas += _resolve(part.strip())
        except (OSError, ValueError) as error:  # noqa: PERF203
            cause = str(error)
    if not replicas:
        raise unreachable(address, cause)
    # Not the module's own generator, which the game may have seeded.
    random.SystemRandom().shuffle(replicas)
    return replicas


def _resolve(address: str) -> list[Replica]:
    url = urlsplit(address if "://" in address else f"http://{address}")
    is_https = url.scheme == "https"
    if not url.hostname:
        raise ValueError("it names no host")
    if url.port is None and not is_https:
        raise ValueError(f"give its port too, as in {url.netloc}:7420")
    port = 443 if url.port is None else url.port
    found = socket.getaddrinfo(url.hostname, port, type=socket.SOCK_STREAM)
    hosts = (
        f"ipv6:[{place[0]}]" if family == socket.AF_INET6 else f"ipv4:{place[0]}"
        for family, *_, place in found
    )
    return [Replica(f"{host}:{port}", url.netloc, is_https) for host in hosts]
