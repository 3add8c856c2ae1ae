/* SPDX-License-Identifier: MIT */
/* What a command line asks for.  Every counting front end's options fill in one of these. */
#ifndef PFMON_CMD_REQUEST_H
#define PFMON_CMD_REQUEST_H

#include "cmd/smpl_request.h"
#include "count/config.h"
#include "format/format.h"
#include "format/output.h"

/* A question to answer instead of counting. */
enum query {
	QUERY_NONE,
	QUERY_EVENTS,
	QUERY_EVENTS_IN_FULL,
	QUERY_EVENT_INFO,
	QUERY_SMPL_MODULE,
	QUERY_PLAN,
	QUERY_INFO,
	QUERY_SELF_TEST,
	QUERY_VERSION,
	QUERY_HELP,
	QUERY_HELP_IN_FULL
};

struct request {
	struct count_config config;
	struct smpl_request smpl;
	const struct format *format;
	struct style style;
	const char *outfile; /* as for output_open() */
	bool append;	     /* to @outfile */
	int log_fd;	     /* where results go if there is no @outfile; 0 for the usual place */
	bool verbose;
	enum query query;
	const char *pattern;	   /* what a query is about */
	const char *latest_events; /* the list that --priv-levels would apply to */
};

/* Help and the version are for the reader, whatever else the command line says. */
static inline bool request_is_about_pfmon(const struct request *request)
{
	return request->query == QUERY_HELP || request->query == QUERY_HELP_IN_FULL ||
	       request->query == QUERY_VERSION;
}

/* Opens the place that @request names for results, or else @usual_fd. */
static inline int request_open_output(const struct request *request, struct output *output,
				      int usual_fd)
{
	int fd = request->log_fd ?: usual_fd;

	if (request->append)
		return output_open_to_append(output, request->outfile, fd);
	return output_open(output, request->outfile, fd);
}

#endif /* PFMON_CMD_REQUEST_H */
