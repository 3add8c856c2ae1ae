// SPDX-License-Identifier: MIT
/*
 * Capstone 4 lacks much of AVX-512, even what the C library's string functions use.  But these
 * encodings are regular: nearly every one reads a whole vector, and a table lists the others.
 */
#include <errno.h>
#include <glib.h>

#include "decode/avx.h"

#define PREFIX_FS	 0x64
#define PREFIX_GS	 0x65
#define PREFIX_ADDRESS32 0x67
#define PREFIX_EVEX	 0x62
#define PREFIX_VEX3	 0xc4
#define PREFIX_VEX2	 0xc5

#define OP_VZERO 0x77 /* the only one without a ModRM byte */

#define MOD_REGISTER 3
#define RM_SIB	     4
#define RM_NO_BASE   5
#define NO_INDEX     4

enum opcode_map {
	MAP_0F = 1,
	MAP_0F38,
	MAP_0F3A
};

/* The legacy prefix that an encoding implies, and whether only one of the two has it. */
enum variant {
	NP = 1 << 0,
	P66 = 1 << 1,
	PF3 = 1 << 2,
	PF2 = 1 << 3,
	ANY = NP | P66 | PF3 | PF2,
	VEX = 1 << 4,
	W0 = 1 << 5,
	L128 = 1 << 6,
};

/* An operand's size is a number of bytes, or one of these. */
enum extent {
	WHOLE = 100, /* of the vector */
	HALF,
	QUARTER,
	EIGHTH,
	BY_W,	   /* 4 or 8 */
	BY_W_TINY, /* 1 or 2 */
	BY_PREFIX, /* a whole vector, or with f3 a float, or with f2 a double */
	MASK,	   /* an opmask register */
	SCATTERED,
};

struct form {
	uint8_t first, last; /* opcodes */
	uint8_t variant;
	uint8_t extent;
	uint8_t direction;
};

/* In each table, the first that matches holds. */
/* clang-format off */
static const struct form forms_0f[] = {
	{ 0x10, 0x10, ANY,		BY_PREFIX,	LOADS },	/* movups, movss */
	{ 0x11, 0x11, ANY,		BY_PREFIX,	STORES },
	{ 0x12, 0x12, PF2 | L128,	8,		LOADS },	/* movddup */
	{ 0x12, 0x12, NP | P66,		8,		LOADS },	/* movlps */
	{ 0x13, 0x13, ANY,		8,		STORES },
	{ 0x16, 0x16, NP | P66,		8,		LOADS },	/* movhps */
	{ 0x17, 0x17, ANY,		8,		STORES },
	{ 0x29, 0x29, ANY,		WHOLE,		STORES },	/* movaps */
	{ 0x2a, 0x2a, ANY,		BY_W,		LOADS },	/* cvtsi2ss */
	{ 0x2b, 0x2b, ANY,		WHOLE,		STORES },	/* movntps */
	{ 0x2c, 0x2d, ANY,		BY_PREFIX,	LOADS },	/* cvtss2si */
	{ 0x2e, 0x2f, NP,		4,		LOADS },	/* comiss */
	{ 0x2e, 0x2f, P66,		8,		LOADS },
	{ 0x5a, 0x5a, NP,		HALF,		LOADS },	/* cvtps2pd */
	{ 0x5b, 0x5b, ANY,		WHOLE,		LOADS },	/* cvttps2dq */
	{ 0x51, 0x5f, ANY,		BY_PREFIX,	LOADS },	/* arithmetic */
	{ 0x6e, 0x6e, ANY,		BY_W,		LOADS },	/* movd */
	{ 0x78, 0x7b, P66 | W0,		HALF,		LOADS },	/* cvtps2qq */
	{ 0x78, 0x79, ANY,		BY_PREFIX,	LOADS },	/* cvtss2usi */
	{ 0x7a, 0x7a, PF3 | W0,		HALF,		LOADS },	/* cvtudq2pd */
	{ 0x7b, 0x7b, PF3 | PF2,	BY_W,		LOADS },	/* cvtusi2ss */
	{ 0x7e, 0x7e, P66,		BY_W,		STORES },	/* movd */
	{ 0x7e, 0x7e, PF3,		8,		LOADS },	/* movq */
	{ 0x7f, 0x7f, ANY,		WHOLE,		STORES },	/* movdqu */
	{ 0x90, 0x90, ANY,		MASK,		LOADS },	/* kmov */
	{ 0x91, 0x91, ANY,		MASK,		STORES },
	{ 0xae, 0xae, ANY,		4,		LOADS },	/* ldmxcsr */
	{ 0xc2, 0xc2, ANY,		BY_PREFIX,	LOADS },	/* cmpps */
	{ 0xc4, 0xc4, ANY,		2,		LOADS },	/* pinsrw */
	{ 0xd1, 0xd3, ANY,		16,		LOADS },	/* psrlw */
	{ 0xd6, 0xd6, ANY,		8,		STORES },	/* movq */
	{ 0xe1, 0xe2, ANY,		16,		LOADS },	/* psraw */
	{ 0xe6, 0xe6, PF3 | VEX,	HALF,		LOADS },	/* cvtdq2pd */
	{ 0xe6, 0xe6, PF3 | W0,		HALF,		LOADS },
	{ 0xe7, 0xe7, ANY,		WHOLE,		STORES },	/* movntdq */
	{ 0xf1, 0xf3, ANY,		16,		LOADS },	/* psllw */
	{ 0x00, 0xff, ANY,		WHOLE,		LOADS },
};

