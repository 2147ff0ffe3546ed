"""For each line of input, recombines eight districts of 40x40 until so many steps have changed the plan: CHANGES.

As in gridcomb, a step picks its two districts by a random cut edge, and draws a minimum spanning tree of random weights.
"""
import random
import sys

import networkx
from gerrychain import Graph, Partition
from gerrychain.proposals import recom


def blocks() -> Partition:
    grid = networkx.grid_2d_graph(40, 40)
    for (row, col), data in grid.nodes(data=True):
        data.update(people=1, district=row // 10 * 2 + col // 20)
    return Partition(Graph.from_networkx(networkx.convert_node_labels_to_integers(grid)), "district")


def changed(plan: Partition, changes: int, rng: random.Random) -> Partition:
    while changes > 0:
        before = plan
        plan = recom(plan, pop_col="people", pop_target=200, epsilon=0.02, pair_selection="cut_edges", rng=rng)
        changes -= set(before.parts.values()) != set(plan.parts.values())
    return plan


def main(changes: int) -> None:
    plan, rng = blocks(), random.Random(0)
    for _ in sys.stdin:
        plan = changed(plan, changes, rng)
        print(changes, flush=True)


main(int(sys.argv[1]))
