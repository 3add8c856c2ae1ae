// SPDX-License-Identifier: MIT
/* Graphs for Graphviz: of the traced calls, of the samples' stacks, or of dependencies. */
#include <inttypes.h>

#include "base/utf8.h"
#include "export/export.h"
#include "format/number.h"

/* Graphviz refuses a string of 16 KiB, and a name with templates can be longer. */
#define MAX_LABEL 2000

struct node {
	guint number;
	const char *name;
	const char *library;
	uint64_t calls; /* these three are sums over the edges that lead to it */
	uint64_t total_ns;
	uint64_t self_ns;
};

struct graph {
	FILE *out;
	GHashTable *by_key;
	GPtrArray *nodes;
	bool is_whole; /* it has every edge, so that the nodes' sums are true */
};

/* In a label a backslash begins an escape, and an ampersand an entity. */
static void print_label(FILE *out, const char *text)
{
	const char *start = text;

	for (struct utf8_char c; *text && text - start < MAX_LABEL; text += c.length) {
		c = utf8_decode(text);
		if (c.code == UTF8_INVALID || utf8_is_control(c.code))
			for (size_t i = 0; i < c.length; i++)
				fprintf(out, "\\\\x%02x", (unsigned char)text[i]);
		else if (c.code == '"' || c.code == '\\')
			fprintf(out, "\\%c", *text);
		else if (c.code == '&')
			fputs("&amp;", out);
		else
			fwrite(text, 1, c.length, out);
	}
	fputs(*text ? "..." : "", out);
}

/* A table of samples has no ids, and then the names must do. */
static struct node *node_of(struct graph *graph, const struct cell *name,
			    const struct cell *library, const struct cell *id)
{
	char *key = id ? g_strdup_printf("%" PRId64, id->id) :
			 g_strconcat(library->text, "/", name->text, NULL);
	struct node *node = g_hash_table_lookup(graph->by_key, key);

	if (!node) {
		node = g_new(struct node, 1);
		*node = (struct node){ graph->nodes->len, name->text, .library = library->text };
		g_ptr_array_add(graph->nodes, node);
	}
	g_hash_table_insert(graph->by_key, key, node);
	return node;
}

static void put_traced_edge(void *data, const struct table *table, guint row)
{
#define CELL(key) table_find_cell(table, row, key)
	struct graph *graph = data;
	struct node *caller = NULL, *callee;

	if (CELL("caller")->is_set)
		caller = node_of(graph, CELL("caller"), CELL("caller_library"), CELL("caller_id"));
	callee = node_of(graph, CELL("callee"), CELL("callee_library"), CELL("callee_id"));
	callee->calls += CELL("calls")->whole;
	callee->total_ns += CELL("total_ns")->whole;
	callee->self_ns += CELL("self_ns")->whole;
	if (caller)
		fprintf(graph->out, "  n%u -> n%u [label=\"%" PRIu64 "\"];\n", caller->number,
			callee->number, CELL("calls")->whole);
}

static void put_sampled_edge(void *data, const struct table *table, guint row)
{
	struct graph *graph = data;
	struct node *caller = node_of(graph, CELL("function"), CELL("library"), NULL);
	struct node *callee = node_of(graph, CELL("callee"), CELL("callee_library"), NULL);

	fprintf(graph->out, "  n%u -> n%u [label=\"%.2f%% of ", caller->number, callee->number,
		CELL("total_percent")->real);
	print_label(graph->out, CELL("event")->text);
	fputs("\"];\n", graph->out);
}

static const char *colour_of(const char *class)
{
	if (g_str_equal(class, "source"))
		return "#56bfa0";
	if (g_str_equal(class, "inner"))
		return "#7cc0ea";
	return g_str_equal(class, "sink") ? "#f2b84b" : "#c2c7d0";
}

/* Its ids are those of one kind of edge. */
static void put_end(struct graph *graph, const char *kind, const struct cell *name,
		    const struct cell *id, const struct cell *class)
{
	if (!g_hash_table_add(graph->by_key, g_strdup_printf("%s %" PRId64, kind, id->id)))
		return;
	fprintf(graph->out, "  \"%s %" PRId64 "\" [label=\"", kind, id->id);
	print_label(graph->out, name->text);
	fprintf(graph->out, "\", class=\"%s\", fillcolor=\"%s\"];\n", class->text,
		colour_of(class->text));
}

static void put_dependency(void *data, const struct table *table, guint row)
{
	const char *kind = CELL("kind")->text;
	struct graph *graph = data;

	put_end(graph, kind, CELL("from"), CELL("from_id"), CELL("from_class"));
	if (!CELL("to")->is_set)
		return;
	put_end(graph, kind, CELL("to"), CELL("to_id"), CELL("to_class"));
	fprintf(graph->out, "  \"%s %" PRId64 "\" -> \"%s %" PRId64 "\" [label=\"", kind,
		CELL("from_id")->id, kind, CELL("to_id")->id);
	if (CELL("data")->is_set)
		print_label(graph->out, CELL("data")->text);
	else
		fprintf(graph->out, "%s: %" PRIu64, kind, CELL("count")->whole);
	fputs("\"];\n", graph->out);
#undef CELL
}

static void put_node(const struct graph *graph, const struct node *node)
{
	struct number total = number_spell_time(node->total_ns);
	struct number self = number_spell_time(node->self_ns);

	fprintf(graph->out, "  n%u [label=\"", node->number);
	print_label(graph->out, node->name);
	if (graph->is_whole)
		fprintf(graph->out, "\\n%" PRIu64 " call%s, %s, self %s", node->calls,
			node->calls == 1 ? "" : "s", g_strchomp(total.text), g_strchomp(self.text));
	fputs("\", tooltip=\"", graph->out);
	print_label(graph->out, node->library);
	fputs("\"];\n", graph->out);
}

static void print_dot(FILE *out, struct report *report)
{
	g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
	bool is_traced = report->view == &view_graph;
	struct graph graph = { out, by_key, nodes,
			       is_traced && !report->top && !report->options->function };

	if (report->view == &view_dependencies) {
		fputs("digraph dependencies {\n  node [shape=box, style=filled];\n", out);
		report_each_row(report, put_dependency, &graph);
		fputs("}\n", out);
		return;
	}
	fputs("digraph calls {\n  node [shape=box];\n", out);
	report_each_row(report, is_traced ? put_traced_edge : put_sampled_edge, &graph);
	for (guint i = 0; i < nodes->len; i++)
		put_node(&graph, nodes->pdata[i]);
	fputs("}\n", out);
}

const struct exporter export_dot = {
	.name = "dot",
	.view = &view_graph,
	.other_view = &view_callees,
	.named_view = &view_dependencies,
	.omits_notes = true,
	.print = print_dot,
};
