// SPDX-License-Identifier: MIT
/* The program that pfmon executes for all that makes or reads a recording. */
#include <glib.h>
#include <stdlib.h>

#include "protocol/enlist.h"
#include "base/message.h"
#include "base/status.h"
#include "base/verb.h"
#include "verb/mem.h"
#include "verb/record.h"
#include "verb/report.h"
#include "verb/smpl/smpl.h"
#include "verb/trace.h"

/* The rank's own command follows the verb and options of the pfmon that has enlisted it. */
static int serve_rank(int argc, char **argv)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) options = NULL, words = NULL;

	if (argc < 3 || !g_shell_parse_argv(getenv(ENLIST_OPTIONS) ?: "", NULL, &options, NULL))
		return fail(STATUS_FAILED, "%s is for ranks; see pfmon record --mpi", argv[0]);
	g_strv_builder_addv(builder, (const char **)options);
	g_strv_builder_add(builder, "--");
	g_strv_builder_addv(builder, (const char **)argv + 2);
	words = g_strv_builder_end(builder);
	if (g_str_equal(words[0], "trace"))
		return verb_trace_rank((int)g_strv_length(words), words, argv[1]);
	return verb_record_rank((int)g_strv_length(words), words, argv[1]);
}

static const struct verb verbs[] = {
	{ "record", verb_record }, { ENLIST_VERB, serve_rank }, { "report", verb_report },
	{ "trace", verb_trace },   { "mem", verb_mem },		{ NULL, verb_smpl },
};

int main(int argc, char **argv)
{
	return verb_dispatch(verbs, argc, argv);
}
