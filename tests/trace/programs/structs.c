// SPDX-License-Identifier: MIT
/* Objects in C, for test_instances.sh. */
#include <unistd.h>

#include "scenario.h"

#define USE(x) __asm__ volatile("" : : "r"(x) : "memory")

struct link {
	struct link *next;
};

struct node {
	struct link link;
	const char *name;
	char pathname[200];
};

typedef struct {
	int name;
	unsigned int state : 3;
} counter_t;

TRACED void use_node(int how, const char *why, struct node *node, counter_t *counter)
{
	USE(how);
	USE(why);
	USE(node);
	USE(counter);
}

TRACED void use_link(struct link *link)
{
	USE(link);
}

TRACED void use_counter(const counter_t *counter)
{
	USE(counter);
}

static struct node nodes[] = {
	{ .name = "root" },
	{ .name = "", .pathname = "/usr" },
	{ .name = "\x10\xc0\x55" },
};

static counter_t counter = { .name = 1, .state = 5 };

static void use_statics(void)
{
	for (size_t i = 0; i < sizeof(nodes) / sizeof(*nodes); i++)
		use_node(0, "", &nodes[i], &counter);
	use_link(&nodes[0].link);
	use_node(0, "", &nodes[0], NULL);
	use_node(0, "", NULL, NULL);
	use_counter(&counter);
	memset(nodes[1].pathname, 'x', sizeof(nodes[1].pathname));
	use_node(0, "", &nodes[1], NULL);
}

static void use_heap(void)
{
	for (int i = 0; i < 3; i++) {
		struct link *link = malloc(sizeof(*link));

		use_link(link);
		use_link(link);
		free(link);
	}
}

static void execute(void)
{
	use_node(0, "", &nodes[1], NULL);
	execl("/proc/self/exe", "structs", "statics", NULL);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "statics", use_statics },
		{ "heap", use_heap },
		{ "exec", execute },
		{},
	};

	return play(scenarios, argv[1]);
}
