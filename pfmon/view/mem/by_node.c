// SPDX-License-Identifier: MIT
/* A row for each pair of using node and home node, and the same as a matrix. */
#include "base/compare.h"
#include "view/mem/sheet.h"

static const struct column node_columns[] = {
	{ "node", "From node", COLUMN_ID },
	{ "home", "Home", COLUMN_ID },
};

/* NO_NODE comes last. */
static int compare_nodes(const void *one, const void *other)
{
	return COMPARE(*(const guint *)one, *(const guint *)other);
}

static int by_nodes(const void *one, const void *other)
{
	const struct node_flow *a = one, *b = other;

	return compare_nodes(&a->node, &b->node) ?: compare_nodes(&a->home, &b->home);
}

static void include_node(GArray *nodes, int node)
{
	if (g_array_binary_search(nodes, &node, compare_nodes, NULL))
		return;
	g_array_append_val(nodes, node);
	g_array_sort(nodes, compare_nodes);
}

/* Every node that is known gets a row and a column, so that what is local is on the diagonal. */
static void list_nodes(const GArray *flows, GArray *users, GArray *homes)
{
	for (guint i = 0; i < flows->len; i++) {
		const struct node_flow *flow = &g_array_index(flows, struct node_flow, i);

		include_node(users, flow->node);
		include_node(homes, flow->home);
		if (flow->node != NO_NODE)
			include_node(homes, flow->node);
		if (flow->home != NO_NODE)
			include_node(users, flow->home);
	}
}

static char *spell_node(const char *what, int node)
{
	return node == NO_NODE ? g_strdup_printf("%s unknown", what) :
				 g_strdup_printf("%s %d", what, node);
}

static void put_matrix_row(struct table *matrix, GArray *flows, int node, const GArray *homes)
{
	g_autofree char *name = spell_node("node", node);

	table_put_text(matrix, name);
	for (guint i = 0; i < homes->len; i++) {
		struct node_flow wanted = { node, .home = g_array_index(homes, int, i) };
		guint at;

		if (g_array_binary_search(flows, &wanted, by_nodes, &at))
			wanted = g_array_index(flows, struct node_flow, at);
		table_put_whole(matrix, sum_total(&wanted.sum));
	}
}

static void append_matrix(const struct sheet *sheet, GArray *flows)
{
	struct table *matrix = sheet_append(sheet, &(struct column){ "", "From", COLUMN_TEXT }, 1);
	g_autoptr(GArray) users = g_array_new(false, false, sizeof(int));
	g_autoptr(GArray) homes = g_array_new(false, false, sizeof(int));

	list_nodes(flows, users, homes);
	for (guint i = 0; i < homes->len; i++) {
		g_autofree char *heading = spell_node("Home", g_array_index(homes, int, i));

		table_add_column(matrix, heading, heading, COLUMN_COUNT);
	}
	sheet_add_title(sheet, matrix, "Matrix of nodes");
	for (guint i = 0; i < users->len; i++)
		put_matrix_row(matrix, flows, g_array_index(users, int, i), homes);
}

void sheet_by_node(const struct sheet *sheet)
{
	g_autoptr(GArray) flows = g_array_copy(sheet->histogram->flows);

	g_array_sort(flows, by_nodes);
	sheet_begin(sheet, "Memory by node", node_columns, G_N_ELEMENTS(node_columns));
	if (!sheet_has_detail(sheet))
		return;
	for (guint i = 0; i < flows->len; i++) {
		const struct node_flow *flow = &g_array_index(flows, struct node_flow, i);

		sheet_put_sum(sheet, &flow->sum);
		table_put_node(sheet->table, flow->node);
		table_put_node(sheet->table, flow->home);
	}
	append_matrix(sheet, flows);
	sheet_append_placements(sheet);
}
