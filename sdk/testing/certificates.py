"""Throwaway secrets for a server that wants TLS, a certificate and a token."""

from pathlib import Path

from testing.programs import run

TOKEN = "a-token-that-is-only-for-tests"  # noqa: S105
SERVER_NAME = "bots.test"


class Secrets:
    """An authority, and one certificate from it that both ends use."""

    def __init__(self, folder: Path) -> None:
        new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        authority = f"{new} -subj /CN=authority -keyout ca.key -out ca.pem"
        leaf = (
            f"{new} -subj /CN=leaf -keyout key.pem -out leaf.pem -CA ca.pem -CAkey ca.key"
            f" -addext subjectAltName=DNS:{SERVER_NAME} -addext basicConstraints=CA:false"
        )
        for command in (authority, leaf):
            run(*command.split(), folder=folder)
        (folder / "tokens").write_text(TOKEN)
        self.ca, self.certificate, self.key = (
            (folder / name).read_text() for name in ("ca.pem", "leaf.pem", "key.pem")
        )
        self.flags = (
            f"--tls-cert={folder / 'leaf.pem'}",
            f"--tls-key={folder / 'key.pem'}",
            f"--client-ca={folder / 'ca.pem'}",
            f"--token-file={folder / 'tokens'}",
        )
