// SPDX-License-Identifier: MIT
/* Machines: host */
#include <fcntl.h>
#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "select/filter.h"
#include "select/selection.h"
#include "support/failure.h"

static const struct selection_module program = { "/bin/app", true };
static const struct selection_module library = { "/lib/libgeo.so.1.2", false };

/* The tests spell what is chosen with these letters. */
static const struct {
	char letter;
	const struct selection_module *module;
	const char *symbol;
} functions[] = {
	{ 'm', &program, "main" },
	{ 's', &program, "solve_step.isra.0" },
	{ 'c', &program, "_ZN3geo4MeshC2Ev" },		  /* geo::Mesh::Mesh() */
	{ 'd', &program, "_ZN3geo4MeshD0Ev" },		  /* geo::Mesh::~Mesh() */
	{ 'n', &program, "_ZNK3geo4Mesh4nameB5cxx11Ev" }, /* geo::Mesh::name[abi:cxx11]() const */
	{ 'l', &program, "_ZN4ListIN3geo4MeshEEC1Ev" },	  /* List<geo::Mesh>::List() */
	{ 'a', &program, "_ZN4ListIiE3addEii" },	  /* List<int>::add(int, int) */
	{ 'o', &program, "_ZN4ListIiEltERKS0_" },	  /* List<int>::operator<(...) */
	{ 'i', &program, "_ZN4ListIiEixEi" },		  /* List<int>::operator[](int) */
	{ 't', &program, "_Z5twiceIjET_S0_" },	       /* unsigned int twice<unsigned int>(...) */
	{ 'h', &program, "_ZN12_GLOBAL__N_14helpEv" }, /* (anonymous namespace)::help() */
	{ 'N', &library, "_Znwm" },		       /* operator new(unsigned long) */
	{ 'S', &library, "solve_all@@GEO_1" },
	{ 'C', &library, "_ZN4GridC1Ev" }, /* Grid::Grid() */
};

static char directory[] = "/tmp/groups-XXXXXX";
static char *usual_file;
static char complaints[4096];
static int real_stderr;

static void begin_listening(void)
{
	int fd = memfd_create("stderr", 0);

	real_stderr = dup(STDERR_FILENO);
	dup2(fd, STDERR_FILENO);
	close(fd);
}

static void end_listening(void)
{
	memset(complaints, 0, sizeof(complaints));
	assert_true(pread(STDERR_FILENO, complaints, sizeof(complaints) - 1, 0) >= 0);
	dup2(real_stderr, STDERR_FILENO);
	close(real_stderr);
}

static void save(const char *text)
{
	assert_true(g_file_set_contents_full(usual_file, text, -1, G_FILE_SET_CONTENTS_NONE, 0600,
					     NULL));
}

static struct selection *select_from(const char *group, const char *pattern, const char *file)
{
	const struct selection_request request = { (const char *[]){ group, NULL },
						   (const char *[]){ pattern, NULL }, file };
	struct selection *selection;

	begin_listening();
	selection_new(&selection, &request);
	end_listening();
	return selection;
}

/* Leaves the misses in @complaints. */
static const char *chosen(const char *group, const char *pattern)
{
	struct selection *selection = select_from(group, pattern, NULL);
	static char letters[G_N_ELEMENTS(functions) + 1];
	g_auto(GStrv) misses = NULL;
	size_t nr = 0;

	if (!selection)
		return "refused";
	for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
		struct candidate candidate = { *functions[i].module,
					       .symbol = functions[i].symbol };

		if (!selection_chooses(selection, &candidate))
			continue;
		assert_true(selection_covers(selection, functions[i].module));
		letters[nr++] = functions[i].letter;
	}
	letters[nr] = '\0';
	misses = selection_explain_misses(selection);
	for (char **miss = misses; *miss; miss++)
		g_strlcat(complaints, *miss, sizeof(complaints));
	selection_free(selection);
	return letters;
}

