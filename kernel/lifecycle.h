/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_LIFECYCLE_H
#define PERFMON_LIFECYCLE_H

int perfmon_lifecycle_init(void);
void perfmon_lifecycle_exit(void);

#endif
