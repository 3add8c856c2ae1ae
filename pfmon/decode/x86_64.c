// SPDX-License-Identifier: MIT
/*
 * Capstone 4 finds the operands.  Its word on whether they are read or written is not taken: it
 * has test write its operand, and movups read the one it stores to.
 */
#include <capstone.h>
#include <errno.h>
#include <glib.h>

#include "decode/avx.h"

#define OP_TWO_BYTE	   0x0f
#define SYSTEM_CALL_VECTOR 0x80
#define REX_R		   0x04
#define REX_W		   0x08

enum {
	RAX,
	RCX,
	RDX,
	RBX,
	RSP,
	RBP,
	RSI,
	RDI
};

struct step {
	const cs_insn *insn;
	const cs_x86 *x86;
	const struct cpu_state *cpu;
	struct effects *effects;
};

static int x86_open(size_t *handle)
{
	if (cs_open(CS_ARCH_X86, CS_MODE_64, handle))
		return -ENOTSUP;
	cs_option(*handle, CS_OPT_DETAIL, CS_OPT_ON);
	return 0;
}

static void x86_close(size_t handle)
{
	cs_close(&handle);
}

/* An address is cut to its size as a whole, so half of a register may stand for all of it. */
static uint64_t value_of(const struct step *step, x86_reg reg)
{
	static const x86_reg FIRST_EIGHT[][2] = {
		{ X86_REG_RAX, X86_REG_EAX }, { X86_REG_RCX, X86_REG_ECX },
		{ X86_REG_RDX, X86_REG_EDX }, { X86_REG_RBX, X86_REG_EBX },
		{ X86_REG_RSP, X86_REG_ESP }, { X86_REG_RBP, X86_REG_EBP },
		{ X86_REG_RSI, X86_REG_ESI }, { X86_REG_RDI, X86_REG_EDI },
	};

	if (reg == X86_REG_RIP || reg == X86_REG_EIP)
		return step->cpu->pc + step->insn->size;
	if (reg >= X86_REG_R8 && reg <= X86_REG_R15)
		return step->cpu->gpr[8 + reg - X86_REG_R8];
	if (reg >= X86_REG_R8D && reg <= X86_REG_R15D)
		return step->cpu->gpr[8 + reg - X86_REG_R8D];
	for (size_t i = 0; i < G_N_ELEMENTS(FIRST_EIGHT); i++)
		if (reg == FIRST_EIGHT[i][0] || reg == FIRST_EIGHT[i][1])
			return step->cpu->gpr[i];
	return 0;
}

static uint64_t in_address_size(const struct step *step, uint64_t value)
{
	return step->x86->prefix[3] == X86_PREFIX_ADDRSIZE ? (uint32_t)value : value;
}

static uint64_t linear(const struct step *step, bool is_fs, bool is_gs, uint64_t offset)
{
	uint64_t base = is_fs ? step->cpu->fs_base : is_gs ? step->cpu->gs_base : 0;

	return base + in_address_size(step, offset);
}

static unsigned int stack_slot(const struct step *step)
{
	return step->x86->prefix[2] == X86_PREFIX_OPSIZE && !(step->x86->rex & REX_W) ? 2 : 8;
}

/* What some instructions add to the address that they spell. */
static uint64_t hidden_offset(const struct step *step, const cs_x86_op *operand)
{
	const cs_x86 *x86 = step->x86;
	unsigned int reg = bit_field(x86->modrm, 5, 3) + (x86->rex & REX_R ? 8 : 0);

	switch (step->insn->id) {
	case X86_INS_POP:
		return operand->mem.base == X86_REG_RSP ? stack_slot(step) : 0;
	case X86_INS_BT:
	case X86_INS_BTC:
	case X86_INS_BTR:
	case X86_INS_BTS:
		if (x86->operands[1].type != X86_OP_REG)
			return 0;
		return (sign_extend(step->cpu->gpr[reg], 8 * operand->size) >> 3) &
		       -(int64_t)operand->size;
	default:
		return 0;
	}
}

static uint64_t address_of(const struct step *step, const cs_x86_op *operand)
{
	const x86_op_mem *mem = &operand->mem;

	return linear(step, mem->segment == X86_REG_FS, mem->segment == X86_REG_GS,
		      value_of(step, mem->base) + value_of(step, mem->index) * mem->scale +
			      mem->disp + hidden_offset(step, operand));
}

static bool is_x87(const struct step *step)
{
	return (step->x86->opcode[0] & 0xf8) == 0xd8;
}

