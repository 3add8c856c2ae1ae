/* SPDX-License-Identifier: MIT */
/* The options that several verbs share, under whatever name. */
#ifndef PFMON_CMD_SETTERS_H
#define PFMON_CMD_SETTERS_H

#include "cmd/request.h"

int option_add_events(struct request *request, const char *value);
int option_add_user_level(struct request *request, const char *value);
int option_add_kernel_level(struct request *request, const char *value);
int option_set_system_wide(struct request *request, const char *value);
int option_set_cpus(struct request *request, const char *value);
int option_set_backend(struct request *request, const char *value);
int option_set_strict(struct request *request, const char *value);
int option_set_verbose(struct request *request, const char *value);
int option_set_append(struct request *request, const char *value);
int option_set_outfile(struct request *request, const char *value);
int option_ask_for_help(struct request *request, const char *value);

#endif /* PFMON_CMD_SETTERS_H */
