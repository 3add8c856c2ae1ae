// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "base/message.h"
#include "base/strings.h"
#include "follow/proc.h"
#include "follow/roster.h"

struct member *roster_add(struct roster *roster, pid_t tid)
{
	struct member *member = calloc(1, sizeof(*member));
	struct proc_status status = proc_status(tid);

	if (!member) {
		fail_no_memory();
		return NULL;
	}
	member->task = (struct task){
		.number = roster->nr_members++,
		.pid = status.pid,
		.tid = tid,
		.ppid = status.ppid,
	};
	SLIST_INSERT_HEAD(&roster->members, member, link);
	return string_copy(&member->task.command, status.name) ? NULL : member;
}

int member_rename(struct member *member, pid_t tid)
{
	struct proc_status status = proc_status(tid);

	if (!*status.name || !strcmp(status.name, member->task.command))
		return 0;
	free(member->task.command);
	return string_copy(&member->task.command, status.name);
}

int roster_assign(struct roster *roster, size_t row, struct member *member)
{
	if (row >= roster->capacity) {
		size_t capacity = 2 * (row + 1);
		struct member **by_row = reallocarray(roster->by_row, capacity,
						      sizeof(struct member *));

		if (!by_row)
			return fail_no_memory();
		while (roster->capacity < capacity)
			by_row[roster->capacity++] = NULL;
		roster->by_row = by_row;
	}
	roster->by_row[row] = member;
	return 0;
}

const struct task *roster_task(const struct roster *roster, size_t row)
{
	return row < roster->capacity && roster->by_row[row] ? &roster->by_row[row]->task : NULL;
}

void roster_free(struct roster *roster)
{
	struct member *next;

	for (struct member *member = SLIST_FIRST(&roster->members); member; member = next) {
		next = SLIST_NEXT(member, link);
		free(member->task.command);
		free(member);
	}
	free(roster->by_row);
}
