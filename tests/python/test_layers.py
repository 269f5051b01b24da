"""The source's dependencies point one way, as docs/architecture.md has them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
LAYERS = [
    ["kernels/core"],
    ["kernels/rays", "kernels/automaton"],
    ["kernels/terrain"],
    ["kernels/visibility", "kernels/solar", "kernels/risk", "kernels/flow"],
    ["kernels"],
    ["engine"],
    ["engine/geodesy"],
    ["engine/io"],
    ["engine/catalogue"],
    ["engine/execution"],
    ["engine/tools/terrain"],
    [f"engine/tools/{family}" for family in ("visibility", "solar", "risk", "flow")],
    ["engine/terracast"],
    ["engine/tools"],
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
