// SPDX-License-Identifier: MIT
/* Turns perf_event's records into entries.  pmui_perf_ring_prepare() decides their layout. */
#include <string.h>
#include <sys/param.h>

#include "backend/perf_event/ring.h"
#include "backend/tally.h"

/* The next tick ends a throttle, and no kernel ticks more slowly. */
#define MAX_THROTTLE_NS 10000000

struct sample_record {
	struct perf_event_header header;
	uint64_t id, ip;
	uint32_t pid, tid;
	uint64_t time_ns;
	uint32_t cpu, reserved;
	uint64_t rest[];
};

/* Every other record ends with this. */
struct trailer {
	uint32_t pid, tid;
	uint64_t time_ns;
	uint32_t cpu, reserved;
	uint64_t id;
};

struct lost_record {
	struct perf_event_header header;
	uint64_t id, lost;
};

struct task_record {
	struct perf_event_header header;
	uint32_t pid, parent_pid, tid, parent_tid;
};

struct name_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	char name[];
};

struct mapping_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t start, length, offset;
	uint32_t major, minor;
	uint64_t inode, generation;
	uint32_t protection, flags;
	char path[];
};

/* For each of DWARF's numbers, its place among PMUI_PERF_REGISTERS. */
#if defined(__x86_64__)
static const uint8_t register_places[] = {
	0, 3, 2, 1, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 15, 16, 8
};
#define register_place(number) register_places[number]
#else
#define register_place(number) (number)
#endif

static struct pmui_perf_stream *find_stream(const struct pmui_perf_ring *ring, uint64_t id)
{
	size_t low = 0, high = ring->nr_streams;

	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		*(ring->streams[middle]->members->id <= id ? &low : &high) = middle;
	}
	return ring->streams[low];
}

static const struct pmui_perf_member *find_member(const struct pmui_perf_stream *stream,
						  uint64_t id)
{
	const struct pmui_perf_member *member = stream->members;

	while (member->id != id && member < &stream->members[stream->nr_members - 1])
		member++;
	return member;
}

/* Each of these takes one part of a sample, and returns the next. */
static const uint64_t *take_counts(struct pmu_entry *entry, struct pmui_perf_stream *stream,
				   const uint64_t *words)
{
	const struct pmui_perf_values *group = (const struct pmui_perf_values *)words;
	struct pmui_sampler *sampler = stream->ring->feed.sampler;
	size_t width = 1 + stream->tells_losses;
	uint64_t *tally = NULL;

	if (stream->is_inherited) {
		tally = pmui_tally_get(&sampler->tallies, entry->tid, stream, stream->nr_members);
		if (!tally)
			return group->values + group->nr * width;
	}
	entry->sample.counts = memset(sampler->counts, 0, sampler->nr_events * sizeof(uint64_t));
	for (size_t i = 0; i < MIN(group->nr, stream->nr_members); i++) {
		struct pmui_perf_member *member = &stream->members[i];
		uint64_t *previous = tally ? &tally[i] : &member->previous;
		uint64_t value = group->values[i * width];

		/* A lower value is a new thread's, which has the id of one whose exit was lost. */
		if (member->event != PMUI_NO_EVENT)
			sampler->counts[member->event] = value -
							 (value < *previous ? 0 : *previous);
		*previous = value;
	}
	return group->values + group->nr * width;
}

static const uint64_t *take_chain(struct pmu_sample *sample, uint64_t *room, const uint64_t *words)
{
	const uint64_t *end = words + 1 + *words;
	uint32_t nr = 0, nr_kernel = 0;
	bool in_user = false;

	while (++words < end) {
		if (*words >= PERF_CONTEXT_MAX) {
			in_user = *words == PERF_CONTEXT_USER;
			continue;
		}
		room[nr++] = *words;
		nr_kernel += !in_user;
	}
	if (nr) {
		sample->addresses = room;
		sample->nr_addresses = nr;
		sample->nr_kernel = nr_kernel;
	}
	return end;
}

