"""Flights at the made-up airport of airports.py, whose runway runs from (-2000, 0) to (0, 0)."""

import numpy as np

from airports import X, Y

NEW_YEAR = 1_704_067_200
"""2024 in Unix time."""
TRACK_COLUMNS = ["flight", "time", "x", "y", "altitude"]


def curve(first=-800, straight=2000, degrees=0, radius=2500, length=14_000, step=250):
    """Points away from the runway to the east: straight on, a turn to the left, straight on."""
    along = np.arange(first, length, step)
    turned = np.clip((along - straight) / radius, 0, abs(np.radians(degrees))) * np.sign(degrees)
    steps = step * np.column_stack([np.cos(turned), np.sin(turned)])
    return np.cumsum(np.vstack([(first, 0), steps[:-1]]), axis=0)


def to_the_west(points):
    """The same from the other end of the runway."""
    return (-2000, 0) - np.asarray(points, float)


def through(*corners, step=150):
    """Points along straight lines."""
    corners = np.array(corners, float)
    flown = np.cumsum([0, *np.hypot(*np.diff(corners, axis=0).T)])
    along = np.linspace(0, flown[-1], round(flown[-1] / step) + 1)
    return np.column_stack([np.interp(along, flown, axis) for axis in corners.T])


def rows_of(name, points, start=0, speed=70, altitudes=None, noise=0, seed=1):
    """By default the altitude is in feet, and rises by 4 degrees from the runway."""
    points = np.asarray(points, float)
    seconds = np.cumsum([start, *(np.hypot(*np.diff(points, axis=0).T) / speed)])
    if altitudes is None:
        altitudes = 0.23 * np.hypot(points[:, 0] - np.clip(points[:, 0], -2000, 0), points[:, 1])
    places = points + np.array([X, Y]) + np.random.default_rng(seed).normal(0, noise, points.shape)
    columns = [NEW_YEAR + seconds.round(), *places.round(1).T, np.round(altitudes + 0 * seconds)]
    return [
        [name, int(time), x, y, int(up)] for time, x, y, up in np.column_stack(columns).tolist()
    ]


def fleet(count, seed=1, noise=12):
    """Take-offs from 09 that fan out on three headings, and landings on 09, as (name, points)."""
    dice = np.random.default_rng(seed)
    for index in range(count):
        if index % 2 == 0:
            degrees = dice.choice([-70, 0, 90]) + dice.normal(0, 4)
            points = curve(-800, dice.normal(1500, 300), degrees, dice.normal(2500, 300))
        else:
            points = curve(
                dice.uniform(400, 1500), dice.normal(8000, 800), dice.choice([-45, 0, 45])
            )
            points[:, 1] += dice.normal(0, 0.004) * points[:, 0]
            points = to_the_west(points)[::-1]
        yield f"T{index:04}", points + dice.normal(0, noise, points.shape)


def fleet_rows(count, **options):
    flights = enumerate(fleet(count, **options))
    return [row for index, (name, points) in flights for row in rows_of(name, points, 90 * index)]
