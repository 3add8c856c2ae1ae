# SPDX-License-Identifier: MIT
#
#   make           pfmon and libpmu
#   make module    perfmon.ko, for the kernel in KDIR
#   make install   under PREFIX, and the module too if KDIR is given; "make uninstall" undoes it
#   make deb       Debian packages, in build/deb
#   make demo      count a sample workload
#   make test      the tests, on this machine and on the stock kernels
#   make test-rest the same on more machines, and those that need a build of their own
#   make stress    storms and abuse on every kernel, and the tests on the debug one; STRESS=full for more
#   make bench     costs, beside perf_event's
#   make fuzz      spoiled input, for FUZZ_SECONDS on each fuzzer
#   make mutate    faults put into a copy of the tree, each of which a test must notice
#   make coverage  the lines of libpmu and pfmon that this machine's tests reach
#   make lint      the static checks; "make format" applies the coding style
#   make clean
#
# O=DIR (or PERFMON_BUILD in the environment) chooses the build directory, and
# V=1 shows the commands. Sources are found by wildcard.

VERSION := 0.1.0

ifneq ($(origin O),command line)
O := $(or $(PERFMON_BUILD),build)
endif
export PERFMON_BUILD := $(abspath $(O))

# Kbuild has its own meaning for O=, so sub-makes must not inherit it.
MAKEOVERRIDES :=
MAKEFLAGS += --no-builtin-rules --no-print-directory

ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
ifeq ($(origin AR),default)
AR := $(CROSS_COMPILE)ar
endif
CFLAGS ?= -O2 -g
KDIR ?= /lib/modules/$(shell uname -r)/build

WARNINGS := -Wall -Wextra -Wshadow -Wmissing-prototypes -Wformat=2 -Wno-unused-parameter -Werror
ALL_CFLAGS = -std=gnu11 -D_GNU_SOURCE -pthread $(WARNINGS) -Iinclude $(DIR_CFLAGS) \
	     $(CPPFLAGS) $(CFLAGS)
ALL_LDFLAGS = -pthread -Wl,--as-needed $(CFLAGS) $(LDFLAGS)

ifneq ($(V),1)
Q := @
say = @printf '  %-7s %s\n' $(1) $(2)
endif

sources_under = $(sort $(wildcard $(1)/*.c) \
		       $(foreach dir,$(wildcard $(1)/*/),$(call sources_under,$(dir:/=))))
objects = $(patsubst %.c,$(O)/obj/%.o,$(1))

# A feature whose libraries pkg-config cannot find is left out. The others join FEATURES.
FEATURES :=
PKG_CONFIG ?= $(CROSS_COMPILE)pkg-config
have = $(shell $(PKG_CONFIG) --exists $(1) 2>/dev/null && echo yes)
package_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1)))
package_libs = $(shell $(PKG_CONFIG) --libs $(1))

# $(call link,FLAGS AND LIBRARIES)
define link
$(call say,LD,$@)
$(Q)mkdir -p $(@D)
$(Q)$(CC) $(ALL_LDFLAGS) -o $@ $(filter %.o %.a %.so,$^) $(1) $(LDLIBS)
endef

.PHONY: all
all: $(O)/pfmon $(O)/libpmu.so $(O)/libpmu.a

include libpmu/build.mk
include libpmu/record/build.mk
include libpmu/python/build.mk
include pfmon/build.mk
include pfmon/runtime/build.mk

# The module. Kbuild writes beside its sources, so it gets a mirror made of symbolic links.

MIRROR := $(abspath $(O))/module

# $(call kbuild,DIRECTORY)
define kbuild
$(Q)test -f $(KDIR)/Makefile || \
	{ echo "no kernel headers in $(KDIR): install them, or set KDIR" >&2; exit 1; }
