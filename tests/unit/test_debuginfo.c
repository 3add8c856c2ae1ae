// SPDX-License-Identifier: MIT
/*
 * Symbols and lines, of libraries that the tests compile.
 *
 * Machines: host
 */
#include <elf.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "debuginfo/catalog.h"
#include "debuginfo/demangle.h"
#include "debuginfo/dwarf/lines.h"
#include "debuginfo/kallsyms.h"
#include "need.h"
#include "symbol/symbol.h"

#define CC	 "cc -O1 -shared -fPIC a.c -o a.so -Wl,--section-start=.mine=0x50000 "
#define HIDDEN	 0x50000
#define STRIPPED " && objcopy --only-keep-debug a.so a.debug && strip a.so"
#define LINKED	 STRIPPED " && objcopy --add-gnu-debuglink=a.debug a.so"

static struct catalog *catalog;
static char *directory;

static void shell(const char *command)
{
	assert_int_equal(system(command), 0);
}

static void append(const char *path, const char *text)
{
	FILE *file = fopen(path, "ae");

	assert_non_null(file);
	fputs(text, file);
	fclose(file);
}

static int set_up(void **state)
{
	directory = g_dir_make_tmp(NULL, NULL);
	catalog = catalog_new();
	assert_int_equal(chdir(directory), 0);
	g_setenv("PFMON_DEBUG_PATH", directory, true);
	append("a.c",
	       "static volatile int sink;\n"
	       "__attribute__((section(\".mine\"), used)) static void hidden(void) { sink++; }\n");
	return 0;
}

static int tear_down(void **state)
{
	g_autofree char *command = g_strdup_printf("rm -r '%s'", directory);

	catalog_free(catalog);
	g_free(directory);
	return chdir("/") || system(command);
}

static struct mapped_code map(const char *name)
{
	static char path[4096];
	struct stat status;

	snprintf(path, sizeof(path), "%s/%s", directory, name);
	assert_int_equal(stat(path, &status), 0);
	return (struct mapped_code){ getpid(), path, status.st_ino, .time_ns = clock_now_ns() };
}

static struct binary *build(const char *command)
{
	struct mapped_code code;

	shell(command);
	code = map("a.so");
	return catalog_mapped(catalog, &code);
}

static const char *name_at(struct binary *binary, uint64_t address)
{
	const struct symbol *symbol = binary_function(binary, address);

	return symbol ? symbol->name : "";
}

static struct lines *open_lines(const struct binary *binary)
{
	char *problem = NULL;
	struct lines *lines = lines_open(binary->path, &binary->id, &problem);

	if (!lines)
		fail_msg("%s", problem);
	return lines;
}

static void assert_has_lines(const struct binary *binary)
{
	struct lines *lines = open_lines(binary);
	g_autofree char *source = g_build_filename(directory, "a.c", NULL);
	struct source_line line;

	assert_true(lines_find(lines, HIDDEN, &line));
	assert_string_equal(line.file, source);
	assert_int_equal(line.number, 2);
	assert_false(lines_find(lines, 2 * HIDDEN, &line));
	lines_close(lines);
}

static void assert_no_lines(const struct binary *binary, const char *reason)
{
	g_autofree char *problem = NULL;

	assert_null(lines_open(binary->path, &binary->id, &problem));
	assert_non_null(strstr(problem, reason));
}

static void test_lines_need_no_address_index(void **state)
{
	assert_has_lines(build(CC "-g -gz && objcopy -R .debug_aranges a.so"));
}

static void assert_line(const struct source_line *line, const char *name, unsigned int number)
{
	assert_string_equal(basename(line->file), name);
	assert_int_equal(line->number, number);
}

