// SPDX-License-Identifier: MIT
/* Stands in for this directory where there is no libotf2. */
#include <errno.h>

#include "base/message.h"
#include "export/export.h"

static int refuse(const char *path, struct report *report)
{
	return fail(-ENOTSUP, "this pfmon was built without libotf2; install "
			      "libopen-trace-format2-dev, and build it again");
}

const struct exporter export_otf2 = { .name = "otf2", .reads_recording = true, .save = refuse };
