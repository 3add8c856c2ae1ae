/* SPDX-License-Identifier: MIT */
/* The read-only page in which the kernel describes a descriptor's counters. */
#ifndef PMUI_BACKEND_PAGE_H
#define PMUI_BACKEND_PAGE_H

#include <sys/types.h>

struct pmui_page {
	void *address; /* NULL if it is not mapped */
	pid_t process;
};

/* Returns the address, or NULL if the kernel refuses. */
const void *pmui_page_map(struct pmui_page *page, int fd);
void pmui_page_unmap(struct pmui_page *page);

#endif
