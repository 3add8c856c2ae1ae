/* SPDX-License-Identifier: MIT */
/* What the MPI shim hands to the wrappers that it has loaded. */
#ifndef PFMON_RUNTIME_BASE_SITE_H
#define PFMON_RUNTIME_BASE_SITE_H

#include <stdint.h>

/* Where the program's call returns to.  A wrapper reads it before it calls anything of MPI's. */
extern __thread uintptr_t pfmon_mpi_site
	__attribute__((visibility("default"), tls_model("initial-exec")));

#endif /* PFMON_RUNTIME_BASE_SITE_H */
