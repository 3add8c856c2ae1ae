/* SPDX-License-Identifier: MIT */
/* pfmon's own exit statuses.  Any other is the command's. */
#ifndef PFMON_BASE_STATUS_H
#define PFMON_BASE_STATUS_H

enum {
	STATUS_DOES_NOT_FIT = 1, /* of --check-events-only, which runs no command */
	STATUS_INEXACT = 123,
	STATUS_FAILED = 125,
	STATUS_CANNOT_RUN = 126,
	STATUS_NOT_FOUND = 127,
	STATUS_SIGNALLED = 128, /* plus the signal's number */
};

#endif /* PFMON_BASE_STATUS_H */
