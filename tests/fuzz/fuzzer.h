/* SPDX-License-Identifier: MIT */
/* What libFuzzer calls and provides, and what the fuzzers share. */
#ifndef TESTS_FUZZ_FUZZER_H
#define TESTS_FUZZ_FUZZER_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* Makes @data the standard input. */
void feed_stdin(const uint8_t *data, size_t size);

#endif
