// SPDX-License-Identifier: MIT
#include <glib.h>
#include <inttypes.h>
#include <sys/socket.h>

#include "protocol/enlist.h"
#include "base/identity.h"
#include "base/installation.h"
#include "base/message.h"
#include "record/job/launcher.h"
#include "record/preload.h"

#define FORWARDED "LD_PRELOAD;ASAN_OPTIONS;" ENLIST_RECORDER ";" ENLIST_OPTIONS ";" ENLIST_JOB

/* Open MPI 4's has a random key; its namespace alone often repeats. */
static const char *const job_variables[] = {
	"OMPI_MCA_orte_precondition_transports",
	"PMIX_NAMESPACE",
	"SLURM_JOB_ID",
	"SLURM_STEP_ID",
};

/* Hydra names no job, but the proxies that start its ranks all call back to one port. */
static void add_hydra_port(GString *facts)
{
	const char *socket = getenv("PMI_FD");
	g_autofree char *path = NULL, *words = NULL;
	struct ucred proxy;
	size_t size;

	if (!socket || getsockopt((int)strtol(socket, NULL, 10), SOL_SOCKET, SO_PEERCRED, &proxy,
				  &(socklen_t){ sizeof(proxy) }))
		return;
	path = g_strdup_printf("/proc/%d/cmdline", proxy.pid);
	if (!g_file_get_contents(path, &words, &size, NULL))
		return;
	for (char *word = words, *next; (next = strchr(word, '\0') + 1) < words + size; word = next)
		if (!strcmp(word, "--control-port"))
			g_string_append(facts, next);
}

uint64_t launcher_job(void)
{
	g_autoptr(GString) facts = g_string_new("");
	g_autofree char *digest = NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(job_variables); i++)
		if (getenv(job_variables[i]))
			g_string_append_printf(facts, "%s ", getenv(job_variables[i]));
	add_hydra_port(facts);
	if (!facts->len)
		return 0;
	digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, facts->str, -1);
	digest[2 * sizeof(uint64_t)] = '\0';
	return strtoull(digest, NULL, 16);
}

bool launcher_has_spawned(void)
{
	return getenv("OMPI_PARENT_PORT") || !g_strcmp0(getenv("PMI_SPAWNED"), "1");
}

static void extend_list(const char *variable)
{
	const char *old = getenv(variable) ?: "";
	g_autofree char *list = g_strconcat(old, *old ? ";" : "", FORWARDED, NULL);

	g_setenv(variable, list, true);
}

/*
 * Hydra and Slurm take the whole environment to other machines, and Open MPI what it is
 * told to.  It refuses its public list beside -x, and any other list beside that one.
 */
static void forward_with_open_mpi(char *const *command)
{
	if (g_strv_contains((const char *const *)command, "mca_base_env_list"))
		message("ranks on other machines are recorded only if mca_base_env_list has %s",
			FORWARDED);
	else if (getenv("OMPI_MCA_mca_base_env_list"))
		extend_list("OMPI_MCA_mca_base_env_list");
	else
		extend_list("OMPI_MCA_mca_base_env_list_internal");
}

static void publish_options(char *const *options)
{
	g_autoptr(GString) line = g_string_new("");

	for (; *options; options++) {
		g_autofree char *quoted = g_shell_quote(*options);

		g_string_append_printf(line, " %s", quoted);
	}
	g_setenv(ENLIST_OPTIONS, line->str + 1, true);
}

int launcher_enlist_ranks(char *const *command, uint64_t job, char *const *options)
{
	g_autofree char *recorder = installation_find("verbs");
	g_autofree char *number = g_strdup_printf("%" PRIx64, job);
	int err = recorder ? preload_add("enlist.so") : -ENOENT;
	struct identity identity;

	if (err == -ENOENT)
		return fail(err, "this pfmon has no --mpi; build it where pkg-config finds "
				 "mpich or ompi");
	identity_get(&identity);
	g_setenv(ENLIST_DONE, identity.label, true);
	g_setenv(ENLIST_RECORDER, recorder, true);
	g_setenv(ENLIST_JOB, number, true);
	publish_options(options);
	forward_with_open_mpi(command);
	return err;
}
