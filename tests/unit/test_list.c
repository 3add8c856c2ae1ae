// SPDX-License-Identifier: MIT
/* Machines: host */
#include <stdio.h>

#include "base/encoding.h"
#include "event/list.h"
#include "support/failure.h"

static void commas_and_blanks_separate(void **state)
{
	struct pmui_list list;

	assert_ok(pmui_list_split(&list, " Cycles:u ,\tcpu/event=1, umask=2/k cs,\n"));
	assert_int_equal(list.nr, 3);
	assert_string_equal(list.items[0].name, "Cycles:u");
	assert_string_equal(list.items[1].name, "cpu/event=1, umask=2/k");
	assert_string_equal(list.items[2].name, "cs");
	pmui_list_release(&list);
}

static void assert_item(const struct pmui_list_item *item, const char *name, unsigned int group,
			unsigned int partition)
{
	assert_string_equal(item->name, name);
	assert_int_equal(item->group, group);
	assert_int_equal(item->partition, partition);
}

static void braces_group_and_semicolons_part(void **state)
{
	struct pmui_list list;

	assert_ok(pmui_list_split(&list, "a,{b, cpu/x=1,y=2/}:k{d};e"));
	assert_int_equal(list.nr, 5);
	assert_item(&list.items[0], "a", 0, 0);
	assert_item(&list.items[1], "b", 1, 0);
	assert_item(&list.items[2], "cpu/x=1,y=2/", 1, 0);
	assert_item(&list.items[3], "d", 2, 0);
	assert_item(&list.items[4], "e", 0, 1);
	assert_int_equal(list.items[1].levels, PMU_LEVEL_KERNEL);
	assert_int_equal(list.items[3].levels, 0);
	pmui_list_release(&list);
}

static int split(const char *text)
{
	struct pmui_list list;
	int err = pmui_list_split(&list, text);

	pmui_list_release(&list);
	return err;
}

static void malformed_lists_say_why(void **state)
{
	char name[PMUI_MAX_NAME + 2] = "";

	assert_fails(split(""), -EINVAL, "empty");
	assert_fails(split(" , "), -EINVAL, "empty");
	assert_fails(split("cs,cpu/event=1"), -EINVAL, "'cpu/event=1' lacks its closing '/'");
	assert_fails(split("{a,b"), -EINVAL, "without its '}'");
	assert_fails(split("{a;b}"), -EINVAL, "without its '}'");
	assert_fails(split("a,b}"), -EINVAL, "without its '{' at column 4");
	assert_fails(split("{a,{b}}"), -EINVAL, "inside a group");
	assert_fails(split("a,{}"), -EINVAL, "empty group");
	assert_fails(split("{a}:x"), -EINVAL, "after the group");
	memset(name, 'x', PMUI_MAX_NAME + 1);
	assert_fails(split(name), -EINVAL, "longer than 255");
}

static void the_number_of_events_is_limited(void **state)
{
	char text[2 * (PMUI_MAX_EVENTS + 1) + 1] = "";

	for (size_t i = 0; i < sizeof(text) - 1; i++)
		text[i] = i % 2 ? ',' : 'a';
	assert_ok(split(text + 2));
	assert_fails(split(text), -E2BIG, "at most 1024");
}

static void assert_cuts(const char *typed, const char *bare, uint32_t levels)
{
	char name[64];

	snprintf(name, sizeof(name), "%s", typed);
	assert_int_equal(pmui_name_cut_levels(name), levels);
	assert_string_equal(name, bare);
}

static void levels_are_cut_off(void **state)
{
	assert_cuts("cycles", "cycles", 0);
	assert_cuts("cycles:u", "cycles", PMU_LEVEL_USER);
	assert_cuts("cycles:K", "cycles", PMU_LEVEL_KERNEL);
	assert_cuts("cycles:ku", "cycles", PMUI_LEVELS_ALL);
	assert_cuts("cycles:u:k", "cycles", PMUI_LEVELS_ALL);
	assert_cuts("INST_RETIRED:ANY:u", "INST_RETIRED:ANY", PMU_LEVEL_USER);
	assert_cuts("cpu/event=1/k", "cpu/event=1/", PMU_LEVEL_KERNEL);
	assert_cuts("cpu/event=1/:u", "cpu/event=1/", PMU_LEVEL_USER);
	assert_cuts("EVENT:UKNOWN", "EVENT:UKNOWN", 0);
	assert_cuts("cycles:", "cycles:", 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(commas_and_blanks_separate),
		cmocka_unit_test(braces_group_and_semicolons_part),
		cmocka_unit_test(malformed_lists_say_why),
		cmocka_unit_test(the_number_of_events_is_limited),
		cmocka_unit_test(levels_are_cut_off),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
