// SPDX-License-Identifier: MIT
#include "base/message.h"
#include "cmd/options.h"
#include "cmd/setters.h"
#include "cmd/values.h"
#include "verb/id_list.h"
#include "verb/report_options.h"
#include "view/mem/units.h"

#define DEFAULT_PATH "pfmon.data"

const struct exporter *const exporters[] = {
	&export_text, &export_csv, &export_json, &export_folded, &export_chrome,
	&export_otf2, &export_dot, &export_html, NULL,
};

static struct report_request *own(struct request *request)
{
	return (struct report_request *)request;
}

static void list_name(GString *list, const char *name)
{
	g_string_append_printf(list, "%s%s", list->len ? ", " : "", name);
}

static int add_path(struct request *request, const char *value)
{
	g_ptr_array_add(own(request)->paths, (void *)value);
	return 0;
}

static int set_view(struct request *request, const char *value)
{
	g_autoptr(GString) known = g_string_new(NULL);

	g_ptr_array_set_size(own(request)->views, 0);
	for (const struct view *const *view = views; *view; view++) {
		if (g_str_equal((*view)->name, value)) {
			g_ptr_array_add(own(request)->views, (void *)*view);
			return 0;
		}
		list_name(known, (*view)->name);
	}
	return fail(-EINVAL, "unknown view '%s'; choose from %s", value, known->str);
}

static int set_format(struct request *request, const char *value)
{
	g_autoptr(GString) known = g_string_new(NULL);

	for (const struct exporter *const *exporter = exporters; *exporter; exporter++) {
		own(request)->exporter = *exporter;
		if (g_str_equal((*exporter)->name, value))
			return 0;
		list_name(known, (*exporter)->name);
	}
	return fail(-EINVAL, "unknown format '%s'; choose from %s", value, known->str);
}

static int set_by(struct request *request, const char *value)
{
	own(request)->options.by = value;
	return 0;
}

static int set_event(struct request *request, const char *value)
{
	own(request)->options.event = value;
	return 0;
}

static int set_function(struct request *request, const char *value)
{
	own(request)->options.function = value;
	return 0;
}

static int set_source(struct request *request, const char *value)
{
	own(request)->options.source = value;
	return unit_check_source(value);
}

static int add_source_dir(struct request *request, const char *value)
{
	GPtrArray **dirs = &own(request)->options.source_dirs;

	if (!g_file_test(value, G_FILE_TEST_IS_DIR))
		return fail(-EINVAL, "--source-dir: '%s' is not a directory", value);
	if (!*dirs)
		*dirs = g_ptr_array_new();
	g_ptr_array_add(*dirs, (void *)value);
	return 0;
}

static int omit_source(struct request *request, const char *value)
{
	own(request)->options.omits_source = true;
	return 0;
}

static int add_threads(struct request *request, const char *value)
{
	return id_list_add_threads(&own(request)->filter.tids, value,
				   "--thread needs a thread id; --by=thread lists them");
}

static int add_ranks(struct request *request, const char *value)
{
	return id_list_add_ranks(&own(request)->filter.ranks, value,
				 "--rank needs a rank; --by=rank lists them");
}

static int set_from(struct request *request, const char *value)
{
	return value_parse_delay(value, &own(request)->filter.from_ns);
}

static int set_to(struct request *request, const char *value)
{
	return value_parse_seconds(value, &own(request)->filter.to_ns);
}

static int set_top(struct request *request, const char *value)
{
	return value_parse_whole(value, "a number of rows", 1, &own(request)->top);
}

static int set_strict(struct request *request, const char *value)
{
	own(request)->is_strict = true;
	return 0;
}

static int be_verbose(struct request *request, const char *value)
{
	own(request)->options.trace.is_verbose = true;
	return 0;
}

static int show_returns(struct request *request, const char *value)
{
	own(request)->options.trace.shows_returns = true;
	return 0;
}

static int show_addresses(struct request *request, const char *value)
{
	own(request)->options.trace.shows_addresses = true;
	return 0;
}

static int show_memory(struct request *request, const char *value)
{
	own(request)->options.trace.shows_memory = true;
	return 0;
}

static int show_leaks(struct request *request, const char *value)
{
	own(request)->options.trace.shows_leaks = true;
	return 0;
}

