// SPDX-License-Identifier: MIT
/*
 * Masks do the decoding.  Capstone 4 knows nothing after Armv8.0, not even the atomics, and tells
 * no operand's size.  Fields are named as in the Arm manual's index by encoding.
 */
#include <errno.h>
#include <glib.h>

#include "decode/machine.h"

#define INSTRUCTION_SIZE 4
#define ZERO_REGISTER	 31
#define ADDRESS_MASK	 (UINT64_MAX >> 8) /* the processor ignores the top byte, a tag */

#define POST_INDEXED 1 /* in a pair's bits 24:23, and a single register's 11:10 */

/* Of the atomics' o3 and opc. */
#define ATOMIC_SWAP 8
#define ATOMIC_LOAD 12

struct step {
	uint32_t word;
	const struct cpu_state *cpu;
	struct effects *effects;
};

static uint32_t field(const struct step *step, unsigned int high, unsigned int low)
{
	return bit_field(step->word, high, low);
}

static bool bit(const struct step *step, unsigned int at)
{
	return field(step, at, at);
}

static uint64_t signed_field(const struct step *step, unsigned int high, unsigned int low)
{
	return sign_extend(field(step, high, low), high - low + 1);
}

/* Number 31 is the stack pointer as a base, and zero anywhere else. */
static uint64_t register_at(const struct step *step, unsigned int low)
{
	unsigned int number = field(step, low + 4, low);

	return number == ZERO_REGISTER ? 0 : step->cpu->gpr[number];
}

static enum direction by_load_bit(const struct step *step)
{
	return bit(step, 22) ? LOADS : STORES;
}

static void from_base(const struct step *step, uint64_t offset, uint32_t size,
		      enum direction direction)
{
	uint64_t base = step->cpu->gpr[field(step, 9, 5)];

	effects_add(step->effects, (base + offset) & ADDRESS_MASK, size, direction);
}

static void unplaced(const struct step *step)
{
	step->effects->is_partial = true;
}

static bool is_vector(const struct step *step)
{
	return bit(step, 26);
}

/* Of a single register: its size is 2^this. */
static unsigned int scale_of(const struct step *step)
{
	return is_vector(step) && bit(step, 23) ? 4 : field(step, 31, 30);
}

static void single(const struct step *step, uint64_t offset)
{
	unsigned int scale = scale_of(step), opc = field(step, 23, 22);

	if (is_vector(step))
		from_base(step, offset, 1U << scale, by_load_bit(step));
	else if (scale != 3 || opc != 2) /* which is a prefetch */
		from_base(step, offset, 1U << scale, opc ? LOADS : STORES);
}

static void scaled_offset(const struct step *step)
{
	single(step, (uint64_t)field(step, 21, 10) << scale_of(step));
}

static void unscaled_offset(const struct step *step)
{
	single(step, field(step, 11, 10) == POST_INDEXED ? 0 : signed_field(step, 20, 12));
}

static void register_offset(const struct step *step)
{
	uint64_t index = register_at(step, 16);

	if (!bit(step, 13))
		index = bit(step, 15) ? (uint64_t)sign_extend(index, 32) : (uint32_t)index;
	single(step, index << (bit(step, 12) ? scale_of(step) : 0));
}

static void literal(const struct step *step)
{
	unsigned int opc = field(step, 31, 30);

	if (opc != 3) /* which is a prefetch */
		effects_add(step->effects, step->cpu->pc + (signed_field(step, 23, 5) << 2),
			    4U << (is_vector(step) ? opc : opc & 1), LOADS);
}

static void pair(const struct step *step)
{
	unsigned int opc = field(step, 31, 30), scale = 2 + (is_vector(step) ? opc : opc >> 1);
	bool stores_tag = !is_vector(step) && opc == 1 && !bit(step, 22);
	uint64_t offset = field(step, 24, 23) == POST_INDEXED ? 0 : signed_field(step, 21, 15);

	if (stores_tag)
		from_base(step, offset << 4, 16, STORES);
	else
		from_base(step, offset << scale, 2U << scale, by_load_bit(step));
}

static void exclusive(const struct step *step)
{
	step->effects->hazard = bit(step, 22) ? STEP_LOAD_EXCLUSIVE : STEP_STORE_EXCLUSIVE;
	from_base(step, 0, 1U << (field(step, 31, 30) + bit(step, 21)), by_load_bit(step));
}

static void ordered(const struct step *step)
{
	from_base(step, 0, 1U << field(step, 31, 30), bit(step, 21) ? MODIFIES : by_load_bit(step));
}

static void swap_pair(const struct step *step)
{
	from_base(step, 0, 8U << bit(step, 30), MODIFIES);
}

static void atomic(const struct step *step)
{
	unsigned int operation = field(step, 15, 12);

	if (operation <= ATOMIC_SWAP || operation == ATOMIC_LOAD)
		from_base(step, 0, 1U << field(step, 31, 30),
			  operation == ATOMIC_LOAD ? LOADS : MODIFIES);
	else
		unplaced(step);
}

