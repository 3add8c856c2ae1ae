// SPDX-License-Identifier: MIT
/*
 * Signatures and types, of libraries that the tests compile.
 *
 * Machines: host
 */
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#include "debuginfo/elf/elf_file.h"
#include "debuginfo/signature/signature.h"
#include "need.h"

#define LINK " -shared -fPIC -nostdlib -Wno-psabi a.cc -o a.so"
#define DWZ  " && cp a.so b.so && dwz -m shared a.so b.so"

static const char types[] =
	"struct Empty {}; struct Mixed { int i; float f; double d; };\n"
	"struct Floats { float x, y, z; }; struct Four { double d[4]; };\n"
	"struct Words { long a, b; }; struct Big { long a, b, c; };\n"
	"struct Bits { unsigned low : 3; int minus : 7; float f; };\n"
	"struct __attribute__((packed)) Packed { char c; int i; };\n"
	"struct Extended { long double x; }; struct Wide { __int128 x; };\n"
	"struct alignas(16) Aligned { long a; }; struct Inner { Aligned a; };\n"
	"struct Member { alignas(16) double a; double b; };\n"
	"struct Derived : Empty, Floats {}; union Either { int i; float f; };\n"
	"union Reals { float a[2]; float b; }; struct Virtual { virtual void f() {} };\n"
	"struct Copied { double n; Copied(const Copied &); };\n"
	"struct Destroyed { double n; ~Destroyed(); }; struct Holder { Destroyed inner[9]; };\n"
	"struct Defaulted { double n; ~Defaulted() = default; };\n"
	"struct Stuck { double n; Stuck(const Stuck &) = delete; };\n"
	"struct Moved { double n; Moved(const Moved &) = delete; Moved(Moved &&) = default; };\n"
	"struct Extra { double n; Extra(const Extra &, int); };\n"
	"typedef float Vector __attribute__((vector_size(16))); struct Vectors { Vector a, b; };\n"
	"typedef void (Empty::*Method)();\n";

static const char *const kinds[] = {
	"char",
	"float",
	"long double",
	"__int128",
	"_Complex float",
	"_Complex double",
	"_Complex long double",
	"Empty",
	"Mixed",
	"Floats",
	"Four",
	"Words",
	"Big",
	"Bits",
	"Packed",
	"Extended",
	"Wide",
	"Aligned",
	"Inner",
	"Member",
	"Derived",
	"Either",
	"Reals",
	"Virtual",
	"Copied",
	"Destroyed",
	"Holder",
	"Defaulted",
	"Stuck",
	"Moved",
	"Extra",
	"Vector",
	"Vectors",
	"Method",
};

static const char classes[] = "namespace app { struct Base { int n; const char *name; };\n"
			      "struct Shared { long s; };\n"
			      "template <class T> struct Box : virtual Shared, Base {\n"
			      "  int low : 3, high : 9; static int count; int get(T wanted); };\n"
			      "template <class T> int Box<T>::get(T wanted) { return n; }\n"
			      "template struct Box<long>; Box<long> box; }\n";
#define GET "_ZN3app3BoxIlE3getEl"

static char *directory;

static int set_up(void **state)
{
	directory = g_dir_make_tmp(NULL, NULL);
	return chdir(directory);
}

static int tear_down(void **state)
{
	g_autofree char *command = g_strdup_printf("rm -r '%s'", directory);

	g_free(directory);
	return chdir("/") || system(command);
}

static void build(const char *source, const char *command)
{
	need(command);
	assert_true(g_file_set_contents("a.cc", source, -1, NULL));
	assert_int_equal(system(command), 0);
}

static struct signatures *open_built(char **problem)
{
	struct elf_file file = {};
	struct signatures *signatures;

	assert_int_equal(elf_file_open(&file, "a.so"), 0);
	signatures = signatures_open("a.so", &file.id, problem);
	elf_file_close(&file);
	return signatures;
}

