"""Generates the protocol's messages while the package is built."""

import importlib
import re
import shutil
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HERE = Path(__file__).resolve().parent
PROTO = HERE.parent.parent / "proto"
PACKAGE = HERE / "src" / "hindbrain"
# An sdist has no .proto files, and carries what was generated from them.
IS_SDIST = (HERE / "PKG-INFO").exists()


class GenerateMessages(BuildHookInterface):  # type: ignore[type-arg]
    """Writes `hindbrain.v1`, and `hindbrain.pb` which gathers its names."""

    def dependencies(self) -> list[str]:
        """What the build needs besides hatchling."""
        return [] if IS_SDIST else ["grpcio-tools==1.86.0"]

    def initialize(self, _version: str, _build_data: dict[str, Any]) -> None:
        """Runs before each build."""
        if IS_SDIST:
            return
        shutil.rmtree(PACKAGE / "v1", ignore_errors=True)
        files = sorted(str(path) for path in PROTO.glob("hindbrain/v1/*.proto"))
        outputs = [f"--python_out={PACKAGE.parent}", f"--pyi_out={PACKAGE.parent}"]
        protoc = importlib.import_module("grpc_tools.protoc")
        if not files or protoc.main(["protoc", f"-I{PROTO}", *outputs, *files]):
            raise RuntimeError(f"cannot compile the .proto files in {PROTO}")
        (PACKAGE / "v1" / "__init__.py").touch()

        lines = ['"""The messages and enums of the protocol. Generated."""\n']
        for stub in sorted((PACKAGE / "v1").glob("*.pyi")):
            names = re.findall(
                r"^(?:class )?(?!DESCRIPTOR)(\w+)[(:]", stub.read_text(), re.MULTILINE
            )
            lines += [f"from hindbrain.v1.{stub.stem} import {name} as {name}" for name in names]
        (PACKAGE / "pb.py").write_text("\n".join(lines) + "\n")
