/* SPDX-License-Identifier: MIT */
/* pfmon 3's sampling options, for the table of pfmon's own. */
#ifndef PFMON_CMD_SMPL_OPTIONS_H
#define PFMON_CMD_SMPL_OPTIONS_H

#include "cmd/request.h"

int smpl_set_long_periods(struct request *request, const char *value);
int smpl_set_short_periods(struct request *request, const char *value);
int smpl_set_random_masks(struct request *request, const char *value);
int smpl_set_entries(struct request *request, const char *value);
int smpl_set_block(struct request *request, const char *value);
int smpl_set_saturate(struct request *request, const char *value);
int smpl_set_module(struct request *request, const char *value);
int smpl_set_outfile(struct request *request, const char *value);
int smpl_set_resolve(struct request *request, const char *value);
int smpl_set_per_function(struct request *request, const char *value);
int smpl_set_top(struct request *request, const char *value);
int smpl_set_threshold(struct request *request, const char *value);
int smpl_set_print_counts(struct request *request, const char *value);
int smpl_set_reset(struct request *request, const char *value);

/* For -S. */
int smpl_describe_module(FILE *out, const char *name);

#endif /* PFMON_CMD_SMPL_OPTIONS_H */
