/* SPDX-License-Identifier: MIT */
/* pfmon's private files, found from its own path so that no environment is needed. */
#ifndef PFMON_BASE_INSTALLATION_H
#define PFMON_BASE_INSTALLATION_H

/* The path of the file @name, for the caller to free; or NULL if it was left out of the build. */
char *installation_find(const char *name);

#endif /* PFMON_BASE_INSTALLATION_H */
