// SPDX-License-Identifier: MIT
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/utf8.h"
#include "format/text_header.h"

#define MIB (1024 * 1024)

static void begin_line(FILE *out, const char *label)
{
	fprintf(out, "# %-9s:", label);
}

/* Prints nothing if there are no @words, which end with NULL. */
static void print_words(FILE *out, const char *label, const char *const *words)
{
	if (!words || !*words)
		return;
	begin_line(out, label);
	for (; *words; words++) {
		fputc(' ', out);
		utf8_print_safely(out, *words);
	}
	fputc('\n', out);
}

static void print_line(FILE *out, const char *label, const char *text)
{
	print_words(out, label, (const char *const[]){ text, NULL });
}

static void print_date(FILE *out)
{
	time_t now = time(NULL);
	struct tm fields;
	char date[32];

	if (gmtime_r(&now, &fields) && strftime(date, sizeof(date), "%FT%TZ", &fields))
		print_line(out, "date", date);
}

static void print_machine(FILE *out, const struct result *result)
{
	const struct utsname *system = &result->identity.system;

	print_line(out, "host", system->nodename);
	print_words(out, "kernel",
		    (const char *const[]){ system->sysname, system->release, system->machine,
					   NULL });
	print_line(out, "CPU model", result->cpu_model);
	begin_line(out, "CPUs");
	fprintf(out, " %ld online\n", sysconf(_SC_NPROCESSORS_ONLN));
	begin_line(out, "memory");
	fprintf(out, " %ld MiB\n", sysconf(_SC_PHYS_PAGES) / (MIB / sysconf(_SC_PAGESIZE)));
}

static void print_target(FILE *out, const struct count_config *config)
{
	print_words(out, "command", (const char *const *)config->command);
	if (config->system_wide)
		print_line(out, "CPU list", config->cpus ?: "all that pfmon may run on");
	print_words(out, "cgroups", (const char *const *)config->cgroups);
	if (!config->nr_attachments)
		return;
	begin_line(out, "attached");
	for (size_t i = 0; i < config->nr_attachments; i++)
		fprintf(out, " %d", config->attachments[i].id);
	fputc('\n', out);
}

void text_header_print(FILE *out, const struct result *result)
{
	print_date(out);
	print_machine(out, result);
	print_line(out, "pfmon", pmu_version());
	print_line(out, "back end", pmu_backend_name(result->backend));
	print_target(out, result->config);
	if (!result->is_interval) {
		begin_line(out, "duration");
		fprintf(out, " %.6f s\n", (double)result->elapsed_ns / NSEC_PER_SEC);
	}
	fputs("#\n", out);
}
