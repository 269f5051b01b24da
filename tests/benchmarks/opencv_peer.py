"""Times one of OpenCV's filters, with the Python of the peers: opencv_peer.py RASTER NAME"""

import json
import statistics
import sys
import timeit

import cv2
import numpy as np

cells = cv2.imread(sys.argv[1], cv2.IMREAD_UNCHANGED)
disc = (np.hypot(*np.mgrid[-15:16, -15:16]) <= 15).astype(np.float32)
result, x, y = (np.empty_like(cells) for _ in range(3))
FILTERS = {
    "sobel": lambda: cv2.magnitude(
        cv2.Sobel(cells, -1, 1, 0, x), cv2.Sobel(cells, -1, 0, 1, y), result
    ),
    "gaussian": lambda: cv2.GaussianBlur(cells, (41, 41), 5, result),
    "median": lambda: cv2.medianBlur(cells, 5, result),
    "mean": lambda: cv2.filter2D(cells, -1, disc / disc.sum(), result),
}
rounds = timeit.repeat(FILTERS[sys.argv[2]], number=1, repeat=8)[1:]
print(json.dumps({"seconds": statistics.median(rounds), "version": cv2.__version__}))
