// SPDX-License-Identifier: MIT
#include <sys/mman.h>
#include <unistd.h>

#include "backend/page.h"

const void *pmui_page_map(struct pmui_page *page, int fd)
{
	void *address = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED | MAP_POPULATE, fd, 0);

	*page = (struct pmui_page){ address == MAP_FAILED ? NULL : address, getpid() };
	/* A child's copy would keep the counters taken. */
	if (page->address && madvise(address, getpagesize(), MADV_DONTFORK))
		pmui_page_unmap(page);
	return page->address;
}

/* A child may have put something else at the address. */
void pmui_page_unmap(struct pmui_page *page)
{
	if (page->address && page->process == getpid())
		munmap(page->address, getpagesize());
	page->address = NULL;
}
