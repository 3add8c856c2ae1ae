/* SPDX-License-Identifier: GPL-2.0 */
/* The ioctls of /dev/sw_incr.  They act on the caller's CPU. */
#ifndef TESTS_MODULE_KMOD_SW_INCR_H
#define TESTS_MODULE_KMOD_SW_INCR_H

#include <linux/ioctl.h>

/* Adds the argument to general counter 0 at once.  It must not wrap. */
#define SW_INCR_LEAP	_IO('S', 0)
/* Holds back that counter's interrupt. */
#define SW_INCR_HOLD	_IO('S', 1)
/* Lets it come, and returns 1 if it was pending. */
#define SW_INCR_RELEASE _IO('S', 2)
/* Increments once and yields the CPU, as many times as the argument says. */
#define SW_INCR_YIELD	_IO('S', 3)

#endif
