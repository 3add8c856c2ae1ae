// SPDX-License-Identifier: MIT
/* The CPUs that we know: a name, what CPUID says of it, and its cores. */
#include "event/cores.h"

/* clang-format off */
#define INTEL	    PMUI_VENDOR_INTEL, 6
#define AMD(family) PMUI_VENDOR_AMD, (family)
#define M(model)    { model, model }

const struct pmui_cpu_model pmui_cpu_models[] = {
	{ "skl", INTEL, { M(0x4e), M(0x5e), M(0x8e), M(0x9e), { 0xa5, 0xa6 } },
	  { { &pmui_skylake, "skl" } } },
	{ "skx", INTEL, { M(0x55) }, { { &pmui_skylake, "skx" } } },
	{ "clx", INTEL, { M(0x55) }, { { &pmui_skylake, "clx" } } },
	{ "icl", INTEL, { { 0x7d, 0x7e } }, { { &pmui_sunny_cove, "icl" } } },
	{ "tgl", INTEL, { { 0x8c, 0x8d } }, { { &pmui_sunny_cove, "icl" } } },
	{ "rkl", INTEL, { M(0xa7) }, { { &pmui_sunny_cove, "icl" } } },
	{ "icx", INTEL, { M(0x6a), M(0x6c) }, { { &pmui_sunny_cove, "icx" } } },
	{ "spr", INTEL, { M(0x8f) }, { { &pmui_golden_cove, "spr" } } },
	{ "emr", INTEL, { M(0xcf) }, { { &pmui_golden_cove, "spr" } } },
	{ "gnr", INTEL, { { 0xad, 0xae } }, { { &pmui_redwood_cove, "gnr" } } },

	{ "glm", INTEL, { M(0x5c), M(0x5f) }, { { &pmui_goldmont, "glm" } } },
	{ "glp", INTEL, { M(0x7a) }, { { &pmui_goldmont_plus, NULL } } },
	{ "tmt", INTEL, { M(0x86), M(0x96), M(0x9c) }, { { &pmui_tremont, "tmt" } } },
	{ "adln", INTEL, { M(0xbe) }, { { &pmui_gracemont, "adl_grt" } } },
	{ "srf", INTEL, { M(0xaf) }, { { &pmui_crestmont, NULL } } },
	{ "grr", INTEL, { M(0xb6) }, { { &pmui_crestmont, NULL } } },

	{ "adl", INTEL, { M(0x97), M(0x9a) },
	  { { &pmui_gracemont, "adl_grt" }, { &pmui_golden_cove, "adl_glc" } } },
	{ "rpl", INTEL, { M(0xb7), M(0xba), M(0xbf) },
	  { { &pmui_gracemont, "adl_grt" }, { &pmui_golden_cove, "adl_glc" } } },
	{ "mtl", INTEL, { M(0xaa), M(0xac), M(0xb5) },
	  { { &pmui_crestmont, NULL }, { &pmui_redwood_cove, NULL } } },
	{ "lnl", INTEL, { M(0xbd) }, { { &pmui_skymont, NULL }, { &pmui_lion_cove, NULL } } },
	{ "arl", INTEL, { M(0xc6) }, { { &pmui_skymont, NULL }, { &pmui_lion_cove, NULL } } },

	{ "zen1", AMD(0x17), { { 0x00, 0x2f }, { 0x50, 0x5f } },
	  { { &pmui_zen1, "amd64_fam17h_zen1" } } },
	{ "zen2", AMD(0x17), { { 0x30, 0x4f }, { 0x60, 0x7f }, { 0x90, 0x91 }, { 0xa0, 0xaf } },
	  { { &pmui_zen2, "amd64_fam17h_zen2" } } },
	{ "zen3", AMD(0x19), { { 0x00, 0x0f }, { 0x20, 0x5f } },
	  { { &pmui_zen2, "amd64_fam19h_zen3" } } },
	{ "zen4", AMD(0x19), { { 0x10, 0x1f }, { 0x60, 0xaf } },
	  { { &pmui_zen4, "amd64_fam19h_zen4" } } },
	{ "zen5", AMD(0x1a), { { 0x00, 0x2f }, { 0x40, 0x4f }, { 0x60, 0x7f }, { 0xd0, 0xd7 } },
	  { { &pmui_zen4, "amd64_fam1ah_zen5" } } },
	/* libpfm4's older name for Zen 1. */
	{ "amd64_fam17h", .cores = { { &pmui_zen1, "amd64_fam17h" } } },

	{ "pmuv3", .cores = { { &pmui_pmuv3, NULL } } },
	{ 0 }
};
