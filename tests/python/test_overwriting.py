"""Replacing an output loses nothing else."""

import json
import os
import sqlite3
import stat
import subprocess
import time
import xml.etree.ElementTree as ET
import zipfile
from contextlib import closing

import numpy as np
import openpyxl
import pytest
from job_runs import command_for, contents_of
from osgeo import gdal

import terracast
from airports import read_features, write_layer
from dems import HILLS, OBSERVER, TRANSFORM, UTM, assert_same, centre_of, read, run_with_room, write
from terracast import InputError, InputWarning

POINTS = [centre_of(20 * index + 5, 15 * index + 3) for index in range(5)]


def lines(dem, output, points=POINTS, **options):
    return terracast.intervisibility(dem, points, output=output, **{"overwrite": True} | options)


def add_layer(path, name):
    rows = [("POINT({} {})".format(*at), f"{name} {index}") for index, at in enumerate(POINTS)]
    source = write_layer(path.parent.parent / "source.gpkg", ["name"], rows, UTM, UTM)
    mode = "update" if path.exists() else None
    gdal.VectorTranslate(path, source, layerName=name, accessMode=mode).Close()
    return path


def layers_in(path):
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("pragma integrity_check").fetchone() == ("ok",)
    with gdal.OpenEx(str(path)) as package:
        layers = map(package.GetLayer, range(package.GetLayerCount()))
        return {layer.GetName(): layer.GetFeatureCount() for layer in layers}


def test_a_layer_joins_a_geopackage_and_replaces_only_itself(dem, out):
    path = add_layer(out / "all.gpkg", "intervisibility_notes")
    assert lines(dem, path)["output"] == f"{path}|layername=intervisibility"
    assert layers_in(path) == {"intervisibility_notes": 5, "intervisibility": 20}
    lines(dem, path, POINTS[:3])
    assert layers_in(path) == {"intervisibility_notes": 5, "intervisibility": 6}
    with gdal.OpenEx(str(path)) as package:
        layer = package.GetLayerByName("intervisibility")
        assert layer.GetMetadataItem("TERRACAST_TOOL") == "intervisibility"
        assert layer.GetSpatialRef().GetAuthorityCode(None) == "32633"
    assert list(out.iterdir()) == [path]


def test_a_users_layer_of_the_tools_name_is_replaced_only_by_name(dem, out):
    path = add_layer(out / "all.gpkg", "Intervisibility")
    with pytest.raises(InputError, match="that Terracast did not write"):
        lines(dem, path)
    with pytest.raises(InputError, match="`overwrite`"):
        lines(dem, f"{path}|layername=intervisibility", overwrite=False)
    assert layers_in(path) == {"Intervisibility": 5}
    lines(dem, f"{path}|layername=intervisibility")
    assert layers_in(path) == {"intervisibility": 20}


def test_a_layer_beside_its_own_input(dem, out):
    path = add_layer(out / "all.gpkg", "huts")
    for overwrite in (False, True):
        lines(dem, f"{path}|layername=links", f"{path}|layername=huts", overwrite=overwrite)
    with pytest.raises(InputError, match="also an input"):
        lines(dem, f"{path}|layername=HUTS", f"{path}|layername=huts")
    assert layers_in(path) == {"huts": 5, "links": 20}


def test_two_outputs_share_a_new_geopackage(airport, out):
    path = out / "study.gpkg"
    named = {key: f"{path}|layername={key}" for key in ("contours", "densities")}
    terracast.run("individual_risk", airport.arguments | named, warn=print)
    assert layers_in(path).keys() == named.keys()


def test_what_a_user_added_to_our_own_file_stays(dem, out):
    lines(dem, out / "a.gpkg")
    with closing(sqlite3.connect(out / "a.gpkg")) as database:
        database.executescript("create table qgis_projects(a); insert into qgis_projects values(1)")
    lines(dem, out / "a.gpkg", POINTS[:3])
    assert layers_in(out / "a.gpkg") == {"intervisibility": 6, "qgis_projects": 1}


def test_a_layer_joins_a_users_raster(dem, out):
    path = write(out / "survey.gpkg", HILLS)
    lines(dem, path)
    assert layers_in(path) == {"intervisibility": 20}
    assert_same(read(path), HILLS)


