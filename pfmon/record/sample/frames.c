// SPDX-License-Identifier: MIT
#include "record/sample/frames.h"

#define MAX_FRAMES 1024

/* Both back ends stop following frame pointers here, unless told otherwise. */
#define MAX_CHAIN 127

struct frames {
	struct capture *capture;
	struct process *process;
	uint32_t locations[MAX_FRAMES];
	size_t nr;
	bool is_cut;
};

/* A return address may be the first of the next line, or even of the next function. */
static uint64_t instruction(const uint64_t *addresses, size_t index)
{
	return addresses[index] - (index > 0);
}

static void add_kernel(struct frames *frames, const uint64_t *addresses, size_t nr)
{
	struct capture *capture = frames->capture;

	for (size_t i = 0; i < nr && frames->nr < MAX_FRAMES; i++) {
		uint64_t address = instruction(addresses, i);
		struct binary *kernel = catalog_kernel(capture->catalog, address);

		frames->locations[frames->nr++] = code_location(capture->code, kernel, address);
	}
}

/* Where there are no frame pointers, a chain soon leads to what is not code. */
static void add_user(struct frames *frames, const uint64_t *addresses, size_t nr)
{
	for (size_t i = 0; i < nr; i++) {
		uint64_t address = instruction(addresses, i);

		if (frames->nr == MAX_FRAMES ||
		    (i && !space_find(&frames->process->space, address))) {
			frames->is_cut = true;
			return;
		}
		frames->locations[frames->nr++] = tasks_locate(frames->capture->tasks,
							       frames->process, address);
	}
}

static struct binary *locate(void *data, uint64_t address, uint64_t *bias)
{
	struct frames *frames = data;
	const struct span *span = tasks_find(frames->capture->tasks, frames->process, address);

	*bias = span ? span->bias : 0;
	return span ? span->binary : NULL;
}

static void add_unwound(struct frames *frames, struct unwinder *unwinder,
			const struct pmu_sample *sample)
{
	const struct stack_copy copy = { sample->registers,
					 sample->nr_registers,
					 sample->stack,
					 sample->stack_size,
					 locate,
					 frames };
	uint64_t addresses[MAX_FRAMES];

	add_user(frames, addresses,
		 unwind(unwinder, &copy, addresses, MAX_FRAMES, &frames->is_cut));
}

static void add_callers(struct frames *frames, struct unwinder *unwinder,
			const struct pmu_sample *sample)
{
	size_t nr_user = sample->nr_addresses - sample->nr_kernel;

	add_kernel(frames, sample->addresses, sample->nr_kernel);
	if (sample->registers) {
		add_unwound(frames, unwinder, sample);
		return;
	}
	frames->is_cut = nr_user == 1 || sample->nr_addresses >= MAX_CHAIN;
	add_user(frames, sample->addresses + sample->nr_kernel, nr_user);
}

uint32_t frames_intern(struct capture *capture, struct unwinder *unwinder,
		       const struct pmu_entry *entry)
{
	const struct pmu_sample *sample = &entry->sample;
	struct frames frames;

	frames.capture = capture;
	frames.process = tasks_process(capture->tasks, entry->pid);
	frames.nr = 0;
	frames.is_cut = false;
	if (unwinder)
		add_callers(&frames, unwinder, sample);
	else if (sample->nr_kernel)
		add_kernel(&frames, sample->addresses, 1);
	else
		add_user(&frames, sample->addresses, MIN(sample->nr_addresses, 1));
	return code_stack(capture->code, frames.locations, frames.nr, frames.is_cut);
}