/* The entry of a local class's method is within a function that lies elsewhere. */
static void test_own_lines_and_definitions(void **state)
{
	g_autofree char *command = g_strconcat(
		*state,
		" -O1 -shared -fPIC -nostdlib b.cc -o a.so -Wl,--section-start=.mine=0x50000",
		NULL);
	struct source_line line;
	struct lines *lines;
	const char *inlined;

	need(command);
	shell("mkdir -p include/c++");
	append("include/c++/b.h", "static volatile int sink;\n"
				  "static inline void touch() { sink = 1; }\n");
	append("b.cc", "#include \"include/c++/b.h\"\n"
		       "static inline void mine() { touch(); }\n"
		       "void *outer() { struct Local {\n"
		       "  __attribute__((section(\".mine\"))) static void run()\n"
		       "  { mine(); } }; return (void *)Local::run; }\n");
	lines = open_lines(build(command));
	assert_true(lines_find(lines, HIDDEN, &line));
	assert_line(&line, "b.h", 2);
	assert_true(lines_find_own(lines, HIDDEN, &line, &inlined));
	assert_line(&line, "b.cc", 2);
	assert_string_equal(inlined, "mine");
	assert_true(lines_find_definition(lines, HIDDEN, &line));
	assert_line(&line, "b.cc", 4);
	lines_close(lines);
}

static void test_dropped_code_has_no_lines(void **state)
{
	struct source_line line;
	struct lines *lines;

	append("b.c", "__attribute__((section(\".mine\"))) void kept(void) { asm(\".skip 64\"); }\n"
		      "__attribute__((visibility(\"hidden\"))) void dropped(void) {\n"
		      "asm(\".skip 0x50010\");\n"
		      "asm(\".skip 0x10000\"); }\n");
	lines = open_lines(build("cc -O1 -g -gz -shared -fPIC -ffunction-sections b.c -o a.so "
				 "-Wl,--gc-sections,--section-start=.mine=0x50000"));
	assert_true(lines_find(lines, HIDDEN + 32, &line));
	assert_line(&line, "b.c", 1);
	assert_true(lines_find_definition(lines, HIDDEN + 32, &line));
	assert_line(&line, "b.c", 1);
	lines_close(lines);
}

/* In DWARF 4, the source's directory is among the strings that move. */
static void test_the_file_from_dwz_must_be_of_the_same_build(void **state)
{
	struct binary *binary;

	need("dwz");
	append("a.c", "struct common { long a, b, c; } common;\n");
	binary = build(CC "-gdwarf-4 && cp a.so b.so && dwz -m shared a.so b.so");
	assert_has_lines(binary);
	shell("id=$(readelf -n shared | sed -n 's|.*Build ID: \\(..\\)|.build-id/\\1/|p') && "
	      "mkdir -p ${id%/*} && mv shared $id.debug");
	assert_has_lines(binary);
	shell("rm -r .build-id && cp b.so shared");
	assert_no_lines(binary, "another build");
	shell("rm shared && mkfifo shared");
	assert_no_lines(binary, "another build");
}

static void test_zstd_is_read_or_named(void **state)
{
	g_autofree char *problem = NULL;
	struct binary *binary;

	append("a.c", "#include <stdio.h>\nFILE worth_compressing;\n");
	binary = build(CC "-g && objcopy --compress-debug-sections=zstd a.so");
	lines_close(lines_open(binary->path, &binary->id, &problem));
	if (problem)
		assert_no_lines(binary, "zstd");
	else
		assert_has_lines(binary);
}

static void test_extended_section_numbers(void **state)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for (int i = 0; i < SHN_LORESERVE; i++)
		g_string_append_printf(text, ".section s%d\n", i);
	append("b.s", text->str);
	append("b.s", ".section .mine, \"ax\"\nlast: .skip 8\n");
	assert_string_equal(name_at(build("as b.s -o a.so"), 4), "last");
}

static void test_a_stripped_file_says_so(void **state)
{
	struct binary *binary = build(CC "-s");

	assert_string_equal(name_at(binary, HIDDEN), "");
	assert_non_null(strstr(binary->problem, "stripped"));
	assert_no_lines(binary, "-g");
}

