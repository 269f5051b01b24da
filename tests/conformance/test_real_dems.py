"""Every real DEM through every terrain tool. Their pictures go to build/pictures."""

from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from osgeo import gdal

import terracast
from dems import centre_of
from sample_site import ON_A_DEM, TOOLS

PICTURES = Path(__file__).parents[2] / "build" / "pictures"
DEMS = {
    "N42E001.hgt.zip": {},
    "N43E007.hgt.zip": {},
    "annarbor_dsm_2ft_zmetres.tif": {"z_unit": "metre"},
    "bigtujunga_srtm30m_utm11.tif": {},
    "gothenburg_dsm_1m.tif": {},
    "gothenburg_dtm_1m.tif": {},
    "muncie_channel_5ftUS.tif": {"z_unit": "us_foot"},
}
RANGES = {
    "viewshed": (0, 1),
    "cumulative_viewshed": (0, 6),
    "slope_aspect": (0, 90),
    "horizon": (-90, 90),
    "sky_view": (0, 1),
    "shadow": (0, 1),
    "irradiance": (0, 1400),
    "irradiation": (0, 9),
    "total_viewshed": (0, 1e4),
}


def test_none_is_left_out(real_dems):
    assert {path.name for path in real_dems.iterdir()} == DEMS.keys()


def settings_for(path):
    with gdal.Open(str(path)) as dataset:
        heights = dataset.GetRasterBand(1).ReadAsMaskedArray().astype(float).filled(np.nan)
        transform = dataset.GetGeoTransform()
        degrees = gdal.Info(dataset, format="json")["wgs84Extent"]["coordinates"][0][0]
    cells = np.random.default_rng(1).choice(np.argwhere(~np.isnan(heights)), 6)
    points = [centre_of(col, row, transform) for row, col in cells]
    settings = dict.fromkeys(["observers", "candidates", "points"], points)
    settings |= {"observer": points[0], "observer_height": 30, "directions": 8, "step": 120}
    settings |= {"time": "2024-03-20T15:00", "start": "2024-03-20T09:00", "end": "2024-03-20T15:00"}
    return heights, settings | {"utc_offset": round(degrees[0] / 15), "output": True}


@pytest.mark.parametrize("name", DEMS)
def test_every_terrain_tool(name, real_dems):
    heights, settings = settings_for(real_dems / name)
    maps = {"heights": heights}
    for tool in ON_A_DEM:
        required = {key for key, each in TOOLS[tool].parameters.items() if each.required}
        if required - {"input", *settings} or tool == "flock":
            assert tool not in RANGES
            continue  # It needs more than terrain, such as a flow's source.
        unwanted = {"horizon": {"points"}, "irradiance": {"start", "end", "step"}}.get(tool, set())
        job = {
            key: settings[key] for key in settings.keys() & TOOLS[tool].parameters.keys() - unwanted
        }
        summary = terracast.run(tool, job | {"input": real_dems / name} | DEMS[name], warn=print)
        numbers = (figure for figure in TOOLS[tool].figures if not figure.is_text)
        assert all(np.isfinite(summary[figure.key]) for figure in numbers)
        if not isinstance(result := summary["output"], terracast.Raster):
            continue
        cells = np.where(result.array == result.nodata, np.nan, result.array).reshape(
            -1, *heights.shape
        )
        assert (np.isnan(cells) == np.isnan(heights)).all(), tool
        lowest, highest = RANGES.get(tool, (-np.inf, np.inf))
        assert lowest <= np.nanmin(cells) < np.nanmax(cells) <= highest, tool
        maps[tool] = cells[len(cells) // 2]

    figure = Figure((20, 8), layout="constrained")
    for axes, (title, cells) in zip(
        figure.subplots(2, -(-len(maps) // 2)).flat, maps.items(), strict=False
    ):
        low, high = np.nanpercentile(cells, (0.5, 99.9))
        figure.colorbar(axes.imshow(cells, vmin=low, vmax=high), shrink=0.6)
        axes.set(title=title, xticks=[], yticks=[])
    PICTURES.mkdir(parents=True, exist_ok=True)
    figure.savefig(PICTURES / f"{name}.png")
