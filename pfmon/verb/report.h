/* SPDX-License-Identifier: MIT */
/* pfmon report. */
#ifndef PFMON_VERB_REPORT_H
#define PFMON_VERB_REPORT_H

/* Returns pfmon's exit status. */
int verb_report(int argc, char **argv);

#endif /* PFMON_VERB_REPORT_H */
