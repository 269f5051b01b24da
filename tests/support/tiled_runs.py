"""A job in one piece, beside the same job tile by tile."""

import numpy as np

import terracast
from dems import read


def assert_tiles_change_nothing(tool, job, folder, memory_limit):
    """Gives the summary of the tiled run."""
    suffix = ".csv" if tool == "intervisibility" else ".tif"
    whole, tiled = folder / f"whole{suffix}", folder / f"tiled{suffix}"
    terracast.run(tool, job | {"output": whole}, warn=print)
    summary = terracast.run(
        tool, job | {"output": tiled, "memory_limit": memory_limit, "resume": True}, warn=print
    )
    assert summary["parts"]["all"] > 1
    if tool == "intervisibility":
        assert whole.read_text() == tiled.read_text()
    else:
        np.testing.assert_array_equal(read(whole), read(tiled))
    return summary
