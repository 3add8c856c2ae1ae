/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_HOTPLUG_H
#define PERFMON_HOTPLUG_H

/* These also add, and remove, every CPU that is online. */
int perfmon_hotplug_init(void);
void perfmon_hotplug_exit(void);

#endif