static const struct form forms_0f38[] = {
	{ 0x13, 0x13, P66,		HALF,		LOADS },	/* cvtph2ps */
	{ 0x18, 0x18, ANY,		4,		LOADS },	/* broadcastss */
	{ 0x19, 0x19, ANY,		8,		LOADS },
	{ 0x1a, 0x1a, ANY,		16,		LOADS },
	{ 0x1b, 0x1b, ANY,		32,		LOADS },
	{ 0x2c, 0x2d, ANY | VEX,	WHOLE,		LOADS },	/* maskmovps */
	{ 0x2e, 0x2f, ANY | VEX,	WHOLE,		STORES },
	{ 0x2d, 0x2d, ANY,		BY_W,		LOADS },	/* scalefss */
	{ 0x43, 0x43, ANY,		BY_W,		LOADS },	/* getexpss */
	{ 0x49, 0x4b, ANY,		SCATTERED,	LOADS },	/* tiles */
	{ 0x4d, 0x4d, ANY,		BY_W,		LOADS },	/* rcp14ss */
	{ 0x4f, 0x4f, ANY,		BY_W,		LOADS },	/* rsqrt14ss */
	{ 0x58, 0x58, ANY,		4,		LOADS },	/* pbroadcastd */
	{ 0x59, 0x59, ANY,		8,		LOADS },
	{ 0x5a, 0x5a, ANY,		16,		LOADS },
	{ 0x5b, 0x5b, ANY,		32,		LOADS },
	{ 0x62, 0x62, ANY,		BY_W_TINY,	LOADS },	/* pexpandb */
	{ 0x63, 0x63, ANY,		BY_W_TINY,	STORES },	/* pcompressb */
	{ 0x78, 0x78, ANY,		1,		LOADS },	/* pbroadcastb */
	{ 0x79, 0x79, ANY,		2,		LOADS },
	{ 0x88, 0x89, ANY,		BY_W,		LOADS },	/* expandps */
	{ 0x8a, 0x8b, ANY,		BY_W,		STORES },	/* compressps */
	{ 0x8e, 0x8e, ANY,		WHOLE,		STORES },	/* pmaskmovd */
	{ 0x90, 0x93, ANY,		SCATTERED,	LOADS },
	{ 0xa0, 0xa3, ANY,		SCATTERED,	STORES },
	{ 0xc6, 0xc7, ANY,		SCATTERED,	LOADS },
	{ 0xcb, 0xcb, P66,		BY_W,		LOADS },	/* rcp28ss */
	{ 0xcd, 0xcd, P66,		BY_W,		LOADS },
	{ 0xe0, 0xef, ANY,		BY_W,		MODIFIES },	/* cmpccxadd */
	{ 0xf2, 0xf7, ANY,		BY_W,		LOADS },	/* andn, shlx */
	{ 0x00, 0xff, ANY,		WHOLE,		LOADS },
};

