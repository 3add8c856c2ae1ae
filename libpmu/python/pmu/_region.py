# SPDX-License-Identifier: MIT
"""Regions and marks, as in <pmu/region.h>."""

import ctypes
import errno
import functools
import operator
from typing import Any, Callable, Tuple, TypeVar, cast

from ._library import check, encode, lib

_Function = TypeVar("_Function", bound=Callable[..., object])

_NAME_MAX = 1023

# A view of the library's flag, which spares an idle program the foreign call.
_wanted = ctypes.c_int.in_dll(lib, "pmu_regions_wanted")


# Arguments are checked while idle too, so that a program does not fail only when it is measured.
@functools.lru_cache(maxsize=1024)
def _encode_name(name: str) -> bytes:
    encoded = encode(name)
    if not 0 < len(encoded) <= _NAME_MAX:
        raise ValueError(f"a name has 1 to {_NAME_MAX} bytes, not {len(encoded)}")
    return encoded


class region:
    """Names a block, or each call of a function. Idle until pfmon or $PMU_REGIONS turns it on.

    It holds no state, so it may be nested in itself and shared between threads.
    """

    __slots__ = ("_name",)

    def __init__(self, name: str) -> None:
        if not isinstance(name, str):
            raise TypeError(f'a region needs a name, as in region("solve"), not {name!r}')
        self._name = _encode_name(name)

    def __enter__(self) -> None:
        if _wanted:
            check(lib.pmu_region_begin(self._name))

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if _wanted:
            result = lib.pmu_region_end(self._name)
            # Tasks and generators overlap by nature. The region has ended, and the report tells.
            if result != -errno.EILSEQ:
                check(result)

    def __call__(self, function: _Function) -> _Function:
        import inspect  # Slow to import, and only decorators need it.

        if (
            inspect.isgeneratorfunction(function)
            or inspect.iscoroutinefunction(function)
            or inspect.isasyncgenfunction(function)
        ):
            raise TypeError(f"{function!r} returns before its body runs; use 'with' inside it")

        @functools.wraps(function)
        def in_region(*args: object, **kwargs: object) -> object:
            with self:
                return function(*args, **kwargs)

        return cast(_Function, in_region)


def mark(name: str, value: int = 0) -> None:
    """Notes that the calling thread has got here, with a signed 64-bit value."""
    encoded = _encode_name(name)
    if not -(2**63) <= operator.index(value) < 2**63:
        raise OverflowError(f"{value} does not fit in a mark's 64 bits")
    if _wanted:
        check(lib.pmu_mark(encoded, ctypes.c_int64(value)))


def _declare(call: Callable[[bytes], int], names: Tuple[str, ...]) -> None:
    encoded = [_encode_name(name) for name in names]
    if _wanted:
        for name in encoded:
            check(call(name))


def reads(*names: str) -> None:
    """Declares that the calling thread's innermost region reads the data of these names."""
    _declare(lib.pmu_region_reads, names)


def writes(*names: str) -> None:
    """Declares that the calling thread's innermost region writes the data of these names."""
    _declare(lib.pmu_region_writes, names)


def _bytes_of(buffer: Any) -> Tuple[ctypes.c_void_p, ctypes.c_size_t]:
    with memoryview(buffer) as view:
        if view.readonly or not view.c_contiguous:
            raise ValueError("only writable memory that is contiguous, in C order, can be named")
        start = ctypes.addressof(ctypes.c_char.from_buffer(view)) if view.nbytes else 0
        return ctypes.c_void_p(start), ctypes.c_size_t(view.nbytes)


def name_memory(name: str, buffer: Any) -> None:
    """Makes the bytes of an array a region of their own for pfmon mem."""
    arguments = _encode_name(name), *_bytes_of(buffer)
    if _wanted:
        check(lib.pmu_memory_name(*arguments))


def forget_memory(buffer: Any) -> None:
    """Ends the names of an array's bytes."""
    arguments = _bytes_of(buffer)
    if _wanted:
        check(lib.pmu_memory_forget(*arguments))
