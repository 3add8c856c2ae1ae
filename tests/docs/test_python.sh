#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The Python module, as "make" leaves it in the build directory.
#
# Machines: host

# shellcheck source=tests/tap.sh
. "$(dirname "$0")/../tap.sh"

top=$(cd "$(dirname "$0")/../.." && pwd)
build=$(dirname "$(command -v pfmon)")
export PYTHONPATH="$build/python" PYTHONDONTWRITEBYTECODE=1 PYTHONUTF8=1
unset LD_LIBRARY_PATH PMU_REGIONS

# program: saves standard input as program.py, after what every test may use.
program() {
	cat - >body.py
	cat - body.py >program.py <<-'END'
		import errno, os, threading, unittest
		import pmu
		raises = unittest.TestCase().assertRaisesRegex
	END
}

succeeds() {
	run "$@" python3 program.py
	expect_status 0
	expect_empty stderr
}

measured() {
	succeeds pfmon --regions -e task-clock --format=json -o report.json
}

# expect_calls JSON: the number of calls, by region.
expect_calls() {
	expect_json report.json "[.regions[] | {(.region): .calls}] | add == $1"
}

test_it_loads_the_library_of_its_build() {
	echo 'print(open("/proc/self/maps").read())' | program
	succeeds
	grep -qF "$(realpath "$build")/libpmu.so.1" stdout || fail "another library was loaded"
	[ -f "$build/python/pmu/py.typed" ] || fail "py.typed is missing"
}

test_regions_declare_their_data() {
	program <<-'END'
		with pmu.region("load"):
		    pmu.writes("a", "b")
		with pmu.region("add"):
		    pmu.reads("a", "b")
		    raises(ValueError, "1 to 1023", pmu.reads, "")
	END
	succeeds
	pfmon record -- python3 program.py
	pfmon report --view=dependencies --format=json >report.json
	expect_json report.json '[.rows[] | .from, .to, .data] == ["load", "add", "a, b"]'
}

test_an_array_takes_a_name() {
	program <<-'END'
		import mmap
		memory = mmap.mmap(-1, 64 << 12)
		pmu.name_memory("half", memoryview(memory)[32 << 12:])
		pmu.forget_memory(memoryview(memory)[60 << 12:])
		pmu.name_memory("empty", bytearray())
		memory[::4096] = bytes(64)
		memory.close()
		raises(ValueError, "writable", pmu.name_memory, "text", b"text")
		raises(ValueError, "contiguous", pmu.forget_memory, memoryview(bytearray(4))[::2])
	END
	succeeds
	pfmon record --mem --mem-source=first-touch -- python3 program.py
	pfmon report --view=mem --format=json >report.json
	expect_json report.json '[.rows[] | select(.region == "half").touched_pages] == [28]'
}

test_without_its_link_it_goes_by_soname() {
	mkdir pmu lib
	cp "$build"/python/pmu/*.py pmu
	cp "$build/libpmu.so.1" lib
	echo 'print(open("/proc/self/maps").read())' | program
	succeeds env LD_LIBRARY_PATH="$PWD/lib"
	expect_match stdout '/work/lib/libpmu.so.1$'
}

test_idle_regions_stay_out_of_the_library() {
	program <<'END'
pmu.mark("the first call finds that regions are off")
pmu._region.lib = None
with pmu.region("idle"):
    pmu.mark("idle", 1)
END
	succeeds
}

test_blocks_functions_and_threads_are_counted() {
	program <<'END'
@pmu.region("factorial")
def factorial(n):
    "Recursive."
    return n * factorial(n=n - 1) if n else 1

def work():
    with pmu.region("größe 計算"):
        pmu.mark("étape", -2**63)
        assert factorial(4) == 24

threads = [threading.Thread(target=work) for _ in range(3)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert (factorial.__name__, factorial.__doc__) == ("factorial", "Recursive.")
END
	succeeds
	measured
	expect_calls '{"größe 計算": 3, factorial: 15}'
}

test_an_exception_ends_the_region_and_passes_through() {
	program <<'END'
region = pmu.region("failing")
with raises(KeyError, "lost"), region:
    raise KeyError("lost")
with raises(FileNotFoundError, "failing"):
    region.__exit__(None, None, None)
END
	measured
	expect_calls '{failing: 1}'
}

test_regions_of_tasks_may_overlap() {
	program <<'END'
import asyncio
async def task(name):
    with pmu.region(name):
        await asyncio.sleep(0)
async def main():
    await asyncio.gather(task("first"), task("second"))
asyncio.run(main())
END
	measured
	expect_calls '{first: 1, second: 1}'
	expect_json report.json '[.regions[].overlaps] | add == 1'
}

test_the_environment_turns_regions_on() {
	program <<'END'
with pmu.region("alone"):
    pmu.mark("étape", -2**40)
END
	succeeds env PMU_REGIONS=1 PMU_EVENTS= PMU_FORMAT=json PMU_OUTPUT=report.json
	expect_calls '{alone: 1}'
	expect_json report.json '.marks[] | .mark == "étape" and .last_value == -1099511627776'
}

test_bad_arguments_are_refused_whether_idle_or_not() {
	program <<'END'
for call in pmu.region, pmu.mark:
    raises(ValueError, "NUL", call, "a\0b")
    raises(ValueError, "not 0", call, "")
    raises(ValueError, "not 1024", call, "é" * 512)
    raises(TypeError, "", call, b"bytes")
with pmu.region("x" * 1023):
    pmu.mark("largest", 2**63 - 1)
raises(OverflowError, "64 bits", pmu.mark, "m", 2**63)
raises(TypeError, "float", pmu.mark, "m", 1.5)

def generator():
    yield
async def coroutine():
    pass
raises(TypeError, "needs a name", pmu.region, generator)
raises(TypeError, "before its body runs", pmu.region("r"), generator)
raises(TypeError, "before its body runs", pmu.region("r"), coroutine)
END
	succeeds
	measured
}

test_a_session_counts_its_block_and_then_lets_go() {
	program <<'END'
import mmap
memory = mmap.mmap(-1, 1000 * mmap.PAGESIZE)
memory.madvise(mmap.MADV_NOHUGEPAGE)
descriptors = os.listdir("/proc/self/fd")
with pmu.Session("page-faults:u,task-clock") as session:
    for page in range(1000):
        memory[page * mmap.PAGESIZE] = 1
    meanwhile = session.read()
faults, clock = session.read()
assert faults._replace(value=0) == ("page-faults:u", 0, "exact", None), faults
assert 1000 <= faults.value < 1200, faults
assert 0 < meanwhile[1].value < clock.value
raises(ValueError, "has ended", session.__enter__)
pmu.Session("task-clock")
assert os.listdir("/proc/self/fd") == descriptors
END
	succeeds
}

test_a_failure_has_the_number_and_the_words_of_the_library() {
	program <<'END'
with raises(OSError, "événement") as caught:
    pmu.Session("événement")
assert caught.exception.errno == errno.ENOENT
raises(ValueError, "NUL", pmu.Session, "task-clock\0")
END
	succeeds
}

test_the_example_in_the_manual_runs() {
	sed -n '/^```python/,/^```$/ { /^```/!p }' "$top/Documentation/python.md" | program
	measured
	expect_match stdout '^task-clock [1-9][0-9]* exact$'
	expect_calls '{solve: 1, step: 1000}'
}

run_tests "$@"
