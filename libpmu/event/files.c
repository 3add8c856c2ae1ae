// SPDX-License-Identifier: MIT
/* A PMU's files: those in sysfs, or for a pretended machine those that it would have. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/directory.h"
#include "base/error.h"
#include "base/file.h"
#include "event/cores.h"
#include "event/source.h"

#define EVENTS "events/"

struct file {
	const char *name;
	const char *text;
};

/* clang-format off */
#define X86_FORMAT \
	{ "format/umask", "config:8-15" }, { "format/edge", "config:18" }, \
	{ "format/inv", "config:23" }, { "format/cmask", "config:24-31" }

static const struct file intel_files[] = {
	{ "format/event", "config:0-7" }, X86_FORMAT,
	{ "format/pc", "config:19" }, { "format/any", "config:21" },
	{ "format/in_tx", "config:32" }, { "format/in_tx_cp", "config:33" },
	{ "format/offcore_rsp", "config1:0-63" }, { "format/snoop_rsp", "config1:0-63" },
	{ "format/ldlat", "config1:0-15" }, { "format/frontend", "config1:0-23" },
	{ EVENTS "cpu-cycles", "event=0x3c" }, { EVENTS "instructions", "event=0xc0" },
	{ EVENTS "branch-instructions", "event=0xc4" }, { EVENTS "branch-misses", "event=0xc5" },
	{ EVENTS "cache-references", "event=0x2e,umask=0x4f" },
	{ EVENTS "cache-misses", "event=0x2e,umask=0x41" },
	{ EVENTS "ref-cycles", "event=0,umask=3" }, { EVENTS "slots", "event=0,umask=4" },
	{ 0 }
};

static const struct file amd_files[] = {
	{ "format/event", "config:0-7,32-35" }, X86_FORMAT,
	{ EVENTS "cpu-cycles", "event=0x76" }, { EVENTS "instructions", "event=0xc0" },
	{ EVENTS "branch-instructions", "event=0xc2" }, { EVENTS "branch-misses", "event=0xc3" },
	{ 0 }
};

#define COMMON(name, number) { EVENTS #name, "event=" #number }

static const struct file pmuv3_files[] = {
	{ "format/event", "config:0-15" },
	COMMON(l1i_cache_refill, 0x01),
	COMMON(l1i_tlb_refill, 0x02), COMMON(l1d_cache_refill, 0x03),
	COMMON(l1d_cache, 0x04), COMMON(l1d_tlb_refill, 0x05),
	COMMON(ld_retired, 0x06), COMMON(st_retired, 0x07),
	COMMON(inst_retired, 0x08), COMMON(exc_taken, 0x09),
	COMMON(exc_return, 0x0a), COMMON(cid_write_retired, 0x0b),
	COMMON(pc_write_retired, 0x0c), COMMON(br_immed_retired, 0x0d),
	COMMON(br_return_retired, 0x0e), COMMON(unaligned_ldst_retired, 0x0f),
	COMMON(br_mis_pred, 0x10), COMMON(cpu_cycles, 0x11),
	COMMON(br_pred, 0x12), COMMON(mem_access, 0x13),
	COMMON(l1i_cache, 0x14), COMMON(l1d_cache_wb, 0x15),
	COMMON(l2d_cache, 0x16), COMMON(l2d_cache_refill, 0x17),
	COMMON(l2d_cache_wb, 0x18), COMMON(bus_access, 0x19),
	COMMON(memory_error, 0x1a), COMMON(inst_spec, 0x1b),
	COMMON(ttbr_write_retired, 0x1c), COMMON(bus_cycles, 0x1d),
	COMMON(l1d_cache_allocate, 0x1f),
	COMMON(l2d_cache_allocate, 0x20), COMMON(br_retired, 0x21),
	COMMON(br_mis_pred_retired, 0x22), COMMON(stall_frontend, 0x23),
	COMMON(stall_backend, 0x24), COMMON(l1d_tlb, 0x25),
	COMMON(l1i_tlb, 0x26), COMMON(l2i_cache, 0x27),
	COMMON(l2i_cache_refill, 0x28), COMMON(l3d_cache_allocate, 0x29),
	COMMON(l3d_cache_refill, 0x2a), COMMON(l3d_cache, 0x2b),
	COMMON(l3d_cache_wb, 0x2c), COMMON(l2d_tlb_refill, 0x2d),
	COMMON(l2i_tlb_refill, 0x2e), COMMON(l2d_tlb, 0x2f),
	COMMON(l2i_tlb, 0x30), COMMON(remote_access, 0x31),
	COMMON(ll_cache, 0x32), COMMON(ll_cache_miss, 0x33),
	COMMON(dtlb_walk, 0x34), COMMON(itlb_walk, 0x35),
	COMMON(ll_cache_rd, 0x36), COMMON(ll_cache_miss_rd, 0x37),
	COMMON(remote_access_rd, 0x38), COMMON(l1d_cache_lmiss_rd, 0x39),
	COMMON(op_retired, 0x3a), COMMON(op_spec, 0x3b),
	COMMON(stall, 0x3c), COMMON(stall_slot_backend, 0x3d),
	COMMON(stall_slot_frontend, 0x3e), COMMON(stall_slot, 0x3f),
	{ 0 }
};
/* clang-format on */

