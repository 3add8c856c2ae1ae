// SPDX-License-Identifier: MIT
/* Integer instructions are followed in full.  Of vector instructions, only the accesses are. */
#include <capstone.h>
#include <glib.h>

#include "decode/foresee.h"
#include "decode/machine.h"

#define MAX_DISTINCT 256 /* instructions, since decoding is the slow part */

enum {
	RAX,
	RCX,
	RDX,
	RBX,
	RSP
};
enum {
	CF = 0x1,
	ZF = 0x40,
	SF = 0x80,
	OF = 0x800,
	ALL_FLAGS = CF | ZF | SF | OF
};

struct instruction {
	cs_insn insn;
	cs_detail detail;
};

struct model {
	csh handle;
	struct outlook *outlook;
	GHashTable *instructions;	 /* by address */
	uint8_t numbers[X86_REG_ENDING]; /* 1 + the index in gpr[], or 0 */
	bool is_lost;

	struct cpu_state cpu;
	unsigned int known_flags;
	/* What each of the outlook's accesses has written. */
	uint64_t stored[FORESEE_MAX_ACCESSES];
	bool is_stored_known[FORESEE_MAX_ACCESSES];

	/* The instruction in hand, and the index of its first access. */
	const cs_insn *insn;
	const cs_x86_op *operands;
	unsigned int access;
};

#define LETTERED(r)                                                              \
	{                                                                        \
		X86_REG_R##r##X, X86_REG_E##r##X, X86_REG_##r##X, X86_REG_##r##L \
	}
#define POINTER(r)                                                      \
	{                                                               \
		X86_REG_R##r, X86_REG_E##r, X86_REG_##r, X86_REG_##r##L \
	}
#define NUMBERED(n)                                                             \
	{                                                                       \
		X86_REG_R##n, X86_REG_R##n##D, X86_REG_R##n##W, X86_REG_R##n##B \
	}

static const x86_reg REGISTERS[16][4] = {
	LETTERED(A),  LETTERED(C),  LETTERED(D),  LETTERED(B),	POINTER(SP),  POINTER(BP),
	POINTER(SI),  POINTER(DI),  NUMBERED(8),  NUMBERED(9),	NUMBERED(10), NUMBERED(11),
	NUMBERED(12), NUMBERED(13), NUMBERED(14), NUMBERED(15),
};

static uint64_t lose(struct model *model)
{
	model->is_lost = true;
	return 0;
}

static uint64_t cut(uint64_t value, unsigned int size)
{
	return size < 8 ? value & ((UINT64_C(1) << 8 * size) - 1) : value;
}

static bool is_negative(uint64_t value, unsigned int size)
{
	return sign_extend(value, 8 * size) < 0;
}

static uint64_t *find_register(struct model *model, x86_reg reg)
{
	return &model->cpu.gpr[model->numbers[reg] ? model->numbers[reg] - 1U : lose(model)];
}

/* The model's own writes come before the thread's memory. */
static uint64_t load(struct model *model)
{
	const struct outlook *outlook = model->outlook;
	const struct operand_access *wanted = &outlook->accesses[model->access];
	uint64_t value = 0;

	if (model->access == outlook->n_accesses || wanted->size > sizeof(value))
		return lose(model);
	for (unsigned int i = model->access; i--;) {
		const struct operand_access *earlier = &outlook->accesses[i];

		if (!earlier->is_write || earlier->address >= wanted->address + wanted->size ||
		    earlier->address + earlier->size <= wanted->address)
			continue;
		if (!model->is_stored_known[i] || earlier->address != wanted->address ||
		    earlier->size < wanted->size)
			return lose(model);
		return cut(model->stored[i], wanted->size);
	}
	if (outlook->read(outlook->data, wanted->address, &value, wanted->size) != wanted->size)
		return lose(model);
	return value;
}

/* An instruction's write is the last of its accesses. */
static void store(struct model *model, uint64_t value)
{
	if (model->access == model->outlook->n_accesses) {
		lose(model);
		return;
	}
	model->stored[model->outlook->n_accesses - 1] = value;
	model->is_stored_known[model->outlook->n_accesses - 1] = true;
}

static uint64_t get(struct model *model, unsigned int index)
{
	const cs_x86_op *operand = &model->operands[index];

	if (operand->type == X86_OP_IMM)
		return operand->imm;
	if (operand->type == X86_OP_MEM)
		return load(model);
	return cut(*find_register(model, operand->reg), operand->size);
}

