// SPDX-License-Identifier: MIT
#include <pthread.h>

#include "base/cancel.h"
#include "base/shared.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int cancel_state; /* the holder's */

void pmui_shared_lock(void)
{
	pthread_mutex_lock(&lock);
	cancel_state = pmui_cancel_defer();
}

void pmui_shared_unlock(void)
{
	pmui_cancel_restore(cancel_state);
	pthread_mutex_unlock(&lock);
}

/* fork() prepares in reverse order, so registering first makes this the innermost lock. */
__attribute__((constructor(101))) static void watch_forks(void)
{
	pthread_atfork(pmui_shared_lock, pmui_shared_unlock, pmui_shared_unlock);
}
