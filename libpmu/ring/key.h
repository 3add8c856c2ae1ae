/* SPDX-License-Identifier: MIT */
/* A key stands for an area of memory in the process that made it, with no table to keep. */
#ifndef PMUI_RING_KEY_H
#define PMUI_RING_KEY_H

#include <stddef.h>
#include <stdint.h>

#define PMUI_AREA_ADDRESS_BITS 48
#define PMUI_KEY_KIND_SHIFT    56

/* An address has the number of a module above it, since one may take another's place. */
enum pmui_key_kind {
	PMUI_KEY_NAMED = 1, /* the hash of its name */
	PMUI_KEY_BLOCK,	    /* the address of the call that allocated it */
	PMUI_KEY_ANONYMOUS, /* likewise */
	PMUI_KEY_FILE,	    /* the hash of its path */
	PMUI_KEY_STACK,	    /* its thread */
	PMUI_KEY_STATIC,    /* its address */
	PMUI_KEY_TLS,	    /* nothing: it is the program's own, in all threads */
	PMUI_KEY_TEMPLATE,  /* nothing: code from the C++ library, which is no site */
};

/* Where areas overlap, the first of these counts. */
enum pmui_area_layer {
	PMUI_LAYER_NAMES,
	PMUI_LAYER_BLOCKS,
	PMUI_LAYER_MAPPINGS,
	PMUI_NR_AREA_LAYERS
};

/* What a tracer may export, to hear of names.  A @key of 0 ends them. */
#define PMUI_AREA_NAMED_HOOK "pfmon_area_named"
typedef void pmui_area_named(uintptr_t start, size_t length, uint64_t key);

static inline uint64_t pmui_key(enum pmui_key_kind kind, uint64_t value)
{
	return (uint64_t)kind << PMUI_KEY_KIND_SHIFT |
	       (value & ((UINT64_C(1) << PMUI_KEY_KIND_SHIFT) - 1));
}

/* FNV-1a */
static inline uint64_t pmui_text_key(enum pmui_key_kind kind, const char *text)
{
	uint64_t hash = UINT64_C(0xcbf29ce484222325);

	for (; *text; text++)
		hash = (hash ^ (uint8_t)*text) * UINT64_C(0x100000001b3);
	return pmui_key(kind, hash);
}

static inline enum pmui_key_kind pmui_key_kind(uint64_t key)
{
	return key >> PMUI_KEY_KIND_SHIFT;
}

static inline uint64_t pmui_key_address(uint64_t key)
{
	return key & ((UINT64_C(1) << PMUI_AREA_ADDRESS_BITS) - 1);
}

static inline enum pmui_area_layer pmui_key_layer(uint64_t key)
{
	if (pmui_key_kind(key) == PMUI_KEY_NAMED)
		return PMUI_LAYER_NAMES;
	return pmui_key_kind(key) == PMUI_KEY_BLOCK ? PMUI_LAYER_BLOCKS : PMUI_LAYER_MAPPINGS;
}

#endif
