// SPDX-License-Identifier: MIT
#include <unistd.h>

#include "base/message.h"
#include "launch/inheritance.h"

void inheritance_save(struct inheritance *inherited)
{
	struct rlimit *files = &inherited->files;

	signals_save(&inherited->signals);
	getrlimit(RLIMIT_NOFILE, files);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ files->rlim_max, files->rlim_max });
}

/* Capabilities from pfmon's file end at the exec by themselves; a set-ID bit's gift does not. */
int inheritance_restore(const struct inheritance *inherited)
{
	gid_t gid = getgid();
	uid_t uid = getuid();

	signals_restore(&inherited->signals);
	setrlimit(RLIMIT_NOFILE, &inherited->files);
	if ((getegid() != gid && setresgid(gid, gid, gid)) ||
	    (geteuid() != uid && setresuid(uid, uid, uid)))
		return fail_errno("cannot give up pfmon's privileges");
	return 0;
}
