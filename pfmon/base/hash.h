/* SPDX-License-Identifier: MIT */
/* Hashes of numbers and pointers, by multiplication.  The high bits are the good ones. */
#ifndef PFMON_BASE_HASH_H
#define PFMON_BASE_HASH_H

#include <stdint.h>
#include <string.h>

/* The factor is 2^64 over the golden ratio. */
static inline uint64_t hash_scramble(uint64_t value)
{
	return value * UINT64_C(0x9e3779b97f4a7c15);
}

/* An index into a table of 2^@nr_bits slots. */
static inline size_t hash_index(uint64_t value, unsigned int nr_bits)
{
	return hash_scramble(value) >> (64 - nr_bits);
}

static inline uint32_t hash_number(uint64_t value)
{
	return hash_scramble(value) >> 32;
}

/* For a key that is a few pointers and numbers, with no padding among them. */
static inline uint32_t hash_words(const void *key, size_t size)
{
	uint64_t hash = 0;

	for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
		uint32_t word;

		memcpy(&word, (const char *)key + at, sizeof(word));
		hash = hash_scramble(hash ^ hash >> 29 ^ word);
	}
	return hash >> 32;
}

#endif /* PFMON_BASE_HASH_H */
