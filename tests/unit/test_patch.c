// SPDX-License-Identifier: MIT
/*
 * Runs awkward functions before and after they are patched.
 *
 * Machines: host exact
 */
#include <elf.h>
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "patch/patch.h"
#include "support/skip.h"
#include "unit/patch_samples.h"

#define LINKED_AT 0x40000
#define ROOM	  0x10000 /* for the stub, below the code */
#define NR_INPUTS 6

enum outcome {
	JUMPS,
	RECURSES, /* it takes a jump, and f(n) is n + 1 calls */
	TRAPS,
	REFUSED,
};

struct sample {
	const char *name;
	enum outcome outcome;
	const char *reason;
	const uint8_t *start, *end;
};

/* Of two labels 9, the first counts. */
#define ASSEMBLE(name, outcome, reason, code) \
	".p2align 4; start_" #name ": 0: .set end_" #name ", 9f;" code "; 9:;"
#define DECLARE(name, ...)		      extern const uint8_t start_##name[], end_##name[];
#define DESCRIBE(name, outcome, reason, code) { #name, outcome, reason, start_##name, end_##name },

/* clang-format off */
__asm__(".pushsection .text; .p2align 12; samples_code:" SAMPLES_HELPERS SAMPLES(ASSEMBLE)
	".p2align 4; samples_data:" SAMPLES_DATA
	"pointer: .quad 0; whence_pointer: .quad 0; samples_end: .popsection");
/* clang-format on */

#pragma GCC visibility push(hidden)
extern const uint8_t samples_code[], samples_data[], samples_end[];
extern const uint8_t whence[], whence_not[], enter[], pointer[], whence_pointer[];
SAMPLES(DECLARE)
#pragma GCC visibility pop

static const struct sample samples[] = { SAMPLES(DESCRIBE) };

static struct patcher *patcher;
static uint8_t *room;
static volatile struct {
	uint64_t nr_calls;
	uint64_t return_address; /* on arm64 */
} hooked;

static uint64_t linked(const uint8_t *label)
{
	return LINKED_AT + ((uintptr_t)label - (uintptr_t)samples_code);
}

static uint8_t *loaded(uint64_t address)
{
	return room + ROOM + (address - LINKED_AT);
}

static struct patch_symbol symbol_of(const struct sample *sample)
{
	return (struct patch_symbol){ .address = linked(sample->start),
				      .size = linked(sample->end) - linked(sample->start) };
}

static void flush(void)
{
	__builtin___clear_cache((char *)room, (char *)room + 2 * ROOM);
}

static void load(void)
{
	memcpy(loaded(LINKED_AT), samples_code, linked(samples_end) - LINKED_AT);
	*(void **)loaded(linked(pointer)) = loaded(linked(whence_not));
	*(void **)loaded(linked(whence_pointer)) = loaded(linked(whence));
	flush();
}

static long call(const struct sample *sample, long input)
{
	long (*go)(long, void *, void *) = (void *)loaded(linked(enter));

	return go(input, loaded(linked(whence_not)), loaded(linked(sample->start)));
}

static void append_hook(GByteArray *code)
{
#ifdef __x86_64__
	/* mov 5(%rip), %r11; incq (%r11); jmp past the address */
	static const uint8_t hook[] = { 0x4c, 0x8b, 0x1d, 5, 0, 0, 0, 0x49, 0xff, 0x03, 0xeb, 8 };
#else
	/* ldr x16, address; ldr x17, [x16]; add x17, x17, 1; stp x17, x30, [x16]; b past it */
	static const uint32_t hook[] = { 0x580000b0, 0xf9400211, 0x91000631, 0xa9007a11,
					 0x14000003 };
#endif
	uintptr_t address = (uintptr_t)&hooked;

	g_byte_array_append(code, (const uint8_t *)hook, sizeof(hook));
	g_byte_array_append(code, (const uint8_t *)&address, sizeof(address));
}

