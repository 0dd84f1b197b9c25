"""Generates the C header and its Rust and C# counterparts. Run `sdk/check generate`."""

import argparse
import sys

from c.generator.csharp import write_messages, write_native
from c.generator.functions import read_functions
from c.generator.header import write_header
from c.generator.released import broken_structs, write_released
from c.generator.rust import write_rust
from c.generator.schema import HERE, SDK, read_schema

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--check", action="store_true", help="only say whether all is current")
is_check = parser.parse_args().check

schema, functions, released = read_schema(), read_functions(), HERE / "released.txt"
if broken := broken_structs(released.read_text("utf-8"), schema):
    sys.exit(f"old games would break: {', '.join(broken)} must start as in {released}")

for path, text in {
    released: write_released(schema),
    SDK / "c/include/hindbrain.h": write_header(schema, functions),
    SDK / "c/src/messages.rs": write_rust(schema),
    SDK / "csharp/Hindbrain/Messages.g.cs": write_messages(schema),
    SDK / "csharp/Hindbrain/Native.g.cs": write_native(schema, functions),
}.items():
    if not path.exists() or path.read_text("utf-8") != text:
        if is_check:
            sys.exit(f"{path} is out of date: run `sdk/check generate`")
        path.write_text(text, "utf-8", newline="\n")
