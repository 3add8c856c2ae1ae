// SPDX-License-Identifier: MIT
/* Every way to pass and return a value, often enough for a tracer to take its slow paths too. */
#include <complex.h>
#include <errno.h>
#include <fenv.h>
#include <stdarg.h>
#include <stdint.h>

#include "scenario.h"

#define NR_ROUNDS 5000

struct pair {
	double x, y;
};

struct block {
	long words[5];
};

static uint64_t digest;

static inline __attribute__((always_inline, no_instrument_function)) void absorb(double value)
{
	digest = digest * 31 + (int64_t)(value * 16);
}

static TRACED __int128 integers(long a, long b, long c, long d, long e, long f, long g, long h,
				long i)
{
	return (__int128)(a + 2 * b + 3 * c + 4 * d) << 64 |
	       (5 * e + 6 * f + 7 * g + 8 * h + 9 * i);
}

static TRACED struct pair doubles(double a, double b, double c, double d, double e, double f,
				  double g, double h, float i)
{
	return (struct pair){ a + 2 * b + 3 * c + 4 * d, 5 * e + 6 * f + 7 * g + 8 * h + 9 * i };
}

static TRACED long double complex long_doubles(long double a, long double b)
{
	return a / 3 + b / 7 * I;
}

static TRACED struct block blocks(struct block block)
{
	block.words[4] += block.words[0];
	return block;
}

static TRACED double variadic(int nr, ...)
{
	double sum = 0;
	va_list args;

	va_start(args, nr);
	while (nr--)
		sum = 2 * sum + va_arg(args, double);
	va_end(args);
	return sum;
}

static void scalars(void)
{
	for (int i = 0; i < NR_ROUNDS; i++) {
		__int128 wide = integers(i, 2, 3, 4, 5, 6, 7, 8, i);
		struct pair pair = doubles(i, .5, 1.5, 2.5, 3.5, 4.5, 5.5, i, .25F);
		long double complex z = long_doubles(i, -i);

		absorb((long)(wide >> 64) + (long)wide);
		absorb(pair.x - pair.y);
		absorb(creall(z) - cimagl(z));
		absorb(blocks((struct block){ { i, 1, 2, 3, 4 } }).words[4]);
		absorb(variadic(3, 1.5, 2.5, (double)i));
	}
	printf("%lx\n", digest);
}

#define DEFINE_VECTORS(bits, attributes)                                                     \
	typedef double vector##bits __attribute__((vector_size(bits / 8)));                  \
                                                                                             \
	static TRACED attributes vector##bits mix##bits(vector##bits a, vector##bits b,      \
							vector##bits c, vector##bits d,      \
							vector##bits e, vector##bits f,      \
							vector##bits g, vector##bits h)      \
	{                                                                                    \
		return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;            \
	}                                                                                    \
                                                                                             \
	static attributes void vectors##bits(void)                                           \
	{                                                                                    \
		vector##bits v, sum;                                                         \
                                                                                             \
		for (int i = 0; i < NR_ROUNDS; i++) {                                        \
			for (int lane = 0; lane < bits / 64; lane++)                         \
				v[lane] = i + lane;                                          \
			sum = mix##bits(v, v + 1, v + 2, v + 3, v + 4, v + 5, v + 6, v + 7); \
			for (int lane = 0; lane < bits / 64; lane++)                         \
				absorb(sum[lane]);                                           \
		}                                                                            \
	}

DEFINE_VECTORS(128, )
#ifdef __x86_64__
DEFINE_VECTORS(256, __attribute__((target("avx"))))
DEFINE_VECTORS(512, __attribute__((target("avx512f"))))
#endif

static void vectors(void)
{
	vectors128();
#ifdef __x86_64__
	if (__builtin_cpu_supports("avx"))
		vectors256();
	if (__builtin_cpu_supports("avx512f"))
		vectors512();
#endif
	printf("%lx\n", digest);
}

/* The compiler knows which registers this leaves alone, and its caller keeps values in them. */
static __attribute__((noinline)) long frugal(long n)
{
	return n * 1000003 + (n >> 3);
}

#define TEN(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9)
#define DECLARE(n)                             \
	long i##n = seed + n, j##n = seed - n; \
	double x##n = seed * n, y##n = seed + n;
#define UPDATE(n)              \
	i##n += sum & n;       \
	j##n ^= i##n;          \
	x##n += (sum & 3) + n; \
	y##n += x##n;
#define ABSORB(n) absorb(i##n + j##n + x##n + y##n);

static TRACED void keep_registers_busy(long seed)
{
	TEN(DECLARE);
	for (int i = 0; i < NR_ROUNDS; i++) {
		long sum = frugal(i + seed);

		TEN(UPDATE);
	}
	TEN(ABSORB);
}

static void scratch(void)
{
	keep_registers_busy(5);
	printf("%lx\n", digest);
}

static TRACED int swap_errno(int new, const char *text)
{
	int old = errno;

	errno = new;
	return old;
}

/* A tracer that reads these arguments meets a bad pointer. */
static void thread_state(void)
{
	int nr_wrong = 0;

	fesetround(FE_UPWARD);
	feclearexcept(FE_ALL_EXCEPT);
	for (int i = 0; i < NR_ROUNDS; i++) {
		errno = EDOM;
		nr_wrong += swap_errno(ERANGE, (const char *)8) != EDOM || errno != ERANGE;
	}
	printf("%d %d %d\n", nr_wrong, fetestexcept(FE_ALL_EXCEPT), fegetround() == FE_UPWARD);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "scalars", scalars },
		{ "vectors", vectors },
		{ "scratch", scratch },
		{ "thread-state", thread_state },
		{ 0 },
	};

	return play(scenarios, argv[1]);
}