static const struct signature *find_as(struct signatures *signatures, const char *name,
				       const char *alias)
{
	struct elf_file file = {};
	GElf_Sym symbol = {};
	GElf_Shdr header;
	Elf_Data *table;

	assert_int_equal(elf_file_open(&file, "a.so"), 0);
	table = elf_getdata(elf_file_next(&file, NULL, SHT_DYNSYM, &header), NULL);
	for (int i = 0; strcmp(elf_strptr(file.elf, header.sh_link, symbol.st_name), name) != 0;
	     i++)
		assert_non_null(gelf_getsym(table, i, &symbol));
	elf_file_close(&file);
	return signatures_find(signatures,
			       &(struct symbol){ symbol.st_value, symbol.st_size, alias });
}

/* Whatever a type takes up shows in where the numbers after it go. */
static char *functions_of_each_kind(void)
{
	GString *source = g_string_new(types);

	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		const char *kind = kinds[i];

		g_string_append_printf(source, "extern \"C\" %s f%zu(", kind, i);
		for (int round = 0; round < 10; round++)
			g_string_append_printf(source, "long i%d, double d%d, %s, ", round, round,
					       kind);
		g_string_append(source, "long i, double d) { __builtin_trap(); }\n");
	}
	return g_string_free(source, false);
}

static void compare_places(const char *kind, const struct signature *by_abi,
			   const struct signature *by_dwarf)
{
	assert_int_equal(by_abi->nr_parameters, 32);
	for (size_t i = 0; i < by_abi->nr_parameters; i++) {
		const struct place *ours = &by_abi->parameters[i].place;
		const struct place *theirs = &by_dwarf->parameters[i].place;

		if (i % 3 != 2 && (ours->kind != PLACE_PIECES || theirs->kind != PLACE_PIECES ||
				   memcmp(&ours->pieces[0].fetch, &theirs->pieces[0].fetch,
					  sizeof(struct fetch)) != 0))
			fail_msg("among values of %s, %s is misplaced", kind,
				 by_abi->parameters[i].name);
	}
}

/* What passes for a clone is placed by the compiler's own word alone. */
static void check_abi(const char *command)
{
	g_autofree char *source = functions_of_each_kind();
	struct signatures *by_abi, *by_dwarf;
	char *problem;

	build(source, command);
	by_abi = open_built(&problem);
	by_dwarf = open_built(&problem);
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		g_autofree char *name = g_strdup_printf("f%zu", i);

		compare_places(kinds[i], find_as(by_abi, name, name),
			       find_as(by_dwarf, name, "f.isra.0"));
	}
	signatures_close(by_abi);
	signatures_close(by_dwarf);
}

static void x86_64_abi_agrees_with_gcc(void **state)
{
	check_abi("x86_64-linux-gnu-g++ -O2 -g -fno-ipa-icf" LINK);
}

static void arm64_abi_agrees_with_gcc(void **state)
{
	check_abi("aarch64-linux-gnu-g++ -O2 -g -fno-ipa-icf" LINK);
}

static void check_box(const struct type *box)
{
	struct member member;
	size_t nr;
	const struct member *members = type_members(box, &nr);

	assert_int_equal(nr, 5);
	assert_true(members[0].is_virtual);
	assert_int_equal(members[0].vtable_offset, -24);
	assert_true(type_find_member(box, "name", &member));
	assert_int_equal(member.offset, 16);
	assert_string_equal(member.type->name, "char *");
	assert_true(type_find_member(box, "high", &member));
	assert_int_equal(8 * member.offset + member.bit_offset, 8 * 24 + 3);
	assert_int_equal(member.bit_size, 9);
	assert_false(type_find_member(box, "count", &member));
}

