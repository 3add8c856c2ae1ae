// SPDX-License-Identifier: MIT
/*
 * Steps a child through its work, and unwinds its stack at every instruction.
 *
 * Machines: host exact
 */
#include <alloca.h>
#include <elf.h>
#include <glib.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "debuginfo/catalog.h"
#include "debuginfo/unwind/recipe.h"
#include "support/skip.h"

/* gcc would otherwise clone these under other names. */
#ifdef __clang__
#define OPAQUE __attribute__((noinline))
#else
#define OPAQUE __attribute__((noipa))
#endif

/* On arm64, glibc's table is wrong for the first instruction of its lazy binder. */
#define BINDER_BEGINS "^(_dl_runtime_resolve|[^<]*ld-linux-aarch64[^<]*)<work<.*CUT$"

struct mapping {
	uint64_t start, end, bias;
	struct binary *binary;
};

/* A child of fork() has our mappings. */
static struct mapping mappings[256];
static size_t nr_mappings;
static struct catalog *catalog;
static struct unwinder *unwinder;
static volatile int sink;

static int read_mappings(void **state)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	char line[4200], access[5];

	catalog = catalog_new();
	unwinder = unwinder_new();
	while (fgets(line, sizeof(line), maps)) {
		struct mapped_code code = { .pid = getpid() };
		struct mapping *mapping = &mappings[nr_mappings];
		uint64_t offset;
		int path = 0;

		sscanf(line, "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64 " %*s %" SCNu64 " %n",
		       &code.start, &mapping->end, access, &offset, &code.inode, &path);
		if (access[2] != 'x')
			continue;
		code.path = g_strchomp(line + path);
		mapping->start = code.start;
		mapping->binary = catalog_mapped(catalog, &code);
		mapping->bias = binary_bias(mapping->binary, code.start, offset);
		nr_mappings++;
	}
	return fclose(maps);
}

static int free_mappings(void **state)
{
	unwinder_free(unwinder);
	catalog_free(catalog);
	return 0;
}

static struct binary *locate(void *process, uint64_t address, uint64_t *bias)
{
	for (size_t i = 0; i < nr_mappings; i++) {
		*bias = mappings[i].bias;
		if (address >= mappings[i].start && address < mappings[i].end)
			return mappings[i].binary;
	}
	return NULL;
}

static void read_registers(pid_t child, uint64_t *registers)
{
	struct user_regs_struct user;

	assert_int_equal(ptrace(PTRACE_GETREGSET, child, NT_PRSTATUS,
				&(struct iovec){ &user, sizeof(user) }),
			 0);
#ifdef __x86_64__
	uint64_t ordered[] = { user.rax, user.rdx, user.rcx, user.rbx, user.rsi, user.rdi,
			       user.rbp, user.rsp, user.r8,  user.r9,  user.r10, user.r11,
			       user.r12, user.r13, user.r14, user.r15, user.rip };

	memcpy(registers, ordered, sizeof(ordered));
#else
	memcpy(registers, &user, NR_REGISTERS * sizeof(*registers));
#endif
}

/* Such as "inner<outer<", and then "CUT" if it is. */
static char *describe_stack(pid_t child, size_t size, size_t max)
{
	uint64_t registers[NR_REGISTERS], addresses[64], bias = 0;
	g_autofree void *bytes = g_malloc(size);
	struct stack_copy stack = { registers, NR_REGISTERS, bytes, .locate = locate };
	GString *text = g_string_new("");
	bool is_cut;
	size_t nr;

	read_registers(child, registers);
	stack.size = process_vm_readv(child, &(struct iovec){ bytes, size }, 1,
				      &(struct iovec){ (void *)registers[REGISTER_SP], size }, 1,
				      0);
	assert_in_range(stack.size, 1, size);
	nr = unwind(unwinder, &stack, addresses, max, &is_cut);
	for (size_t i = 0; i < nr; i++) {
		struct binary *binary = locate(NULL, addresses[i] - !!i, &bias);
		const struct symbol *symbol = binary_function(binary, addresses[i] - !!i - bias);

		g_string_append_printf(text, "%s<",
				       symbol && binary->kind == BINARY_FILE ? symbol->name :
									       binary->path);
	}
	return g_string_free(g_string_append(text, is_cut ? "CUT" : ""), false);
}

static OPAQUE void leaf(void)
{
	sink++;
}

static OPAQUE void recursive(int depth)
{
	if (depth)
		recursive(depth - 1);
	else
		leaf();
	sink += depth;
}

static OPAQUE void with_moving_frame(void)
{
	volatile char aligned[64] __attribute__((aligned(64)));
	volatile char *room = alloca(100 + sink % 2);

	room[0] = aligned[0] = 1;
	recursive(2);
	sink += room[0] + aligned[0];
}

static OPAQUE void handler(int number)
{
	leaf();
	sink++;
}

