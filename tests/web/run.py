# SPDX-License-Identifier: MIT
"""Runs each test_*(page) of each check_*.py in one browser, and prints TAP.

A test starts in an empty directory. It fails if it raises, or if the page logs an error.
"""

import contextlib
import importlib
import shutil
import sys
import tempfile
import traceback
from pathlib import Path

from browser import Page, Skip


def find_tests(wanted):
    for path in sorted(Path(__file__).parent.glob("check_*.py")):
        for name, test in vars(importlib.import_module(path.stem)).items():
            if name.startswith("test_") and (not wanted or {name, path.stem} & wanted):
                yield f"{path.stem}: {name}", test


def run_test(page, test, title):
    try:
        with tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory):
            page.reset()
            test(page)
            errors = page.errors()
            assert not errors, errors
    except Skip as reason:
        print(f"ok {title} # SKIP {reason}")
    except Exception:
        print(f"not ok {title}")
        print(*(f"# {line}" for line in traceback.format_exc().splitlines()), sep="\n")
        return False
    else:
        print(f"ok {title}")
    return True


def main():
    tests = list(find_tests(set(sys.argv[1:])))

    if not tests:
        sys.exit("no test has such a name")
    if not shutil.which("pfmon") or not shutil.which("make-recording"):
        sys.exit("put the build directory and its tests/workloads on PATH, as tests/run does")
    sys.stdout.reconfigure(line_buffering=True)
    print(f"1..{len(tests)}")
    with Page() as page:
        passed = [run_test(page, test, f"{i} - {name}") for i, (name, test) in enumerate(tests, 1)]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
