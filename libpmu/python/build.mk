# SPDX-License-Identifier: MIT
#
# The Python module, for PYTHONPATH=$(O)/python. A link ties it to this build's library.

PYTHON_FILES := $(wildcard libpmu/python/pmu/*.py) libpmu/python/pmu/py.typed

all: $(PYTHON_FILES:libpmu/%=$(O)/%) $(O)/python/pmu/$(LIBPMU_SONAME)

$(O)/python/%: libpmu/python/%
	$(Q)install -D -m 644 $< $@

$(O)/python/pmu/$(LIBPMU_SONAME): | $(O)/$(LIBPMU_SONAME)
	$(Q)mkdir -p $(@D)
	$(Q)ln -sf ../../$(@F) $@
