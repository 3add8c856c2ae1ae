// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "runtime/trace/ask.h"

static int copy_plan(const struct plan_request *request, size_t size, int fd)
{
	ssize_t copied = size > request->room_size ? 0 : pread(fd, (void *)request->room, size, 0);

	if (copied < 0)
		return -errno;
	return (size_t)copied == size ? 0 : -EPROTO;
}

static int await_answer(int socket_fd, const struct plan_request *request,
			struct plan_answer *answer)
{
	union {
		struct cmsghdr header;
		char bytes[CMSG_SPACE(sizeof(int))];
	} control;
	struct msghdr message = {
		.msg_iov = &(struct iovec){ answer, sizeof(*answer) },
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof(control),
	};
	ssize_t size = TEMP_FAILURE_RETRY(recvmsg(socket_fd, &message, MSG_CMSG_CLOEXEC));
	int fd, err;

	if (size != sizeof(*answer))
		return -EPIPE;
	if (!request->room || !answer->size)
		return 0;
	if (!CMSG_FIRSTHDR(&message))
		return -EMFILE;
	memcpy(&fd, CMSG_DATA(&control.header), sizeof(fd));
	err = copy_plan(request, answer->size, fd);
	close(fd);
	return err;
}

/* The collector gets a socket with the question in it, so it never waits for the program. */
int ask_collector(struct runtime_thread *thread, const struct plan_request *request,
		  struct plan_answer *answer)
{
	int ends[2], err;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return -errno;
	err = send(ends[0], request, sizeof(*request), 0) < 0 ?
		      -errno :
		      pmui_link_send(thread->log.ring.link, PMUI_MESSAGE_QUESTION, ends[1]);
	close(ends[1]);
	if (!err)
		err = await_answer(ends[0], request, answer);
	close(ends[0]);
	return err == -ECONNREFUSED ? -EPIPE : err;
}
