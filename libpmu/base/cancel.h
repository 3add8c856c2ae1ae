/* SPDX-License-Identifier: MIT */
/* A thread that was cancelled in open() or close() would leave our locks held for ever. */
#ifndef PMUI_BASE_CANCEL_H
#define PMUI_BASE_CANCEL_H

#include <pthread.h>

/* Returns the state to restore. */
static inline int pmui_cancel_defer(void)
{
	int state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	return state;
}

static inline void pmui_cancel_restore(int state)
{
	pthread_setcancelstate(state, NULL);
}

#endif
