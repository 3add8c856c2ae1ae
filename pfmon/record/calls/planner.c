// SPDX-License-Identifier: MIT
#include <errno.h>

#include "debuginfo/vtables.h"
#include "record/calls/hazards.h"
#include "record/calls/layout.h"
#include "record/calls/planner.h"
#include "record/instances/instances.h"
#include "record/loadable.h"

static const char *const engine_names[NR_ENGINES] = {
	[ENGINE_PATCHABLE] = "patchable-function-entry",
	[ENGINE_INSTRUMENTED] = "instrument-functions",
	[ENGINE_PATCH] = "patch",
	[ENGINE_TRAP] = "trap",
};

struct planner {
	struct calls *calls;
	struct selection *selection;
	bool is_default; /* the user has named no group and no pattern */
	const char *command;
	char *command_path;
	GHashTable *modules; /* from a binary to its struct traced_module */
	GPtrArray *stripped; /* the paths of programs other than the command */
	bool is_command_stripped;
	size_t nr_by_engine[NR_ENGINES];
	size_t nr_left_out;
};

static void free_module(void *data)
{
	struct traced_module *module = data;

	choice_free(module->choice);
	g_bytes_unref(module->vtables);
	if (module->signatures)
		signatures_close(module->signatures);
	g_free(module);
}

int planner_new(struct planner **plannerp, struct calls *calls)
{
	const struct record_config *config = calls->capture->config;
	const struct selection_request request = { config->calls.groups, config->calls.patterns,
						   config->calls.group_file };
	struct planner *planner = *plannerp = g_new0(struct planner, 1);

	planner->calls = calls;
	planner->is_default = !(request.groups && *request.groups) &&
			      !(request.patterns && *request.patterns);
	planner->command = config->count->program ?: config->count->command[0];
	planner->command_path = loadable_path(planner->command);
	planner->modules = g_hash_table_new_full(NULL, NULL, NULL, free_module);
	planner->stripped = g_ptr_array_new();
	return selection_new(&planner->selection, &request);
}

void planner_free(struct planner *planner)
{
	if (planner->selection)
		selection_free(planner->selection);
	g_hash_table_unref(planner->modules);
	g_ptr_array_unref(planner->stripped);
	free(planner->command_path);
	g_free(planner);
}

static struct journal *journal_of(const struct planner *planner)
{
	return planner->calls->capture->journal;
}

static void list_engines(GString *line, const size_t *nr_by_engine, size_t nr_left_out)
{
	const char *comma = "";

	for (int i = 0; i < NR_ENGINES; i++) {
		if (!nr_by_engine[i])
			continue;
		g_string_append_printf(line, "%s%s for %zu function%s", comma, engine_names[i],
				       nr_by_engine[i], nr_by_engine[i] == 1 ? "" : "s");
		comma = ", ";
	}
	if (!*comma)
		g_string_append(line, "none");
	if (nr_left_out)
		g_string_append_printf(line, ", %zu left out", nr_left_out);
}

static void announce(struct planner *planner, const struct traced_module *module)
{
	const struct calls_config *config = &planner->calls->capture->config->calls;
	const struct module_choice *choice = module->choice;
	g_autoptr(GString) engines = g_string_new("");
	const char *path = module->binary->path;
	g_autofree char *lack = NULL;

	list_engines(engines, choice->nr_by_engine, choice->nr_left_out);
	journal_note(journal_of(planner), "engine: %s, in %s", engines->str, path);
	for (int i = 0; i < NR_ENGINES; i++)
		planner->nr_by_engine[i] += choice->nr_by_engine[i];
	planner->nr_left_out += choice->nr_left_out;
	if (choice->has_no_patcher)
		journal_warn(journal_of(planner),
			     "this pfmon cannot patch functions; build it where pkg-config finds "
			     "capstone, or build the program with -finstrument-functions");
	if (!choice->dwarf_problem)
		return;
	lack = g_strdup_printf("no instances or arguments in %s: %s", path, choice->dwarf_problem);
	if (module->is_program || config->arguments || config->results || config->filters)
		journal_warn(journal_of(planner), "%s", lack);
	else
		journal_note(journal_of(planner), "%s", lack);
}

static void warn_of_stripped(const struct planner *planner, const char *path)
{
	journal_warn(journal_of(planner),
		     "%s is stripped, and no debug file was found, so %s; "
		     "use a build that has its symbols, or install its debug package",
		     path,
		     planner->is_default ? "none of its functions is traced" :
					   "only what it exports can be traced");
}

/* Shells and launchers are stripped too, and nobody wants their exports unless they say so. */
static bool has_symbols_to_offer(struct planner *planner, const struct traced_module *module)
{
	struct binary *binary = module->binary;
	bool is_command = !g_strcmp0(binary->path, planner->command_path);
	const struct symtab *symtab;
	int err = binary_functions(binary, &symtab);

	if (err && err != -ENODATA) {
		journal_warn(journal_of(planner), "%s is not traced: %s", binary->path,
			     binary->problem ?: elf_file_explain(err));
		return false;
	}
	if (err && !module->is_program)
		journal_note(journal_of(planner),
			     "%s is stripped, so only what it exports is traced", binary->path);
	if (!err || !module->is_program)
		return true;
	if (is_command)
		planner->is_command_stripped = true;
	else
		g_ptr_array_add(planner->stripped, binary->path);
	return !planner->is_default;
}

