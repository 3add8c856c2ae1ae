// SPDX-License-Identifier: MIT
#include <glib.h>

#include "debuginfo/dwarf/die.h"
#include "debuginfo/signature/location.h"

struct location {
	const Dwarf_Op *ops;
	size_t nr_ops;
};

/* A range may be empty, when the first statement changes the parameter; libdw skips those. */
static bool find_location(Dwarf_Attribute *attribute, uint64_t address, struct location *found)
{
	Dwarf_Addr base, start, end;
	ptrdiff_t next = 0;
	Dwarf_Op *ops;

	while ((next = dwarf_getlocations(attribute, next, &base, &start, &end, &ops,
					  &found->nr_ops)) > 0) {
		found->ops = ops;
		if (start == address || (start < address && address < end))
			return found->nr_ops;
	}
	return false;
}

static bool is_frame_base_cfa(struct function_entry *entry)
{
	struct location base;
	Dwarf_Attribute attribute;

	return find_location(dwarf_attr(&entry->die, DW_AT_frame_base, &attribute), entry->address,
			     &base) &&
	       base.nr_ops == 1 && base.ops[0].atom == DW_OP_call_frame_cfa;
}

static bool add_register(const struct abi *abi, uint64_t number, uint64_t at, uint64_t size,
			 struct place *place)
{
	if (number < FETCH_NR_GENERAL && abi->general_arguments >> number & 1)
		place_add_register(place, FETCH_GENERAL, number, at, size);
	else if (number - abi->first_vector < FETCH_NR_VECTORS)
		place_add_register(place, FETCH_VECTOR, number - abi->first_vector, at, size);
	else
		return false;
	return true;
}

/* What is below the canonical frame address, the function has yet to put there. */
static bool add_piece(struct function_entry *entry, const Dwarf_Op *op, uint64_t at, uint64_t size,
		      struct place *place)
{
	if (op->atom >= DW_OP_reg0 && op->atom <= DW_OP_reg31)
		return add_register(entry->abi, op->atom - DW_OP_reg0, at, size, place);
	if (op->atom == DW_OP_regx)
		return add_register(entry->abi, op->number, at, size, place);
	if (op->atom != DW_OP_fbreg || (int64_t)op->number < 0 || !is_frame_base_cfa(entry))
		return false;
	place_add_stack(place, op->number, at, size);
	return true;
}

static void add_pieces(struct function_entry *entry, const struct location *location,
		       struct place *place)
{
	size_t first = 0;
	uint64_t at = 0;

	for (size_t i = 0; i < location->nr_ops; i++) {
		const Dwarf_Op *op = &location->ops[i];

		if (op->atom == DW_OP_bit_piece)
			break;
		if (op->atom != DW_OP_piece)
			continue;
		if (i == first + 1)
			add_piece(entry, op - 1, at, op->number, place);
		at += op->number;
		first = i + 1;
	}
}

static bool read_constant(const Dwarf_Op *op, uint64_t *constant)
{
	if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
		*constant = op->atom - DW_OP_lit0;
	else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
		*constant = op->number;
	else
		return false;
	return true;
}

static bool read_block(const Dwarf_Block *block, uint64_t *constant)
{
	if (block->length > sizeof(*constant))
		return false;
	memcpy(constant, block->data, block->length);
	return true;
}

static void read_const_value(Dwarf_Attribute *attribute, uint64_t size, struct place *place)
{
	Dwarf_Block block;

	if (size <= sizeof(place->constant) &&
	    (!dwarf_formudata(attribute, &place->constant) ||
	     (!dwarf_formblock(attribute, &block) && read_block(&block, &place->constant))))
		place->kind = PLACE_CONSTANT;
}

static void read_single(struct function_entry *entry, Dwarf_Attribute *attribute,
			const Dwarf_Op *op, uint64_t size, struct place *place)
{
	Dwarf_Block block;

	place->kind = PLACE_UNKNOWN;
	if (op->atom == DW_OP_implicit_value) {
		if (!dwarf_getlocation_implicit_value(attribute, op, &block) &&
		    read_block(&block, &place->constant))
			place->kind = PLACE_CONSTANT;
	} else if (op->atom == DW_OP_implicit_pointer || op->atom == DW_OP_GNU_implicit_pointer) {
		place->kind = PLACE_OPTIMISED_OUT;
	} else if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31) {
		if (!op->number &&
		    add_register(entry->abi, op->atom - DW_OP_breg0, 0, sizeof(uint64_t), place))
			place->kind = PLACE_INDIRECT;
	} else {
		add_piece(entry, op, 0, size, place);
	}
}

struct place location_at_entry(struct function_entry *entry, Dwarf_Die *parameter, uint64_t size)
{
	struct place place = { .kind = PLACE_OPTIMISED_OUT };
	struct location location;
	Dwarf_Attribute attribute;

	if (dwarf_attr(parameter, DW_AT_const_value, &attribute)) {
		read_const_value(&attribute, size, &place);
		return place;
	}
	if (!find_location(dwarf_attr(parameter, DW_AT_location, &attribute), entry->address,
			   &location))
		return place;
	if (location.nr_ops == 1)
		read_single(entry, &attribute, location.ops, size, &place);
	else if (location.nr_ops == 2 && location.ops[1].atom == DW_OP_stack_value &&
		 size <= sizeof(place.constant) && read_constant(location.ops, &place.constant))
		place.kind = PLACE_CONSTANT;
	else
		add_pieces(entry, &location, &place);
	return place;
}
