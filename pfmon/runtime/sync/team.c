// SPDX-License-Identifier: MIT
/*
 * A barrier is ended by the last thread to arrive, or to finish a task.  From the barrier
 * that ends a region only the master returns, so it ends the others' waits for them.
 */
#include "runtime/sync/board.h"
#include "runtime/sync/site.h"
#include "runtime/sync/team.h"

static __thread struct member self;

/* How many regions and tasks the thread is running the code of. */
static __thread unsigned int depth;

/* A quick thread can reach the next barrier before a slow one has left this, but no further. */
static uintptr_t barrier_key(void)
{
	return (uintptr_t)self.team + self.nr_barriers % 2;
}

static void begin_wait(uintptr_t last_site)
{
	self.wait = (struct wait){ 0 };
	self.is_waiting = true;
	wait_begin(&self.wait, PMU_WAIT_OPENMP_BARRIER, self.object, self.site);
	board_post(barrier_key(), last_site);
}

static void find_waker(void)
{
	self.wait.waker = board_read(barrier_key(), self.wait.begin_ns);
	self.is_waiting = false;
}

void team_begin(struct team *team, gomp_body *body, void *data, uintptr_t caller)
{
	team->body = body;
	team->data = data;
	team->site = site_in_program(caller) ?: site_of_function(body);
	team->outer = self;
	team->gomp = *team_gomp(&team->gomp, (uintptr_t)body);
}

void team_run(void *data)
{
	const struct team *team = data;
	int (*get_nr_threads)(void) = team->gomp.omp_get_num_threads;

	self = (struct member){ team, .is_alone = get_nr_threads() == 1 };
	depth++;
	team->body(team->data);
	depth--;
	if (self.is_alone)
		return;
	self.site = team->site;
	self.object = (uintptr_t)team;
	begin_wait(site_of_function(team->body));
}

void team_end(struct team *team)
{
	if (self.is_waiting) {
		find_waker();
		wait_end_team(&self.wait, (uintptr_t)team);
	}
	self = team->outer;
}

static bool is_in_team(void)
{
	return depth && self.team;
}

const struct gomp *team_gomp(struct gomp *spare, uintptr_t address)
{
	if (is_in_team())
		return &self.team->gomp;
	gomp_find(spare, address);
	return spare;
}

void team_arrive(uintptr_t caller)
{
	if (!is_in_team() || self.is_alone)
		return;
	self.site = site_in_program(caller) ?: site_of_function(self.team->body);
	begin_wait(self.site);
}

void team_depart(void)
{
	if (!is_in_team() || !self.is_waiting)
		return;
	find_waker();
	wait_end(&self.wait);
	self.nr_barriers++;
}

void team_run_task(gomp_body *body, void *data)
{
	bool was_waiting = self.is_waiting;

	self.is_waiting = false;
	if (was_waiting)
		wait_end(&self.wait);
	depth++;
	body(data);
	depth--;
	if (was_waiting)
		begin_wait(site_of_function(body));
}
