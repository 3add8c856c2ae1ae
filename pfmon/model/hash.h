/* SPDX-License-Identifier: MIT */
/* A hash for keys that are a few pointers and numbers, with no padding among them. */
#ifndef PFMON_MODEL_HASH_H
#define PFMON_MODEL_HASH_H

#include <stdint.h>
#include <string.h>

#include <glib.h>

static inline guint hash_words(const void *key, size_t size)
{
	uint64_t hash = 0;

	for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
		uint32_t word;

		memcpy(&word, (const char *)key + at, sizeof(word));
		hash = (hash ^ hash >> 29 ^ word) * UINT64_C(0x9e3779b97f4a7c15);
	}
	return (guint)(hash >> 32);
}

#endif /* PFMON_MODEL_HASH_H */
