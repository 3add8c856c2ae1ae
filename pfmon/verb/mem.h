/* SPDX-License-Identifier: MIT */
#ifndef PFMON_VERB_MEM_H
#define PFMON_VERB_MEM_H

/* Takes its command line, and returns pfmon's exit status. */
int verb_mem(int argc, char **argv);

#endif /* PFMON_VERB_MEM_H */
