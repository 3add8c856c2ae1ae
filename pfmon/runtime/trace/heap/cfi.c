// SPDX-License-Identifier: MIT
#include <dwarf.h>
#include <stdbool.h>
#include <string.h>

#include "runtime/trace/heap/cfi.h"

#ifdef __x86_64__
enum {
	COLUMN_FP = 6,
	COLUMN_SP = 7,
	COLUMN_PC = 16
};
#else
enum {
	COLUMN_FP = 29,
	COLUMN_PC = 30,
	COLUMN_SP = 31
};
#endif

#define WORD	       ((int64_t)sizeof(uintptr_t))
#define MAX_REMEMBERED 8

/* What a register has in place of an offset from the CFA. */
enum {
	UNCHANGED,
	UNDEFINED,
	ELSEWHERE,
	AT_FP
};

struct row {
	uint64_t base; /* a column */
	int64_t cfa, pc, fp;
	bool is_indirect;
};

struct machine {
	const uint8_t *at;
	uintptr_t address;
	uint64_t code_unit;
	int64_t data_unit;
	uint8_t encoding; /* of addresses */
	bool has_data, is_signal;
	struct row row, initial, remembered[MAX_REMEMBERED];
	unsigned int nr_remembered;
};

/* .eh_frame_hdr, as every linker writes it.  Offsets are from its beginning. */
struct table {
	uint8_t version, pointer_encoding, count_encoding, entry_encoding;
	int32_t pointer;
	uint32_t nr_entries;
	struct {
		int32_t function, description;
	} entries[];
};

static uint64_t take(struct machine *machine, size_t size)
{
	uint64_t value = 0;

	for (size_t i = 0; i < size; i++)
		value |= (uint64_t)*machine->at++ << 8 * i;
	return value;
}

static uint64_t take_leb(struct machine *machine, bool is_signed)
{
	unsigned int shift = 0;
	uint64_t value = 0, byte;

	do {
		byte = *machine->at++;
		value |= (byte & 0x7f) << shift;
		shift += 7;
	} while (byte & 0x80 && shift < 64);
	return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
}

static uint64_t take_unsigned(struct machine *machine)
{
	return take_leb(machine, false);
}

static int64_t take_signed(struct machine *machine)
{
	return take_leb(machine, true);
}

static uint64_t take_encoded(struct machine *machine, uint8_t encoding)
{
	switch (encoding & 7) {
	case DW_EH_PE_uleb128:
		return take_unsigned(machine);
	case DW_EH_PE_udata2:
		return take(machine, 2);
	case DW_EH_PE_udata4:
		return take(machine, 4);
	default:
		return take(machine, 8);
	}
}

/* Returns where the block that follows ends. */
static const uint8_t *take_block(struct machine *machine)
{
	uint64_t size = take_unsigned(machine);

	return machine->at + size;
}

static void set_rule(struct machine *machine, uint64_t column, int64_t rule)
{
	if (column == COLUMN_PC)
		machine->row.pc = rule;
	else if (column == COLUMN_FP)
		machine->row.fp = rule;
}

static void restore_rule(struct machine *machine, uint64_t column)
{
	set_rule(machine, column, column == COLUMN_PC ? machine->initial.pc : machine->initial.fp);
}

/* The only expressions that are understood are those of a frame that GCC has realigned. */
static void take_cfa_expression(struct machine *machine)
{
	const uint8_t *end = take_block(machine);

	machine->row.base = *machine->at++ - DW_OP_breg0;
	machine->row.cfa = take_signed(machine);
	machine->row.is_indirect = true;
	if (machine->at + 1 != end || *machine->at != DW_OP_deref)
		machine->row.base = UINT64_MAX;
	machine->at = end;
}

static int64_t take_expression(struct machine *machine)
{
	const uint8_t *end = take_block(machine), *start = machine->at;

	machine->at = end;
	return end - start == 2 && start[0] == DW_OP_breg0 + COLUMN_FP && !start[1] ? AT_FP :
										      ELSEWHERE;
}

static int64_t take_rule(struct machine *machine, uint8_t operation)
{
	switch (operation) {
	case DW_CFA_offset_extended:
		return (int64_t)take_unsigned(machine) * machine->data_unit;
	case DW_CFA_offset_extended_sf:
		return take_signed(machine) * machine->data_unit;
	case DW_CFA_undefined:
		return UNDEFINED;
	case DW_CFA_same_value:
		return UNCHANGED;
	case DW_CFA_expression:
		return take_expression(machine);
	case DW_CFA_val_expression:
		machine->at = take_block(machine);
		return ELSEWHERE;
	default:
		take_unsigned(machine);
		return ELSEWHERE;
	}
}

