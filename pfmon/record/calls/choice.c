// SPDX-License-Identifier: MIT
#include <errno.h>

#include "base/compare.h"
#include "record/calls/arguments.h"
#include "record/calls/choice.h"
#include "record/calls/hazards.h"
#include "record/calls/instrumentation.h"
#include "record/instances/instances.h"

struct chooser {
	struct calls *calls;
	struct traced_module *module;
	struct module_choice *choice;
	const struct symtab *symtab;
	const struct symbol *symbol; /* that is being considered */
	struct instrumentation instrumentation;
	bool is_patchable, is_go;
	bool has_tried_dwarf, has_tried_patcher;
};

static GArray *list_sections(Elf *elf)
{
	GArray *sections = g_array_new(false, false, sizeof(struct patch_section));
	GElf_Shdr header;

	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(elf, scn)) && gelf_getshdr(scn, &header);) {
		Elf_Data *data = header.sh_flags & SHF_ALLOC ? elf_rawdata(scn, NULL) : NULL;

		if (data && data->d_buf)
			g_array_append_vals(sections,
					    &(struct patch_section){
						    header.sh_addr, data->d_size, data->d_buf,
						    header.sh_flags & SHF_EXECINSTR },
					    1);
	}
	return sections;
}

static struct patch_symbol patch_symbol_of(const struct symbol *symbol)
{
	return (struct patch_symbol){ symbol->address, symbol->size, hazard_is_part(symbol->name) };
}

static int open_patcher(struct module_choice *choice, const struct symtab *symtab)
{
	g_autoptr(GArray) sections = list_sections(choice->file.elf);
	size_t nr;
	const struct symtab_entry *entries = symtab_entries(symtab, &nr);
	g_autoptr(GArray) functions = g_array_new(false, false, sizeof(struct patch_symbol));
	GElf_Ehdr header;

	if (!gelf_getehdr(choice->file.elf, &header))
		return -ENOEXEC;
	g_array_set_size(functions, nr);
	for (size_t i = 0; i < nr; i++)
		g_array_index(functions, struct patch_symbol,
			      i) = patch_symbol_of(&entries[i].symbol);
	return patcher_new(&(struct patch_module){ header.e_machine, (void *)sections->data,
						   sections->len, (void *)functions->data, nr },
			   &choice->patcher);
}

/* Traps are rare in compiled code, so tests ask for them. */
static enum patch_method preferred_method(void)
{
	return g_strcmp0(getenv("PFMON_TRACE_ENGINE"), "trap") ? PATCH_JUMP : PATCH_TRAP;
}

/* Returns why there is none, or NULL. */
static const char *find_site(struct chooser *chooser, struct patch_site *site)
{
	const struct patch_symbol function = patch_symbol_of(chooser->symbol);
	const char *no_traps = hazard_of_trap(chooser->module->binary->path);
	const char *hazard = hazard_of_function(chooser->symbol->name, chooser->module->is_program);
	struct module_choice *choice = chooser->choice;

	if (chooser->is_go)
		return "Go's runtime reads return addresses";
	if (hazard)
		return hazard;
	if (!chooser->has_tried_patcher)
		choice->has_no_patcher = open_patcher(choice, chooser->symtab) == -ENOTSUP;
	chooser->has_tried_patcher = true;
	if (!choice->patcher)
		return choice->has_no_patcher ? "this pfmon was built without Capstone" :
						"its code cannot be read";
	if (patch_choose(choice->patcher, &function, no_traps ? PATCH_JUMP : preferred_method(),
			 site))
		return site->reason;
	return site->method == PATCH_TRAP ? no_traps : NULL;
}

static const struct signature *find_signature(struct chooser *chooser)
{
	struct traced_module *module = chooser->module;

	if (!chooser->has_tried_dwarf)
		module->signatures = signatures_open(module->binary->path, &module->binary->id,
						     &chooser->choice->dwarf_problem);
	chooser->has_tried_dwarf = true;
	if (!module->signatures)
		return NULL;
	return signatures_find(module->signatures, chooser->symbol);
}

static bool has_instance(void *data)
{
	struct chooser *chooser = data;

	return probe_has_instance(find_signature(chooser), chooser->symbol->name);
}

static bool is_wanted(struct chooser *chooser, struct selection *selection)
{
	const struct traced_module *module = chooser->module;
	struct candidate candidate = { { module->binary->path, module->is_program },
				       chooser->symbol->name,
				       has_instance,
				       chooser };

	if (selection_chooses(selection, &candidate))
		return true;
	/* Without DWARF, a method has to be known by its name. */
	candidate.has_instance = NULL;
	return chooser->choice->dwarf_problem && selection_chooses(selection, &candidate);
}

static struct traced_function *new_function(struct chooser *chooser)
{
	const struct calls_config *config = &chooser->calls->capture->config->calls;
	struct instances *instances = chooser->calls->instances;
	struct traced_function *function = g_new0(struct traced_function, 1);

	function->module = chooser->module;
	function->symbol = chooser->symbol;
	if (instances || config->arguments || config->results)
		function->signature = find_signature(chooser);
	if (instances)
		function->probe = probes_of_function(instances_probes(instances),
						     function->signature, chooser->symbol->name,
						     &function->at_entry);
	function->arguments = arguments_new(function->signature,
					    config->arguments ? &function->at_entry : NULL,
					    config->results ? &function->at_return : NULL);
	return function;
}