static void set_register(uint64_t *reg, unsigned int size, uint64_t value)
{
	*reg = (size < 4 ? *reg - cut(*reg, size) : 0) | cut(value, size);
}

static void put(struct model *model, uint64_t value)
{
	const cs_x86_op *operand = model->operands;

	if (operand->type == X86_OP_MEM)
		store(model, value);
	else
		set_register(find_register(model, operand->reg), operand->size, value);
}

static uint64_t with_flags(struct model *model, uint64_t result, bool carry, bool overflow)
{
	unsigned int size = model->operands->size;

	model->cpu.flags = (cut(result, size) ? 0 : ZF) | (is_negative(result, size) ? SF : 0) |
			   (carry ? CF : 0) | (overflow ? OF : 0);
	model->known_flags = ALL_FLAGS;
	return result;
}

static bool flag(struct model *model, unsigned int which)
{
	return model->known_flags & which ? model->cpu.flags & which : lose(model);
}

static uint64_t add(struct model *model, uint64_t a, uint64_t b, bool carry)
{
	unsigned int size = model->operands->size;
	uint64_t sum = a + b + carry;

	return with_flags(model, sum, is_negative((a & b) | ((a | b) & ~sum), size),
			  is_negative((a ^ sum) & (b ^ sum), size));
}

static uint64_t subtract(struct model *model, uint64_t a, uint64_t b, bool borrow)
{
	uint64_t difference = add(model, a, ~b, !borrow);

	model->cpu.flags ^= CF;
	return difference;
}

/* jcc, setcc and cmovcc all have it in the low bits of their opcode. */
static bool condition_holds(struct model *model, unsigned int opcode)
{
	static const unsigned int SIMPLE[] = { OF, CF, ZF, 0, SF, 0 /* parity */ };
	unsigned int test = bit_field(opcode, 3, 1);
	bool holds;

	if (test == 3)
		holds = flag(model, CF) || flag(model, ZF);
	else if (test < G_N_ELEMENTS(SIMPLE))
		holds = flag(model, SIMPLE[test]);
	else
		holds = flag(model, SF) != flag(model, OF) || (test == 7 && flag(model, ZF));
	return holds != (opcode & 1);
}

static bool run_conditional(struct model *model)
{
	const uint8_t *opcode = model->insn->detail->x86.opcode;
	unsigned int code = opcode[0] == 0x0f ? 0x100 | opcode[1] : opcode[0];

	switch (code & ~0xfU) {
	case 0x70:
	case 0x180:
		if (condition_holds(model, code))
			model->cpu.pc = get(model, 0);
		return true;
	case 0x140:
		put(model, get(model, condition_holds(model, code)));
		return true;
	case 0x190:
		put(model, condition_holds(model, code));
		return true;
	default:
		return false;
	}
}

static void shift(struct model *model)
{
	unsigned int width = 8 * model->operands->size, id = model->insn->id;
	uint64_t value = get(model, 0);
	unsigned int count = model->insn->detail->x86.op_count == 1 ? 1 : get(model, 1);

	count &= width == 64 ? 63 : 31;
	if (!count || count >= width)
		model->is_lost |= count;
	else if (id == X86_INS_SHR)
		value >>= count;
	else if (id == X86_INS_SAR)
		value = sign_extend(value, width) >> count;
	else if (id == X86_INS_ROL)
		value = value << count | value >> (width - count);
	else if (id == X86_INS_ROR)
		value = value >> count | value << (width - count);
	else
		value <<= count;
	put(model, with_flags(model, value, false, false));
	model->known_flags = !count || id == X86_INS_ROL || id == X86_INS_ROR ? 0 : ZF | SF;
}

static __int128 widen(uint64_t value, unsigned int size, bool is_signed)
{
	return is_signed ? (__int128)sign_extend(value, 8 * size) : (__int128)cut(value, size);
}

static void multiply(struct model *model)
{
	unsigned int size = model->operands->size, nr = model->insn->detail->x86.op_count;
	bool is_signed = model->insn->id == X86_INS_IMUL;
	uint64_t *gpr = model->cpu.gpr;
	unsigned __int128 product;

	model->known_flags = 0;
	if (nr > 1) {
		put(model, get(model, nr - 2) * get(model, nr - 1));
		return;
	}
	model->is_lost |= size == 1;
	product = (unsigned __int128)widen(gpr[RAX], size, is_signed) *
		  widen(get(model, 0), size, is_signed);
	set_register(&gpr[RAX], size, product);
	set_register(&gpr[RDX], size, product >> 8 * size);
}