/* The models that only libpfm4 describes, and that have no fixed counters, are mostly AMD's. */
static const struct file *const pretended_files[] = {
	[PMUI_ARCH_OTHER] = amd_files,
	[PMUI_ARCH_INTEL] = intel_files,
	[PMUI_ARCH_AMD] = amd_files,
	[PMUI_ARCH_PMUV3] = pmuv3_files,
};

static const char *pretended_text(const struct pmui_core_type *type, const char *name)
{
	const struct file *file = pretended_files[type->model->architecture];

	while (file->name && strcmp(file->name, name) != 0)
		file++;
	return file->text;
}

bool pmui_files_has(const struct pmui_core_type *type, const char *name)
{
	return type->dir ? pmui_file_exists(type->dir, name) : !!pretended_text(type, name);
}

int pmui_files_read(const struct pmui_core_type *type, const char *name, char *text, size_t size)
{
	if (type->dir)
		return pmui_file_read(type->dir, name, text, size);
	if (!pretended_text(type, name))
		return -ENOENT;
	snprintf(text, size, "%s", pretended_text(type, name));
	return 0;
}

static int walk_pretended(const struct pmui_core_type *type, const char *subdir,
			  int (*visit)(const char *, void *), void *data)
{
	const struct file *file = pretended_files[type->model->architecture];
	int ret = 0;

	for (; !ret && file->name; file++)
		if (!strncmp(file->name, subdir, strlen(subdir)))
			ret = visit(file->name + strlen(subdir), data);
	return ret;
}

struct visitor {
	int (*visit)(const char *name, void *data);
	void *data;
};

/* Files such as "NAME.scale" describe an event, and are not one. */
static int visit_file(const char *dir, const char *name, void *data)
{
	const struct visitor *visitor = data;

	return strchr(name, '.') ? 0 : visitor->visit(name, visitor->data);
}

static int walk(const struct pmui_core_type *type, const char *subdir,
		int (*visit)(const char *, void *), void *data)
{
	struct visitor visitor = { visit, data };
	char dir[PATH_MAX];

	if (!type->dir)
		return walk_pretended(type, subdir, visit, data);
	snprintf(dir, sizeof(dir), "%s/%s", type->dir, subdir);
	return pmui_directory_walk(dir, "list a PMU's events", visit_file, &visitor);
}

int pmui_files_walk_events(const struct pmui_core_type *type, int (*visit)(const char *, void *),
			   void *data)
{
	return walk(type, EVENTS, visit, data);
}

int pmui_files_walk_terms(const struct pmui_core_type *type, int (*visit)(const char *, void *),
			  void *data)
{
	return walk(type, "format/", visit, data);
}
