// SPDX-License-Identifier: MIT
#include <ucontext.h>

#include "runtime/trace/heap/stack.h"
#include "runtime/trace/heap/steps.h"
#include "runtime/trace/returns.h"

/* A frame pointer that is further than this from the stack pointer is taken for rubbish. */
#define MAX_FRAME_WORDS (1 << 23)

struct frame {
	uintptr_t instruction; /* a caller's lies within its call */
	const uintptr_t *sp, *fp;
};

static inline uintptr_t call_before(uintptr_t return_address)
{
#ifdef __aarch64__
	register uintptr_t lr __asm__("x30") = return_address;

	__asm__("hint #7" : "+r"(lr)); /* xpaclri */
	return_address = lr;
#endif
	return real_return_address(return_address) - 1;
}

static __always_inline struct frame this_frame(void)
{
	struct frame frame;

#ifdef __x86_64__
	__asm__ volatile("mov %%rbp, %2; mov %%rsp, %1; lea 0(%%rip), %0"
			 : "=a"(frame.instruction), "=c"(frame.sp), "=d"(frame.fp));
#else
	/* The clobber has the return address saved first. */
	__asm__ volatile("mov %2, x29; mov %1, sp; adr %0, ."
			 : "=r"(frame.instruction), "=r"(frame.sp), "=r"(frame.fp)
			 :
			 : "x30");
#endif
	return frame;
}

/* On arm64 the interrupted function may have its return address in a register. */
static bool leave_handler(struct frame *frame)
{
#ifdef __x86_64__
	const greg_t *registers = ((const ucontext_t *)frame->sp)->uc_mcontext.gregs;

	*frame = (struct frame){ registers[REG_RIP], (const uintptr_t *)registers[REG_RSP],
				 (const uintptr_t *)registers[REG_RBP] };
	return true;
#else
	return false;
#endif
}

static inline bool is_above_sp(const struct frame *frame, const uintptr_t *place)
{
	return (uintptr_t)place - (uintptr_t)frame->sp < MAX_FRAME_WORDS * sizeof(*place);
}

static inline bool go_to_caller(struct frame *frame, union step step)
{
	const uintptr_t *cfa;

	if (step.kind == STEP_FROM_SP)
		cfa = frame->sp + step.cfa;
	else if (step.kind == STEP_FROM_FP)
		cfa = frame->fp + step.cfa;
	else if (step.kind == STEP_REALIGNED && is_above_sp(frame, frame->fp + step.cfa))
		cfa = (const uintptr_t *)frame->fp[step.cfa];
	else
		return step.kind == STEP_SIGNAL && leave_handler(frame);
	if (!is_above_sp(frame, cfa + step.pc))
		return false;
	if (step.kind == STEP_REALIGNED)
		frame->fp = (const uintptr_t *)*frame->fp;
	else if (step.fp)
		frame->fp = (const uintptr_t *)cfa[step.fp];
	frame->instruction = call_before(cfa[step.pc]);
	frame->sp = cfa;
	return true;
}

static __attribute__((noinline)) void unwind(struct runtime_thread *thread,
					     struct call_stack *stack, bool is_whole)
{
	struct frame frame = this_frame();
	union step step;
	size_t nr = 0;

	do {
		step = steps_find(thread, frame.instruction);
		if (step.owner != OWNER_TRACER)
			stack->instructions[nr++] = frame.instruction;
	} while ((is_whole || step.owner != OWNER_PROGRAM) && nr < HEAP_MAX_FRAMES &&
		 go_to_caller(&frame, step));
	stack->nr = nr;
	stack->is_cut = is_whole && step.kind != STEP_OUTERMOST;
}

void stack_walk(struct runtime_thread *thread, struct call_stack *stack, uintptr_t caller,
		bool is_whole)
{
	uintptr_t site = call_before(caller);

	if (is_whole || steps_find(thread, site).owner != OWNER_PROGRAM) {
		unwind(thread, stack, is_whole);
		return;
	}
	stack->instructions[0] = site;
	stack->nr = 1;
	stack->is_cut = false;
}