static const struct form forms_0f3a[] = {
	{ 0x0a, 0x0a, P66,		4,		LOADS },	/* roundss */
	{ 0x0b, 0x0b, ANY,		8,		LOADS },
	{ 0x14, 0x14, ANY,		1,		STORES },	/* pextrb */
	{ 0x15, 0x15, ANY,		2,		STORES },
	{ 0x16, 0x16, ANY,		BY_W,		STORES },
	{ 0x17, 0x17, ANY,		4,		STORES },
	{ 0x18, 0x18, ANY,		16,		LOADS },	/* insertf128 */
	{ 0x19, 0x19, ANY,		16,		STORES },
	{ 0x1a, 0x1a, ANY,		32,		LOADS },
	{ 0x1b, 0x1b, ANY,		32,		STORES },
	{ 0x1d, 0x1d, ANY,		HALF,		STORES },	/* cvtps2ph */
	{ 0x20, 0x20, ANY,		1,		LOADS },	/* pinsrb */
	{ 0x21, 0x21, ANY,		4,		LOADS },
	{ 0x22, 0x22, ANY,		BY_W,		LOADS },
	{ 0x27, 0x27, ANY,		BY_W,		LOADS },	/* getmantss */
	{ 0x38, 0x38, ANY,		16,		LOADS },	/* inserti128 */
	{ 0x39, 0x39, ANY,		16,		STORES },
	{ 0x3a, 0x3a, ANY,		32,		LOADS },
	{ 0x3b, 0x3b, ANY,		32,		STORES },
	{ 0x51, 0x51, ANY,		BY_W,		LOADS },	/* rangess */
	{ 0x55, 0x55, ANY,		BY_W,		LOADS },	/* fixupimmss */
	{ 0x57, 0x57, ANY,		BY_W,		LOADS },	/* reducess */
	{ 0x67, 0x67, ANY,		BY_W,		LOADS },	/* fpclassss */
	{ 0xf0, 0xf0, ANY,		BY_W,		LOADS },	/* rorx */
	{ 0x00, 0xff, ANY,		WHOLE,		LOADS },
};
/* clang-format on */

struct avx {
	/* It is longer than any instruction, so that only the final length needs a check. */
	uint8_t bytes[2 * DECODE_MAX_LENGTH];
	unsigned int length; /* so far */

	uint64_t segment;
	bool is_address32;
	bool is_evex;
	bool is_broadcast;
	bool w;
	unsigned int index_high, base_high; /* 0 or 8 */
	unsigned int vector_size;
	unsigned int prefix; /* one of ANY */
	enum opcode_map map;
	uint8_t opcode;
	uint8_t modrm;
};

static uint8_t take_byte(struct avx *insn)
{
	return insn->bytes[insn->length++];
}

static int64_t take_disp32(struct avx *insn)
{
	uint32_t word;

	memcpy(&word, insn->bytes + insn->length, sizeof(word));
	insn->length += sizeof(word);
	return sign_extend(GUINT32_FROM_LE(word), 32);
}

/* Returns the first byte that is none.  The other segments, which pad, all begin at 0. */
static uint8_t take_legacy_prefixes(struct avx *insn, const struct cpu_state *cpu)
{
	for (;;) {
		uint8_t byte = take_byte(insn);

		if (byte == PREFIX_FS || byte == PREFIX_GS)
			insn->segment = byte == PREFIX_FS ? cpu->fs_base : cpu->gs_base;
		else if (byte == PREFIX_ADDRESS32)
			insn->is_address32 = true;
		else if ((byte & 0xe7) != 0x26)
			return byte;
	}
}

static void take_vector_prefix(struct avx *insn, uint8_t lead)
{
	uint8_t byte = take_byte(insn);

	insn->map = MAP_0F;
	insn->is_evex = lead == PREFIX_EVEX;
	if (lead != PREFIX_VEX2) {
		insn->index_high = bit_field(byte, 6, 6) ? 0 : 8;
		insn->base_high = bit_field(byte, 5, 5) ? 0 : 8;
		insn->map = bit_field(byte, insn->is_evex ? 3 : 4, 0);
		byte = take_byte(insn);
		insn->w = bit_field(byte, 7, 7);
	}
	insn->prefix = 1U << bit_field(byte, 1, 0);
	insn->vector_size = 16U << bit_field(byte, 2, 2);
	if (insn->is_evex) {
		byte = take_byte(insn);
		insn->vector_size = 16U << bit_field(byte, 6, 5);
		insn->is_broadcast = bit_field(byte, 4, 4);
	}
}

static bool has_immediate(const struct avx *insn)
{
	uint8_t op = insn->opcode;

	if (insn->map != MAP_0F)
		return insn->map == MAP_0F3A;
	return (op >= 0x70 && op <= 0x73) || op == 0xc2 || (op >= 0xc4 && op <= 0xc6);
}

/* Half precision has maps of its own, and shares the third. */
static bool is_known(const struct avx *insn)
{
	return insn->map == MAP_0F || insn->map == MAP_0F38 ||
	       (insn->map == MAP_0F3A && (!insn->is_evex || insn->prefix == P66));
}

static struct form look_up(const struct avx *insn, const struct form *form)
{
	unsigned int variant = insn->prefix | (insn->is_evex ? 0 : VEX) | (insn->w ? 0 : W0) |
			       (insn->vector_size == 16 ? L128 : 0);

	while (insn->opcode < form->first || insn->opcode > form->last ||
	       !(form->variant & insn->prefix) || (form->variant & ~ANY & ~variant))
		form++;
	return *form;
}