void traced_function_free(void *data)
{
	struct traced_function *function = data;

	arguments_free(function->arguments);
	fetch_list_clear(&function->at_entry);
	fetch_list_clear(&function->at_return);
	g_free(function);
}

static void leave_out(struct chooser *chooser, struct traced_function *function, const char *reason)
{
	uint32_t id = calls_record_id(chooser->calls, function);

	journal_add(chooser->calls->capture->journal,
		    (struct pmu_record){ PMU_RECORD_LEFT_OUT, FIELDS([PMU_CALL_FUNCTION] = id),
					 TEXTS(reason) });
	chooser->choice->nr_left_out++;
	traced_function_free(function);
}

static enum engine engine_of(const struct chooser *chooser, const struct patch_site *site)
{
	if (site->method == PATCH_TRAP)
		return ENGINE_TRAP;
	return chooser->is_patchable ? ENGINE_PATCHABLE : ENGINE_PATCH;
}

static void add_chosen(struct chooser *chooser, const struct chosen *chosen)
{
	g_ptr_array_add(chooser->calls->functions, chosen->function);
	chosen->function->id = chooser->calls->functions->len;
	g_array_append_vals(chooser->choice->chosen, chosen, 1);
}

static void choose(struct chooser *chooser)
{
	struct traced_function *function = new_function(chooser);
	bool is_instrumented = instrumentation_covers(&chooser->instrumentation, chooser->symbol);
	struct chosen chosen = { .function = function };
	const char *reason = NULL;

	if (!is_instrumented || function->at_entry.nr || function->at_return.nr) {
		reason = find_site(chooser, &chosen.site);
		chosen.has_site = !reason;
	}
	if (reason && !is_instrumented) {
		leave_out(chooser, function, reason);
		return;
	}
	chosen.engine = is_instrumented ? ENGINE_INSTRUMENTED : engine_of(chooser, &chosen.site);
	chooser->choice->nr_by_engine[chosen.engine]++;
	add_chosen(chooser, &chosen);
}

static void hook_if_lifetime(struct chooser *chooser)
{
	const struct signature *signature = find_signature(chooser);
	struct chosen chosen = { .has_site = true };

	if (!signature ||
	    !probes_need_lifetime(instances_probes(chooser->calls->instances), signature) ||
	    find_site(chooser, &chosen.site))
		return;
	chosen.function = new_function(chooser);
	chosen.function->is_silent = true;
	add_chosen(chooser, &chosen);
}

static int compare_chosen(const void *left, const void *right)
{
	uint64_t a = ((const struct chosen *)left)->function->symbol->address;
	uint64_t b = ((const struct chosen *)right)->function->symbol->address;

	return COMPARE(a, b);
}

/*
 * Constructors and destructors tell one object from the next at the same address, so they are
 * hooked even if they are not to show.  Under a depth limit, they would take up a level.
 */
static void hook_lifetimes(struct chooser *chooser, const GPtrArray *unwanted)
{
	if (!chooser->calls->instances || !chooser->module->signatures ||
	    !chooser->choice->chosen->len || chooser->calls->capture->config->calls.max_depth)
		return;
	for (guint i = 0; i < unwanted->len; i++) {
		chooser->symbol = unwanted->pdata[i];
		if (g_str_has_prefix(chooser->symbol->name, "_Z"))
			hook_if_lifetime(chooser);
	}
	g_array_sort(chooser->choice->chosen, compare_chosen);
}

static void choose_all(struct chooser *chooser, struct selection *selection)
{
	g_autoptr(GPtrArray) unwanted = g_ptr_array_new();
	size_t nr;
	const struct symtab_entry *entries = symtab_entries(chooser->symtab, &nr);

	for (size_t i = 0; i < nr; i++) {
		chooser->symbol = &entries[i].symbol;
		if (!entries[i].is_function || hazard_is_no_function(chooser->symbol->name))
			continue;
		if (is_wanted(chooser, selection))
			choose(chooser);
		else
			g_ptr_array_add(unwanted, (void *)chooser->symbol);
	}
	hook_lifetimes(chooser, unwanted);
}

struct module_choice *choice_make(struct calls *calls, struct traced_module *module,
				  struct selection *selection)
{
	struct module_choice *choice = g_new0(struct module_choice, 1);
	struct chooser chooser = { calls, module, .choice = choice };
	GElf_Shdr header;

	choice->chosen = g_array_new(false, false, sizeof(struct chosen));
	binary_functions(module->binary, &chooser.symtab);
	if (!binary_open(module->binary, &choice->file)) {
		instrumentation_find(&chooser.instrumentation, &choice->file, chooser.symtab);
		chooser.is_go = elf_file_section(&choice->file, ".note.go.buildid", &header);
		chooser.is_patchable = elf_file_section(&choice->file,
							"__patchable_function_entries", &header);
		choose_all(&chooser, selection);
		elf_file_detach(&choice->file);
	}
	if (choice->chosen->len || choice->nr_left_out)
		return choice;
	choice_free(choice);
	return NULL;
}

void choice_free(struct module_choice *choice)
{
	if (!choice)
		return;
	if (choice->patcher)
		patcher_free(choice->patcher);
	elf_file_close(&choice->file);
	g_array_unref(choice->chosen);
	g_free(choice->dwarf_problem);
	g_free(choice);
}
