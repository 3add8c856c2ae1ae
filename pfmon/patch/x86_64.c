// SPDX-License-Identifier: MIT
#include <capstone.h>
#include <errno.h>

#include "patch/machine.h"

#define OP_TWO_BYTE 0x0f
#define OP_JCC8	    0x70 /* the low four bits are the condition */
#define OP_JCC32    0x80 /* likewise, after OP_TWO_BYTE */
#define OP_LEA	    0x8d
#define OP_MOV_IMM  0xb8 /* the low three bits are the register */
#define OP_INT3	    0xcc
#define OP_LOOPS    0xe0 /* loopne, loope, loop and jrcxz, which have no longer form */
#define OP_CALL	    0xe8
#define OP_JMP32    0xe9
#define OP_JMP8	    0xeb

#define JUMP_SIZE 5

#define MODRM_REG      0x38
#define MODRM_RIP      0x05
#define MODRM_REG_PUSH 0x30 /* opcode 0xff is a call, a jump or a push, by this field */

#define APPEND(code, ...)                                           \
	g_byte_array_append(code, (const uint8_t[]){ __VA_ARGS__ }, \
			    sizeof((const uint8_t[]){ __VA_ARGS__ }))

static int x86_open(size_t *decoder)
{
	if (cs_open(CS_ARCH_X86, CS_MODE_64, decoder))
		return -ENOTSUP;
	cs_option(*decoder, CS_OPT_DETAIL, CS_OPT_ON);
	return 0;
}

static void x86_close(size_t decoder)
{
	cs_close(&decoder);
}

static bool is_rip_relative(uint8_t modrm)
{
	return (modrm & ~MODRM_REG) == MODRM_RIP;
}

static enum flow flow_of(csh decoder, const cs_insn *decoded)
{
	bool is_direct = cs_insn_group(decoder, decoded, CS_GRP_BRANCH_RELATIVE);

	switch (decoded->id) {
	case X86_INS_CALL:
		return FLOW_CALL;
	case X86_INS_JMP:
		return is_direct ? FLOW_JUMP : FLOW_COMPUTED;
	case X86_INS_RET:
		return FLOW_RETURN;
	default:
		return is_direct ? FLOW_BRANCH : FLOW_ON;
	}
}

static bool pops(const cs_insn *decoded)
{
	const cs_x86_op *first = &decoded->detail->x86.operands[0];

	if (decoded->id == X86_INS_ADD)
		return first->type == X86_OP_REG && first->reg == X86_REG_RSP;
	return decoded->id == X86_INS_POP || decoded->id == X86_INS_LEAVE;
}

static void note_memory(struct instruction *insn, const x86_op_mem *memory)
{
	const uint8_t *modrm = insn->bytes + insn->modrm_at;

	if (memory->base != X86_REG_RIP && memory->base != X86_REG_EIP)
		return;
	insn->has_target = true;
	insn->target = instruction_end(insn) + memory->disp;
	/* Capstone's offsets are not right for every encoding. */
	if (memory->base == X86_REG_EIP || insn->modrm_at + 5 > insn->size ||
	    !is_rip_relative(*modrm) || (int32_t)load_le32(modrm + 1) != memory->disp)
		insn->is_immovable = true;
}

static bool x86_decode(size_t decoder, struct instruction *insn, size_t room)
{
	cs_detail detail;
	cs_insn decoded = { .detail = &detail };
	const uint8_t *bytes = insn->bytes;
	uint64_t address = insn->address;
	const cs_x86 *x86 = &detail.x86;

	if (!cs_disasm_iter(decoder, &bytes, &room, &address, &decoded))
		return false;
	insn->size = decoded.size;
	insn->flow = flow_of(decoder, &decoded);
	insn->modrm_at = x86->encoding.modrm_offset;
	insn->pops = pops(&decoded);
	insn->is_padding = decoded.id == X86_INS_NOP || decoded.id == X86_INS_INT3;
	insn->is_immovable = decoded.id == X86_INS_XBEGIN || decoded.id == X86_INS_LCALL;

	if (cs_insn_group(decoder, &decoded, CS_GRP_BRANCH_RELATIVE)) {
		insn->has_target = true;
		insn->target = x86->operands[0].imm;
		insn->modrm_at = 0;
		/* Intel and AMD disagree on what this prefix does to a branch. */
		insn->is_immovable |= x86->prefix[2] == X86_PREFIX_OPSIZE;
	}
	for (unsigned int i = 0; i < x86->op_count; i++)
		if (x86->operands[i].type == X86_OP_MEM)
			note_memory(insn, &x86->operands[i].mem);
	return true;
}

static bool is_near_jump(uint8_t opcode)
{
	return (opcode & 0xf0) == OP_JCC8 || (opcode & 0xfc) == OP_LOOPS || opcode == OP_JMP8;
}

/* @found has its source, where @room bytes can be read. */
static bool looks_like_reference(const uint8_t *at, size_t room, struct reference *found)
{
	unsigned int size;

	if (room >= 2 && is_near_jump(at[0])) {
		found->kind = REFERENCE_NEAR;
		found->target = found->source + 2 + (int8_t)at[1];
		return true;
	}
	if (room >= 5 && (at[0] & 0xf8) == OP_MOV_IMM) {
		found->kind = REFERENCE_CONSTANT;
		found->target = load_le32(at + 1);
		return true;
	}

	if (room >= 5 && (at[0] == OP_CALL || at[0] == OP_JMP32)) {
		found->kind = at[0] == OP_CALL ? REFERENCE_CALL : REFERENCE_JUMP;
		size = 5;
	} else if (room >= 6 && at[0] == OP_TWO_BYTE && (at[1] & 0xf0) == OP_JCC32) {
		found->kind = REFERENCE_JUMP;
		size = 6;
	} else if (room >= 6 && at[0] == OP_LEA && is_rip_relative(at[1])) {
		found->kind = REFERENCE_ADDRESS;
		size = 6;
	} else {
		return false;
	}
	found->target = found->source + size + (int32_t)load_le32(at + size - 4);
	return true;
}

