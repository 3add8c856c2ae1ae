/* SPDX-License-Identifier: MIT */
/*
 * libpmu-record: reads and writes pfmon's recordings.  Link with -lpmu-record.
 *
 *	const struct pmu_record *record;
 *	struct pmu_reader *reader;
 *
 *	pmu_reader_open(&reader, fd);
 *	while (!pmu_reader_next(reader, &record) && record)
 *		if (record->kind == PMU_RECORD_SAMPLE)
 *			samples_on_cpu[record->fields[PMU_SAMPLE_CPU]]++;
 *	pmu_reader_close(reader);
 *
 * Calls that can fail return 0 or -errno, and pmu_record_error_message() then
 * says why.  One reader or writer is for one thread at a time.
 */
#ifndef PMU_RECORD_H
#define PMU_RECORD_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define PMU_RECORD_MAX_FIELDS 32
#define PMU_RECORD_MAX_VALUES 8192

/* A reader gives at least so many texts, and all the fields, filled up with "" and 0. */
#define PMU_RECORD_MIN_TEXTS 8

/*
 * Later releases add kinds, and add fields and texts at the end of a kind's.
 * So pass over the kinds that you do not know.
 */
struct pmu_record {
	uint32_t kind;	  /* enum pmu_record_kind; from 1 to 255 */
	uint32_t track;	  /* the id of a PMU_RECORD_TRACK; 0 for the recording as a whole */
	uint64_t time_ns; /* CLOCK_MONOTONIC.  It never decreases within a track */
	const uint64_t *fields;
	const uint64_t *values; /* a list, whose meaning the kind gives */
	const char *const *texts;
	uint32_t nr_fields;
	uint32_t nr_values;
	uint32_t nr_texts;
	uint32_t reserved[5];
};

/*
 * Some kinds define things.  The nth record of such a kind has the id n, and
 * comes before any that refers to it.  The id 0 means none.
 */
enum pmu_record_kind {
	PMU_RECORD_HOST = 1,  /* the first record, at the time when recording began */
	PMU_RECORD_COMMAND,   /* its texts are the arguments */
	PMU_RECORD_CORE_TYPE, /* texts: its name, and its CPUs such as "0-3" */
	PMU_RECORD_EVENT,     /* defines */
	PMU_RECORD_NOTE,      /* its text is for whoever reads a report */
	PMU_RECORD_LOSS,
	PMU_RECORD_TOTAL, /* of an event over the whole run.  Text: why it is not exact */
	PMU_RECORD_EXIT,  /* the run has ended */

	PMU_RECORD_THREAD,    /* a thread has appeared, or has a new name: the text */
	PMU_RECORD_TRACK,     /* defines.  Values: the events whose counts its records carry */
	PMU_RECORD_TRACK_END, /* no record of this track follows */

	PMU_RECORD_MODULE,   /* defines a program, a library or other code */
	PMU_RECORD_MAPPING,  /* a process has mapped part of one */
	PMU_RECORD_FUNCTION, /* defines */
	PMU_RECORD_LOCATION, /* defines an instruction */
	PMU_RECORD_STACK,    /* defines */
	PMU_RECORD_SAMPLE, /* values: how much each of the track's events has grown since its last */

	PMU_RECORD_NAME,  /* defines a text */
	PMU_RECORD_BEGIN, /* of a region.  Values: a reading of each of the track's events */
	PMU_RECORD_END,	  /* likewise.  It is the innermost region of that name, if one is open */
	PMU_RECORD_MARK,  /* likewise */

	PMU_RECORD_RANK,	 /* the file is an MPI rank's.  Text: the MPI library's version */
	PMU_RECORD_CLOCK,	 /* a comparison with the job's reference clock */
	PMU_RECORD_COMMUNICATOR, /* defines.  Text: its name.  Values: runs of its world ranks */
	PMU_RECORD_MPI_CALL, /* at its beginning.  Values: a reading of the call alone, by event */
	PMU_RECORD_MESSAGE,  /* one end of one, which belongs to the track's latest call */

	PMU_RECORD_INSTANCE, /* defines an object that calls run on.  Text: its name */
	PMU_RECORD_CALL,     /* a function has been entered */
	PMU_RECORD_RETURN,   /* from the track's innermost.  Values: a reading of that call alone */
	PMU_RECORD_ARGUMENT, /* of the next call, or the result of the next return.  Text: its value */
	PMU_RECORD_LEFT_OUT,   /* a function that was wanted, and is not traced.  Text: why */
	PMU_RECORD_ALLOCATION, /* defines a block on the heap */
	PMU_RECORD_FREE,

	PMU_RECORD_PROBE,  /* defines a way of watching memory.  Text: what it cannot see */
	PMU_RECORD_AREA,   /* defines a region of memory.  Text: its name */
	PMU_RECORD_ACCESS, /* what a probe has seen of one page of an area, since the last such */

