# SPDX-License-Identifier: MIT

MPI_GENERATED += $(MPI_ABIS:%=$(O)/obj/pfmon/runtime/mpi/wrappers-%.h)

$(O)/obj/pfmon/runtime/mpi/wrappers-%.h: pfmon/runtime/mpi/wrappers.awk \
					 pfmon/runtime/mpi/calls.table $(O)/flags
	$(call say,GEN,$@)
	$(Q)mkdir -p $(@D)
	$(Q)$(CC) $(call package_cflags,$*) -E -P -include mpi.h -xc /dev/null | \
		awk -f $< - $(word 2,$^) >$@.new
	$(Q)mv $@.new $@

# A wide load of two fields that were just stored waits for all earlier stores, and after
# a send those include a cache line that the receiver holds.
$(MPI_ABIS:%=$(O)/obj/%/pfmon/runtime/mpi/call.o): \
	private ALL_CFLAGS += -fno-tree-vectorize
