// SPDX-License-Identifier: MIT
/* The module inst-hist: samples by address or by function, for each row that a count would have. */
#include <inttypes.h>
#include <string.h>

#include "base/compare.h"
#include "base/percent.h"
#include "base/utf8.h"
#include "format/number.h"
#include "verb/smpl/print.h"

#define COUNT_WIDTH  10
#define COLUMN_WIDTH (COUNT_WIDTH + 2 * (int)strlen(" 100.00%"))

struct bucket {
	const struct location *location; /* of its first sample */
	uint64_t address;
	uint64_t counts[]; /* by event */
};

/* The samples of one CPU, of one thread, or of all. */
struct histogram {
	guint key;
	const struct thread *thread; /* of its first sample */
	GHashTable *buckets;	     /* by location or by function */
	uint64_t totals[];	     /* by event */
};

struct histograms {
	FILE *out;
	const struct request *request;
	size_t nr_events;
	bool by_cpu;
	bool by_thread;
	GTree *all; /* by key */
};

static void free_histogram(void *data)
{
	struct histogram *histogram = data;

	g_hash_table_destroy(histogram->buckets);
	g_free(histogram);
}

static int compare_keys(const void *a, const void *b, void *unused)
{
	return COMPARE(*(const guint *)a, *(const guint *)b);
}

static void *open_histograms(FILE *out, const struct request *request)
{
	const struct count_config *config = &request->config;
	struct histograms *histograms = g_new(struct histograms, 1);

	*histograms = (struct histograms){
		.out = out,
		.request = request,
		.nr_events = smpl_nr_periods(&request->smpl),
		.by_cpu = config->system_wide && !config->aggregate,
		.by_thread = config->follow.kinds && !config->aggregate,
		.all = g_tree_new_full(compare_keys, NULL, NULL, free_histogram),
	};
	return histograms;
}

static struct histogram *find_histogram(struct histograms *histograms,
					const struct smpl_sample *sample)
{
	const struct thread *thread = sample->track->thread;
	guint key = histograms->by_cpu ? sample->cpu : histograms->by_thread ? thread->index : 0;
	struct histogram *histogram = g_tree_lookup(histograms->all, &key);

	if (histogram)
		return histogram;
	histogram = g_malloc0(sizeof(*histogram) + histograms->nr_events * sizeof(uint64_t));
	histogram->key = key;
	histogram->thread = thread;
	histogram->buckets = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	g_tree_insert(histograms->all, &histogram->key, histogram);
	return histogram;
}

static struct bucket *find_bucket(const struct histograms *histograms, struct histogram *histogram,
				  const struct smpl_sample *sample)
{
	const struct location *location = sample->location;
	bool per_function = histograms->request->smpl.per_function;
	const void *key = per_function ? (const void *)location->function : location;
	struct bucket *bucket = g_hash_table_lookup(histogram->buckets, key);

	if (bucket)
		return bucket;
	bucket = g_malloc0(sizeof(*bucket) + histograms->nr_events * sizeof(uint64_t));
	bucket->location = location;
	bucket->address = sample->address;
	if (per_function)
		bucket->address -= location->address - location->function->address;
	g_hash_table_insert(histogram->buckets, (void *)key, bucket);
	return bucket;
}

static void add_sample(void *state, const struct smpl_sample *sample)
{
	struct histograms *histograms = state;
	struct histogram *histogram;

	if (sample->event >= histograms->nr_events)
		return;
	histogram = find_histogram(histograms, sample);
	histogram->totals[sample->event]++;
	find_bucket(histograms, histogram, sample)->counts[sample->event]++;
}

static bool is_sampled(const struct histograms *histograms, size_t event)
{
	return smpl_period(&histograms->request->smpl, event);
}

/* The most samples of the first event come first; then of the next; then the lowest address. */
static int compare_buckets(const void *a, const void *b, void *data)
{
	const struct histograms *histograms = data;
	const struct bucket *one = a, *other = b;

	for (size_t i = 0; i < histograms->nr_events; i++)
		if (one->counts[i] != other->counts[i])
			return COMPARE(other->counts[i], one->counts[i]);
	return COMPARE(one->address, other->address);
}

