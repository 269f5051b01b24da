"""Times trackpy, OpenCV and SciPy for movement.py, in the peers' environment, and prints JSON.

python movement_peer.py spheres|rain CELLS.raw SIDE
python movement_peer.py walkers PLACES.raw COUNT
python movement_peer.py mates BIRDS
"""

import json
import sys
import time

import cv2
import numpy as np
import pandas as pd
import trackpy
from scipy.spatial import KDTree


def table_of(frames):
    parts = (
        pd.DataFrame(each, columns=["x", "y"]).assign(frame=at) for at, each in enumerate(frames)
    )
    return pd.concat(parts, ignore_index=True)


def counted(tracks):
    return f"{len(tracks)} objects, {len(tracks) - tracks.particle.nunique()} links"


def spheres(path, side):
    """With trackpy's own detector, as in its walkthrough."""
    frames = np.fromfile(path, np.float32).reshape(-1, int(side), int(side)).astype(np.uint8)

    def work():
        found = trackpy.batch(frames, 11, minmass=20, invert=True)
        return counted(trackpy.link(found, 5, memory=3))

    trackpy.link(trackpy.batch(frames[:2], 11, minmass=20, invert=True, processes=1), 5)
    return work


def rain(path, side):
    frames = np.fromfile(path, np.float32).reshape(-1, int(side), int(side))

    def centroids(frame):
        *_, sizes, places = cv2.connectedComponentsWithStats((frame >= 10).view(np.uint8))
        return places[1:][sizes[1:, cv2.CC_STAT_AREA] >= 4]

    trackpy.link(table_of(map(centroids, frames[:2])), 8)
    return lambda: counted(trackpy.link(table_of(map(centroids, frames)), 8, memory=1))


def walkers(path, count):
    table = table_of(np.fromfile(path).reshape(-1, int(count), 2))

    def work():
        tracks = trackpy.link(table, 5).sort_index().particle.to_numpy().reshape(-1, int(count))
        return f"{100 * np.mean(tracks[1:] == tracks[:-1]):.3f}% of the true links"

    trackpy.link(table[table.frame < 2], 5)
    return work


def mates(birds):
    """Only finds the seven nearest of each bird, once."""
    places = np.random.default_rng(1).uniform(0, 1000, (int(birds), 3))
    return lambda: len(KDTree(places).query(places, 8, distance_upper_bound=30, workers=-1)[0])


if __name__ == "__main__":
    trackpy.quiet()
    # Each case first runs a little, so that numba's compiling is not timed.
    timed_work = globals()[sys.argv[1]](*sys.argv[2:])
    start = time.perf_counter()
    check = timed_work()
    print(json.dumps({"seconds": time.perf_counter() - start, "check": check}))
