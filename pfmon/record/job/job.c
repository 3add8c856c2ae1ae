// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/enlist.h"
#include "base/message.h"
#include "base/status.h"
#include "format/output.h"
#include "launch/stand_in.h"
#include "record/job/job.h"
#include "record/job/job_files.h"
#include "record/job/launcher.h"
#include "record/recorder.h"

struct job {
	struct record_config config;
	struct count_config count;
	struct identity identity;
	bool has_outer;	 /* a pfmon outside the launcher speaks for the job */
	bool is_spawned; /* by MPI_Comm_spawn() */
	char *name;	 /* that stands for all of its files */
	char *pattern;	 /* of this recorder's own */
	char *kept;	 /* the name of the earlier job, if this recorder has put it aside */
	struct recorder *recorder;
	struct result result;
};

static char *escape(const char *name)
{
	GString *pattern = g_string_new(name);

	g_string_replace(pattern, "%", "%%", 0);
	return g_string_free(pattern, false);
}

/* A spawned world's ranks are numbered from 0 again, and would take its parents' files. */
static char *pattern_of(const struct job *job)
{
	const char *given = job->config.outfile ?: RECORDER_DEFAULT_FILE;

	if (job->is_spawned)
		return g_strdup_printf("%s.spawn-%08" PRIx32, given, (uint32_t)launcher_job());
	return g_strdup(given);
}

static int choose_name(struct job *job)
{
	g_autofree char *pattern = pattern_of(job);
	int err = output_expand_name(&job->name, pattern);
	struct stat file;

	if (!err && (!strcmp(pattern, "-") || (!stat(job->name, &file) && !S_ISREG(file.st_mode))))
		return fail(-EINVAL,
			    "--mpi writes a file for each rank, so it cannot write to '%s'",
			    job->name);
	return err;
}

static int open_recorder(struct job *job, const char *file)
{
	job->config.outfile = job->pattern = escape(file);
	job->config.is_named_in_full = true;
	return recorder_open(&job->recorder, &job->config);
}

static void say_if_no_calls(const struct job *job, const char *who)
{
	const struct capture *capture = recorder_capture(job->recorder);

	if (!capture->nr_ranks && !capture->amounts[SOURCE_MPI])
		message("%s logged no MPI call: it made none, or its MPI is statically linked, or "
			"is neither MPICH's nor Open MPI's kind",
			who);
}

static void say_what_rank_did(const struct job *job)
{
	const struct identity *self = &job->identity;
	g_autofree char *who = g_strdup_printf("rank %d", self->rank);

	say_if_no_calls(job, who);
	if (job->kept)
		message("the earlier recording is now %s", job->kept);
	if (self->rank)
		return;
	recorder_print_notes(&job->result);
	if (recorder_capture(job->recorder)->nr_ranks == 1 && self->nr_ranks > 1)
		message("each of the %d processes is rank 0 of 1: the launcher belongs to another "
			"MPI than the program's",
			self->nr_ranks);
	if (!job->is_spawned && !job->has_outer)
		message("each rank writes its own file; rank 0 wrote %s",
			recorder_file(job->recorder));
}

/* Only the first rank to come finds its file taken.  Rank 0 also sees to any that are left. */
static int make_way_for_rank(struct job *job, const char *file)
{
	if (job->has_outer || !job->config.job || (job->identity.rank && access(file, F_OK)))
		return 0;
	return job_files_keep_earlier(job->name, job->config.job, &job->kept);
}

static int record_rank(struct job *job)
{
	bool is_apart = output_names_rank(job->config.outfile ?: "");
	g_autofree char *file = NULL;
	int status;

	job->config.job = job->has_outer ? strtoull(getenv(ENLIST_JOB) ?: "", NULL, 16) :
					   launcher_job();
	job->is_spawned = launcher_has_spawned();
	g_setenv(ENLIST_DONE, job->identity.label, true);
	if (choose_name(job) || stand_in_leave_behind())
		return STATUS_FAILED;
	file = is_apart ? g_strdup(job->name) :
			  g_strdup_printf("%s" RANK_SUFFIX "%d", job->name, job->identity.rank);
	if (open_recorder(job, file) || (!is_apart && make_way_for_rank(job, file)))
		return STATUS_FAILED;
	/* Now, since nobody relays a spawned rank's output once its parent has ended. */
	if (job->is_spawned && !job->identity.rank)
		message("spawned ranks are a recording of their own: %s", job->name);
	stand_in_detach();
	status = recorder_run(job->recorder, &job->result);
	if (!status)
		say_what_rank_did(job);
	/* A launcher would end the whole job for the sake of one full disk. */
	return job->result.nr_passes ? job->result.exit_status : status;
}

