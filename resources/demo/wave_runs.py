"""The demo's elastic waves: a phased array on a steel block, and an earthquake under a ridge."""

import functools
from pathlib import Path

from osgeo import ogr

from runs import run_tool

LINE = "LINESTRING(745700 4051300,745700 4054400)"
"""Over a ridge, and across two valleys of the landslide's DEM."""


def write_inputs(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    hole = ogr.CreateGeometryFromWkt("POINT(29 9)").Buffer(1.5, 8).ExportToWkt()
    tables = {
        "block": [
            "WKT,material",
            '"POLYGON((0 0,44 0,44 20,0 20,0 0))",steel',
            f'"{hole}",void',
            '"LINESTRING(7.5 8,12.5 4)",void',
        ],
        "array": ["WKT,name", '"LINESTRING(14 20,26 20)",array'],
        "line": ["WKT,name", f'"{LINE}",south to north'],
        "houses": ["name,x,y", "Ridge,745700,4051880", "Valley,745700,4053800"],
        "layers": [
            "material,base,vp,vs,density,q",
            "gravel,bedrock.tif,1100,450,1900,25",
            "sandstone,,2800,1500,2400,",
        ],
    }
    for name, lines in tables.items():
        (folder / f"{name}.csv").write_text("\n".join(lines) + "\n")


def run_steel(folder: Path) -> None:
    run = functools.partial(
        run_tool,
        "elastic_waves",
        shapes=folder / "block.csv",
        length_unit="millimetre",
        sources=folder / "array.csv",
        elements=32,
        wavelet="burst",
        frequency=2e6,
        cell_size=0.048,
        record="vz",
        duration=9e-6,
    )
    for flaw, aim, value in [("hole", "focus", "29,9"), ("crack", "steer", "-35")]:
        rasters = {key: folder / f"{flaw}_{key}.tif" for key in ("output", "beam", "snapshots")}
        run(**{aim: value}, **rasters, plot=folder / f"{flaw}.svg")


def run_earthquake(folder: Path, dem: Path) -> None:
    fill = "a - max(0, 620 - a)"
    run_tool("map_algebra", inputs=dem, expression=fill, output=folder / "bedrock.tif")
    run_tool(
        "ground_section",
        input=dem,
        line=folder / "line.csv",
        layers=folder / "layers.csv",
        depth=400,
        cell_size=5,
        points=folder / "houses.csv",
        output=folder / "section.tif",
        section_points=folder / "houses_in_section.gpkg",
    )
    results = run_tool(
        "elastic_waves",
        input=folder / "section.tif",
        source_type="plane_s",
        frequency=1.5,
        amplitude=0.01,
        duration=6,
        receivers=folder / "line.csv",
        spacing=50,
        record="vx",
        plot=folder / "shaking.svg",
        receiver_peaks=folder / "peaks.gpkg",
        **{
            key: folder / f"shaking_{key}.tif"
            for key in ("output", "snapshots", "beam", "arrival_time")
        },
    )
    print(f"A wave of 1 cm/s shakes the valley at {100 * results['GREATEST_VELOCITY']:.1f} cm/s.")
