"""The inputs and outputs of elastic_waves. test_wave_solutions.py has its physics."""

import json
import os
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from sections import (
    POISSON,
    STEEL,
    VOID,
    columns,
    misfit,
    rectangle,
    section,
    velocities,
    write_shapes,
)

import terracast
from airports import write_layer, write_table
from dems import HILLS, skip_unless_ci, write
from terracast import InputError, InputWarning, Raster

BOUNDS = (0, 200, -100, 0)
ROCK = section(BOUNDS, 2, POISSON)
HOLED = section(BOUNDS, 2, POISSON, (lambda x, z: (abs(x - 120) < 10) & (abs(z + 50) < 10), VOID))
JOB = {"source": (50, 0), "frequency": 10, "receivers": [(150, 0), (170, -60)], "duration": 0.5}
WHEELS = Path(__file__).parents[2] / "build" / "wheels"


def run(**changes):
    return terracast.elastic_waves(**{"input": ROCK, "traces": True} | JOB | changes)


def assert_same_traces(found, expected):
    assert misfit(velocities(found["traces"]), velocities(expected["traces"])) < 1e-5


def test_bands_classes_and_shapes_give_the_same_section(tmp_path):
    expected = run(input=HOLED)
    assert np.isnan(expected["output"].array).sum() == 100
    rows = [[7, "granite", *POISSON], [2, "air", "", "", ""]]
    materials = write_table(tmp_path / "m.csv", rows, ["class", "material", "vp", "vs", "density"])
    classes = np.where(np.isnan(HOLED.array[0]), 2, 7).astype(np.uint8)
    hole, granite = (rectangle(110, 130, -60, -40),), (rectangle(*BOUNDS), "Granite")
    air = np.where(np.isnan(HOLED.array), np.array([340, 0, 1.2])[:, None, None], HOLED.array)
    for changes in [
        {"input": Raster(classes, HOLED.transform, "local")},
        {"input": Raster(air, HOLED.transform, "local")},
        {
            "input": Raster(
                HOLED.array[::-1], HOLED.transform, "", bands=("Density", "Vs", "Vp (m/s)")
            )
        },
        {"input": Raster(HOLED.array[:, ::-1], (0, 2, 0, -100, 0, 2), "local")},
        {"input": Raster(HOLED.array[:, :, ::5], (0, 10, 0, 0, 0, -2), "local")},
        {"shapes": write_shapes(tmp_path / "hole.csv", hole)},
        {
            "shapes": write_shapes(tmp_path / "all.csv", hole, granite),
            "input": None,
            "free_edges": "top",
        },
    ]:
        assert_same_traces(run(materials=materials, **changes), expected)


def test_millimetres_scale_the_times():
    small = run(
        length_unit="millimetre", frequency=1e4, duration=5e-4, sample_interval=2e-6, amplitude=1e-3
    )
    assert_same_traces(small, run(sample_interval=2e-3))
    assert small["cell_metres"] == 0.002
    assert "millimetre" in small["output"].crs


def test_coarse_cells_are_split_unless_they_are_asked_for():
    coarse = section(BOUNDS, 10, POISSON)
    assert_same_traces(run(input=coarse), run())
    with pytest.warns(InputWarning, match="spans 8 cells.*`cell_size` to 2 or less"):
        assert run(cell_size=5)["cells_per_wavelength"] == 8
    with pytest.raises(InputError, match=r"spans only 2 cells.*`cell_size` to 2 or less"):
        run(cell_size=20)


def test_the_usual_duration_lets_the_waves_pass():
    found = run(duration=None, receivers=[(200, 0), (200, -100)])
    motion = abs(velocities(found["traces"]))
    assert motion[..., -10:].max() < 0.01 * motion.max()
    with pytest.warns(InputWarning, match="At 2 of the 2 receivers.*Raise `duration`"):
        run(duration=0.23)