/* A kernel thread has no such registers, and those of a 32-bit one have other numbers. */
static void take_stack(struct pmu_sample *sample, uint64_t *room, const uint64_t *words)
{
	const uint32_t nr = __builtin_popcountll(PMUI_PERF_REGISTERS);
	const uint64_t *registers = words + 1, *stack = registers + nr + 1;

	if (*words != PERF_SAMPLE_REGS_ABI_64 || !stack[-1])
		return;
	for (uint32_t number = 0; number < nr; number++)
		room[number] = registers[register_place(number)];
	sample->registers = room;
	sample->nr_registers = nr;
	sample->stack = stack;
	sample->stack_size = stack[stack[-1] / sizeof(*stack)];
}

static int visit_sample(struct pmui_perf_ring *ring, const struct sample_record *record,
			const struct pmui_visitor *visitor)
{
	struct pmui_perf_stream *stream = find_stream(ring, record->id);
	const struct pmui_perf_member *member = find_member(stream, record->id);
	bool in_user = (record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) ==
		       PERF_RECORD_MISC_USER;
	const uint64_t *words = record->rest;
	struct pmu_entry entry = {
		.kind = PMU_ENTRY_SAMPLE,
		.cpu = (int)record->cpu,
		.pid = (pid_t)record->pid,
		.tid = (pid_t)record->tid,
		.time_ns = record->time_ns,
		.sample = {
			.event = member->event,
			.level = in_user ? PMU_LEVEL_USER : PMU_LEVEL_KERNEL,
			.period = member->period,
			.addresses = &record->ip,
			.nr_addresses = 1,
			.nr_kernel = !in_user,
		},
	};

	if (stream->sample_type & PERF_SAMPLE_READ)
		words = take_counts(&entry, stream, words);
	if (stream->sample_type & PERF_SAMPLE_CALLCHAIN)
		words = take_chain(&entry.sample, ring->feed.sampler->addresses, words);
	if (stream->sample_type & PERF_SAMPLE_STACK_USER)
		take_stack(&entry.sample, ring->feed.sampler->registers, words);
	return visitor->visit(&entry, visitor->data);
}

static void take_task(struct pmu_entry *entry, const struct task_record *record)
{
	entry->kind = record->header.type == PERF_RECORD_FORK ? PMU_ENTRY_FORK : PMU_ENTRY_EXIT;
	entry->pid = (pid_t)record->pid;
	entry->tid = (pid_t)record->tid;
	entry->parent.pid = (pid_t)record->parent_pid;
	entry->parent.tid = (pid_t)record->parent_tid;
}

static void take_name(struct pmu_entry *entry, const struct name_record *record)
{
	entry->kind = record->header.misc & PERF_RECORD_MISC_COMM_EXEC ? PMU_ENTRY_EXEC :
									 PMU_ENTRY_NAME;
	entry->pid = (pid_t)record->pid;
	entry->tid = (pid_t)record->tid;
	entry->name = record->name;
}

static void take_mapping(struct pmu_entry *entry, const struct mapping_record *record)
{
	entry->kind = PMU_ENTRY_MAPPING;
	entry->mapping = (struct pmu_mapping){
		.start = record->start,
		.length = record->length,
		.offset = record->offset,
		.inode = record->inode,
		.path = strcmp(record->path, "//anon") ? record->path : "",
		.protection = record->protection,
	};
}