static void go_to_stub(int signal, siginfo_t *info, void *context)
{
#ifdef __x86_64__
	((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] = (uintptr_t)room;
#else
	((ucontext_t *)context)->uc_mcontext.pc = (uintptr_t)room;
#endif
}

static void apply(const struct patch_site *site)
{
	g_autoptr(GByteArray) stub = g_byte_array_new();

	patch_append_prelude(patcher, site, stub);
	append_hook(stub);
	assert_int_equal(patch_append_resume(patcher, site, LINKED_AT - ROOM, stub), 0);
	memcpy(room, stub->data, stub->len);
	assert_in_range(patch_entry(patcher, site, LINKED_AT - ROOM, loaded(site->address)), 1,
			PATCH_MAX_ENTRY);
	flush();
}

static void check_behaviour(const struct sample *sample, const struct patch_site *site)
{
	long alone[NR_INPUTS];

	load();
	for (long i = 0; i < NR_INPUTS; i++)
		alone[i] = call(sample, i);
	apply(site);
	for (long i = 0; i < NR_INPUTS; i++) {
		hooked.nr_calls = 0;
		assert_int_equal(call(sample, i), alone[i]);
		assert_int_equal(hooked.nr_calls, sample->outcome == RECURSES ? i + 1 : 1);
		assert_int_equal(hooked.return_address >> 48, 0);
	}
}

static void need_capstone(int err)
{
	if (err == -ENOTSUP)
		skip_because("built without Capstone");
	assert_int_equal(err, 0);
}

static void open_samples(void)
{
	const struct patch_section sections[] = {
		{ LINKED_AT, linked(samples_data) - LINKED_AT, samples_code, true },
		{ linked(samples_data), linked(samples_end) - linked(samples_data), samples_data,
		  false },
	};
	struct patch_symbol symbols[G_N_ELEMENTS(samples)];
	const struct patch_module module = { HOST_MACHINE, sections, 2, symbols,
					     G_N_ELEMENTS(symbols) };

	for (size_t i = 0; i < G_N_ELEMENTS(samples); i++)
		symbols[i] = symbol_of(&samples[i]);
	need_capstone(patcher_new(&module, &patcher));
}

static void check_sample(void **state)
{
	const struct sample *sample = *state;
	struct patch_symbol symbol = symbol_of(sample);
	struct patch_site site;
	int err;

	open_samples();
	err = patch_choose(patcher, &symbol, PATCH_JUMP, &site);
	if (!strstr(site.reason ?: "", sample->reason) || (site.reason && !*sample->reason))
		fail_msg("the reason is: %s", site.reason ?: "none");
	assert_int_equal(err, sample->outcome == REFUSED ? -EINVAL : 0);
	if (err)
		return;
	assert_int_equal(site.method, sample->outcome == TRAPS ? PATCH_TRAP : PATCH_JUMP);
	check_behaviour(sample, &site);

	assert_int_equal(patch_choose(patcher, &symbol, PATCH_TRAP, &site), 0);
	assert_int_equal(site.method, PATCH_TRAP);
	check_behaviour(sample, &site);
}

/* The rest need not run, so they cover both machines on either. */

static int choose_first(unsigned int machine, const void *code, size_t size,
			const struct patch_symbol *symbols, size_t nr_symbols,
			struct patch_site *site)
{
	const struct patch_section section = { LINKED_AT, size, code, true };
	const struct patch_module module = { machine, &section, 1, symbols, nr_symbols };

	g_clear_pointer(&patcher, patcher_free);
	need_capstone(patcher_new(&module, &patcher));
	return patch_choose(patcher, symbols, PATCH_JUMP, site);
}

static void check_reach(unsigned int machine, const void *code, size_t size, uint64_t reach)
{
	const struct patch_symbol symbol = { .address = LINKED_AT, .size = size };
	g_autoptr(GByteArray) stub = g_byte_array_new();
	uint8_t entry[PATCH_MAX_ENTRY];
	struct patch_site site;

	assert_int_equal(choose_first(machine, code, size, &symbol, 1, &site), 0);
	for (int64_t sign = -1; sign <= 1; sign += 2) {
		uint64_t near = LINKED_AT + sign * (reach - 64);
		uint64_t far = LINKED_AT + sign * (reach + 64);

		assert_true(patch_entry(patcher, &site, near, entry) > 0);
		assert_int_equal(patch_entry(patcher, &site, far, entry), -ERANGE);
		assert_int_equal(patch_append_resume(patcher, &site, far, stub), -ERANGE);
		assert_int_equal(stub->len, 0);
		assert_int_equal(patch_append_resume(patcher, &site, near, stub), 0);
		g_byte_array_set_size(stub, 0);
	}
}

static void a_stub_must_be_within_reach(void **state)
{
	check_reach(EM_AARCH64, (const uint32_t[]){ 0xd503201f, 0xd65f03c0 }, 8, 1ULL << 27);
	check_reach(EM_X86_64, "\xb8\x01\x00\x00\x00\xc3", 6, 1ULL << 31);
}

static void a_cold_part_may_close_a_loop(void **state)
{
	static const uint32_t code[] = { 0xb4000040, 0xd65f03c0, 0x17fffffe }; /* cbz; ret; b */
	struct patch_symbol symbols[] = { { LINKED_AT, 8, false }, { LINKED_AT + 8, 4, false } };
	struct patch_site site;

	assert_int_equal(choose_first(EM_AARCH64, code, sizeof(code), symbols, 2, &site), 0);
	symbols[1].is_part = true;
	assert_int_equal(choose_first(EM_AARCH64, code, sizeof(code), symbols, 2, &site), -EINVAL);
}

static void padding_may_be_another_function(void **state)
{
	static const char code[] = "\xc3\x90\x90\x90\x90\xc3";
	const struct patch_symbol symbols[] = { { LINKED_AT, 1, false },
						{ LINKED_AT + 2, 4, false } };
	struct patch_site site;

	assert_int_equal(choose_first(EM_X86_64, code, 6, symbols, 1, &site), 0);
	assert_int_equal(site.method, PATCH_JUMP);
	assert_int_equal(choose_first(EM_X86_64, code, 6, symbols, 2, &site), 0);
	assert_int_equal(site.method, PATCH_TRAP);
}

static void wrong_symbols_are_refused(void **state)
{
	static const uint32_t code[] = { 0xd503201f, 0xd65f03c0 };
	static const struct patch_symbol symbols[] = {
		{ LINKED_AT, 0, false },     { LINKED_AT, 12, false },	  { LINKED_AT, -1, false },
		{ LINKED_AT + 8, 4, false }, { LINKED_AT + 1, 4, false }, { LINKED_AT, 2, false },
	};
	struct patch_site site;

	for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++)
		assert_int_equal(choose_first(EM_AARCH64, code, 8, &symbols[i], 1, &site), -EINVAL);
	assert_int_equal(patcher_new(&(struct patch_module){ .machine = EM_RISCV }, &patcher),
			 -ENOEXEC);
}

