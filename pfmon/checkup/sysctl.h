/* SPDX-License-Identifier: MIT */
/* The kernel's settings. */
#ifndef PFMON_CHECKUP_SYSCTL_H
#define PFMON_CHECKUP_SYSCTL_H

/* The value of kernel.@name, or @otherwise if this kernel has none. */
long sysctl_read(const char *name, long otherwise);

#endif /* PFMON_CHECKUP_SYSCTL_H */
