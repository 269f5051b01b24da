"""Cascades on an aerial photograph, beside OpenCV, and training on its tree crowns."""

import os
from pathlib import Path

from figures import Figure
from harness import DATA, ask, require

PHOTOGRAPH, CROWNS = DATA / "imagery/yell_train.tif", DATA / "imagery/crowns_haar.xml"
FACES = "haarcascade_frontalface_default.xml"


def faces_of(bench):
    """OpenCV's own cascade: that of the peers, or else a copy beside the photograph."""
    folder = bench.peers.parent / "share/opencv4/haarcascades" if bench.peers else PHOTOGRAPH.parent
    return folder / FACES


def scans(bench, label, cascade, *sizes):
    grey = bench.folder / "grey.pgm"
    for cols, rows in sizes:
        words = ["detection_bench", PHOTOGRAPH, cascade, cols, rows, bench.device, grey]
        figure = bench.kernel("detection", f"{label}, {cols} x {rows}", *words)
        if bench.peers and not bench.on_gpu:
            peer = Path(__file__).with_name("opencv_cascade_peer.py")
            theirs = ask(bench.peers / "python", peer, grey, cascade)
            require(figure.check.startswith(f"{theirs['windows']} "), "OpenCV finds other windows.")
            figure.peer, figure.peer_seconds = "OpenCV", theirs["seconds"]
        yield figure


def mosaic_of(bench, side):
    """Copies of the photograph side by side, as a VRT."""
    cols, rows = 2299, 1792
    places = [(col, row) for row in range(0, side, rows) for col in range(0, side, cols)]
    sources = "".join(
        f"<SimpleSource><SourceFilename>{os.fspath(PHOTOGRAPH.resolve())}</SourceFilename>"
        f'<SourceBand>2</SourceBand><SrcRect xOff="0" yOff="0" xSize="{cols}" ySize="{rows}"/>'
        f'<DstRect xOff="{col}" yOff="{row}" xSize="{cols}" ySize="{rows}"/></SimpleSource>'
        for col, row in places
    )
    path = bench.folder / "mosaic.vrt"
    path.write_text(
        f'<VRTDataset rasterXSize="{side}" rasterYSize="{side}"><SRS>EPSG:32612</SRS>'
        "<GeoTransform>528000,0.1,0,4979000,0,-0.1</GeoTransform>"
        f'<VRTRasterBand dataType="Byte" band="1">{sources}</VRTRasterBand></VRTDataset>'
    )
    return path


def figures(bench):
    if not PHOTOGRAPH.exists():
        return
    yield from scans(bench, "Crowns", CROWNS, (2048, 2048), *[(8192, 8192)] * bench.on_gpu)
    if faces_of(bench).exists():
        yield from scans(bench, "Faces", faces_of(bench), (2048, 2048), (640, 480))

    examples = ["--examples", PHOTOGRAPH.with_suffix(".geojson"), "--turns"]
    [run] = bench.in_turn(bench.tool("train-detector", PHOTOGRAPH, *examples, output="crowns.xml"))
    yield Figure(
        "detection",
        "Training on 404 crowns, in colour, with turns, files",
        run.seconds,
        run.megabytes,
    )
    words = ["--detector", CROWNS, "--scale-step=1.25", "--max-size=16", "--memory-limit=1000"]
    mosaic = mosaic_of(bench, 40_000)
    [run] = bench.round_of(bench.tool("detect-objects", mosaic, *words, output="crowns.gpkg"))
    yield Figure(
        "detection", "Crowns, 40000 x 40000, within 1,000 MB, files", run.seconds, run.megabytes
    )
