# SPDX-License-Identifier: MIT
#
# libpmu. It opens libpfm4 at run time, and so does not link it.

LIBPMU_SONAME := libpmu.so.1
LIBPMU_SOURCES := $(call sources_under,libpmu)
LIBPMU_LDFLAGS := -shared -Wl,-soname,$(LIBPMU_SONAME) -Wl,--version-script,libpmu/libpmu.map \
		  -Wl,--no-undefined -Wl,--no-undefined-version
LIBPMU_LIBS := -ldl -lm

$(O)/obj/libpmu/%: DIR_CFLAGS := -Ilibpmu -fPIC

# The assembler includes these, so the compiler does not list them.
$(O)/obj/libpmu/metric/builtin.o: $(wildcard libpmu/metric/groups/*.metrics)

$(O)/libpmu.a: $(call objects,$(LIBPMU_SOURCES))

$(O)/$(LIBPMU_SONAME): $(call objects,$(LIBPMU_SOURCES)) libpmu/libpmu.map
	$(call link,$(LIBPMU_LDFLAGS) $(LIBPMU_LIBS))

$(O)/libpmu.so: $(O)/$(LIBPMU_SONAME)
	$(Q)ln -sf $(<F) $@
