"""Writes the type stubs of the tools' functions: write_stubs.py PACKAGE_FOLDER"""

import inspect
import sys
import textwrap
from pathlib import Path

import terracast

HEADER = """\
# Written by the build from the tool catalogue.
import datetime
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from ._arguments import Coordinates
from ._raster import Crs, Raster, RasterFile
"""

TYPES = {
    "flag": "bool",
    "number": "float",
    "distance": "float",
    "integer": "int",
    "band": "int",
    "text": "str | Sequence[Sequence[float]]",
    "code": "str",
    "field": "str",
    "list": "str | float | Sequence[str | float] | Mapping[str, object]",
    "point": "Sequence[float] | Coordinates | str",
    "extent": "Sequence[float] | Coordinates | str",
    "crs": "str | int | Crs",
    "raster_input": "str | os.PathLike[str] | Raster | RasterFile",
    "rasters_input": "str | os.PathLike[str] | Raster | RasterFile"
    " | Sequence[str | os.PathLike[str] | Raster | RasterFile]",
    "mask_input": "str | os.PathLike[str] | Raster | RasterFile",
    "points_input": "str | os.PathLike[str] | Sequence[float | Sequence[float]] | Coordinates",
    "file_input": "str | os.PathLike[str]",
    "table_input": "str | os.PathLike[str]",
    "layer_input": "str | os.PathLike[str]",
    "tables_input": "str | os.PathLike[str] | Sequence[str | os.PathLike[str]]",
    "models_input": "str | os.PathLike[str] | Sequence[str | os.PathLike[str]]",
    "time": "str | datetime.date",
}


def annotation(parameter: terracast.Parameter) -> str:
    if parameter.kind == "choice":
        return f"Literal[{', '.join(map(repr, parameter.choices))}]"
    return "str | os.PathLike[str] | bool" if parameter.is_output else TYPES[parameter.kind]


def stub(tool: terracast.Tool) -> str:
    function = getattr(terracast, tool.name)
    lines = []
    for key, slot in inspect.signature(function).parameters.items():
        if slot.kind is slot.KEYWORD_ONLY and "*" not in lines:
            lines.append("*")
        hint = (
            annotation(tool.parameters[key])
            if key in tool.parameters
            else "Callable[[float], bool | None]"
        )
        hint += " | None" if slot.default is None else ""
        default = "" if slot.default is slot.empty else f" = {slot.default!r}"
        lines.append(f"{key}: {hint}{default}")
    parameters = "".join(f"    {line},\n" for line in lines)
    docstring = textwrap.indent(f'"""{function.__doc__}\n"""', "    ")
    return f"def {tool.name}(\n{parameters}) -> dict[str, Any]:\n{docstring}\n"


def main(package: Path) -> None:
    tools = terracast.tools()
    parts = [HEADER, f"__all__ = {list(tools)!r}\n", *map(stub, tools.values())]
    (package / "_functions.pyi").write_text("\n".join(parts), encoding="utf-8")

    # Type checkers read only a literal list of what a package exports.
    source = (package / "__init__.py").read_text(encoding="utf-8")
    imports = [line for line in source.splitlines() if line.startswith("from ")]
    lines = [HEADER.splitlines()[0], *imports, "__version__: str", f"__all__ = {terracast.__all__}"]
    (package / "__init__.pyi").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