/* Stubs are much the same size wherever they are. */
static size_t estimate_room(const struct traced_module *module)
{
	const GArray *chosen = module->choice ? module->choice->chosen : NULL;
	struct plan_request request = { 0 };
	g_autoptr(GByteArray) plan = NULL;

	if (chosen && chosen->len)
		request.room = g_array_index(chosen, struct chosen, 0).function->symbol->address &
			       ~0xfffUL;
	else if (!module->vtables)
		return 0;
	plan = layout_plan(module, &request);
	return (plan ? plan->len + plan->len / 4 : 0) + 4096;
}

/* pfmon's other runtimes, or a rank's own pfmon. */
static bool is_pfmons_own(const char *path)
{
	g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *home = g_path_get_dirname(self ?: ""),
			*directory = g_path_get_dirname(path);

	return !strcmp(home, directory);
}

static bool is_covered(const struct planner *planner, const struct traced_module *module)
{
	if (is_pfmons_own(module->binary->path))
		return false;
	return selection_covers(planner->selection,
				&(struct selection_module){ module->binary->path,
							    module->is_program });
}

/*
 * A traced method may run on a class of any module.  The system's own libraries are too
 * large to be read for that alone, so their classes are known only by name.
 */
static void add_vtables(struct planner *planner, struct traced_module *module)
{
	const struct binary *binary = module->binary;
	g_autoptr(GArray) symbols = vtables_read(binary);
	g_autofree char *problem = NULL;

	if (!symbols->len)
		return;
	if (!module->signatures && !g_str_has_prefix(binary->path, "/usr/lib"))
		module->signatures = signatures_open(binary->path, &binary->id, &problem);
	module->vtables = probes_of_vtables(instances_probes(planner->calls->instances), symbols,
					    module->signatures);
}

static struct traced_module *add_module(struct planner *planner, struct binary *binary,
					bool is_program)
{
	struct traced_module *module = g_new0(struct traced_module, 1);

	module->binary = binary;
	module->is_program = is_program;
	g_hash_table_insert(planner->modules, binary, module);
	if (is_covered(planner, module) && has_symbols_to_offer(planner, module))
		module->choice = choice_make(planner->calls, module, planner->selection);
	if (planner->calls->instances && !hazard_is_system(binary->path))
		add_vtables(planner, module);
	module->room_size = estimate_room(module);
	if (module->choice)
		announce(planner, module);
	return module;
}

size_t planner_meet(struct planner *planner, pid_t pid, struct binary *binary,
		    const struct plan_request *request)
{
	struct traced_module *module = g_hash_table_lookup(planner->modules, binary);

	if (!module)
		module = add_module(planner, binary, request->flags & PLAN_IS_PROGRAM);
	if (!(request->flags & PLAN_IS_LATE))
		return module->room_size;
	if (!module->choice)
		return 0;
	journal_warn(journal_of(planner),
		     "%s was not traced, since it gave no sign of being loaded; "
		     "link it without -nostartfiles, and the program without -pg",
		     binary->path);
	return 0;
}

GByteArray *planner_make(struct planner *planner, struct binary *binary,
			 const struct plan_request *request)
{
	const struct traced_module *module = g_hash_table_lookup(planner->modules, binary);
	g_autoptr(GByteArray) plan = module ? layout_plan(module, request) : NULL;

	if (plan && plan->len <= request->room_size)
		return g_steal_pointer(&plan);
	journal_warn(journal_of(planner),
		     "%s is not traced: it is too large for a jump to reach its stubs",
		     binary->path);
	return NULL;
}

static bool has_chosen_in_another_program(const struct planner *planner)
{
	const struct traced_module *module;
	GHashTableIter iterator;

	g_hash_table_iter_init(&iterator, planner->modules);
	while (g_hash_table_iter_next(&iterator, NULL, (void **)&module))
		if (module->is_program && module->choice &&
		    g_strcmp0(module->binary->path, planner->command_path))
			return true;
	return false;
}

/* Returns whether that explains why nothing has matched. */
static bool explain_programs(const struct planner *planner)
{
	bool is_script = planner->command_path && loadable_is_script(planner->command_path);

	if (is_script)
		journal_warn(
			journal_of(planner),
			"'%s' is a script, which has no native functions: only the compiled programs "
			"that it starts are traced; give pfmon trace one of those, or its interpreter",
			planner->command);
	if (has_chosen_in_another_program(planner))
		return false;
	if (planner->is_command_stripped)
		warn_of_stripped(planner, planner->command_path);
	/* Whatever else it has started is only worth a word if nothing was traced. */
	for (size_t i = 0; !planner->calls->functions->len && i < MIN(planner->stripped->len, 3);
	     i++)
		warn_of_stripped(planner, planner->stripped->pdata[i]);
	return is_script || planner->is_command_stripped;
}

void planner_conclude(struct planner *planner)
{
	g_auto(GStrv) misses = selection_explain_misses(planner->selection);
	bool is_explained = explain_programs(planner);

	if (!g_hash_table_size(planner->modules))
		journal_warn(
			journal_of(planner),
			"the tracer never started in '%s'; it must be dynamically linked with the GNU C "
			"library, and keep LD_PRELOAD",
			planner->command);
	else if (!is_explained || !planner->is_default)
		for (char **miss = misses; *miss; miss++)
			journal_warn(journal_of(planner), "%s", *miss);
}

void planner_summarize(const struct planner *planner, GString *line)
{
	g_string_append(line, " (engine: ");
	list_engines(line, planner->nr_by_engine, planner->nr_left_out);
	g_string_append(line, ")");
}
