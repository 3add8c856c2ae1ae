/* SPDX-License-Identifier: MIT */
/* The kernel's files that hold one number. */
#ifndef PFMON_BASE_SYSFS_H
#define PFMON_BASE_SYSFS_H

/* Each gives @otherwise if this kernel has no such file. */
long sysfs_read(const char *path, long otherwise);

/* The setting /proc/sys/kernel/@name. */
long sysctl_read(const char *name, long otherwise);

#endif /* PFMON_BASE_SYSFS_H */
