/* SPDX-License-Identifier: MIT */
#ifndef PFMON_VERB_RECORD_H
#define PFMON_VERB_RECORD_H

/* Takes its command line, and returns pfmon's exit status. */
int verb_record(int argc, char **argv);

/* The same in a rank that a pfmon outside its launcher has enlisted, which is to run @program. */
int verb_record_rank(int argc, char **argv, const char *program);

#endif /* PFMON_VERB_RECORD_H */