static const struct option_spec table[] = {
	{ "view", "", "=VIEW", IN_FULL, set_view, "one of the views below" },
	{ "by", "", "=WHAT", IN_FULL, set_by, "what a row stands for; see below" },
	{ "function", "", "=NAME", IN_FULL, set_function, "only its callers or callees" },
	{ "event", "e", "=EVENT", IN_FULL, set_event, "only this event's samples" },
	{ "source", "", "=NAME", IN_FULL, set_source,
	  "exact, hardware, bursts, first-touch or working-set" },
	{ "thread", "", "=TID,...", IN_FULL, add_threads, "only these threads" },
	{ "rank", "", "=RANK,...", IN_FULL, add_ranks, "only these MPI ranks" },
	{ "from", "", "=SECS", IN_FULL, set_from, "only from so long after the start" },
	{ "to", "", "=SECS", IN_FULL, set_to, "only until so long after the start" },
	{ "top", "", "=N", IN_FULL, set_top, "only the first N rows of each table" },
	{ "verbose", "v", "", IN_FULL, be_verbose, "in a trace: numbers, arguments and results" },
	{ "show-returns", "", "", IN_FULL, show_returns, "in a trace: returns and results" },
	{ "ptrs", "", "", IN_FULL, show_addresses, "in a trace: addresses" },
	{ "memory", "m", "", IN_FULL, show_memory, "in a trace: each call's time and memory" },
	{ "leaks", "l", "", IN_FULL, show_leaks, "in a trace: what each call left alive" },
	{ "format", "", "=FORMAT", IN_FULL, set_format,
	  "text, csv, json, folded, chrome, otf2, dot or html" },
	{ "source-dir", "", "=DIR", IN_FULL, add_source_dir,
	  "in HTML: look there for moved sources" },
	{ "no-source", "", "", IN_FULL, omit_source, "in HTML: leave the source code out" },
	{ "input", "i", "=FILE", IN_FULL, add_path, "the same as FILE; - is standard input" },
	{ "outfile", "o", "=FILE", IN_FULL, option_set_outfile, "write the report there" },
	{ "strict", "", "", IN_FULL, set_strict, "exit 123 if anything was lost" },
	{ "help", "h", "", IN_FULL, option_ask_for_help, "print this" },
	{ 0 }
};

/* Options and files may come in any order, until "--". */
static int parse_words(struct request *request, int argc, char **argv)
{
	while (argc > 1) {
		int next = options_parse(table, argc, argv, request);

		if (next < 0 || next == argc)
			return MIN(next, 0);
		if (next > 1 && g_str_equal(argv[next - 1], "--")) {
			while (next < argc)
				add_path(request, argv[next++]);
			break;
		}
		add_path(request, argv[next]);
		argc -= next;
		argv += next;
	}
	return 0;
}

static bool styles_trace(const struct view_options *options)
{
	return memcmp(&options->trace, &(struct trace_style){ 0 }, sizeof(options->trace)) != 0;
}

/* The option that @view has no use for, or NULL. */
static const char *misfit(const struct view *view, const struct view_options *options)
{
	if (view_grouping(view, options) < 0)
		return "--by";
	if (options->function && !view->takes_function)
		return "--function";
	if (options->source && !view->takes_source)
		return "--source";
	if (styles_trace(options) && view != &view_trace)
		return "-v, -m, -l, --ptrs or --show-returns";
	return options->event && !view->takes_event ? "--event" : NULL;
}

static int check_view(const struct view *view, const struct view_options *options)
{
	const char *option = misfit(view, options);
	g_autofree char *known = NULL;

	if (!option)
		return 0;
	if (!view->groupings || view_grouping(view, options) >= 0)
		return fail(-EINVAL, "the view '%s' takes no %s", view->name, option);
	known = g_strjoinv(", ", (char **)view->groupings);
	return fail(-EINVAL, "the view '%s' cannot be by '%s'; choose from %s", view->name,
		    options->by, known);
}

/* The defaults that the options suit, or else the first view that they do, or else the first. */
static void choose_views(GPtrArray *chosen, const struct view_options *options)
{
	const struct view *fallback = NULL;

	for (const struct view *const *view = views; *view; view++) {
		if (misfit(*view, options))
			continue;
		if ((*view)->may_be_default)
			g_ptr_array_add(chosen, (void *)*view);
		fallback = fallback ?: *view;
	}
	if (!chosen->len)
		g_ptr_array_add(chosen, (void *)(fallback ?: views[0]));
}

