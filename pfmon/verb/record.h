/* SPDX-License-Identifier: MIT */
#ifndef PFMON_VERB_RECORD_H
#define PFMON_VERB_RECORD_H

/* Takes its command line, and returns pfmon's exit status. */
int verb_record(int argc, char **argv);

/* ENLIST_VERB */
int verb_record_rank(int argc, char **argv);

#endif /* PFMON_VERB_RECORD_H */
