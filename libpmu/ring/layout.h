/* SPDX-License-Identifier: MIT */
/*
 * What code inside a measured program shares with pfmon's collector.
 *
 * Each thread makes a ring in a sealed memfd, and sends it in a datagram to the
 * socket that $PMU_COLLECTOR names.  Neither side keeps the descriptor.
 *
 * A program may carry an older libpmu for good.  So kinds of record are only
 * ever added, and any other change takes a new version that the collector reads
 * beside this one.
 */
#ifndef PMUI_RING_LAYOUT_H
#define PMUI_RING_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

#define PMUI_RING_VERSION 1

/*
 * The fields of $PMU_COLLECTOR, in hexadecimal: the number in the socket's name,
 * the key, and the levels, unavailable and switch_ns of struct pmu_options.
 */
#define PMUI_COLLECTOR_VARIABLE "PMU_COLLECTOR"
#define PMUI_COLLECTOR_FORMAT	"%llx:%llx:%x:%llx:%llx"
#define PMUI_SOCKET_FORMAT	"pfmon-%llx" /* in the abstract namespace */

/* "pfmon VERB KEY" collects for a program that started it, on these descriptors. */
#define PMUI_COLLECTOR_VERB   "--collect-for-parent"
#define PMUI_COLLECTOR_SOCKET 3
#define PMUI_COLLECTOR_PIDFD  4

enum pmui_message_kind {
	PMUI_MESSAGE_RING,     /* comes with a new ring */
	PMUI_MESSAGE_WAKE,     /* a ring needs draining */
	PMUI_MESSAGE_GOODBYE,  /* comes with a pipe, to be closed once the results are out */
	PMUI_MESSAGE_QUESTION, /* comes with a socket that holds it, and takes the answer */
};

struct pmui_message {
	uint64_t key; /* anybody can reach the socket, but only the program knows this */
	uint32_t version;
	uint32_t kind;
};

/* The records begin here in the file, and their size is a power of two no smaller. */
#define PMUI_RING_DATA_OFFSET (64 << 10)
#define PMUI_RING_MAX_SIZE    (1 << 30)

struct pmui_call {
	uint64_t begin_ns; /* CLOCK_MONOTONIC */
	uint64_t caller;   /* the address that it returns to */
	uint32_t name;
	uint32_t category; /* enum pmu_mpi_class */
};

/* Both sides map the records twice in a row, so that none is split by the ring's end. */
struct pmui_ring_header {
	/* The writer's */
	uint64_t head;	  /* bytes written; release */
	uint64_t dropped; /* calls that could not be recorded */
	int32_t pid;	  /* as the program sees them */
	int32_t tid;
	uint32_t is_closed;    /* nothing follows @head; release */
	uint32_t is_waiting;   /* a futex: the collector clears it when there is room */
	struct pmui_call call; /* the MPI call in progress, unless its time is 0 */
	uint64_t writer_reserved[9];

	/* The collector's, on cache lines of its own */
	uint64_t tail; /* bytes read; release */
	int32_t collector_pid;
	uint32_t collector_reserved[13];
};

enum pmui_record_kind {
	PMUI_RECORD_NAME = 1, /* pmui_text_record: defines @id for this ring, counting from 0 */
	PMUI_RECORD_EVENT,    /* pmui_event_record: likewise, before any counts */
	PMUI_RECORD_PROBLEM,  /* pmui_text_record: something to tell the user; @id is its kind */
	PMUI_RECORD_BEGIN,    /* pmui_point_record */
	PMUI_RECORD_END,      /* likewise; also for a region that is not open */
	PMUI_RECORD_MARK,     /* likewise */

	PMUI_RECORD_RANK,	  /* pmui_rank_record */
	PMUI_RECORD_CLOCK,	  /* pmui_clock_record */
	PMUI_RECORD_COMMUNICATOR, /* pmui_communicator_record: defines @id anew for this ring */
	PMUI_RECORD_TRANSFER,	  /* pmui_transfer_record: of the next call, unless it is unseen */
	PMUI_RECORD_MPI_CALL,	  /* pmui_mpi_record */
	PMUI_RECORD_READING,	  /* pmui_reading_record: two give the next call's counts */

	PMUI_RECORD_CALL,    /* pmui_call_record: @id is a function of a plan */
	PMUI_RECORD_RETURN,  /* likewise: @id is how many of the ring's calls stay open */
	PMUI_RECORD_UNWOUND, /* the same, for a call that was found to have been left */

	/* Each a pmui_heap_record */
	PMUI_RECORD_HEAP_BEGIN,	     /* a ring's first; its address changes at an exec */
	PMUI_RECORD_HEAP_CODE,	     /* the thread waits while the collector reads its mappings */
	PMUI_RECORD_HEAP_ALLOCATION, /* @id is 1 if the stack is cut */
	PMUI_RECORD_HEAP_FREE,	     /* @id is a pmui_free_kind */
	PMUI_RECORD_HEAP_UNTIDY,     /* the process exits with no PMUI_FREE_RUNTIME */

	PMUI_RECORD_EXACT_TABLE, /* @id is its descriptor; the thread waits until this is read */
	PMUI_RECORD_EXACT_SUM,	 /* pmui_sum_record: @id is the place that it has left */

	PMUI_RECORD_AREA, /* pmui_area_record: @id is a pmui_area_change */

	PMUI_RECORD_WAIT,      /* pmui_wait_record: one begins; @id is a pmu_wait_kind */
	PMUI_RECORD_WAIT_END,  /* pmui_wait_end_record: @id is a pmui_wait_end */
	PMUI_RECORD_WAIT_CODE, /* no more than a header: the process's mappings are to be read */

