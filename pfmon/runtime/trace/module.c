// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>

#include "runtime/trace/module.h"

static uint64_t mix(uint64_t hash, const void *bytes, size_t size)
{
	for (const uint8_t *byte = bytes; size--; byte++)
		hash = (hash ^ *byte) * 0x100000001b3;
	return hash;
}

/* The notes hold the build id. */
static uint64_t fingerprint(const struct dl_phdr_info *info)
{
	uint64_t hash = mix(0, info->dlpi_name, strlen(info->dlpi_name));

	for (size_t i = 0; i < info->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &info->dlpi_phdr[i];

		hash = mix(hash, &segment->p_memsz, sizeof(segment->p_memsz));
		if (segment->p_type == PT_NOTE && segment->p_vaddr)
			hash = mix(hash, (const void *)(info->dlpi_addr + segment->p_vaddr),
				   segment->p_memsz);
	}
	return hash;
}

void module_describe(struct module *module, const struct dl_phdr_info *info)
{
	*module = (struct module){
		.bias = info->dlpi_addr,
		.segments = info->dlpi_phdr,
		.nr_segments = info->dlpi_phnum,
		.name = *info->dlpi_name ? info->dlpi_name : program_invocation_name,
		.fingerprint = fingerprint(info),
	};
	for (size_t i = 0; i < module->nr_segments; i++) {
		const ElfW(Phdr) *segment = &module->segments[i];
		uintptr_t start = module->bias + segment->p_vaddr, end = start + segment->p_memsz;

		if (segment->p_type != PT_LOAD)
			continue;
		module->start = module->start ?: start;
		module->size = end - module->start;
		if (segment->p_flags & PF_X) {
			module->code_start = module->code_start ?: start;
			module->code_end = end;
		}
	}
}
