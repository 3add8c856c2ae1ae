/* SPDX-License-Identifier: MIT */
/* The reading end of the rings that code inside the measured program writes. */
#ifndef PFMON_COLLECT_RINGS_H
#define PFMON_COLLECT_RINGS_H

#include <stdbool.h>
#include <sys/types.h>

#include <pmu/pmu.h>

#include <libpmu/ring/key.h>
#include <libpmu/ring/layout.h>

/* A stream is one ring's records.  A failure has been reported, and ends the collecting. */
struct ring_reader {
	int (*open)(void **stream, void *data, pid_t pid, pid_t tid);
	/*
	 * @header is a checked copy of the first bytes of @record, which the program can
	 * still write to.  -EBADMSG, unreported, gives up on this stream alone.
	 */
	int (*read)(void *stream, struct pmui_record header, const void *record);
	/* @dropped calls went unrecorded; or, if it @is_damaged, nobody knows how many. */
	int (*close)(void *stream, uint64_t dropped, bool is_damaged);
	void *data;
	/*
	 * With this, records are read in the order of their stamps across all rings, so that
	 * none comes before its cause.  0 for one that has no stamp, which is read at once.
	 */
	uint64_t (*stamp)(void *stream, struct pmui_record header, const void *record);
	/* For a question, once all that was written before it has been read.  It may be NULL. */
	void (*answer)(void *data, pid_t pid, int socket_fd);
};

struct rings;

/* Makes a socket, and names it in the environment for the command.  @options go along. */
int rings_open(struct rings **rings, const struct ring_reader *reader,
	       const struct pmu_options *options);

/* Takes over the socket of a program that has started pfmon. */
int rings_adopt(struct rings **rings, const struct ring_reader *reader, int socket_fd,
		uint64_t key);

/* Call rings_drain() when this is readable, and at least this often. */
int rings_fd(const struct rings *rings);
#define RINGS_DRAIN_NS 100000000

int rings_drain(struct rings *rings);

/* Whether the program that started pfmon is about to exit, and waits for rings_close(). */
bool rings_were_hung_up(const struct rings *rings);

/* Drains and closes every stream.  Programs that are still running then stop recording. */
int rings_finish(struct rings *rings);

/* What went wrong with any rings, as a sentence; or NULL. */
const char *rings_trouble(const struct rings *rings);

void rings_close(struct rings *rings);

#endif /* PFMON_COLLECT_RINGS_H */
