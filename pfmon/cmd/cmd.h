/* SPDX-License-Identifier: MIT */
/* The front ends.  Each takes its command line, and returns pfmon's exit status. */
#ifndef PFMON_CMD_CMD_H
#define PFMON_CMD_CMD_H

struct request;

int cmd_collect(int argc, char **argv);
int cmd_count(int argc, char **argv);
int cmd_stat(int argc, char **argv);

/* cmd_count(), for the program that can sample.  Without @sample, it hands over to that. */
int cmd_count_or_sample(int argc, char **argv, int (*sample)(const struct request *request));

/* Becomes the program that records and reports.  It returns only on failure. */
int cmd_hand_over(int argc, char **argv);

#endif /* PFMON_CMD_CMD_H */
