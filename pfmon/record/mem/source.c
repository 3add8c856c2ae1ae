// SPDX-License-Identifier: MIT
#include "record/mem/probe.h"
#include "record/source.h"

const struct record_source mem_source = {
	.one = "access",
	.many = "accesses",
};