static void any_bytes_give_a_stub_or_a_reason(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(GByteArray) stub = g_byte_array_new();
	struct patch_site site;

	for (unsigned int round = 0; round < 2000; round++) {
		struct patch_symbol symbol = { LINKED_AT, 1 + round / 2 % 40, false };
		g_autofree uint8_t *code = g_malloc(symbol.size);

		for (size_t i = 0; i < symbol.size; i++)
			code[i] = g_rand_int(random);
		if (choose_first(round % 2 ? EM_X86_64 : EM_AARCH64, code, symbol.size, &symbol, 1,
				 &site)) {
			assert_non_null(site.reason);
			continue;
		}
		assert_in_range(site.end, site.address + 1, LINKED_AT + symbol.size);
		g_byte_array_set_size(stub, 0);
		if (!patch_append_resume(patcher, &site, LINKED_AT - ROOM, stub))
			assert_int_not_equal(stub->len, 0);
	}
}

static int free_patcher(void **state)
{
	g_clear_pointer(&patcher, patcher_free);
	return 0;
}

int main(void)
{
	const struct CMUnitTest others[] = {
		cmocka_unit_test_teardown(a_stub_must_be_within_reach, free_patcher),
		cmocka_unit_test_teardown(a_cold_part_may_close_a_loop, free_patcher),
		cmocka_unit_test_teardown(padding_may_be_another_function, free_patcher),
		cmocka_unit_test_teardown(wrong_symbols_are_refused, free_patcher),
		cmocka_unit_test_teardown(any_bytes_give_a_stub_or_a_reason, free_patcher),
	};
	struct CMUnitTest tests[G_N_ELEMENTS(samples) + G_N_ELEMENTS(others)];

	for (size_t i = 0; i < G_N_ELEMENTS(samples); i++)
		tests[i] = (struct CMUnitTest){ samples[i].name, check_sample, NULL, free_patcher,
						(void *)&samples[i] };
	memcpy(tests + G_N_ELEMENTS(samples), others, sizeof(others));

	room = mmap(NULL, 2 * ROOM, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS,
		    -1, 0);
	if (room == MAP_FAILED)
		return 1;
	sigaction(SIGTRAP,
		  &(struct sigaction){ .sa_sigaction = go_to_stub, .sa_flags = SA_SIGINFO }, NULL);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
