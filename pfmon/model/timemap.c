// SPDX-License-Identifier: MIT
#include "base/search.h"
#include "model/timemap.h"

#define MAX_DRIFT 0.5

/* A double holds every time up to this. */
#define MAX_SPAN_NS (UINT64_C(1) << 53)

/* How many times as large an error has to be, for a comparison to be rough beside another. */
#define ROUGH 4

/* A shift fades by 1 ns in so many, so no interval after it shrinks by more than 1%. */
#define FADE 100

struct shift {
	uint64_t at_ns;
	uint64_t by_ns;
};

void timemap_clear(struct timemap *map)
{
	g_clear_pointer(&map->shifts, g_array_unref);
}

/* Where a rough comparison allows for no drift at all, its error is the likelier cause. */
static void refine(struct comparison *rough, const struct comparison *fine)
{
	uint64_t distance_ns = MIN(rough->offset_ns - fine->offset_ns,
				   fine->offset_ns - rough->offset_ns);

	if (rough->error_ns / ROUGH > fine->error_ns && distance_ns <= rough->error_ns)
		rough->offset_ns = fine->offset_ns;
}

bool timemap_compare(struct timemap *map, const struct comparison *comparison)
{
	struct comparison first = map->nr_comparisons ? map->first : *comparison,
			  last = *comparison;
	uint64_t span_ns = last.elapsed_ns - first.elapsed_ns;
	double drift;

	refine(&first, &last);
	refine(&last, &first);
	drift = (double)(int64_t)(last.offset_ns - first.offset_ns) / (double)MAX(span_ns, 1);
	if (span_ns > MAX_SPAN_NS || ABS(drift) > MAX_DRIFT)
		return false;
	map->nr_comparisons++;
	map->first = first;
	map->last = last;
	map->drift = drift;
	return true;
}

uint64_t timemap_align(const struct timemap *map, uint64_t elapsed_ns)
{
	uint64_t from_ns = map->first.elapsed_ns;
	uint64_t span_ns = CLAMP(elapsed_ns, from_ns, map->last.elapsed_ns) - from_ns;
	uint64_t drift_ns = (uint64_t)((double)span_ns * ABS(map->drift) + 0.5);

	return time_add(map->base_ns,
			map->drift < 0 ? elapsed_ns - drift_ns : time_add(elapsed_ns, drift_ns));
}

void timemap_shift(struct timemap *map, uint64_t at_ns, uint64_t by_ns)
{
	if (by_ns <= timemap_shift_at(map, at_ns))
		return;
	if (!map->shifts)
		map->shifts = g_array_new(false, false, sizeof(struct shift));
	g_array_append_vals(map->shifts, &(struct shift){ at_ns, by_ns }, 1);
}

static const struct shift *latest_shift(const GArray *shifts, uint64_t aligned_ns)
{
	const struct shift *all = shifts ? (void *)shifts->data : NULL;
	size_t nr = all ? COUNT_LEADING(shift, all, shifts->len, shift->at_ns <= aligned_ns) : 0;

	return nr ? &all[nr - 1] : NULL;
}

uint64_t timemap_shift_at(const struct timemap *map, uint64_t aligned_ns)
{
	const struct shift *shift = latest_shift(map->shifts, aligned_ns);

	return shift ? shift->by_ns - MIN(shift->by_ns, (aligned_ns - shift->at_ns) / FADE) : 0;
}

uint64_t timemap_apply(const struct timemap *map, uint64_t elapsed_ns)
{
	uint64_t aligned_ns = timemap_align(map, elapsed_ns);

	return time_add(aligned_ns, timemap_shift_at(map, aligned_ns));
}
