// SPDX-License-Identifier: MIT
/*
 * Four threads of each of two ranks exchange 200 messages at once.  Those of the nth thread
 * have n bytes.
 */
#include <assert.h>
#include <mpi.h>
#include <pthread.h>

#define NR_THREADS  4
#define NR_MESSAGES 200

static int rank;

static void *exchange(void *argument)
{
	char out[NR_THREADS] = { 0 }, in[NR_MESSAGES][NR_THREADS];
	MPI_Request requests[NR_MESSAGES][2];
	int size = *(int *)argument;

	for (int i = 0; i < NR_MESSAGES; i++) {
		MPI_Irecv(in[i], NR_THREADS, MPI_BYTE, MPI_ANY_SOURCE, size, MPI_COMM_WORLD,
			  &requests[i][0]);
		MPI_Isend(out, size, MPI_BYTE, !rank, size, MPI_COMM_WORLD, &requests[i][1]);
	}
	for (int i = 0; i < NR_MESSAGES; i++)
		MPI_Waitall(2, requests[i], MPI_STATUSES_IGNORE);
	return NULL;
}

int main(int argc, char **argv)
{
	int sizes[NR_THREADS] = { 1, 2, 3, 4 }, level;
	pthread_t threads[NR_THREADS];

	MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
	assert(level == MPI_THREAD_MULTIPLE);
	PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
	for (int i = 0; i < NR_THREADS; i++)
		pthread_create(&threads[i], NULL, exchange, &sizes[i]);
	for (int i = 0; i < NR_THREADS; i++)
		pthread_join(threads[i], NULL);
	MPI_Finalize();
	return 0;
}
