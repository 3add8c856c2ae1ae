// SPDX-License-Identifier: MIT
/*
 * Usage: unruly-work STEP...
 *
 * Takes the steps in order, prints the error of each call that fails, and exits with 7.
 *
 *	calls=N			begin and end the region "r" so many times
 *	FIELD=N			overwrite that field of the ring's header
 *	header=BYTE		overwrite all of it
 *	KIND=WORDS,ID,BYTE	add a record that is filled with BYTE; no call may follow
 *	drained			wait until pfmon has read all that there is
 *	newer			send pfmon a letter from the next version
 *	close-all		close every descriptor but the first three
 *	files=N			set the limit on open files
 */
#include <err.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include <pmu/pmu.h>

#include "../../../libpmu/ring/mapping.h"

static const char *const kinds[] = {
	[0] = "nothing",
	[PMUI_RECORD_NAME] = "name",
	[PMUI_RECORD_EVENT] = "event",
	[PMUI_RECORD_PROBLEM] = "problem",
	[PMUI_RECORD_BEGIN] = "begin",
	[PMUI_RECORD_END] = "end",
	[PMUI_RECORD_MARK] = "mark",
	[PMUI_RECORD_RANK] = "rank",
	[PMUI_RECORD_CLOCK] = "clock",
	[PMUI_RECORD_COMMUNICATOR] = "communicator",
	[PMUI_RECORD_TRANSFER] = "transfer",
	[PMUI_RECORD_MPI_CALL] = "mpi-call",
	[PMUI_RECORD_READING] = "reading",
	[PMUI_RECORD_WAIT] = "wait",
	[PMUI_RECORD_WAIT_END] = "wait-end",
	[PMUI_RECORD_USE] = "use",
	[200] = "future",
	[0x155] = "garbage",
};

static void check(int err)
{
	if (err)
		printf("%s: %s\n", strerrorname_np(-err), pmu_error_message());
}

/* A preloaded runtime may have a ring too, but not one that begins with an event. */
static struct pmui_ring_header *find_ring(void)
{
	static struct pmui_ring_header *found;
	FILE *maps = found ? NULL : fopen("/proc/self/maps", "r");
	char line[512];
	void *start;

	while (!found && maps && fgets(line, sizeof(line), maps))
		if (strstr(line, "pfmon-ring") && strstr(line, " 00000000 ") &&
		    sscanf(line, "%p", &start) == 1 &&
		    ((struct pmui_record *)pmui_ring_data(start))->kind == PMUI_RECORD_EVENT)
			found = start;
	if (maps)
		fclose(maps);
	if (!found)
		errx(1, "there is no ring");
	return found;
}

static void add_record(uint16_t kind, char *operands)
{
	struct pmui_ring_header *ring = find_ring();
	char *place = pmui_ring_data(ring) + ring->head;
	struct pmui_record record = { .kind = kind };
	size_t size;

	record.nr_words = strtoul(operands, &operands, 0);
	record.id = strtoul(operands + 1, &operands, 0);
	/* One with an absurd size claims more than there is. */
	size = record.nr_words && record.nr_words < 1000 ? record.nr_words * 8 : 8;
	memset(place, (int)strtol(operands + 1, NULL, 0), size);
	memcpy(place, &record, sizeof(record));
	__atomic_store_n(&ring->head, ring->head + size, __ATOMIC_RELEASE);
}

static void wait_until_drained(void)
{
	const struct pmui_ring_header *ring = find_ring();

	while (__atomic_load_n(&ring->tail, __ATOMIC_ACQUIRE) != ring->head)
		usleep(1000);
}

static void send_newer_letter(void)
{
	struct pmui_message letter = { .version = PMUI_RING_VERSION + 1,
				       .kind = PMUI_MESSAGE_WAKE };
	char *key = getenv(PMUI_COLLECTOR_VARIABLE);
	int fd = socket(AF_UNIX, SOCK_DGRAM, 0);
	struct sockaddr_un address;
	socklen_t length;

	if (!key)
		errx(1, "there is no collector");
	length = pmui_socket_address(&address, strtoull(key, &key, 16));
	letter.key = strtoull(key + 1, NULL, 16);
	if (sendto(fd, &letter, sizeof(letter), 0, (struct sockaddr *)&address, length) < 0)
		err(1, "cannot send the letter");
	close(fd);
}

static void limit_files(rlim_t nr)
{
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &limit);
	limit.rlim_cur = nr;
	if (setrlimit(RLIMIT_NOFILE, &limit))
		err(1, "cannot set the limit");
}

static void call(uint64_t nr)
{
	while (nr--) {
		check(pmu_region_begin("r"));
		check(pmu_region_end("r"));
	}
}

static bool scribble(const char *step, char *operands, uint64_t n)
{
	for (size_t kind = 0; kind < sizeof(kinds) / sizeof(*kinds); kind++)
		if (kinds[kind] && !strcmp(step, kinds[kind])) {
			add_record(kind, operands);
			return true;
		}
	if (!strcmp(step, "head"))
		find_ring()->head = n;
	else if (!strcmp(step, "tail"))
		find_ring()->tail = n;
	else if (!strcmp(step, "dropped"))
		find_ring()->dropped = n;
	else if (!strcmp(step, "tid"))
		find_ring()->tid = (int32_t)n;
	else if (!strcmp(step, "is_closed"))
		find_ring()->is_closed = n;
	else if (!strcmp(step, "header"))
		memset(find_ring(), (int)n, sizeof(struct pmui_ring_header));
	else
		return false;
	return true;
}

static void take_step(char *operands)
{
	const char *step = strsep(&operands, "=");
	uint64_t n = operands ? strtoull(operands, NULL, 0) : 0;

	if (!strcmp(step, "calls"))
		call(n);
	else if (!strcmp(step, "drained"))
		wait_until_drained();
	else if (!strcmp(step, "newer"))
		send_newer_letter();
	else if (!strcmp(step, "close-all"))
		closefrom(3);
	else if (!strcmp(step, "files"))
		limit_files(n);
	else if (!operands || !scribble(step, operands, n))
		errx(2, "unknown step '%s'", step);
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++)
		take_step(argv[i]);
	return 7;
}
