// SPDX-License-Identifier: MIT
/* With -O2, the compiler passes these functions less than their source says. */
static volatile int sink, four = 4;

static __attribute__((noinline)) void shifted(int unused, int kept, double real)
{
	sink = kept + (int)real;
}

static __attribute__((noinline)) void constant(int fixed, int kept)
{
	sink = fixed * kept;
}

static __attribute__((noinline)) int product(int fixed, int kept)
{
	return fixed * kept;
}

static __attribute__((noinline)) int ignored(int kept)
{
	sink = kept;
	return kept * 1000;
}

int main(void)
{
	shifted(four - 1, four, four + 1.5);
	constant(-77, four);
	sink = product(-77, four);
	ignored(four);
	return 0;
}