@pytest.mark.parametrize("name", ["survey.gpkg", "survey.nc"])
def test_a_raster_replaces_only_a_container_of_ours(dem, out, name):
    path = write(out / name, HILLS)
    with pytest.raises(InputError, match="holds other layers"):
        terracast.slope_aspect(dem, output=path, overwrite=True)
    assert_same(read(path), HILLS)
    path.unlink()
    for scale in ("metre", "foot"):
        summary = terracast.slope_aspect(dem, output=path, overwrite=True, z_unit=scale)
    assert read(path).mean() == pytest.approx(summary["mean_slope"])


def test_a_users_workbook_is_not_ours_by_its_sheets_name(dem, out):
    book = openpyxl.Workbook()
    book.active.title = "intervisibility"
    book.active.append(["mine", 1])
    book.save(out / "a.xlsx")
    with pytest.raises(InputError, match="workbook that Terracast did not write"):
        lines(dem, out / "a.xlsx")
    for _ in range(2):
        lines(dem, out / "b.xlsx")
    assert openpyxl.load_workbook(out / "b.xlsx").active.max_row == 21


@pytest.mark.parametrize("damage", [lambda b: b[:5000], lambda b: bytes(100) + b[100:]])
def test_a_geopackage_that_cannot_be_opened_stays(dem, out, damage):
    path = add_layer(out / "all.gpkg", "roads")
    path.write_bytes(damage(path.read_bytes()))
    before = contents_of(out)
    with pytest.raises(InputError, match="cannot be opened"):
        lines(dem, path)
    with pytest.raises(InputError, match="cannot be opened"):
        terracast.slope_aspect(dem, output=path, overwrite=True)
    assert contents_of(out) == before


EDIT = "update gpkg_contents set description = 'mine'"


@pytest.mark.parametrize("during_the_work", [False, True])
@pytest.mark.parametrize(
    ("statements", "message"),
    [
        (["begin exclusive"], "is locked"),
        (["begin immediate"], "is locked"),
        (["begin", EDIT], "is being edited, as 'a.gpkg-journal'"),
        (["pragma journal_mode=wal", EDIT], "is being edited, as 'a.gpkg-wal'"),
    ],
)
def test_a_geopackage_in_use_stays(dem, out, statements, message, during_the_work):
    path = out / "a.gpkg"
    lines(dem, path)
    with closing(sqlite3.connect(path, isolation_level=None)) as database:

        def begin_editing(share):
            while statements_left and share >= 0.8 * during_the_work:
                database.execute(statements_left.pop(0))

        statements_left = list(statements)
        with pytest.raises(InputError, match=message):
            lines(dem, path, POINTS[:3], progress=begin_editing)
    assert layers_in(path) == {"intervisibility": 20}


def test_a_full_disk_leaves_a_users_geopackage_whole(dem, out):
    path = add_layer(out / "all.gpkg", "roads")
    with closing(sqlite3.connect(path)) as database:
        database.executescript("create table big(a); insert into big values(zeroblob(500000))")
    job = {"input": dem, "observers": "{},{};{},{}".format(*POINTS[0], *POINTS[1]), "output": path}
    answer = run_with_room(
        path.stat().st_size, command_for("intervisibility", job | {"overwrite": 1})
    )
    assert (answer.returncode, "all.gpkg' failed" in answer.stderr) == (1, True), answer.stderr
    assert layers_in(path) == {"roads": 5, "big": 1}
    assert list(out.iterdir()) == [path]


def behind(kind, source, folder):
    """A dataset that reads `source`."""
    if kind == "subdataset":
        name = (
            f"NETCDF:{source}:Band1" if source.suffix == ".nc" else f"GPKG:{source}:{source.stem}"
        )
        gdal.Translate(str(folder / "a.vrt"), name).Close()
    elif kind == "warp":
        gdal.Warp(str(folder / "a.vrt"), str(source), format="VRT").Close()
    elif kind == "pipeline":
        command = f"gdal raster pipeline ! read {source} ! edit --metadata a=b"
        path = folder / "a.gdalg.json"
        path.write_text(json.dumps({"type": "gdal_streamed_alg", "command_line": command}))
        return path
    else:
        index = folder / ("i.gpkg" if kind == "gti" else "i.gti.gpkg")
        extra = ["-gti_filename", str(folder / "i.gti")] if kind == "gti" else []
        subprocess.run(["gdaltindex", *extra, index, source], check=True, capture_output=True)
        if kind == "gti":
            return folder / "i.gti"
        gdal.Translate(str(folder / "a.vrt"), str(index)).Close()
    return folder / "a.vrt"


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("subdataset", "d.nc"),
        ("subdataset", "d.gpkg"),
        *((kind, "d.tif") for kind in ("warp", "pipeline", "gti", "vrt of an index")),
    ],
)
def test_a_source_behind_any_dataset_is_an_input(tmp_path, out, kind, name):
    source = write(out / name, HILLS)
    with pytest.raises(InputError, match="also an input"):
        terracast.slope_aspect(behind(kind, source, tmp_path), output=source, overwrite=True)
    assert_same(read(source), HILLS)


