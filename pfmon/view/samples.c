// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "base/compare.h"
#include "view/samples.h"

struct node {
	const void *subject;
	struct weight self;
	struct companions companions;
	struct node *parent;
	struct node *child;
	struct node *sibling;
	struct sum *sum; /* during a walk */
};

static void weight_add(struct weight *sum, struct weight more)
{
	sum->samples += more.samples;
	sum->period += more.period;
}

static void companions_add(struct companions *companions, guint index, uint64_t count)
{
	if (index >= companions->nr) {
		companions->counts = g_renew(uint64_t, companions->counts, index + 1);
		while (companions->nr <= index)
			companions->counts[companions->nr++] = 0;
	}
	companions->counts[index] += count;
}

static void free_node(void *data)
{
	struct node *node = data;

	g_free(node->companions.counts);
	g_free(node);
}

struct samples *samples_new(const struct recording *recording, const struct view_options *options,
			    enum subject subject)
{
	struct samples *samples = g_new(struct samples, 1);

	*samples = (struct samples){ recording, options, .subject = subject };
	return samples;
}

void *samples_open(const struct recording *recording, const struct view_options *options)
{
	return samples_new(recording, options, SUBJECT_STACK);
}

void samples_free(struct samples *samples)
{
	for (guint i = 0; i < MAX_EVENTS; i++) {
		if (!samples->trees[i])
			continue;
		g_hash_table_unref(samples->trees[i]->index);
		g_ptr_array_unref(samples->trees[i]->nodes);
		g_free(samples->trees[i]);
	}
	g_free(samples);
}

/* NULL if the event is not wanted. */
static struct sample_tree *tree_of(struct samples *samples, const struct event *event)
{
	struct sample_tree **tree = &samples->trees[event->index];

	if (!*tree && view_wants_event(samples->options, event)) {
		*tree = g_new0(struct sample_tree, 1);
		(*tree)->event = event;
		(*tree)->index = g_hash_table_new(NULL, NULL);
		(*tree)->nodes = g_ptr_array_new_with_free_func(free_node);
	}
	return *tree;
}

/* Whether @node is new. */
static bool find_node(struct sample_tree *tree, const void *subject, struct node **node)
{
	*node = g_hash_table_lookup(tree->index, subject);
	if (*node)
		return false;
	*node = g_new0(struct node, 1);
	(*node)->subject = subject;
	g_hash_table_insert(tree->index, (void *)subject, *node);
	g_ptr_array_add(tree->nodes, *node);
	return true;
}

static struct node *node_of_stack(struct sample_tree *tree, const struct stack *stack)
{
	struct node **leaf = &tree->recent[stack->index % G_N_ELEMENTS(tree->recent)];
	bool is_new = (!*leaf || (*leaf)->subject != stack) && find_node(tree, stack, leaf);

	for (struct node *node = *leaf; is_new && (stack = stack->caller); node = node->parent) {
		is_new = find_node(tree, stack, &node->parent);
		node->sibling = node->parent->child;
		node->parent->child = node;
	}
	return *leaf;
}

static struct node *place_sample(struct sample_tree *tree, enum subject subject,
				 const struct thread *thread, const uint64_t *fields)
{
	const struct stack *stack = part_stack(thread->part, fields[PMU_SAMPLE_STACK]);
	struct node *node;

	if (subject == SUBJECT_STACK) {
		tree->nr_cut += stack->is_cut;
		tree->has_callers |= stack->caller || stack->is_cut;
		return node_of_stack(tree, stack);
	}
	find_node(tree, subject == SUBJECT_CPU ? GSIZE_TO_POINTER(fields[PMU_SAMPLE_CPU]) : thread,
		  &node);
	return node;
}

