// SPDX-License-Identifier: MIT
/* Stands in for this directory where the page cannot be built. */
#include <errno.h>

#include "base/message.h"
#include "export/export.h"

static int refuse(const char *path, struct report *report)
{
	return fail(-ENOTSUP, "this pfmon was built without the HTML report; install esbuild, "
			      "node-dagre-layout and node-prismjs, and build it again");
}

const struct exporter export_html = { .name = "html", .reads_recording = true, .save = refuse };
