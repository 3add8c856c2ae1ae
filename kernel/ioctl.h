/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_IOCTL_H
#define PERFMON_IOCTL_H

int perfmon_device_init(void);
void perfmon_device_exit(void);

#endif
