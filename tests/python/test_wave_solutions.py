"""Elastic waves against exact solutions, Devito, and the laws that they must keep."""

import numpy as np
import pytest
from sections import (
    POISSON,
    STEEL,
    VOID,
    centres,
    columns,
    lag,
    misfit,
    rectangle,
    section,
    velocities,
    waves,
    write_shapes,
)

import terracast

pytestmark = pytest.mark.filterwarnings("ignore::terracast.InputWarning")

HAMMER = {"frequency": 10, "amplitude": 1e6}
SOIL, ROCK = (400, 200, 1800), (2000, 1000, 2400)


@pytest.fixture(scope="module")
def exact(real_data):
    def read(name):
        table = np.genfromtxt(real_data / f"waves/{name}.csv", delimiter=",", names=True)
        times = {"duration": table["time"][-1], "sample_interval": table["time"][1]}
        return {name: table[name] for name in table.dtype.names}, times

    return read


@pytest.mark.parametrize(("size", "most"), [(4, 0.04), (2, 0.01)])
def test_a_force_in_full_space(exact, size, most):
    expected, times = exact("full_space")
    places = {"source": (0, 0), "receivers": [(300, 0), (0, -300), (180, -240)]}
    medium = section((-100, 400, -400, 100), size, POISSON)
    found = waves(medium, **places, **HAMMER, **times, free_edges="none")["traces"]
    assert list(found) == list(expected)
    np.testing.assert_allclose(found["time"], expected["time"], atol=1e-12)
    assert misfit(velocities(found), velocities(expected)) < most


@pytest.mark.parametrize(("size", "most"), [(2, 0.03), (1, 0.01)])
def test_lambs_problem(exact, size, most):
    expected, times = exact("lamb")
    places = {"source": (0, -20), "receivers": [(200, 0), (400, 0), (600, 0)]}
    found = waves(section((-60, 660, -200, 0), size, POISSON), **places, **HAMMER, **times)
    assert misfit(velocities(found["traces"]), velocities(expected)) < most


def lamb_on_a_slope(exact, degrees, above=0):
    """The lateness of the waves, and the peaks of both components over the exact ones."""
    expected, times = exact("lamb")
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    air = (lambda x, z: z * cos > x * sin, VOID)
    medium = section((-200, 760, -300, 2 * round(380 * sin / cos) + 4), 2, POISSON, air)
    distances = np.array([200, 400, 600])
    receivers = np.outer(distances, (cos, sin)) + np.array([0, above])
    places = {"source": (20 * sin, -20 * cos), "receivers": receivers}
    traces = waves(medium, **places, **HAMMER, **times, direction=180 - degrees)["traces"]
    found = np.einsum("ij,jrt->rit", [[cos, sin], [-sin, cos]], velocities(traces))
    right = velocities(expected).swapaxes(0, 1)
    lags = [lag(*pair, times["sample_interval"]) for pair in zip(found, right, strict=True)]
    return lags / (distances / 919.402), abs(found).max(axis=2) / abs(right).max(axis=2)


@pytest.mark.parametrize("degrees", [10, 15, 20, 25, 30, 37, 45, 60])
def test_lambs_problem_on_a_slope(exact, degrees):
    late, peaks = lamb_on_a_slope(exact, degrees)
    assert abs(late).max() < 0.003
    np.testing.assert_allclose(peaks, 1, atol=0.07)


@pytest.mark.parametrize("degrees", [12, 30])
def test_receivers_that_drop_onto_a_slope(exact, degrees):
    np.testing.assert_allclose(lamb_on_a_slope(exact, degrees, above=50)[1], 1, atol=0.07)


@pytest.mark.parametrize("vs", [100, 1000, 1700])
def test_the_lighter_edges_of_steps_stay_stable(vs):
    """Treads of two and three cells lose the most mass, here also on both sides of thin ribs."""
    dice = np.random.default_rng(vs)
    teeth = (lambda x, z: (x < 20) & (z % 4 > 3 - (x % 3 > 1)), VOID)
    ribs = (lambda x, z: (abs(x - 30) < 9) & (z % 4 > 3 - (x % 4 > 2)), VOID)
    slopes = (lambda x, z: (abs(x - 60) < 20) & ((z - x / 2) % 5 < 1.5), VOID)
    pores = (lambda x, z: (x > 80) & (dice.random(x.shape) < 0.15), VOID)
    medium = section((0, 120, -40, 0), 1, (2000, vs, 2000), teeth, ribs, slopes, pores)
    places = [(x, z) for x in (10, 30, 60, 100) for z in range(-39, 0, 2)]
    job = {"sources": places, "frequency": 4, "free_edges": "all", "cell_size": 1}
    early, late = (np.nanmax(waves(medium, **job, duration=end)["output"].array) for end in (1, 2))
    assert late < 2 * early