/* Compilers make the dividend's high half a mere extension of the low one. */
static void divide(struct model *model)
{
	unsigned int size = model->operands->size;
	bool is_signed = model->insn->id == X86_INS_IDIV;
	uint64_t *gpr = model->cpu.gpr;
	__int128 dividend = widen(gpr[RAX], size, is_signed);
	__int128 divisor = widen(get(model, 0), size, is_signed);

	model->known_flags = 0;
	if (size == 1 || !divisor || cut(gpr[RDX], size) != cut(dividend >> 8 * size, size)) {
		lose(model);
		return;
	}
	set_register(&gpr[RAX], size, dividend / divisor);
	set_register(&gpr[RDX], size, dividend % divisor);
}

static bool run_arithmetic(struct model *model)
{
	unsigned int id = model->insn->id;

	/* clang-format off */
	switch (id) {
	case X86_INS_ADD: case X86_INS_ADC:
		put(model, add(model, get(model, 0), get(model, 1),
			       id == X86_INS_ADC && flag(model, CF)));
		break;
	case X86_INS_SUB: case X86_INS_SBB:
		put(model, subtract(model, get(model, 0), get(model, 1),
				    id == X86_INS_SBB && flag(model, CF)));
		break;
	case X86_INS_INC: case X86_INS_DEC:
		put(model, add(model, get(model, 0), id == X86_INS_INC ? 1 : -1, false));
		model->known_flags &= ~CF;
		break;
	case X86_INS_CMP:  subtract(model, get(model, 0), get(model, 1), false); break;
	case X86_INS_NEG:  put(model, subtract(model, 0, get(model, 0), false)); break;
	case X86_INS_NOT:  put(model, ~get(model, 0)); break;
	case X86_INS_TEST: with_flags(model, get(model, 0) & get(model, 1), 0, 0); break;
	case X86_INS_AND:  put(model, with_flags(model, get(model, 0) & get(model, 1), 0, 0)); break;
	case X86_INS_OR:   put(model, with_flags(model, get(model, 0) | get(model, 1), 0, 0)); break;
	case X86_INS_XOR:  put(model, with_flags(model, get(model, 0) ^ get(model, 1), 0, 0)); break;
	case X86_INS_MUL: case X86_INS_IMUL: multiply(model); break;
	case X86_INS_DIV: case X86_INS_IDIV: divide(model); break;
	case X86_INS_SAL: case X86_INS_SHL: case X86_INS_SHR: case X86_INS_SAR:
	case X86_INS_ROL: case X86_INS_ROR:
		shift(model);
		break;
	default:
		return false;
	}
	/* clang-format on */
	return true;
}

static uint64_t term(struct model *model, x86_reg reg)
{
	if (reg == X86_REG_RIP)
		return model->cpu.pc;
	return reg ? *find_register(model, reg) : 0;
}

static bool run_move(struct model *model)
{
	const cs_x86_op *source = &model->operands[1];
	uint64_t *gpr = model->cpu.gpr;

	/* clang-format off */
	switch (model->insn->id) {
	case X86_INS_MOV: case X86_INS_MOVABS: case X86_INS_MOVZX:
		put(model, get(model, 1));
		break;
	case X86_INS_MOVSX: case X86_INS_MOVSXD:
		put(model, sign_extend(get(model, 1), 8 * source->size));
		break;
	case X86_INS_LEA:
		put(model, term(model, source->mem.base) + source->mem.disp +
			   term(model, source->mem.index) * source->mem.scale);
		break;
	case X86_INS_CDQE: gpr[RAX] = sign_extend(gpr[RAX], 32); break;
	case X86_INS_CDQ:  gpr[RDX] = is_negative(gpr[RAX], 4) ? UINT32_MAX : 0; break;
	case X86_INS_CQO:  gpr[RDX] = is_negative(gpr[RAX], 8) ? UINT64_MAX : 0; break;
	case X86_INS_NOP: case X86_INS_ENDBR64: break;
	default:
		return false;
	}
	/* clang-format on */
	return true;
}

static void push(struct model *model, uint64_t value)
{
	store(model, value);
	model->cpu.gpr[RSP] -= 8;
}

static uint64_t pop(struct model *model)
{
	model->cpu.gpr[RSP] += 8;
	return load(model);
}

