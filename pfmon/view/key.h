/* SPDX-License-Identifier: MIT */
/* What a row of sums stands for, and the cells that say so. */
#ifndef PFMON_VIEW_KEY_H
#define PFMON_VIEW_KEY_H

#include "model/part.h"
#include "view/table.h"

/* Subjects with equal keys are summed. */
struct key {
	const void *what;
	const void *with;
	uint64_t number;
};

/* For a GHashTable. */
guint key_hash(const void *key);
gboolean key_equal(const void *one, const void *other);

/* @subject is a stack, a thread, or a CPU's number in a pointer. */
typedef struct key key_maker(void *data, const void *subject);

struct key key_of_subject(void *unused, const void *subject);
struct key key_of_function(void *unused, const void *stack);
struct key key_of_rank(void *unused, const void *thread);

/* The library and the name. */
void key_put_function(struct table *table, const struct key *key);

/* Of a function, a file or NULL, and a line: the file, the line, both in brief, and the function. */
void key_put_line(struct table *table, const struct key *key);

/* The rank, the pid, the tid and the name. */
void key_put_thread(struct table *table, const struct key *key);

void key_put_rank(struct table *table, const struct key *key);

#endif /* PFMON_VIEW_KEY_H */
