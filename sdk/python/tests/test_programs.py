"""Whole programs, as users would run them."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from testing.programs import run
from testing.service import SDK, Service


def test_the_example_is_a_whole_game_in_under_100_lines(service: Service) -> None:
    example = SDK / "python/examples/skirmish.py"
    assert len(example.read_text().splitlines()) < 100
    assert re.search(r"(red|blue) wins, 1\d to", run(sys.executable, example, service.address))


def test_a_client_made_only_from_the_proto_files_plays(service: Service, tmp_path: Path) -> None:
    proto = SDK.parent / "proto"
    protoc = "-m", "grpc_tools.protoc", f"-I{proto}", "--python_out=.", "--grpc_python_out=."
    run(sys.executable, *protoc, *proto.glob("hindbrain/v1/*.proto"), folder=tmp_path)
    # So that it hides the installed package.
    (tmp_path / "hindbrain/__init__.py").touch()
    client = shutil.copy(Path(__file__).parent / "stock_client.py", tmp_path)
    assert "firing at 2" in run(sys.executable, client, service.address)


@pytest.mark.parametrize("path", ["docs/tutorial.md", "docs/recipes.md", "sdk/python/README.md"])
def test_a_pages_code_prints_what_it_says(path: str, service: Service, tmp_path: Path) -> None:
    page = (SDK.parent / path).read_text("utf-8")

    def blocks(language: str) -> str:
        return "".join(re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL))

    assert "127.0.0.1:7420" in blocks("python")
    (tmp_path / "game.py").write_text(blocks("python").replace("127.0.0.1:7420", service.address))
    assert run(sys.executable, "game.py", folder=tmp_path) == blocks("text")
