/* SPDX-License-Identifier: MIT */
/*
 * Which node a CPU belongs to, and which node holds a page: its home.
 *
 * The kernel tells a page's home only while it is mapped.  So homes_ask() for each page as
 * soon as it is heard of, then homes_look(), and homes_find() at leisure.  With one node
 * or none, those three cost nothing.
 */
#ifndef PFMON_RECORD_MEM_HOMES_H
#define PFMON_RECORD_MEM_HOMES_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* One less than a recording's 0, as its nodes are one less than a recording's. */
#define NODE_UNKNOWN (-1)

#define HOMES_SYSFS "/sys/devices/system/node"

struct homes;

/* @directory is HOMES_SYSFS.  A kernel without NUMA has none, and every node is unknown. */
struct homes *homes_new(const char *directory);
void homes_free(struct homes *homes);

/* Whether there is more than one node. */
bool homes_differ(const struct homes *homes);

int homes_node_of_cpu(struct homes *homes, int cpu);

/* Puts the page at @address on the list for homes_look().  @tid is any thread of @pid. */
void homes_ask(struct homes *homes, pid_t pid, pid_t tid, uint64_t address);

/* Likewise for all the resident pages in the range, which are about to go. */
void homes_ask_last(struct homes *homes, pid_t pid, uint64_t start, uint64_t length);
#define HOMES_EVERYTHING UINT64_MAX /* as @length */

/* Asks the kernel about the listed pages.  @now_ns is of the clock of homes_find(). */
void homes_look(struct homes *homes, uint64_t now_ns);

/* Where the page was at the look nearest to @time_ns that found it; or NODE_UNKNOWN. */
int homes_find(struct homes *homes, pid_t pid, uint64_t address, uint64_t time_ns);

/* The page that has just been put at @start has @size bytes. */
void homes_note_size(struct homes *homes, pid_t pid, uint64_t start, uint64_t size);

/* As PMU_ACCESS_HUGE_ORDER, by the latest such note. */
unsigned int homes_huge_order(const struct homes *homes, pid_t pid, uint64_t address);

/* At the end: lines for journal_note() on missing nodes and on migration; or NULL.  g_free(). */
char *homes_notes(const struct homes *homes);

#endif /* PFMON_RECORD_MEM_HOMES_H */
