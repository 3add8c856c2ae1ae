// SPDX-License-Identifier: MIT
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/lock.h"

bool pmui_lock_take(struct pmui_lock *lock)
{
	if (pmui_lock_try(lock))
		return true;
	if (__atomic_load_n(&lock->owner, __ATOMIC_RELAXED) == __builtin_thread_pointer())
		return false;

	/* From here on, either the owner sees us or we see it gone. */
	__atomic_add_fetch(&lock->nr_waiters, 1, __ATOMIC_SEQ_CST);
	for (;;) {
		uint32_t turn = __atomic_load_n(&lock->turn, __ATOMIC_SEQ_CST);

		if (pmui_lock_try(lock))
			break;
		syscall(SYS_futex, &lock->turn, FUTEX_WAIT_PRIVATE, turn, NULL);
	}
	__atomic_sub_fetch(&lock->nr_waiters, 1, __ATOMIC_SEQ_CST);
	return true;
}

void pmui_lock_wake(struct pmui_lock *lock)
{
	__atomic_add_fetch(&lock->turn, 1, __ATOMIC_SEQ_CST);
	syscall(SYS_futex, &lock->turn, FUTEX_WAKE_PRIVATE, 1);
}
