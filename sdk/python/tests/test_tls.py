"""TLS with the certificate that the documentation describes."""

from pathlib import Path

import hindbrain as hb
from hindbrain import Match, pb
from testing.programs import run
from testing.service import Service

FLOOR = pb.Mesh(vertices=[-9, 0, -9, 9, 0, -9, 9, 0, 9], indices=[0, 1, 2])
RECIPE = (
    "openssl req -x509 -newkey rsa:2048 -nodes -days 365 -keyout key.pem -out cert.pem"
    " -subj /CN=hindbrain -addext basicConstraints=critical,CA:FALSE"
    " -addext subjectAltName=DNS:localhost,IP:127.0.0.1"
)


def test_the_certificate_is_checked_against_the_host_that_was_dialled(tmp_path: Path) -> None:
    run(*RECIPE.split(), folder=tmp_path)
    level = hb.LevelData(pb.LevelChunk(meshes=[FLOOR]))
    security = hb.Security(ca_pem=(tmp_path / "cert.pem").read_text())
    with Service("--tls-cert", tmp_path / "cert.pem", "--tls-key", tmp_path / "key.pem") as service:
        for host in ("localhost", "127.0.0.1"):
            address = service.address.replace("127.0.0.1", host)
            with Match(address, level, security=security) as match:
                assert match.is_connected
