# SPDX-License-Identifier: MIT
"""Computes pi in parallel, with its own states beside its broadcasts and reductions.

pfmon record --mpi -- mpiexec -n 4 python3 pi.py
pfmon report --format=chrome -o pi.json
"""

import math
from array import array

import pmu
from mpi4py import MPI

world = MPI.COMM_WORLD


@pmu.region("compute")
def my_share(steps):
    """This rank's strips of the area under 4 / (1 + x * x), from 0 to 1."""
    middles = ((i + 0.5) / steps for i in range(world.rank, steps, world.size))
    return sum(4 / (1 + x * x) for x in middles) / steps


@pmu.region("round")
def estimate(steps):
    """Only rank 0's argument and result mean anything."""
    agreed, total = array("q", [steps]), array("d", [0])
    world.Bcast(agreed)
    pmu.mark("steps", agreed[0])
    world.Reduce(array("d", [my_share(agreed[0])]), total)
    return total[0]


for steps in 10, 1_000, 100_000:
    pi = estimate(steps)
    if world.rank == 0:
        print(f"{steps} steps: {pi:.10f}, off by {abs(pi - math.pi):.0e}")
