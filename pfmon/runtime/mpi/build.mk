# SPDX-License-Identifier: MIT

MPI_GENERATED += $(MPI_ABIS:%=$(O)/obj/pfmon/runtime/mpi/wrappers-%.h)

$(O)/obj/pfmon/runtime/mpi/wrappers-%.h: pfmon/runtime/mpi/wrappers.awk \
					 pfmon/runtime/mpi/calls.table $(O)/flags
	$(call say,GEN,$@)
	$(Q)mkdir -p $(@D)
	$(Q)$(CC) $(call package_cflags,$*) -E -P -include mpi.h -xc /dev/null | \
		awk -f $< - $(word 2,$^) >$@.new
	$(Q)mv $@.new $@
