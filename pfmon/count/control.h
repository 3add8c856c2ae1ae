/* SPDX-License-Identifier: MIT */
/* The channel through which another program starts and stops counting, in perf's protocol. */
#ifndef PFMON_COUNT_CONTROL_H
#define PFMON_COUNT_CONTROL_H

enum control_command {
	CONTROL_NONE, /* an empty line, or one that makes no sense */
	CONTROL_ENABLE,
	CONTROL_DISABLE,
	CONTROL_STOP,
	CONTROL_PING,
	CONTROL_CLOSED, /* nobody can write any more */
};

struct control {
	int fd;	    /* -1 if there is no channel */
	int ack_fd; /* -1 if nobody wants an answer */
};

/* @spec is "fifo:CTL[,ACK]", "fd:CTL[,ACK]" or NULL.  Close @control whatever the result. */
int control_open(struct control *control, const char *spec);
void control_close(struct control *control);

/* When the descriptor is readable. */
enum control_command control_read(struct control *control);

/* After the command has taken effect. */
void control_acknowledge(const struct control *control);

#endif /* PFMON_COUNT_CONTROL_H */