static void print_bucket(const struct histograms *histograms, const struct histogram *histogram,
			 const struct bucket *bucket, uint64_t *so_far)
{
	const struct request *request = histograms->request;
	FILE *out = histograms->out;

	for (size_t i = 0; i < histograms->nr_events; i++) {
		struct quantity count = { .kind = QUANTITY_WHOLE, .whole = bucket->counts[i] };

		so_far[i] += bucket->counts[i];
		if (is_sampled(histograms, i))
			fprintf(out, " %*s %6.2f%% %6.2f%%", COUNT_WIDTH,
				number_spell(count, request->style.numbers).text,
				percent_of(bucket->counts[i], histogram->totals[i]),
				percent_of(so_far[i], histogram->totals[i]));
	}
	fprintf(out, " 0x%016" PRIx64, bucket->address);
	if (request->smpl.resolves)
		smpl_print_symbol(out, bucket->location, !request->smpl.per_function);
	fputc('\n', out);
}

/* By the first event that has samples, which is the one that the lines are sorted by. */
static bool has_reached_threshold(const struct histograms *histograms,
				  const struct histogram *histogram, const uint64_t *so_far)
{
	double threshold = histograms->request->smpl.threshold;
	size_t event = 0;

	while (!histogram->totals[event])
		event++;
	return threshold > 0 && threshold < 100 &&
	       percent_of(so_far[event], histogram->totals[event]) >= threshold;
}

static void print_buckets(struct histograms *histograms, const struct histogram *histogram)
{
	GList *buckets = g_list_sort_with_data(g_hash_table_get_values(histogram->buckets),
					       compare_buckets, histograms);
	guint room = histograms->request->smpl.nr_top ?: G_MAXUINT;
	uint64_t so_far[SMPL_MAX_EVENTS] = { 0 };

	for (const GList *each = buckets; each && room--; each = each->next) {
		print_bucket(histograms, histogram, each->data, so_far);
		if (has_reached_threshold(histograms, histogram, so_far))
			break;
	}
	g_list_free(buckets);
}

static void print_headings(const struct histograms *histograms)
{
	FILE *out = histograms->out;
	char lead = '#';

	for (size_t i = 0; i < histograms->nr_events; i++) {
		if (!is_sampled(histograms, i))
			continue;
		fprintf(out, "%c%*s%02zu", lead, COLUMN_WIDTH - 2, "event", i);
		lead = ' ';
	}
	fputc('\n', out);
	lead = '#';
	for (size_t i = 0; i < histograms->nr_events; i++) {
		if (!is_sampled(histograms, i))
			continue;
		fprintf(out, "%c%*s %7s %7s", lead, COUNT_WIDTH, "counts", "%self", "%cum");
		lead = ' ';
	}
	fprintf(out, " %18s%s\n", "code addr", histograms->request->smpl.resolves ? " symbol" : "");
}

static uint64_t total_of(const struct histograms *histograms, const struct histogram *histogram)
{
	uint64_t total = 0;

	for (size_t i = 0; i < histograms->nr_events; i++)
		total += histogram->totals[i];
	return total;
}

static void print_title(const struct histograms *histograms, const struct histogram *histogram)
{
	const struct thread *thread = histogram->thread;
	FILE *out = histograms->out;

	fputs("#\n", out);
	if (histograms->by_cpu) {
		fprintf(out, "# results for CPU%u", histogram->key);
	} else if (histograms->by_thread) {
		fprintf(out, "# results for pid %d, tid %d, ", thread->pid, thread->tid);
		utf8_print_safely(out, thread->name);
	} else {
		return;
	}
	fprintf(out, ": %" PRIu64 " samples\n", total_of(histograms, histogram));
}

static void print_summary(const struct histograms *histograms, const struct part *part)
{
	FILE *out = histograms->out;
	uint64_t total = 0;

	for (GTreeNode *node = g_tree_node_first(histograms->all); node;
	     node = g_tree_node_next(node))
		total += total_of(histograms, g_tree_node_value(node));
	fprintf(out, "# total samples          : %" PRIu64 "\n", total);
	fprintf(out, "# total buffer overflows : %" PRIu64 "\n", part->losses.samples);
	for (size_t i = 0; i < histograms->nr_events; i++) {
		if (!is_sampled(histograms, i))
			continue;
		fprintf(out, "# event%02zu                : ", i);
		utf8_print_safely(out, part_event(part, i + 1)->name);
		fputc('\n', out);
	}
}

static void finish_histograms(void *state, const struct part *part)
{
	struct histograms *histograms = state;

	print_summary(histograms, part);
	for (GTreeNode *node = g_tree_node_first(histograms->all); node;
	     node = g_tree_node_next(node)) {
		print_title(histograms, g_tree_node_value(node));
		print_headings(histograms);
		print_buckets(histograms, g_tree_node_value(node));
	}
	g_tree_destroy(histograms->all);
	g_free(histograms);
}

const struct smpl_printer smpl_inst_hist = { open_histograms, add_sample, finish_histograms };