static int visit_other(struct pmui_perf_ring *ring, const void *record,
		       const struct pmui_visitor *visitor)
{
	const struct perf_event_header *header = record;
	const struct trailer *trailer =
		(const struct trailer *)((const char *)record + header->size) - 1;
	struct pmui_sampler *sampler = ring->feed.sampler;
	struct pmu_entry entry = {
		.cpu = (int)trailer->cpu,
		.pid = (pid_t)trailer->pid,
		.tid = (pid_t)trailer->tid,
		.time_ns = ring->feed.next_ns,
	};

	switch (header->type) {
	case PERF_RECORD_LOST:
		ring->lost_in_records += ((const struct lost_record *)record)->lost;
		return pmui_feed_tell_losses(&ring->feed,
					     pmui_perf_ring_loss(ring, ring->lost_in_records),
					     entry.time_ns, visitor);
	case PERF_RECORD_THROTTLE:
		entry.kind = PMU_ENTRY_LOSS;
		entry.loss.throttles = 1;
		return visitor->visit(&entry, visitor->data);
	case PERF_RECORD_EXIT:
	case PERF_RECORD_FORK:
		take_task(&entry, record);
		pmui_tallies_forget(&sampler->tallies, entry.tid);
		break;
	case PERF_RECORD_COMM:
		take_name(&entry, record);
		break;
	case PERF_RECORD_MMAP2:
		take_mapping(&entry, record);
		break;
	default:
		return 0;
	}
	return sampler->settings.flags & PMU_SAMPLING_TASKS ?
		       visitor->visit(&entry, visitor->data) :
		       0;
}

static uint64_t time_of(const struct pmui_feed *feed, uint64_t position,
			const struct perf_event_header *header)
{
	/* A loss is written in one piece with the record after it, but has a later time. */
	if (header->type == PERF_RECORD_LOST) {
		position += header->size;
		header = pmui_feed_at(feed, position);
	}
	if (header->type == PERF_RECORD_SAMPLE)
		return pmui_feed_word(feed, position + offsetof(struct sample_record, time_ns));
	return pmui_feed_word(feed, position + header->size - sizeof(struct trailer) +
					    offsetof(struct trailer, time_ns));
}

/* A throttled counter stands still.  Until it is known for how long, any growth says so. */
static void account_throttling(struct pmui_perf_ring *ring, uint64_t position,
			       const struct perf_event_header *header)
{
	struct pmui_perf_stream *stream;
	uint64_t time_ns;

	if (header->type != PERF_RECORD_THROTTLE && header->type != PERF_RECORD_UNTHROTTLE)
		return;
	stream = find_stream(ring, pmui_feed_word(&ring->feed,
						  position + header->size - sizeof(uint64_t)));
	time_ns = time_of(&ring->feed, position, header);
	if (header->type == PERF_RECORD_THROTTLE)
		stream->throttled_at_ns = time_ns;
	stream->throttled_ns += MIN(time_ns - stream->throttled_at_ns, MAX_THROTTLE_NS) + 1;
}

void pmui_perf_ring_scan(struct pmui_perf_ring *ring)
{
	uint64_t head = __atomic_load_n(ring->feed.shared_head, __ATOMIC_ACQUIRE);

	ring->scanned = MAX(ring->scanned, ring->feed.tail);
	while (ring->scanned < head) {
		const struct perf_event_header *header = pmui_feed_at(&ring->feed, ring->scanned);

		account_throttling(ring, ring->scanned, header);
		ring->scanned += header->size;
	}
}

static int visit_record(struct pmui_perf_ring *ring, const struct perf_event_header *header,
			const struct pmui_visitor *visitor)
{
	struct pmui_feed *feed = &ring->feed;
	const void *record = pmui_feed_record(feed, header->size, feed->sampler->record);

	if (header->type == PERF_RECORD_SAMPLE)
		return visit_sample(ring, record, visitor);
	if (feed->tail >= ring->scanned)
		account_throttling(ring, feed->tail, header);
	return visit_other(ring, record, visitor);
}

int pmui_perf_ring_drain(struct pmui_feed *feed, uint64_t until_ns,
			 const struct pmui_visitor *visitor)
{
	int ret = 0;

	while (!ret && feed->tail != feed->head) {
		const struct perf_event_header *header = pmui_feed_at(feed, feed->tail);

		feed->next_ns = time_of(feed, feed->tail, header);
		if (feed->next_ns > until_ns)
			return 0;
		ret = visit_record((struct pmui_perf_ring *)feed, header, visitor);
		pmui_feed_consume(feed, header->size);
	}
	feed->next_ns = PMUI_NEVER;
	return ret;
}
