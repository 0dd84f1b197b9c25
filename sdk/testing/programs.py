"""Building and running programs in C and C#."""

import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from testing.service import BINARY, SDK

LIBRARIES = BINARY.parent
WARNINGS = "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"
# The library's threads are still running when a program ends, so what they hold is no leak.
ENVIRONMENT = os.environ | {"LD_LIBRARY_PATH": str(LIBRARIES), "ASAN_OPTIONS": "detect_leaks=0"}


def run(*command: str | Path, folder: Path | None = None) -> str:
    """What it printed. If it fails, the error says that too."""
    done = subprocess.run(
        command,
        cwd=folder,
        env=ENVIRONMENT,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    if done.returncode:
        said = f"{done.stdout[-4000:]}{done.stderr[-4000:]}"
        raise subprocess.SubprocessError(f"{command[0]} exited with {done.returncode}\n{said}")
    return done.stdout


def compile_c(source: Path, program: Path, *flags: str) -> Path:
    library = f"-I{SDK / 'c/include'}", f"-L{LIBRARIES}", "-lhindbrain_c"
    run("cc", "-std=c99", *WARNINGS, *flags, source, "-o", program, *library)
    return program


class CSharp:
    """The binding and its example, built as a user would, and other programs beside them."""

    def __init__(self, scratch: Path) -> None:
        self.folder = scratch / "out"
        # An empty source of packages shows that none is needed.
        (scratch / "packages").mkdir()
        options = "--source", scratch / "packages", "--disable-build-servers", "-maxCpuCount:1"
        places = "--artifacts-path", scratch / "artifacts", "--output", self.folder
        run("dotnet", "build", SDK / "csharp/Example", "-c", "Release", *options, *places)

    def program(self, name: str, sources: Iterable[Path]) -> list[str | Path]:
        """Gives the command that runs it."""
        program = self._compile(name, "Microsoft.NETCore.App.Ref", sources)
        settings = self.folder / "Example.runtimeconfig.json"
        shutil.copy(settings, program.with_suffix(".runtimeconfig.json"))
        return ["dotnet", program]

    def mono_program(self, name: str, sources: Iterable[Path]) -> list[str | Path]:
        """The same for .NET Standard 2.1 on Mono, as Unity has it."""
        return ["mono", self._compile(name, "NETStandard.Library.Ref", sources)]

    def _compile(self, name: str, pack: str, sources: Iterable[Path]) -> Path:
        """Calls the compiler directly, which takes a fraction of the time."""
        root, program = Path(os.environ["DOTNET_ROOT"]), self.folder / f"{name}.dll"
        compiler = next(root.glob("sdk/*/Roslyn/bincore/csc.dll"))
        libraries = [*root.glob(f"packs/{pack}/*/ref/*/*.dll")]
        references = (f"-r:{library}" for library in [*libraries, self.folder / "Hindbrain.dll"])
        options = "-nologo", "-langversion:9", "-warnaserror", "-warn:9999", f"-out:{program}"
        run("dotnet", compiler, *options, *references, *sources)
        return program
