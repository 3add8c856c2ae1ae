// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>

#include "base/search.h"
#include "follow/maps.h"
#include "follow/proc.h"
#include "record/space.h"

void space_init(struct space *space, pid_t pid, struct catalog *catalog)
{
	*space = (struct space){ pid, catalog, g_array_new(false, false, sizeof(struct span)) };
}

void space_release(struct space *space)
{
	g_array_unref(space->spans);
}

static struct span *span_at(const struct space *space, size_t index)
{
	return &g_array_index(space->spans, struct span, index);
}

/* A JIT names its code by process, so a child's is its own even where it is a copy. */
static void inherit(struct space *space, struct span span)
{
	const struct mapped_code code = { space->pid, "", .start = span.start,
					  .length = span.end - span.start };

	if (span.binary->kind == BINARY_JIT)
		span.binary = catalog_mapped(space->catalog, &code);
	span.is_recorded = false;
	g_array_append_val(space->spans, span);
}

void space_reset(struct space *space, const struct space *parent)
{
	g_array_set_size(space->spans, 0);
	for (size_t i = 0; parent && i < parent->spans->len; i++)
		inherit(space, *span_at(parent, i));
}

/* The index of the first span that ends above @address. */
static size_t search(const struct space *space, uint64_t address)
{
	return COUNT_LEADING(span, span_at(space, 0), space->spans->len, span->end <= address);
}

struct span *space_find(const struct space *space, uint64_t address)
{
	size_t index = search(space, address);

	if (index == space->spans->len || span_at(space, index)->start > address)
		return NULL;
	return span_at(space, index);
}

/* Splits the span that has @address inside it.  Returns the index of the first span from there. */
static size_t split(struct space *space, uint64_t address)
{
	struct span *span = space_find(space, address), upper;
	size_t index = search(space, address);

	if (!span || span->start == address)
		return index;
	upper = *span;
	upper.start = span->end = address;
	g_array_insert_val(space->spans, index + 1, upper);
	return index + 1;
}

void space_map(struct space *space, const struct mapped_code *code, uint64_t offset)
{
	struct binary *binary = catalog_mapped(space->catalog, code);
	struct span span = { code->start, code->start + code->length,
			     binary_bias(binary, code->start, offset), .binary = binary };
	const struct span *old = space_find(space, span.start);
	size_t first;

	/* A JIT changes the protection of its pages all the time. */
	if (old && old->binary == binary && old->bias == span.bias && old->end >= span.end)
		return;
	first = split(space, span.start);
	g_array_remove_range(space->spans, first, split(space, span.end) - first);
	g_array_insert_val(space->spans, first, span);
}

static bool is_gap(const struct space *space, uint64_t start, uint64_t end)
{
	size_t index = search(space, start);

	return index == space->spans->len || span_at(space, index)->start >= end;
}

static void load_line(struct space *space, char *line, bool gaps_only)
{
	struct maps_line mapping;
	struct mapped_code code;

	if (!maps_line_parse(&mapping, line) || !mapping.is_code)
		return;
	code = (struct mapped_code){ space->pid, mapping.path, mapping.inode, mapping.start,
				     .length = mapping.end - mapping.start };
	if (!gaps_only || is_gap(space, mapping.start, mapping.end))
		space_map(space, &code, mapping.offset);
}

void space_load(struct space *space, bool gaps_only)
{
	FILE *maps = proc_open_maps(space->pid);
	g_autofree char *line = NULL;
	size_t size = 0;

	if (!maps)
		return;
	while (getline(&line, &size, maps) > 0)
		load_line(space, line, gaps_only);
	fclose(maps);
}
