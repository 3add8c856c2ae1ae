# SPDX-License-Identifier: MIT
#
# pfmon counts. It executes a second program for the verbs that record and report,
# so that counting never waits for their libraries to load.

VERBS_DIRECTORIES := verb record export view model debuginfo select patch decode
VERBS_SOURCES := $(foreach dir,$(VERBS_DIRECTORIES),$(call sources_under,pfmon/$(dir)))
PFMON_SOURCES := $(filter-out $(VERBS_SOURCES) pfmon/runtime/%,$(call sources_under,pfmon))

$(O)/obj/pfmon/%: DIR_CFLAGS := -Ipfmon -I.

$(O)/pfmon: $(call objects,$(PFMON_SOURCES)) $(O)/libpmu.a
	$(call link,$(LIBPMU_LIBS))

$(O)/obj/pfmon.a: $(call objects,$(filter-out pfmon/main.c,$(PFMON_SOURCES)))

VERBS := $(O)/lib/pfmon/verbs
VERBS_PACKAGES := glib-2.0 libdw libelf libzstd

ifneq ($(call have,$(VERBS_PACKAGES)),)
FEATURES += recording
all: $(VERBS) $(O)/libpmu-record.so $(O)/libpmu-record.a

ifneq ($(call have,otf2),)
VERBS_PACKAGES += otf2
VERBS_LEFT_OUT := pfmon/export/otf2/missing.c
else
VERBS_LEFT_OUT := $(filter-out %/missing.c,$(call sources_under,pfmon/export/otf2))
endif

ifneq ($(call have,capstone),)
VERBS_PACKAGES += capstone
VERBS_LEFT_OUT += pfmon/patch/missing.c pfmon/decode/missing.c
else
VERBS_LEFT_OUT += pfmon/patch/x86_64.c pfmon/decode/x86_64.c pfmon/decode/foresee_x86_64.c
endif

include pfmon/web/build.mk
ifeq ($(WEB_MISSING),)
VERBS_PACKAGES += zlib
VERBS_LEFT_OUT += pfmon/export/html/missing.c
else
VERBS_LEFT_OUT += $(filter-out %/missing.c,$(call sources_under,pfmon/export/html))
endif

VERBS_CFLAGS := $(call package_cflags,$(VERBS_PACKAGES))
VERBS_LIBS := $(call package_libs,$(VERBS_PACKAGES)) $(LIBPMU_LIBS)
VERBS_ARCHIVES := $(O)/obj/verbs.a $(O)/obj/pfmon.a $(O)/libpmu-record.a $(O)/libpmu.a

$(foreach dir,$(VERBS_DIRECTORIES),$(O)/obj/pfmon/$(dir)/%): DIR_CFLAGS := -Ipfmon -I. $(VERBS_CFLAGS)

# The archive is made again when a feature comes or goes.
$(O)/obj/left-out: export FLAGS := $(VERBS_LEFT_OUT)
$(O)/obj/verbs.a: $(O)/obj/left-out
$(O)/obj/verbs.a: $(call objects,$(filter-out pfmon/verb/main.c $(VERBS_LEFT_OUT),$(VERBS_SOURCES)))

$(VERBS): $(call objects,pfmon/verb/main.c) $(VERBS_ARCHIVES)
	$(call link,$(VERBS_LIBS))
else
.PHONY: no-verbs
all: no-verbs
no-verbs:
	@echo "this pfmon will only count: to record, $(PKG_CONFIG) must find $(VERBS_PACKAGES)" >&2
endif