$(Q)mkdir -p $(MIRROR)/$(1)
$(Q)ln -sfn $(CURDIR)/include $(MIRROR)/include
$(Q)find $(MIRROR)/$(1) -xtype l -delete
$(Q)cp -rsf $(CURDIR)/$(1)/. $(MIRROR)/$(1)
+$(Q)$(MAKE) -C $(KDIR) M=$(MIRROR)/$(1) V=$(or $(V),0) $(KBUILD_ARGS) modules
endef

.PHONY: module
module:
	$(call kbuild,kernel)
	$(Q)cp -p $(MIRROR)/kernel/perfmon.ko $(O)/

include tests/build.mk

# Installing. scripts/packaging/contents lists the files, and
# Documentation/installing.md the variables.

PREFIX ?= /usr/local
WITH_MODULE := $(filter command,$(origin KDIR))

.PHONY: install uninstall
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export VERSION := $(VERSION)
install: export LIBPMU_LIBS := $(LIBPMU_LIBS)
install: export FEATURES := $(FEATURES)
install: export MODULE_KDIR := $(if $(WITH_MODULE),$(KDIR))
install: all $(if $(WITH_MODULE),module)
install uninstall:
	$(Q)scripts/packaging/install $@

# Commands that set up whatever they need

.PHONY: deb demo test test-rest stress bench fuzz mutate coverage lint format clean
deb:
	$(Q)scripts/setup build deb
	$(Q)scripts/packaging/deb $(VERSION)

demo:
	$(Q)scripts/demo

test:
	$(Q)scripts/setup build test guest
	$(Q)tests/run --part first

test-rest:
	$(Q)scripts/setup build deb test guest guest-x86_64
	$(Q)tests/run --part rest

stress:
	$(Q)scripts/setup build test guest debug-kernel
	$(Q)tests/run --kernel debug
	$(Q)tests/run --kernel debug,6.1,6.12 stress

bench:
	$(Q)scripts/setup build test guest bench
	$(Q)tests/bench/run

fuzz:
	$(Q)scripts/setup build fuzz
	$(Q)tests/fuzz/run

mutate:
	$(Q)scripts/setup build test guest
	$(Q)tests/mutate

coverage:
	$(Q)scripts/setup build test guest debug-kernel coverage
	$(Q)tests/coverage

lint:
	$(Q)scripts/setup build test guest guest-x86_64 lint bench
	$(Q)scripts/lint

format:
	$(Q)scripts/setup lint
	$(Q)scripts/lint --format

clean:
	$(Q)$(RM) -r $(addprefix $(O)/,flags obj host-* module guest deb demo fuzz lint tests python pfmon \
		mutate coverage lib libpmu.* libpmu-* *.ko)

# Rules for every directory

# Dependencies name $(O) unexpanded, since scripts spell the same directory another way.
define compile
$(call say,CC,$<)
$(Q)mkdir -p $(@D)
$(Q)$(CC) $(ALL_CFLAGS) -MMD -MP -MT '$$(O)$(patsubst $(abspath $(O))%,%,$(abspath $@))' -c -o $@ $<
endef

$(O)/obj/%.o: %.c $(O)/flags
	$(compile)

$(O)/%.a:
	$(call say,AR,$@)
	$(Q)mkdir -p $(@D)
	$(Q)$(RM) $@
	$(Q)$(AR) rcs $@ $(filter %.o,$^)

# Rewritten only when the compiler or its flags change, which rebuilds everything.
$(O)/flags: export FLAGS := $(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) $(LDLIBS)
$(O)/flags $(O)/obj/left-out: FORCE
	$(Q)mkdir -p $(@D)
	$(Q)echo "$$FLAGS" | cmp -s - $@ || echo "$$FLAGS" >$@

# For scripts/lint: the flags that compile one source.
$(O)/obj/%.cflags: FORCE
	@echo $(ALL_CFLAGS)

.PHONY: FORCE
.DELETE_ON_ERROR:

-include $(patsubst %.o,%.d,$(call objects,$(call sources_under,libpmu) \
	$(call sources_under,pfmon) $(TEST_SOURCES)))
