"""Recognising the failures that a proxy between the game and the service causes."""

import re

# The service ends a stream with a status, and never with a bare reset.
RESET = (
    "the stream was reset, most likely by a proxy. A match is one long request, so "
    "lift the proxy's limits on a request's size and time (in nginx, `client_max_body_size 0`), "
    "and check that the service behind it is up"
)
TOO_LARGE = "lift its limit on a request's size (in nginx, `client_max_body_size 0`)"
NO_SERVICE = "it cannot reach the service, or does not speak gRPC to it"


def likely_cause(said: str) -> str | None:
    """From the details of a failed call, since grpcio keeps these failures only as text."""
    if "RST_STREAM" in said:
        return f"{RESET} ({said})"
    if found := re.search(r"http2 header with status: (413|50[234])", said):
        cause = TOO_LARGE if found[1] == "413" else NO_SERVICE
        return f"a proxy answered with HTTP status {found[1]}: {cause}"
    return None