/* Two families fill columns of this map: changes of width, and scalar multiply-adds. */
static struct form form_in_0f38(const struct avx *insn)
{
	static const uint8_t NARROW[] = { HALF, QUARTER, EIGHTH, HALF, QUARTER, HALF };
	unsigned int row = insn->opcode >> 4, column = insn->opcode & 0xf;
	bool narrows = insn->prefix == PF3;

	if (column < G_N_ELEMENTS(NARROW) && row >= (narrows ? 0x1 : 0x2) && row <= 0x3)
		return (struct form){ .extent = NARROW[column],
				      .direction = narrows ? STORES : LOADS };
	if (row >= 0x9 && row <= 0xb && column >= 0x9 && column % 2)
		return (struct form){ .extent = BY_W, .direction = LOADS };
	return look_up(insn, forms_0f38);
}

static struct form form_of(const struct avx *insn)
{
	bool is_stmxcsr = insn->opcode == 0xae && bit_field(insn->modrm, 5, 3) == 3;

	if (insn->map == MAP_0F && is_stmxcsr)
		return (struct form){ .extent = 4, .direction = STORES };
	if (insn->map == MAP_0F38)
		return form_in_0f38(insn);
	return look_up(insn, insn->map == MAP_0F ? forms_0f : forms_0f3a);
}

static unsigned int size_of(const struct avx *insn, unsigned int extent)
{
	switch (insn->is_broadcast ? BY_W : extent) {
	case WHOLE ... EIGHTH:
		return insn->vector_size >> (extent - WHOLE);
	case BY_W:
		return 4U << insn->w;
	case BY_W_TINY:
		return 1U << insn->w;
	case BY_PREFIX:
		return insn->prefix == PF3 ? 4 : insn->prefix == PF2 ? 8 : insn->vector_size;
	case MASK:
		return (insn->prefix == NP ? 2U : 1U) << (2 * insn->w);
	default:
		return extent;
	}
}

/* EVEX counts a short displacement in operands of @size. */
static uint64_t take_address(struct avx *insn, const struct cpu_state *cpu, unsigned int size)
{
	unsigned int mod = bit_field(insn->modrm, 7, 6), base = bit_field(insn->modrm, 2, 0);
	uint64_t address = 0;

	if (!mod && base == RM_NO_BASE) {
		address = take_disp32(insn);
		return address + cpu->pc + insn->length + has_immediate(insn);
	}
	if (base == RM_SIB) {
		uint8_t sib = take_byte(insn);
		unsigned int index = insn->index_high + bit_field(sib, 5, 3);

		base = bit_field(sib, 2, 0);
		if (index != NO_INDEX)
			address = cpu->gpr[index] << bit_field(sib, 7, 6);
		if (!mod && base == RM_NO_BASE)
			return address + take_disp32(insn);
	}
	address += cpu->gpr[insn->base_high + base];
	if (mod == 1)
		return address + sign_extend(take_byte(insn), 8) * (insn->is_evex ? size : 1);
	return address + (mod ? take_disp32(insn) : 0);
}

static void take_operand(struct avx *insn, const struct cpu_state *cpu, struct effects *effects)
{
	struct form form;
	unsigned int size;
	uint64_t address;

	insn->modrm = take_byte(insn);
	if (bit_field(insn->modrm, 7, 6) == MOD_REGISTER) {
		effects->is_partial = insn->map == MAP_0F && insn->opcode == 0xf7; /* maskmovdqu */
		return;
	}
	form = form_of(insn);
	size = size_of(insn, form.extent);
	address = take_address(insn, cpu, size);
	if (insn->is_address32)
		address = (uint32_t)address;
	if (form.extent == SCATTERED)
		effects->is_partial = true;
	else
		effects_add(effects, insn->segment + address, size, form.direction);
}

int avx_decode(const uint8_t *code, size_t size, const struct cpu_state *cpu,
	       struct effects *effects)
{
	struct avx insn = { 0 };
	uint8_t lead;

	memcpy(insn.bytes, code, size);
	lead = take_legacy_prefixes(&insn, cpu);
	if (lead != PREFIX_VEX2 && lead != PREFIX_VEX3 && lead != PREFIX_EVEX)
		return -ENOENT;
	take_vector_prefix(&insn, lead);
	if (!is_known(&insn))
		return -EILSEQ;
	insn.opcode = take_byte(&insn);
	if (insn.map != MAP_0F || insn.opcode != OP_VZERO)
		take_operand(&insn, cpu, effects);
	effects->length = insn.length + has_immediate(&insn);
	return effects->length <= size ? 0 : -EILSEQ;
}
