"""Writes the tool reference from the catalogue: write_reference.py PAGE"""

import shlex
import sys
from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import terracast
from terracast import Parameter, Tool

INTRODUCTION = """\
<!-- `make manual` writes this page from the catalogue. -->
# Tool reference

The keys are Python's. The shell has them as `--max-distance`, and QGIS as `MAX_DISTANCE`.
Those in bold are required, and the italics are their labels in a dialog.
[Using the tools](usage.md) says how each kind of value is written.
In the examples, `dem.tif` stands for your own DEM. The flows' examples run in the demo's folder
`demo/slide`.
"""
SHARED_BY = 3
"""A parameter that this many tools have alike is described once."""


def number(value: float) -> str:
    return f"{value:,.0f}" if value == round(value) else f"{value:g}"


def values_of(parameter: Parameter) -> str:
    if parameter.kind == "choice":
        return ", ".join(f"`{choice}`" for choice in parameter.choices)
    if parameter.minimum is not None and parameter.maximum is not None:
        return f"{number(parameter.minimum)} to {number(parameter.maximum)} {parameter.unit}"
    return parameter.kind.removesuffix("_input").replace("_", " ")


def default_of(parameter: Parameter) -> str:
    match parameter.default:
        case None:
            return ""
        case bool(on):
            return "on" if on else "off"
        case str(text):
            return f"`{text}`"
        case value:
            return number(value)


def row_of(parameter: Parameter) -> str:
    key = f"**`{parameter.key}`**" if parameter.required else f"`{parameter.key}`"
    meaning = f"*{parameter.label}.* {parameter.help}"
    cells = [key, values_of(parameter), default_of(parameter), meaning]
    return "| " + " | ".join(cell.strip().replace("|", "\\|") for cell in cells) + " |"


def table_of(rows: Iterable[str]) -> str:
    heading = ["| Parameter | Values | Default | Meaning |", "| --- | --- | --- | --- |"]
    return "\n".join([*heading, *rows])


def shared_rows(tools: Iterable[Tool]) -> dict[str, str]:
    """By key, the commonest form of each parameter that many tools have."""
    counts = Counter(
        (parameter.key, row_of(parameter))
        for tool in tools
        for parameter in tool.parameters.values()
        if not parameter.is_output
    )
    shared: dict[str, str] = {}
    for (key, row), count in counts.most_common():
        if count >= SHARED_BY:
            shared.setdefault(key, row)
    return dict(sorted(shared.items()))


def section_of(tool: Tool, shared: dict[str, str]) -> list[str]:
    rows = {key: row_of(parameter) for key, parameter in tool.parameters.items()}
    common = [key for key, row in rows.items() if shared.get(key) == row]
    example = [word for key, text in tool.example.items() for word in (f"--{dashed(key)}", text)]
    figures = "; ".join(f"`{figure.key}`, {figure.label}" for figure in tool.figures)
    return [
        f"### {tool.name}",
        f"*{tool.label}.* {tool.summary} {tool.help}",
        "    " + shlex.join(["terracast", dashed(tool.name), *example]),
        table_of(row for key, row in rows.items() if key not in common),
        "[Shared](#shared-parameters): " + ", ".join(rows[key].split()[1] for key in common) + ".",
        f"In the summary: {figures}.",
    ]


def dashed(name: str) -> str:
    return name.replace("_", "-")


def page() -> str:
    tools = terracast.tools().values()
    shared = shared_rows(tools)
    contents = [f"| [`{tool.name}`](#{tool.name}) | {tool.summary} |" for tool in tools]
    parts = [INTRODUCTION.strip(), "\n".join(["| Tool | Gives |", "| --- | --- |", *contents])]
    for group, members in groupby(tools, lambda tool: tool.group):
        parts.append(f"## {group}")
        for tool in members:
            parts += section_of(tool, shared)
    parts += ["## Shared parameters", table_of(shared.values())]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(page(), encoding="utf-8")
