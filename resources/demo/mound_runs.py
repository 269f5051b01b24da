"""The demo's detection: made-up burial mounds on a real hillside, among pits and banks."""

from pathlib import Path

import numpy as np
from osgeo import gdal, gdal_array

from runs import UTM, run_tool

LEFT, TOP, CELL, SIDE = 745_000, 4_053_600, 2, 480
SURVEYED = 0.6
"""The share of the ground, from the west, whose mounds are drawn for training."""


def write_boxes(path: Path, boxes: list[tuple[float, float, float, float]]) -> None:
    rows = [f'"POLYGON(({a} {b},{c} {b},{c} {d},{a} {d},{a} {b}))",made up' for a, b, c, d in boxes]
    path.write_text("\n".join(["WKT,name", *rows]) + "\n")


def write_inputs(folder: Path, dem: Path | None) -> None:
    """With no `dem`, the ground is level."""
    folder.mkdir(exist_ok=True)
    size = CELL * SIDE
    heights = np.zeros((SIDE, SIDE), np.float32)
    if dem:
        grid = {"outputBounds": (LEFT, TOP - size, LEFT + size, TOP), "xRes": CELL, "yRes": CELL}
        kinds = {"format": "MEM", "outputType": gdal.GDT_Float32, "resampleAlg": "cubicspline"}
        heights += gdal.Warp("", str(dem), dstSRS=UTM, **grid, **kinds).ReadAsArray()
    dice = np.random.default_rng(7)
    y, x = CELL * (np.mgrid[:SIDE, :SIDE] + 0.5)
    heights += dice.normal(0, 0.25, x.shape)
    boxes = []
    for east in np.arange(55, size - 50, 60):
        for south in np.arange(55, size - 50, 60):
            x0, y0 = dice.normal((east, south), 5)
            radius, kind, turn = dice.uniform(14, 22), dice.random(), dice.uniform(0, np.pi)
            along = (x - x0) * np.cos(turn) + (y - y0) * np.sin(turn)
            across = (y - y0) * np.cos(turn) - (x - x0) * np.sin(turn)
            is_mound, is_bank = kind < 0.6, kind > 0.8
            away = (
                np.hypot(along / (2 if is_bank else 1), across * (2.5 if is_bank else 1)) / radius
            )
            rise = dice.uniform(0.8, 2.5) * np.maximum(1 - away**2, 0)
            heights += rise if is_mound or is_bank else -rise
            if is_mound:
                at = LEFT + x0, TOP - y0
                boxes.append((at[0] - radius, at[1] - radius, at[0] + radius, at[1] + radius))
    raster = gdal_array.OpenArray(heights)
    raster.SetGeoTransform([LEFT, CELL, 0, TOP, 0, -CELL])
    gdal.Translate(str(folder / "dem.tif"), raster, outputSRS=UTM)
    write_boxes(folder / "mounds.csv", boxes)
    edge = LEFT + SURVEYED * size
    write_boxes(folder / "surveyed.csv", [(LEFT, TOP - size, edge, TOP)])
    write_boxes(folder / "unseen.csv", [(edge, TOP - size, LEFT + size, TOP)])


def run_detection(folder: Path) -> None:
    dem, detector, found = folder / "dem.tif", folder / "mounds.xml", folder / "found.gpkg"
    examples = {"examples": folder / "mounds.csv", "area": folder / "surveyed.csv"}
    run_tool(
        "train_detector", input=dem, **examples, output=detector, report=folder / "report.html"
    )
    maps = {key: folder / f"{key}.tif" for key in ("score_map", "density")}
    run_tool(
        "detect_objects",
        input=dem,
        detector=detector,
        output=found,
        centres=folder / "centres.gpkg",
        **maps,
    )
    truth = {"reference": folder / "mounds.csv", "area": folder / "unseen.csv"}
    results = run_tool("score_detections", input=found, **truth, output=folder / "outcomes.gpkg")
    print(
        f"On ground that it has not seen, the detector of mounds has an F1 of {results['F1']:.2f}."
    )
