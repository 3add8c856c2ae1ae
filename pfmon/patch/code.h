/* SPDX-License-Identifier: MIT */
/* A module's code: its instructions, and the ways that lead into them. */
#ifndef PFMON_PATCH_CODE_H
#define PFMON_PATCH_CODE_H

#include "patch/machine.h"

/* A search sets these, so it may set one too many. */
enum mark {
	MARK_ENTERED = 1 << 0,	 /* by other means than a direct branch in its own function */
	MARK_RESTARTED = 1 << 1, /* by its own function's jump table, or from a cold part */
	MARK_TABLE = 1 << 2,	 /* a jump table may begin here */
};

struct code_section {
	struct patch_section loaded;
	uint8_t *marks; /* for each byte */
};

struct code {
	const struct machine *machine;
	size_t decoder;
	struct code_section *sections;
	size_t nr_sections;
	struct patch_symbol *functions; /* in order of address */
	size_t nr_functions;
};

/* Decodes one instruction after another.  Set @next, and clear the rest. */
struct walk {
	uint64_t next;
	struct instruction insn;
	bool has_popped; /* since the last branch before @insn */
};

int code_open(struct code *code, const struct machine *machine, const struct patch_module *module);
void code_close(struct code *code);

/* These return NULL outside the module. */
const struct code_section *code_section_at(const struct code *code, uint64_t address);
const uint8_t *code_bytes_at(const struct code *code, uint64_t address);

/* Where decoding must start, to be in step at @address. */
uint64_t code_start_before(const struct code *code, uint64_t address);

/* Returns false, and stays, if it cannot decode the next instruction. */
bool code_step(const struct code *code, struct walk *walk);

/* Whether any of [from, to), which is in one section, has @mark. */
bool code_is_marked(const struct code *code, uint64_t from, uint64_t to, enum mark mark);

#endif /* PFMON_PATCH_CODE_H */
