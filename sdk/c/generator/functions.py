"""The library's functions, read from its Rust source."""

import re
from dataclasses import dataclass

from c.generator.schema import SDK

# In the order that the header gives them.
SOURCES = ("guard", "level", "host", "session", "controls", "names")
EXPORT = re.compile(
    r"((?:^///.*\n)+)#\[unsafe\(no_mangle\)\]\n"
    r'pub (?:unsafe )?extern "C" fn (\w+)\(([^)]*)\)(?: -> ([^{]+))? \{',
    re.MULTILINE,
)


@dataclass(frozen=True)
class Function:
    name: str
    # Names and Rust types.
    parameters: list[tuple[str, str]]
    returns: str
    doc: list[str]


def read_functions() -> list[Function]:
    source = "".join((SDK / "c/src" / f"{name}.rs").read_text("utf-8") for name in SOURCES)
    return [
        Function(
            name,
            re.findall(r"(\w+): ([\w* ]+)", parameters),
            returns or "()",
            [line.removeprefix("///").strip() for line in doc.splitlines()],
        )
        for doc, name, parameters, returns in EXPORT.findall(source)
    ]
