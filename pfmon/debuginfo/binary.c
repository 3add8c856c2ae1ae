// SPDX-License-Identifier: MIT
#include <errno.h>
#include <glib.h>

#include "debuginfo/binary.h"
#include "debuginfo/image.h"
#include "debuginfo/jit_map.h"

uint64_t binary_bias(const struct binary *binary, uint64_t start, uint64_t offset)
{
	if (binary->kind == BINARY_JIT || binary->kind == BINARY_KERNEL)
		return 0;
	/* Some kernels give the vDSO's address as its offset. */
	if (binary->kind == BINARY_VDSO)
		offset = 0;
	return start - (binary->image ? image_address(binary->image, offset) : offset);
}

static const struct symbol *find_in(const struct symtab *symtab, uint64_t address)
{
	const struct symtab_entry *entry = symtab_find(symtab, address);

	return entry ? &entry->symbol : NULL;
}

static const struct symbol *find_in_image(struct binary *binary, uint64_t address)
{
	const struct symtab *symtab;
	int err = image_functions(binary->image, &symtab);
	const struct symbol *symbol = find_in(symtab, address);

	if (!symbol && err && !binary->problem && binary->kind == BINARY_FILE)
		binary->problem = g_strdup(err == -ENODATA ?
						   "it is stripped, and no debug file was found" :
						   elf_file_explain(err));
	return symbol;
}

static const struct symbol *find_in_jit(struct binary *binary, uint64_t address)
{
	int err = jit_map_update(binary->jit_map);

	if (!err)
		g_clear_pointer(&binary->problem, g_free);
	else if (!binary->problem)
		binary->problem = g_strdup_printf(
			"the names of generated code come from /tmp/perf-%d.map: %s", binary->pid,
			err == -EPERM ? "it is not a plain file of the process's user" :
					g_strerror(-err));
	return jit_map_find(binary->jit_map, address);
}

const struct symbol *binary_function(struct binary *binary, uint64_t address)
{
	if (binary->image)
		return find_in_image(binary, address);
	if (binary->jit_map)
		return find_in_jit(binary, address);
	return binary->kallsyms ? find_in(binary->kallsyms, address) : NULL;
}

int binary_functions(struct binary *binary, const struct symtab **symtab)
{
	return binary->image ? image_functions(binary->image, symtab) : -ENOENT;
}

int binary_open(const struct binary *binary, struct elf_file *file)
{
	return binary->image ? image_open(binary->image, file) : -ENOENT;
}
