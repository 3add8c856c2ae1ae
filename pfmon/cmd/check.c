// SPDX-License-Identifier: MIT
#include <unistd.h>

#include "base/message.h"
#include "base/status.h"
#include "cmd/check.h"
#include "count/session.h"
#include "format/output.h"

static void warn(const struct plan *plan, const struct pmu_session *session)
{
	if (pmu_session_notice(session))
		message("%s", pmu_session_notice(session));
	if (plan->conflict && !plan->nr_sets)
		message("not even turns would help, so split the group or free a counter: %s",
			plan->conflict);
}

static int print_plan(const struct request *request, const struct plan *plan,
		      const struct pmu_session *session)
{
	struct output output;

	if (output_open(&output, request->outfile, STDOUT_FILENO))
		return STATUS_FAILED;
	if (!request->format->is_for_programs || !output_shares_standard_error(&output))
		warn(plan, session);
	request->format->print_plan(output.stream, plan);
	if (output_close(&output))
		return STATUS_FAILED;
	return plan->conflict ? STATUS_DOES_NOT_FIT : 0;
}

int check_events(const struct request *request)
{
	struct pmu_session *session;
	struct plan *plan;
	int status;

	if (session_open_plan(&session, &request->config))
		return STATUS_FAILED;
	status = plan_read(&plan, session) ? STATUS_FAILED : print_plan(request, plan, session);
	plans_free(plan);
	pmu_session_close(session);
	return status;
}
