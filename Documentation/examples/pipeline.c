// SPDX-License-Identifier: MIT
/*
 * Regions that declare what they read and write, and so make a graph of dependencies.
 *
 *	cc -O2 pipeline.c -o pipeline $(pkg-config --cflags --libs libpmu)
 *	pfmon record ./pipeline
 *	pfmon report --view=dependencies
 */
#include <stdio.h>

#include <pmu/region.h>

#define NR_PIXELS 100000

static int image[NR_PIXELS], blurred[NR_PIXELS], edges[NR_PIXELS];

static void load(void)
{
	PMU_REGION("load");

	pmu_region_writes("image");
	for (int i = 0; i < NR_PIXELS; i++)
		image[i] = i / 100 % 2 * 200;
}

static void blur(void)
{
	PMU_REGION("blur");

	pmu_region_reads("image");
	pmu_region_writes("blurred");
	for (int i = 1; i < NR_PIXELS; i++)
		blurred[i] = (image[i - 1] + image[i]) / 2;
}

static void find_edges(void)
{
	PMU_REGION("find edges");

	pmu_region_reads("image");
	pmu_region_reads("blurred");
	pmu_region_writes("edges");
	for (int i = 0; i < NR_PIXELS; i++)
		edges[i] = image[i] != blurred[i];
}

static int count_edges(void)
{
	PMU_REGION("count");
	int count = 0;

	pmu_region_reads("edges");
	for (int i = 0; i < NR_PIXELS; i++)
		count += edges[i];
	return count;
}

int main(void)
{
	PMU_REGION("main");

	load();
	blur();
	find_edges();
	printf("edges: %d\n", count_edges());
	return 0;
}
