"""The source's dependencies point one way, as docs/architecture.md has them."""

import ast
import graphlib
import re
from pathlib import Path

import terracast

ROOT = Path(__file__).parents[2]


def families_in(folder, *besides):
    """The folders of tool families, none of which may include another."""
    found = (path for path in (ROOT / folder).iterdir() if path.is_dir())
    return [f"{folder}/{path.name}" for path in found if path.name not in besides]


LAYERS = [
    ["kernels/core"],
    ["kernels/rays", "kernels/automaton", "kernels/stencil"],
    ["kernels/terrain"],
    families_in("kernels", "core", "rays", "automaton", "stencil", "terrain"),
    ["kernels"],
    ["engine/system"],
    ["engine"],
    ["engine/geodesy"],
    ["engine/io"],
    ["engine/catalogue"],
    ["engine/execution"],
    ["engine/tools/terrain"],
    families_in("engine/tools", "terrain"),
    ["engine/terracast"],
    ["engine/tools"],
    ["engine/serve"],
    ["engine/cli", "python_bindings"],
    ["engine/mpi"],
]
HEIGHTS = {part: height for height, layer in enumerate(LAYERS) for part in layer}
SOURCES = {
    path.relative_to(ROOT): path.read_text()
    for folder in ("kernels", "engine", "python_bindings")
    for path in (ROOT / folder).rglob("*")
    if path.suffix in (".hpp", ".cpp", ".cuh", ".cu")
}


def part_of(path):
    on_its_own = path.with_suffix("").as_posix()
    if on_its_own in ("engine/terracast", "engine/tools"):
        return on_its_own
    depth = 3 if path.is_relative_to("engine/tools") else 2
    return "/".join(path.parent.parts[:depth])


def test_a_part_includes_only_those_below_it():
    includes = [
        (path, Path(header))
        for path, text in SOURCES.items()
        for header in re.findall(r'#include "((?:kernels|engine)/.*)"', text)
    ]
    assert includes
    assert [
        (path, header)
        for path, header in includes
        if part_of(path) != part_of(header) and HEIGHTS[part_of(header)] >= HEIGHTS[part_of(path)]
    ] == []


def test_only_io_calls_gdal():
    callers = [
        path for path, text in SOURCES.items() if re.search("#include <(gdal|ogr|cpl)", text)
    ]
    assert set(map(part_of, callers)) == {"engine/io"}


def test_no_tool_knows_of_ranks():
    words = re.compile(r"is_root|[Cc]ommunicator|[Ss]cheduler|\branks\b|\.state\(\)|MPI")
    tools = [path for path in SOURCES if path.is_relative_to("engine/tools")]
    assert tools
    assert [path for path in tools if words.search(SOURCES[path])] == []


PLUGIN = {
    path.relative_to(ROOT / "plugin/terracast_qgis").with_suffix("").parts: ast.parse(
        path.read_text()
    )
    for path in (ROOT / "plugin/terracast_qgis").rglob("*.py")
}


def test_the_plugin_has_no_import_cycle():
    imports = {
        module: {
            (*module[: -node.level], *node.module.split("."))
            for node in ast.walk(tree)
            if isinstance(node, ast.ImportFrom) and node.level
        }
        for module, tree in PLUGIN.items()
    }
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index(("algorithm",)) < order.index(("provider",))


def test_the_plugin_knows_no_parameter_by_name():
    """The live viewshed is a front end of one tool, and so knows that one's.

    The engine's client knows the protocol's own words, of which `nodata` is a parameter's too.
    """
    parameters = [each for tool in terracast.tools().values() for each in tool.parameters.values()]
    also_words = {each.kind for each in parameters} | {each.purpose for each in parameters}
    names = {each.key for each in parameters} - also_words | {
        each.key.upper() for each in parameters
    }
    found = {
        node.value
        for module, tree in PLUGIN.items()
        for node in ast.walk(tree)
        if module[0] not in ("live", "engine") and isinstance(node, ast.Constant)
    }
    assert found & names <= {
        "device",
        "DEVICE",
        "path",
        "line",
    }  # The summary's, a part of QGIS's URIs, and a geometry.
