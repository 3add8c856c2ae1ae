/* SPDX-License-Identifier: MIT */
#ifndef PMUI_BACKEND_SYSCALL_H
#define PMUI_BACKEND_SYSCALL_H

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

/*
 * Returns the result or -errno.  It is inline because the kernel's defences
 * make each return from a function that was called before it a mispredicted one.
 * Unlike read(), it is no cancellation point, and so is safe under a lock.
 */
static __always_inline long pmui_syscall(long number, long first, long second, long third)
{
#if defined(__aarch64__)
	register long x8 __asm__("x8") = number, x0 __asm__("x0") = first;
	register long x1 __asm__("x1") = second, x2 __asm__("x2") = third;

	__asm__ volatile("svc #0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
	return x0;
#elif defined(__x86_64__) && !defined(__clang_analyzer__)
	__asm__ volatile("syscall"
			 : "+a"(number)
			 : "D"(first), "S"(second), "d"(third)
			 : "rcx", "r11", "memory");
	return number;
#else
	long result = syscall(number, first, second, third);

	return result < 0 ? -errno : result;
#endif
}

#endif
