/* SPDX-License-Identifier: MIT */
/*
 * What the tracer copies out of a program when a function is entered or returns.  The
 * collector makes a list of fetches from DWARF, the runtime runs it, and the collector
 * gives the bytes their meaning.
 *
 * The results follow one another with no padding.  Each is a uint16_t length, or
 * FETCH_FAILED, and then so many bytes.
 */
#ifndef PFMON_PROTOCOL_FETCH_H
#define PFMON_PROTOCOL_FETCH_H

#include <stdint.h>

#define FETCH_MAX_COUNT 96   /* in a list */
#define FETCH_MAX_ROOM	3072 /* for a list's results */
#define FETCH_FAILED	UINT16_MAX

/* Registers that may hold arguments and results.  The general ones go by DWARF's numbers. */
#define FETCH_NR_GENERAL  10
#define FETCH_NR_VECTORS  8
#define FETCH_VECTOR_SIZE 16

enum fetch_kind {
	FETCH_GENERAL, /* at @offset in the register @from */
	FETCH_VECTOR,  /* likewise in xmm or v @from */
	FETCH_X87,     /* st(@from) */
	FETCH_STACK,   /* at @offset from the caller's stack pointer */
	/*
	 * These read at an address: the 64-bit word @word of the earlier fetch @from, plus
	 * @offset.  They fail if that fetch did, if the word is 0, or if the address is bad.
	 */
	FETCH_MEMORY,
	FETCH_STRING,  /* gives what precedes the NUL; all of @size bytes if it is longer */
	FETCH_ADDRESS, /* gives that address, and reads nothing */
};

struct fetch {
	uint8_t kind;
	uint8_t from;
	uint8_t word;
	uint8_t plus; /* 0, or 1 + an earlier fetch whose first word is added to the address */
	int32_t offset;
	uint16_t size;
	uint16_t reserved;
};

#endif /* PFMON_PROTOCOL_FETCH_H */
