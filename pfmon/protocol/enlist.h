/* SPDX-License-Identifier: MIT */
/* How a pfmon outside the launcher asks each rank to put itself under a recorder. */
#ifndef PFMON_PROTOCOL_ENLIST_H
#define PFMON_PROTOCOL_ENLIST_H

/* A rank executes "$ENLIST_RECORDER ENLIST_VERB FILE ARGV...", which runs FILE again. */
#define ENLIST_VERB	"--record-rank"
#define ENLIST_RECORDER "PFMON_RECORDER"
#define ENLIST_OPTIONS	"PFMON_OPTIONS" /* a verb and its options, quoted as for a shell */
#define ENLIST_JOB	"PFMON_JOB"	/* hexadecimal */
#define ENLIST_DONE	"PFMON_RANK" /* the label of whoever has a recorder; pmu.log_mpi() looks too */

#endif /* PFMON_PROTOCOL_ENLIST_H */
