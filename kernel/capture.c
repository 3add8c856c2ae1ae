// SPDX-License-Identifier: GPL-2.0
/* Where an interrupted thread is: its address, its callers, its registers and its stack. */
#include <linux/percpu.h>
#include <linux/sched/task_stack.h>
#include <linux/stacktrace.h>
#include <linux/uaccess.h>

#include "capture.h"
#include "compat.h"

/* The other half of a chain is for the user's. */
#define MAX_KERNEL_ADDRESSES (PERFMON_MAX_ADDRESSES / 2)
/* More than lie between an interrupt's entry and us. */
#define MAX_HANDLER_FRAMES   32

/* The PMU's interrupt does not nest. */
static DEFINE_PER_CPU(unsigned long[MAX_HANDLER_FRAMES + MAX_KERNEL_ADDRESSES], kernel_trace);

/* What a frame pointer points at, on both architectures. */
struct user_frame {
	unsigned long next;
	unsigned long return_address;
};

#ifdef CONFIG_ARM64
#define NR_REGISTERS 33

static bool is_64_bit(struct pt_regs *regs)
{
	return !compat_user_mode(regs);
}

static void copy_registers(u64 *to, const struct pt_regs *regs)
{
	memcpy(to, &regs->user_regs, NR_REGISTERS * sizeof(u64));
}

static unsigned long plain_address(unsigned long address)
{
	return ptrauth_strip_user_insn_pac(address);
}
#else
#define NR_REGISTERS 17

static bool is_64_bit(struct pt_regs *regs)
{
	return user_64bit_mode(regs);
}

static void copy_registers(u64 *to, const struct pt_regs *regs)
{
	const u64 by_number[NR_REGISTERS] = {
		regs->ax,  regs->dx,  regs->cx,	 regs->bx,  regs->si,  regs->di,
		regs->bp,  regs->sp,  regs->r8,	 regs->r9,  regs->r10, regs->r11,
		regs->r12, regs->r13, regs->r14, regs->r15, regs->ip,
	};

	memcpy(to, by_number, sizeof(by_number));
}

static unsigned long plain_address(unsigned long address)
{
	return address;
}
#endif

size_t perfmon_capture_size(const struct perfmon_capture *capture)
{
	return (capture->max_addresses + (capture->stack_size ? NR_REGISTERS : 0)) * sizeof(u64) +
	       capture->stack_size;
}

/* No unwinder that starts from registers is exported, so ours starts here and skips the handler. */
static noinline u64 *add_kernel_callers(u64 *to, unsigned long address)
{
#ifdef CONFIG_STACKTRACE
	unsigned long *trace = *this_cpu_ptr(&kernel_trace);
	unsigned int count = stack_trace_save(trace, ARRAY_SIZE(kernel_trace), 0);
	const u64 *end = to + MAX_KERNEL_ADDRESSES - 1;
	unsigned int i = 0;

	while (i < count && trace[i] != address)
		i++;
	while (++i < count && to < end)
		*to++ = trace[i];
#endif
	return to;
}

static noinline u64 *add_user_callers(u64 *to, const u64 *end, struct pt_regs *regs)
{
	unsigned long place = frame_pointer(regs);
	struct user_frame frame;

	while (to < end && place && IS_ALIGNED(place, sizeof(long)) &&
	       !copy_from_user_nofault(&frame, (const void __user *)place, sizeof(frame)) &&
	       frame.return_address) {
		*to++ = plain_address(frame.return_address);
		/* Stacks grow down, so this also ends a loop. */
		if (frame.next <= place)
			break;
		place = frame.next;
	}
	return to;
}

/* Page by page, since a copy that meets the end of the stack does not say how far it got. */
static noinline size_t copy_stack(void *to, unsigned long from, size_t size)
{
	size_t done, step;

	for (done = 0; done < size; done += step) {
		step = min(size - done, PAGE_SIZE - offset_in_page(from + done));
		if (copy_from_user_nofault(to + done, (const void __user *)from + done, step))
			break;
	}
	return round_down(done, sizeof(u64));
}

/* NULL if there are none.  In an exec they may be those of a program that is not ours to see. */
static struct pt_regs *find_user_regs(struct pt_regs *regs)
{
	if (likely(user_mode(regs)))
		return regs;
	if (!current->mm || current->flags & (PF_KTHREAD | PF_IO_WORKER) || current->in_execve)
		return NULL;

	regs = task_pt_regs(current);
	return user_mode(regs) ? regs : NULL;
}

static u64 *add_addresses(const struct perfmon_capture *capture, struct pt_regs *regs,
			  struct pt_regs *user, struct perfmon_sample *sample, u64 *first)
{
	const u64 *end = first + capture->max_addresses;
	u64 *to = first;

	if (regs != user && capture->kernel) {
		*to++ = instruction_pointer(regs);
		if (to < end)
			to = add_kernel_callers(to, instruction_pointer(regs));
	}
	sample->nr_kernel = to - first;
	sample->level = to > first ? PERFMON_LEVEL_KERNEL : PERFMON_LEVEL_USER;

	if (user && to < end) {
		*to++ = instruction_pointer(user);
		if (to < end && is_64_bit(user))
			to = add_user_callers(to, end, user);
	} else if (to == first) {
		*to++ = 0;
	}
	sample->nr_addresses = to - first;
	return to;
}

u64 *perfmon_capture(const struct perfmon_capture *capture, struct pt_regs *regs,
		     struct perfmon_sample *sample, u64 *to)
{
	struct pt_regs *user = find_user_regs(regs);
	size_t size;

	to = add_addresses(capture, regs, user, sample, to);
	sample->nr_registers = 0;
	sample->stack_size = 0;
	if (!capture->stack_size || !user || !is_64_bit(user))
		return to;

	copy_registers(to, user);
	to += NR_REGISTERS;
	size = copy_stack(to, user_stack_pointer(user), capture->stack_size);
	sample->nr_registers = NR_REGISTERS;
	sample->stack_size = size;
	return to + size / sizeof(u64);
}