def test_stations_as_tables_and_lines(tmp_path):
    expected = run(receivers=[(150, 0), (160, 0), (170, 0)])
    line = [("LINESTRING(150 30,170 30)", 1)]
    for receivers in [
        write_table(tmp_path / "a.csv", [[150, 0], [160, 0], [170, 0]], ["X", "Z"]),
        write_table(tmp_path / "b.csv", [[150, ""], [160, ""], [170, 0]], ["distance", "depth"]),
        write_layer(tmp_path / "c.gpkg", ["n"], line, "EPSG:4326", "EPSG:4326"),
    ]:
        assert_same_traces(run(receivers=receivers, spacing=10), expected)
    with pytest.warns(InputWarning, match="Left out 1 of `receivers`, outside.* 2 at 900,0"):
        assert list(run(receivers=[(150, 0), (900, 0)])["traces"]) == ["time", "vx_1", "vz_1"]


def test_sources_add_up_with_their_own_amplitudes_and_delays(tmp_path):
    rows = [[50, 0, 1, 0], [90, -20, -2, 0.04]]
    sources = write_table(tmp_path / "s.csv", rows, ["x", "z", "amplitude", "delay"])
    job = {"source": None, "sources": sources, "sample_interval": 0.002, "beam": True}
    each, together = run(**job, shots="each"), run(**job)
    assert list(each["traces"])[1:4] == ["vx_1_shot1", "vz_1_shot1", "vx_2_shot1"]
    first, second = np.split(velocities(each["traces"]), 2, axis=1)
    assert misfit(first + second, velocities(together["traces"])) < 1e-5
    singles = [
        run(source=at, amplitude=size, sample_interval=0.002, beam=True)
        for at, size in [((50, 0), 1), ((90, -20), 2)]
    ]
    assert misfit(second[..., 20:], -velocities(singles[1]["traces"])[..., :-20]) < 1e-5
    np.testing.assert_allclose(
        each["output"].array, np.maximum(*(one["output"].array for one in singles)), rtol=1e-4
    )
    np.testing.assert_allclose(
        each["beam"].array, sum(one["beam"].array for one in singles), rtol=0.01
    )


def test_a_table_of_a_wavelet(tmp_path):
    phase = (np.pi * (np.arange(601) / 200 - 1.5)) ** 2
    rows = zip(np.arange(601) / 2, (1 - 2 * phase) * np.exp(-phase), strict=True)
    table = write_table(tmp_path / "w.csv", rows, ["Time (ms)", "Amplitude"])
    found, expected = (
        run(**each, sample_interval=0.002, cell_size=2)
        for each in ({"wavelet": table, "frequency": None}, {})
    )
    assert misfit(velocities(found["traces"]), velocities(expected["traces"])) < 1e-3


def test_thinned_traces_hold_no_aliases():
    job = {"wavelet": "burst", "cycles": 20, "frequency": 20, "duration": 1.4}
    fine = run(**job, sample_interval=0.0005)
    assert (
        misfit(
            velocities(run(**job, sample_interval=0.01)["traces"]),
            velocities(fine["traces"])[..., ::20],
        )
        < 0.002
    )
    with pytest.warns(InputWarning, match="lose the wavelet's highest"):
        thinned = run(**job, sample_interval=0.029)
    assert abs(velocities(thinned["traces"])).max() < 0.2 * abs(velocities(fine["traces"])).max()


def test_outputs_change_no_result():
    found = run(snapshots=True, snapshot_interval=0.05, beam=True, arrival_time=True, plot=True)
    peaks = run(traces=None, receivers=None)["output"].array
    np.testing.assert_array_equal(found["output"].array, peaks)
    frames = found["snapshots"]
    assert [float(each.removesuffix(" ms")) for each in frames.bands] == pytest.approx(
        np.arange(50, 501, 50), abs=0.4
    )
    assert (frames.array.max(axis=0)[:, 40:] <= 1.01 * peaks[:, 40:]).all()
    assert frames.array[5].max() > 0.9 * peaks[0, 90]
    assert found["plot"].count('stroke="#1d2b53"') == 4


def read_with_segyio(path):
    if not (WHEELS / "segyio").exists():
        skip_unless_ci("`make test` installs segyio in build/wheels.")
    code = """if True:
        import json, sys, segyio
        with segyio.open(sys.argv[1], ignore_geometry=True) as file:
            headers = [{str(key): value for key, value in each.items()} for each in file.header]
            print(json.dumps([segyio.dt(file, 0), file.trace.raw[:].tolist(), headers]))"""
    environment = os.environ | {"PYTHONPATH": str(WHEELS)}
    return json.loads(subprocess.check_output([sys.executable, "-c", code, path], env=environment))


