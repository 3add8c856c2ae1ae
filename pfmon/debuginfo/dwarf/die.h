/* SPDX-License-Identifier: MIT */
/* Attributes of DWARF's entries.  All see through DW_AT_abstract_origin and DW_AT_specification. */
#ifndef PFMON_DEBUGINFO_DWARF_DIE_H
#define PFMON_DEBUGINFO_DWARF_DIE_H

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>

#define DIE_MAX_LINKS 16

#define die_for_each_child(child, parent)                        \
	for (int is_past = dwarf_child(parent, child); !is_past; \
	     is_past = dwarf_siblingof(child, child))

static inline bool die_flag(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	bool flag;

	return !dwarf_formflag(dwarf_attr_integrate(die, name, &attribute), &flag) && flag;
}

static inline uint64_t die_number(Dwarf_Die *die, unsigned int name, uint64_t otherwise)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number;

	return dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &number) ? otherwise :
										       number;
}

/* @target may be @die. */
static inline bool die_follow(Dwarf_Die *die, unsigned int name, Dwarf_Die *target)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr_integrate(die, name, &attribute), target);
}

/* The end of a chain of such links, which is @die if it has none. */
static inline Dwarf_Die die_last(Dwarf_Die die, unsigned int name)
{
	for (int i = 0; i < DIE_MAX_LINKS && die_follow(&die, name, &die); i++)
		continue;
	return die;
}

/* With -gsplit-dwarf, @unit has only the lines, and the rest is in a .dwo file. */
static inline Dwarf_Die die_unit_contents(Dwarf_Die *unit)
{
	Dwarf_Die split;
	uint8_t type;

	if (dwarf_cu_info(unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL))
		return *unit;
	return type == DW_UT_skeleton && split.addr ? split : *unit;
}

static inline bool die_is_class(Dwarf_Die *die)
{
	int tag = dwarf_tag(die);

	return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

#endif /* PFMON_DEBUGINFO_DWARF_DIE_H */
