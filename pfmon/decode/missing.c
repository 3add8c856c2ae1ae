// SPDX-License-Identifier: MIT
/* Stands in for x86_64.c where there is no Capstone. */
#include <errno.h>

#include "decode/machine.h"

static int refuse(size_t *handle)
{
	return -ENOTSUP;
}

const struct instruction_set instructions_x86_64 = { .open = refuse };
