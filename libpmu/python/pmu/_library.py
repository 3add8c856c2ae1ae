# SPDX-License-Identifier: MIT
"""Loads libpmu, and carries text and errors between it and Python."""

import ctypes
import os

_SONAME = "libpmu.so.1"

# A build or an installation leaves a link here to the library that goes with it.
_link = os.path.join(os.path.dirname(__file__), _SONAME)

# The library's directory, unless the loader is left to find it.
location = os.path.dirname(os.path.realpath(_link)) if os.path.exists(_link) else None

# PyDLL keeps the interpreter's lock: the wait to get it back would be measured.
lib = ctypes.PyDLL(_link if location else _SONAME)
lib.pmu_error_message.restype = ctypes.c_char_p


def encode(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r} has a NUL character")
    return text.encode("utf-8", "surrogateescape")


def decode(text: bytes) -> str:
    return text.decode("utf-8", "surrogateescape")


def check(result: int) -> None:
    if result < 0:
        raise OSError(-result, decode(lib.pmu_error_message()))
