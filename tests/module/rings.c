// SPDX-License-Identifier: MIT
#include <sys/mman.h>
#include <unistd.h>

#include "rings.h"

int try_sample(int context, struct perfmon_sampling *request, struct perfmon_period period)
{
	int err;

	request->size = sizeof(*request);
	request->periods = (uintptr_t)&period;
	request->period_size = sizeof(period);
	request->nr_periods = 1;
	if (!request->ring_size)
		request->ring_size = RING_SIZE;
	err = try_ioctl(context, PERFMON_IOC_SAMPLE, request);
	request->periods = 0;
	return err;
}

static size_t stride(const struct rings *rings)
{
	return (size_t)getpagesize() + rings->request.ring_size;
}

struct rings open_rings(int context, struct perfmon_sampling request, struct perfmon_period period)
{
	struct rings rings = { .context = context, .request = request };

	assert_int_equal(try_sample(context, &rings.request, period), 0);
	rings.area = mmap(NULL, rings.request.nr_rings * stride(&rings), PROT_READ | PROT_WRITE,
			  MAP_SHARED, context, PERFMON_MMAP_RINGS);
	assert_ptr_not_equal(rings.area, MAP_FAILED);
	return rings;
}

struct perfmon_ring *ring_header(const struct rings *rings, unsigned int index)
{
	return (struct perfmon_ring *)(rings->area + index * stride(rings));
}

static void check_size(const struct perfmon_sample *sample)
{
	size_t words = (size_t)sample->nr_counts + sample->nr_addresses + sample->nr_registers;

	assert_int_equal(sample->size, sizeof(*sample) + words * 8 + sample->stack_size);
}

static void drain_ring(struct rings *rings, struct perfmon_ring *ring, sample_fn visit, void *arg)
{
	uint64_t head = __atomic_load_n(&ring->head, __ATOMIC_ACQUIRE);
	uint32_t size = rings->request.ring_size;

	while (ring->tail != head) {
		const struct perfmon_sample *sample =
			(void *)((char *)ring + getpagesize() + ring->tail % size);

		assert_in_range(sample->size, 8, size - ring->tail % size);
		if (sample->kind == PERFMON_RECORD_SAMPLE) {
			check_size(sample);
			rings->samples++;
			rings->counts += sample->data[0];
			if (visit)
				visit(sample, arg);
		}
		__atomic_store_n(&ring->tail, ring->tail + sample->size, __ATOMIC_RELEASE);
	}
}

void drain(struct rings *rings, sample_fn visit, void *arg)
{
	rings->lost = rings->throttles = rings->missed = 0;
	for (unsigned int i = 0; i < rings->request.nr_rings; i++) {
		struct perfmon_ring *ring = ring_header(rings, i);

		drain_ring(rings, ring, visit, arg);
		rings->lost += ring->lost;
		rings->throttles += ring->throttles;
		rings->missed += ring->missed;
	}
}

void close_rings(struct rings *rings)
{
	munmap(rings->area, rings->request.nr_rings * stride(rings));
	close(rings->context);
}
