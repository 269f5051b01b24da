"""Small cascades and scenes for detection, and the boxes of its results."""

import re
import shutil

import mound_runs
import numpy as np

import terracast

BRIGHT_SPOTS = """<?xml version="1.0"?>
<opencv_storage><cascade><stageType>BOOST</stageType><featureType>HAAR</featureType>
<height>{height}</height><width>{width}</width><featureParams><maxCatCount>0</maxCatCount></featureParams>
<stages><_><stageThreshold>0</stageThreshold><weakClassifiers>{stumps}</weakClassifiers></_></stages>
<features><_><rects><_>0 0 {width} {height} -1.</_><_>{middle} 9.</_></rects></_></features>
</cascade></opencv_storage>
"""


def bright_spots(width=12, height=12, least=2.4):
    """Passes a window whose middle third is brighter, and scores it by how much."""
    stump = "<_><internalNodes>0 -1 0 {:.2f}</internalNodes><leafValues>{} 1</leafValues></_>"
    stumps = "".join(stump.format(least + step / 10, 0 if step else -99) for step in range(16))
    middle = f"{width // 3} {height // 3} " * 2
    return BRIGHT_SPOTS.format(width=width, height=height, stumps=stumps, middle=middle)


def corners_of(layer):
    """The x and y of each feature's vertices, from a layer in memory."""
    return [np.array(re.findall(r"[-\d.e+]+", each), float).reshape(-1, 2) for each in layer["wkt"]]


def windows_of(layer, transform):
    """The score of each column, row, width and height."""
    left, size, _, top = transform[:4]
    boxes = (
        (each[:, 0].min() - left, top - each[:, 1].max(), *np.ptp(each, axis=0))
        for each in corners_of(layer)
    )
    return {
        tuple(round(each / size) for each in box): score
        for box, score in zip(boxes, layer["score"], strict=True)
    }


def write_boxes(path, boxes, **fields):
    """Each box is its left, bottom, right and top."""
    rows = [f'"POLYGON(({a} {b},{c} {b},{c} {d},{a} {d},{a} {b}))"' for a, b, c, d in boxes]
    fields = fields or {"name": ["a"] * len(rows)}
    lines = (",".join(map(str, row)) for row in zip(rows, *fields.values(), strict=True))
    path.write_text("\n".join([",".join(["WKT", *fields]), *lines]) + "\n")
    return path


def write_example(folder, tool):
    """The files that the help speaks of."""
    if "mounds" not in " ".join(tool.example.values()):
        return
    mound_runs.write_inputs(folder / "mounds", None)
    shutil.copytree(folder / "mounds", folder, dirs_exist_ok=True)
    header, *rows = (folder / "mounds.csv").read_text().splitlines()
    (folder / "found.csv").write_text("\n".join([f"{header},score", *(f"{row},1" for row in rows)]))
    if "detector" in tool.example:
        files = {"examples": folder / "mounds.csv", "area": folder / "surveyed.csv"}
        terracast.train_detector(
            folder / "dem.tif", **files, stages=2, output=folder / "mounds.xml"
        )
