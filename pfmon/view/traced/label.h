/* SPDX-License-Identifier: MIT */
/* What a trace calls a call: Class#id(name).Owner::method. */
#ifndef PFMON_VIEW_TRACED_LABEL_H
#define PFMON_VIEW_TRACED_LABEL_H

#include "model/objects.h"

/* Remembers each function's short name. */
struct labels *labels_new(void);
void labels_free(struct labels *labels);

/* Its name without result, parameters, qualifiers or tags.  It lasts as long as @labels. */
const char *label_of_function(struct labels *labels, const struct function *function);

/* Appends Class#id(name), or nothing for the unknown instance. */
void label_append_instance(GString *text, const struct instance *instance);

void label_append_call(GString *text, struct labels *labels, const struct instance *instance,
		       const struct function *function);

/* Several times as fast as g_string_append_printf(). */
void label_append_number(GString *text, uint64_t number);

#endif /* PFMON_VIEW_TRACED_LABEL_H */
