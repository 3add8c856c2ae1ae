/* SPDX-License-Identifier: MIT */
/* What patching needs to know of an instruction set. */
#ifndef PFMON_PATCH_MACHINE_H
#define PFMON_PATCH_MACHINE_H

#include "patch/patch.h"

enum flow {
	FLOW_ON,
	FLOW_BRANCH, /* to its target, or on */
	FLOW_JUMP,   /* to its target */
	FLOW_CALL,
	FLOW_COMPUTED, /* a jump through a register or memory */
	FLOW_RETURN,
};

struct instruction {
	uint64_t address;
	const uint8_t *bytes;
	uint64_t target; /* what it refers to by distance: code, or an operand */
	enum flow flow;
	uint8_t size;
	uint8_t modrm_at; /* x86-64, if it has one */
	bool has_target;
	bool is_padding;
	bool is_immovable;
	bool pops; /* as an epilogue does */
};

enum reference_kind {
	REFERENCE_NEAR, /* a jump, so short that many other bytes look like one */
	REFERENCE_JUMP,
	REFERENCE_CALL,
	REFERENCE_ADDRESS,  /* of a label or a jump table */
	REFERENCE_CONSTANT, /* perhaps a label's address */
};

struct reference {
	enum reference_kind kind;
	uint64_t source, target;
};

struct machine {
	unsigned int jump_size, trap_size;
	unsigned int near_reach; /* of a REFERENCE_NEAR */
	uint8_t trap[4];

	int (*open)(size_t *decoder);
	void (*close)(size_t decoder);
	/* The caller has set the address and the bytes, of which @room can be read. */
	bool (*decode)(size_t decoder, struct instruction *insn, size_t room);
	/*
	 * Finds the first reference in [*from, to), and moves @from past it.  It takes anything
	 * that looks like one, which is far quicker than decoding and cannot lose its way.
	 */
	bool (*search)(const struct patch_section *section, uint64_t *from, uint64_t to,
		       struct reference *found);
	/* How much of a function's start must stay, for indirect calls to land on. */
	unsigned int (*landing_size)(const uint8_t *bytes, size_t size);
	/* Optional: takes back what the landing pad has done, or with @again, does it again. */
	void (*revert_landing)(const uint8_t *bytes, bool again, GByteArray *code);

	/*
	 * These append to @code, which begins at @base, and return false if @target is out of
	 * reach.  How much they append depends on neither.
	 */
	bool (*jump)(GByteArray *code, uint64_t base, uint64_t target);
	bool (*move)(GByteArray *code, uint64_t base, const struct instruction *insn,
		     uint64_t target);
};

extern const struct machine machine_x86_64, machine_arm64;

static inline uint64_t instruction_end(const struct instruction *insn)
{
	return insn->address + insn->size;
}

static inline uint32_t load_le32(const uint8_t *bytes)
{
	uint32_t word;

	memcpy(&word, bytes, sizeof(word));
	return GUINT32_FROM_LE(word);
}

static inline void append_le32(GByteArray *code, uint32_t word)
{
	word = GUINT32_TO_LE(word);
	g_byte_array_append(code, (const uint8_t *)&word, sizeof(word));
}

#endif /* PFMON_PATCH_MACHINE_H */
