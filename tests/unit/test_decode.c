// SPDX-License-Identifier: MIT
/*
 * The accesses of instructions of both architectures.  The bytes are the GNU assembler's.
 *
 * Machines: host
 */
#include <elf.h>
#include <errno.h>
#include <glib.h>
#include <inttypes.h>

#include "decode/decode.h"
#include "support/skip.h"

struct sample {
	const char *text, *hex;
	const char *effects; /* direction, size @ address */
};

static const struct sample x86_64[] = {
	{ "mov 8(%rbx,%r9,4), %eax", "428b448b08", "r4@2c008" },
	{ "mov %al, -1(%rsi)", "8846ff", "w1@6fff" },
	{ "addq $1, (%rdi)", "48830701", "rw8@8000" },
	{ "testb $1, (%rax)", "f60001", "r1@1000" },
	{ "xchg %eax, (%rbx)", "8703", "rw4@4000" },
	{ "lock cmpxchg %ecx, (%rbx)", "f00fb10b", "rw4@4000" },
	{ "mov %fs:0x28, %rax", "64488b042528000000", "r8@f00028" },
	{ "mov -0x2000(%eax), %eax", "678b8000e0ffff", "r4@fffff000" },
	{ "movl $1, 16(%rip)", "c7051000000001000000", "w4@40001a" },
	{ "lea 8(%rax), %rax", "488d4008", "" },
	{ "nopw (%rax,%rax)", "660f1f0400", "" },
	{ "prefetcht0 (%rax)", "0f1808", "" },
	{ "push (%rax)", "ff30", "r8@1000 w8@4ff8" },
	{ "pop 8(%rsp)", "8f442408", "w8@5010 r8@5000" },
	{ "call *(%rax)", "ff10", "r8@1000 w8@4ff8" },
	{ "ret", "c3", "r8@5000" },
	{ "leave", "c9", "r8@6000" },
	{ "rep movsq", "f348a5", "w8@8000 r8@7000 repeated" },
	{ "bts %rcx, (%rax)", "480fab08", "rw8@1400" },
	{ "fstpl (%rax)", "dd18", "w8@1000" },
	{ "fldl (%rax)", "dd00", "r8@1000" },
	{ "movups %xmm0, (%rax)", "0f1100", "w16@1000" },
	{ "vmovdqu %ymm0, -32(%r8)", "c4c17e7f40e0", "w32@8fe0" },
	{ "vfmadd231sd 8(%rax), %xmm1, %xmm0", "c4e2f1b94008", "r8@1008" },
	{ "vpcmpeqb 64(%rdi), %ymm16, %k0", "62f17d20744702", "r32@8040" },
	{ "vaddps 8(%rax){1to16}, %zmm0, %zmm0", "62f17c58584002", "r4@1008" },
	{ "vpmovqb %zmm0, 8(%rax)", "62f27e48324001", "w8@1008" },
	{ "vpshufd $1, 16(%rip), %ymm0", "c5fd70051000000001", "r32@400019" },
	{ "kmovd %k0, %eax", "c5fb93c0", "" },
	{ "vzeroupper", "c5f877", "" },
	{ "vpgatherdd %ymm2, (%rax,%ymm1,4), %ymm0", "c4e26d900488", "partial" },
	{ "syscall", "0f05", "call" },
	{ "int $0x80", "cd80", "call" },
	{ "int3", "cc", "trap" },
	{ "pushfq", "9c", "w8@4ff8 flag" },
};

