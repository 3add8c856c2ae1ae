// SPDX-License-Identifier: MIT
/* Passes and returns values of every kind.  Before each call, it prints what a trace must say. */
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

/* Since it might be replaced, its callers must pass everything by the ABI. */
#define WHOLE extern "C" __attribute__((weak, noinline))

enum class Colour : signed char {
	red = -1,
	green
};
struct Empty {
};
struct Mixed {
	int i;
	float f;
	double d;
};
struct Floats {
	float x, y, z;
};
struct Four {
	double d[4];
};
struct Words {
	long a, b;
};
struct Big {
	long a, b, c;
};
struct Long {
	long first;
	char pad[56];
	long last;
};
struct Bits {
	unsigned low : 3;
	int minus : 7;
	bool set : 1;
};
struct __attribute__((packed)) Packed {
	char c;
	int i;
};
struct Extended {
	long double x;
};
struct Derived : Empty, Words {
};
union Either {
	int i;
	float f;
};
struct Copied {
	int n;
	Copied(int m) : n(m)
	{
	}
	Copied(const Copied &other) : n(other.n)
	{
	}
};
struct Destroyed {
	int n;
	~Destroyed()
	{
	}
};
struct Holder {
	Destroyed inner;
};
struct Defaulted {
	int n;
	~Defaulted() = default;
};
struct Moved {
	int n;
	Moved(int m) : n(m)
	{
	}
	Moved(const Moved &) = delete;
	Moved(Moved &&) = default;
};
typedef struct {
	int n;
} Untagged;
typedef float Vector __attribute__((vector_size(16)));

namespace app
{
struct Node {
	int n;
	Destroyed method(int a, double b);
};

__attribute__((weak, noinline)) Destroyed Node::method(int a, double b)
{
	return { n + a };
}
} // namespace app

WHOLE signed char integers(signed char a, unsigned short b, int c, uint64_t d, bool e, char f,
			   long g, int h, short i, int j)
{
	return a;
}
WHOLE float reals(float a, double b, double c, double d, double e, double f, double g, double h,
		  float i, int j, double k)
{
	return a;
}
WHOLE long double extended(int a, long double b, Extended c, int d)
{
	return b;
}
WHOLE __int128 wide(int a, __int128 b, int c)
{
	return b;
}
WHOLE _Complex double complexes(_Complex float a, _Complex double b)
{
	return b;
}
WHOLE _Complex long double long_complex(_Complex long double a, int b)
{
	return a;
}
WHOLE Vector vectors(Vector a, double b)
{
	return a;
}
WHOLE Colour colours(Colour a, Colour b)
{
	return a;
}
WHOLE Mixed mixed(Mixed a, Floats b, Four c, int d, double e)
{
	return a;
}
WHOLE Floats floats(Four a, Floats b, Floats c, double d)
{
	return b;
}
WHOLE Words spilt(int a, int b, int c, int d, int e, Words f, int g, Words h, int i)
{
	return f;
}
WHOLE Big big(int a, Big b, Long c, int d)
{
	return b;
}
WHOLE Bits odd(Bits a, Packed b, Empty c, Either d, Derived e, int f)
{
	return a;
}
WHOLE int classes(Copied a, Destroyed b, Holder c, Defaulted d, Moved e, int f)
{
	return f;
}
WHOLE int standard(std::string a, const std::string &b, std::pair<int, double> c)
{
	return 1;
}
WHOLE app::Node *pointers(app::Node *a, Untagged *b, void *c, int **d, int *e)
{
	return a;
}
WHOLE const int &references(const int &a, app::Node &b, double &&c)
{
	return a;
}
WHOLE int members(int app::Node::*a, Destroyed (app::Node::*b)(int, double), int c)
{
	return c;
}
WHOLE const char *text(const char *a)
{
	return a;
}
WHOLE int bad(const char *a, const int &b, const std::string &c, app::Node *d)
{
	return errno;
}
WHOLE void unnamed(int, double)
{
}
WHOLE int variadic(int a, ...)
{
	return a;
}

template <typename... Rest> __attribute__((noipa)) int pack(int a, Rest...)
{
	return a;
}

