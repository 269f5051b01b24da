"""A job past a limit is refused before its work."""

import pytest

import terracast
from dems import TRANSFORM, centre_of
from terracast import InputError


def assert_refused_at_once(tool, message, **job):
    shares = [0]
    with pytest.raises(InputError, match=message):
        terracast.run(tool, job, progress=shares.append, warn=print)
    assert max(shares) == 0


def grid_of_points(count):
    return [centre_of(index % 100, index // 100) for index in range(count)]


def test_more_rows_than_a_spreadsheet_has(dem, out):
    job = {"input": dem, "output": out / "a.xlsx", "memory_limit": 100_000}
    assert_refused_at_once(
        "intervisibility", "cannot hold 1208900 rows", **job, observers=grid_of_points(1100)
    )
    job = {"input": dem, "profile": out / "a.ods", "points": grid_of_points(3000)}
    assert_refused_at_once("horizon", "cannot hold 1080000 rows", **job)


@pytest.mark.parametrize("suffix", ["geojson", "shp", "ods"])
def test_the_memory_of_a_format_counts(dem, out, suffix):
    job = {"input": dem, "observers": grid_of_points(330), "memory_limit": 100}
    assert_refused_at_once("intervisibility", "`memory_limit`", **job, output=out / f"a.{suffix}")


def line_file(folder, *points):
    vertices = ",".join(f"{x} {y}" for x, y in points)
    (folder / "line.csv").write_text(f'name,WKT\nroad,"LINESTRING({vertices})"\n')
    return folder / "line.csv"


def test_a_spacing_that_gives_too_many_points(dem, tmp_path):
    line = line_file(tmp_path, *(centre_of(0, 0), centre_of(130, 100)) * 2)
    with pytest.raises(InputError, match=r"would give about 15 million points.*wider `spacing`"):
        terracast.cumulative_viewshed(dem, line, spacing=0.001)


@pytest.mark.parametrize("x", ["nan", 1e300])
def test_a_line_with_an_absurd_vertex(dem, tmp_path, x):
    line = line_file(tmp_path, centre_of(0, 0), (x, TRANSFORM[3]), centre_of(50, 50))
    with pytest.raises(InputError, match=r"row 2: it has a vertex that is NaN"):
        terracast.cumulative_viewshed(dem, line)


@pytest.mark.parametrize(
    ("side", "message"), [(2**31 - 1, "a side, so clip it"), (500_000_000, "limit")]
)
@pytest.mark.parametrize("tool", ["slope_aspect", "viewshed"])
def test_a_raster_beyond_any_size(tmp_path, out, tool, side, message):
    (tmp_path / "huge.vrt").write_text(
        f'<VRTDataset rasterXSize="{side}" rasterYSize="{side}">'
        "<GeoTransform>0, 1, 0, 0, 0, -1</GeoTransform>"
        '<VRTRasterBand dataType="Float32" band="1"/></VRTDataset>'
    )
    job = {"input": tmp_path / "huge.vrt", "crs": "local", "output": out / "a.tif"}
    assert_refused_at_once(
        tool, message, **job, **({"observer": (5, -5)} if tool == "viewshed" else {})
    )
