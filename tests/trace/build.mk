# SPDX-License-Identifier: MIT
#
# The programs that must behave as if alone, each built in every way that a user might.

TRACE_BUILDS := plain hardened patchable instrumented
TRACE_FILES := values clones accounts jumps tasks registers exceptions traps plugin.so structs
TRACE_CXX = $(if $(filter %gcc,$(CC)),$(CC:gcc=g++),$(CXX))
TRACE_IS_ARM64 = $(filter aarch64-%,$(MACHINE))

TRACE_FLAGS_hardened = $(if $(TRACE_IS_ARM64),-mbranch-protection=standard,-fcf-protection) \
		       -fstack-protector-all -fno-omit-frame-pointer -Wl,-z,now
TRACE_FLAGS_patchable = -fpatchable-function-entry=$(if $(TRACE_IS_ARM64),2,5)
TRACE_FLAGS_instrumented = -finstrument-functions

# $(call trace_program,COMPILER,FLAGS)
define trace_program
$(call say,CC,$@)
$(Q)mkdir -p $(@D)
$(Q)$(1) -O2 -g -D_GNU_SOURCE -pthread $(TRACE_FLAGS_$(notdir $(@D))) $< -o $@ \
	-Wl,-rpath,'$$ORIGIN' $(2)
endef

define trace_rules
$$(O)/tests/trace/$(1)/%: tests/trace/programs/%.c tests/trace/programs/scenario.h
	$$(call trace_program,$$(CC),-lm)

$$(O)/tests/trace/$(1)/%: tests/trace/programs/%.cc tests/trace/programs/scenario.h
	$$(call trace_program,$$(TRACE_CXX))

$$(O)/tests/trace/$(1)/%.so: tests/trace/programs/%.c tests/trace/programs/scenario.h
	$$(call trace_program,$$(CC),-shared -fPIC)
endef

$(foreach build,$(TRACE_BUILDS),$(eval $(call trace_rules,$(build))))

.PHONY: trace-programs
trace-programs: $(foreach build,$(TRACE_BUILDS),$(addprefix $(O)/tests/trace/$(build)/,$(TRACE_FILES)))
trace-programs: $(O)/tests/trace/plain/classes

# This takes most of a minute, so only the test that runs it asks for it.
GOOGLETEST := /usr/src/googletest/googletest

$(O)/tests/trace/gtest-all.o: $(GOOGLETEST)/src/gtest-all.cc
	$(call trace_program,$(TRACE_CXX),-c -I$(GOOGLETEST) -I$(GOOGLETEST)/include)

$(O)/tests/trace/suite: tests/trace/programs/suite.cc $(O)/tests/trace/gtest-all.o
	$(call trace_program,$(TRACE_CXX),-I$(GOOGLETEST)/include $(GOOGLETEST)/src/gtest_main.cc \
		$(filter %.o,$^))
