/* SPDX-License-Identifier: MIT */
/* Gives modules, functions, locations and stacks their ids, defining each when it is first used. */
#ifndef PFMON_RECORD_CODE_H
#define PFMON_RECORD_CODE_H

#include "debuginfo/binary.h"
#include "record/journal.h"

struct code;

struct code *code_new(struct journal *journal);
void code_free(struct code *code);

uint32_t code_module(struct code *code, const struct binary *binary);
uint32_t code_function(struct code *code, const struct binary *binary, const struct symbol *symbol);

/* @address is the binary's own.  With no @binary, it is the process's, and nothing is known. */
uint32_t code_location(struct code *code, struct binary *binary, uint64_t address);

/* @locations are innermost first.  @is_cut if the last had callers. */
uint32_t code_stack(struct code *code, const uint32_t *locations, size_t nr, bool is_cut);

#endif /* PFMON_RECORD_CODE_H */
