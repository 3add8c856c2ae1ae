// SPDX-License-Identifier: MIT
#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <unwind.h>

#include "runtime/base/site.h"
#include "runtime/sync/site.h"

#pragma weak pfmon_real_return_address

struct range {
	uintptr_t start;
	uintptr_t size;
};

static struct range own_code, cxx_code;

static bool holds(const struct range *range, uintptr_t address)
{
	return address - range->start < range->size;
}

static int find_code(struct dl_phdr_info *object, size_t size, void *data)
{
	for (int i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
		struct range code = { object->dlpi_addr + segment->p_vaddr, segment->p_memsz };

		if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
			continue;
		if (holds(&code, (uintptr_t)find_code))
			own_code = code;
		else if (strstr(object->dlpi_name, "/libstdc++.so") ||
			 strstr(object->dlpi_name, "/libc++.so"))
			cxx_code = code;
	}
	return 0;
}

static __attribute__((constructor)) void find_ranges(void)
{
	dl_iterate_phdr(find_code, NULL);
}

static _Unwind_Reason_Code try_frame(struct _Unwind_Context *frame, void *site)
{
	uintptr_t address = _Unwind_GetIP(frame);

	if (holds(&own_code, address) || holds(&cxx_code, address))
		return _URC_NO_REASON;
	if (address)
		*(uintptr_t *)site = address;
	return _URC_END_OF_STACK;
}

uintptr_t site_in_program(uintptr_t caller)
{
	if (holds(&cxx_code, caller))
		_Unwind_Backtrace(try_frame, &caller);
	if (pfmon_real_return_address)
		caller = pfmon_real_return_address(caller);
	return holds(&own_code, caller) ? 0 : caller;
}
