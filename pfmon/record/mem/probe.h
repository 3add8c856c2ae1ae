/* SPDX-License-Identifier: MIT */
/* The ways of watching memory.  A new one is a file, and a row in probes.c. */
#ifndef PFMON_RECORD_MEM_PROBE_H
#define PFMON_RECORD_MEM_PROBE_H

#include "record/stream.h"

#define NR_PROBES (PMU_PROBE_WORKING_SET + 1)

/* What one thread did at one address: a single access, or a sum within one area and page. */
struct access {
	uint64_t time_ns; /* as from clock_now_ns() */
	uint64_t address;
	uint64_t reads;
	uint64_t writes;
	pid_t pid;
	pid_t tid;

	/* With 0, the intake finds these out as far as it can. */
	uint32_t area; /* the id of its AREA record */
	uint32_t cpu;  /* 1 + its number, which serves to find @node */
	uint16_t node; /* 1 + the accessing node */
	uint16_t home; /* 1 + the node that held the page */
	uint8_t huge_order;
};

/* One probe at work on one recording. */
struct watch {
	const struct probe *probe;
	struct capture *capture;
	pid_t pid; /* the command's, from begin() on */

	/* The probe may set these, until begin() returns. */
	void *state;
	int fd;		 /* drain() is due when this is readable; it starts as -1 */
	uint64_t period; /* as PMU_PROBE_PERIOD */
};

/* Any function may be NULL.  A failure has been reported, and ends the run. */
struct probe {
	const char *blind_spots; /* what it cannot see, for the PROBE record */

	/* Why it cannot watch this command here, for g_free(); or NULL.  It prints nothing. */
	char *(*excuse)(const struct capture *capture);
	/* Before the command is forked. */
	int (*prepare)(struct watch *watch);
	/* The recording is open, and the command is held before its exec. */
	int (*begin)(struct watch *watch);
	/* Hands over all that it has, at least every RINGS_DRAIN_NS. */
	int (*drain)(struct watch *watch, bool is_last_time);
	/* The process waits to exit or exec. */
	void (*farewell)(struct watch *watch, pid_t pid);
	/* Whether to keep @access, whose area has been found.  They come in order of time. */
	bool (*admits)(struct watch *watch, const struct access *access);
	/* The last record has been read, and is about to be sorted. */
	void (*conclude)(struct watch *watch);
	/* Also after a failure to prepare. */
	void (*release)(struct watch *watch);

	/* As in struct record_source.  The stream's states[SOURCE_MEM] is the chosen probe's. */
	uint64_t ring_kinds;
	int (*read)(struct watch *watch, struct stream *stream, struct pmui_record header,
		    const void *record);
	uint64_t (*stamp)(struct pmui_record header, const void *record);
	void (*close)(struct watch *watch, struct stream *stream);
};

extern const struct probe exact_probe, hardware_probe, bursts_probe, first_touch_probe,
	working_set_probe;

/*
 * Copies @accesses to the intermediate buffer.  Any thread may call these two, but exact
 * counts, which are never dropped, must come from the recorder's.
 */
void watch_add(struct watch *watch, const struct access *accesses, size_t nr);

/* The probe itself has lost so many, as when a ring of the kernel's was full. */
void watch_lose(struct watch *watch, uint64_t nr);

#endif /* PFMON_RECORD_MEM_PROBE_H */
