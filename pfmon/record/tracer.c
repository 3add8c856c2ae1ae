// SPDX-License-Identifier: MIT
#include <glib.h>

#include "base/message.h"
#include "protocol/plan.h"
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
	if (config->sources & SOURCE_BIT(SOURCE_MEM))
		flags |= PLAN_AREAS;
	if (config->sources & SOURCE_BIT(SOURCE_MEM) && mem_wants_farewells())
		flags |= PLAN_FAREWELLS;
	return flags;
}

static int export_settings(uint32_t flags, uint32_t max_depth)
{
	g_autofree char *settings = g_strdup_printf(PLAN_FORMAT, flags, max_depth);

	return setenv(PLAN_VARIABLE, settings, true) ? fail_no_memory() : 0;
}

int tracer_offer(const struct record_config *config, uint32_t more_flags)
{
	int err = export_settings(flags_for(config) | more_flags, config->calls.max_depth);

	if (err)
		return err;
	err = preload_add("trace.so");
	if (err == -ENOENT)
		message("this pfmon has no tracer: trace.so is only built for x86-64 and arm64");
	return err;
}

int tracer_preload(const struct record_config *config)
{
	const struct count_config *count = config->count;

	return loadable_check(count->program ?: count->command[0]) ?: tracer_offer(config, 0);
}
