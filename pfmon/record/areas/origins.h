/* SPDX-License-Identifier: MIT */
/* What an area is, in whichever process: a symbol, a site, a file.  Each is made only once. */
#ifndef PFMON_RECORD_AREAS_ORIGINS_H
#define PFMON_RECORD_AREAS_ORIGINS_H

#include <pmu/record.h>

#include "debuginfo/binary.h"

struct origin {
	enum pmu_area_kind kind;
	char *name;
	struct binary *binary; /* that has the object or the site; or NULL */
	uint64_t address;      /* there */
	bool is_site;
};

struct origins *origins_new(void);
void origins_free(struct origins *origins);

const struct origin *origins_plain(struct origins *origins, enum pmu_area_kind kind,
				   const char *name);

/* Of what is allocated at @address.  With no @binary, that is the process's. */
const struct origin *origins_site(struct origins *origins, enum pmu_area_kind kind,
				  struct binary *binary, uint64_t address);

/* With no @symbol, the rest of @binary. */
const struct origin *origins_object(struct origins *origins, struct binary *binary,
				    const struct symbol *symbol);

const struct symtab *origins_symbols(struct origins *origins, const struct binary *binary);

#endif /* PFMON_RECORD_AREAS_ORIGINS_H */
