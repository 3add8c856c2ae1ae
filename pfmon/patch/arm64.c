// SPDX-License-Identifier: MIT
/*
 * Only a few encodings depend on their address, and masks tell them from the rest.  Capstone 4
 * would refuse whatever is newer than Armv8.0: atomics, pointer authentication, BTI and SVE.
 */
#include "patch/machine.h"

#define B	0x14000000
#define BL	0x94000000
#define BR	0xd61f0000
#define BLR	0xd63f0000
#define ADR	0x10000000
#define ADRP	0x90000000
#define ADD_IMM 0x91000000
#define BTI	0xd503241f
#define PACIASP 0xd503233f
#define PACIBSP 0xd503237f

#define BIT(n) (1U << (n))

#define PAC_TO_AUT   BIT(7)
#define LOAD_IS_SIMD BIT(26)

#define X16 16
#define LR  30
#define XZR 31

#define PUSH_X16 0xf81f0ff0 /* str x16, [sp, #-16]! */
#define POP_X16	 0xf84107f0 /* ldr x16, [sp], #16 */

enum form {
	FORM_OTHER,
	FORM_B,
	FORM_BL,
	FORM_B_COND,
	FORM_CBZ, /* and cbnz */
	FORM_TBZ, /* and tbnz */
	FORM_ADR,
	FORM_ADRP,
	FORM_LITERAL,
	FORM_BR,
	FORM_BLR,
	FORM_RET,
};

static const struct encoding {
	uint32_t mask, value;
	enum flow flow;
	uint8_t shift, width; /* of its distance, in instructions */
} encodings[] = {
	[FORM_B] = { 0xfc000000, B, FLOW_JUMP, 0, 26 },
	[FORM_BL] = { 0xfc000000, BL, FLOW_CALL, 0, 26 },
	[FORM_B_COND] = { 0xff000000, 0x54000000, FLOW_BRANCH, 5, 19 },
	[FORM_CBZ] = { 0x7e000000, 0x34000000, FLOW_BRANCH, 5, 19 },
	[FORM_TBZ] = { 0x7e000000, 0x36000000, FLOW_BRANCH, 5, 14 },
	[FORM_ADR] = { 0x9f000000, ADR, FLOW_ON, 5, 19 },
	[FORM_ADRP] = { 0x9f000000, ADRP, FLOW_ON, 5, 19 },
	[FORM_LITERAL] = { 0x3b000000, 0x18000000, FLOW_ON, 5, 19 },
	/* These include the forms that authenticate. */
	[FORM_BR] = { 0xfefff000, BR, FLOW_COMPUTED, 0, 0 },
	[FORM_BLR] = { 0xfefff000, BLR, FLOW_CALL, 0, 0 },
	[FORM_RET] = { 0xfffff000, 0xd65f0000, FLOW_RETURN, 0, 0 },
};

static enum form form_of(uint32_t word)
{
	for (enum form form = FORM_B; form <= FORM_RET; form++)
		if ((word & encodings[form].mask) == encodings[form].value)
			return form;
	return FORM_OTHER;
}

static int64_t sign_extend(uint64_t value, unsigned int width)
{
	return (int64_t)(value << (64 - width)) >> (64 - width);
}

static uint64_t page_of(uint64_t address)
{
	return address & ~0xfffULL;
}

static uint64_t target_of(uint32_t word, enum form form, uint64_t address)
{
	int64_t distance = sign_extend(word >> encodings[form].shift, encodings[form].width) * 4;

	if (form == FORM_ADR || form == FORM_ADRP)
		distance += (word >> 29) & 3;
	return form == FORM_ADRP ? page_of(address) + distance * 4096 : address + distance;
}

static bool pops(uint32_t word)
{
	return (word & 0x3bc003e0) == 0x28c003e0 || /* ldp ..., [sp], #n */
	       (word & 0x3b600fe0) == 0x384007e0 || /* ldr ..., [sp], #n */
	       (word & 0xff8003ff) == 0x910003ff;   /* add sp, sp, #n */
}

static bool is_plain_call(uint32_t word)
{
	return (word & 0xfffffc1f) == BLR && ((word >> 5) & 31) != LR;
}

static bool arm64_decode(size_t decoder, struct instruction *insn, size_t room)
{
	enum form form;
	uint32_t word;

	if (room < 4 || insn->address % 4)
		return false;
	word = load_le32(insn->bytes);
	form = form_of(word);
	insn->size = 4;
	insn->flow = encodings[form].flow;
	insn->pops = pops(word);
	insn->is_immovable = form == FORM_BLR && !is_plain_call(word);
	insn->has_target = encodings[form].width;
	if (insn->has_target)
		insn->target = target_of(word, form, insn->address);
	/* Both b.al and b.nv are always taken. */
	if (form == FORM_B_COND && (word & 0xe) == 0xe)
		insn->flow = FLOW_JUMP;
	return true;
}