static void whole_vectors(const struct step *step)
{
	static const uint8_t NR_REGISTERS[16] = { 4, 0, 4, 0, 3, 0, 3, 1, 2, 0, 2 };

	from_base(step, 0, NR_REGISTERS[field(step, 15, 12)] * (8U << bit(step, 30)),
		  by_load_bit(step));
}

static void lanes(const struct step *step)
{
	unsigned int nr_registers = 1 + 2 * bit(step, 13) + bit(step, 21);
	unsigned int scale = field(step, 15, 14);

	if (scale == 3) /* one element, for all lanes */
		scale = field(step, 11, 10);
	else if (scale == 2)
		scale += bit(step, 10);
	from_base(step, 0, nr_registers << scale, by_load_bit(step));
}

/* An SVE load's two halves of dtype give the size in memory, inverted if it extends the sign. */
static unsigned int element_scale(unsigned int high, unsigned int low)
{
	return low >= high ? high : 3 - high;
}

static void scalable_indexed_load(const struct step *step)
{
	unsigned int scale = element_scale(field(step, 24, 23), field(step, 22, 21));

	from_base(step, register_at(step, 16) << scale, 0, LOADS);
}

static void scalable_indexed_store(const struct step *step)
{
	from_base(step, register_at(step, 16) << field(step, 24, 23), 0, STORES);
}

/* Any other offset is in vector lengths, which the registers do not tell. */
static void scalable_at_base(const struct step *step)
{
	from_base(step, 0, 0, bit(step, 30) ? STORES : LOADS);
}

static void scalable_broadcast(const struct step *step)
{
	unsigned int scale = element_scale(field(step, 24, 23), field(step, 14, 13));

	from_base(step, field(step, 21, 16) << scale, 1U << scale, LOADS);
}

static void zero_block(const struct step *step)
{
	effects_add(step->effects, register_at(step, 0) & ADDRESS_MASK, 0, STORES);
}

static void copy_or_set(const struct step *step)
{
	step->effects->hazard = STEP_TRANSACTION;
	unplaced(step);
}

static void system_call(const struct step *step)
{
	step->effects->hazard = STEP_SYSTEM_CALL;
}

static void trap(const struct step *step)
{
	step->effects->hazard = STEP_TRAP;
}

/* The first that matches holds. */
static const struct encoding {
	uint32_t mask, value;
	void (*decode)(const struct step *step);
} encodings[] = {
	{ 0x3b000000, 0x39000000, scaled_offset },
	{ 0x3b200000, 0x38000000, unscaled_offset },
	{ 0x3b200c00, 0x38200800, register_offset },
	{ 0x3f200c00, 0x38200000, atomic },
	{ 0x3f200c00, 0x19000000, unscaled_offset }, /* ldapur, stlur */
	{ 0x3b200c00, 0x19000400, copy_or_set },
	{ 0x3b000000, 0x18000000, literal },
	{ 0x3a000000, 0x28000000, pair },
	{ 0xbfa00000, 0x08200000, swap_pair },
	{ 0x3f800000, 0x08000000, exclusive },
	{ 0x3f800000, 0x08800000, ordered },
	{ 0xbf000000, 0x0c000000, whole_vectors },
	{ 0xbf000000, 0x0d000000, lanes },
	{ 0x0a000000, 0x08000000, unplaced }, /* of tags, and through signed pointers */

	{ 0xfe00c000, 0xa4004000, scalable_indexed_load },
	{ 0xffc0e000, 0xe5804000, unplaced }, /* str, among the next */
	{ 0xfe00e000, 0xe4004000, scalable_indexed_store },
	{ 0xfe0fe000, 0xa400a000, scalable_at_base },
	{ 0xfe0fe000, 0xe400e000, scalable_at_base },
	{ 0xfe408000, 0x84408000, scalable_broadcast },
	{ 0x9e000000, 0x84000000, unplaced }, /* the rest of SVE's */
	{ 0xfe000000, 0xe0000000, unplaced }, /* SME's */

	{ 0xffffffe0, 0xd50b7420, zero_block },
	{ 0xffe0001f, 0xd4000001, system_call },
	{ 0xff000000, 0xd4000000, trap },
	{ 0xffff0000, 0x00000000, trap }, /* udf */
};

static int arm64_decode(size_t handle, const uint8_t *code, size_t size,
			const struct cpu_state *cpu, struct effects *effects)
{
	struct step step = { .cpu = cpu, .effects = effects };

	if (size < INSTRUCTION_SIZE)
		return -EILSEQ;
	memcpy(&step.word, code, INSTRUCTION_SIZE);
	step.word = GUINT32_FROM_LE(step.word);
	effects->length = INSTRUCTION_SIZE;

	for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
		if ((step.word & encodings[i].mask) == encodings[i].value) {
			encodings[i].decode(&step);
			break;
		}
	}
	return 0;
}

const struct instruction_set instructions_arm64 = { .decode = arm64_decode };