static bool run_stack_or_jump(struct model *model)
{
	switch (model->insn->id) {
	case X86_INS_PUSH:
		push(model, get(model, 0));
		return true;
	case X86_INS_POP:
		put(model, pop(model));
		return true;
	case X86_INS_LEAVE:
		model->cpu.gpr[RSP] = term(model, X86_REG_RBP);
		*find_register(model, X86_REG_RBP) = pop(model);
		return true;
	case X86_INS_CALL:
		push(model, model->cpu.pc);
		model->cpu.pc = get(model, 0);
		return true;
	case X86_INS_JMP:
		model->cpu.pc = get(model, 0);
		return true;
	case X86_INS_RET:
		model->cpu.pc = pop(model);
		return !model->insn->detail->x86.op_count;
	default:
		return false;
	}
}

static bool is_vector_register(const cs_x86_op *operand)
{
	return operand->type == X86_OP_REG && operand->reg >= X86_REG_XMM0 &&
	       operand->reg <= X86_REG_ZMM31;
}

/* It may be passed over if it changes nothing but vectors and memory. */
static bool run_vector(const struct model *model)
{
	const cs_detail *detail = model->insn->detail;
	const cs_x86_op *first = model->operands;

	if (detail->x86.op_count < 2 || detail->regs_write_count)
		return false;
	return is_vector_register(first) ||
	       (first->type == X86_OP_MEM && is_vector_register(first + 1));
}

static const cs_insn *fetch(struct model *model)
{
	uint64_t pc = model->cpu.pc;
	struct instruction *found = g_hash_table_lookup(model->instructions, GSIZE_TO_POINTER(pc));
	uint8_t code[DECODE_MAX_LENGTH];
	const uint8_t *next = code;
	size_t size;

	if (found)
		return &found->insn;
	if (g_hash_table_size(model->instructions) == MAX_DISTINCT)
		return NULL;
	found = g_new0(struct instruction, 1);
	found->insn.detail = &found->detail;
	g_hash_table_insert(model->instructions, GSIZE_TO_POINTER(pc), found);
	size = model->outlook->read(model->outlook->data, pc, code, sizeof(code));
	return cs_disasm_iter(model->handle, &next, &size, &pc, &found->insn) ? &found->insn : NULL;
}

static bool may_access(const cs_insn *insn)
{
	const cs_x86 *x86 = &insn->detail->x86;

	if (insn->id == X86_INS_LEA || insn->id == X86_INS_NOP)
		return false;
	for (unsigned int i = 0; i < x86->op_count; i++)
		if (x86->operands[i].type == X86_OP_MEM)
			return true;
	return insn->id == X86_INS_PUSH || insn->id == X86_INS_POP || insn->id == X86_INS_CALL ||
	       insn->id == X86_INS_RET || insn->id == X86_INS_LEAVE;
}

static bool add_accesses(struct model *model)
{
	struct outlook *outlook = model->outlook;
	struct effects effects = { 0 };

	if (x86_effects_of(model->insn, &model->cpu, &effects) || effects.is_partial ||
	    outlook->n_accesses + effects.n_accesses >= FORESEE_MAX_ACCESSES)
		return false;
	for (unsigned int i = 0; i < effects.n_accesses; i++)
		outlook->accesses[outlook->n_accesses++] = effects.accesses[i];
	return true;
}

static bool run_one(struct model *model)
{
	model->insn = fetch(model);
	model->access = model->outlook->n_accesses;
	if (!model->insn || (may_access(model->insn) && !add_accesses(model)))
		return false;
	model->operands = model->insn->detail->x86.operands;
	model->cpu.pc += model->insn->size;
	return (run_move(model) || run_arithmetic(model) || run_stack_or_jump(model) ||
		run_vector(model) || run_conditional(model)) &&
	       !model->is_lost;
}

void foresee_x86_64(size_t handle, const struct cpu_state *cpu, struct outlook *outlook)
{
	g_autoptr(GHashTable) instructions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	struct model model = {
		.handle = handle,
		.outlook = outlook,
		.instructions = instructions,
		.cpu = *cpu,
		.known_flags = ALL_FLAGS,
	};

	for (size_t i = 0; i < G_N_ELEMENTS(REGISTERS); i++)
		for (size_t width = 0; width < G_N_ELEMENTS(*REGISTERS); width++)
			model.numbers[REGISTERS[i][width]] = 1 + i;
	for (unsigned int nr = 1; nr <= FORESEE_MAX_STEPS && run_one(&model); nr++)
		if (nr == outlook->check_after)
			outlook->check = model.cpu;
}
