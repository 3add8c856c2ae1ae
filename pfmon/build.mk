# SPDX-License-Identifier: MIT

PFMON_SOURCES := $(call sources_under,pfmon)

$(O)/obj/pfmon/%: DIR_CFLAGS := -Ipfmon -I.

$(O)/pfmon: $(call objects,$(PFMON_SOURCES)) $(O)/libpmu.a
	$(call link,$(LIBPMU_LIBS))