static int enlist_ranks(const struct job *job, char *const *options)
{
	g_autofree char *path = g_canonicalize_filename(job->name, NULL), *pattern = escape(path);
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) words = NULL;

	/* Ranks may start in another directory. */
	g_strv_builder_addv(builder, (const char **)options);
	g_strv_builder_add_many(builder, "-o", pattern, NULL);
	words = g_strv_builder_end(builder);
	return launcher_enlist_ranks(job->count.command, job->config.job, words);
}

static bool names_launcher(char *const *command)
{
	while (*command && !identity_is_launcher(*command))
		command++;
	return *command;
}

static void say_which_ranks(const struct job *job, const GArray *ranks)
{
	int last = g_array_index(ranks, int, ranks->len - 1);

	for (int rank = 0, i = 0; rank < last; rank++)
		if (g_array_index(ranks, int, i) == rank)
			i++;
		else
			message("rank %d left no file here", rank);
	message("wrote %u rank%s to %s" RANK_SUFFIX "*%s%s", ranks->len, ranks->len == 1 ? "" : "s",
		job->name, job->kept ? "; the earlier recording is " : "", job->kept ?: "");
}

static void say_what_job_did(const struct job *job)
{
	g_autoptr(GArray) ranks = job_files_await(job->name, job->config.job);

	if (ranks->len) {
		say_which_ranks(job, ranks);
		return;
	}
	recorder_print_notes(&job->result);
	say_if_no_calls(job, "the command");
	recorder_print_summary(job->recorder);
	if (job->kept)
		message("the earlier recording is now %s", job->kept);
}

/* A program that needs no launcher is recorded here, like any other command. */
static int record_outside(struct job *job, char *const *options)
{
	int status;

	if (output_names_rank(job->config.outfile ?: ""))
		return fail(STATUS_FAILED, "outside the launcher, leave %%r out of -o FILE: "
					   "each rank writes FILE" RANK_SUFFIX "N");
	job->config.job = (uint64_t)g_random_int() << 32 | g_random_int() | 1;
	if (choose_name(job) || enlist_ranks(job, options))
		return STATUS_FAILED;
	/* The ranks need the counters and the tracer for themselves. */
	if (names_launcher(job->count.command)) {
		job->count.no_follow = true;
		job->config.sources &= ~TRACER_SOURCES;
	}
	if (open_recorder(job, job->name) ||
	    job_files_keep_earlier(job->name, job->config.job, &job->kept))
		return STATUS_FAILED;
	status = recorder_run(job->recorder, &job->result);
	if (!status)
		say_what_job_did(job);
	else if (job->kept && access(job->name, F_OK))
		job_files_restore(job->name, job->kept);
	return status ?: job->result.exit_status;
}

static bool is_rank(const struct job *job)
{
	const struct identity *self = &job->identity;

	if (self->rank < 0 || identity_is_launcher(job->count.command[0]))
		return false;
	return !self->is_slurm_task || identity_has_peers(self);
}

static void release(struct job *job)
{
	if (job->recorder)
		recorder_close(job->recorder);
	result_free(&job->result);
	free(job->name);
	g_free(job->pattern);
	g_free(job->kept);
}

int job_record(const struct record_config *config, char *const *options)
{
	struct job job = { *config, *config->count, .has_outer = !options };
	int status, signal = 0;

	job.config.count = &job.count;
	identity_get(&job.identity);
	if (job.has_outer || is_rank(&job)) {
		status = record_rank(&job);
		signal = job.result.signal;
	} else {
		status = record_outside(&job, options);
	}
	release(&job);
	if (signal)
		stand_in_die_of(signal);
	return status;
}