	PMU_RECORD_WAIT,    /* for another thread, at its beginning */
	PMU_RECORD_OFF_CPU, /* likewise, for a stretch in which the thread did not run */
	PMU_RECORD_USE,	    /* of data, by the track's innermost open region */
};

/* The fields and the texts of each kind */

enum pmu_host_field {
	PMU_HOST_DATE_NS, /* CLOCK_REALTIME */
	PMU_HOST_NR_CPUS,
	PMU_HOST_PAGE_SIZE,
	PMU_HOST_BACKEND, /* enum pmu_backend */
	PMU_HOST_JOB,	  /* the same in all files of one MPI job, an outer pfmon's too; or 0 */
};

enum pmu_host_text {
	PMU_HOST_NAME,
	PMU_HOST_KERNEL,
	PMU_HOST_ARCHITECTURE,
	PMU_HOST_CPU_MODEL,
	PMU_HOST_WRITER, /* such as "pfmon 1.0.0" */
};

enum pmu_event_field {
	PMU_EVENT_LEVELS,
	PMU_EVENT_SCALE,  /* the bits of a double */
	PMU_EVENT_PERIOD, /* 0 unless it is sampled */
	PMU_EVENT_RANDOM_MASK,
};

enum pmu_event_text {
	PMU_EVENT_NAME,
	PMU_EVENT_UNIT,
	PMU_EVENT_DETAIL, /* why it is never exact */
};

/* Each is how many more there have been. */
enum pmu_loss_field {
	PMU_LOSS_SAMPLES,   /* found the ring full */
	PMU_LOSS_THROTTLES, /* times that the kernel paused sampling */
	PMU_LOSS_RECORDS,   /* of a source inside the program */
	PMU_LOSS_MISSED,    /* periods that ended in such a pause, or before a late interrupt */
	PMU_LOSS_TRACKS,    /* lack their last records, since the program overwrote their rings */
};

/* As in struct pmu_count. */
enum pmu_total_field {
	PMU_TOTAL_EVENT,
	PMU_TOTAL_VALUE,
	PMU_TOTAL_RAW,
	PMU_TOTAL_ENABLED_NS,
	PMU_TOTAL_RUNNING_NS,
	PMU_TOTAL_STATUS,
	PMU_TOTAL_REASON,
};

enum pmu_exit_field {
	PMU_EXIT_STATUS, /* as a shell gives it */
	PMU_EXIT_SIGNAL,
};

/* Of a thread, and of the track that holds one source's records of it. */
enum pmu_thread_field {
	PMU_THREAD_PID,
	PMU_THREAD_TID,
};

enum pmu_module_kind {
	PMU_MODULE_FILE,
	PMU_MODULE_KERNEL,
	PMU_MODULE_MEMORY, /* the vDSO, or code that a JIT has made */
};

enum pmu_module_field {
	PMU_MODULE_KIND,
	PMU_MODULE_SIZE, /* these two tell whether a file with no build id has changed */
	PMU_MODULE_MTIME_NS,
};

enum pmu_module_text {
	PMU_MODULE_PATH,
	PMU_MODULE_BUILD_ID, /* hexadecimal */
};

enum pmu_mapping_field {
	PMU_MAPPING_PID,
	PMU_MAPPING_MODULE,
	PMU_MAPPING_START,
	PMU_MAPPING_LENGTH,
	PMU_MAPPING_BIAS, /* an address in the module, plus this, is that in the process */
};

/* An address in a file is the one that nm prints.  Any other module's are the process's. */
enum pmu_function_field {
	PMU_FUNCTION_MODULE,
	PMU_FUNCTION_ADDRESS,
	PMU_FUNCTION_SIZE,
};

enum pmu_function_text {
	PMU_FUNCTION_NAME,   /* as in the source */
	PMU_FUNCTION_SYMBOL, /* if that differs */
};

enum pmu_location_field {
	PMU_LOCATION_MODULE,
	PMU_LOCATION_ADDRESS, /* a caller's lies within its call instruction */
	PMU_LOCATION_FUNCTION,
};

/* A frame, with all that called it. */
enum pmu_stack_field {
	PMU_STACK_LOCATION,
	PMU_STACK_CALLER, /* a stack */
	PMU_STACK_IS_CUT, /* 1 if it had callers that could not be found */
};

enum pmu_sample_field {
	PMU_SAMPLE_STACK,
	PMU_SAMPLE_EVENT,
	PMU_SAMPLE_CPU,
	PMU_SAMPLE_PERIOD, /* the events that it stands for */
};

/* Of a begin, an end or a mark. */
enum pmu_point_field {
	PMU_POINT_NAME,
	PMU_POINT_VALUE,    /* of a mark; signed */
	PMU_POINT_LOCATION, /* of the call that began or ended a region */
};

