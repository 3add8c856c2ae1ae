/* SPDX-License-Identifier: MIT */
/* What a command line asks for.  Every counting front end's options fill in one of these. */
#ifndef PFMON_CMD_REQUEST_H
#define PFMON_CMD_REQUEST_H

#include "count/config.h"
#include "format/format.h"

/* A question to answer instead of counting. */
enum query {
	QUERY_NONE,
	QUERY_EVENTS,
	QUERY_EVENTS_IN_FULL,
	QUERY_EVENT_INFO,
	QUERY_PLAN,
	QUERY_INFO,
	QUERY_VERSION,
	QUERY_HELP
};

struct request {
	struct count_config config;
	const struct format *format;
	struct style style;
	const char *outfile; /* as for output_open() */
	bool append;	     /* to @outfile */
	int log_fd;	     /* where results go if there is no @outfile; 0 for the usual place */
	bool verbose;
	enum query query;
	const char *pattern; /* for QUERY_EVENTS and QUERY_EVENT_INFO */
};

#endif /* PFMON_CMD_REQUEST_H */
