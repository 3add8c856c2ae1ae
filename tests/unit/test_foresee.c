// SPDX-License-Identifier: MIT
/*
 * The model of instructions against the processor itself, on the C library's code.
 *
 * Machines: host
 */
#include <elf.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "decode/foresee.h"
#include "support/skip.h"

#define NR_STRETCHES 1500
#define NR_STEPS     8

static int compare(const void *a, const void *b)
{
	return *(const short *)a - *(const short *)b;
}

static _Noreturn void work(void)
{
	uint64_t state = 1;
	short numbers[4];
	char text[64];

	ptrace(PTRACE_TRACEME, 0, NULL, NULL);
	for (bool is_first = true;; is_first = false) {
		for (int i = 0; i < 4; i++) {
			state = (state << 7 | state >> 57) * 6364136223846793005 + 1;
			numbers[i] = (short)((int64_t)state % (i + 1000) + (int)state / 7);
		}
		qsort(numbers, 4, sizeof(*numbers), compare);
		snprintf(text, sizeof(text), "%d", numbers[0]);
		state += strtol(text, NULL, 10);
		if (is_first)
			raise(SIGSTOP);
	}
}

static size_t read_child(void *child, uint64_t address, void *bytes, size_t size)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const struct iovec here = { bytes, size }, there = { (void *)address, size };
	ssize_t length = process_vm_readv(*(pid_t *)child, &here, 1, &there, 1, 0);

	return length < 0 ? 0 : length;
}

static struct cpu_state state_after(pid_t child, int nr_steps)
{
	struct user_regs_struct regs;
	struct iovec vector = { &regs, sizeof(regs) };
	struct cpu_state cpu;

	while (nr_steps--) {
		assert_return_code(ptrace(PTRACE_SINGLESTEP, child, NULL, NULL), 0);
		assert_int_equal(waitpid(child, NULL, 0), child);
	}
	assert_return_code(ptrace(PTRACE_GETREGSET, child, (long)NT_PRSTATUS, &vector), 0);
	cpu_state_from_ptrace(&cpu, &regs);
	return cpu;
}

static void test_the_registers_are_as_foreseen(void **state)
{
	pid_t child = 0;
	struct outlook outlook = { .read = read_child, .data = &child, .check_after = NR_STEPS };
	struct decoder *decoder;
	struct cpu_state cpu;
	int nr_foreseen = 0;

#ifndef __x86_64__
	skip_because("there is only a model of x86-64");
#endif
	if (decoder_new_native(&decoder))
		skip_because("this was built without Capstone");
	child = fork();
	if (!child)
		work();
	assert_int_equal(waitpid(child, NULL, 0), child);
	ptrace(PTRACE_SETOPTIONS, child, NULL, (long)PTRACE_O_EXITKILL);
	cpu = state_after(child, 0);
	for (int i = 0; i < NR_STRETCHES; i++) {
		foresee(decoder, &cpu, &outlook);
		cpu = state_after(child, NR_STEPS);
		if (!outlook.check.pc)
			continue;
		nr_foreseen++;
		assert_int_equal(outlook.check.pc, cpu.pc);
		assert_memory_equal(outlook.check.gpr, cpu.gpr, sizeof(cpu.gpr));
	}
	assert_in_range(nr_foreseen, NR_STRETCHES / 2, NR_STRETCHES);
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
	decoder_free(decoder);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(test_the_registers_are_as_foreseen) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