static const struct sample arm64[] = {
	{ "ldr x0, [x1, #16]", "200840f9", "r8@2010" },
	{ "strb w0, [sp, #1]", "e0070039", "w1@20001" },
	{ "ldrsw x0, [x1, #-4]!", "20cc9fb8", "r4@1ffc" },
	{ "ldr q0, [x1], #16", "2004c13c", "r16@2000" },
	{ "str q0, [x1, #32]", "2008803d", "w16@2020" },
	{ "ldr x0, [x1, x2, lsl #3]", "207862f8", "r8@1a000" },
	{ "ldr w0, [x1, w28, sxtw #2]", "20d87cb8", "r4@1ff8" },
	{ "ldrb w0, [x1, w28, uxtw]", "20487c38", "r1@100001ffe" },
	{ "ldr x0, [x1, xzr]", "20687ff8", "r8@2000" },
	{ "ldr x0, [x27]", "600340f9", "r8@1c000" },
	{ "ldr d0, .-8", "c0ffff5c", "r8@3ffff8" },
	{ "stp x29, x30, [sp, #-32]!", "fd7bbea9", "w16@1ffe0" },
	{ "ldp q0, q1, [x1], #32", "2004c1ac", "r32@2000" },
	{ "ldpsw x0, x2, [x1, #8]", "20084169", "r8@2008" },
	{ "prfm pldl1keep, [x1]", "200080f9", "" },
	{ "ldaxr w0, [x1]", "20fc5f88", "r4@2000 load-exclusive" },
	{ "stxp w3, x0, x2, [x1]", "200823c8", "w16@2000 store-exclusive" },
	{ "stlr x0, [x1]", "20fc9fc8", "w8@2000" },
	{ "ldapr w0, [x1]", "20c0bfb8", "r4@2000" },
	{ "ldapur x0, [x1, #-8]", "20805fd9", "r8@1ff8" },
	{ "ldaddal w0, w2, [x1]", "2200e0b8", "rw4@2000" },
	{ "swp x0, x2, [x1]", "228020f8", "rw8@2000" },
	{ "casb w0, w2, [x1]", "227ca008", "rw1@2000" },
	{ "casp x2, x3, x4, x5, [x1]", "247c2248", "rw16@2000" },
	{ "ld1 {v0.16b-v2.16b}, [x1], #48", "2060df4c", "r48@2000" },
	{ "st2 {v0.d, v1.d}[1], [x1]", "2084204d", "w16@2000" },
	{ "ld4r {v0.4s-v3.4s}, [x1]", "20e8604d", "r16@2000" },
	{ "ld1d z0.d, p0/z, [x1, x2, lsl #3]", "2040e2a5", "r0@1a000" },
	{ "ld1sh z0.s, p0/z, [x1, x2, lsl #1]", "204022a5", "r0@8000" },
	{ "st1w z0.s, p0, [x1, x2, lsl #2]", "204042e5", "w0@e000" },
	{ "st1b z0.b, p0, [x1]", "20e000e4", "w0@2000" },
	{ "ld1rd z0.d, p0/z, [x1, #8]", "20e0c185", "r8@2008" },
	{ "ld1b z0.b, p0/z, [x1, #1, mul vl]", "20a001a4", "partial" },
	{ "dc zva, x1", "21740bd5", "w0@2000" },
	{ "add x0, x1, x2", "2000028b", "" },
	{ "svc #0", "010000d4", "call" },
	{ "brk #0", "000020d4", "trap" },
};

static struct cpu_state cpu = { .pc = 0x400000, .fs_base = 0xf00000 };
static struct decoder *decoder;

/* Register n holds (n + 1) * 0x1000; but x27 has a tag, and x28 is negative. */
static void start(unsigned int machine)
{
	for (size_t i = 0; i < G_N_ELEMENTS(cpu.gpr); i++)
		cpu.gpr[i] = (i + 1) * 0x1000;
	cpu.gpr[27] |= UINT64_C(0x5a) << 56;
	cpu.gpr[28] = -2;
	if (decoder_new(machine, &decoder))
		skip_because("built without Capstone");
}

static int finish(void **state)
{
	g_clear_pointer(&decoder, decoder_free);
	return 0;
}

static char *describe(const struct effects *effects)
{
	static const char *const HAZARDS[] = { "",	     "call",	       "trap",
					       "flag",	     "load-exclusive", "store-exclusive",
					       "transaction" };
	GString *text = g_string_new("");

	for (unsigned int i = 0; i < effects->n_accesses; i++) {
		const struct operand_access *access = &effects->accesses[i];

		g_string_append_printf(text, "%s%s%u@%" PRIx64 " ", access->is_read ? "r" : "",
				       access->is_write ? "w" : "", access->size, access->address);
	}
	g_string_append_printf(text, "%s%s%s", HAZARDS[effects->hazard],
			       effects->is_repeated ? "repeated" : "",
			       effects->is_partial ? "partial" : "");
	return g_strchomp(g_string_free(text, false));
}

static void check(const struct sample *sample)
{
	size_t size = strlen(sample->hex) / 2;
	uint8_t code[DECODE_MAX_LENGTH] = { 0 };
	g_autofree char *found = NULL;
	struct effects effects;

	for (size_t i = 0; i < 2 * size; i++)
		code[i / 2] = code[i / 2] << 4 | g_ascii_xdigit_value(sample->hex[i]);
	assert_int_equal(decode_effects(decoder, code, size - 1, &cpu, &effects), -EILSEQ);
	assert_int_equal(decode_effects(decoder, code, sizeof(code), &cpu, &effects), 0);
	found = describe(&effects);
	if (effects.length != size || !g_str_equal(found, sample->effects))
		fail_msg("%s: '%s' in %u bytes", sample->text, found, effects.length);
}

static void x86_64_accesses_are_found(void **state)
{
	start(EM_X86_64);
	for (size_t i = 0; i < G_N_ELEMENTS(x86_64); i++)
		check(&x86_64[i]);
	cpu.gpr[1] = 0;
	check(&(struct sample){ "rep stosb, no times", "f3aa", "repeated" });
}

static void arm64_accesses_are_found(void **state)
{
	start(EM_AARCH64);
	for (size_t i = 0; i < G_N_ELEMENTS(arm64); i++)
		check(&arm64[i]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(x86_64_accesses_are_found, finish),
		cmocka_unit_test_teardown(arm64_accesses_are_found, finish),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
