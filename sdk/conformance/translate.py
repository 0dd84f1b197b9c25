"""The script as each driver takes it: lines for Rust and Python, and source for C and C#.

The source names every member, as a game's would. So it reaches the library only through the header
or the binding, and shares no code with the library's conversions.
"""

import json
from typing import Any

from google.protobuf.message import Message

from c.generator.csharp import csharp_type, field_name
from c.generator.header import c_type
from c.generator.schema import Member, Schema, Shape, Struct, pascal
from conformance.script import Step

PRINTED = ("Intents", "Opened")
SUFFIXES = {"float": "f", "uint32": "u", "uint64": "UL"}


def to_lines(steps: list[Step]) -> str:
    def word(part: object) -> str:
        return part.SerializeToString().hex() if isinstance(part, Message) else str(part)

    return "".join(" ".join(map(word, step)) + "\n" for step in steps)


def _given(schema: Schema, message: Message) -> list[tuple[Struct, Member, Any]]:
    struct = schema.structs[message.DESCRIPTOR.name]
    members = {member.name: member for member in struct.members}
    return [(struct, members[field.name], value) for field, value in message.ListFields()]


def _scalar(member: Member, value: object) -> str:
    return json.dumps(value, ensure_ascii=False) + SUFFIXES.get(member.type, "")


class ToC:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema

    def source(self, steps: list[Step]) -> str:
        printers = map(self._printer, self._schema.reachable(PRINTED))
        calls = [f"do_{verb}({', '.join(map(self._argument, rest))});" for verb, *rest in steps]
        # A block for each, so that their structs share the stack.
        body = [f"{{ {call} }}" for call in calls]
        return "\n".join([*printers, "static void play(void) {", *body, "}\n"])

    def _argument(self, part: object) -> str:
        if isinstance(part, Message):
            return f"&({c_type(part.DESCRIPTOR.name)}){self._struct(part)}"
        return str(part)

    def _struct(self, message: Message) -> str:
        members = [
            self._member(member, value) for _, member, value in _given(self._schema, message)
        ]
        return f"{{{', '.join(members) or 0}}}"

    def _value(self, member: Member, value: object) -> str:
        if enum := self._schema.enums.get(member.type):
            return next(f"HB_{case.name}" for case in enum.values if case.number == value)
        return self._struct(value) if isinstance(value, Message) else _scalar(member, value)

    def _member(self, member: Member, value: Any) -> str:  # noqa: ANN401
        name = member.c_name
        if member.shape is Shape.ARRAY:
            listed = ", ".join(self._value(member, element) for element in value)
            return f".{name} = ({c_type(member.type)}[]){{{listed}}}, .{name}_count = {len(value)}"
        if member.shape is Shape.POINTER:
            return f".{name} = {self._argument(value)}"
        text = self._value(member, value)
        return f".{name} = {f'HB_SOME({text})' if member.shape is Shape.OPTIONAL else text}"

    def _printer(self, struct: Struct) -> str:
        lines = [f"static void print_{struct.name}(const char *name, {c_type(struct.name)} s) {{"]
        lines.append('printf("%s { ", name);')
        for member in struct.members:
            kind = "enum" if member.type in self._schema.enums else member.type
            show, held = f'print_{kind}("{member.name}", ', f"s.{member.c_name}"
            lines.append(
                {
                    Shape.PLAIN: f"{show}{held});",
                    Shape.OPTIONAL: f"if ({held}.is_set) {show}{held}.value);",
                    Shape.POINTER: f"if ({held}) {show}*{held});",
                    Shape.ARRAY: f"for (size_t i = 0; i < {held}_count; i++) {show}{held}[i]);",
                }[member.shape]
            )
        return "\n".join([*lines, 'printf("} ");', "}"])


class ToCSharp:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema

    def source(self, steps: list[Step]) -> str:
        printers = map(self._printer, self._schema.reachable(PRINTED))
        calls = [
            f"{pascal(verb)}({', '.join(map(self._argument, rest))});" for verb, *rest in steps
        ]
        lines = ["using Hindbrain;", "static partial class Driver {", *printers]
        return "\n".join([*lines, "static void Play() {", *calls, "}}\n"])

    def _argument(self, part: object) -> str:
        if not isinstance(part, Message):
            return str(part)
        members = (
            f"{field_name(struct, member)} = {self._member(member, value)}"
            for struct, member, value in _given(self._schema, part)
        )
        return f"new {part.DESCRIPTOR.name} {{ {', '.join(members)} }}"

    def _value(self, member: Member, value: object) -> str:
        if enum := self._schema.enums.get(member.type):
            case = next(case for case in enum.values if case.number == value)
            return f"{enum.name}.{enum.short_name(case)}"
        if member.type == "string":
            return f"arena.Text({_scalar(member, value)})"
        return self._argument(value) if isinstance(value, Message) else _scalar(member, value)

    def _member(self, member: Member, value: Any) -> str:  # noqa: ANN401
        if member.shape is Shape.ARRAY:
            listed = ", ".join(self._value(member, element) for element in value)
            return f"arena.Of<{csharp_type(member.type)}>({listed})"
        text = self._value(member, value)
        return f"arena.Put({text})" if member.shape is Shape.POINTER else text

    def _printer(self, struct: Struct) -> str:
        lines = [f"static void Print(string name, {struct.name} s) {{", 'Write(name + " { ");']
        for member in struct.members:
            show, held = f'Print("{member.name}", ', f"s.{field_name(struct, member)}"
            if member.shape is Shape.PLAIN:
                lines.append(f"{show}{held});")
            elif member.shape is Shape.ARRAY:
                lines.append(f"foreach (var element in {held}) {show}element);")
            else:
                lines.append(f"if ({held}.IsSet) {show}{held}.Value);")
        return "\n".join([*lines, 'Write("} ");', "}"])
