// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <string.h>

#include "base/utf8.h"
#include "verb/smpl/print.h"

static const struct smpl_printer *const printers[NR_SMPL_MODULES] = {
	[SMPL_INST_HIST] = &smpl_inst_hist,
	[SMPL_COMPACT] = &smpl_compact,
	[SMPL_DETAILED] = &smpl_detailed,
};

struct reading {
	const struct smpl_printer *printer;
	void *state;
	GHashTable *biases; /* by bias_key(); a recording has addresses within modules */
};

/* Under the pid 0 is a module's latest place in any process, which a forked child shares. */
static gint64 bias_key(uint64_t pid, const struct module *module)
{
	return (gint64)((uint64_t)module->index << 32 | (uint32_t)pid);
}

static void set_bias(struct reading *reading, gint64 key, uint64_t bias)
{
	g_hash_table_insert(reading->biases, g_memdup2(&key, sizeof(key)),
			    g_memdup2(&bias, sizeof(bias)));
}

static void hear_mapping(struct reading *reading, const struct part *part, const uint64_t *fields)
{
	const struct module *module = part_module(part, fields[PMU_MAPPING_MODULE]);

	set_bias(reading, bias_key(fields[PMU_MAPPING_PID], module), fields[PMU_MAPPING_BIAS]);
	set_bias(reading, bias_key(0, module), fields[PMU_MAPPING_BIAS]);
}

static uint64_t address_in(const struct reading *reading, pid_t pid,
			   const struct location *location)
{
	gint64 own = bias_key(pid, location->module), any = bias_key(0, location->module);
	const uint64_t *bias = g_hash_table_lookup(reading->biases, &own) ?:
				       g_hash_table_lookup(reading->biases, &any);

	return location->address + (bias ? *bias : 0);
}

static void hear_sample(struct reading *reading, const struct track *track,
			const struct pmu_record *record)
{
	const uint64_t *fields = record->fields;
	const struct stack *stack = part_stack(track->thread->part, fields[PMU_SAMPLE_STACK]);
	const struct smpl_sample sample = {
		.track = track,
		.record = record,
		.location = stack->location,
		.address = address_in(reading, track->thread->pid, stack->location),
		.event = fields[PMU_SAMPLE_EVENT] - 1,
		.cpu = fields[PMU_SAMPLE_CPU],
	};

	reading->printer->add(reading->state, &sample);
}

static void hear(void *data, const struct track *track, const struct pmu_record *record)
{
	if (record->kind == PMU_RECORD_MAPPING)
		hear_mapping(data, track->thread->part, record->fields);
	else if (record->kind == PMU_RECORD_SAMPLE)
		hear_sample(data, track, record);
}

void smpl_print(FILE *out, const struct request *request, struct recording *recording)
{
	struct reading reading = {
		.printer = printers[request->smpl.module],
		.biases = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
	};

	reading.state = reading.printer->open(out, request);
	recording_read(recording, &(struct listener){ hear, .data = &reading }, 1);
	reading.printer->finish(reading.state, recording->parts->pdata[0]);
	g_hash_table_destroy(reading.biases);
}

void smpl_print_symbol(FILE *out, const struct location *location, bool with_offset)
{
	const struct function *function = location->function;

	fputc(' ', out);
	utf8_print_safely(out, function->name);
	if (with_offset && strcmp(function->name, UNKNOWN_NAME) != 0)
		fprintf(out, "+0x%" PRIx64, location->address - function->address);
	fputc('<', out);
	utf8_print_safely(out, location->module->path);
	fputc('>', out);
}
