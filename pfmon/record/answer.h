/* SPDX-License-Identifier: MIT */
/* The collector's side of the exchange in protocol/plan.h. */
#ifndef PFMON_RECORD_ANSWER_H
#define PFMON_RECORD_ANSWER_H

#include <sys/types.h>

/* As in struct ring_reader, with a struct capture for @data. */
void answer_tracer(void *data, pid_t pid, int socket_fd);

#endif /* PFMON_RECORD_ANSWER_H */
