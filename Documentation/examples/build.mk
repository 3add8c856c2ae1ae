# SPDX-License-Identifier: MIT
#
# NAME.c becomes example-NAME, among the workloads, and so is on the tests' PATH.

EXAMPLE_SOURCES := $(wildcard Documentation/examples/*.c)
EXAMPLES := $(EXAMPLE_SOURCES:Documentation/examples/%.c=$(O)/tests/workloads/example-%)

$(EXAMPLES): $(O)/tests/workloads/example-%: $(O)/obj/Documentation/examples/%.o $(O)/libpmu.so
	$(call link,$(API_LDFLAGS) $(EXAMPLE_LIBS))

$(O)/tests/workloads/example-pages: $(O)/libpmu-record.a
$(O)/tests/workloads/example-pages: private EXAMPLE_LIBS := -lzstd

# For scripts/lint alone: scripts/record-example builds these with MPI's own compiler.
$(O)/obj/Documentation/examples/mpi/%: DIR_CFLAGS = \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags mpich))

workloads: $(EXAMPLES)

-include $(patsubst %.o,%.d,$(call objects,$(EXAMPLE_SOURCES)))
