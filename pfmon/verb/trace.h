/* SPDX-License-Identifier: MIT */
#ifndef PFMON_VERB_TRACE_H
#define PFMON_VERB_TRACE_H

#include <stdbool.h>

/* Takes its command line, and returns pfmon's exit status. */
int verb_trace(int argc, char **argv);

/* Whether @options, which are ENLIST_OPTIONS, are pfmon trace's.  If so, this is ENLIST_VERB. */
bool trace_has_enlisted(const char *options);
int verb_trace_rank(int argc, char **argv);

#endif /* PFMON_VERB_TRACE_H */