static void test_a_debug_link_is_checked_by_its_sum(void **state)
{
	struct binary *binary = build(CC "-g -Wl,--build-id=none" LINKED);

	assert_string_equal(name_at(binary, HIDDEN), "hidden");
	assert_has_lines(binary);
	append("a.debug", "x");
	assert_no_lines(binary, "-g");
}

static void test_a_build_id_outlives_its_binary(void **state)
{
	struct binary *binary = build(
		CC "-g -Wl,--build-id=0xabcdef01" STRIPPED
		   " && mkdir -p .build-id/ab && mv a.debug .build-id/ab/cdef01.debug");

	assert_string_equal(binary->id.build_id, "abcdef01");
	unlink("a.so");
	assert_string_equal(name_at(binary, HIDDEN), "hidden");
	assert_has_lines(binary);
}

static void test_a_changed_file_gives_no_lines(void **state)
{
	struct binary *with_id = build(CC "-g -Wl,--build-id"), *without;

	shell("touch -d 2001-01-01 a.so");
	assert_has_lines(with_id);
	without = build(CC "-g -Wl,--build-id=none");
	assert_no_lines(with_id, "changed");
	assert_has_lines(without);
	shell("touch -d 2001-01-01 a.so");
	assert_no_lines(without, "changed");
	unlink("a.so");
	assert_no_lines(without, "gone");
	mkfifo("a.so", 0600);
	assert_no_lines(without, "not an ELF file");
}

static void test_a_file_that_is_written_over_is_not_misread(void **state)
{
	struct binary *binary = build(CC "-Dhidden=other && mv a.so b.so && " CC);

	shell("cp b.so a.so");
	assert_string_equal(name_at(binary, HIDDEN), "");
	assert_non_null(strstr(binary->problem, "changed"));
}

static void test_a_file_that_was_replaced_is_not_opened(void **state)
{
	struct mapped_code code;

	shell(CC "&& cp a.so b.so");
	code = map("a.so");
	rename("b.so", "a.so");
	assert_non_null(strstr(catalog_mapped(catalog, &code)->problem, "changed"));
}

static void test_many_files_take_few_descriptors(void **state)
{
	struct binary *first = build(CC);
	int fd;

	for (int i = 0; i < 600; i++) {
		g_autofree char *name = g_strdup_printf("%d.so", i);
		struct mapped_code code;

		assert_int_equal(link("a.so", name), 0);
		code = map(name);
		assert_ptr_equal(catalog_mapped(catalog, &code), catalog_mapped(catalog, &code));
	}
	fd = open("a.so", O_RDONLY);
	assert_in_range(fd, 0, 300);
	close(fd);
	assert_string_equal(name_at(first, HIDDEN), "hidden");
}

static void test_aliases_labels_and_nested_functions(void **state)
{
	struct binary *binary;

	append("b.s", ".section .mine, \"ax\"\n"
		      ".globl __libc_open, open64, open\n"
		      "o: __libc_open: open64: open: .skip 8\n"
		      "label: .skip 8\n"
		      "inner: .skip 16\n"
		      ".size o, 32; .size __libc_open, 32; .size open64, 32; .size open, 32\n"
		      ".size inner, 8; .skip 8\n"
		      "unsized: .skip 8\n");
	binary =
		build("cc -shared -Wa,--noexecstack b.s -o a.so -Wl,--section-start=.mine=0x50000");
	assert_string_equal(name_at(binary, HIDDEN + 8), "open");
	assert_string_equal(name_at(binary, HIDDEN + 16), "inner");
	assert_string_equal(name_at(binary, HIDDEN + 24), "open");
	assert_string_equal(name_at(binary, HIDDEN + 32), "");
	assert_string_equal(name_at(binary, HIDDEN + 47), "unsized");
	assert_string_equal(name_at(binary, HIDDEN + 48), "");
}

