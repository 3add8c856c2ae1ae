# SPDX-License-Identifier: MIT
#
# libpmu-record. It shares nothing with libpmu.

RECORD_SONAME := libpmu-record.so.1

$(O)/libpmu-record.a: $(call objects,$(RECORD_SOURCES))

$(O)/$(RECORD_SONAME): $(call objects,$(RECORD_SOURCES)) libpmu/record/libpmu-record.map \
		       $(RECORD_HEADERS)
	$(call link_library,-lzstd)

$(O)/libpmu-record.so: $(O)/$(RECORD_SONAME)
	$(Q)ln -sf $(<F) $@