#define assert_group(group, letters)	 assert_string_equal(chosen(group, NULL), letters)
#define assert_pattern(pattern, letters) assert_string_equal(chosen(NULL, pattern), letters)

static void assert_bad_file(const char *text, const char *words)
{
	save(text);
	assert_group(NULL, "refused");
	assert_contains(complaints, words);
}

static int forget_file(void **state)
{
	unlink(usual_file);
	return 0;
}

static void groups_are_built_in(void **state)
{
	assert_group(NULL, "mscdnlaoith");
	assert_group("program", "mscdnlaoith");
	assert_group("lifetime", "cdl");
	assert_group("all", "mscdnlaoithNSC");
	assert_group("lifetime@libgeo", "C");
	assert_group("all,!program", "NSC");
	assert_group("nothing", "refused");
	assert_contains(complaints, "no group 'nothing', only: program, methods, lifetime, all");
	assert_group("", "refused");
}

static bool answer(void *data)
{
	return data;
}

static void methods_are_what_has_an_instance(void **state)
{
	struct selection *selection = select_from("methods", NULL, NULL);

	assert_true(selection_chooses(selection,
				      &(struct candidate){ program, "list_add", answer, "yes" }));
	assert_false(selection_chooses(selection, &(struct candidate){ program, "_ZN3geo4initEv",
								       answer, NULL }));
	assert_false(selection_covers(selection, &library));
	selection_free(selection);
	assert_group("methods", "cdnlaoih");
}

static void patterns_match_names_as_typed(void **state)
{
	assert_pattern("solve_*", "sS");
	assert_pattern("solve_step, solve_all", "sS");
	assert_pattern("solve_step.isra.0", "s");
	assert_pattern("Mesh::*", "cdn");
	assert_pattern("*Mesh*", "cdn");
	assert_pattern("geo::Mesh::name", "n");
	assert_pattern("::Mesh::name", "");
	assert_pattern("~*", "d");
	assert_pattern("List::*", "laoi");
	assert_pattern("List<int>::*", "aoi");
	assert_pattern("add(int, int),main", "ma");
	assert_pattern("List::operator<,operator[],operator new", "oiN");
	assert_pattern("twice,help", "th");
	assert_pattern("unsigned*", "");
	assert_pattern("_ZN3geo4MeshC*", "c");
}

static void patterns_exclude_and_name_modules(void **state)
{
	assert_pattern("!List::*,!Mesh::*", "msth");
	assert_pattern("!*_step,solve*", "S");
	assert_pattern("solve*@program", "s");
	assert_pattern("solve*@app", "s");
	assert_pattern("@libgeo", "NSC");
	assert_pattern("@libgeo.so.1", "NSC");
	assert_pattern("@/lib/*", "NSC");
	assert_pattern("@libg", "");
	assert_string_equal(chosen("lifetime", "main,!~*"), "mcl");
}

static void bad_patterns_and_misses_are_explained(void **state)
{
	assert_pattern("main,slove*", "m");
	assert_contains(complaints, "the pattern 'slove*' matches no function; check");
	assert_pattern("main", "m");
	assert_string_equal(complaints, "");
	assert_pattern("main,!m*", "");
	assert_contains(complaints, "is excluded too");
	assert_pattern("main help", "refused");
	assert_contains(complaints, "commas");
	assert_pattern("main@", "refused");
	assert_pattern("!", "refused");
	assert_pattern("", "refused");

	save("[a]\nmain\nslove*\n!absent\n");
	assert_group("a", "m");
	assert_contains(complaints, "groups:3: the pattern 'slove*'");
	assert_null(strstr(complaints, "absent"));
}

static void users_groups_combine(void **state)
{
	save("[mesh]\nMesh::*\n!~*\n[more]\n+mesh, [m]ain\n[rest]\n!+more\n");
	assert_group("mesh", "cn");
	assert_group("more", "mcn");
	assert_group("rest", "sdlaoith");
	assert_group("mesh,lifetime", "cdnl");
}

