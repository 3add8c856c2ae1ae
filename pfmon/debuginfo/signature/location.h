/* SPDX-License-Identifier: MIT */
/* Where the compiler says that a parameter is, in a function that need not follow the ABI. */
#ifndef PFMON_DEBUGINFO_SIGNATURE_LOCATION_H
#define PFMON_DEBUGINFO_SIGNATURE_LOCATION_H

#include "debuginfo/signature/abi.h"

struct function_entry {
	const struct abi *abi;
	Dwarf_Die die;
	uint64_t address;
};

/* @size is that of the parameter's type. */
struct place location_at_entry(struct function_entry *entry, Dwarf_Die *parameter, uint64_t size);

#endif /* PFMON_DEBUGINFO_SIGNATURE_LOCATION_H */