/* In Intel's order, only the first operand is ever written. */
static enum direction direction_of_first(const struct step *step)
{
	/* clang-format off */
	switch (step->insn->id) {
	case X86_INS_ADC: case X86_INS_ADD: case X86_INS_SBB: case X86_INS_SUB:
	case X86_INS_AND: case X86_INS_OR: case X86_INS_XOR: case X86_INS_NOT:
	case X86_INS_DEC: case X86_INS_INC: case X86_INS_NEG:
	case X86_INS_RCL: case X86_INS_RCR: case X86_INS_ROL: case X86_INS_ROR:
	case X86_INS_SAL: case X86_INS_SAR: case X86_INS_SHL: case X86_INS_SHR:
	case X86_INS_SHLD: case X86_INS_SHRD:
	case X86_INS_BTC: case X86_INS_BTR: case X86_INS_BTS:
	case X86_INS_CMPXCHG: case X86_INS_CMPXCHG8B: case X86_INS_CMPXCHG16B:
	case X86_INS_XADD: case X86_INS_XCHG:
		return MODIFIES;
	case X86_INS_BT: case X86_INS_CMP: case X86_INS_TEST:
	case X86_INS_CMPSB: case X86_INS_CMPSW: case X86_INS_CMPSD: case X86_INS_CMPSQ:
	case X86_INS_DIV: case X86_INS_IDIV: case X86_INS_IMUL: case X86_INS_MUL:
	case X86_INS_CALL: case X86_INS_LCALL: case X86_INS_JMP: case X86_INS_LJMP:
	case X86_INS_PUSH: case X86_INS_LDMXCSR: case X86_INS_VERR: case X86_INS_VERW:
	case X86_INS_FXRSTOR: case X86_INS_FXRSTOR64: case X86_INS_XRSTOR: case X86_INS_XRSTOR64:
		return LOADS;
	case X86_INS_FST: case X86_INS_FSTP: case X86_INS_FBSTP:
	case X86_INS_FIST: case X86_INS_FISTP: case X86_INS_FISTTP:
	case X86_INS_FNSAVE: case X86_INS_FNSTCW: case X86_INS_FNSTENV: case X86_INS_FNSTSW:
		return STORES;
	default:
		return is_x87(step) ? LOADS : STORES;
	}
	/* clang-format on */
}

/* Capstone's, but for where it is wrong. */
static unsigned int size_of(const struct step *step, const cs_x86_op *operand)
{
	/* clang-format off */
	switch (step->insn->id) {
	case X86_INS_FNSAVE: case X86_INS_FRSTOR: case X86_INS_FNSTENV: case X86_INS_FLDENV:
	case X86_INS_FXSAVE: case X86_INS_FXSAVE64: case X86_INS_FXRSTOR: case X86_INS_FXRSTOR64:
	case X86_INS_XSAVE: case X86_INS_XSAVE64: case X86_INS_XRSTOR: case X86_INS_XRSTOR64:
	case X86_INS_XSAVEC: case X86_INS_XSAVEC64: case X86_INS_XSAVEOPT: case X86_INS_XSAVEOPT64:
		return 0;
	case X86_INS_FNSTSW:
		return 2;
	case X86_INS_COMISS:
		return 4;
	case X86_INS_COMISD:
		return 8;
	case X86_INS_FBLD: case X86_INS_FBSTP:
		return 10;
	default:
		return operand->size;
	}
	/* clang-format on */
}

/* These name an address, and neither read nor write there. */
static bool is_hint(const struct step *step)
{
	const uint8_t *opcode = step->x86->opcode;

	switch (step->insn->id) {
	case X86_INS_LEA:
	case X86_INS_NOP:
	case X86_INS_CLFLUSH:
	case X86_INS_CLFLUSHOPT:
	case X86_INS_CLWB:
		return true;
	default:
		return g_str_has_prefix(step->insn->mnemonic, "prefetch") ||
		       (opcode[0] == OP_TWO_BYTE && opcode[1] >= 0x18 && opcode[1] <= 0x1f);
	}
}

static void add_operands(const struct step *step)
{
	for (unsigned int i = 0; i < step->x86->op_count; i++) {
		const cs_x86_op *operand = &step->x86->operands[i];

		if (operand->type == X86_OP_MEM)
			effects_add(step->effects, address_of(step, operand),
				    size_of(step, operand), i ? LOADS : direction_of_first(step));
	}
}

