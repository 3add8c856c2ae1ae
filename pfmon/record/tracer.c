// SPDX-License-Identifier: MIT
#include <glib.h>

#include "base/message.h"
#include "base/plan.h"
#include "record/loadable.h"
#include "record/mem/source.h"
#include "record/preload.h"
#include "record/tracer.h"

static uint32_t flags_for(const struct record_config *config)
{
	uint32_t flags = 0;

	if (config->sources & SOURCE_BIT(SOURCE_CALLS))
		flags |= PLAN_CALLS | (config->calls.no_instances ? 0 : PLAN_INSTANCES);
	if (config->sources & SOURCE_BIT(SOURCE_HEAP))
		flags |= PLAN_HEAP | (config->stacks ? PLAN_HEAP_STACKS : 0);
	if (config->sources & SOURCE_BIT(SOURCE_MEM) && mem_wants_farewells(config))
		flags |= PLAN_FAREWELLS;
	return flags;
}

int tracer_preload(const struct record_config *config)
{
	const struct count_config *count = config->count;
	g_autofree char *settings = g_strdup_printf(PLAN_FORMAT, flags_for(config),
						    config->calls.max_depth);
	int err = loadable_check(count->program ?: count->command[0]);

	if (err)
		return err;
	if (setenv(PLAN_VARIABLE, settings, true))
		return fail_no_memory();
	err = preload_add("trace.so");
	if (err == -ENOENT)
		message("this pfmon has no tracer: trace.so is only built for x86-64 and arm64");
	return err;
}
