"""Writes hindbrain.h."""

import textwrap
from string import Template

from c.generator.functions import Function
from c.generator.schema import FIXED, HERE, Enumeration, Member, Schema, Shape, Struct, snake

C_TYPES = {
    **{name: name for name in ("bool", "float", "double")},
    "uint32": "uint32_t",
    "uint64": "uint64_t",
    "string": "const char *",
    "u8": "uint8_t",
    "u32": "uint32_t",
    "u64": "uint64_t",
    "usize": "size_t",
    "i32": "int32_t",
    "f32": "float",
    "f64": "double",
    "c_char": "char",
    "()": "void",
}
OPTIONALS = ("bool", "uint32", "uint64", "float", "double", *FIXED)


def write_header(schema: Schema, functions: list[Function]) -> str:
    growing = schema.growing()
    return Template((HERE / "hindbrain.h.in").read_text("utf-8")).substitute(
        enums="\n\n".join(map(_enum, schema.enums.values())),
        fixed="\n\n".join(_struct(schema.structs[name]) for name in FIXED),
        optionals="\n".join(
            f"typedef struct {_optional(name)} {{ {c_type(name)} value; bool is_set; }} "
            f"{_optional(name)};"
            for name in OPTIONALS
        ),
        structs="\n\n".join(map(_struct, growing)),
        extents="\n".join(f"        {_extent(struct)}," for struct in growing),
        functions="\n\n".join(map(_function, functions)),
    )


def c_type(name: str) -> str:
    """The C for a type of the schema or of Rust."""
    if name.startswith("*mut "):
        return _declare(c_type(name.removeprefix("*mut ")), "*")
    if name.startswith("*const "):
        return f"const {c_type(name.removeprefix('*const '))} *"
    return C_TYPES.get(name, f"hb_{snake(name)}")


def declarations(member: Member) -> list[str]:
    base, name = c_type(member.type), member.c_name
    pointer = f"{base}const *" if member.type == "string" else f"const {base} *"
    return {
        Shape.PLAIN: [_declare(base, name)],
        Shape.OPTIONAL: [_declare(_optional(member.type), name)],
        Shape.POINTER: [_declare(pointer, name)],
        Shape.ARRAY: [_declare(pointer, name), f"size_t {name}_count"],
    }[member.shape]


def _declare(type_name: str, name: str) -> str:
    return f"{type_name}{name}" if type_name.endswith("*") else f"{type_name} {name}"


def _optional(name: str) -> str:
    return f"hb_optional_{snake(name)}"


def _comment(doc: list[str], indent: str = "") -> list[str]:
    # Compilers disagree about the encoding of a source file.
    text = " ".join(doc).replace("²", "^2")
    return textwrap.wrap(text, 100, initial_indent=f"{indent}// ", subsequent_indent=f"{indent}// ")


def _enum(enum: Enumeration) -> str:
    lines = [*_comment(enum.doc), f"typedef int32_t {c_type(enum.name)};", "enum {"]
    for value in enum.values:
        lines += [*_comment(value.doc, "    "), f"    HB_{value.name} = {value.number},"]
    return "\n".join([*lines, "};"])


def _struct(struct: Struct) -> str:
    lines = [*_comment(struct.doc), f"typedef struct {c_type(struct.name)} {{"]
    for member in struct.members:
        lines += _comment(member.doc, "    ")
        lines += [f"    {declaration};" for declaration in declarations(member)]
    if not struct.members:
        lines += ["    // C has no empty structs. Do not name this.", "    uint8_t placeholder;"]
    return "\n".join([*lines, f"}} {c_type(struct.name)};"])


def _extent(struct: Struct) -> str:
    name = c_type(struct.name)
    if not struct.members:
        return f'{{"{name}", sizeof({name}), 0}}'
    last = struct.members[-1]
    return f"HB_EXTENT({name}, {last.c_name}{'_count' if last.shape is Shape.ARRAY else ''})"


def _function(function: Function) -> str:
    def signature(prefix: str, name: str, parameters: list[tuple[str, str]]) -> str:
        listed = [_declare(c_type(kind), label) for label, kind in parameters] or ["void"]
        start = f"{prefix}{_declare(c_type(function.returns), name)}("
        line = f"{start}{', '.join(listed)})"
        return line if len(line) < 99 else start + ",".join(f"\n    {p}" for p in listed) + ")"

    exported = f"{signature('', function.name, function.parameters)};"
    if not function.name.endswith("_with_layout"):
        return "\n".join([*_comment(function.doc), exported])
    rest = function.parameters[1:]
    wrapper = signature("static inline ", function.name.removesuffix("_with_layout"), rest)
    call = f"{function.name}(hb_header_layout(), {', '.join(label for label, _ in rest)})"
    lines = [exported, "", *_comment(function.doc), f"{wrapper} {{", f"    return {call};", "}"]
    return "\n".join(lines)
