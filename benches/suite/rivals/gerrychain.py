"""For each line of input, recombines eight districts of 40x40 until so many steps have changed the plan: CHANGES."""
import random
import sys

import networkx
from gerrychain import Graph, Partition
from gerrychain.proposals import recom

grid = networkx.grid_2d_graph(40, 40)
for (row, col), data in grid.nodes(data=True):
    data.update(people=1, district=row // 10 * 2 + col // 20)
plan = Partition(Graph.from_networkx(networkx.convert_node_labels_to_integers(grid)), "district")
rng = random.Random(0)
for _ in sys.stdin:
    changes = 0
    while changes < int(sys.argv[1]):
        before, plan = plan, recom(plan, pop_col="people", pop_target=200, epsilon=0.02, rng=rng)
        changes += set(before.parts.values()) != set(plan.parts.values())
    print(changes, flush=True)
