// SPDX-License-Identifier: MIT
/* Mappings, threads' stacks and forks.  The heap's blocks come from its own hooks. */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "runtime/base/export.h"
#include "runtime/trace/areas/keys.h"
#include "runtime/trace/areas/log.h"
#include "runtime/trace/farewell.h"
#include "runtime/trace/heap/allocator.h"
#include "runtime/trace/heap/hooks.h"
#include "runtime/trace/heap/log.h"
#include "runtime/trace/returns.h"

#define CALLER real_return_address((uintptr_t)__builtin_return_address(0))

static void *next_mmap, *next_munmap, *next_mremap, *next_pthread_create;

#define NEXT(function) ((__typeof__(function) *)find_next(&next_##function, #function))

/* What an allocator maps is for its blocks, and it may hold a lock that opening a log needs. */
static struct runtime_thread *enter(void)
{
	return areas_are_logged() && !heap_is_in_allocator ? heap_log_enter() : NULL;
}

static size_t whole_pages(size_t length)
{
	return roundup(length, (size_t)getpagesize());
}

static void set_file(struct runtime_thread *thread, void *start, size_t length, int fd)
{
	char link[32], path[PMU_REGION_NAME_MAX + 1];
	int saved_errno = errno;
	ssize_t size;

	snprintf(link, sizeof(link), "/proc/thread-self/fd/%d", fd);
	size = readlink(link, path, sizeof(path) - 1);
	path[MAX(size, 0)] = '\0';
	errno = saved_errno;
	areas_log_set(thread, start, length, pmui_text_key(PMUI_KEY_FILE, path), path);
}

/* With no @key and no @fd, it is anonymous memory of @caller's. */
static void mapped(void *start, size_t length, uint64_t key, int fd, uintptr_t caller)
{
	struct runtime_thread *thread = enter();

	if (!thread)
		return;
	if (fd >= 0)
		set_file(thread, start, whole_pages(length), fd);
	else
		areas_log_set(thread, start, whole_pages(length),
			      key ?: areas_site_key(thread, PMUI_KEY_ANONYMOUS, caller), NULL);
	heap_log_leave(thread);
}

static bool is_aligned(const void *address)
{
	return !((uintptr_t)address % getpagesize());
}

static void unmapping(void *start, size_t length)
{
	struct runtime_thread *thread = is_aligned(start) ? enter() : NULL;

	if (!thread)
		return;
	areas_log_clear(thread, PMUI_LAYER_MAPPINGS, start, whole_pages(length));
	heap_log_leave(thread);
}

/* The kernel makes a mapping of huge pages longer than was asked for. */
static size_t mapped_length(size_t length, int flags)
{
	size_t page_size = getpagesize(), usual = page_size / sizeof(void *) * page_size;
	int shift = flags >> MAP_HUGE_SHIFT & MAP_HUGE_MASK;

	return flags & MAP_HUGETLB ? roundup(length, shift ? 1UL << shift : usual) : length;
}

EXPORT void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
	void *start = NEXT(mmap)(addr, len, prot, flags, fd, offset);

	if (start != MAP_FAILED)
		mapped(start, mapped_length(len, flags), 0, flags & MAP_ANONYMOUS ? -1 : fd,
		       CALLER);
	return start;
}

EXPORT __typeof__(mmap64) mmap64 __attribute__((alias("mmap")));

EXPORT int munmap(void *addr, size_t len)
{
	farewell(addr, len);
	unmapping(addr, len);
	return NEXT(munmap)(addr, len);
}

/* It stays the same area, wherever it goes. */
EXPORT void *mremap(void *addr, size_t old_len, size_t new_len, int flags, ...)
{
	uint64_t key = keys_get(PMUI_LAYER_MAPPINGS, (uintptr_t)addr);
	void *wanted = NULL, *start;
	va_list arguments;

	va_start(arguments, flags);
	if (flags & (MREMAP_FIXED | MREMAP_DONTUNMAP))
		wanted = va_arg(arguments, void *);
	va_end(arguments);
	farewell(addr, old_len);
	if (!(flags & MREMAP_DONTUNMAP))
		unmapping(addr, old_len);
	start = NEXT(mremap)(addr, old_len, new_len, flags, wanted);
	if (start != MAP_FAILED)
		mapped(start, new_len, key, -1, CALLER);
	else if (key && is_aligned(addr))
		mapped(addr, old_len, key, -1, CALLER);
	return start;
}

static void log_with(void (*log)(struct runtime_thread *thread))
{
	struct runtime_thread *thread = enter();

	if (!thread)
		return;
	log(thread);
	heap_log_leave(thread);
}

/* Where the program's own thread-local data are, from any thread's pointer. */
static ptrdiff_t tls_offset;
static size_t tls_size;

static int find_tls(struct dl_phdr_info *program, size_t size, void *unused)
{
	for (size_t i = 0; program->dlpi_tls_data && i < program->dlpi_phnum; i++)
		if (program->dlpi_phdr[i].p_type == PT_TLS)
			tls_size = program->dlpi_phdr[i].p_memsz;
	tls_offset = (uintptr_t)program->dlpi_tls_data - (uintptr_t)__builtin_thread_pointer();
	return 1;
}

static void set_tls(struct runtime_thread *thread)
{
	if (tls_size)
		areas_log_set(thread, (char *)__builtin_thread_pointer() + tls_offset, tls_size,
			      pmui_key(PMUI_KEY_TLS, 0), NULL);
}

struct start {
	void *(*function)(void *argument);
	void *argument;
};

static void set_stack(struct runtime_thread *thread)
{
	int saved_errno = errno;
	pthread_attr_t attributes;
	size_t size;
	void *start;

	if (!pthread_getattr_np(pthread_self(), &attributes)) {
		if (!pthread_attr_getstack(&attributes, &start, &size))
			areas_log_set(thread, start, size, pmui_key(PMUI_KEY_STACK, gettid()),
				      NULL);
		pthread_attr_destroy(&attributes);
	}
	errno = saved_errno;
	set_tls(thread);
}

static void *start_thread(void *data)
{
	struct start start = *(struct start *)data;

	log_with(set_stack);
	allocator.free(data);
	return start.function(start.argument);
}

EXPORT int pthread_create(pthread_t *newthread, const pthread_attr_t *attr,
			  void *(*start_routine)(void *), void *arg)
{
	struct start *start = NULL;
	int err;

	if (areas_are_logged() && !heap_is_in_allocator && allocator.malloc)
		start = allocator.malloc(sizeof(*start));
	if (!start)
		return NEXT(pthread_create)(newthread, attr, start_routine, arg);
	*start = (struct start){ start_routine, arg };
	err = NEXT(pthread_create)(newthread, attr, start_thread, start);
	if (err)
		allocator.free(start);
	return err;
}

static void before_fork(void)
{
	log_with(areas_log_fork);
}

static void in_child(void)
{
	log_with(areas_log_birth);
}

/* The functions are found now, since the first call may be a signal handler's. */
static __attribute__((constructor)) void start_hooks(void)
{
	(void)NEXT(mmap);
	(void)NEXT(munmap);
	(void)NEXT(mremap);
	(void)NEXT(pthread_create);
	settings_read();
	if (!areas_are_logged())
		return;
	pthread_atfork(before_fork, NULL, in_child);
	dl_iterate_phdr(find_tls, NULL);
	log_with(set_tls);
}
