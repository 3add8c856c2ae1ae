// SPDX-License-Identifier: MIT
/*
 * Adds up the columns of a matrix that is larger than the caches, and is stored by rows.
 * Each read is of another page, and memory sets the pace.
 *
 *	cc -O2 -g strides.c -o strides $(pkg-config --cflags --libs libpmu)
 *	pfmon record --mem --sample -g -- ./strides
 *	pfmon report --format=html -o strides.html
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include <pmu/region.h>

#define SIZE	  2048
#define NR_ROUNDS 8

static __attribute__((noinline)) void fill(double *matrix)
{
	PMU_REGION("fill");

	for (int i = 0; i < SIZE * SIZE; i++)
		matrix[i] = 1.0 / SIZE;
}

static __attribute__((noinline)) void add_up_columns(double *vector, const double *matrix)
{
	PMU_REGION("columns");

	for (int column = 0; column < SIZE; column++) {
		double sum = 0;

		for (int row = 0; row < SIZE; row++)
			sum += matrix[row * SIZE + column];
		vector[column] += sum;
	}
}

int main(void)
{
	double *matrix = malloc(sizeof(double) * SIZE * SIZE);
	double *vector = calloc(SIZE, sizeof(double));

	if (!matrix || !vector)
		errx(1, "out of memory");
	fill(matrix);
	for (int round = 0; round < NR_ROUNDS; round++)
		add_up_columns(vector, matrix);
	printf("the first column adds up to %g\n", vector[0] / NR_ROUNDS);
	free(vector);
	free(matrix);
	return 0;
}
