"""For each line of input, labels a square image with OpenCV and prints its pieces: SIDE NEIGHBORS FILE."""
import sys

import cv2
import numpy

side, neighbors = map(int, sys.argv[1:3])
image = numpy.fromfile(sys.argv[3], dtype=numpy.uint8).reshape(side, side)
cv2.setNumThreads(1)
for _ in sys.stdin:
    labels, _ = cv2.connectedComponents(image, connectivity=neighbors)
    print(labels - 1, flush=True)