static bool x86_search(const struct patch_section *section, uint64_t *from, uint64_t to,
		       struct reference *found)
{
	for (uint64_t address = *from; address < to; address++) {
		uint64_t offset = address - section->address;

		found->source = address;
		if (looks_like_reference(section->bytes + offset, section->size - offset, found)) {
			*from = address + 1;
			return true;
		}
	}
	return false;
}

static unsigned int x86_landing_size(const uint8_t *bytes, size_t size)
{
	static const uint8_t endbr64[] = { 0xf3, 0x0f, 0x1e, 0xfa };

	if (size < sizeof(endbr64) || memcmp(bytes, endbr64, sizeof(endbr64)) != 0)
		return 0;
	return sizeof(endbr64);
}

/* The distance counts from the instruction's end, which is @nr_after bytes past it. */
static bool append_distance(GByteArray *code, uint64_t base, uint64_t target, unsigned int nr_after)
{
	int64_t distance = target - (base + code->len + 4 + nr_after);

	append_le32(code, distance);
	return distance == (int32_t)distance;
}

static bool x86_jump(GByteArray *code, uint64_t base, uint64_t target)
{
	APPEND(code, OP_JMP32);
	return append_distance(code, base, target, 0);
}

static bool copy(GByteArray *code, uint64_t base, const struct instruction *insn)
{
	unsigned int before = insn->modrm_at + 1, after = insn->size - before - 4;
	bool reaches;

	if (!insn->has_target) {
		g_byte_array_append(code, insn->bytes, insn->size);
		return true;
	}
	g_byte_array_append(code, insn->bytes, before);
	reaches = append_distance(code, base, insn->target, after);
	g_byte_array_append(code, insn->bytes + before + 4, after);
	return reaches;
}

static bool move_branch(GByteArray *code, uint64_t base, const struct instruction *insn,
			uint64_t target)
{
	const uint8_t *end = insn->bytes + insn->size;
	uint8_t opcode = insn->size >= 6 && end[-6] == OP_TWO_BYTE ? end[-5] : end[-2];

	if ((opcode & 0xfc) == OP_LOOPS) {
		/* If taken, it skips a jump over the jump to the target. */
		g_byte_array_append(code, insn->bytes, insn->size - 1);
		APPEND(code, 2, OP_JMP8, JUMP_SIZE);
		return x86_jump(code, base, target);
	}
	APPEND(code, OP_TWO_BYTE, OP_JCC32 | (opcode & 0x0f));
	return append_distance(code, base, target, 0);
}

static bool push_address(GByteArray *code, uint64_t base, uint64_t address)
{
	bool reaches;

	APPEND(code, 0x50, 0x50);	       /* push %rax; push %rax */
	APPEND(code, 0x48, OP_LEA, MODRM_RIP); /* lea address(%rip), %rax */
	reaches = append_distance(code, base, address, 0);
	APPEND(code, 0x48, 0x89, 0x44, 0x24, 8); /* mov %rax, 8(%rsp) */
	APPEND(code, 0x58);			 /* pop %rax */
	return reaches;
}

/* The callee returns to the function and not to the stub, so that it can be unwound. */
static bool move_call(GByteArray *code, uint64_t base, const struct instruction *insn)
{
	unsigned int modrm_at = code->len + insn->modrm_at;
	bool reaches;

	if (!insn->modrm_at) {
		reaches = push_address(code, base, instruction_end(insn));
		return x86_jump(code, base, insn->target) && reaches;
	}
	/* The operand may depend on %rsp.  It waits in the red zone, which signals spare. */
	reaches = copy(code, base, insn);
	code->data[modrm_at] = (code->data[modrm_at] & ~MODRM_REG) | MODRM_REG_PUSH;
	APPEND(code, 0x8f, 0x44, 0x24, (uint8_t)-24); /* pop -24(%rsp) */
	reaches &= push_address(code, base, instruction_end(insn));
	APPEND(code, 0xff, 0x64, 0x24, (uint8_t)-16); /* jmp *-16(%rsp) */
	return reaches;
}

static bool x86_move(GByteArray *code, uint64_t base, const struct instruction *insn,
		     uint64_t target)
{
	switch (insn->flow) {
	case FLOW_BRANCH:
		return move_branch(code, base, insn, target);
	case FLOW_JUMP:
		return x86_jump(code, base, target);
	case FLOW_CALL:
		return move_call(code, base, insn);
	default:
		return copy(code, base, insn);
	}
}

const struct machine machine_x86_64 = {
	.jump_size = JUMP_SIZE,
	.trap_size = 1,
	.trap = { OP_INT3 },
	.near_reach = 130,
	.open = x86_open,
	.close = x86_close,
	.decode = x86_decode,
	.search = x86_search,
	.landing_size = x86_landing_size,
	.jump = x86_jump,
	.move = x86_move,
};
