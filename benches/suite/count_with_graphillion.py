"""Prints the number of connected sets of a 10x10 board."""
from graphillion import GraphSet

SIDE = 10
edges = []
for cell in range(SIDE * SIDE):
    if cell % SIDE + 1 < SIDE:
        edges.append((cell + 1, cell + 2))
    if cell + SIDE < SIDE * SIDE:
        edges.append((cell + 1, cell + 1 + SIDE))
GraphSet.set_universe(edges, traversal="as-is")
# Graphillion's sets are sets of edges, which leaves out the single cells.
print(GraphSet.induced_graphs().len() + SIDE * SIDE)
