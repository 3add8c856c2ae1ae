// SPDX-License-Identifier: MIT
#include "cmd/setters.h"
#include "base/message.h"
#include "cmd/values.h"

int option_add_events(struct request *request, const char *value)
{
	if (!*value)
		return fail(-EINVAL, "-e needs an event; pfmon -l lists them");
	request->latest_events = value;
	return count_config_add_events(&request->config, value);
}

int option_add_user_level(struct request *request, const char *value)
{
	request->config.levels |= PMU_LEVEL_USER;
	return 0;
}

int option_add_kernel_level(struct request *request, const char *value)
{
	request->config.levels |= PMU_LEVEL_KERNEL;
	return 0;
}

int option_set_system_wide(struct request *request, const char *value)
{
	request->config.system_wide = true;
	return 0;
}

int option_set_cpus(struct request *request, const char *value)
{
	request->config.cpus = value;
	return 0;
}

int option_set_backend(struct request *request, const char *value)
{
	return value_parse_backend(value, &request->config.backend);
}

int option_set_strict(struct request *request, const char *value)
{
	request->config.strict = true;
	return 0;
}

int option_set_verbose(struct request *request, const char *value)
{
	request->verbose = true;
	return 0;
}

int option_set_append(struct request *request, const char *value)
{
	request->append = true;
	return 0;
}

int option_set_outfile(struct request *request, const char *value)
{
	request->outfile = value;
	return 0;
}

int option_ask_for_help(struct request *request, const char *value)
{
	request->query = QUERY_HELP;
	return 0;
}
