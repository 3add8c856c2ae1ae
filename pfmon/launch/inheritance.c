// SPDX-License-Identifier: MIT
#include <linux/capability.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/message.h"
#include "base/status.h"
#include "launch/inheritance.h"

/*
 * With borrowed ids pfmon would read and write any file that its user names.
 * This runs before main(), so that no front end can open one first.
 */
static __attribute__((constructor)) void refuse_borrowed_ids(void)
{
	if (!getauxval(AT_SECURE) || (geteuid() == getuid() && getegid() == getgid()))
		return;
	message("refusing to run set-user-ID or set-group-ID; "
		"clear the bit with 'chmod ug-s', and use 'setcap cap_perfmon=ep' instead");
	_exit(STATUS_FAILED);
}

void inheritance_save(struct inheritance *inherited)
{
	struct rlimit *files = &inherited->files;

	signals_save(&inherited->signals);
	getrlimit(RLIMIT_NOFILE, files);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ files->rlim_max, files->rlim_max });
}

/* Capabilities from pfmon's file end at the exec, but would still help to find and open the command. */
static int suspend_capabilities(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];

	if (syscall(SYS_capget, &header, sets))
		return -1;
	for (int i = 0; i < _LINUX_CAPABILITY_U32S_3; i++)
		sets[i].effective = 0;
	return (int)syscall(SYS_capset, &header, sets);
}

int inheritance_restore(const struct inheritance *inherited)
{
	signals_restore(&inherited->signals);
	setrlimit(RLIMIT_NOFILE, &inherited->files);
	if (getauxval(AT_SECURE) && getuid() && suspend_capabilities())
		return fail_errno("cannot give up pfmon's privileges");
	return 0;
}
