// SPDX-License-Identifier: MIT
/*
 * Usage: set-capabilities FILE NUMBER...
 *
 * Does what "setcap NUMBER,...=ep FILE" does, for guests, which have no setcap.
 */
#include <endian.h>
#include <err.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <sys/xattr.h>

int main(int argc, char **argv)
{
	struct vfs_cap_data set = {
		.magic_etc = htole32(VFS_CAP_REVISION_2 | VFS_CAP_FLAGS_EFFECTIVE),
	};

	if (argc < 3)
		errx(2, "usage: set-capabilities FILE NUMBER...");
	for (int i = 2; i < argc; i++) {
		unsigned long number = strtoul(argv[i], NULL, 10);

		if (number > CAP_LAST_CAP)
			errx(2, "there is no capability %s", argv[i]);
		set.data[CAP_TO_INDEX(number)].permitted |= htole32(CAP_TO_MASK(number));
	}
	if (setxattr(argv[1], "security.capability", &set, sizeof(set), 0))
		err(1, "%s", argv[1]);
	return 0;
}
