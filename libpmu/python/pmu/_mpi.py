# SPDX-License-Identifier: MIT
"""Puts a script under pfmon record --mpi."""

from __future__ import annotations

import errno
import os
import sys

from ._library import location

# From the library's directory: in a build directory, in PREFIX/lib, and in PREFIX/lib/TRIPLET.
_WAYS_TO_PFMON = ("", "../bin", "../../bin")


def _find_pfmon() -> str:
    import shutil  # Slow to import.

    beside = [os.path.join(location, way) for way in _WAYS_TO_PFMON] if location else []
    pfmon = shutil.which("pfmon", path=os.pathsep.join(beside + os.get_exec_path()))
    if not pfmon:
        raise OSError(errno.ENOENT, "logging MPI needs pfmon; put it on PATH")
    return pfmon


def _interpreter_arguments() -> list[str]:
    with open("/proc/self/cmdline", "rb") as file:
        return [os.fsdecode(word) for word in file.read().split(b"\0")[1:-1]]


def log_mpi(file: str | os.PathLike[str] | None = None, *, events: str | None = None) -> None:
    """Logs the script's MPI calls, regions and marks, for pfmon report.

    Call it first: the script starts again under pfmon, so whatever came before runs twice.
    Under pfmon record --mpi it does nothing. The arguments are that command's -o and -e.
    """
    if "PFMON_RANK" in os.environ:
        return
    if "mpi4py.MPI" in sys.modules:
        raise RuntimeError("call pmu.log_mpi() before importing mpi4py.MPI")
    if sys.argv[0] in ("", "-") or hasattr(sys, "ps1"):
        raise RuntimeError("pmu.log_mpi() starts the script again, so that must be in a file")

    command = [_find_pfmon(), "record", "--mpi"]
    if file is not None:
        command += ["-o", os.fspath(file)]
    if events is not None:
        command += ["-e", events]
    os.execv(command[0], [*command, "--", sys.executable, *_interpreter_arguments()])