static void pass_numbers()
{
	puts(R"(integers(a=-1, b=65535, c=-3, d=18446744073709551615, e=true, f='\n', g=7, h=8, i=-9, j=10) = -1)");
	integers(-1, 65535, -3, UINT64_MAX, true, '\n', 7, 8, -9, 10);
	puts(R"(reals(a=0.1, b=0.30000000000000004, c=1e+100, d=-0, e=inf, f=6, g=7, h=8, i=9.5, j=10, k=11) = 0.1)");
	reals(0.1f, 0.1 + 0.2, 1e100, -0.0, __builtin_inf(), 6, 7, 8, 9.5, 10, 11);
	puts(R"(extended(a=1, b=2.5, c={x=3.5}, d=4) = 2.5)");
	extended(1, 2.5, { 3.5 }, 4);
	puts(R"(wide(a=1, b=-1267650600228229401496703205376, c=3) = -1267650600228229401496703205376)");
	wide(1, -((__int128)1 << 100), 3);
	puts(R"(complexes(a={1, 2}, b={3, 4}) = {3, 4})");
	complexes(__extension__(_Complex float){ 1, 2 }, __extension__(_Complex double){ 3, 4 });
	puts(R"(long_complex(a={1, 2}, b=3) = {1, 2})");
	long_complex(__extension__(_Complex long double){ 1, 2 }, 3);
	puts(R"(vectors(a={1, 2, 3, 4}, b=5) = {1, 2, 3, 4})");
	vectors(Vector{ 1, 2, 3, 4 }, 5);
	puts(R"(colours(a=red, b=-7) = red)");
	colours(Colour::red, Colour(-7));
	puts(R"(unnamed(arg1=1, arg2=2))");
	unnamed(1, 2);
	puts(R"(variadic(a=1, ...) = 1)");
	variadic(1, 2, 3.0);
	puts(R"(pack(a=1, arg2=2.5, arg3="three") = 1)");
	pack(1, 2.5, "three");
}

static void pass_structs()
{
	Derived derived;

	derived.a = 5, derived.b = 6;
	puts(R"(mixed(a={i=1, f=2, d=3}, b={x=4, y=5, z=6}, c={d={7, 8, 9, 10}}, d=11, e=12) = {i=1, f=2, d=3})");
	mixed({ 1, 2, 3 }, { 4, 5, 6 }, { { 7, 8, 9, 10 } }, 11, 12);
	puts(R"(floats(a={d={1, 2, 3, 4}}, b={x=5, y=6, z=7}, c={x=8, y=9, z=10}, d=11) = {x=5, y=6, z=7})");
	floats({ { 1, 2, 3, 4 } }, { 5, 6, 7 }, { 8, 9, 10 }, 11);
	puts(R"(spilt(a=1, b=2, c=3, d=4, e=5, f={a=6, b=7}, g=8, h={a=9, b=10}, i=11) = {a=6, b=7})");
	spilt(1, 2, 3, 4, 5, { 6, 7 }, 8, { 9, 10 }, 11);
	puts(R"(big(a=1, b={a=2, b=3, c=4}, c={first=5, pad="six", ...}, d=8) = IN_MEMORY {a=2, b=3, c=4})");
	big(1, { 2, 3, 4 }, { 5, "six", 7 }, 8);
	puts(R"(odd(a={low=5, minus=-2, set=true}, b={c='x', i=3}, c={}, d={...}, e={a=5, b=6}, f=7) = {low=5, minus=-2, set=true})");
	odd({ 5, -2, true }, { 'x', 3 }, {}, { 4 }, derived, 7);
	puts(R"(classes(a={n=1}, b={n=2}, c={inner={n=3}}, d={n=4}, e={n=5}, f=6) = 6)");
	classes(1, { 2 }, { { 3 } }, { 4 }, 5, 6);
	puts(R"(standard(a="short", b="too long to be kept inside", c={first=1, second=2}) = 1)");
	standard("short", "too long to be kept inside", { 1, 2 });
}

static void pass_pointers()
{
	app::Node node = { 1 };
	Untagged untagged;
	int number = 4, *pointer = &number;

	puts(R"(pointers(a=<app::Node *>, b=<Untagged *>, c=<void *>, d=<int **>, e=NULL) = <app::Node *>)");
	pointers(&node, &untagged, &node, &pointer, nullptr);
	puts(R"(references(a=4, b=<app::Node &>, c=2.5) = 4)");
	references(number, node, 2.5);
	puts(R"(members(a=<pointer to member>, b=<pointer to member>, c=3) = 3)");
	members(&app::Node::n, &app::Node::method, 3);
	puts(R"(method(a=2, b=3) = IN_MEMORY {n=3})");
	node.method(2, 3);
	puts(R"(text(a="\"é\"\t\\\033\377") = "\"é\"\t\\\033\377")");
	text("\"é\"\t\\\033\377");
	puts(R"(text(a=NULL) = NULL)");
	text(nullptr);
}

/* Returns whether errno has survived. */
static bool pass_bad_pointers()
{
	size_t size = getpagesize();
	char *page = (char *)mmap(nullptr, 2 * size, PROT_READ | PROT_WRITE,
				  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char *guard = page + size;

	mprotect(guard, size, PROT_NONE);
	memset(page, 'x', size);
	puts(R"(text(a="X128"...) = "X128"...)");
	text(page);
	puts(R"(text(a=<unreadable>) = <unreadable>)");
	text(guard - 3);
	guard[-1] = '\0';
	puts(R"(text(a="xx") = "xx")");
	text(guard - 3);
	puts(R"(text(a="X128") = "X128")");
	text(guard - 129);
	errno = EDOM;
	puts(R"(bad(a=<unreadable>, b=<unreadable>, c=<unreadable>, d=<app::Node *>) = 33)");
	return bad((char *)-1, *(int *)(guard - 2), *(std::string *)page, (app::Node *)8) == EDOM;
}

int main()
{
	pass_numbers();
	pass_structs();
	pass_pointers();
	return !pass_bad_pointers();
}
