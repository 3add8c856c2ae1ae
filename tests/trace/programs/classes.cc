// SPDX-License-Identifier: MIT
/* Objects of every shape and lifetime, for test_instances.sh.  An argument names a scenario. */
#include <filesystem>
#include <new>
#include <pthread.h>
#include <string>
#include <string_view>
#include <sys/mman.h>

#include "scenario.h"

#define INLINED __attribute__((always_inline))
#define USE(x)	asm volatile("" : : "r"(x) : "memory")
#define METHOD(name)              \
	TRACED void name()        \
	{                         \
		USE(this);        \
		USE(__COUNTER__); \
	}

enum class Mode {
	Slow,
	Fast
};

struct Limits {
	int low, high;
};

struct System {
	std::string name;
	double weight = 0.5;
	Mode mode = Mode::Slow;
	System *parent = nullptr;

	TRACED System(const char *text) : name(text)
	{
		USE(this);
	}
	TRACED virtual ~System()
	{
		USE(this);
	}
	METHOD(setup)
	TRACED void solve(int steps, const char *how, Limits limits)
	{
		USE(this);
		USE(steps);
		USE(how);
		USE(limits.low);
		USE(limits.high);
	}
};

struct Group : System {
	int size;

	TRACED Group(const char *text, int members) : System(text), size(members)
	{
		setup();
	}
	TRACED ~Group()
	{
		USE(this);
	}
};

struct Solver : System {
	INLINED Solver(const char *text) : System(text)
	{
	}
};

struct Reader {
	long position = 0;
	virtual METHOD(read)
};

struct Writer {
	long written = 0;
	virtual ~Writer() = default;
	METHOD(write)
};

struct Counted {
	int count = 0;
	METHOD(hold)
};

struct File : Reader, Writer, Counted {
	const char *path = "/etc/motd";
};

struct Named {
	char name[16] = "shared";
	METHOD(greet)
};

struct Left : virtual Named {
	long left = 0;
	METHOD(turn)
};

struct Right : virtual Named {
	long right = 0;
	METHOD(veer)
};

struct Diamond : Left, Right {
};

template <typename T, unsigned long N> struct Box : Writer {
	std::string_view name = std::string_view("box and more", 3);
};

namespace
{
struct Hidden : Writer {
	std::filesystem::path path = "/tmp/hidden";
};
} // namespace

struct Plain {
	long words[4];
	METHOD(touch)
};

struct Nest {
	Plain first, second;
	METHOD(visit)
};

struct Fragile {
	long word;

	TRACED Fragile(bool breaks)
	{
		USE(this);
		if (breaks)
			throw 1;
	}
};

void dynamic_types()
{
	Group model("model", 1), aero("aero", 2);
	Solver newton("a name that is too long for the string itself");

	newton.setup();
	aero.name = "wing";
	aero.setup();
}

void bases()
{
	File &file = *new File;
	static Diamond diamond;
	Box<unsigned long, 3> &box = *new Box<unsigned long, 3>;
	Hidden &hidden = *new Hidden;

	file.write();
	file.read();
	file.hold();
	diamond.veer();
	diamond.turn();
	diamond.greet();
	box.write();
	hidden.write();
}

void members()
{
	static Nest nest;

	for (int i = 0; i < 2; i++) {
		nest.first.touch();
		nest.visit();
		nest.second.touch();
	}
}

TRACED void use_local()
{
	Plain plain;

	plain.touch();
	plain.touch();
}

void *use_locals(void *)
{
	use_local();
	use_local();
	return nullptr;
}

/* No constructor or destructor tells these apart. */
void reuse()
{
	pthread_t thread;

	for (int i = 0; i < 2; i++) {
		Nest *nest = new Nest;

		nest->second.touch();
		delete nest;
	}
	use_locals(nullptr);
	pthread_create(&thread, nullptr, use_locals, nullptr);
	pthread_join(thread, nullptr);
}

void placement()
{
	alignas(Group) static char room[sizeof(Group)];

	for (const char *name : { "one", "two" })
		new (room) Group(name, 0);
	(new (room) Solver("three"))->setup();
	for (bool breaks : { true, false }) {
		try {
			new (room) Fragile(breaks);
		} catch (int) {
		}
	}
}

void bad_pointers()
{
	File &file = *new File;

	for (long address : { 0L, 8L, -8L }) {
		USE(&address);
		((System *)address)->setup();
	}
	for (long address : { 1L, -2L }) {
		file.path = (const char *)address;
		file.write();
	}
}

/* The same pointer turns bad, first while there is no other thread. */
void protected_pages()
{
	void *page = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	pthread_t thread;

	for (int i = 0; i < 2; i++) {
		mprotect(page, 1, PROT_READ | PROT_WRITE);
		(new (page) Named)->greet();
		mprotect(page, 1, PROT_NONE);
		((Named *)page)->greet();
		pthread_create(
			&thread, nullptr, [](void *none) { return none; }, nullptr);
		pthread_join(thread, nullptr);
	}
}

void solving()
{
	Group model("model", 1), aero("aero", 7);
	Solver newton("newton");

	aero.parent = newton.parent = &model;
	aero.mode = Mode::Fast;
	newton.weight = 2.5;
	model.solve(1, "direct", { 1, 10 });
	aero.solve(2, nullptr, { 2, 20 });
	newton.solve(3, "krylov", { 3, 30 });
}

int main(int argc, char **argv)
{
	static const scenario scenarios[] = {
		{ "dynamic-types", dynamic_types },
		{ "bases", bases },
		{ "members", members },
		{ "reuse", reuse },
		{ "placement", placement },
		{ "bad-pointers", bad_pointers },
		{ "protected-pages", protected_pages },
		{ "solving", solving },
		{},
	};

	return play(scenarios, argv[1]);
}
