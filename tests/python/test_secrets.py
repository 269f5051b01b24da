"""No password, token, cookie or signed query reaches a result, a warning or an error."""

import json
from urllib.parse import quote

import pytest
from file_server import serving
from job_runs import shell

from airports import X, Y
from dems import HILLS, OBSERVER_TEXT, with_void, write

FORMS = [
    "/vsicurl/http://me:SECRET@{host}/{file}",
    "/vsicurl/http://me:p%40ssSECRET@{host}/{file}",
    "/vsicurl/http://{host}/{file}?sv=1&sig=SECRET&name={file}",
    "/vsicurl?header.Authorization=Bearer%20SECRET&url=http://{host}/{file}",
    "/vsicurl?header.X-Key=a SECRET&url=http://{host}/{file}",
    "/vsicurl?cookie=id%3DSECRET&url={encoded}",
]


@pytest.fixture
def source(request, tmp_path):
    """Gives the address of a file of `tmp_path`, on a server at the loopback."""
    with serving(tmp_path) as host:

        def address_of(file):
            encoded = quote(f"http://me:SECRET@{host}/{file}", safe="")
            return request.param.format(host=host, file=file, encoded=encoded)

        yield address_of


def assert_clean(answer, out):
    assert "SECRET" not in answer.stdout + answer.stderr
    assert [path.name for path in out.iterdir() if b"SECRET" in path.read_bytes()] == []


@pytest.mark.parametrize("source", FORMS, indirect=True)
def test_a_report_and_its_warnings(source, airport, tmp_path, out):
    (tmp_path / "pop.csv").write_text(f"x,y,population\n{X},{Y},100\n{X + 100},{Y},\n")
    job = {
        key: airport.arguments[key] for key in ("runways", "routes", "traffic", "location_model")
    }
    job |= {"cell_size": 200, "population": source("pop.csv"), "contours": out / "c.gpkg"}
    answer = shell("individual_risk", job | {"output": out / "r.tif", "report": out / "r.html"})
    assert answer.returncode == 0, answer.stderr
    assert "pop.csv&apos;: left out 1" in (out / "r.html").read_text().replace("'", "&apos;")
    assert_clean(answer, out)


@pytest.mark.parametrize("source", FORMS, indirect=True)
def test_a_rasters_metadata_warnings_and_errors(source, tmp_path, out):
    write(tmp_path / "dem.tif", with_void(-9999)[:55, 50:90].copy())
    answer = shell("slope_aspect", {"input": source("dem.tif"), "output": out / "s.tif"})
    assert "dem.tif' holds the value -9999" in json.loads(answer.stdout)["warnings"][0]
    assert_clean(answer, out)
    (tmp_path / "words.tif").write_text("no raster " * 200)
    for file in ("absent.tif", "words.tif"):
        answer = shell("slope_aspect", {"input": source(file), "output": out / "t.tif"})
        assert answer.returncode == 2
        assert_clean(answer, out)


@pytest.mark.parametrize(
    "name",
    [
        "NONE:dbname=gis password='a SECRET' table=dem",
        "NONE:gis;UID=me;PWD={a SECRET}",
        "NONE:api_key=SECRET",
        "NONE:x://me:SECRET#1@host/dem.tif",
        "NONE:x://me:SECRET/?1@host/dem.tif",
        "NONE:x://host/o'brien.tif?sig=SECRET",
        "NONE:gis,user=me,Password=SECRET",
        "/vsicrypt/key=SECRET,file=absent.tif",
        "absent.tif|credential:AWS_SECRET_ACCESS_KEY=SECRET",
    ],
)
def test_a_connection_string_in_an_error(name, tmp_path, out):
    write(tmp_path / "dem.tif", HILLS)
    job = {"input": tmp_path / "dem.tif", "observer": OBSERVER_TEXT, "output": out / "a.tif"}
    answer = shell("viewshed", job | {"screening": name})
    assert answer.returncode == 2
    assert "SECRET" not in answer.stderr.replace("AWS_SECRET_ACCESS_KEY", "")
