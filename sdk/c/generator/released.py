"""Keeps every struct starting as it did when released, which is what old games rely on."""

from c.generator.header import c_type, declarations
from c.generator.schema import FIXED, INPUTS, OUTPUTS, Schema


def write_released(schema: Schema) -> str:
    """One line for each struct, with its members in order."""
    lines = [
        f"{c_type(struct.name)}:"
        + "".join(f" {text};" for member in struct.members for text in declarations(member))
        for struct in schema.reachable(INPUTS + OUTPUTS)
    ]
    return "\n".join(sorted(lines)) + "\n"


def broken_structs(released: str, schema: Schema) -> list[str]:
    """The structs that have changed other than by gaining members at the end."""
    now = dict(line.split(":") for line in write_released(schema).splitlines())
    fixed = {c_type(name) for name in FIXED}
    return [
        name
        for name, members in (line.split(":") for line in released.splitlines())
        if name not in now
        or not now[name].startswith(members)
        or (name in fixed and now[name] != members)
    ]