def test_a_file_that_appears_during_the_work_stays(dem, out):
    def write_mine(share):
        if share > 0.5:
            (out / "a.tif").write_text("mine")

    with pytest.raises(InputError, match=r"exists.*`overwrite`"):
        terracast.slope_aspect(dem, output=out / "a.tif", progress=write_mine)
    assert contents_of(out) == {"a.tif": b"mine"}


def test_another_datasets_style_stays(dem, out):
    terracast.site_observers(dem, POINTS, output=out / "a.gpkg")
    style = (out / "a.qml").read_text()
    with pytest.warns(InputWarning, match=r"a\.qml' is that of .*a\.gpkg"):
        terracast.slope_aspect(dem, output=out / "a.tif")
    terracast.site_observers(dem, POINTS, output=out / "a.gpkg", overwrite=True)
    assert (out / "a.qml").read_text() == style


def test_old_overviews_go(dem, out):
    terracast.viewshed(dem, OBSERVER, output=out / "a.tif")
    subprocess.run(
        ["gdaladdo", "-ro", "--config", "USE_RRD", "YES", out / "a.tif", "2"], check=True
    )
    assert (out / "a.aux").exists()
    terracast.viewshed(dem, OBSERVER, observer_height=500, output=out / "a.tif", overwrite=True)
    assert contents_of(out).keys() == {"a.tif", "a.qml"}


def test_a_result_with_no_crs_does_not_inherit_one(dem, out):
    bare = terracast.Raster(HILLS, TRANSFORM)
    for source in (dem, bare):
        job = {"input": source, "overwrite": True}
        terracast.run("slope_aspect", job | {"output": out / "s.asc"}, warn=print)
        job |= {"observers": POINTS, "output": out / "l.shp"}
        terracast.run("intervisibility", job, warn=print)
        assert len(list(out.glob("*.prj"))) == (2 if source is dem else 0)


@pytest.mark.parametrize("name", ["a.tif", "a.asc"])
def test_the_mode_and_a_link_are_kept(dem, tmp_path, out, name):
    (tmp_path / name).symlink_to(out / name)
    for unit in ("metre", "foot"):
        summary = terracast.slope_aspect(dem, output=tmp_path / name, overwrite=True, z_unit=unit)
        modes = {stat.S_IMODE(path.stat().st_mode) for path in out.iterdir()}
        (out / name).chmod(0o600)
    assert modes == {0o600}
    assert (tmp_path / name).is_symlink()
    assert read(out / name).mean() == pytest.approx(summary["mean_slope"])


KILL_AT_A_RENAME = """
#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <stdio.h>
extern "C" int rename(const char* from, const char* to) noexcept {
    static int left = std::atoi(std::getenv("RENAMES"));
    if (left-- == 0) std::raise(SIGKILL);
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
"""


def test_a_kill_between_the_moves_of_a_shapefile(dem, tmp_path, out):
    shim = tmp_path / "kill.so"
    compiler = [os.environ["CXX"], "-shared", "-fPIC", "-xc++", "-", "-o", shim]
    subprocess.run(compiler, input=KILL_AT_A_RENAME, text=True, check=True)
    path = out / "l.shp"
    job = {"input": dem, "observers": "{},{};{},{}".format(*POINTS[0], *POINTS[1]), "output": path}
    command = command_for("intervisibility", job | {"overwrite": 1})
    for renames in range(20):
        lines(dem, path)
        environment = os.environ | {"LD_PRELOAD": str(shim), "RENAMES": str(renames)}
        if subprocess.run(command, env=environment, capture_output=True).returncode == 0:
            break
        if path.exists():
            assert len(read_features(path)) in (2, 20)
            assert (out / "l.shx").stat().st_size == 100 + 8 * len(read_features(path))
        terracast.slope_aspect(dem, output=out / "next.tif", overwrite=True)
        assert len(read_features(path)) in (2, 20)
        assert not list(out.glob(".terracast-*"))
    assert 10 <= renames < 19


