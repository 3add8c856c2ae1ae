/* SPDX-License-Identifier: MIT */
/* The front ends.  Each takes its command line, and returns pfmon's exit status. */
#ifndef PFMON_CMD_CMD_H
#define PFMON_CMD_CMD_H

int cmd_collect(int argc, char **argv);
int cmd_count(int argc, char **argv);
int cmd_stat(int argc, char **argv);

#endif /* PFMON_CMD_CMD_H */