static OPAQUE void work(void)
{
	struct timespec resolution;

	kill(getpid(), SIGSTOP);
	with_moving_frame();
	clock_getres(CLOCK_MONOTONIC, &resolution);
	kill(getpid(), SIGUSR1);
	kill(getpid(), SIGKILL);
	sink++;
}

static OPAQUE pid_t start_child(void)
{
	pid_t child = fork();
	int status;

	if (!child) {
		signal(SIGUSR1, handler);
		if (!ptrace(PTRACE_TRACEME, 0, NULL, NULL))
			work();
		_exit(1);
	}
	assert_int_equal(waitpid(child, &status, 0), child);
	if (!WIFSTOPPED(status))
		skip_because("ptrace is not allowed here");
	return child;
}

static bool step(pid_t child)
{
	long pending = 0;
	int status;

	do {
		assert_int_equal(ptrace(PTRACE_SINGLESTEP, child, NULL, pending), 0);
		assert_int_equal(waitpid(child, &status, 0), child);
		pending = WSTOPSIG(status);
	} while (WIFSTOPPED(status) && pending != SIGTRAP);
	return WIFSTOPPED(status);
}

static void assert_matches(const char *text, const char *pattern)
{
	if (!g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0))
		fail_msg("nothing matches %s in %s", pattern, text);
}

static void test_every_instruction_leads_to_the_start(void **state)
{
	g_autoptr(GString) all = NULL;
	int nr_excused = 0;
	pid_t child;

#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
	skip_because("the sanitizers put frames of their own between these");
#endif
	all = g_string_new("");
	child = start_child();
	while (step(child)) {
		g_autofree char *stack = describe_stack(child, 65536, 64);

		if (g_regex_match_simple(BINDER_BEGINS, stack, 0, 0))
			assert_int_equal(nr_excused++, 0);
		else if (!strstr(stack, "work<start_child<") ||
			 !g_str_has_suffix(stack, "<_start<"))
			fail_msg("the stack is %s", stack);
		g_string_append_printf(all, "%s\n", stack);
	}
	assert_matches(all->str, "^leaf<recursive<recursive<recursive<with_moving_frame<work<");
	assert_matches(all->str, "^clock_getres@plt<work<");
	assert_matches(all->str, "^\\[vdso\\]<clock_getres<work<");
	assert_matches(all->str, "^leaf<handler<[^<]+<kill<work<");
}

static void test_a_stack_that_ends_early_is_cut(void **state)
{
	pid_t child = start_child();
	g_autofree char *few_bytes = describe_stack(child, 8, 64);
	g_autofree char *few_frames = describe_stack(child, 65536, 1);

	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
	assert_matches(few_bytes, "^kill<([^<]+<)?CUT$");
	assert_string_equal(few_frames, "kill<CUT");
}

/* As in longjmp(), the CFA is not on the stack, and another register has the caller's pointer. */
#ifdef __x86_64__
#define STAND_IN_RULES ".cfi_def_cfa 5, 0; .cfi_register 7, 8; .cfi_register 16, 1"
#else
#define STAND_IN_RULES ".cfi_def_cfa 5, 0; .cfi_register 31, 8; .cfi_register 30, 1"
#endif
__asm__(".pushsection .text; stand_in: .cfi_startproc; " STAND_IN_RULES
	"; nop; .cfi_endproc; .popsection");
extern const char stand_in[] __attribute__((visibility("hidden")));

static void test_the_stack_pointer_may_have_a_rule(void **state)
{
	struct stack_copy stack = { .registers = (uint64_t[NR_REGISTERS]){} };
	struct frame frame = { &stack, { [5] = 0x9000, [8] = 0x2000 }, .known = UINT64_MAX };
	uint64_t bias = 0;
	struct binary *binary = locate(NULL, (uintptr_t)stand_in, &bias);
	struct recipe *recipe = recipe_new(binary, (uintptr_t)stand_in - bias);

	assert_true(recipe_follow(recipe, &frame));
	assert_int_equal(frame.registers[REGISTER_SP], 0x2000);
	recipe_free(recipe);
}

static void test_garbage_is_cut(void **state)
{
	uint64_t registers[NR_REGISTERS], words[64], addresses[64];
	struct stack_copy stack = { registers, NR_REGISTERS, words, sizeof(words), locate, NULL };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	bool is_cut;

	for (int round = 0; round < 2000; round++) {
		for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
			words[i] = g_rand_int_range(random, 0, 64) +
				   (g_rand_boolean(random) ? (uintptr_t)recursive : 0);
		memcpy(registers, words, sizeof(registers));
		assert_in_range(unwind(unwinder, &stack, addresses, 64, &is_cut), 1, 64);
		assert_true(is_cut);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_every_instruction_leads_to_the_start),
		cmocka_unit_test(test_a_stack_that_ends_early_is_cut),
		cmocka_unit_test(test_the_stack_pointer_may_have_a_rule),
		cmocka_unit_test(test_garbage_is_cut),
	};

	return cmocka_run_group_tests(tests, read_mappings, free_mappings);
}
