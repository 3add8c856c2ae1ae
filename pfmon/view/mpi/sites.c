// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "model/sources.h"
#include "view/mpi/sites.h"

struct site {
	const struct function *caller;
	struct source_line line;
	char *label; /* the line, or else the address */
};

struct sites {
	struct sources *sources;
	GHashTable *by_location;
	GHashTable *all;
};

static const struct column columns[] = {
	{ "site", "Site", COLUMN_TEXT },  { "caller", "Caller", COLUMN_TEXT },
	{ "file", NULL, COLUMN_TEXT },	  { "line", NULL, COLUMN_ID },
	{ "library", NULL, COLUMN_TEXT },
};

static guint hash_site(const void *site)
{
	return g_str_hash(((const struct site *)site)->label);
}

static gboolean sites_equal(const void *one, const void *other)
{
	const struct site *a = one, *b = other;

	return a->caller == b->caller && a->line.file == b->line.file &&
	       g_str_equal(a->label, b->label);
}

static void free_site(void *site)
{
	g_free(((struct site *)site)->label);
	g_free(site);
}

struct sites *sites_new(struct notes *notes)
{
	struct sites *sites = g_new(struct sites, 1);

	*sites = (struct sites){ sources_new(notes), g_hash_table_new(NULL, NULL),
				 g_hash_table_new_full(hash_site, sites_equal, free_site, NULL) };
	return sites;
}

void sites_free(struct sites *sites)
{
	g_hash_table_unref(sites->all);
	g_hash_table_unref(sites->by_location);
	sources_free(sites->sources);
	g_free(sites);
}

static char *label_of(const struct location *location, struct source_line line)
{
	if (line.file)
		return g_strdup_printf("%s:%" PRIu64, basename(line.file), (uint64_t)line.number);
	if (!location->address)
		return g_strdup(location->module->name);
	return g_strdup_printf("%s+%#" PRIx64, location->module->name, location->address);
}

static struct site *intern(struct sites *sites, const struct location *location)
{
	struct source_line line = sources_find_own(sites->sources, location);
	struct site wanted = { location->function, line, label_of(location, line) };
	struct site *site = g_hash_table_lookup(sites->all, &wanted);

	if (site) {
		g_free(wanted.label);
		return site;
	}
	site = g_memdup2(&wanted, sizeof(wanted));
	g_hash_table_add(sites->all, site);
	return site;
}

const struct site *sites_find(struct sites *sites, const struct location *location)
{
	struct site *site = g_hash_table_lookup(sites->by_location, location);

	if (!site) {
		site = intern(sites, location);
		g_hash_table_insert(sites->by_location, (void *)location, site);
	}
	return site;
}

void table_add_site_columns(struct table *table)
{
	table_add_columns(table, columns, G_N_ELEMENTS(columns));
}

void table_put_site(struct table *table, const struct site *site)
{
	table_put_text(table, site->label);
	table_put_text(table, site->caller->name);
	table_put_text(table, site->line.file);
	if (site->line.file)
		table_put_id(table, site->line.number);
	else
		table_put_null(table);
	table_put_text(table, site->caller->module->name);
}
