# SPDX-License-Identifier: MIT
"""Counting the calling thread, as in <pmu/pmu.h>."""

from __future__ import annotations

import ctypes
import weakref
from typing import NamedTuple

from ._library import check, decode, encode, lib


class _Count(ctypes.Structure):
    _fields_ = (
        ("value", ctypes.c_uint64),
        ("raw", ctypes.c_uint64),
        ("enabled_ns", ctypes.c_uint64),
        ("running_ns", ctypes.c_uint64),
        ("status", ctypes.c_uint32),
        ("reason", ctypes.c_uint32),
        ("reserved", ctypes.c_uint64 * 3),
    )


lib.pmu_status_name.restype = ctypes.c_char_p
lib.pmu_reason_name.restype = ctypes.c_char_p
lib.pmu_session_nr_events.restype = ctypes.c_size_t
# A struct pmu_event opens with its name.
lib.pmu_session_event.restype = ctypes.POINTER(ctypes.c_char_p)


class Count(NamedTuple):
    """One event's total. It has no value if it is unavailable, and no reason if it is exact."""

    event: str
    value: int | None
    status: str
    reason: str | None


class Session:
    """Counts a comma-separated list of events on the thread that creates it.

    with pmu.Session("instructions,cycles") as session:
        work()
    instructions, cycles = session.read()
    """

    def __init__(self, events: str) -> None:
        self._handle = ctypes.c_void_p()
        self._last: list[Count] = []
        check(lib.pmu_session_open(ctypes.byref(self._handle), encode(events), None))
        self._release = weakref.finalize(self, _close, self._handle)

    def __enter__(self) -> Session:
        if not self._handle:
            raise ValueError("the session has ended; make a new one")
        check(lib.pmu_session_start(self._handle))
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        try:
            check(lib.pmu_session_stop(self._handle))
            self._last = self.read()
        finally:
            self._release()

    def read(self) -> list[Count]:
        """The counts so far, in the order of the events. After the block, the final ones."""
        if not self._handle:
            return list(self._last)
        counts = (_Count * lib.pmu_session_nr_events(self._handle))()
        check(lib.pmu_session_read(self._handle, counts, ctypes.c_size_t(len(counts))))
        return [self._describe(index, count) for index, count in enumerate(counts)]

    def _describe(self, index: int, count: _Count) -> Count:
        event = decode(lib.pmu_session_event(self._handle, ctypes.c_size_t(index))[0])
        status = decode(lib.pmu_status_name(count.status))
        reason = decode(lib.pmu_reason_name(count.reason)) if count.reason else None
        return Count(event, None if status == "unavailable" else count.value, status, reason)


def _close(handle: ctypes.c_void_p) -> None:
    address, handle.value = handle.value, None
    lib.pmu_session_close(ctypes.c_void_p(address))