/* The stacks are the profile in full, and a graph or a chain is of the functions. */
static int choose_views_of_format(GPtrArray *chosen, const struct exporter *exporter,
				  const struct view_options *options)
{
	const struct view *own[] = { exporter->view, exporter->other_view };
	const struct view *third = exporter->named_view;
	const struct view *named = chosen->len ? chosen->pdata[0] : NULL;

	if (named == own[0] || named == own[1] || (third && named == third))
		return 0;
	if (named && named != &view_profile && named != &view_functions)
		return fail(-EINVAL, "--format=%s prints the view '%s' only, or '%s'%s%s%s",
			    exporter->name, own[0]->name, own[1]->name, third ? " or '" : "",
			    third ? third->name : "", third ? "'" : "");
	g_ptr_array_set_size(chosen, 0);
	for (size_t i = 0; i < G_N_ELEMENTS(own); i++) {
		bool is_traced = own[i] == &view_graph || own[i] == &view_paths;

		if (!misfit(own[i], options) && (!named || is_traced == (named == &view_functions)))
			g_ptr_array_add(chosen, (void *)own[i]);
	}
	return chosen->len ? 0 : check_view(own[0], options) ?: check_view(own[1], options);
}

static int check_trace(const struct report_request *request)
{
	const struct trace_style *style = &request->options.trace;

	if (request->exporter != &export_text && (style->shows_memory || style->shows_leaks))
		return fail(-EINVAL, "-m and -l are for --format=text; --view=heap is a table");
	if (request->exporter == &export_text && request->top)
		return fail(-EINVAL, "a trace takes no --top; use --to, or head");
	return 0;
}

static int settle_views(struct report_request *request)
{
	const struct exporter *exporter = request->exporter;
	const struct view_options *options = &request->options;
	GPtrArray *chosen = request->views;

	if (exporter->reads_recording && styles_trace(options))
		return fail(-EINVAL, "-v, -m, -l, --ptrs and --show-returns are for --view=trace");
	if (exporter->reads_recording) {
		if (!chosen->len && !options->by && !options->function && !options->source &&
		    !request->top)
			return 0;
		return fail(-EINVAL,
			    "--format=%s is no table, and takes no --view, --by, "
			    "--function, --source or --top",
			    exporter->name);
	}
	if (exporter->view && choose_views_of_format(chosen, exporter, options))
		return -EINVAL;
	if (!chosen->len)
		choose_views(chosen, options);
	if (chosen->pdata[0] == &view_trace && check_trace(request))
		return -EINVAL;
	return check_view(chosen->pdata[0], options);
}

int report_options_parse(struct report_request *request, int argc, char **argv)
{
	int err;

	*request = (struct report_request){ .paths = g_ptr_array_new(),
					    .views = g_ptr_array_new(),
					    .exporter = &export_text };
	err = parse_words(&request->common, argc, argv);
	if (err || request->common.query)
		return err;
	if (!request->paths->len)
		add_path(&request->common, DEFAULT_PATH);
	if (request->filter.to_ns && request->filter.to_ns <= request->filter.from_ns)
		return fail(-EINVAL, "--to must be later than --from");
	if (request->options.source_dirs && !g_str_equal(request->exporter->name, "html"))
		return fail(-EINVAL, "--source-dir is for --format=html; no other has source code");
	return settle_views(request);
}

void report_request_release(struct report_request *request)
{
	g_ptr_array_unref(request->paths);
	g_ptr_array_unref(request->views);
	g_clear_pointer(&request->options.source_dirs, g_ptr_array_unref);
	g_clear_pointer(&request->filter.tids, g_array_unref);
	g_clear_pointer(&request->filter.ranks, g_array_unref);
}

void report_options_print_help(FILE *out)
{
	fputs("Usage: pfmon report [OPTIONS] [FILE]...\n"
	      "Show what pfmon record wrote to " DEFAULT_PATH ", or to these files together.\n",
	      out);
	options_print_help(out, table);
	fputs("\nViews:\n", out);
	for (const struct view *const *view = views; *view; view++) {
		fprintf(out, "  %-13s%s", (*view)->name, (*view)->help);
		for (int i = 0; (*view)->groupings && (*view)->groupings[i]; i++)
			fprintf(out, "%s%s", i ? ", " : "; by ", (*view)->groupings[i]);
		fputc('\n', out);
	}
	fputs("\nExamples:\n"
	      "  pfmon report --by=line --top=20\n"
	      "  pfmon report --view=callers --function=malloc\n"
	      "  pfmon report --view=mpi --by=site --rank=0\n"
	      "  pfmon report --format=chrome -o trace.json\n",
	      out);
}
