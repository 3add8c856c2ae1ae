// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include <libpmu/ring/mapping.h>
#include "base/clock.h"
#include "base/message.h"
#include "collect/order.h"

/* So many messages at a time, so that a storm of new threads cannot starve the old ones. */
#define BATCH 64

/* More than the socket holds, by net.unix.max_dgram_qlen. */
#define MAX_QUEUED 4096
#define MAX_LOOKS  8

struct rings {
	struct ring_reader reader;
	int socket_fd;
	int goodbye_fd; /* or -1 */
	uint64_t key;
	struct ring *first; /* the oldest, so that streams close in the order of their threads */
	struct ring **end;
	uint64_t next_roll_call_ns;
	const char *trouble;
	struct question *questions;
};

struct question {
	pid_t sender;
	int fd;
	struct question *next;
};

struct letter {
	struct pmui_message body;
	pid_t sender;
	int fd; /* or -1 */
};

int rings_adopt(struct rings **rings, const struct ring_reader *reader, int socket_fd, uint64_t key)
{
	*rings = malloc(sizeof(**rings));
	if (!*rings) {
		close(socket_fd);
		return fail_no_memory();
	}
	**rings = (struct rings){ *reader, socket_fd, -1, key, .end = &(*rings)->first };
	return 0;
}

int rings_open(struct rings **rings, const struct ring_reader *reader,
	       const struct pmu_options *options)
{
	unsigned long long secrets[2];
	char address[128];
	int socket_fd;

	if (getrandom(secrets, sizeof(secrets), GRND_INSECURE) < 0)
		return fail_errno("cannot name the collector's socket");
	snprintf(address, sizeof(address), PMUI_COLLECTOR_FORMAT, secrets[0], secrets[1],
		 options->levels, (unsigned long long)options->unavailable,
		 (unsigned long long)options->switch_ns);
	if (setenv(PMUI_COLLECTOR_VARIABLE, address, true))
		return fail_no_memory();
	socket_fd = pmui_socket_listen(secrets[0]);
	if (socket_fd < 0)
		return fail_errno("cannot create the collector's socket");
	return rings_adopt(rings, reader, socket_fd, secrets[1]);
}

int rings_fd(const struct rings *rings)
{
	return rings->socket_fd;
}

/* Keeps the first descriptor.  Anybody can send more. */
static void take_descriptors(struct letter *letter, const struct cmsghdr *part)
{
	for (size_t i = 0; CMSG_LEN((i + 1) * sizeof(int)) <= part->cmsg_len; i++) {
		int fd = ((const int *)CMSG_DATA(part))[i];

		if (letter->fd < 0)
			letter->fd = fd;
		else
			close(fd);
	}
}

static bool receive(const struct rings *rings, struct letter *letter)
{
	union {
		struct cmsghdr header;
		char bytes[CMSG_SPACE(sizeof(struct ucred)) + CMSG_SPACE(sizeof(int))];
	} control;
	struct msghdr message = {
		.msg_iov = &(struct iovec){ &letter->body, sizeof(letter->body) },
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof(control),
	};

	*letter = (struct letter){ .fd = -1 };
	if (recvmsg(rings->socket_fd, &message, MSG_CMSG_CLOEXEC) < 0)
		return false;
	for (struct cmsghdr *part = CMSG_FIRSTHDR(&message); part;
	     part = CMSG_NXTHDR(&message, part))
		if (part->cmsg_type == SCM_RIGHTS)
			take_descriptors(letter, part);
		else if (part->cmsg_type == SCM_CREDENTIALS)
			letter->sender = ((const struct ucred *)CMSG_DATA(part))->pid;
	return true;
}

static int add_ring(struct rings *rings, const struct letter *letter)
{
	struct ring *ring = calloc(1, sizeof(*ring));
	int err;

	if (!ring)
		return fail_no_memory();
	ring->owner = letter->sender;
	if (ring_map(ring, letter->fd)) {
		free(ring);
		/* Its thread would wait for ever, unless the collecting ends. */
		return fail(-ENOMEM,
			    "cannot take a ring from process %d; raise 'ulimit -v', "
			    "'ulimit -n' or vm.max_map_count",
			    letter->sender);
	}
	/* Inside a PID namespace, only the program can name its threads. */
	err = rings->reader.open(&ring->stream, rings->reader.data, ring->owner,
				 ring->tid == ring->pid ? ring->owner : ring->tid);
	if (err) {
		ring_unmap(ring);
		free(ring);
		return err;
	}
	*rings->end = ring;
	rings->end = &ring->next;
	return 0;
}

static int keep_question(struct rings *rings, struct letter *letter)
{
	struct question *question = malloc(sizeof(*question));

	if (!question)
		return fail_no_memory();
	*question = (struct question){ letter->sender, letter->fd, rings->questions };
	rings->questions = question;
	letter->fd = -1;
	return 0;
}