void samples_hear(void *data, const struct track *track, const struct pmu_record *record)
{
	struct samples *samples = data;
	struct sample_tree *tree;
	struct weight weight;
	struct node *node;
	uint64_t period;

	if (record->kind != PMU_RECORD_SAMPLE)
		return;
	tree = tree_of(samples, part_event(track->thread->part, record->fields[PMU_SAMPLE_EVENT]));
	if (!tree)
		return;
	node = place_sample(tree, samples->subject, track->thread, record->fields);
	period = record->fields[PMU_SAMPLE_PERIOD] ?: tree->event->period;
	weight = (struct weight){ 1, period ?: 1 };
	weight_add(&node->self, weight);
	weight_add(&tree->all, weight);
	for (guint i = 0; i < MIN(track->nr_events, record->nr_values); i++) {
		tree->has_companion[track->events[i]->index] = true;
		companions_add(&node->companions, track->events[i]->index, record->values[i]);
	}
}

void samples_note_cuts(const struct samples *samples, struct notes *notes)
{
	for (guint i = 0; i < MAX_EVENTS; i++) {
		const struct sample_tree *tree = samples->trees[i];

		if (tree && tree->nr_cut)
			notes_add(notes,
				  "stacks cut short: %" PRIu64 " of %" PRIu64
				  " for %s; their outer callers are missing",
				  tree->nr_cut, tree->all.samples, tree->event->name);
	}
}

struct walk {
	key_maker *key_of;
	void *data;
	GHashTable *index;
	GPtrArray *sums;
	struct weight passed; /* of all the nodes that it has entered */
};

static void free_sum(void *data)
{
	struct sum *sum = data;

	g_free(sum->companions.counts);
	g_free(sum);
}

static struct sum *sum_of(struct walk *walk, struct key key)
{
	struct sum *sum = g_hash_table_lookup(walk->index, &key);

	if (sum)
		return sum;
	sum = g_new0(struct sum, 1);
	sum->key = key;
	g_hash_table_add(walk->index, sum);
	g_ptr_array_add(walk->sums, sum);
	return sum;
}

/* A total is what the walk passes between entering the key's outermost frame and leaving it. */
static void enter(struct walk *walk, struct node *node)
{
	struct sum *sum = sum_of(walk, walk->key_of(walk->data, node->subject));

	node->sum = sum;
	if (!sum->nr_open++)
		weight_add(&sum->total,
			   (struct weight){ -walk->passed.samples, -walk->passed.period });
	weight_add(&walk->passed, node->self);
	weight_add(&sum->self, node->self);
	for (guint i = node->companions.nr; i--;)
		companions_add(&sum->companions, i, node->companions.counts[i]);
}

static void leave(struct walk *walk, const struct node *node)
{
	if (!--node->sum->nr_open)
		weight_add(&node->sum->total, walk->passed);
}

static void walk_from(struct walk *walk, struct node *node)
{
	while (node) {
		enter(walk, node);
		if (node->child) {
			node = node->child;
			continue;
		}
		for (leave(walk, node); !node->sibling && node->parent; leave(walk, node))
			node = node->parent;
		node = node->sibling;
	}
}

static int heavier_first(const struct weight *a, const struct weight *b)
{
	return COMPARE(b->period, a->period);
}

int sums_by_total(const void *one, const void *other)
{
	const struct sum *a = *(struct sum *const *)one, *b = *(struct sum *const *)other;

	return heavier_first(&a->total, &b->total);
}

static int sums_by_self(const void *one, const void *other)
{
	const struct sum *a = *(struct sum *const *)one, *b = *(struct sum *const *)other;

	return heavier_first(&a->self, &b->self) ?: sums_by_total(one, other);
}

GPtrArray *sample_tree_sum(const struct sample_tree *tree, key_maker *key_of, void *data)
{
	struct walk walk = { key_of, data, g_hash_table_new(key_hash, key_equal),
			     .sums = g_ptr_array_new_with_free_func(free_sum) };

	for (guint i = 0; i < tree->nodes->len; i++) {
		struct node *node = tree->nodes->pdata[i];

		if (!node->parent)
			walk_from(&walk, node);
	}
	g_hash_table_unref(walk.index);
	g_ptr_array_sort(walk.sums, sums_by_self);
	return walk.sums;
}
