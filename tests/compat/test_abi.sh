#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Programs that were built for a release keep working. abi.txt has what they rely on, and
# only ever gains lines. To add what is new:
#
#	tests/compat/describe.py . build | LC_ALL=C sort -u -o tests/compat/abi.txt - tests/compat/abi.txt
#
# Machines: host

# shellcheck source=tests/tap.sh
. "$(dirname "$0")/../tap.sh"

here=$(cd "$(dirname "$0")" && pwd)
top=$here/../..
build=$(dirname "$(command -v pfmon)")

# compare TREE BUILD: leaves the file "now", and in "broken" the facts that no longer hold.
compare() {
	"$here/describe.py" "$1" "$2" >now || fail "the interface could not be described"
	grep -Fxv -f now "$here/abi.txt" >broken || true
}

# edit_headers SED-OPTION...: in a copy of them, here.
edit_headers() {
	cp -rL "$top/include" .
	mkdir -p pfmon/runtime/hooks pfmon/protocol
	cp "$top/pfmon/runtime/hooks/abi.h" pfmon/runtime/hooks
	cp "$top/pfmon/protocol/exact.h" pfmon/protocol
	sed -i "$@" include/pmu/*.h pfmon/runtime/hooks/abi.h pfmon/protocol/exact.h
}

test_all_that_was_released_still_holds() {
	compare "$top" "$build"
	expect_empty broken
}

test_each_kind_of_break_is_noticed() {
	edit_headers -e 's/^int pmu_cpu_name(char \*name, size_t/int pmu_cpu_name(char *name, int/' \
		-e 's/^\tPMU_REASON_THROTTLED,/PMU_REASON_NEW, &/' \
		-e 's/uint64_t reserved\[3\]/uint64_t reserved[4]/' \
		-e 's/^\tuint64_t switch_ns;/double switch_ns;/' \
		-e 's/^\t__u64 tail;/__u64 new; &/' \
		-e 's/_IO(PERFMON_IOC_TYPE, 8)/_IO(PERFMON_IOC_TYPE, 18)/' \
		-e 's/^\tuint32_t cpu;/uint64_t cpu;/'
	mkdir build
	ln -s "$build/lib" "$build/libpmu.so" build
	# It has lost its versions, and all but one function.
	echo 'void pmu_reader_close(void) {}' |
		gcc -xc - -shared -Wl,-soname,libpmu-record.so.1 -o build/libpmu-record.so
	compare . build
	for fact in 'type pmu_cpu_name' 'value PMU_REASON_THROTTLED' 'size pmu_count' \
		'field pmu_options.switch_ns' 'field perfmon_ring.tail' 'value PERFMON_IOC_STOP' \
		'field exact_gate.cpu' 'symbol .* pmu_reader_open' 'symbol .* pmu_reader_close'; do
		expect_match broken "^${fact}[ :@]"
	done
}

test_additions_pass() {
	edit_headers -e 's/^\tPMU_REASON_THROTTLED,/& PMU_REASON_NEW,/' \
		-e 's/uint64_t reserved\[3\]/uint64_t new, reserved[2]/' \
		-e 's/^\tconst struct pmu_sampling \*sampling;/& int new;/' \
		-e 's/^\t__u64 switch_ns;/& __u64 new;/' \
		-e 's/^#define PERFMON_IOC_TYPE/#define PERFMON_IOC_NEW _IO(0xE7, 99)\n&/'
	compare . "$build"
	expect_empty broken
	for fact in PMU_REASON_NEW pmu_count.new pmu_options.new perfmon_load.new PERFMON_IOC_NEW; do
		expect_match now " ${fact}[ :]"
	done
}

run_tests "$@"