static bool execute_extended(struct machine *machine, uint8_t operation)
{
	struct row *row = &machine->row;
	uint64_t column;

	switch (operation) {
	case DW_CFA_advance_loc1 ... DW_CFA_advance_loc4:
		machine->address += take(machine, 1 << (operation - DW_CFA_advance_loc1)) *
				    machine->code_unit;
		return true;
	case DW_CFA_def_cfa:
	case DW_CFA_def_cfa_register:
		row->base = take_unsigned(machine);
		row->is_indirect = false;
		if (operation == DW_CFA_def_cfa)
			row->cfa = take_unsigned(machine);
		return true;
	case DW_CFA_def_cfa_offset:
		row->cfa = take_unsigned(machine);
		return true;
	case DW_CFA_def_cfa_expression:
		take_cfa_expression(machine);
		return true;
	case DW_CFA_restore_extended:
		restore_rule(machine, take_unsigned(machine));
		return true;
	case DW_CFA_offset_extended:
	case DW_CFA_offset_extended_sf:
	case DW_CFA_undefined:
	case DW_CFA_same_value:
	case DW_CFA_register:
	case DW_CFA_expression:
	case DW_CFA_val_offset ... DW_CFA_val_expression:
		column = take_unsigned(machine);
		set_rule(machine, column, take_rule(machine, operation));
		return true;
	case DW_CFA_remember_state:
		if (machine->nr_remembered == MAX_REMEMBERED)
			return false;
		machine->remembered[machine->nr_remembered++] = *row;
		return true;
	case DW_CFA_restore_state:
		if (!machine->nr_remembered)
			return false;
		*row = machine->remembered[--machine->nr_remembered];
		return true;
	case DW_CFA_GNU_args_size:
		take_unsigned(machine);
		return true;
	default:
		/* The second says whether the return address is signed, which is always undone. */
		return operation == DW_CFA_nop || operation == DW_CFA_AARCH64_negate_ra_state;
	}
}

static bool execute(struct machine *machine, const uint8_t *end, uintptr_t instruction)
{
	while (machine->at < end && machine->address <= instruction) {
		uint8_t byte = *machine->at++, operand = byte & 0x3f;

		if (byte - operand == DW_CFA_advance_loc)
			machine->address += operand * machine->code_unit;
		else if (byte - operand == DW_CFA_offset)
			set_rule(machine, operand, take_rule(machine, DW_CFA_offset_extended));
		else if (byte - operand == DW_CFA_restore)
			restore_rule(machine, operand);
		else if (!execute_extended(machine, byte))
			return false;
	}
	return true;
}

static void take_augmentation(struct machine *machine, const char *letters)
{
	const uint8_t *end = take_block(machine);

	for (; *letters; letters++)
		if (*letters == 'R')
			machine->encoding = take(machine, 1);
		else if (*letters == 'P')
			take_encoded(machine, take(machine, 1));
		else if (*letters == 'L')
			take(machine, 1);
		else if (*letters == 'S')
			machine->is_signal = true;
	machine->at = end;
}

/* Moves to the fields of an entry, after its length and its id.  Returns its end. */
static const uint8_t *enter(struct machine *machine, const uint8_t *entry, uint64_t *id)
{
	uint64_t length;

	machine->at = entry;
	length = take(machine, 4);
	*id = take(machine, 4);
	return entry + 4 + length;
}

static bool execute_common(struct machine *machine, const uint8_t *entry)
{
	uint64_t id;
	const uint8_t *end = enter(machine, entry, &id);
	uint8_t version = take(machine, 1);
	const char *letters = (const char *)machine->at;

	if (id || (version != 1 && version != 3) || (*letters && *letters != 'z'))
		return false;
	while (take(machine, 1))
		;
	machine->code_unit = take_unsigned(machine);
	machine->data_unit = take_signed(machine);
	if (take_unsigned(machine) != COLUMN_PC)
		return false;
	machine->has_data = *letters;
	if (machine->has_data)
		take_augmentation(machine, letters);
	return execute(machine, end, UINTPTR_MAX);
}

static bool execute_function(struct machine *machine, const uint8_t *entry, uintptr_t instruction)
{
	uint64_t to_common;
	const uint8_t *end = enter(machine, entry, &to_common), *fields = machine->at;

	if (!execute_common(machine, entry + 4 - to_common))
		return false;
	machine->initial = machine->row;
	machine->at = fields;
	take_encoded(machine, machine->encoding);
	if (instruction - machine->address >= take_encoded(machine, machine->encoding))
		return false;
	if (machine->has_data)
		machine->at = take_block(machine);
	return execute(machine, end, instruction);
}

/* The entry of the last function that begins at or before @instruction, or NULL. */
static const uint8_t *search(const struct table *table, uintptr_t instruction, uintptr_t *function)
{
	int64_t wanted = instruction - (uintptr_t)table;
	size_t low = 0, high;

	if (!table || table->version != 1 || (table->pointer_encoding & 7) != DW_EH_PE_udata4 ||
	    table->count_encoding != DW_EH_PE_udata4 ||
	    table->entry_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4))
		return NULL;
	for (high = table->nr_entries; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (table->entries[middle].function <= wanted)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return NULL;
	*function = (uintptr_t)table + table->entries[low - 1].function;
	return (const uint8_t *)table + table->entries[low - 1].description;
}

static union step summarize(const struct row *row)
{
	union step step = { .cfa = row->cfa / WORD, .pc = row->pc / WORD, .fp = row->fp / WORD };

	if (row->pc == UNDEFINED)
		step.kind = STEP_OUTERMOST;
	else if (step.cfa * WORD != row->cfa || step.pc * WORD != row->pc || step.pc >= 0)
		step.kind = STEP_UNKNOWN;
	else if (row->is_indirect)
		step.kind = row->base == COLUMN_FP && row->fp == AT_FP ? STEP_REALIGNED :
									 STEP_UNKNOWN;
	else if (step.fp * WORD == row->fp && (row->base == COLUMN_SP || row->base == COLUMN_FP))
		step.kind = row->base == COLUMN_SP ? STEP_FROM_SP : STEP_FROM_FP;
	return step;
}

union step cfi_step(const void *table, uintptr_t instruction)
{
	struct machine machine = { 0 };
	const uint8_t *entry = search(table, instruction, &machine.address);

	if (!entry || !execute_function(&machine, entry, instruction))
		return (union step){ .kind = STEP_UNKNOWN };
	return machine.is_signal ? (union step){ .kind = STEP_SIGNAL } : summarize(&machine.row);
}
