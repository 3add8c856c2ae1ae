/* SPDX-License-Identifier: MIT */
/* A recording in the words of pfmon 3's sampling modules. */
#ifndef PFMON_VERB_SMPL_PRINT_H
#define PFMON_VERB_SMPL_PRINT_H

#include "cmd/request.h"
#include "model/recording.h"

struct smpl_sample {
	const struct track *track;
	const struct pmu_record *record;
	const struct location *location;
	uint64_t address;   /* in its process */
	unsigned int event; /* its place in the list */
	unsigned int cpu;
};

struct smpl_printer {
	void *(*open)(FILE *out, const struct request *request);
	void (*add)(void *state, const struct smpl_sample *sample);
	void (*finish)(void *state, const struct part *part); /* frees @state */
};

extern const struct smpl_printer smpl_inst_hist;
extern const struct smpl_printer smpl_compact;
extern const struct smpl_printer smpl_detailed;

/* Reads @recording, which is one file, through the module that @request names. */
void smpl_print(FILE *out, const struct request *request, struct recording *recording);

/* " function+0x1c<module>", or with no offset. */
void smpl_print_symbol(FILE *out, const struct location *location, bool with_offset);

#endif /* PFMON_VERB_SMPL_PRINT_H */
