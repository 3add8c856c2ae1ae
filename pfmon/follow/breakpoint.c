// SPDX-License-Identifier: MIT
#include <elf.h>
#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>

#include "follow/breakpoint.h"

#if defined(__x86_64__) || defined(__aarch64__)

static int transfer(int request, pid_t tid, long set, void *data, size_t size)
{
	struct iovec vector = { data, size };

	return ptrace(request, tid, set, &vector) ? -errno : 0;
}

static int read_registers(pid_t tid, struct user_regs_struct *registers)
{
	return transfer(PTRACE_GETREGSET, tid, NT_PRSTATUS, registers, sizeof(*registers));
}

#endif

#if defined(__x86_64__)

#define DR7_EXECUTE_DR0 1UL

/* The kernel sets the resume flag. */
const bool breakpoint_needs_step = false;

static int set_debug_register(pid_t tid, size_t number, unsigned long value)
{
	size_t offset = offsetof(struct user, u_debugreg) + number * sizeof(value);

	return ptrace(PTRACE_POKEUSER, tid, offset, value) ? -errno : 0;
}

int breakpoint_set(pid_t tid, unsigned long address)
{
	int err = address ? set_debug_register(tid, 0, address) : 0;

	return err ?: set_debug_register(tid, 7, address ? DR7_EXECUTE_DR0 : 0);
}

int breakpoint_read_stack(pid_t tid, unsigned long *stack)
{
	struct user_regs_struct registers = { 0 };
	int err = read_registers(tid, &registers);

	*stack = registers.rsp;
	return err;
}

int breakpoint_read_frame(pid_t tid, struct frame *frame)
{
	unsigned long stack;
	int err = breakpoint_read_stack(tid, &stack);

	if (err)
		return err;
	errno = 0;
	frame->return_address = ptrace(PTRACE_PEEKDATA, tid, stack, NULL);
	frame->stack = stack + sizeof(frame->return_address);
	return -errno;
}

#elif defined(__aarch64__)

/* Enabled, at user level, on all four bytes of an instruction. */
#define CONTROL_EXECUTE (1U | 2U << 1 | 0xfU << 5)

const bool breakpoint_needs_step = true;

int breakpoint_set(pid_t tid, unsigned long address)
{
	/* The kernel's user_hwdebug_state, as far as the first register. */
	struct {
		uint32_t info, padding;
		uint64_t address;
		uint32_t control, more_padding;
	} state = { .address = address, .control = address ? CONTROL_EXECUTE : 0 };

	return transfer(PTRACE_SETREGSET, tid, NT_ARM_HW_BREAK, &state, sizeof(state));
}

int breakpoint_read_stack(pid_t tid, unsigned long *stack)
{
	struct frame frame;
	int err = breakpoint_read_frame(tid, &frame);

	*stack = frame.stack;
	return err;
}

int breakpoint_read_frame(pid_t tid, struct frame *frame)
{
	struct user_regs_struct registers = { 0 };
	int err = read_registers(tid, &registers);

	*frame = (struct frame){ .return_address = registers.regs[30], .stack = registers.sp };
	return err;
}

#else

const bool breakpoint_needs_step = false;

int breakpoint_set(pid_t tid, unsigned long address)
{
	return -EOPNOTSUPP;
}

int breakpoint_read_stack(pid_t tid, unsigned long *stack)
{
	return -EOPNOTSUPP;
}

int breakpoint_read_frame(pid_t tid, struct frame *frame)
{
	return -EOPNOTSUPP;
}

#endif
