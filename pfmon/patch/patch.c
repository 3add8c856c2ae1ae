// SPDX-License-Identifier: MIT
/*
 * Nothing may branch into the bytes that a patch overwrites, and a loop that begins at the
 * entry must not pass for a call each time round.  So a stub takes over as much of the
 * function as it needs to hold all such branches, which then stay inside it.
 */
#include <elf.h>
#include <errno.h>

#include "patch/code.h"

#define MAX_DISPLACED 1024

static const char NO_CODE[] = "its symbol does not say where its code is";
static const char TOO_SHORT[] = "it is too short";
static const char UNKNOWN[] = "it has an instruction that Capstone does not know";
static const char IMMOVABLE[] = "it begins with an instruction that cannot be moved";
static const char EARLY_CALL[] = "a call returns into its first bytes";
static const char ENTERED[] = "other code jumps into its first bytes";
static const char LOOPS[] = "it loops back to its first bytes";

struct patcher {
	struct code code;
};

/* A site that is being worked out. */
struct trial {
	const struct code *code;
	const struct patch_section *section;
	struct patch_site *site;
	uint64_t function_end;
	uint64_t patch_end;
};

int patcher_new(const struct patch_module *module, struct patcher **patcher)
{
	bool is_x86 = module->machine == EM_X86_64;
	struct code code;
	int err;

	if (!is_x86 && module->machine != EM_AARCH64)
		return -ENOEXEC;
	err = code_open(&code, is_x86 ? &machine_x86_64 : &machine_arm64, module);
	if (err)
		return err;
	*patcher = g_new(struct patcher, 1);
	(*patcher)->code = code;
	return 0;
}

void patcher_free(struct patcher *patcher)
{
	if (patcher)
		code_close(&patcher->code);
	g_free(patcher);
}

/* Whether the walk is at a branch into the displaced code, and no tail call to the function. */
static bool stays_inside(const struct patch_site *site, const struct walk *walk)
{
	const struct instruction *insn = &walk->insn;

	if (insn->flow != FLOW_BRANCH && insn->flow != FLOW_JUMP)
		return false;
	if (insn->target == site->address && insn->flow == FLOW_JUMP && walk->has_popped)
		return false;
	return insn->target >= site->address && insn->target < site->end;
}

static bool falls_through(const struct instruction *insn)
{
	return insn->flow == FLOW_ON || insn->flow == FLOW_BRANCH;
}

/* Stops at the instruction that holds @address.  Returns false if it cannot get there. */
static bool walk_to(const struct code *code, struct walk *walk, uint64_t address)
{
	while (walk->next <= address)
		if (!code_step(code, walk))
			return false;
	return true;
}

/* The functions below return NULL, or the reason why the trial has failed. */

static const char *cover_padding(const struct trial *trial, struct walk *walk)
{
	if (walk->insn.flow == FLOW_CALL || falls_through(&walk->insn))
		return TOO_SHORT;
	while (walk->next < trial->patch_end)
		if (!code_step(trial->code, walk) || !walk->insn.is_padding)
			return TOO_SHORT;
	return NULL;
}

static const char *cover_patch(const struct trial *trial)
{
	struct walk walk = { .next = trial->site->address };

	while (walk.next < MIN(trial->patch_end, trial->function_end)) {
		if (walk.insn.flow == FLOW_CALL)
			return EARLY_CALL;
		if (!code_step(trial->code, &walk))
			return UNKNOWN;
		if (walk.insn.is_immovable)
			return IMMOVABLE;
	}
	trial->site->end = walk.next;
	if (walk.next > trial->function_end)
		return NO_CODE;
	return walk.next < trial->patch_end ? cover_padding(trial, &walk) : NULL;
}

/* In one pass, so it misses a branch into what a later one brings in. */
static const char *cover_branches(const struct trial *trial)
{
	struct patch_site *site = trial->site;
	struct walk walk = { .next = site->address };
	uint64_t from = site->end;
	struct reference found;

	while (trial->code->machine->search(trial->section, &from, trial->function_end, &found)) {
		if (found.kind != REFERENCE_NEAR && found.kind != REFERENCE_JUMP)
			continue;
		if (found.target < site->address || found.target >= site->end)
			continue;
		if (!walk_to(trial->code, &walk, found.source))
			return UNKNOWN;
		if (stays_inside(site, &walk))
			site->end = MAX(site->end, walk.next);
	}
	return NULL;
}

/* A call would return to the old copy of the loop, and a jump table lead there. */
static const char *cover_loops(const struct trial *trial)
{
	struct patch_site *site = trial->site;
	struct walk walk = { .next = site->address };
	uint64_t least = site->end, before;
	const char *reason;

	do {
		before = site->end;
		reason = cover_branches(trial);
		if (reason)
			return reason;
		if (site->end - site->address > MAX_DISPLACED)
			return LOOPS;
	} while (site->end != before);

	while (site->end != least && walk.next < site->end)
		if (!code_step(trial->code, &walk) || walk.insn.is_immovable ||
		    walk.insn.flow == FLOW_CALL || walk.insn.flow == FLOW_COMPUTED)
			return LOOPS;
	return NULL;
}

/* Whether a near jump in [from, to), outside the function, leads past the site's start. */
static bool neighbour_enters(const struct trial *trial, uint64_t from, uint64_t to, uint64_t end)
{
	const struct code *code = trial->code;
	struct reference found;

	while (code->machine->search(trial->section, &from, to, &found)) {
		struct walk walk = {};

		if (found.kind != REFERENCE_NEAR || found.target <= trial->site->address ||
		    found.target >= end)
			continue;
		walk.next = code_start_before(code, found.source);
		if (!walk_to(code, &walk, found.source) ||
		    (walk.insn.has_target && walk.insn.target == found.target))
			return true;
	}
	return false;
}

