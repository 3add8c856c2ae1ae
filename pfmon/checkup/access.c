// SPDX-License-Identifier: MIT
#include <stdbool.h>
#include <string.h>
#include <sys/prctl.h>

#include <pmu/pmu.h>

#include "base/array.h"
#include "base/sysfs.h"
#include "checkup/access.h"

struct scope {
	const char *topic;
	const char *event;
	uint32_t flags;
};

/* Each takes more privilege than the one before, and so has a fix of its own. */
static const struct scope scopes[] = {
	{ "user level", "page-faults:u", 0 },
	{ "kernel level", "page-faults:k", 0 },
	{ "system-wide", "page-faults:u", PMU_SESSION_SYSTEM_WIDE },
};

/* NULL if nothing does. */
static const char *what_forbids(const struct scope *scope)
{
	const struct pmu_options options = {
		.size = sizeof(options),
		.backend = PMU_BACKEND_PERF_EVENT,
		.flags = scope->flags,
	};
	struct pmu_session *session;

	if (pmu_session_open(&session, scope->event, &options))
		return pmu_error_message();
	pmu_session_close(session);
	return NULL;
}

/* Returns whether perf_event can be reached at all. */
static bool check_seccomp(struct findings *findings)
{
	const char *obstacle, *cause;

	if (prctl(PR_GET_SECCOMP) <= 0) {
		findings_add(findings, VERDICT_OK, "seccomp", "there is no filter");
		return true;
	}
	obstacle = what_forbids(&scopes[0]);
	cause = obstacle ? strstr(obstacle, "a seccomp filter") : NULL;
	findings_add(findings, cause ? VERDICT_NOTE : VERDICT_OK, "seccomp", "%s",
		     cause ?: "the filter allows perf_event_open");
	return !cause;
}

static void check_scope(struct findings *findings, const struct scope *scope)
{
	const char *obstacle = what_forbids(scope);

	if (obstacle)
		findings_add(findings, VERDICT_NOTE, scope->topic, "%s", obstacle);
	else
		findings_add(findings, VERDICT_OK, scope->topic,
			     "permitted to you, with kernel.perf_event_paranoid at %ld",
			     sysctl_read("perf_event_paranoid", 0));
}

void checkup_access(struct findings *findings)
{
	if (!check_seccomp(findings))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(scopes); i++)
		check_scope(findings, &scopes[i]);
}
