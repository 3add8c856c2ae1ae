/* SPDX-License-Identifier: MIT */
/*
 * What the tracer offers to code that sums accesses inside the process.  A key names an
 * area for good, so a sum by page and key stays exact however late it is sent, and whatever
 * has been freed since.
 */
#ifndef PFMON_RUNTIME_BASE_AREAS_H
#define PFMON_RUNTIME_BASE_AREAS_H

#include <stdint.h>

/* Bytes that have one key.  They may be fewer than all that do. */
struct area_piece {
	uintptr_t start;
	uintptr_t end;
	uint64_t key; /* 0 if the collector can tell by the page alone */
};

/*
 * The piece that holds @address.  If a whole page has one key, the piece nearly always
 * covers it.  This takes no lock and makes no call, so a signal handler may use it.
 */
void pfmon_area_find(uintptr_t address, struct area_piece *piece);

/*
 * @listener hears of each range whose keys have just changed, on the thread that changed
 * them and before the program can use them.  It must forget the pieces that any thread has
 * kept of that range.  It runs inside malloc(), free() and mmap(), with the tracer busy.
 */
typedef void area_listener(uintptr_t start, uintptr_t end);
void pfmon_area_listen(area_listener *listener);

#endif /* PFMON_RUNTIME_BASE_AREAS_H */
