/* SPDX-License-Identifier: MIT */
/* A file to read.  It rests closed until its turn, since a recording may have thousands. */
#ifndef PFMON_MODEL_INPUT_H
#define PFMON_MODEL_INPUT_H

#include <stdbool.h>
#include <sys/stat.h>

#include <pmu/record.h>

struct input {
	char *path;
	struct stat file;
	int fd;
	struct pmu_reader *reader;	/* NULL while it rests */
	const struct pmu_record *first; /* NULL if there is none, or it has been taken */
};

/* "-" is standard input.  @problem is the reason for a failure, here and below. */
int input_open(struct input **input, const char *path, const char **problem);
void input_free(struct input *input);

/* Whether it can be read again. */
bool input_can_rest(const struct input *input);

/* If it can.  It then starts over. */
void input_rest(struct input *input);

/* As pmu_reader_next(), from the first record on. */
int input_next(struct input *input, const struct pmu_record **record, const char **problem);

/* In bytes; 0 for a pipe. */
uint64_t input_size(const struct input *input);
uint64_t input_position(const struct input *input);

#endif /* PFMON_MODEL_INPUT_H */
