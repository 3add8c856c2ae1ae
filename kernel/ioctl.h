/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_IOCTL_H
#define PERFMON_IOCTL_H

#include <linux/fs.h>

long perfmon_ioctl(struct file *file, unsigned int command, unsigned long arg);

#endif
