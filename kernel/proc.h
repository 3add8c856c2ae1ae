/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_PROC_H
#define PERFMON_PROC_H

int perfmon_proc_init(void);
void perfmon_proc_exit(void);

#endif
