// SPDX-License-Identifier: MIT
/* A line for each variable of the environment, and then commands for --control. */
#include <assert.h>
#include <glib.h>
#include <unistd.h>

#include "backend/backend.h"
#include "base/identity.h"
#include "cmd/values.h"
#include "count/control.h"
#include "format/output.h"
#include "fuzz/fuzzer.h"
#include "metric/search.h"

/* $PMU_EVENTS is a list of events, which has its own fuzzer. */
static const char *const variables[] = {
	"PMU_OUTPUT",		"PMU_FORMAT",		"PMU_REGIONS",	"PMU_BACKEND",
	"PMU_METRICS_PATH",	"XDG_CONFIG_HOME",	"PMI_RANK",	"PMI_SIZE",
	"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "SLURM_PROCID", "SLURM_STEP_ID",
};

static int pass_over(const char *name, const char *path, void *data)
{
	return 0;
}

static void read_variables(void)
{
	const struct pmui_backend *backend;
	const struct format *format;
	struct identity identity;
	const char *scope;
	char *name = NULL;

	identity_get(&identity);
	assert(identity.rank >= -1 && identity.nr_ranks >= -1);
	if (!output_expand_name(&name, getenv("PMU_OUTPUT")))
		assert(!output_names_rank(getenv("PMU_OUTPUT")) || identity.rank >= 0);
	free(name);
	value_parse_format(getenv("PMU_FORMAT"), &format);
	value_parse_region_scope(getenv("PMU_REGIONS"), &scope);
	pmui_backend_choose(&backend, PMU_BACKEND_AUTO);
	pmui_search_groups(pass_over, NULL);
}

static void read_commands(char **lines)
{
	g_autofree char *text = g_strjoinv("\n", lines);
	struct control control = { input_file((uint8_t *)text, strlen(text)), .ack_fd = -1 };

	while (control_read(&control) != CONTROL_CLOSED)
		;
	control_close(&control);
}

/* setenv() would keep every value for good. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_auto(GStrv) lines = input_lines(data, size, G_N_ELEMENTS(variables));
	g_auto(GStrv) settings = g_new0(char *, G_N_ELEMENTS(variables) + 1);
	char **inherited = environ;

	for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
		settings[i] = g_strconcat(variables[i], "=", lines[i], NULL);
	environ = settings;
	read_variables();
	environ = inherited;
	read_commands(lines + G_N_ELEMENTS(variables));
	return 0;
}
