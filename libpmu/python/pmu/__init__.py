# SPDX-License-Identifier: MIT
"""Regions, marks and counts from libpmu.

    with pmu.region("solve"):
        pmu.mark("iteration", 7)

A call that libpmu refuses raises OSError, with the cause and the fix.
"""

from ._mpi import log_mpi
from ._region import forget_memory, mark, name_memory, reads, region, writes
from ._session import Count, Session

__all__ = [
    "Count",
    "Session",
    "forget_memory",
    "log_mpi",
    "mark",
    "name_memory",
    "reads",
    "region",
    "writes",
]
