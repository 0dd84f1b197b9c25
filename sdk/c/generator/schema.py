"""The structs and enums of the C interface, read from the .proto files."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from google.protobuf import descriptor_pb2 as proto

HERE = Path(__file__).resolve().parent
SDK = HERE.parent.parent

INPUTS = ("Setup", "HostOptions", "LevelChunk", "Tick")
OUTPUTS = ("Intents", "Opened", "Control", "Event")
# Held by value, and so never to grow.
FIXED = ("Vec3", "Aabb")
# Messages that are never absent. A fixed one then needs no `is_set`.
ALWAYS_PRESENT = {
    "Aabb": ["min", "max"],
    "AbilityUse": ["place"],
    "Area": ["bounds"],
    "BlockedArea": ["bounds"],
    "BotEvent": ["place"],
    "Control": ["velocity"],
    "CoverPoint": ["start"],
    "Defend": ["centre"],
    "Door": ["bounds"],
    "Entity": ["position"],
    "GoTo": ["point"],
    "Intent": ["move", "look", "fire", "actions", "status"],
    "Interact": ["point"],
    "ItemSpot": ["position"],
    "KnownEnemy": ["position", "likeliest"],
    "LinkTaken": ["to"],
    "Move": ["direction"],
    "NearestPoint": ["point"],
    "Opened": ["limits"],
    "RandomPoint": ["start"],
    "Segment": ["start", "end"],
    "Smoke": ["centre"],
    "Sound": ["position"],
}
SCALARS = ("bool", "uint32", "uint64", "float", "double", "string")


class Shape(Enum):
    """How a member holds its type."""

    PLAIN = auto()
    OPTIONAL = auto()
    POINTER = auto()
    ARRAY = auto()


@dataclass(frozen=True)
class Member:
    name: str
    # One of SCALARS, or the name of a struct or an enum.
    type: str
    shape: Shape
    is_always_present: bool
    oneof: str | None
    doc: list[str]

    @property
    def c_name(self) -> str:
        """Its name, unless that is a keyword of C++."""
        return {"using": "is_using", "class": "sound_class"}.get(self.name, self.name)


@dataclass(frozen=True)
class Struct:
    name: str
    members: list[Member]
    is_protocol: bool
    doc: list[str]


@dataclass(frozen=True)
class Value:
    name: str
    number: int
    doc: list[str]


@dataclass(frozen=True)
class Enumeration:
    name: str
    values: list[Value]
    is_protocol: bool
    doc: list[str]

    def short_name(self, value: Value) -> str:
        return pascal(value.name.lower().removeprefix(f"{snake(self.name)}_"))


@dataclass(frozen=True)
class Schema:
    structs: dict[str, Struct]
    enums: dict[str, Enumeration]

    def reachable(self, roots: Iterable[str]) -> list[Struct]:
        """These structs and those within them, each after all that it holds."""
        found: dict[str, Struct] = {}

        def visit(name: str) -> None:
            if name in self.structs and name not in found:
                for member in self.structs[name].members:
                    visit(member.type)
                found[name] = self.structs[name]

        for root in roots:
            visit(root)
        return list(found.values())

    def growing(self) -> list[Struct]:
        return [s for s in self.reachable(INPUTS + OUTPUTS) if s.name not in FIXED]


def snake(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def read_schema() -> Schema:
    schema = Schema({}, {})
    for file in _compile().file:
        is_protocol = file.package == "hindbrain.v1"
        docs = {
            tuple(place.path): [line.strip() for line in place.leading_comments.splitlines()]
            for place in file.source_code_info.location
        }
        # A path is field numbers of descriptor.proto, each followed by an index.
        for i, enum in enumerate(file.enum_type):
            values = [Value(v.name, v.number, docs[5, i, 2, j]) for j, v in enumerate(enum.value)]
            schema.enums[enum.name] = Enumeration(enum.name, values, is_protocol, docs[5, i])
        for i, message in enumerate(file.message_type):
            fields = sorted(enumerate(message.field), key=lambda pair: pair[1].number)
            members = [_member(message, field, docs[4, i, 2, j]) for j, field in fields]
            schema.structs[message.name] = Struct(message.name, members, is_protocol, docs[4, i])
    return schema


def _compile() -> proto.FileDescriptorSet:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "descriptors")
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"--descriptor_set_out={output}"]
        protoc += ["--include_imports", "--include_source_info", f"-I{SDK.parent / 'proto'}"]
        subprocess.run([*protoc, f"-I{HERE}", "library.proto"], check=True)
        return proto.FileDescriptorSet.FromString(output.read_bytes())


def _member(
    message: proto.DescriptorProto, field: proto.FieldDescriptorProto, doc: list[str]
) -> Member:
    kind = field.Type.Name(field.type).removeprefix("TYPE_").lower()
    type_name = field.type_name.rpartition(".")[2] or kind
    is_always_present = field.name in ALWAYS_PRESENT.get(message.name, [])
    is_choice = field.HasField("oneof_index") and not field.proto3_optional
    if field.label == field.LABEL_REPEATED:
        shape = Shape.ARRAY
    elif kind == "message" and type_name not in FIXED:
        shape = Shape.POINTER
    elif kind == "message":
        shape = Shape.PLAIN if is_always_present else Shape.OPTIONAL
    elif field.proto3_optional or (is_choice and kind != "bool"):
        shape = Shape.OPTIONAL
    else:
        shape = Shape.PLAIN
    oneof = message.oneof_decl[field.oneof_index].name if is_choice else None
    if oneof:
        doc = [*doc, f"Set at most one {oneof}."]
    return Member(field.name, type_name, shape, is_always_present, oneof, doc)
