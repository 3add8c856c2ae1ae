/* SPDX-License-Identifier: MIT */
/* Whether the loader will put a library of pfmon's into a command. */
#ifndef PFMON_RECORD_LOADABLE_H
#define PFMON_RECORD_LOADABLE_H

#include <stdbool.h>

/* Reports why it will not.  A command that cannot be run at all is left for exec to explain. */
int loadable_check(const char *command);

/* The file that @command names, with no symbolic link, for free(); or NULL. */
char *loadable_path(const char *command);

bool loadable_is_script(const char *path);

#endif /* PFMON_RECORD_LOADABLE_H */
