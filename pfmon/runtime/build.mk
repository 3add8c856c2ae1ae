# SPDX-License-Identifier: MIT
#
# The libraries that pfmon loads into a program.

RUNTIME := $(O)/lib/pfmon
RUNTIME_CFLAGS := -Ipfmon -I. -Ilibpmu -fPIC -fno-semantic-interposition

# One initial-exec variable puts all of a library's TLS in the little room that the loader
# keeps for dlopen(), and the program's own libpmu takes most of that. These replace libpmu.a's.
DYNAMIC_TLS := $(addprefix $(O)/obj/dynamic-tls/libpmu/session/,read.o shortcut.o)

$(DYNAMIC_TLS): DIR_CFLAGS := -Ilibpmu $(LIBRARY_CFLAGS) -DPMUI_FAST_TLS=
$(DYNAMIC_TLS): $(O)/obj/dynamic-tls/%.o: %.c $(O)/flags
	$(compile)
-include $(DYNAMIC_TLS:.o=.d)

RUNTIME_BASE := $(call objects,$(call sources_under,pfmon/runtime/base)) $(DYNAMIC_TLS) \
		$(O)/libpmu.a pfmon/runtime/runtime.map

# $(call link_runtime,FLAGS): the map among the prerequisites hides its libpmu from the program's.
link_runtime = $(call link,-shared -Xlinker --version-script=$(filter %.map,$^) \
			   -Xlinker -znodelete $(1))

$(O)/obj/pfmon/runtime/%: DIR_CFLAGS := $(RUNTIME_CFLAGS)

# Quietly, since "make demo" reads this before it has installed a compiler.
MACHINE := $(filter x86_64-% aarch64-%,$(shell $(CC) -dumpmachine 2>/dev/null))

# The tracer, for calls and the heap. It is bound at once, so that no hook calls the loader.