	PMUI_RECORD_USE, /* pmui_point_record with no counts: its value is 1 for a write */
};

enum pmui_problem_kind {
	PMUI_PROBLEM_NO_COUNTS, /* why the thread's events are not counted */
	PMUI_PROBLEM_RUNTIME,	/* a whole sentence, from one of pfmon's runtimes */
};

struct pmui_record {
	uint16_t kind;
	uint16_t nr_words; /* the whole record's size, in units of 8 bytes */
	uint32_t id;
};

struct pmui_text_record {
	struct pmui_record record;
	char text[];
};

struct pmui_event_record {
	struct pmui_record record;
	double scale;
	uint32_t levels;
	uint32_t reserved;
	char texts[]; /* its name, its unit, and why it is never exact; each ends with a NUL */
};

/* An event since the thread's first record, as in struct pmu_count. */
struct pmui_ring_count {
	uint64_t raw;
	uint64_t enabled_ns;
	uint64_t running_ns;
	uint32_t status;
	uint32_t reason;
};

struct pmui_point_record {
	struct pmui_record record; /* @id is a name */
	uint64_t time_ns;	   /* CLOCK_MONOTONIC */
	int64_t value; /* of a mark; or else the address that the call returns to, or 0 */
	struct pmui_ring_count counts[];
};

/* The fields of the following are as in <pmu/record.h>. */

struct pmui_rank_record {
	struct pmui_record record;
	uint32_t rank;
	uint32_t nr_ranks;
	char text[]; /* the MPI library's version */
};

struct pmui_clock_record {
	struct pmui_record record;
	uint64_t time_ns;
	int64_t offset_ns;
	uint64_t error_ns;
};

/* A ring's ids for communicators are from 1 to this.  0 is none. */
#define PMUI_MAX_COMMUNICATORS 255
#define PMUI_MAX_RUNS	       2048

#define PMUI_COMMUNICATOR_NAME_SIZE 128

struct pmui_run {
	int32_t first;
	int32_t length;
	int32_t stride;
};

struct pmui_communicator_record {
	struct pmui_record record;
	uint64_t key;
	uint32_t nr_local;
	uint32_t nr_runs;
	char name[PMUI_COMMUNICATOR_NAME_SIZE];
	struct pmui_run runs[];
};

/* One end of one message. */
struct pmui_transfer_record {
	struct pmui_record record; /* @id is a communicator */
	uint64_t order;
	uint64_t bytes;
	uint32_t role;
	uint32_t peer;
	uint32_t tag;
	uint32_t reserved;
};

struct pmui_mpi_record {
	struct pmui_record record; /* @id is a communicator */
	struct pmui_call call;
	uint64_t end_ns; /* 0 if it never returned */
	uint64_t sent;
	uint64_t received;
	uint32_t root;
	uint32_t reserved;
};

/* The counts are the program's alone.  The results of the function's fetches follow them. */
struct pmui_call_record {
	struct pmui_record record;
	uint64_t time_ns; /* CLOCK_MONOTONIC */
	struct pmui_ring_count counts[];
};

struct pmui_reading_record {
	struct pmui_record record;
	struct pmui_ring_count counts[];
};

enum pmui_free_kind {
	PMUI_FREE_PLAIN,
	PMUI_FREE_RUNTIME,   /* as PMU_FREE_RUNTIME */
	PMUI_FREE_RESIZING,  /* realloc() begins.  An allocation follows, or else this: */
	PMUI_FREE_CANCELLED, /* it has failed */
};

/* As in the table of exact sums. */
struct pmui_sum_record {
	struct pmui_record record;
	uint64_t tag;
	uint64_t key;
	uint64_t reads;
	uint64_t writes;
};

struct pmui_heap_record {
	struct pmui_record record;
	uint64_t time_ns; /* CLOCK_MONOTONIC */
	uint64_t address;
	uint64_t size;	  /* as asked for.  Of a free, the usable size, or 0 if nobody needs it */
	uint64_t stack[]; /* instructions, innermost first */
};

enum pmui_area_change {
	PMUI_AREA_PROCESS, /* a program's first.  @key is its fork's; with 0, the thread waits */
	PMUI_AREA_FORK,	   /* one is about to be made.  @key tells it from others */
	PMUI_AREA_MODULE,  /* @key is its objects', without their addresses */
	PMUI_AREA_SET,
	PMUI_AREA_CLEAR, /* @key is a layer.  Names end too */
};

struct pmui_area_record {
	struct pmui_record record;
	uint64_t time_ns; /* CLOCK_MONOTONIC */
	uint64_t start;
	uint64_t length;
	uint64_t key;
	char text[]; /* a name or a path, if the key is the hash of one */
};

struct pmui_wait_record {
	struct pmui_record record;
	uint64_t time_ns; /* CLOCK_MONOTONIC */
	uint64_t object;  /* for OpenMP: the team, if the barrier ends its region; or else 0 */
	uint64_t site;	  /* the address that the call returns to */
};

enum pmui_wait_end {
	PMUI_WAIT_ENDED,
	PMUI_WAIT_REFUSED,    /* the call was in error, and there was no wait */
	PMUI_WAIT_TEAM_ENDED, /* so have the waits of all threads whose object is @team */
};

struct pmui_wait_end_record {
	struct pmui_record record;
	uint64_t time_ns; /* CLOCK_MONOTONIC */
	uint64_t team;
	uint64_t waker_ns;
	uint64_t waker_site;
	int32_t waker_tid; /* these two are as the program sees them */
	int32_t pid;
};

#endif
