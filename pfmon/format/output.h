/* SPDX-License-Identifier: MIT */
/* Where results go. */
#ifndef PFMON_FORMAT_OUTPUT_H
#define PFMON_FORMAT_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/* FILE.rankN is one rank's share of FILE. */
#define RANK_SUFFIX ".rank"

struct output {
	FILE *stream; /* buffered, and hidden from the command */
	char *name;
	int rank; /* -1 unless other ranks may write to the same place */
	char *buffer;
	int error; /* the errno of the first write that failed */
};

/*
 * @pattern is a file name in which %p, %h, %r and %% are the pid, the host, the
 * MPI rank and '%'.  "-" is standard output, and NULL is @standard_fd.
 * A file that the ranks of a job would share gets RANK_SUFFIX and the rank.
 */
int output_open(struct output *output, const char *pattern, int standard_fd);

/* The same, but a file keeps what it holds. */
int output_open_to_append(struct output *output, const char *pattern, int standard_fd);

/* @name is a file's, and gets no suffix. */
int output_open_as_named(struct output *output, const char *name);

/* The file name that @pattern stands for.  Free @expanded whatever the result. */
int output_expand_own_name(char **expanded, const char *pattern);

/* The same, but never with a suffix. */
int output_expand_name(char **expanded, const char *pattern);

/* Whether @pattern has %r. */
bool output_names_rank(const char *pattern);

/* Whether it is a file with something in it. */
bool output_has_content(const struct output *output);

/* Whether messages would land among the results. */
bool output_shares_standard_error(const struct output *output);

/* Returns -errno if anything could not be written, and leaves the message to output_close(). */
int output_flush(struct output *output);

/* Fails if anything could not be written. */
int output_close(struct output *output);

#endif /* PFMON_FORMAT_OUTPUT_H */
