/* SPDX-License-Identifier: MIT */
/* What one runtime tells another of where the program has called from. */
#ifndef PFMON_RUNTIME_BASE_SITE_H
#define PFMON_RUNTIME_BASE_SITE_H

#include <stdint.h>

/* Where the program's call returns to.  A wrapper reads it before it calls anything of MPI's. */
extern __thread uintptr_t pfmon_mpi_site
	__attribute__((visibility("default"), tls_model("initial-exec")));

/* The tracer's: where a return to @address would have gone without it. */
__attribute__((visibility("default"))) uintptr_t pfmon_real_return_address(uintptr_t address);

#endif /* PFMON_RUNTIME_BASE_SITE_H */
