"""Times OpenCV's detectMultiScale for detection.py, in the peers' environment, and prints JSON.

python opencv_cascade_peer.py GREY CASCADE
"""

import json
import sys
import timeit

import cv2

grey, cascade = cv2.imread(sys.argv[1], cv2.IMREAD_GRAYSCALE), cv2.CascadeClassifier(sys.argv[2])
counts = []


def scan():
    counts.append(len(cascade.detectMultiScale(grey, 1.25, 0, maxSize=(160, 160))))


seconds = sorted(timeit.repeat(scan, number=1, repeat=3))[1]
print(json.dumps({"seconds": seconds, "windows": counts[0]}))
