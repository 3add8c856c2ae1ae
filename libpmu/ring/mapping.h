/* SPDX-License-Identifier: MIT */
/* A ring's memory and its socket's address, which both ends set up alike. */
#ifndef PMUI_RING_MAPPING_H
#define PMUI_RING_MAPPING_H

#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "layout.h"

static inline size_t pmui_ring_span(size_t size)
{
	return PMUI_RING_DATA_OFFSET + 2 * size;
}

static inline char *pmui_ring_data(struct pmui_ring_header *header)
{
	return (char *)header + PMUI_RING_DATA_OFFSET;
}

/* Maps a ring with @size bytes of records, which no child inherits.  NULL and errno on failure. */
static inline struct pmui_ring_header *pmui_ring_map(int fd, size_t size)
{
	const int rights = PROT_READ | PROT_WRITE;
	void *ring = mmap(NULL, pmui_ring_span(size), rights, MAP_SHARED, fd, 0);

	if (ring == MAP_FAILED)
		return NULL;
	if (mmap(pmui_ring_data(ring) + size, size, rights, MAP_SHARED | MAP_FIXED, fd,
		 PMUI_RING_DATA_OFFSET) != MAP_FAILED &&
	    !madvise(ring, pmui_ring_span(size), MADV_DONTFORK))
		return ring;
	munmap(ring, pmui_ring_span(size));
	return NULL;
}

/* Returns the address's length. */
static inline socklen_t pmui_socket_address(struct sockaddr_un *address, unsigned long long number)
{
	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	return offsetof(struct sockaddr_un, sun_path) + 1 +
	       snprintf(address->sun_path + 1, sizeof(address->sun_path) - 1, PMUI_SOCKET_FORMAT,
			number);
}

/* A collector's socket, which says who sent each message.  -1 and errno on failure. */
static inline int pmui_socket_listen(unsigned long long number)
{
	int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), on = 1;
	struct sockaddr_un address;
	socklen_t length = pmui_socket_address(&address, number);

	if (fd < 0 || (!setsockopt(fd, SOL_SOCKET, SO_PASSCRED, &on, sizeof(on)) &&
		       !bind(fd, (struct sockaddr *)&address, length)))
		return fd;
	close(fd);
	return -1;
}

#endif
