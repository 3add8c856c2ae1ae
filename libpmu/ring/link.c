// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "ring/link.h"
#include "ring/mapping.h"

static int send_on(int socket_fd, const struct pmui_link *link, enum pmui_message_kind kind, int fd)
{
	struct pmui_message body = { link->key, PMUI_RING_VERSION, kind };
	union {
		struct cmsghdr header;
		char bytes[CMSG_SPACE(sizeof(fd))];
	} control = { .bytes = { 0 } };
	struct sockaddr_un address;
	struct msghdr message = {
		.msg_name = &address,
		.msg_namelen = pmui_socket_address(&address, link->socket_number),
		.msg_iov = &(struct iovec){ &body, sizeof(body) },
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = fd < 0 ? 0 : sizeof(control),
	};
	/* A collector whose queue is full needs no waking. */
	int flags = MSG_NOSIGNAL | (kind == PMUI_MESSAGE_WAKE ? MSG_DONTWAIT : 0);

	control.header.cmsg_len = CMSG_LEN(sizeof(fd));
	control.header.cmsg_level = SOL_SOCKET;
	control.header.cmsg_type = SCM_RIGHTS;
	memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
	if (TEMP_FAILURE_RETRY(sendmsg(socket_fd, &message, flags)) >= 0 || errno == EAGAIN)
		return 0;
	return errno == EPIPE ? -ECONNREFUSED : -errno;
}

int pmui_link_send(const struct pmui_link *link, enum pmui_message_kind kind, int fd)
{
	int socket_fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	int err;

	if (socket_fd < 0)
		return -errno;
	err = send_on(socket_fd, link, kind, fd);
	close(socket_fd);
	return err;
}

void pmui_link_hang_up(const struct pmui_link *link)
{
	int ends[2];
	char byte;

	if (pipe2(ends, O_CLOEXEC))
		return;
	pmui_link_send(link, PMUI_MESSAGE_GOODBYE, ends[1]);
	close(ends[1]);
	TEMP_FAILURE_RETRY(read(ends[0], &byte, 1));
	close(ends[0]);
}
