// SPDX-License-Identifier: MIT
#include "export/html/dictionary.h"

#define NR_RECENT 1021

struct label {
	const char *kind;
	const char *name;
	guint index;
};

struct dictionary {
	GPtrArray *labels;
	GHashTable *label_set;
	struct label recent[NR_RECENT]; /* a cache, by the address of the name */
	GPtrArray *texts;
	GHashTable *text_numbers;
};

static guint hash_label(const void *label)
{
	return g_str_hash(((const struct label *)label)->name);
}

static gboolean labels_are_equal(const void *one, const void *other)
{
	const struct label *a = one, *b = other;

	return g_str_equal(a->name, b->name) && g_str_equal(a->kind, b->kind);
}

struct dictionary *dictionary_new(void)
{
	struct dictionary *dictionary = g_new0(struct dictionary, 1);

	dictionary->labels = g_ptr_array_new_with_free_func(g_free);
	dictionary->label_set = g_hash_table_new(hash_label, labels_are_equal);
	dictionary->texts = g_ptr_array_new_with_free_func(g_free);
	dictionary->text_numbers = g_hash_table_new(g_str_hash, g_str_equal);
	return dictionary;
}

void dictionary_free(struct dictionary *dictionary)
{
	g_hash_table_unref(dictionary->label_set);
	g_ptr_array_unref(dictionary->labels);
	g_hash_table_unref(dictionary->text_numbers);
	g_ptr_array_unref(dictionary->texts);
	g_free(dictionary);
}

static guint look_up_label(struct dictionary *dictionary, const char *kind, const char *name)
{
	struct label wanted = { kind, name, dictionary->labels->len };
	struct label *label = g_hash_table_lookup(dictionary->label_set, &wanted);

	if (!label) {
		label = g_memdup2(&wanted, sizeof(wanted));
		g_ptr_array_add(dictionary->labels, label);
		g_hash_table_add(dictionary->label_set, label);
	}
	return label->index;
}

guint dictionary_label(struct dictionary *dictionary, const char *kind, const char *name)
{
	struct label *recent = &dictionary->recent[(uintptr_t)name % NR_RECENT];

	if (recent->name != name || recent->kind != kind)
		*recent = (struct label){ kind, name, look_up_label(dictionary, kind, name) };
	return recent->index;
}

guint dictionary_text(struct dictionary *dictionary, const char *text)
{
	void *number = text ? g_hash_table_lookup(dictionary->text_numbers, text) : NULL;

	if (text && !number) {
		char *copy = g_strdup(text);

		g_ptr_array_add(dictionary->texts, copy);
		number = GUINT_TO_POINTER(dictionary->texts->len);
		g_hash_table_insert(dictionary->text_numbers, copy, number);
	}
	return GPOINTER_TO_UINT(number);
}

static void put_label(struct json *json, const struct label *label)
{
	json_open(json, NULL, '{');
	json_string(json, "kind", label->kind);
	json_string(json, "name", label->name);
	json_close(json, '}');
}

static void put_event(struct json *json, const struct event *event)
{
	json_open(json, NULL, '{');
	json_string(json, "name", event->name);
	json_string(json, "unit", event->unit);
	json_real(json, "scale", event->scale);
	json_close(json, '}');
}

void dictionary_put(struct json *json, const struct dictionary *dictionary,
		    const struct recording *recording)
{
	json_open(json, "labels", '[');
	for (guint i = 0; i < dictionary->labels->len; i++)
		put_label(json, dictionary->labels->pdata[i]);
	json_close(json, ']');
	json_open(json, "texts", '[');
	for (guint i = 0; i < dictionary->texts->len; i++)
		json_string(json, NULL, dictionary->texts->pdata[i]);
	json_close(json, ']');
	json_open(json, "events", '[');
	for (guint i = 0; i < recording->events->len; i++)
		put_event(json, recording->events->pdata[i]);
	json_close(json, ']');
}
