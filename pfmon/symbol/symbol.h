/* SPDX-License-Identifier: MIT */
/* Finds code in an ELF file, by name or by address. */
#ifndef PFMON_SYMBOL_SYMBOL_H
#define PFMON_SYMBOL_SYMBOL_H

#include <stdbool.h>
#include <stdint.h>

enum symbol_result {
	SYMBOL_FOUND,
	SYMBOL_UNKNOWN,
	SYMBOL_STRIPPED,
	SYMBOL_UNREADABLE,
	SYMBOL_AMBIGUOUS,
	SYMBOL_INDIRECT,
	SYMBOL_NOT_CODE,
	SYMBOL_BAD_ADDRESS,
	SYMBOL_NO_LIBELF,
};

/* An address is hexadecimal, as nm prints it, and no name begins with a digit. */
static inline bool symbol_is_address(const char *name)
{
	return *name >= '0' && *name <= '9';
}

static inline bool symbol_may_be_elsewhere(enum symbol_result result)
{
	return result == SYMBOL_UNKNOWN || result == SYMBOL_STRIPPED || result == SYMBOL_UNREADABLE;
}

/* Gives the code's offset in the file, which holds wherever that is loaded. */
enum symbol_result symbol_find(const char *path, const char *name, uint64_t *offset);

/* The cause and the fix, to follow the names of the symbol and the program. */
const char *symbol_explain(enum symbol_result result);

#endif /* PFMON_SYMBOL_SYMBOL_H */
