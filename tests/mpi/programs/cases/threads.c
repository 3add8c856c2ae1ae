// SPDX-License-Identifier: MIT
/*
 * Four threads of each of two ranks exchange 200 messages at once.  Those of the nth thread
 * have n bytes.
 */
#include <pthread.h>

#include "cases.h"

#define NR_THREADS  4
#define NR_MESSAGES 200

static void *exchange(void *argument)
{
	char out[NR_THREADS] = { 0 }, in[NR_MESSAGES][NR_THREADS];
	MPI_Request requests[NR_MESSAGES][2];
	int size = *(int *)argument;

	for (int i = 0; i < NR_MESSAGES; i++) {
		MPI_Irecv(in[i], NR_THREADS, MPI_BYTE, MPI_ANY_SOURCE, size, WORLD,
			  &requests[i][0]);
		MPI_Isend(out, size, MPI_BYTE, !rank, size, WORLD, &requests[i][1]);
	}
	for (int i = 0; i < NR_MESSAGES; i++)
		MPI_Waitall(2, requests[i], MPI_STATUSES_IGNORE);
	return NULL;
}

void threads(void)
{
	int sizes[NR_THREADS] = { 1, 2, 3, 4 };
	pthread_t ids[NR_THREADS];

	for (int i = 0; i < NR_THREADS; i++)
		pthread_create(&ids[i], NULL, exchange, &sizes[i]);
	for (int i = 0; i < NR_THREADS; i++)
		pthread_join(ids[i], NULL);
}
