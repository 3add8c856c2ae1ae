# SPDX-License-Identifier: MIT
#
# libpmu. It opens libpfm4 at run time, and so does not link it.

LIBPMU_SONAME := libpmu.so.1
RECORD_SOURCES := $(call sources_under,libpmu/record)
RECORD_HEADERS := include/pmu/pages.h include/pmu/record.h
LIBPMU_SOURCES := $(filter-out $(RECORD_SOURCES),$(call sources_under,libpmu))
LIBPMU_HEADERS := $(filter-out $(RECORD_HEADERS),$(wildcard include/pmu/*.h))
LIBPMU_LIBS := -ldl -lm

# Only what the public headers declare is visible, and calls within a library are direct.
LIBRARY_CFLAGS := -fPIC -fvisibility=hidden -fno-semantic-interposition

# $(call link_library,LIBRARIES): the prerequisites include its map and its public headers.
# It is never unloaded, since it has threads' state and stale handles to answer for.
define link_library
$(call link,-shared -Xlinker -soname=$(@F) -Xlinker --version-script=$(filter %.map,$^) \
	$(LIBRARY_LDFLAGS) $(1))
$(Q)scripts/check-exports $@ $(filter %.map,$^) $(filter %.h,$^)
endef
LIBRARY_LDFLAGS := -Wl,--no-undefined,--no-undefined-version,-Bsymbolic-functions,-z,nodelete

$(O)/obj/libpmu/%: DIR_CFLAGS := -Ilibpmu $(LIBRARY_CFLAGS)

# The assembler includes these, so the compiler does not list them.
$(O)/obj/libpmu/metric/builtin.o: $(wildcard libpmu/metric/groups/*.metrics)

$(O)/libpmu.a: $(call objects,$(LIBPMU_SOURCES))

$(O)/$(LIBPMU_SONAME): $(call objects,$(LIBPMU_SOURCES)) libpmu/libpmu.map $(LIBPMU_HEADERS)
	$(call link_library,$(LIBPMU_LIBS))

$(O)/libpmu.so: $(O)/$(LIBPMU_SONAME)
	$(Q)ln -sf $(<F) $@
