/* SPDX-License-Identifier: MIT */
/* Standard input, which each run of the command should find as the first did. */
#ifndef PFMON_LAUNCH_INPUT_H
#define PFMON_LAUNCH_INPUT_H

#include <stdbool.h>
#include <sys/types.h>

struct input {
	off_t start;   /* negative if it cannot be rewound */
	bool is_piped; /* what one run reads is lost to the next */
};

void input_mark(struct input *input);
int input_rewind(const struct input *input);

#endif /* PFMON_LAUNCH_INPUT_H */