TRACE_OBJECTS := $(call objects,$(call sources_under,pfmon/runtime/trace)) \
		 $(patsubst %.S,$(O)/obj/%.o,$(wildcard pfmon/runtime/trace/*.S))

# GCC must not turn a hook's loop into a call of memset(). Clang, and so the lint, lacks the flag.
KEEP_LOOPS := $(if $(findstring clang,$(shell $(CC) --version 2>/dev/null)),, \
		   -fno-tree-loop-distribute-patterns)

$(O)/obj/pfmon/runtime/trace/%: private DIR_CFLAGS = $(RUNTIME_CFLAGS) -fvisibility=hidden \
						      -ftls-model=initial-exec -fno-lto \
						      -mgeneral-regs-only \
						      $(if $(filter %.o,$@),$(KEEP_LOOPS))
$(O)/obj/%.o: %.S $(O)/flags
	$(compile)

$(RUNTIME)/trace.so: $(TRACE_OBJECTS) $(filter-out %.map,$(RUNTIME_BASE)) \
		     pfmon/runtime/trace/trace.map
	$(call link_runtime,-Xlinker -znow $(LIBPMU_LIBS))

# The hooks for waits. Cancellation unwinds through them, and must run their cleanups.

$(O)/obj/pfmon/runtime/sync/%: private DIR_CFLAGS := $(RUNTIME_CFLAGS) -fvisibility=hidden \
						     -ftls-model=initial-exec -fno-lto -fexceptions

$(RUNTIME)/sync.so: $(call objects,$(call sources_under,pfmon/runtime/sync)) \
		    $(filter-out %.map,$(RUNTIME_BASE)) pfmon/runtime/sync/sync.map
	$(call link_runtime,-Xlinker -znow $(LIBPMU_LIBS))

# The hooks for exact counts, which a program links. Any compiler and linker must take them.

$(O)/obj/pfmon/runtime/hooks/%: DIR_CFLAGS := $(RUNTIME_CFLAGS) -ftls-model=initial-exec \
					      -falign-functions=64 \
					      $(if $(filter x86_64-%,$(MACHINE)),-mcx16)
$(O)/obj/pfmon/runtime/hooks/%: private override CFLAGS += -O2 -g0 -fno-lto -fno-sanitize=all

$(RUNTIME)/exact.o: $(O)/obj/pfmon/runtime/hooks/hooks.o
$(RUNTIME)/exact.specs: pfmon/runtime/hooks/exact.specs
$(RUNTIME)/exact.o $(RUNTIME)/exact.specs:
	$(Q)install -D -m 644 $< $@

ifneq ($(and $(MACHINE),$(filter recording,$(FEATURES))),)
FEATURES += tracing
all: $(RUNTIME)/trace.so $(RUNTIME)/sync.so $(RUNTIME)/exact.o $(RUNTIME)/exact.specs
endif

# MPI's wrappers are built once for each ABI, which is named as pkg-config names it.

MPI_ABIS := $(strip $(foreach abi,mpich ompi,$(if $(call have,$(abi)),$(abi))))
MPI_SOURCES := $(call sources_under,pfmon/runtime/mpi)
MPI_WRAPPERS := $(MPI_ABIS:%=$(RUNTIME)/mpi-%.so)

# It may add files in $(O)/obj to MPI_GENERATED: sources, and headers for them to include.
-include pfmon/runtime/mpi/build.mk

# The shim tells a wrapper's call by its return address, so none may be a tail call.
mpi_cflags = $(RUNTIME_CFLAGS) -fexceptions -fno-optimize-sibling-calls \
	     -I$(O)/obj/pfmon $(call package_cflags,$(1))
mpi_objects = $(patsubst %.c,$(O)/obj/$(1)/%.o,$(MPI_SOURCES) \
			 $(patsubst $(O)/obj/%,%,$(filter %.c,$(MPI_GENERATED))))

# They are not linked to MPI: they use the program's, which may be another build of that ABI.
define mpi_rules
$(O)/obj/$(1)/%: private DIR_CFLAGS := $(call mpi_cflags,$(1))
$(O)/obj/$(1)/%.o: %.c $(O)/flags | $(MPI_GENERATED)
	$$(compile)
$(O)/obj/$(1)/%.o: $(O)/obj/%.c $(O)/flags | $(MPI_GENERATED)
	$$(compile)
$(RUNTIME)/mpi-$(1).so: $(call mpi_objects,$(1)) $(RUNTIME_BASE)
	$$(call link_runtime,-Xlinker -zlazy $(LIBPMU_LIBS))
-include $(patsubst %.o,%.d,$(call mpi_objects,$(1)))
endef

# The shim is what is preloaded. It has an entry for each spelling of what the wrappers define.

NM ?= $(CROSS_COMPILE)nm
SHIM_ENTRIES := $(O)/obj/pfmon/runtime/shim/entries

$(O)/obj/pfmon/runtime/shim/%: private DIR_CFLAGS := $(RUNTIME_CFLAGS) -fvisibility=hidden \
						     -ftls-model=initial-exec -fno-lto

$(SHIM_ENTRIES).c: pfmon/runtime/shim/entries.awk $(MPI_WRAPPERS)
	$(call say,GEN,$@)
	$(Q)mkdir -p $(@D)
	$(Q)$(NM) -D --defined-only $(MPI_WRAPPERS) >$(@:.c=.txt)
	$(Q)awk -f $< $(@:.c=.txt) >$@

$(SHIM_ENTRIES).o: $(SHIM_ENTRIES).c pfmon/runtime/shim/entry.h $(O)/flags
	$(compile)

$(RUNTIME)/mpi.so: $(call objects,$(call sources_under,pfmon/runtime/shim)) $(SHIM_ENTRIES).o \
		   pfmon/runtime/shim/shim.map
	$(call link_runtime,-ldl)

# It only tells the collector that no wrappers fit.
$(RUNTIME)/mpi-none.so: $(RUNTIME_BASE)
	$(call link_runtime,$(LIBPMU_LIBS))

ifneq ($(and $(MPI_ABIS),$(MACHINE),$(filter recording,$(FEATURES))),)
FEATURES += mpi $(MPI_ABIS)
all: $(RUNTIME)/mpi.so $(RUNTIME)/mpi-none.so $(MPI_WRAPPERS)

$(foreach abi,$(MPI_ABIS),$(eval $(call mpi_rules,$(abi))))

all: $(RUNTIME)/enlist.so

$(O)/obj/enlist/%: DIR_CFLAGS := $(RUNTIME_CFLAGS) -fvisibility=hidden
$(O)/obj/enlist/%.o: %.c $(O)/flags
	$(compile)
$(RUNTIME)/enlist.so: $(O)/obj/enlist/pfmon/runtime/enlist.o $(O)/obj/enlist/pfmon/base/identity.o
	$(call link,-shared -Xlinker -zinitfirst)
-include $(wildcard $(O)/obj/enlist/pfmon/*/*.d)

# For scripts/lint
$(O)/obj/pfmon/runtime/mpi/wrappers.cflags: $(MPI_GENERATED)
$(O)/obj/pfmon/runtime/mpi/%: DIR_CFLAGS := $(call mpi_cflags,$(firstword $(MPI_ABIS)))
endif
