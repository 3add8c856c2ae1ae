// SPDX-License-Identifier: MIT
/* The collector that a program starts when $PMU_REGIONS is set and pfmon did not launch it. */
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/message.h"
#include "base/status.h"
#include "cmd/cmd.h"
#include "cmd/values.h"
#include "count/regions.h"
#include "count/timer.h"
#include "format/ranked.h"

struct collector {
	struct count_config config;
	struct regions regions;
	struct loop loop;
	struct timer timer;
	struct result result;
};

static int on_message(void *data)
{
	struct collector *collector = data;
	int err = rings_drain(collector->regions.rings);

	collector->loop.done = rings_were_hung_up(collector->regions.rings);
	return err;
}

static int on_timer(void *data)
{
	struct collector *collector = data;

	timer_acknowledge(&collector->timer);
	return on_message(collector);
}

/* The program has died without a goodbye. */
static int on_exit_of_program(void *data)
{
	struct collector *collector = data;

	collector->loop.done = true;
	return 0;
}

static int collect(struct collector *collector, const char *key)
{
	struct loop *loop = &collector->loop;

	if (regions_adopt(&collector->regions, PMUI_COLLECTOR_SOCKET, strtoull(key, NULL, 16)))
		return -ENOMEM;
	loop_add(loop, PMUI_COLLECTOR_SOCKET, on_message);
	loop_add(loop, PMUI_COLLECTOR_PIDFD, on_exit_of_program);
	if (timer_set(&collector->timer, loop, on_timer, RINGS_DRAIN_NS, RINGS_DRAIN_NS) ||
	    loop_run(loop, collector) ||
	    regions_read(&collector->regions, &collector->config, &collector->result))
		return -EIO;
	return result_describe_host(&collector->result);
}

static const char *setting(const char *variable)
{
	const char *value = getenv(variable);

	return value && *value ? value : NULL;
}

/* A mistake here must not cost the user a whole run, so it is reported and passed over. */
static const struct format *read_settings(struct count_config *config)
{
	const char *scope = setting("PMU_REGIONS") ?: "1", *name = setting("PMU_FORMAT");
	const struct format *format = &format_text;

	config->events = getenv("PMU_EVENTS");
	if (strcmp(scope, "1") != 0 && value_parse_region_scope(scope, &config->regions))
		message("PMU_REGIONS: counting each thread");
	if (name && value_parse_format(name, &format))
		message("PMU_FORMAT: printing text");
	return format;
}

static int report(struct collector *collector, const struct format *format, struct output *output)
{
	struct result *result = &collector->result;

	if (format->omits_note && !output_shares_standard_error(output))
		message_lines(result->note);
	result->config = &collector->config;
	return ranked_print(output, format, result, (struct style){ 0 }) ?: output_flush(output);
}

static bool has_socket(void)
{
	struct sockaddr address = { 0 };

	return !getsockname(PMUI_COLLECTOR_SOCKET, &address, &(socklen_t){ sizeof(address) }) &&
	       address.sa_family == AF_UNIX;
}

int cmd_collect(int argc, char **argv)
{
	struct collector collector = { .config.regions = "thread", .result.exit_status = -1 };
	const struct format *format;
	struct output output;
	int err;

	if (argc != 2 || !has_socket())
		return fail(STATUS_FAILED, "%s is for libpmu; see pfmon --regions", argv[0]);
	format = read_settings(&collector.config);
	if (output_open(&output, setting("PMU_OUTPUT"), STDERR_FILENO) &&
	    output_open(&output, NULL, STDERR_FILENO))
		return STATUS_FAILED;
	err = collect(&collector, argv[1]) ?: report(&collector, format, &output);
	err |= output_close(&output);

	/* This lets the program exit. */
	regions_close(&collector.regions);
	timer_close(&collector.timer);
	result_free(&collector.result);
	return err ? STATUS_FAILED : 0;
}
