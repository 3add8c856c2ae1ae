/* SPDX-License-Identifier: MIT */
/* Sampling as pfmon 3 did it: one command that records, prints, and keeps no file. */
#ifndef PFMON_VERB_SMPL_SMPL_H
#define PFMON_VERB_SMPL_SMPL_H

/* Takes the counting command line.  Returns pfmon's exit status. */
int verb_smpl(int argc, char **argv);

#endif /* PFMON_VERB_SMPL_SMPL_H */
