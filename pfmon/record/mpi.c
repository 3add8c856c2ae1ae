// SPDX-License-Identifier: MIT
/* The source of MPI calls. */
#include "base/message.h"
#include "record/preload.h"
#include "record/source.h"

static int prepare(struct capture *capture)
{
	int err = preload_add("mpi.so");

	if (err == -ENOENT)
		message("this pfmon has no --mpi; build it where pkg-config finds mpich or ompi");
	return err;
}

const struct record_source mpi_source = {
	.one = "MPI call",
	.many = "MPI calls",
	.prepare = prepare,
};
