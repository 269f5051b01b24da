"""Ensembles and calibration."""

import numpy as np
import pytest

import terracast
from slides import MASS, raster, slide

RANGES = {"volume_range": (0.5, 2), "friction_range": (6, 20), "adherence_range": (0.01, 0.2)}


def ensemble(**changes):
    outputs = {"thickness": True, "runs": True}
    return slide("flow_ensemble", **RANGES | outputs | {"members": 12} | changes)


def peak_of(volume=1, **changes):
    return slide(source=raster(volume * MASS), peak_thickness=True, **changes)[
        "peak_thickness"
    ].array


def test_an_ensemble_is_its_members_run_one_by_one():
    summary = ensemble(percentiles=[0, 35, 100], threshold=0.3)
    runs = summary["runs"]
    settings = zip(runs["volume_factor"], runs["friction_angle"], runs["adherence"], strict=True)
    peaks = np.array([peak_of(v, friction_angle=f, adherence=a) for v, f, a in settings])
    np.testing.assert_allclose(summary["output"].array, (peaks > 0.3).mean(axis=0), rtol=1e-6)
    expected = np.percentile(peaks, [0, 35, 100], axis=0)
    np.testing.assert_allclose(summary["thickness"].array, expected, atol=1e-5)
    assert runs["footprint_m2"] == pytest.approx(100 * (peaks > 0.3).sum(axis=(1, 2)), rel=1e-3)
    assert summary["members_at_rest"] == runs["at_rest"].sum() == 12


def test_members_depend_on_the_seed_alone():
    many = ensemble(members=400, steps=1)["runs"]
    for column, (low, high) in zip(
        ("volume_factor", "friction_angle", "adherence"), RANGES.values(), strict=True
    ):
        assert np.histogram(many[column], 4, (low, high))[0].min() > 70
        assert np.array_equal(many[column][:12], ensemble(steps=1)["runs"][column])
    assert abs(np.corrcoef(many["volume_factor"], many["friction_angle"])[0, 1]) < 0.15
    assert ensemble(seed=2, steps=1)["runs"]["adherence"][0] != many["adherence"][0]


@pytest.mark.parametrize("way", [{"threads": 1}, {"device": "cuda"}])
def test_an_ensemble_is_the_same_however_it_is_run(way):
    if "device" in way and not terracast.devices()[1].usable:
        pytest.skip(terracast.devices()[1].description)
    usual, other = ensemble(device="cpu"), ensemble(**way)
    for key in ("output", "thickness"):
        assert np.array_equal(usual[key].array, other[key].array)


def test_bad_ranges_are_refused():
    for changes, cause in [
        ({"volume_range": (2, 1)}, "the lowest and then the highest"),
        ({"friction_range": 5}, "must be two numbers"),
        ({"friction_raster": raster(MASS)}, "both set the friction"),
        (dict.fromkeys(RANGES, (1, 1)), "Every member would be the same"),
    ]:
        with pytest.raises(terracast.InputError, match=cause):
            ensemble(**changes)


def test_calibration_finds_the_settings_of_a_simulated_slide():
    observed = peak_of(friction_angle=14, adherence=0.2) > 0.1
    summary = slide(
        "flow_calibrate", observed=raster(1 * observed), comparison=True, friction_angle=0
    )
    assert (summary["best_score"], summary["best_friction_angle"]) == (1, 14)
    assert summary["best_adherence"] == pytest.approx(0.2)
    assert len(summary["output"]["score"]) == 121
    assert np.array_equal(summary["comparison"].array, observed)
    one = slide("flow_calibrate", observed=raster(1 * observed), friction_angle=14, adherence=0.2)
    assert list(one["output"]["score"]) == [1]


def test_the_comparison_shows_misses_and_false_alarms():
    observed = np.roll(peak_of(friction_angle=10) > 0.1, 3, axis=0)
    summary = slide(
        "flow_calibrate",
        observed=raster(1 * observed),
        comparison=True,
        friction_range=(20, 24),
        samples=2,
    )
    simulated = peak_of(friction_angle=summary["best_friction_angle"]) > 0.1
    kinds = [observed & simulated, observed & ~simulated, ~observed & simulated]
    assert np.array_equal(summary["comparison"].array, np.select(kinds, [1, 2, 3]))
    assert summary["best_score"] == kinds[0].sum() / (observed | simulated).sum()
    assert "at an end of `friction_range`" in summary["warnings"][-1]


def test_calibration_on_the_cascades_event(real_data):
    files = {"input": "dem", "source": "depth", "observed": "observed_dod"}
    event = {key: real_data / "flow" / f"cascades2021_{name}.tif" for key, name in files.items()}
    event |= {"depth_scale": -1, "boundary": "wall", "friction_angle": 0}
    assert slide("flow_calibrate", **event)["best_score"] == pytest.approx(0.495, abs=0.005)
    event["spreading"] = "minimise"
    assert slide("flow_calibrate", **event)["best_score"] >= 0.5
    published = slide("flow_calibrate", friction_range=(0, 0), **event)
    assert published["output"]["score"][0] == pytest.approx(0.29, abs=0.005)
