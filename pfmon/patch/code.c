// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/compare.h"
#include "base/search.h"
#include "patch/code.h"

struct table {
	uint64_t address;
	const struct patch_symbol *user;
};

const struct code_section *code_section_at(const struct code *code, uint64_t address)
{
	for (size_t i = 0; i < code->nr_sections; i++)
		if (address - code->sections[i].loaded.address < code->sections[i].loaded.size)
			return &code->sections[i];
	return NULL;
}

const uint8_t *code_bytes_at(const struct code *code, uint64_t address)
{
	const struct code_section *section = code_section_at(code, address);

	return section ? section->loaded.bytes + (address - section->loaded.address) : NULL;
}

/* The last function that begins at or before @address, or NULL. */
static const struct patch_symbol *function_before(const struct code *code, uint64_t address)
{
	size_t nr = COUNT_LEADING(function, code->functions, code->nr_functions,
				  function->address <= address);

	return nr ? &code->functions[nr - 1] : NULL;
}

uint64_t code_start_before(const struct code *code, uint64_t address)
{
	const struct patch_symbol *function = function_before(code, address);

	return MAX(function ? function->address : 0,
		   code_section_at(code, address)->loaded.address);
}

bool code_step(const struct code *code, struct walk *walk)
{
	const struct code_section *section = code_section_at(code, walk->next);
	struct instruction insn = { .address = walk->next };
	uint64_t offset;

	if (!section)
		return false;
	offset = insn.address - section->loaded.address;
	insn.bytes = section->loaded.bytes + offset;
	if (!code->machine->decode(code->decoder, &insn, section->loaded.size - offset))
		return false;
	walk->has_popped = walk->insn.flow == FLOW_ON && (walk->has_popped || walk->insn.pops);
	walk->insn = insn;
	walk->next += insn.size;
	return true;
}

bool code_is_marked(const struct code *code, uint64_t from, uint64_t to, enum mark mark)
{
	const struct code_section *section = code_section_at(code, from);

	for (uint64_t address = from; address < to; address++)
		if (section->marks[address - section->loaded.address] & mark)
			return true;
	return false;
}

/* Returns whether @address is in code. */
static bool mark_code(struct code *code, uint64_t address, unsigned int marks)
{
	const struct code_section *section = code_section_at(code, address);

	if (!section || !section->loaded.is_code)
		return false;
	section->marks[address - section->loaded.address] |= marks;
	return true;
}

static bool holds(const struct patch_symbol *function, uint64_t address)
{
	return function && address - function->address < function->size;
}

static void note_table(struct code *code, GArray *tables, struct table table)
{
	const struct code_section *section = code_section_at(code, table.address);

	if (!section || table.address % 4 ||
	    code_is_marked(code, table.address, table.address + 1, MARK_TABLE))
		return;
	section->marks[table.address - section->loaded.address] |= MARK_TABLE;
	g_array_append_val(tables, table);
}

static void note_reference(struct code *code, GArray *tables, const struct reference *reference)
{
	const struct patch_symbol *from = function_before(code, reference->source);
	uint64_t target = reference->target;
	bool is_within;

	if (!holds(from, reference->source))
		from = NULL;
	is_within = holds(from, target);

	switch (reference->kind) {
	case REFERENCE_JUMP:
		if (!is_within)
			mark_code(code, target,
				  MARK_ENTERED | (from && from->is_part ? MARK_RESTARTED : 0));
		break;
	case REFERENCE_CONSTANT:
		if (is_within)
			mark_code(code, target, MARK_ENTERED);
		break;
	case REFERENCE_ADDRESS:
		note_table(code, tables, (struct table){ target, from });
		mark_code(code, target, MARK_ENTERED);
		break;
	default:
		mark_code(code, target, MARK_ENTERED);
	}
}

/* Near jumps are left to whoever cares about one, since only decoding can confirm it. */
static void search_code(struct code *code, const struct patch_section *section, GArray *tables)
{
	uint64_t from = section->address;
	struct reference reference;

	while (code->machine->search(section, &from, section->address + section->size, &reference))
		if (reference.kind != REFERENCE_NEAR && code_section_at(code, reference.target))
			note_reference(code, tables, &reference);
}

/* Finds tables of addresses: as they stand, or as the addends of their relocations. */
static void search_data(struct code *code, const struct patch_section *section)
{
	for (uint64_t at = -section->address % 8; at + 8 <= section->size; at += 8) {
		uint64_t high = load_le32(section->bytes + at + 4);

		mark_code(code, high << 32 | load_le32(section->bytes + at), MARK_ENTERED);
	}
}

/* Its entries are distances from its start.  It ends where one is not, or another begins. */
static void follow_table(struct code *code, const struct table *table)
{
	const struct code_section *section = code_section_at(code, table->address);
	uint64_t first = table->address - section->loaded.address;

	for (uint64_t at = first; at + 4 <= section->loaded.size; at += 4) {
		uint64_t target = table->address + (int32_t)load_le32(section->loaded.bytes + at);

		if (at != first && (section->marks[at] & MARK_TABLE))
			return;
		if (!mark_code(code, target,
			       MARK_ENTERED | (holds(table->user, target) ? MARK_RESTARTED : 0)))
			return;
	}
}

static void mark_ways_in(struct code *code)
{
	g_autoptr(GArray) tables = g_array_new(false, false, sizeof(struct table));

	for (size_t i = 0; i < code->nr_sections; i++) {
		if (code->sections[i].loaded.is_code)
			search_code(code, &code->sections[i].loaded, tables);
		else
			search_data(code, &code->sections[i].loaded);
	}
	for (unsigned int i = 0; i < tables->len; i++)
		follow_table(code, &g_array_index(tables, struct table, i));
}

/* Of aliases, the longest comes last, where function_before() finds it. */
static int compare_functions(const void *a, const void *b)
{
	const struct patch_symbol *first = a, *second = b;

	if (first->address != second->address)
		return first->address < second->address ? -1 : 1;
	return COMPARE(first->size, second->size);
}

int code_open(struct code *code, const struct machine *machine, const struct patch_module *module)
{
	int err;

	*code = (struct code){ .machine = machine, .nr_functions = module->nr_functions };
	err = machine->open ? machine->open(&code->decoder) : 0;
	if (err)
		return err;

	code->sections = g_new0(struct code_section, module->nr_sections);
	for (size_t i = 0; i < module->nr_sections; i++) {
		const struct patch_section *loaded = &module->sections[i];

		if (loaded->bytes && loaded->address + loaded->size > loaded->address)
			code->sections[code->nr_sections++] =
				(struct code_section){ *loaded, g_malloc0(loaded->size) };
	}
	code->functions = g_memdup2(module->functions,
				    module->nr_functions * sizeof(*module->functions));
	if (code->functions)
		qsort(code->functions, code->nr_functions, sizeof(*code->functions),
		      compare_functions);
	for (size_t i = 0; i < module->nr_functions; i++)
		mark_code(code, module->functions[i].address, MARK_ENTERED);
	mark_ways_in(code);
	return 0;
}

void code_close(struct code *code)
{
	for (size_t i = 0; i < code->nr_sections; i++)
		g_free(code->sections[i].marks);
	g_free(code->sections);
	g_free(code->functions);
	if (code->machine->close)
		code->machine->close(code->decoder);
}