static bool arm64_search(const struct patch_section *section, uint64_t *from, uint64_t to,
			 struct reference *found)
{
	for (uint64_t address = (*from + 3) & ~3ULL; address + 4 <= to; address += 4) {
		uint32_t word = load_le32(section->bytes + (address - section->address));
		enum form form = form_of(word);

		if (form < FORM_B || form > FORM_ADR)
			continue;
		found->kind = form == FORM_ADR ? REFERENCE_ADDRESS :
			      form == FORM_BL  ? REFERENCE_CALL :
						 REFERENCE_JUMP;
		found->source = address;
		found->target = target_of(word, form, address);
		*from = address + 4;
		return true;
	}
	return false;
}

static bool signs_return(uint32_t word)
{
	return word == PACIASP || word == PACIBSP;
}

static unsigned int arm64_landing_size(const uint8_t *bytes, size_t size)
{
	uint32_t word = size >= 4 ? load_le32(bytes) : 0;

	return (word & 0xffffff3f) == BTI || signs_return(word) ? 4 : 0;
}

/* The hook reads and replaces the return address, so it must not find it signed. */
static void arm64_revert_landing(const uint8_t *bytes, bool again, GByteArray *code)
{
	uint32_t word = load_le32(bytes);

	if (signs_return(word))
		append_le32(code, again ? word : word | PAC_TO_AUT);
}

static bool arm64_jump(GByteArray *code, uint64_t base, uint64_t target)
{
	int64_t distance = target - (base + code->len);

	append_le32(code, B | ((distance / 4) & (BIT(26) - 1)));
	return distance == sign_extend(distance, 28) && distance % 4 == 0;
}

static bool load_address(GByteArray *code, uint64_t base, unsigned int reg, uint64_t address)
{
	int64_t pages = (int64_t)(page_of(address) - page_of(base + code->len)) / 4096;

	append_le32(code, ADRP | (pages & 3) << 29 | ((pages >> 2) & (BIT(19) - 1)) << 5 | reg);
	append_le32(code, ADD_IMM | (address & 0xfff) << 10 | reg << 5 | reg);
	return pages == sign_extend(pages, 21);
}

static bool move_literal(GByteArray *code, uint64_t base, uint32_t word, uint64_t address)
{
	static const uint32_t loads[] = { 0xb9400000, 0xf9400000, 0xb9800000 }; /* w, x, ldrsw */
	static const uint32_t simd_loads[] = { 0xbd400000, 0xfd400000, 0x3dc00000 }; /* s, d, q */
	unsigned int reg = word & 31, size = word >> 30;
	bool reaches;

	if (size == 3 || (reg == XZR && !(word & LOAD_IS_SIMD)))
		return true; /* a prefetch, or as good as one */
	if (!(word & LOAD_IS_SIMD)) {
		reaches = load_address(code, base, reg, address);
		append_le32(code, loads[size] | reg << 5 | reg);
		return reaches;
	}
	append_le32(code, PUSH_X16);
	reaches = load_address(code, base, X16, address);
	append_le32(code, simd_loads[size] | X16 << 5 | reg);
	append_le32(code, POP_X16);
	return reaches;
}

/* The opposite branch skips a jump, which reaches further. */
static bool move_branch(GByteArray *code, uint64_t base, uint32_t word, uint64_t target)
{
	enum form form = form_of(word);
	const struct encoding *encoding = &encodings[form];

	word ^= form == FORM_B_COND ? BIT(0) : BIT(24);
	word &= ~((BIT(encoding->width) - 1) << encoding->shift);
	append_le32(code, word | 2 << encoding->shift);
	return arm64_jump(code, base, target);
}

/* The callee returns to the function and not to the stub, so that it can be unwound. */
static bool move_call(GByteArray *code, uint64_t base, const struct instruction *insn)
{
	bool reaches = load_address(code, base, LR, instruction_end(insn));

	if (insn->has_target)
		return arm64_jump(code, base, insn->target) && reaches;
	append_le32(code, load_le32(insn->bytes) ^ BLR ^ BR);
	return reaches;
}

static bool arm64_move(GByteArray *code, uint64_t base, const struct instruction *insn,
		       uint64_t target)
{
	uint32_t word = load_le32(insn->bytes);

	if (insn->flow == FLOW_JUMP)
		return arm64_jump(code, base, target);
	if (insn->flow == FLOW_BRANCH)
		return move_branch(code, base, word, target);
	if (insn->flow == FLOW_CALL)
		return move_call(code, base, insn);
	if (form_of(word) == FORM_LITERAL)
		return move_literal(code, base, word, target);
	if (insn->has_target)
		return (word & 31) == XZR || load_address(code, base, word & 31, target);
	append_le32(code, word);
	return true;
}

const struct machine machine_arm64 = {
	.jump_size = 4,
	.trap_size = 4,
	.trap = { 0x00, 0x00, 0x20, 0xd4 }, /* brk #0 */
	.decode = arm64_decode,
	.search = arm64_search,
	.landing_size = arm64_landing_size,
	.revert_landing = arm64_revert_landing,
	.jump = arm64_jump,
	.move = arm64_move,
};
