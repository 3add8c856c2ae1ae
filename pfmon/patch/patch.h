/* SPDX-License-Identifier: MIT */
/*
 * Diverts a function's entry to a stub, which runs a hook, then the instructions that were
 * displaced, and jumps back.  This only computes bytes, for either machine on any host.
 *
 *	site:	jump to the stub, or trap	patch_entry()
 *	stub:	prelude				patch_append_prelude()
 *		the caller's hook, which sees the registers and stack of a call, and keeps them
 *		displaced code, jump back	patch_append_resume()
 *
 * Addresses are those that nm prints.  So is a stub's: the process's, less the module's bias.
 */
#ifndef PFMON_PATCH_PATCH_H
#define PFMON_PATCH_PATCH_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define PATCH_MAX_ENTRY 5

/* A loaded section.  Data is searched for jump tables and the addresses of labels. */
struct patch_section {
	uint64_t address, size;
	const uint8_t *bytes;
	bool is_code;
};

struct patch_symbol {
	uint64_t address, size;
	bool is_part; /* of another function, as "f.cold" is */
};

struct patch_module {
	unsigned int machine; /* EM_X86_64 or EM_AARCH64 */
	const struct patch_section *sections;
	size_t nr_sections;
	/* In any order: all that are known, also .cold parts and those that will not be traced. */
	const struct patch_symbol *functions;
	size_t nr_functions;
};

enum patch_method {
	PATCH_JUMP,
	PATCH_TRAP,
};

struct patch_site {
	enum patch_method method;
	uint64_t function;
	uint64_t address; /* of the patch, which follows any landing pad */
	uint64_t end;	  /* of the code that the stub runs instead */
	/* Why there is no jump, or no patch at all: "it is too short".  Static. */
	const char *reason;
};

struct patcher;

/*
 * The sections' bytes must outlast it.  Returns -ENOEXEC for another machine, and
 * -ENOTSUP for x86-64 if pfmon was built without Capstone.
 */
int patcher_new(const struct patch_module *module, struct patcher **patcher);
void patcher_free(struct patcher *patcher);

/*
 * Settles for a trap where a jump is not safe, unless @method asks for one anyway.
 * Returns -EINVAL, with site->reason, if neither will do.
 */
int patch_choose(struct patcher *patcher, const struct patch_symbol *function,
		 enum patch_method method, struct patch_site *site);

/* Returns how many @bytes go to site->address, or -ERANGE if @stub is out of reach. */
int patch_entry(struct patcher *patcher, const struct patch_site *site, uint64_t stub,
		uint8_t bytes[PATCH_MAX_ENTRY]);

void patch_append_prelude(struct patcher *patcher, const struct patch_site *site, GByteArray *code);

/*
 * @base is where code->data[0] will be.  Returns -ERANGE, having added nothing, if that is
 * too far from what the code refers to: 2 GiB on x86-64, 128 MiB on arm64.
 */
int patch_append_resume(struct patcher *patcher, const struct patch_site *site, uint64_t base,
			GByteArray *code);

#endif /* PFMON_PATCH_PATCH_H */
