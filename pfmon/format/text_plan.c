// SPDX-License-Identifier: MIT
#include "format/text_plan.h"
#include "base/utf8.h"

static void print_core_types(FILE *out, const struct plan_event *event)
{
	for (size_t i = 0; i < event->nr_seats; i++) {
		fputs(i ? ", " : " # ", out);
		utf8_print_safely(out, event->seats[i].core_type);
		fprintf(out, ": %s", event->seats[i].counter.text);
	}
}

static void print_set(FILE *out, const struct plan *plan, size_t set, const char *lead)
{
	for (size_t i = 0; i < plan->nr_events; i++) {
		const struct plan_event *event = &plan->events[i];

		if (event->set != set)
			continue;
		fprintf(out, "%sset%zu %-6s ", lead, set, event->seats[0].counter.text);
		utf8_print_safely(out, event->name);
		if (plan->is_mixed)
			print_core_types(out, event);
		fputc('\n', out);
	}
}

static void print_verdict(FILE *out, const struct plan *plan)
{
	if (plan->nr_sets > 1)
		fprintf(out, "# %zu sets", plan->nr_sets);
	else if (plan->conflict)
		fputs("# no plan is possible", out);
	else
		fputs(plan->nr_sets ? "# the events fit at once" : "# no event needs a counter",
		      out);

	if (plan->conflict) {
		fputs(": ", out);
		utf8_print_safely(out, plan->conflict);
	} else if (plan->nr_sets > 1) {
		fputs(", as they were given", out);
	}
	fputc('\n', out);
	if (plan->nr_sets > 1 && !plan->is_fewest)
		fputs("# fewer sets may do: the search for them was cut short\n", out);
}

static void print_plan(FILE *out, const struct plan *plan, const char *lead)
{
	if (plan->cpus)
		fprintf(out, "# plan for CPUs %s\n", plan->cpus);
	for (size_t set = 0; set < plan->nr_sets; set++)
		print_set(out, plan, set, lead);
	print_verdict(out, plan);
}

void text_plan_print(FILE *out, const struct plan *plan)
{
	print_plan(out, plan, "");
}

void text_plan_print_as_comment(FILE *out, const struct plan *plan)
{
	print_plan(out, plan, "# ");
}