def test_segyio_reads_the_traces(tmp_path):
    job = {"source": None, "sources": [(50, 0), (70.25, -8)], "shots": "each"}
    expected = run(**job)
    interval, traces, headers = read_with_segyio(run(**job, traces=tmp_path / "a.SGY")["traces"])
    assert interval == pytest.approx(1e6 * expected["traces"]["time"][1], abs=1e-9)
    np.testing.assert_array_equal(traces, list(expected["traces"].values())[1:])
    last = headers[-1]
    assert (last["FieldRecord"], last["TraceNumber"], last["TraceIdentificationCode"]) == (2, 4, 12)
    places = [
        last[key]
        for key in ("SourceX", "SourceSurfaceElevation", "GroupX", "ReceiverGroupElevation")
    ]
    assert np.divide(places, -last["SourceGroupScalar"]).tolist() == [70.25, -8, 170, -60]


def test_ultrasound_needs_the_extended_interval(tmp_path):
    job = {
        "length_unit": "millimetre",
        "frequency": 1e4,
        "duration": 5e-4,
        "sample_interval": 1.6e-6,
    }
    with pytest.warns(InputWarning, match="1.6 µs is exact only .* as 2 µs"):
        path = Path(run(**job, traces=tmp_path / "a.segy")["traces"])
    assert struct.unpack_from(">d", path.read_bytes(), 3272) == pytest.approx([1.6], rel=1e-12)
    assert path.read_bytes()[3500:3502] == b"\2\0"
    assert read_with_segyio(path)[0] == 2


def test_a_csv_keeps_the_digits_of_tiny_values(tmp_path):
    job = {"length_unit": "millimetre", "frequency": 1e4, "duration": 5e-4, "amplitude": 1e-9}
    expected = run(**job)["traces"]
    found = np.genfromtxt(
        run(**job, traces=tmp_path / "a.csv")["traces"], delimiter=",", names=True
    )
    for name, values in expected.items():
        np.testing.assert_allclose(found[name], values, rtol=1e-6, atol=1e-36)


def test_a_hole_in_steel_echoes_in_a_b_scan(tmp_path):
    part = [(rectangle(0, 60, 0, 25), "steel"), (rectangle(38, 42, 11, 15),)]
    job = {
        "shapes": write_shapes(tmp_path / "part.csv", *part),
        "sources": [(20, 25), (40, 25)],
        "length_unit": "millimetre",
        "frequency": 2e6,
    }
    traces = terracast.elastic_waves(**job, shots="each", duration=5e-6, traces=True, record="vz")[
        "traces"
    ]
    echo = abs(traces["time"] - 0.75e-6 - 0.02 / STEEL[0]) < 0.3e-6
    sound, flawed = abs(columns(traces, "vz")[[0, 3]][:, echo]).max(axis=1)
    assert flawed > 10 * sound


def test_a_dem_is_sent_to_ground_section(dem, tmp_path):
    materials = write_table(tmp_path / "m.csv", [[1, "rock"]], ["class", "material"])
    gdal.Warp(tmp_path / "degrees.tif", dem, dstSRS="EPSG:4326").Close()
    whole = write(tmp_path / "whole.tif", HILLS.round())
    for job in [
        {"input": dem},
        {"input": tmp_path / "degrees.tif"},
        {"input": dem, "materials": materials},
        {"input": whole, "materials": materials},
    ]:
        with pytest.raises(InputError, match="run ground_section"):
            run(**job)


@pytest.mark.parametrize(
    ("numbers", "message"),
    [
        ((1000, 1800, 2000), r"row 2 \(class 3\) has vp 1000, vs 1800 .* swapped"),
        ((1155, 1000, 2000), "1.155 times"),
        ((1800, 1000, 2.1), "looks like g/cm3"),
        ((1500, 0, 1), "looks like g/cm3"),
        ((1800, -1, 2000), "needs speeds of 0 to"),
        ((1800, "", 2000), "Give its vp, vs and density"),
    ],
)
def test_impossible_materials(tmp_path, numbers, message):
    materials = write_table(tmp_path / "m.csv", [[3, *numbers]], ["class", "vp", "vs", "density"])
    with pytest.raises(InputError, match=message):
        run(input=Raster(np.full((50, 100), 3.0), ROCK.transform, "local"), materials=materials)