/* A reading is so many values, since the track began, as in struct pmu_count. */
enum pmu_reading_value {
	PMU_READING_RAW,
	PMU_READING_ENABLED_NS,
	PMU_READING_RUNNING_NS,
	PMU_READING_STATUS,
	PMU_READING_REASON,
	PMU_READING_SIZE,
};

enum pmu_rank_field {
	PMU_RANK_NUMBER, /* in MPI_COMM_WORLD */
	PMU_RANK_NR_RANKS,
	PMU_RANK_JOB, /* the same in all files of one run; 0 if unknown */
};

enum pmu_clock_field {
	PMU_CLOCK_OFFSET_NS, /* signed: the record's time, plus this, is the reference's */
	PMU_CLOCK_ERROR_NS,  /* at most, either way */
};

enum pmu_communicator_field {
	PMU_COMMUNICATOR_KEY, /* the same in every member's file */
	PMU_COMMUNICATOR_NR_LOCAL, /* 0, or how many of the ranks are this side of an intercommunicator */
};

/* A run of ranks is so many values. */
enum pmu_run_value {
	PMU_RUN_FIRST,
	PMU_RUN_LENGTH,
	PMU_RUN_STRIDE, /* signed */
	PMU_RUN_SIZE,
};

enum pmu_mpi_class {
	PMU_MPI_OTHER,
	PMU_MPI_POINT_TO_POINT,
	PMU_MPI_COMPLETION,
	PMU_MPI_COLLECTIVE,
	PMU_MPI_COMMUNICATOR,
	PMU_MPI_ONE_SIDED,
	PMU_MPI_FILE,
};

/* A call that fails moves no bytes.  Those of a request count when they are known. */
enum pmu_mpi_field {
	PMU_MPI_NAME, /* such as "MPI_Send", in any language, and for large counts too */
	PMU_MPI_DURATION_NS,
	PMU_MPI_LOCATION, /* of the caller */
	PMU_MPI_CLASS,
	PMU_MPI_SENT, /* bytes; also those put or written */
	PMU_MPI_RECEIVED,
	PMU_MPI_COMMUNICATOR_ID,
	PMU_MPI_ROOT,	       /* 1 + the world rank of a root or a one-sided target; or 0 */
	PMU_MPI_IS_UNFINISHED, /* 1 if the rank ended inside it */
};

enum pmu_message_role {
	PMU_MESSAGE_SEND,	 /* in the call that starts it */
	PMU_MESSAGE_RECEIVE,	 /* in the call that completes it */
	PMU_MESSAGE_SEND_UNSEEN, /* these stand for messages that passed while logging was off */
	PMU_MESSAGE_RECEIVE_UNSEEN,
	PMU_MESSAGE_SEND_CANCELLED, /* takes back the send of the same PMU_MESSAGE_ORDER */
};

/* The nth send of a communicator, sender, receiver and tag goes with the nth receive. */
enum pmu_message_field {
	PMU_MESSAGE_ROLE,
	PMU_MESSAGE_COMMUNICATOR,
	PMU_MESSAGE_PEER, /* a world rank */
	PMU_MESSAGE_TAG,
	PMU_MESSAGE_BYTES, /* for the unseen, how many messages */
	PMU_MESSAGE_ORDER, /* grows with each send, and each receive, that the rank posts */
};

/* An object whose name changes is defined again, with the same serial number. */
enum pmu_instance_field {
	PMU_INSTANCE_SERIAL,
	PMU_INSTANCE_CLASS,  /* a name: its dynamic type */
	PMU_INSTANCE_NUMBER, /* within its class and process, from 1 */
	PMU_INSTANCE_ADDRESS,
	PMU_INSTANCE_BLOCK, /* the allocation that begins with it, unless it is a known member */
};

/* Of a call, and of a function that was left out. */
enum pmu_call_field {
	PMU_CALL_FUNCTION,
	PMU_CALL_INSTANCE,
};

enum pmu_return_kind {
	PMU_RETURN_NORMAL,
	PMU_RETURN_UNWOUND, /* by an exception or longjmp(), at some time up to the record's */
};

enum pmu_return_field {
	PMU_RETURN_KIND,
};

enum pmu_argument_field {
	PMU_ARGUMENT_NAME,
	PMU_ARGUMENT_ADDRESS, /* of a pointer, whose text leaves it out */
};

/* A process's allocations, frees and calls are in the order of their causes, across its tracks. */
enum pmu_allocation_field {
	PMU_ALLOCATION_SIZE,
	PMU_ALLOCATION_STACK, /* whole, or as far as the first caller outside libc and libstdc++ */
	PMU_ALLOCATION_ADDRESS,
};