/* A mark in the middle of an instruction is a number that happens to look like an address. */
static bool is_entered(const struct trial *trial)
{
	const struct patch_site *site = trial->site;
	struct walk walk = { .next = site->address };

	while (code_step(trial->code, &walk) && walk.next < site->end)
		if (code_is_marked(trial->code, walk.next, walk.next + 1, MARK_ENTERED))
			return true;
	return code_is_marked(trial->code, site->end, trial->patch_end, MARK_ENTERED);
}

static const char *check_ways_in(const struct trial *trial)
{
	const struct patch_section *section = trial->section;
	const struct patch_site *site = trial->site;
	uint64_t end = MAX(site->end, trial->patch_end), reach = trial->code->machine->near_reach;
	uint64_t low = site->function - MIN(reach, site->function - section->address);
	uint64_t high = MIN(end + reach, section->address + section->size);

	if (code_is_marked(trial->code, site->address, site->address + 1, MARK_RESTARTED))
		return LOOPS;
	if (is_entered(trial) || neighbour_enters(trial, low, site->function, end) ||
	    neighbour_enters(trial, trial->function_end, high, end))
		return ENTERED;
	return NULL;
}

/* A branch into the middle of an instruction has nowhere to go in the stub. */
static const char *check_boundaries(const struct trial *trial)
{
	const struct patch_site *site = trial->site;
	bool starts[MAX_DISPLACED] = {}, is_target[MAX_DISPLACED] = {};
	struct walk walk = { .next = site->address };

	while (walk.next < site->end && code_step(trial->code, &walk)) {
		starts[walk.insn.address - site->address] = true;
		if (stays_inside(site, &walk))
			is_target[walk.insn.target - site->address] = true;
	}
	for (size_t i = 0; i < site->end - site->address; i++)
		if (is_target[i] && !starts[i])
			return IMMOVABLE;
	return NULL;
}

static const char *try_method(struct trial *trial, enum patch_method method)
{
	const struct machine *machine = trial->code->machine;
	const char *refusal;

	trial->site->method = method;
	trial->patch_end = trial->site->address +
			   (method == PATCH_JUMP ? machine->jump_size : machine->trap_size);
	refusal = cover_patch(trial) ?: cover_loops(trial);
	return refusal ?: check_ways_in(trial) ?: check_boundaries(trial);
}

int patch_choose(struct patcher *patcher, const struct patch_symbol *function,
		 enum patch_method method, struct patch_site *site)
{
	const struct code *code = &patcher->code;
	const struct code_section *section = code_section_at(code, function->address);
	struct trial trial = { code, NULL, site, function->address + function->size, 0 };
	const char *reason;

	*site = (struct patch_site){ .function = function->address, .reason = NO_CODE };
	if (!section || !section->loaded.is_code || !function->size ||
	    function->size > section->loaded.address + section->loaded.size - function->address)
		return -EINVAL;
	trial.section = &section->loaded;
	site->address = function->address +
			code->machine->landing_size(code_bytes_at(code, function->address),
						    function->size);

	site->reason = method == PATCH_JUMP ? try_method(&trial, PATCH_JUMP) : NULL;
	if (method == PATCH_JUMP && !site->reason)
		return 0;
	reason = try_method(&trial, PATCH_TRAP);
	if (!reason)
		return 0;
	site->reason = reason;
	return -EINVAL;
}

int patch_entry(struct patcher *patcher, const struct patch_site *site, uint64_t stub,
		uint8_t bytes[PATCH_MAX_ENTRY])
{
	const struct machine *machine = patcher->code.machine;
	g_autoptr(GByteArray) entry = g_byte_array_new();

	if (site->method == PATCH_TRAP)
		g_byte_array_append(entry, machine->trap, machine->trap_size);
	else if (!machine->jump(entry, site->address, stub))
		return -ERANGE;
	memcpy(bytes, entry->data, entry->len);
	return entry->len;
}

static void revert_landing(const struct code *code, const struct patch_site *site, bool again,
			   GByteArray *stub)
{
	if (code->machine->revert_landing)
		code->machine->revert_landing(code_bytes_at(code, site->function), again, stub);
}

void patch_append_prelude(struct patcher *patcher, const struct patch_site *site, GByteArray *code)
{
	revert_landing(&patcher->code, site, false, code);
}

/* Reads and fills @moved_to, which has the offset in @stub of each displaced instruction. */
static bool move_displaced(const struct code *code, const struct patch_site *site, uint64_t base,
			   GByteArray *stub, unsigned int *moved_to)
{
	struct walk walk = { .next = site->address };
	bool reaches = true;

	revert_landing(code, site, true, stub);
	while (walk.next < site->end && code_step(code, &walk)) {
		uint64_t target = walk.insn.target;

		moved_to[walk.insn.address - site->address] = stub->len;
		if (stays_inside(site, &walk))
			target = base + moved_to[target - site->address];
		reaches &= code->machine->move(stub, base, &walk.insn, target);
	}
	if (falls_through(&walk.insn))
		reaches &= code->machine->jump(stub, base, site->end);
	return reaches;
}

int patch_append_resume(struct patcher *patcher, const struct patch_site *site, uint64_t base,
			GByteArray *code)
{
	unsigned int moved_to[MAX_DISPLACED] = {};
	unsigned int start = code->len;

	/* The first pass only learns where forward branches go. */
	move_displaced(&patcher->code, site, base, code, moved_to);
	g_byte_array_set_size(code, start);
	if (move_displaced(&patcher->code, site, base, code, moved_to))
		return 0;
	g_byte_array_set_size(code, start);
	return -ERANGE;
}
