// SPDX-License-Identifier: MIT
#include "runtime/sync/board.h"

#define LOAD(field)	    __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
#define STORE(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)

struct notice board[1 << BOARD_BITS];

/* Of two that release at once, either will do. */
void board_post(uintptr_t key, uintptr_t site)
{
	struct notice *notice = board_notice(key);
	struct waker waker = waker_here(site);
	unsigned int sequence = LOAD(notice->sequence) & ~1U;

	if (!__atomic_compare_exchange_n(&notice->sequence, &sequence, sequence + 1, false,
					 __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
		return;
	STORE(notice->key, key);
	STORE(notice->waker.time_ns, waker.time_ns);
	STORE(notice->waker.site, waker.site);
	STORE(notice->waker.tid, waker.tid);
	STORE(notice->sequence, sequence + 2);
}

struct waker board_read(uintptr_t key, uint64_t since_ns)
{
	struct notice *notice = board_notice(key);
	unsigned int sequence = LOAD(notice->sequence);
	struct waker waker = { LOAD(notice->waker.time_ns), LOAD(notice->waker.site),
			       LOAD(notice->waker.tid) };

	if (LOAD(notice->key) != key || waker.time_ns < since_ns || sequence & 1 ||
	    LOAD(notice->sequence) != sequence)
		return (struct waker){ 0 };
	return waker;
}