def test_speeds_in_kilometres_are_warned_of():
    with (
        pytest.warns(InputWarning, match="look like km/s"),
        pytest.raises(InputError, match="`cell_size`"),
    ):
        run(input=section(BOUNDS, 2, (1.7, 1, 2000)))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"input": None}, "Give a section as `input`"),
        ({"input": section(BOUNDS, 2, VOID)}, "all nodata"),
        ({"input": section(BOUNDS, 2, (900, 1000, 2000))}, "At 1, -1, .* swapped"),
        ({"frequency": None}, "`frequency` is required"),
        ({"frequency": 5e6}, "limit .* Check `length_unit`, or .* lower `frequency`"),
        ({"frequency": 300, "memory_limit": 50}, "needs .* MB .* lower `frequency`"),
        ({"duration": 9e4}, "Lower `duration`"),
        ({"spacing": 1e-5, "receivers": "line"}, "wider `spacing`"),
        ({"source": None}, "either `source` or `sources`"),
        ({"source": (50, -300)}, "`source` lie outside the section"),
        ({"source_type": "plane_s"}, "leave out `source`"),
        ({"source_type": "plane_s", "source": None, "free_edges": "all"}, "bottom that absorbs"),
        ({"source_type": "moment", "direction": 90}, "would move nothing"),
        ({"steer": 20}, "need an array"),
        ({"sample_interval": 0.1}, "would filter out"),
        ({"snapshots": True, "snapshot_interval": 3}, "`snapshot_interval` must be from"),
        ({"record": "vz,vz"}, "only once"),
        ({"traces": "a.txt"}, r"must end in \.sgy"),
    ],
)
def test_refusals(changes, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if changes.get("receivers") == "line":
        changes = changes | {
            "receivers": write_shapes(tmp_path / "r.csv", ("LINESTRING(0 0,99 0)",))
        }
    with pytest.raises(InputError, match=message):
        run(**changes)


def test_shapes_that_change_nothing_are_named(tmp_path):
    shapes = [
        (rectangle(99.1, 99.2, -9.2, -9.1),),
        ("LINESTRING(500 0,600 0)",),
        (rectangle(0, 9, -9, 0),),
    ]
    with (
        pytest.warns(InputWarning, match=r"1 of `shapes` change no cell \(rows 3\)"),
        pytest.warns(InputWarning, match=r"hardly a cell thick \(rows 2\)"),
    ):
        run(shapes=write_shapes(tmp_path / "s.csv", *shapes))


def test_the_usual_duration_waits_for_waves_in_soil():
    soil = section((0, 150, -40, 0), 1, POISSON, (lambda x, z: z > -10, (400, 200, 1800)))
    job = {"input": soil, "source": (5, 0), "frequency": 4, "receivers": None, "traces": None}
    usual, long = (run(**job, duration=each)["output"].array for each in (None, 5))
    np.testing.assert_allclose(usual[0], long[0], rtol=0.01)


def test_units_in_the_headers_of_stations(tmp_path):
    def with_tables(sources, receivers, scale):
        rows = [[50, 30 * scale, 20 * scale]]
        return run(
            source=None,
            sources=write_table(tmp_path / "s.csv", rows, sources),
            receivers=write_table(tmp_path / "r.csv", [[150, -5 * scale]], receivers),
        )

    expected = with_tables(["x", "depth", "delay (ms)"], ["x", "z"], 1)
    assert_same_traces(
        with_tables(["x_m", "Depth (mm)", "delay_us"], ["X", "z_mm"], 1000), expected
    )
    with pytest.raises(InputError, match="'depth_yd', whose unit is none of"):
        with_tables(["x", "depth_yd", "delay"], ["x", "z"], 1)


@pytest.mark.filterwarnings("ignore:.*hardly a cell thick")
def test_a_lamination_thinner_than_a_cell_has_no_gaps(tmp_path):
    sliver = ("POLYGON((-1 -31,201 -60,201 -60.1,-1 -31.1,-1 -31))",)
    peaks = run(shapes=write_shapes(tmp_path / "s.csv", sliver), receivers=[(150, 0)])["output"]
    assert peaks.array[-10:].max() == 0 < peaks.array[:10].min()


def test_a_cad_drawing_keeps_its_thickness(tmp_path):
    outline, hole = rectangle(0, 20, 0, 6.35), rectangle(9, 11, 2, 4)
    lines = [
        [each.replace("POLYGON(", "LINESTRING")[:-1], name]
        for each, name in [(outline, "Steel"), (hole, "void")]
    ]
    table = write_table(tmp_path / "cad.csv", lines, ["WKT", "Layer"])
    gdal.VectorTranslate(tmp_path / "cad.dxf", table, options="-oo KEEP_GEOM_COLUMNS=NO").Close()
    job = {"source": (5, 9), "frequency": 5e5, "length_unit": "millimetre"}
    found = terracast.elastic_waves(shapes=tmp_path / "cad.dxf", **job)["output"]
    part = write_shapes(tmp_path / "part.csv", (outline, "steel"), (hole,))
    np.testing.assert_array_equal(
        found.array, terracast.elastic_waves(shapes=part, **job)["output"].array
    )
    assert len(found.array) * found.transform[1] == pytest.approx(6.35)


PART = {"length_unit": "millimetre", "frequency": 2.5e5, "source": (10, 0), "duration": 1.6e-5}


@pytest.mark.parametrize("tip", [20, 23])
def test_a_notch_in_an_outline_is_a_crack(tmp_path, tip):
    def passing(*shapes):
        part = write_shapes(tmp_path / "part.csv", *shapes)
        found = terracast.elastic_waves(shapes=part, **PART, receivers=[(30, 0)], traces=True)
        return abs(velocities(found["traces"])).max()

    notch = f"20 0,{tip} 8,{tip}.1 8,20.1 0"
    with pytest.warns(InputWarning, match="becomes a crack"):
        found = passing((f"POLYGON((0 0,{notch},40 0,40 20,0 20,0 0))", "steel"))
    block = rectangle(0, 40, 0, 20), "steel"
    assert found == pytest.approx(passing(block, (f"LINESTRING(20 0,{tip} 8)",)), rel=0.15)
    assert found < 0.6 * passing(block)


def test_a_closed_line_within_its_own_material_is_a_hole(tmp_path):
    lines = ["LINESTRING(0 0,40 0,40 20,0 20,0 0)", "LINESTRING(20 5,30 5,30 15,20 15,20 5)"]
    part = write_shapes(tmp_path / "part.csv", *((each, "steel") for each in lines))
    with pytest.warns(InputWarning, match="taken as a hole"):
        peaks = terracast.elastic_waves(shapes=part, **PART)["output"].array
    assert np.isnan(peaks).mean() == pytest.approx(1 / 8, rel=0.1)


@pytest.mark.parametrize("column", ["Qp", "velocity", "damping"])
def test_a_drawing_has_no_column_that_would_be_ignored(tmp_path, column):
    rows = [(rectangle(0, 40, 0, 20), "steel", 20)]
    part = write_table(tmp_path / "part.csv", rows, ["wkt", "material", column])
    with pytest.raises(InputError, match=f"'{column}', which would be ignored"):
        terracast.elastic_waves(shapes=part, **PART)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("x (cm),y (cm)", (2.54, 1.27)),
        ("x_m,y_m", (0.0254, 0.0127)),
        ("x (in),z (in),amplitude (%)", (1, 0.5, 100)),
    ],
)
def test_the_units_of_sources_in_a_part(tmp_path, header, row):
    job = PART | {"shapes": write_shapes(tmp_path / "p.csv", (rectangle(0, 40, 0, 20), "steel"))}
    sources = write_table(tmp_path / "sources.csv", [row], header.split(","))
    found = terracast.elastic_waves(**job | {"source": None}, sources=sources)["output"].array
    expected = terracast.elastic_waves(**job | {"source": (25.4, 12.7)})["output"].array
    np.testing.assert_allclose(found, expected, rtol=1e-4)
    sources = write_table(tmp_path / "sources.csv", [(9, 9, -6)], ["x", "z", "amplitude (dB)"])
    with pytest.raises(InputError, match="whose unit is none of"):
        terracast.elastic_waves(**job | {"source": None}, sources=sources)