static void reads_a_method(void **state)
{
	const struct signature *signature;
	struct signatures *signatures;
	char *problem;

	build(classes, *state);
	signatures = open_built(&problem);
	assert_non_null(signatures);
	signature = find_as(signatures, GET, GET);
	assert_non_null(signature);
	assert_string_equal(signature->name, "get");
	assert_true(signature->has_this && signature->is_cxx);
	assert_int_equal(signature->nr_parameters, 2);
	assert_string_equal(signature->parameters[1].name, "wanted");
	assert_int_equal(signature->parameters[1].place.kind, PLACE_PIECES);
	assert_true(g_str_has_prefix(signature->owner->name, "app::Box<long"));
	check_box(signature->owner);
	check_box(signatures_class(signatures, "app::Box<long>"));
	assert_null(signatures_class(signatures, "Base"));
	assert_null(signatures_find(signatures, &(struct symbol){ 16, 16, "none" }));
	signatures_close(signatures);
}

static void places_a_transparent_union(void **state)
{
	struct signatures *signatures;
	const struct place *last;
	char *problem;

	build("typedef union { int *i; long *l; } any __attribute__((transparent_union));\n"
	      "void f(any first, int last) {}\n",
	      "x86_64-linux-gnu-gcc -g -x c" LINK);
	signatures = open_built(&problem);
	last = &find_as(signatures, "f", "f")->parameters[1].place;
	assert_int_equal(last->pieces[0].fetch.from, 4); /* rsi */
	signatures_close(signatures);
}

static const char with_array[] = "struct One { long n; }; struct Pair { One ones[2]; };\n"
				 "extern \"C\" void f(Pair first, long last) {}\n";

static void places_an_array(void **state)
{
	struct signatures *signatures;
	char *problem;

	need("dwz");
	build(with_array, *state);
	signatures = open_built(&problem);
	assert_non_null(signatures);
	assert_int_equal(find_as(signatures, "f", "f")->parameters[1].place.pieces[0].fetch.from,
			 1); /* rdx */
	signatures_close(signatures);
}

static void says_what_dwz_has_taken(void **state)
{
	g_autofree char *problem = NULL;

	need("dwz");
	build(with_array, *state);
	assert_null(open_built(&problem));
	assert_non_null(strstr(problem, "dwz"));
}

static void says_how_to_get_types(void **state)
{
	g_autofree char *problem = NULL;

	build(classes, *state);
	assert_null(open_built(&problem));
	assert_non_null(strstr(problem, "build it with -g"));
}

#define BUILT_BY(test, command, after)                                                        \
	{                                                                                     \
#test ": " command after, test, .initial_state = (void *)(command LINK after) \
	}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(x86_64_abi_agrees_with_gcc),
		cmocka_unit_test(arm64_abi_agrees_with_gcc),
		cmocka_unit_test(places_a_transparent_union),
		BUILT_BY(reads_a_method, "g++ -g", ""),
		BUILT_BY(reads_a_method, "g++ -gdwarf-4 -O2", ""),
		BUILT_BY(reads_a_method, "g++ -g -O2 -flto", ""),
		BUILT_BY(reads_a_method, "g++ -g -gsplit-dwarf", ""),
		BUILT_BY(reads_a_method, "g++ -g -fdebug-types-section", ""),
		BUILT_BY(reads_a_method, "g++ -g -gz",
			 " && objcopy --only-keep-debug a.so a.debug && strip a.so"
			 " && objcopy --add-gnu-debuglink=a.debug a.so"),
		BUILT_BY(reads_a_method, "aarch64-linux-gnu-g++ -g -fpatchable-function-entry=2",
			 ""),
		BUILT_BY(reads_a_method, "clang++ -g -fstandalone-debug", ""),
		BUILT_BY(places_an_array, "x86_64-linux-gnu-g++ -g", DWZ),
		BUILT_BY(places_an_array, "x86_64-linux-gnu-g++ -g -fdebug-types-section", ""),
		BUILT_BY(says_what_dwz_has_taken, "g++ -g", DWZ " && rm shared"),
		BUILT_BY(says_what_dwz_has_taken, "g++ -g", DWZ " --dwarf-5"),
		BUILT_BY(says_how_to_get_types, "g++ -g0", ""),
		BUILT_BY(says_how_to_get_types, "g++ -g1", ""),
	};

	return cmocka_run_group_tests(tests, set_up, tear_down);
}
