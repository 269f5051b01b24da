"""The other conformance tests rest on these: a whole job for any tool, and a strict comparison."""

import contextlib
import dataclasses

import numpy as np
import pytest
from job_runs import Outcome, results_in

import terracast
from alike import GRAZING, STEPPING, assert_alike
from sample_site import (
    COL,
    HEIGHTS,
    SMOOTH,
    SUFFIXES,
    TOOLS,
    content_by_kind,
    left_out_of,
    setting_by_kind,
    whole_job_for,
    write_input,
)


@pytest.mark.parametrize("tool", TOOLS)
def test_an_output_that_a_job_leaves_out_is_written_with_another_choice(tool, site, out):
    job = whole_job_for(tool, site, out) | {"overwrite": True}
    for output, settings in left_out_of(tool).items():
        others = dict.fromkeys(left_out_of(tool).keys() - {output})
        for setting in settings:
            with contextlib.suppress(terracast.InputError):
                terracast.run(tool, job | others | setting, warn=print)
        assert job[output].exists()
        for cells in results_in(tool, job, among=[output]).values():
            assert np.ndim(cells) < 2 or np.isfinite(cells).any()


def test_every_kind_of_parameter_has_a_value_under_any_key():
    for tool in TOOLS.values():
        for each in tool.parameters.values():
            if each.kind.endswith("_input"):
                assert each.kind in SUFFIXES
            elif each.required and not each.is_output:
                assert setting_by_kind(tool, each) is not None


@pytest.mark.parametrize(
    ("tool", "key", "changes"),
    [
        ("site_observers", "weights", {}),
        ("site_observers", "area", {}),
        ("site_observers", "candidates", {}),
        ("risk_contours", "buildings", {}),
        ("site_observers", "area", {"kind": "layer_input"}),
        ("site_observers", "candidates", {"kind": "layer_input", "choices": ["line"]}),
        ("site_observers", "candidates", {"kind": "table_input"}),
    ],
)
def test_a_tool_takes_the_value_for_an_inputs_kind(tool, key, changes, job, tmp_path):
    unknown = dataclasses.replace(TOOLS[tool].parameters[key], key="unknown", **changes)
    job[key] = tmp_path / f"unknown.{SUFFIXES[unknown.kind]}"
    write_input(job[key], content_by_kind(unknown))
    Outcome(tool, job)


MAP = SMOOTH + (COL >= 60) + 0 * HEIGHTS
MAP[5:10, 5:10] = np.nan
"""Has a step at column 60, the site's void, and nodata of its own."""
COLUMN = np.array([np.nan, 0, 3, *range(100, 1001, 10)])


def compare(expected, where, value, **options):
    ours = expected.copy()
    ours[where] = value
    assert_alike({"output": ours}, {"output": expected}, exactly=False, **options)


@pytest.mark.parametrize(
    ("where", "value"),
    [
        (np.s_[:], 1.001 * MAP),
        (np.s_[:30, 59], MAP[:30, 60]),
        ((4, 7), np.nan),
        ((5, 7), MAP[4, 7]),
    ],
)
def test_a_map_may_be_rounded_and_its_edges_may_move(where, value):
    compare(MAP, where, value)


@pytest.mark.parametrize("leeway", [GRAZING, STEPPING])
@pytest.mark.parametrize(
    ("where", "value", "message"),
    [
        ((20, 20), 1e9, "wild"),
        ((20, 20), np.inf, "wild"),
        ((20, 20), 0, "wild"),
        ((20, 56), MAP[20, 60], "wild"),
        ((20, 59), 2, "wild"),
        ((49, 33), 255, "wild"),
        ((5, 7), 1.5, "wild"),
        ((20, 20), np.nan, "nodata"),
        ((49, 33), np.nan, "nodata"),
        ((50, 33), MAP[49, 33], "nodata"),
        ((7, 7), MAP[4, 7], "nodata"),
        (np.s_[:40, 59:61], MAP[:40, 60:58:-1], "jump"),
    ],
)
def test_wrong_cells_are_rejected(where, value, message, leeway):
    with pytest.raises(AssertionError, match=message):
        compare(MAP, where, value, leeway=leeway)


def test_another_band_is_no_neighbour():
    with pytest.raises(AssertionError, match="wild"):
        compare(np.stack([MAP, MAP + 1]), (0, 20, 20), MAP[20, 20] + 1)


def test_a_column_may_differ_a_little():
    compare(COLUMN, np.s_[:], 1.01 * COLUMN)


@pytest.mark.parametrize(
    ("row", "value"), [(0, 0), (1, np.nan), (2, 4), (3, 105), (50, 1e9), (-1, 1018)]
)
def test_one_wrong_row_is_rejected(row, value):
    with pytest.raises(AssertionError):
        compare(COLUMN, row, value)
