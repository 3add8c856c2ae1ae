# SPDX-License-Identifier: MIT
#
# The HTML report's script and style, bundled from this directory and from the libraries in
# NODE_PATH. They are left out if any of that is missing, or with "make ESBUILD=".

ESBUILD ?= esbuild
NODE_PATH ?= /usr/share/nodejs
WEB_LIBRARIES := dagre graphlib lodash prismjs
WEB_BUNDLE := $(O)/obj/web/main.js $(O)/obj/web/main.css
WEB_SOURCES := $(wildcard $(foreach type,ts css,pfmon/web/*.$(type) pfmon/web/*/*.$(type)))

web_library = $(firstword $(wildcard $(addsuffix /$(1),$(subst :, ,$(NODE_PATH)))))
WEB_MISSING := $(strip $(if $(shell command -v '$(ESBUILD)'),,esbuild) \
		       $(foreach name,$(WEB_LIBRARIES),$(if $(call web_library,$(name)),,$(name))))

.PHONY: web
web: $(WEB_BUNDLE)

# Minifying would drop the comments in which dagre and graphlib give their licences.
$(O)/obj/web/notices.js: pfmon/web/notices.txt
	$(Q)mkdir -p $(@D)
	$(Q)sed -sn '1,/\*\//p' $< $(call web_library,dagre)/index.js \
		$(call web_library,graphlib)/index.js >$@

$(WEB_BUNDLE) &: $(WEB_SOURCES) $(O)/obj/web/notices.js pfmon/web/build.mk
	$(call say,BUNDLE,$(O)/obj/web)
	$(Q)NODE_PATH=$(NODE_PATH) $(ESBUILD) pfmon/web/main.ts --bundle --minify --target=es2021 \
		--log-level=warning --banner:js="$$(cat $(O)/obj/web/notices.js)" --outdir=$(O)/obj/web
	$(Q)! grep -il '<!--\|</script\|</style' $(WEB_BUNDLE) || \
		{ echo "that holds markup which would break the page that embeds it" >&2; exit 1; }

$(O)/obj/pfmon/export/html/bundle.o: $(WEB_BUNDLE)
$(O)/obj/pfmon/export/html/bundle.o: private ALL_CFLAGS += -Wa,-I,$(O)/obj/web
