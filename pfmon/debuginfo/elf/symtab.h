/* SPDX-License-Identifier: MIT */
/* Symbols in order of address, one for each, since libdw searches its own linearly. */
#ifndef PFMON_DEBUGINFO_ELF_SYMTAB_H
#define PFMON_DEBUGINFO_ELF_SYMTAB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct symbol {
	uint64_t address;
	uint64_t size;
	const char *name; /* as the linker has it: see demangle() */
};

/* Of several names for one address, a later one here is the better. */
enum binding {
	BINDING_OBSOLETE, /* kept for programs that were linked long ago */
	BINDING_LOCAL,
	BINDING_EXPORTED,
};

struct symtab_entry {
	struct symbol symbol;
	/* If it has no size, it reaches to the next symbol, but not beyond this. */
	uint64_t limit;
	const char *module; /* of the kernel; or NULL */
	enum binding binding;
	bool is_function; /* by its own word, and with a size: no mere label, nor a resolver */
	uint32_t outer;	  /* the table's own: 1 + the index of an entry that encloses it */
};

struct symtab *symtab_new(void);
void symtab_free(struct symtab *symtab);

/* Copies the strings. */
void symtab_add(struct symtab *symtab, const struct symtab_entry *entry);

/* Must come between an addition and a look-up.  Either moves the entries. */
void symtab_sort(struct symtab *symtab);

const struct symtab_entry *symtab_entries(const struct symtab *symtab, size_t *nr);
const struct symtab_entry *symtab_find(const struct symtab *symtab, uint64_t address);

#endif /* PFMON_DEBUGINFO_ELF_SYMTAB_H */