/* One that is closed with no answer lets its thread go on, too. */
static void close_questions(struct rings *rings, bool with_answers)
{
	for (struct question *question; (question = rings->questions); free(question)) {
		rings->questions = question->next;
		if (with_answers)
			rings->reader.answer(rings->reader.data, question->sender, question->fd);
		shutdown(question->fd, SHUT_RDWR); /* a fork may have copied it */
		close(question->fd);
	}
}

static int obey(struct rings *rings, struct letter *letter)
{
	if (letter->body.key != rings->key)
		return 0;
	if (letter->body.version > PMUI_RING_VERSION)
		return fail(-EPROTO, "process %d has a newer libpmu than this pfmon; upgrade pfmon",
			    letter->sender);
	if (letter->body.kind == PMUI_MESSAGE_RING)
		return add_ring(rings, letter);
	if (letter->body.kind == PMUI_MESSAGE_QUESTION && letter->fd >= 0 && rings->reader.answer)
		return keep_question(rings, letter);
	if (letter->body.kind == PMUI_MESSAGE_GOODBYE && rings->goodbye_fd < 0) {
		rings->goodbye_fd = letter->fd;
		letter->fd = -1;
	}
	return 0;
}

static int read_letters(struct rings *rings, size_t most)
{
	struct letter letter;
	int err = 0;

	while (!err && most-- && receive(rings, &letter)) {
		err = obey(rings, &letter);
		if (letter.fd >= 0)
			close(letter.fd);
	}
	return err;
}

static int remove_ring(struct rings *rings, struct ring **link)
{
	struct ring *ring = *link;
	uint64_t dropped = __atomic_load_n(&ring->header->dropped, __ATOMIC_RELAXED);
	int err = rings->reader.close(ring->stream, ring->is_damaged ? 0 : dropped,
				      ring->is_damaged);

	if (ring->is_damaged)
		rings->trouble = "a thread overwrote its ring, so its later records are missing";
	*link = ring->next;
	if (!*link)
		rings->end = link;
	ring_unmap(ring);
	free(ring);
	return err;
}

/* A process that has crashed or exited has not closed its rings. */
static bool is_roll_call_due(struct rings *rings)
{
	uint64_t now = clock_now_ns();

	if (now < rings->next_roll_call_ns)
		return false;
	rings->next_roll_call_ns = now + RINGS_DRAIN_NS;
	return true;
}

static void find_what_is_due(struct rings *rings, bool is_last_time)
{
	bool check_owners = is_roll_call_due(rings);

	for (struct ring *ring = rings->first; ring; ring = ring->next) {
		ring->is_finished |= is_last_time || ring_is_finished(ring, check_owners);
		ring_look(ring);
		ring->due = ring->head;
	}
}

static int read_in_turn(struct rings *rings)
{
	int err = 0;

	for (struct ring *ring = rings->first; !err && ring; ring = ring->next) {
		err = ring_read(ring, &rings->reader, ring->due, UINT64_MAX);
		ring_give_room(ring);
	}
	return err;
}

static bool has_letters(const struct rings *rings)
{
	return recv(rings->socket_fd, NULL, 0, MSG_PEEK) >= 0;
}

/*
 * What is due may have its cause in a ring that is still in the post.  And a letter
 * that wakes the collector must not be read after the last look at its ring.
 */
static int read_in_order(struct rings *rings, bool is_last_time)
{
	int err = 0;

	for (int i = 0; !err && i < MAX_LOOKS && has_letters(rings); i++) {
		err = read_letters(rings, MAX_QUEUED);
		find_what_is_due(rings, is_last_time);
	}
	return err ?: order_read(rings->first, &rings->reader);
}

static int drain_all(struct rings *rings, bool is_last_time)
{
	int err;

	find_what_is_due(rings, is_last_time);
	err = rings->reader.stamp ? read_in_order(rings, is_last_time) : read_in_turn(rings);
	for (struct ring **link = &rings->first; !err && *link;)
		if ((*link)->is_finished) {
			err = ring_read_last_call(*link, &rings->reader);
			err = err ?: remove_ring(rings, link);
		} else {
			link = &(*link)->next;
		}
	return err;
}

int rings_drain(struct rings *rings)
{
	int err = read_letters(rings, BATCH) ?: drain_all(rings, false);

	close_questions(rings, !err);
	return err;
}

bool rings_were_hung_up(const struct rings *rings)
{
	return rings->goodbye_fd >= 0;
}

int rings_finish(struct rings *rings)
{
	/* What is queued can still be read, and senders learn at once that it is over. */
	shutdown(rings->socket_fd, SHUT_RD);
	return read_letters(rings, SIZE_MAX) ?: drain_all(rings, true);
}

const char *rings_trouble(const struct rings *rings)
{
	return rings->trouble;
}

void rings_close(struct rings *rings)
{
	if (!rings)
		return;
	close_questions(rings, false);
	while (rings->first)
		remove_ring(rings, &rings->first);
	close(rings->socket_fd);
	if (rings->goodbye_fd >= 0)
		close(rings->goodbye_fd);
	free(rings);
}