static void add_implied(const struct step *step)
{
	const uint64_t *gpr = step->cpu->gpr;
	bool is_fs = step->x86->prefix[1] == X86_PREFIX_FS;
	bool is_gs = step->x86->prefix[1] == X86_PREFIX_GS;
	unsigned int slot = stack_slot(step);

	switch (step->insn->id) {
	case X86_INS_ENTER:
	case X86_INS_PUSH:
	case X86_INS_PUSHF:
	case X86_INS_PUSHFQ:
		effects_add(step->effects, gpr[RSP] - slot, slot, STORES);
		break;
	case X86_INS_POP:
	case X86_INS_POPF:
	case X86_INS_POPFQ:
		effects_add(step->effects, gpr[RSP], slot, LOADS);
		break;
	case X86_INS_CALL:
		effects_add(step->effects, gpr[RSP] - 8, 8, STORES);
		break;
	case X86_INS_RET:
		effects_add(step->effects, gpr[RSP], 8, LOADS);
		break;
	case X86_INS_LEAVE:
		effects_add(step->effects, gpr[RBP], slot, LOADS);
		break;
	case X86_INS_XLATB:
		effects_add(step->effects, linear(step, is_fs, is_gs, gpr[RBX] + (uint8_t)gpr[RAX]),
			    1, LOADS);
		break;
	case X86_INS_MASKMOVQ:
	case X86_INS_MASKMOVDQU:
		effects_add(step->effects, linear(step, is_fs, is_gs, gpr[RDI]),
			    step->x86->operands[0].size, STORES);
		break;
	default:
		break;
	}
}

static enum step_hazard hazard_of(const struct step *step)
{
	/* clang-format off */
	switch (step->insn->id) {
	case X86_INS_SYSCALL: case X86_INS_SYSENTER:
		return STEP_SYSTEM_CALL;
	case X86_INS_INT:
		return (uint8_t)step->x86->operands[0].imm == SYSTEM_CALL_VECTOR ?
			STEP_SYSTEM_CALL : STEP_TRAP;
	case X86_INS_INT1: case X86_INS_INT3: case X86_INS_HLT:
	case X86_INS_UD0: case X86_INS_UD2: case X86_INS_UD2B:
		return STEP_TRAP;
	case X86_INS_PUSHF: case X86_INS_PUSHFQ: case X86_INS_POPF: case X86_INS_POPFQ:
	case X86_INS_IRET: case X86_INS_IRETD: case X86_INS_IRETQ:
		return STEP_TRAP_FLAG;
	case X86_INS_XBEGIN:
		return STEP_TRANSACTION;
	default:
		return STEP_SAFE;
	}
	/* clang-format on */
}

/* Of the string instructions: movs and cmps, then stos, lods and scas. */
static bool is_repeated(const struct step *step)
{
	const uint8_t *bytes = step->insn->bytes;
	uint8_t opcode = step->x86->opcode[0];

	if (!(opcode >= 0xa4 && opcode <= 0xa7) && !(opcode >= 0xaa && opcode <= 0xaf))
		return false;
	return memchr(bytes, X86_PREFIX_REP, step->insn->size) ||
	       memchr(bytes, X86_PREFIX_REPNE, step->insn->size);
}

static void describe(const cs_insn *insn, const struct cpu_state *cpu, struct effects *effects)
{
	const struct step step = { insn, &insn->detail->x86, cpu, effects };

	effects->length = insn->size;
	effects->hazard = hazard_of(&step);
	effects->is_repeated = is_repeated(&step);
	if (is_hint(&step) || (effects->is_repeated && !in_address_size(&step, cpu->gpr[RCX])))
		return;
	add_operands(&step);
	add_implied(&step);
}

int x86_effects_of(const cs_insn *insn, const struct cpu_state *cpu, struct effects *effects)
{
	int err = avx_decode(insn->bytes, insn->size, cpu, effects);

	if (err != -ENOENT)
		return err;
	describe(insn, cpu, effects);
	return 0;
}

static int x86_decode(size_t handle, const uint8_t *code, size_t size, const struct cpu_state *cpu,
		      struct effects *effects)
{
	cs_detail detail;
	cs_insn insn = { .detail = &detail };
	uint64_t address = cpu->pc;
	int err = avx_decode(code, size, cpu, effects);

	if (err != -ENOENT)
		return err;
	if (!cs_disasm_iter(handle, &code, &size, &address, &insn))
		return -EILSEQ;
	describe(&insn, cpu, effects);
	return 0;
}

const struct instruction_set instructions_x86_64 = { x86_open, x86_close, x86_decode,
						     foresee_x86_64 };