def test_only_dead_runs_folders_are_swept(dem, slow_job, out):
    live = command_for("total_viewshed", {"input": slow_job["input"], "output": out / "slow.tif"})
    (out / ".terracast-notes").mkdir()
    with subprocess.Popen(live) as process:
        while not list(out.glob(".terracast-*/slow.tif")) or not list(
            out.glob(".terracast-*/.terracast-*")
        ):
            assert process.poll() is None
            time.sleep(0.01)
        terracast.slope_aspect(dem, output=out / "a.tif")
        alive = list(out.glob(".terracast-*/slow.tif"))
        process.kill()
    assert alive
    terracast.slope_aspect(dem, output=out / "b.tif")
    assert [path.name for path in out.glob(".*")] == [".terracast-notes"]


def faint_risk(airport, **options):
    return terracast.run("individual_risk", airport.arguments | options, warn=print)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("r.asc", "DECIMAL_PRECISION=3"),
        ("r.tif", "COMPRESS=LERC,MAX_Z_ERROR=0.001"),
        ("r.dat", None),
    ],
)
def test_a_format_that_loses_fractions_is_refused(airport, out, name, options):
    with pytest.raises(InputError, match="would change the result's values"):
        faint_risk(airport, output=out / name, creation_options=options)
    assert list(out.iterdir()) == []


def test_a_format_with_no_crs_says_so(dem, out):
    summary = terracast.run("slope_aspect", {"input": dem, "output": out / "a.xyz"}, warn=print)
    assert "does not record its CRS, which is WGS 84 / UTM zone 33N" in summary["warnings"][0]


def test_a_cloud_optimised_geotiff(dem, out):
    summary = terracast.slope_aspect(dem, output=out / "a.tif", creation_options="DRIVER=COG")
    assert "LAYOUT=COG" in gdal.Info(str(out / "a.tif"))
    assert np.mean(read(out / "a.tif")) == pytest.approx(summary["mean_slope"])


def named_point(folder, name):
    feature = {"type": "Feature", "properties": {"name": name}}
    feature["geometry"] = {"type": "Point", "coordinates": POINTS[0]}
    crs = {"type": "name", "properties": {"name": UTM}}
    path = folder / "p.json"
    path.write_text(json.dumps({"type": "FeatureCollection", "crs": crs, "features": [feature]}))
    return path


@pytest.mark.parametrize("suffix", ["ods", "xlsx"])
@pytest.mark.parametrize(
    ("name", "kept"),
    [("of:=1+1", "of:=1+1"), ("a\ufffe\uffffb", "a\ufffd\ufffdb"), (r"C:\xdata\xface",) * 2],
)
def test_odd_names_stay_text(dem, tmp_path, out, suffix, name, kept):
    table = out / f"a.{suffix}"
    terracast.horizon(dem, points=named_point(tmp_path, name), profile=table, plot=out / "a.svg")
    assert kept in ET.parse(out / "a.svg").getroot().itertext()
    with gdal.config_option("ODS_RESOLVE_FORMULAS", "NO"):  # GDAL would work out even a text.
        assert {row["name"] for row in read_features(table)} == {kept}
    with zipfile.ZipFile(table) as parts:
        assert not any(b":formula=" in parts.read(part) for part in parts.namelist())


def test_a_name_that_a_shapefile_would_cut_is_refused(dem, tmp_path, out):
    with pytest.raises(InputError, match=r"would cut .* at 254 bytes"):
        terracast.site_observers(dem, named_point(tmp_path, "é" * 128), output=out / "a.shp")
    assert list(out.iterdir()) == []


def test_our_own_layer_behind_a_vrt_is_an_input(dem, out):
    sites = f"{out}/d.gpkg|layername=sites"
    terracast.site_observers(dem, candidates=POINTS, max_distance=300, output=sites)
    (out / "d.vrt").write_text(
        f'<OGRVRTDataSource><OGRVRTLayer name="sites"><SrcDataSource>{out}/d.gpkg</SrcDataSource>'
        "</OGRVRTLayer></OGRVRTDataSource>"
    )
    with pytest.raises(InputError, match="also an input"):
        lines(dem, sites, out / "d.vrt")


def test_a_named_layer_joins_a_geopackage_that_is_open(dem, out):
    path = add_layer(out / "a.gpkg", "huts")
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("pragma journal_mode=wal")
        database.execute("update gpkg_contents set description='mine'")
        lines(dem, f"{path}|layername=links")
        with pytest.raises(InputError, match="is being edited"):
            lines(dem, f"{path}|layername=links")
        assert ("mine",) in database.execute("select description from gpkg_contents").fetchall()
    assert layers_in(path) == {"huts": 5, "links": 20}
