// SPDX-License-Identifier: MIT
/* Hardware breakpoints: "mem:ADDRESS[/LENGTH][:rwx]". */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>

#include "base/error.h"
#include "event/list.h"
#include "event/source.h"

#if defined(__x86_64__)
#define CODE_LENGTH	  sizeof(long) /* the kernel's convention, whatever the instruction */
#define CODE_ALIGNMENT	  1
#define CAN_WATCH_READING false
#else
#define CODE_LENGTH	  4
#define CODE_ALIGNMENT	  4
#define CAN_WATCH_READING true
#endif

#define DEFAULT_LENGTH 4
#define MAX_LENGTH     8

struct breakpoint {
	uint64_t address;
	uint64_t length;
	uint32_t access;
};

/* A leading 0 is refused: nm prints hexadecimal that way, and perf reads it as octal. */
static bool take_number(const char **text, uint64_t *value)
{
	const char *start = *text;
	char *end;

	if (!isdigit((unsigned char)*start) || (*start == '0' && isdigit((unsigned char)start[1])))
		return false;
	errno = 0;
	*value = strtoull(start, &end, 0);
	*text = end;
	return !errno && strchr("/:", *end);
}

static uint32_t parse_access(const char *letters)
{
	if (letters[strspn(letters, "rwxRWX")])
		return HW_BREAKPOINT_EMPTY;
	return (strpbrk(letters, "rR") ? HW_BREAKPOINT_R : 0) |
	       (strpbrk(letters, "wW") ? HW_BREAKPOINT_W : 0) |
	       (strpbrk(letters, "xX") ? HW_BREAKPOINT_X : 0);
}

static int parse(struct breakpoint *point, const char *text)
{
	bool has_length;

	if (!take_number(&text, &point->address))
		return pmui_fail(-EINVAL, "its address must be a number, as in mem:0x404028/8:w");
	has_length = *text == '/';
	text += has_length;
	if (has_length && (!take_number(&text, &point->length) || *text == '/'))
		return pmui_fail(-EINVAL, "its length must be a number, as in mem:0x404028/8:w");
	point->access = *text ? parse_access(text + 1) : HW_BREAKPOINT_RW;
	if (!point->access || (point->access & HW_BREAKPOINT_X && point->access & HW_BREAKPOINT_RW))
		return pmui_fail(-EINVAL, "its access must be r, w, rw or x, not '%s'", text + 1);
	if (!has_length)
		point->length = point->access == HW_BREAKPOINT_X ? CODE_LENGTH : DEFAULT_LENGTH;
	return 0;
}

static int check_code(const struct breakpoint *point)
{
	if (point->length != CODE_LENGTH)
		return pmui_fail(-EINVAL, "an instruction has no length to choose; drop it");
	if (point->address & (CODE_ALIGNMENT - 1))
		return pmui_fail(-EINVAL, "an instruction's address is a multiple of %d",
				 CODE_ALIGNMENT);
	return 0;
}

static int check_data(const struct breakpoint *point)
{
	if (point->length > MAX_LENGTH || __builtin_popcountll(point->length) != 1)
		return pmui_fail(-EINVAL, "its length must be 1, 2, 4 or 8, not %" PRIu64,
				 point->length);
	if (point->address & (point->length - 1))
		return pmui_fail(-EINVAL,
				 "its address must be a multiple of its length, %" PRIu64
				 "; align it, or give a shorter length",
				 point->length);
	if (point->access == HW_BREAKPOINT_R && !CAN_WATCH_READING)
		return pmui_fail(-EINVAL, "this CPU cannot watch reads alone; use ':rw'");
	return 0;
}

static int breakpoint_resolve(struct pmui_event *event, const char *name,
			      struct pmui_topology *topology)
{
	struct breakpoint point = { 0 };
	int err;

	if (!pmui_name_is_breakpoint(name))
		return PMUI_NOT_MINE;
	err = parse(&point, name + strlen("mem:"));
	if (!err)
		err = point.access == HW_BREAKPOINT_X ? check_code(&point) : check_data(&point);
	if (err)
		return pmui_fail(err, "bad breakpoint '%s': %s", name, pmu_error_message());

	/* The upper half of the address space is the kernel's. */
	event->traits = point.address >> 63 ? PMUI_TRAIT_KERNEL_ONLY : 0;
	event->info.source = "breakpoint";
	event->info.description = point.access == HW_BREAKPOINT_X ? "Executions of an instruction" :
								    "Accesses to an address";
	event->encodings[0] = (struct pmui_encoding){
		.valid = true,
		.perf_type = PERF_TYPE_BREAKPOINT,
		.config = { 0, point.address, point.length },
		.bp_type = point.access,
	};
	return 0;
}

const struct pmui_source pmui_breakpoint_source = {
	.resolve = breakpoint_resolve,
};