static void files_work_as_people_save_them(void **state)
{
	static const char *const files[] = {
		"[mine]\nmain\nMesh::name",
		"\xef\xbb\xbf[mine]\r\nmain\r\nMesh::name\r\n",
		"[mine]\rmain\rMesh::name\r",
		"\n# caf\xe9\n\t[ Mine ]\t# text\n\n  main,\t\n\xc2\xa0Mesh::name# why\n\n",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
		save(files[i]);
		assert_group("mine", "mn");
	}
}

static void bad_files_name_the_line(void **state)
{
	g_autoptr(GString) doubling = g_string_new("[g0]\nmain\n");

	assert_bad_file("\r\nmain\r\n", "groups:2: 'main' is in no group");
	assert_bad_file("[a\nmain\n", "groups:1: the ] is missing");
	assert_bad_file("[a b]\nmain\n", "groups:1: 'a b' cannot name a group");
	assert_bad_file("[a]\n[b]\nmain\n", "groups:1: the group 'a' is empty");
	assert_bad_file("[all]\nmain\n", "groups:1: there is a group 'all' already");
	assert_bad_file("[a]\n+a\n", "groups:2: no group 'a' is defined above");
	assert_bad_file("[a]\npatterns = main\n", "groups:2: 'patterns = main' cannot be");
	for (int i = 0; i < 64; i++)
		g_string_append_printf(doubling, "[g%d]\n+g%d, +g%d\n", i + 1, i, i);
	assert_bad_file(doubling->str, "at most 10000 patterns");

	assert_true(g_file_set_contents(usual_file, "\xff\xfe[\0a\0]\0", 8, NULL));
	assert_group(NULL, "refused");
	assert_contains(complaints, "save it as UTF-8");
	assert_null(select_from(NULL, NULL, directory));
	assert_contains(complaints, "Is a directory");
}

static void help_lists_the_groups(void **state)
{
	char text[1024] = "";
	FILE *out = fmemopen(text, sizeof(text), "w");

	save("[told] # the solver\nsolve*\n[untold]\nmain\nhelp\n");
	assert_int_equal(selection_list_groups(out, NULL), 0);
	fclose(out);
	assert_contains(text, "  lifetime     the program's constructors");
	assert_contains(text, "  told         the solver\n  untold       main, help\n");
}

static void a_bad_filter_is_pointed_at(void **state)
{
	struct call_filter filter;

	begin_listening();
	call_filter_parse(&filter, "Größe:\tn = 1");
	end_listening();
	assert_contains(complaints, "column 10: ");
	assert_contains(complaints, "\n    Größe: n = 1\n             ^\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(groups_are_built_in),
		cmocka_unit_test(methods_are_what_has_an_instance),
		cmocka_unit_test(patterns_match_names_as_typed),
		cmocka_unit_test(patterns_exclude_and_name_modules),
		cmocka_unit_test(a_bad_filter_is_pointed_at),
		cmocka_unit_test_teardown(bad_patterns_and_misses_are_explained, forget_file),
		cmocka_unit_test_teardown(users_groups_combine, forget_file),
		cmocka_unit_test_teardown(files_work_as_people_save_them, forget_file),
		cmocka_unit_test_teardown(bad_files_name_the_line, forget_file),
		cmocka_unit_test_teardown(help_lists_the_groups, forget_file),
	};
	g_autofree char *ours = g_build_filename(mkdtemp(directory), "pfmon", NULL);
	int nr_failed;

	setenv("XDG_CONFIG_HOME", directory, 1);
	g_mkdir_with_parents(ours, 0700);
	usual_file = g_build_filename(ours, "groups", NULL);
	nr_failed = cmocka_run_group_tests(tests, NULL, NULL);
	rmdir(ours);
	rmdir(directory);
	return nr_failed;
}