static void test_a_variable_is_no_trigger(void **state)
{
	uint64_t offset;

	append("b.c", "int hidden; __thread int counter;\n");
	shell(CC "b.c -Wl,-z,noseparate-code");
	assert_int_equal(symbol_find("a.so", "hidden", &offset), SYMBOL_FOUND);
	assert_int_equal(symbol_find("a.so", "counter", &offset), SYMBOL_NOT_CODE);
}

static void test_a_jit_map_is_read_as_it_grows(void **state)
{
	struct binary *binary =
		catalog_mapped(catalog, &(struct mapped_code){ .pid = getpid(), .path = "//anon" });
	g_autofree char *path = g_strdup_printf("/tmp/perf-%d.map", getpid());

	unlink(path);
	assert_string_equal(name_at(binary, 0x1000), "");
	assert_non_null(strstr(binary->problem, path));
	append(path, "0x1000 0x20 JS:*first one\r\n\nnonsense\n2000 10 sec");
	assert_string_equal(name_at(binary, 0x101f), "JS:*first one");
	assert_null(binary->problem);
	append(path, "ond\n1010 20 third");
	assert_string_equal(name_at(binary, 0x2000), "second");
	unlink(path);
	assert_string_equal(name_at(binary, 0x1010), "third");
	assert_string_equal(name_at(binary, 0x1000), "");
}

static void test_kallsyms(void **state)
{
	g_autofree char *problem = NULL;
	struct symtab *symtab;

	append("shown", "1000 T _stext\n1000 t __first\n1100 T _etext\n1200 D data\n"
			"9000 t ext4_read\t[ext4]\n");
	symtab = kallsyms_read("shown", &problem);
	assert_null(problem);
	assert_string_equal(symtab_find(symtab, 0x10ff)->symbol.name, "__first");
	assert_null(symtab_find(symtab, 0x1200));
	assert_string_equal(symtab_find(symtab, 0x9010)->module, "[ext4]");
	symtab_free(symtab);
	append("hidden", "0000000000000000 T _stext\n");
	symtab_free(kallsyms_read("hidden", &problem));
	assert_non_null(strstr(problem, "kptr_restrict"));
}

static void test_demangling(void **state)
{
	g_autofree char *name = demangle("_ZN5shape4areaEi@plt");

	assert_string_equal(name, "shape::area(int)@plt");
	assert_null(demangle("f"));
	assert_null(demangle("_Z"));
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)
#define BUILT_BY(test, command)                                              \
	{                                                                    \
#test ": " command, test, set_up, tear_down, (void *)command \
	}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(test_lines_need_no_address_index),
		BUILT_BY(test_own_lines_and_definitions, "c++ -g"),
		BUILT_BY(test_own_lines_and_definitions, "c++ -g -gsplit-dwarf"),
		BUILT_BY(test_own_lines_and_definitions, "c++ -gdwarf-4 -gsplit-dwarf"),
		BUILT_BY(test_own_lines_and_definitions, "c++ -g -flto"),
		BUILT_BY(test_own_lines_and_definitions, "clang++ -g"),
		TEST(test_dropped_code_has_no_lines),
		TEST(test_the_file_from_dwz_must_be_of_the_same_build),
		TEST(test_zstd_is_read_or_named),
		TEST(test_extended_section_numbers),
		TEST(test_a_stripped_file_says_so),
		TEST(test_a_debug_link_is_checked_by_its_sum),
		TEST(test_a_build_id_outlives_its_binary),
		TEST(test_a_changed_file_gives_no_lines),
		TEST(test_a_file_that_is_written_over_is_not_misread),
		TEST(test_a_file_that_was_replaced_is_not_opened),
		TEST(test_many_files_take_few_descriptors),
		TEST(test_aliases_labels_and_nested_functions),
		TEST(test_a_variable_is_no_trigger),
		TEST(test_a_jit_map_is_read_as_it_grows),
		TEST(test_kallsyms),
		TEST(test_demangling),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
