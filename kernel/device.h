/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_DEVICE_H
#define PERFMON_DEVICE_H

int perfmon_device_init(void);
void perfmon_device_exit(void);

#endif
