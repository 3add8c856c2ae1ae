/* SPDX-License-Identifier: MIT */
#ifndef TESTS_SUPPORT_MODULE_H
#define TESTS_SUPPORT_MODULE_H

#include <stdio.h>
#include <stdlib.h>

/* On the mixed machine: the little cores have 4 general counters and no instruction event. */
#define UNEQUAL_TYPES "test_counters=4,0 test_hidden_event=8,-1"

/* In a guest: unloads the module, and loads it with the guest's own parameters and @more. */
static inline int reload_module(const char *more)
{
	char command[256];

	snprintf(command, sizeof(command),
		 "rmmod perfmon && insmod /lib/modules/perfmon.ko $(cat /etc/vm/module-args) %s",
		 more);
	return system(command); /* NOLINT(cert-env33-c) */
}

#endif
