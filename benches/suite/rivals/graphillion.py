"""Prints Graphillion's answer to one question about a square board: QUESTION SIDE."""
import sys
from itertools import islice

from graphillion import GraphSet

question, side = sys.argv[1], int(sys.argv[2])
edges: list[tuple[int, int]] = []
for cell in range(side * side):
    if cell % side + 1 < side:
        edges.append((cell + 1, cell + 2))
    if cell + side < side * side:
        edges.append((cell + 1, cell + 1 + side))
GraphSet.set_universe(edges, traversal="as-is")

if question == "sets":
    # Graphillion's sets are sets of edges, which leaves out the single cells.
    print(GraphSet.induced_graphs().len() + side * side)
elif question == "samples":
    print(sum(1 for _ in islice(GraphSet.induced_graphs().rand_iter(), 1000)))
elif question == "halves":
    print(GraphSet.partitions(2, 2).len())
elif question == "equal":
    print(GraphSet.balanced_partitions(lower=side, upper=side, num_comps=side).len())
