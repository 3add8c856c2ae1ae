/* SPDX-License-Identifier: MIT */
#ifndef PFMON_VERB_TRACE_H
#define PFMON_VERB_TRACE_H

/* Takes its command line, and returns pfmon's exit status. */
int verb_trace(int argc, char **argv);

/* The same in a rank that a pfmon outside its launcher has enlisted, which is to run @program. */
int verb_trace_rank(int argc, char **argv, const char *program);

#endif /* PFMON_VERB_TRACE_H */