def test_pressures_on_a_slope_do_not_depend_on_their_step():
    def peaks_on(degrees):
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        medium = section((-60, 260, -120, 100), 2, POISSON, (lambda x, z: z * cos > x * sin, VOID))
        job = {"source": (20 * sin, -20 * cos), "direction": 180 - degrees, "duration": 0.55}
        places = [(x * cos, 100) for x in np.arange(190, 210, 0.7)]
        traces = waves(medium, **job, **HAMMER, receivers=places, record="pressure")["traces"]
        return abs(columns(traces, "pressure")).max(axis=1)

    sloping = peaks_on(20)
    assert sloping.max() < 1.1 * sloping.min()
    np.testing.assert_allclose(sloping, peaks_on(0), rtol=0.15)


@pytest.mark.parametrize("slope", [0, 0.3])
def test_water_slips_on_its_bed_and_does_not_ring(slope):
    water = (lambda x, z: z > -50 + slope * np.clip(x - 100, -60, 60), (1480, 0, 1000))
    medium = section((0, 200, -150, 0), 2.5, (3500, 2000, 2600), water)
    job = {
        "source_type": "plane_s",
        "frequency": 2,
        "duration": 3,
        "receivers": [(100, -50.1 if slope else -50)],
    }
    found = waves(medium, **job, receiver_peaks=True)
    assert found["receiver_peaks"]["amplification"] == pytest.approx(
        [1], abs=0.05 if slope else 0.005
    )
    assert found["output"].array[water[0](*centres((0, 200, -150, 0), 2.5))].max() < (
        2 if slope else 1e-3
    )
    motion = abs(velocities(found["traces"]))
    assert motion[..., -motion.shape[-1] // 5 :].max() < 0.01 * motion.max()


def test_a_seabed_as_devito_has_it(exact):
    expected, times = exact("seabed")
    rock = (lambda x, z: z < -400, (3000, 1700, 2400))
    lens = (lambda x, z: np.hypot(x - 650, z + 500) <= 50, (2000, 1000, 2000))
    medium = section((0, 1200, -1000, 0), 2.5, (1500, 0, 1000), rock, lens)
    receivers = [(701.25, -351.25), (801.25, -391.25), (601.25, -451.25), (651.25, -601.25)]
    shot = {"source": (601.25, -351.25), "source_type": "explosion", "frequency": 20}
    job = shot | times | {"amplitude": 1e6, "receivers": receivers, "record": "pressure"}
    found = waves(medium, **job, cell_size=None)
    assert found["time_step"] == pytest.approx(0.0004)
    right = columns(expected, "pressure")
    assert abs(columns(found["traces"], "pressure") - right).max() < 1e-3 * abs(right).max()


def test_rayleighs_speed():
    places = {"source": (0, 0), "receivers": [(700, 0), (1400, 0)], "duration": 1.9}
    found = waves(section((-40, 1440, -240, 0), 2, POISSON), **places, **HAMMER)
    first, second = columns(found["traces"], "vz")
    assert 700 / lag(second, first, found["sample_seconds"]) == pytest.approx(919.402, rel=0.002)


def test_the_echoes_of_a_back_wall(tmp_path):
    found = terracast.elastic_waves(
        shapes=write_shapes(tmp_path / "plate.csv", (rectangle(-100, 100, 0, 20), "Steel")),
        length_unit="millimetre",
        free_edges="top,bottom",
        sources=write_shapes(tmp_path / "probe.csv", ("LINESTRING(-100 20,100 20)",)),
        receivers=[(0, 20)],
        frequency=1e6,
        cell_size=0.2,
        elements=1001,
        duration=17e-6,
        traces=True,
    )
    time, trace = found["traces"]["time"], found["traces"]["vz_1"]
    first, second = (np.where(abs(time - 1.5e-6 - n * 6.78e-6) < 1.5e-6, trace, 0) for n in (1, 2))
    assert lag(second, first, found["sample_seconds"]) == pytest.approx(6.780e-6, rel=0.001)


def plane_wave_on(*layers, bounds=(0, 30, -60, 0), **options):
    job = {"source_type": "plane_s", "frequency": 2, "receivers": [(15, 0)], "duration": 10}
    return waves(section(bounds, 1, ROCK, *layers), **job | options, receiver_peaks=True)


def test_soil_resonates_over_rock():
    soil, rock = plane_wave_on((lambda x, z: z > -25, SOIL)), plane_wave_on()
    frequencies = np.linspace(1, 3, 201)
    turns = np.exp(2j * np.pi * np.outer(frequencies, soil["traces"]["time"]))
    ratios = abs(turns @ soil["traces"]["vx_1"]) / abs(turns @ rock["traces"]["vx_1"])
    assert frequencies[ratios.argmax()] == pytest.approx(2, abs=0.011)
    assert ratios.max() == pytest.approx(6.67, rel=0.01)


@pytest.mark.parametrize("kind", ["plane_s", "plane_p"])
def test_level_rock_doubles_a_plane_wave(kind):
    found = plane_wave_on(source_type=kind, amplitude=0.3, duration=2)
    assert found["receiver_peaks"]["amplification"] == pytest.approx([1], rel=0.002)
    assert found["traces"]["vx_1" if kind == "plane_s" else "vz_1"].max() == pytest.approx(
        0.6, rel=0.01
    )


def test_the_sides_leave_a_plane_wave_as_their_own_column_has_it():
    """A valley fills the left half, and the wide section's sides are too far to matter."""
    valley = (lambda x, z: (z > -20) & (x < 0), (800, 400, 1800))
    job = {"frequency": 8, "receivers": [(-90, 0), (0, 0), (90, 0)], "duration": 0.8}
    narrow, wide = (
        velocities(plane_wave_on(valley, bounds=(-half, half, -60, 0), **job)["traces"])
        for half in (100, 900)
    )
    assert misfit(narrow, wide) < 0.01


@pytest.mark.parametrize(
    ("kind", "field", "speed"), [("plane_s", "vx", 1000), ("plane_p", "vz", 2000)]
)
@pytest.mark.parametrize("q", [5, 40])
def test_the_frequency_decays_by_its_quality_factor(kind, field, speed, q):
    medium = section((0, 8, -400, 0), 2, (*ROCK, q))
    job = {"receivers": [(4, -351), (4, -51)], "free_edges": "none", "duration": 1.5}
    traces = waves(medium, source_type=kind, frequency=10, **job)["traces"]
    lower, upper = columns(traces, field) @ np.exp(2j * np.pi * 10 * traces["time"])
    travel = 300 / speed
    assert -np.log(abs(upper / lower)) == pytest.approx(np.pi * 10 * travel / q, rel=0.005)
    assert abs(np.angle(upper / lower / np.exp(2j * np.pi * 10 * travel))) < 0.01


def rough_body(*more):
    dice = np.random.default_rng(3)
    rough = (lambda x, z: z > -10 - 8 * np.sin(x / 9) - dice.integers(0, 4, x.shape[1]), VOID)
    pores = (lambda x, z: (dice.random(x.shape) < 0.05) & (abs(x - 60) < 20), VOID)
    soft = (lambda x, z: np.hypot(x - 30, z + 30) < 14, (900, 400, 1700))
    pond = (lambda x, z: np.hypot(x - 95, z + 35) < 9, (1480, 0, 1000))
    return section((0, 120, -60, 0), 1, POISSON, soft, pond, rough, pores, *more)


@pytest.mark.parametrize(("direction", "field"), [(0, "vz"), (90, "vx")])
def test_a_force_and_a_receiver_may_change_places(direction, field):
    on_top, inside = (12.3, 5), (100.6, -50.2)
    job = {"frequency": 8, "duration": 0.6, "free_edges": "all"}
    there = waves(rough_body(), source=on_top, direction=direction, receivers=[inside], **job)
    back = waves(rough_body(), source=inside, direction=0, receivers=[on_top], **job)
    assert misfit(there["traces"]["vz_1"], back["traces"][f"{field}_1"]) < 1e-4


@pytest.mark.parametrize("edges", ["top", "top,bottom", "none"])
@pytest.mark.parametrize("soil", [SOIL, ROCK])
def test_the_edges_stay_stable_for_30000_steps(edges, soil):
    medium = section((0, 60, -50, 0), 1, ROCK, (lambda x, z: z > -25, soil))
    found = waves(medium, source=(20, -3), frequency=8, duration=8.3, free_edges=edges)
    assert found["steps_taken"] > 30_000
    motion = abs(velocities(found["traces"])).max(axis=(0, 1))
    # A free plate keeps ringing at its cut-off frequencies, whose energy does not travel.
    middle, end = (part.max() for part in np.array_split(motion, 4)[1::2])
    assert end < max(middle, 1e-5 * motion.max())
    assert end < 0.05 * motion.max()


def test_no_current_builds_up_in_water():
    medium = section((0, 40, -40, 0), 1, ROCK, (lambda x, z: z > -20, (1480, 0, 1000)))
    found = waves(medium, source=(13, -3), source_type="explosion", frequency=20, duration=4)
    motion = abs(velocities(found["traces"])).max(axis=(0, 1))
    assert motion[-100:].max() < 1e-5 * motion.max()


@pytest.mark.parametrize(("layers", "most"), [([], 2e-4), ([(lambda x, z: z > -40, ROCK)], 2e-3)])
def test_the_edges_return_little(layers, most):
    job = {"source": (0, -20), "receivers": [(80, 0), (0, -80)], "duration": 0.5, "frequency": 10}
    small, large = (
        velocities(waves(section((-half, half, -half, 0), 2, POISSON, *layers), **job)["traces"])
        for half in (100, 600)
    )
    assert abs(small - large).max() < most * abs(large).max()


def test_no_wave_passes_a_crack_at_any_angle(tmp_path):
    for end in [(20, 0), (40, 0), (31, 0), (0, 0.1)]:
        crack = (f"LINESTRING({40 - end[0]} {20 - end[1]},{end[0]} {end[1]})",)
        part = write_shapes(tmp_path / "part.csv", crack, (rectangle(0, 40, 0, 20), "steel"))
        job = {"source": (2, 10), "frequency": 3e5, "length_unit": "millimetre"}
        peaks = terracast.elastic_waves(shapes=part, **job)["output"].array
        assert peaks[25, 5] > 0
        assert peaks[25, -5] == 0


def test_the_beam_and_the_arrival_of_a_plane_wave():
    job = {"free_edges": "none", "beam": True, "arrival_time": True, "threshold": 0.5}
    job |= {"source_type": "plane_p", "frequency": 10, "wavelet": "gaussian", "amplitude": 0.01}
    found = waves(section((0, 8, -400, 0), 2, ROCK), **job, duration=0.6, traces=None)
    energy = 2400 * 2000 * 0.01**2 * np.sqrt(np.pi / 2) / (np.pi * 10)
    np.testing.assert_allclose(found["beam"].array[20:-20], energy, rtol=0.01)
    np.testing.assert_allclose(found["output"].array[20:-20], 0.01, rtol=0.01)
    half_way_up = 0.15 - np.sqrt(np.log(2)) / (np.pi * 10)
    expected = half_way_up + (centres((0, 8, -400, 0), 2)[1] + 400) / 2000
    np.testing.assert_allclose(found["arrival_time"].array[20:-20], expected[20:-20], atol=1e-3)


def test_the_stresses_and_derivatives_of_plane_waves():
    fields = "vx,vz,pressure,sxx,szz,sxz,divergence,curl"
    job = {"free_edges": "none", "frequency": 5, "receivers": [(4.3, -100.6)], "record": fields}
    p, s = (
        waves(section((0, 8, -200, 0), 2, ROCK), source_type=kind, **job)["traces"]
        for kind in ("plane_p", "plane_s")
    )
    for found, expected in [
        (p["szz_1"], -2400 * 2000 * p["vz_1"]),
        (p["sxx_1"], -1200 * 2000 * p["vz_1"]),
        (p["pressure_1"], 1800 * 2000 * p["vz_1"]),
        (p["divergence_1"], -np.gradient(p["vz_1"], p["time"]) / 2000),
        (s["sxz_1"], -2400 * 1000 * s["vx_1"]),
        (s["curl_1"], np.gradient(s["vx_1"], s["time"]) / 1000),
    ]:
        assert misfit(found, expected) < 0.01


@pytest.mark.parametrize("direction", [90, 30])
def test_a_moment_is_two_couples_of_forces(direction):
    """Its wavelet is a rate, so its velocity is the forces' displacement."""
    slip = np.array([np.sin(np.radians(direction)), np.cos(np.radians(direction))])
    normal = np.array([-slip[1], slip[0]])
    job = {"free_edges": "none", "frequency": 5, "receivers": [(150, 70)], "duration": 0.8}
    medium = section((-50, 200, -50, 100), 2, POISSON)
    forces = 0
    for along, arm in [(slip, normal), (normal, slip)]:
        for sign in (1, -1):
            angle = np.degrees(np.arctan2(*(sign * along)))
            traces = waves(medium, source=tuple(2 * sign * arm), direction=angle, **job)["traces"]
            forces = forces + velocities(traces) / 4
    moved = (np.cumsum(forces, axis=-1) - forces / 2) * traces["time"][1]
    found = waves(medium, source=(0, 0), source_type="moment", direction=direction, **job)
    assert misfit(velocities(found["traces"]), moved) < 0.03


@pytest.mark.parametrize(
    ("aim", "x"),
    [
        ({"steer": 30}, 30 * np.tan(np.pi / 6)),
        ({"steer": -20}, -30 * np.tan(np.pi / 9)),
        ({"focus": (-12, -30)}, -12),
    ],
)
def test_an_array_aims_its_beam(tmp_path, aim, x):
    array = write_shapes(tmp_path / "array.csv", ("LINESTRING(-6 0,6 0)",))
    medium = section((-30, 30, -36, 0), 0.1, STEEL)
    job = {"length_unit": "millimetre", "wavelet": "burst", "frequency": 2e6, "elements": 16}
    found = waves(medium, sources=array, **job, **aim, duration=10e-6, beam=True, traces=None)
    assert found["beam"].array[300].argmax() / 10 - 30 == pytest.approx(x, abs=1.5)
