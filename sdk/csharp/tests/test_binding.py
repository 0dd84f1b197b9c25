"""The C# binding, against the real library."""

import re
from pathlib import Path

import pytest

from testing.programs import LIBRARIES, CSharp, compile_c, run
from testing.service import SDK, Service


@pytest.fixture(scope="module")
def checks(csharp: CSharp) -> list[str | Path]:
    return csharp.program("Checks", (SDK / "csharp/Checks").glob("*.cs"))


def test_every_struct_is_laid_out_as_in_the_header(checks: list[str], tmp_path: Path) -> None:
    assertions = run(*checks, "layout")
    header = (SDK / "c/include/hindbrain.h").read_text()
    in_header = set(re.findall(r"^} (\w+);", header, re.MULTILINE)) - {"hb_extent", "hb_layout"}
    assert set(re.findall(r"assert\(sizeof\((\w+)\)", assertions)) == in_header
    source = tmp_path / "layouts.c"
    source.write_text(assertions + "int main(void) { return 0; }\n")
    compile_c(source, tmp_path / "layouts", "-std=c11")


def test_a_tick_makes_no_garbage(checks: list[str]) -> None:
    assert run(*checks, "garbage") == "0 bytes for 16000 controls\n"


def test_mistakes_throw(checks: list[str]) -> None:
    assert run(*checks, "misuse").split() == [
        "ErrorNotOpened",
        "nothing",
        "ErrorInvalid",
        "IndexOutOfRangeException",
        "InvalidOperationException",
        "ErrorInvalid",
    ]


def test_the_example_plays_alone_and_with_a_service(csharp: CSharp, service: Service) -> None:
    for address in ([], [service.address]):
        assert "the bot fires" in run("dotnet", csharp.folder / "Example.dll", *address)


def test_the_unity_package_has_every_source_and_a_guid_for_each_file(tmp_path: Path) -> None:
    package = tmp_path / "package"
    run(SDK / "csharp/unity-package", package, LIBRARIES / "libhindbrain_c.so")
    sources = {path.name for path in (SDK / "csharp/Hindbrain").glob("*.cs")}
    assert {path.name for path in package.glob("Runtime/*.cs")} == sources
    files = [path for path in package.rglob("*") if path.suffix != ".meta"]
    metas = [Path(f"{path}.meta").read_text() for path in files]
    assert len({re.search(r"guid: [0-9a-f]{32}\n", meta)[0] for meta in metas}) == len(files)
