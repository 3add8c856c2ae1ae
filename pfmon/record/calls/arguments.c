// SPDX-License-Identifier: MIT
#include "record/calls/arguments.h"
#include "record/calls/value.h"

struct argument {
	char *name;
	uint32_t name_id; /* or 0, until the function is first called */
	struct value value;
};

struct arguments {
	bool is_variadic;
	bool has_result;
	struct value result;
	GString *text;
	size_t nr;
	struct argument list[];
};

/* "this" is the call's instance. */
static void add_arguments(struct arguments *arguments, const struct signature *signature,
			  struct fetch_list *list)
{
	arguments->is_variadic = signature->is_variadic;
	for (size_t i = 0; i < signature->nr_parameters; i++) {
		const struct parameter *parameter = &signature->parameters[i];
		struct argument *argument = &arguments->list[arguments->nr];

		if (parameter->is_artificial)
			continue;
		arguments->nr++;
		argument->name = *parameter->name ? g_strdup(parameter->name) :
						    g_strdup_printf("arg%zu", arguments->nr);
		value_of_parameter(&argument->value, parameter, list);
	}
}

struct arguments *arguments_new(const struct signature *signature, struct fetch_list *at_entry,
				struct fetch_list *at_return)
{
	struct arguments *arguments;

	if (!signature)
		return NULL;
	arguments =
		g_malloc0(sizeof(*arguments) + signature->nr_parameters * sizeof(struct argument));
	if (at_entry)
		add_arguments(arguments, signature, at_entry);
	arguments->has_result = at_return && signature->result.type->kind != TYPE_VOID;
	if (arguments->has_result)
		value_of_parameter(&arguments->result, &signature->result, at_return);
	if (!arguments->nr && !arguments->has_result) {
		g_free(arguments);
		return NULL;
	}
	arguments->text = g_string_new(NULL);
	return arguments;
}

void arguments_free(struct arguments *arguments)
{
	if (!arguments)
		return;
	for (size_t i = 0; i < arguments->nr; i++)
		g_free(arguments->list[i].name);
	g_string_free(arguments->text, true);
	g_free(arguments);
}

static uint64_t format(struct arguments *arguments, const struct value *value,
		       const struct fetched *fetched)
{
	return value_format(value, fetched, g_string_truncate(arguments->text, 0));
}

static void record(const struct arguments *arguments, struct stream *stream, uint64_t time_ns,
		   uint32_t name_id, uint64_t address)
{
	stream_add(stream,
		   (struct pmu_record){
			   .kind = PMU_RECORD_ARGUMENT,
			   .time_ns = time_ns,
			   FIELDS([PMU_ARGUMENT_NAME] = name_id, [PMU_ARGUMENT_ADDRESS] = address),
			   TEXTS(arguments->text->str),
		   });
}

void arguments_record(struct arguments *arguments, struct stream *stream, uint64_t time_ns,
		      const struct fetched *fetched)
{
	for (size_t i = 0; arguments && i < arguments->nr; i++) {
		struct argument *argument = &arguments->list[i];

		if (!argument->name_id)
			argument->name_id = journal_name(stream->capture->journal, argument->name);
		record(arguments, stream, time_ns, argument->name_id,
		       format(arguments, &argument->value, fetched));
	}
	if (arguments && arguments->is_variadic) {
		g_string_assign(arguments->text, "...");
		record(arguments, stream, time_ns, 0, 0);
	}
}

void arguments_record_result(struct arguments *arguments, struct stream *stream, uint64_t time_ns,
			     const struct fetched *fetched)
{
	if (arguments && arguments->has_result)
		record(arguments, stream, time_ns, 0,
		       format(arguments, &arguments->result, fetched));
}
