/* SPDX-License-Identifier: MIT */
/* What libFuzzer calls and provides, and what the fuzzers share. */
#ifndef TESTS_FUZZ_FUZZER_H
#define TESTS_FUZZ_FUZZER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* @data up to its first NUL, for g_free(). */
char *input_text(const uint8_t *data, size_t size);

/* The lines of that, and then empty ones until there are @least, for g_strfreev(). */
char **input_lines(const uint8_t *data, size_t size, size_t least);

/* A descriptor of a file that holds @data. */
int input_file(const uint8_t *data, size_t size);

/* Makes @data the standard input. */
void feed_stdin(const uint8_t *data, size_t size);

/* A temporary directory, which is removed at the exit. */
const char *scratch_directory(void);

/* Writes the file @name there, and makes the directories that lead to it. */
void scratch_put(const char *name, const void *data, size_t size);
void scratch_clear(void);

/* An input may be several recordings, end to end.  This is the size of the first. */
size_t first_recording_size(const uint8_t *data, size_t size);

/* Changes one of the records in a recording.  Returns its new size, or 0 if it is unchanged. */
size_t mutate_record(uint8_t *file, size_t size, size_t max_size, unsigned int seed);

#endif
