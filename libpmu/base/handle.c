// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/handle.h"
#include "base/shared.h"

static struct pmui_handle *reuse(struct pmui_pool *pool)
{
	struct pmui_handle *handle = pool->oldest_retired;

	pool->oldest_retired = handle->next_retired;
	pool->nr_retired--;
	memset(handle + 1, 0, pool->size - sizeof(*handle));
	return handle;
}

static struct pmui_handle *grow(struct pmui_pool *pool)
{
	struct pmui_handle *handle = calloc(1, pool->size);

	if (handle) {
		handle->next = pool->all;
		__atomic_store_n(&pool->all, handle, __ATOMIC_RELEASE);
	}
	return handle;
}

void *pmui_handle_create(struct pmui_pool *pool)
{
	struct pmui_handle *handle;

	pmui_shared_lock();
	handle = pool->nr_retired > PMUI_HANDLE_QUARANTINE ? reuse(pool) : grow(pool);
	pmui_shared_unlock();
	if (handle) {
		__atomic_add_fetch(&handle->generation, 1, __ATOMIC_RELAXED);
		__atomic_store_n(&handle->state, PMUI_HANDLE_LIVE, __ATOMIC_RELEASE);
	}
	return handle;
}

int pmui_fail_retired(const struct pmui_pool *pool)
{
	return pmui_fail(-EBADF, "the %s has already been %s", pool->noun, pool->ended);
}

int pmui_handle_retire(const struct pmui_pool *pool, void *object)
{
	struct pmui_handle *handle = object;
	uint32_t was = __atomic_exchange_n(&handle->state, PMUI_HANDLE_RETIRED, __ATOMIC_ACQ_REL);

	return was == PMUI_HANDLE_RETIRED ? pmui_fail_retired(pool) : 0;
}

void pmui_handle_recycle(struct pmui_pool *pool, void *object)
{
	pmui_shared_lock();
	if (pool->nr_retired++)
		pool->newest_retired->next_retired = object;
	else
		pool->oldest_retired = object;
	pool->newest_retired = object;
	pmui_shared_unlock();
}

int pmui_handle_check(const struct pmui_pool *pool, const void *object)
{
	const struct pmui_handle *handle = object;

	if (!handle)
		return pmui_fail_null(pool->noun);
	switch (__atomic_load_n(&handle->state, __ATOMIC_ACQUIRE)) {
	case PMUI_HANDLE_LIVE:
		return 0;
	case PMUI_HANDLE_INHERITED:
		return pmui_fail(-ECHILD,
				 "the %s was opened before fork(), and belongs to the parent; "
				 "close it, and open another",
				 pool->noun);
	default:
		return pmui_fail_retired(pool);
	}
}
