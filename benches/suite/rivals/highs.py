"""Solves an OR-Library p-median by HiGHS on the radius model: FILE SECONDS.

A client has a variable for each distinct distance from it, which is 1 while no open site is that near. Distances beyond
its horizon are left out, so the model gives a lower bound. Clients that travel farther get a wider horizon, until the
bound is the travel of the sites that it chose.

It prints the optimum and the seconds of the solver alone, or nothing if it did not finish.
"""
import sys
import time

import numpy
from numpy.typing import NDArray
from scipy import optimize, sparse

Floats = NDArray[numpy.float64]


def read(path: str) -> tuple[Floats, int]:
    """Returns the table of distances, and the number of sites to open."""
    (vertices, _, medians), *edges = numpy.loadtxt(path, dtype=int)
    lengths = numpy.zeros((vertices, vertices))
    for a, b, length in edges:
        lengths[a - 1, b - 1] = lengths[b - 1, a - 1] = length
    return sparse.csgraph.shortest_path(lengths), int(medians)


def radius_model(distances: Floats, horizons: Floats) -> tuple[Floats, optimize.LinearConstraint]:
    """Returns the costs and the constraints. The variables are the sites, and then each client's radii."""
    costs, sites_at, chains, least = [numpy.zeros(len(distances))], [], [], []
    for row, horizon in zip(distances, horizons):
        radii = numpy.unique(row)
        near = radii[:-1][radii[:-1] <= horizon]
        costs.append(numpy.diff(radii)[: len(near)])
        # A client that is unserved within one radius is so within the next, unless a site is open at that distance.
        sites_at.append(sparse.csr_matrix(near[:, None] == row, dtype=float))
        chains.append(sparse.eye(len(near)) - sparse.eye(len(near), k=-1))
        least.append(near == 0)
    matrix = sparse.hstack([sparse.vstack(sites_at), sparse.block_diag(chains)], format="csr")
    return numpy.concatenate(costs), optimize.LinearConstraint(matrix, numpy.concatenate(least), numpy.inf)


def main(path: str, time_limit: float) -> None:
    distances, medians = read(path)
    vertices = len(distances)
    # Few clients go past three times as many vertices as a site serves on average.
    horizons = numpy.sort(distances)[:, min(vertices - 1, 3 * vertices // medians)]
    seconds = 0.0
    while seconds < time_limit:
        costs, served = radius_model(distances, horizons)
        is_site = (numpy.arange(len(costs)) < vertices).astype(float)
        start = time.perf_counter()
        result = optimize.milp(
            costs,
            constraints=[served, optimize.LinearConstraint(is_site, medians, medians)],
            integrality=is_site,
            bounds=(0, 1),
            options={"time_limit": time_limit - seconds, "mip_rel_gap": 0},
        )
        seconds += time.perf_counter() - start
        if not result.success:
            return
        travel = distances[:, result.x[:vertices] > 0.5].min(axis=1)
        if round(travel.sum()) == round(result.fun):
            print(round(result.fun), seconds)
            return
        horizons = numpy.maximum(horizons, travel)


main(sys.argv[1], float(sys.argv[2]))
