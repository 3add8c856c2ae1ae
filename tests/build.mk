# SPDX-License-Identifier: MIT
#
# Test programs, workloads and benchmarks. tests/DIR/NAME.c becomes $(O)/tests/DIR/NAME.

TEST_SOURCES := $(filter-out tests/module/kmod/%,$(call sources_under,tests))

programs = $(patsubst %.c,$(O)/%,$(wildcard $(1)))

# $(call helpers,DIRECTORY): the objects that every program in it is linked with.
helpers = $(call objects,$(filter-out $(1)/test_% $(1)/bench_% $(1)/fuzz_%, \
				      $(wildcard $(1)/*.c tests/support/*.c)))

UNIT_TESTS := $(call programs,tests/unit/test_*.c)
API_TESTS := $(call programs,tests/api/test_*.c)
MODULE_TESTS := $(call programs,tests/module/test_*.c)
STRESS_TESTS := $(call programs,tests/stress/test_*.c)
WORKLOADS := $(call programs,tests/workloads/*.c)
BENCHMARKS := $(call programs,tests/bench/bench_*.c)
FUZZERS := $(call programs,tests/fuzz/fuzz_*.c)

API_LDFLAGS := -Wl,-rpath,'$$ORIGIN/../..'

$(O)/obj/tests/%: DIR_CFLAGS := -Itests
$(O)/obj/tests/bench/%: DIR_CFLAGS := -Itests -Ilibpmu
# For scripts/lint alone: the tests build these with each MPI's own compilers.
$(O)/obj/tests/mpi/%: DIR_CFLAGS = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags mpich))
$(O)/obj/tests/unit/% $(O)/obj/tests/fuzz/%: DIR_CFLAGS := -Itests -Ilibpmu -Ipfmon -I. $(VERBS_CFLAGS)
# libpmu has a record/stream.h too.
$(O)/obj/tests/unit/test_mem_intake.o: DIR_CFLAGS := -Itests -Ipfmon -Ilibpmu -I. $(VERBS_CFLAGS)

NO_MEMORY_TEST := $(O)/tests/unit/test_no_memory

$(filter-out $(NO_MEMORY_TEST),$(UNIT_TESTS)): $(O)/%: $(O)/obj/%.o $(call helpers,tests/unit) \
						$(VERBS_ARCHIVES)
	$(call link,-lcmocka $(VERBS_LIBS))

# It stands in for each function that it names in a WRAP().
$(NO_MEMORY_TEST): private WRAPPED = \
	$(shell sed -n 's/^WRAP([^,]*, \([^,]*\),.*)$$/\1/p' tests/unit/test_no_memory.c)
$(NO_MEMORY_TEST): $(O)/%: $(O)/obj/%.o $(call helpers,tests/unit) $(O)/libpmu.a $(O)/libpmu-record.a
	$(call link,$(WRAPPED:%=-Xlinker --wrap=%) -lcmocka $(VERBS_LIBS))

$(FUZZERS): $(O)/%: $(O)/obj/%.o $(call helpers,tests/fuzz) $(VERBS_ARCHIVES)
	$(call link,-fsanitize=fuzzer $(VERBS_LIBS))

$(API_TESTS): $(O)/%: $(O)/obj/%.o $(call helpers,tests/api) $(O)/libpmu.so
	$(call link,$(API_LDFLAGS) -lcmocka -lm)

$(MODULE_TESTS) $(STRESS_TESTS): $(O)/%: $(O)/obj/%.o $(call helpers,tests/module)
	$(call link,-lcmocka -lm)

$(STRESS_TESTS): $(call helpers,tests/stress)

$(WORKLOADS): $(O)/%: $(O)/obj/%.o
	$(call link,$(LIBPMU_LIBS))

$(O)/tests/workloads/named-work $(O)/tests/workloads/area-work: $(O)/libpmu.a
RECORDING_WORKLOADS := $(addprefix $(O)/tests/workloads/,dump-recording make-recording many-slices)
$(RECORDING_WORKLOADS): $(O)/libpmu-record.a
$(RECORDING_WORKLOADS): private LIBPMU_LIBS += -lzstd

# As by pfmon mem --cflags and --libs, which a cross build could not run.
EXACT_WORKLOADS := exact-work area-work scatter-pages two-nodes-exact
$(EXACT_WORKLOADS:%=$(O)/obj/tests/workloads/%.o): DIR_CFLAGS := -Wp,-fsanitize=thread -fno-lto
$(EXACT_WORKLOADS:%=$(O)/obj/tests/workloads/%.o): private override CFLAGS := \
	$(filter-out -fsanitize=%,$(CFLAGS))
$(EXACT_WORKLOADS:%=$(O)/tests/workloads/%): $(RUNTIME)/exact.o

# These time the calls as most programs make them: into the shared library.
CALL_BENCHMARKS := $(addprefix $(O)/tests/bench/,bench_calls bench_host_read)
$(O)/tests/bench/bench_host_read: PEER_LIBS := -lpapi

$(CALL_BENCHMARKS): $(O)/%: $(O)/obj/%.o $(call helpers,tests/bench) $(O)/libpmu.so
	$(call link,$(API_LDFLAGS) $(PEER_LIBS) -lm)

$(O)/tests/bench/bench_record: $(O)/libpmu-record.a
$(O)/tests/bench/bench_merge $(O)/tests/bench/bench_record: PEER_LIBS := -lzstd

$(filter-out $(CALL_BENCHMARKS),$(BENCHMARKS)): $(O)/%: $(O)/obj/%.o $(call helpers,tests/bench) \
						$(O)/libpmu.a $(O)/libpmu-record.a
	$(call link,-lcmocka -lzstd $(LIBPMU_LIBS))

# For the one build directory that tests/coverage names. The runtime's hooks could not bear gcov.
ifeq ($(PERFMON_COVERAGE),$(abspath $(O)))
# On arm64 an atomic count would be a call, which spoils the registers of an inline system call.
INLINE_ATOMICS := $(if $(filter aarch64-%,$(MACHINE)),-mno-outline-atomics)
$(call objects,$(LIBPMU_SOURCES) $(RECORD_SOURCES) $(PFMON_SOURCES) $(VERBS_SOURCES)): \
	private ALL_CFLAGS += -O0 --coverage -fprofile-update=atomic -fprofile-abs-path $(INLINE_ATOMICS)
LDLIBS += -lgcov
endif

include Documentation/examples/build.mk
include tests/trace/build.mk

.PHONY: test-programs workloads benchmarks test-module
test-programs: $(UNIT_TESTS) $(API_TESTS) $(MODULE_TESTS) $(STRESS_TESTS)
workloads: $(WORKLOADS)
benchmarks: $(BENCHMARKS)

test-module:
	$(call kbuild,tests/module/kmod)
	$(Q)cp -p $(MIRROR)/tests/module/kmod/perfmon_test.ko $(O)/
