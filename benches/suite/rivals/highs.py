"""Solves an OR-Library p-median by HiGHS on the textbook model: FILE SECONDS.

It prints the optimum and the seconds of the solver alone, or nothing if it did not finish.
"""
import sys
import time

import numpy
from scipy import optimize, sparse

(n, _, p), *edges = numpy.loadtxt(sys.argv[1], dtype=int)
lengths = numpy.zeros((n, n))
for a, b, length in edges:
    lengths[a - 1, b - 1] = lengths[b - 1, a - 1] = length
distances = sparse.csgraph.shortest_path(lengths)

# The variables are x[demand, site], and then y[site].
each, ones = sparse.identity(n), numpy.ones((1, n))
served_once = sparse.hstack([sparse.kron(each, ones), sparse.csr_matrix((n, n))])
only_if_open = sparse.hstack([sparse.identity(n * n), -sparse.kron(ones.T, each)])
is_site = numpy.repeat([0, 1], [n * n, n])

start = time.perf_counter()
result = optimize.milp(
    numpy.append(distances, numpy.zeros(n)),
    constraints=[(served_once, 1, 1), (only_if_open, -numpy.inf, 0), (is_site[None], p, p)],
    integrality=is_site,
    bounds=(0, 1),
    options={"time_limit": float(sys.argv[2]), "mip_rel_gap": 0},
)
if result.success:
    print(round(result.fun), time.perf_counter() - start)