enum pmu_free_cause {
	PMU_FREE_PLAIN,	  /* also by realloc(), which then allocates */
	PMU_FREE_RUNTIME, /* at the exit, the C library has named it as its own */
	PMU_FREE_EXEC,	  /* the process has executed another program */
};

enum pmu_free_field {
	PMU_FREE_ALLOCATION,
	PMU_FREE_CAUSE,
};

enum pmu_probe_kind {
	PMU_PROBE_EXACT,
	PMU_PROBE_HARDWARE,
	PMU_PROBE_BURSTS,
	PMU_PROBE_FIRST_TOUCH, /* these two count pages, and not accesses */
	PMU_PROBE_WORKING_SET,
};

enum pmu_probe_field {
	PMU_PROBE_KIND,
	PMU_PROBE_PERIOD, /* events from one hardware sample to the next; or else 0 */
};

enum pmu_area_kind {
	PMU_AREA_ANONYMOUS,
	PMU_AREA_STATIC,
	PMU_AREA_HEAP, /* all the blocks of one allocation site */
	PMU_AREA_STACK,
	PMU_AREA_FILE,
	PMU_AREA_NAMED,
};

enum pmu_area_field {
	PMU_AREA_KIND,
	PMU_AREA_PID,
	PMU_AREA_START, /* these two are as it was first seen */
	PMU_AREA_LENGTH,
	PMU_AREA_MODULE, /* of a static object */
	PMU_AREA_SITE,	 /* the stack that allocated it */
};

/* Its track is the accessing thread's.  A node is 1 + its number, or 0 if unknown. */
enum pmu_access_field {
	PMU_ACCESS_PROBE,
	PMU_ACCESS_AREA,
	PMU_ACCESS_PAGE, /* its address, in units of PMU_HOST_PAGE_SIZE */
	PMU_ACCESS_READS,
	PMU_ACCESS_WRITES,
	PMU_ACCESS_NODE,
	PMU_ACCESS_HOME,       /* the node that held the page */
	PMU_ACCESS_HUGE_ORDER, /* it is part of a huge page of 2^this pages */
};

enum pmu_wait_kind {
	PMU_WAIT_MUTEX,
	PMU_WAIT_CONDITION,
	PMU_WAIT_BARRIER,
	PMU_WAIT_JOIN,
	PMU_WAIT_OPENMP_BARRIER,
	PMU_WAIT_RWLOCK,
	PMU_WAIT_SEMAPHORE,
};

enum pmu_wait_field {
	PMU_WAIT_KIND,
	PMU_WAIT_DURATION_NS,
	PMU_WAIT_OBJECT, /* its address */
	PMU_WAIT_LOCATION,
	PMU_WAIT_WAKER_TID,	 /* the thread that ended it; 0 if none did, or it is unknown */
	PMU_WAIT_WAKER_LOCATION, /* where that thread did so */
	PMU_WAIT_WOKEN_NS,	 /* when, since the wait began */
	PMU_WAIT_IS_UNFINISHED,
};

enum pmu_off_cpu_field {
	PMU_OFF_CPU_DURATION_NS,
	PMU_OFF_CPU_WAS_PREEMPTED,
};

enum pmu_use_field {
	PMU_USE_NAME,
	PMU_USE_IS_WRITE,
};

/* The cause of the calling thread's latest failure in this library. */
const char *pmu_record_error_message(void);

struct pmu_reader;

/*
 * Reads @fd to its end.  It may be a pipe, and stays the caller's.
 *
 * -ENOEXEC  it is not a recording
 * -ENODATA  it ends within its header
 * -EPROTO   it needs a later release
 */
int pmu_reader_open(struct pmu_reader **reader, int fd);
void pmu_reader_close(struct pmu_reader *reader);

/*
 * Gives the next record, valid until the next call, or NULL after the last of a
 * whole recording.  All that came before a failure is sound.
 *
 * -ENODATA  the recording is incomplete, and ends here.  If its file grows, call again
 * -EBADMSG  it is damaged from here on
 */
int pmu_reader_next(struct pmu_reader *reader, const struct pmu_record **record);

struct pmu_writer;

/* Writes to @fd, which may be a pipe, and stays the caller's. */
int pmu_writer_open(struct pmu_writer **writer, int fd);

/*
 * -EINVAL  a bad kind, or @reserved is not all 0
 * -E2BIG   too many fields or values, or more than 8 MiB of text
 *
 * After a failure to write, every call fails alike.
 */
int pmu_writer_add(struct pmu_writer *writer, const struct pmu_record *record);

/* Writes out what has been added, so that it outlives the caller. */
int pmu_writer_flush(struct pmu_writer *writer);

/* Flushes, and marks the recording as whole.  Nothing can be added afterwards. */
int pmu_writer_finish(struct pmu_writer *writer);

/* Writes nothing. */
void pmu_writer_close(struct pmu_writer *writer);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif /* PMU_RECORD_H */
