// SPDX-License-Identifier: MIT
/* Machines: host */
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "event/source.h"
#include "metric/group.h"
#include "support/failure.h"

static struct pmui_metrics metrics;
static char home[PATH_MAX];

static int enter_empty_home(void **state)
{
	snprintf(home, sizeof(home), "/tmp/metrics-XXXXXX");
	unsetenv("PMU_METRICS_PATH");
	unsetenv("XDG_CONFIG_HOME");
	return !mkdtemp(home) || chdir(home) || setenv("HOME", home, 1);
}

static int remove_entry(const char *path, const struct stat *stat, int type, struct FTW *ftw)
{
	return remove(path);
}

static int remove_home(void **state)
{
	pmui_metrics_release(&metrics);
	return chdir("/") || nftw(home, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void save_bytes(const char *path, const char *bytes, size_t size)
{
	char dir[PATH_MAX];
	FILE *file;

	for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
		snprintf(dir, sizeof(dir), "%.*s", (int)(slash - path), path);
		mkdir(dir, 0700);
	}
	file = fopen(path, "we");
	assert_non_null(file);
	assert_int_equal(fwrite(bytes, 1, size, file), size);
	assert_int_equal(fclose(file), 0);
}

#define save(path, literal) save_bytes(path, literal, sizeof(literal) - 1)
#define load_text(literal)  (save("own.metrics", literal), load("own.metrics"))

static int load(const char *groups)
{
	pmui_metrics_release(&metrics);
	return pmui_metrics_load(&metrics, groups);
}

/* An alternative shows as "|name". */
static void assert_names(const char *expected)
{
	char names[PMUI_MAX_LINE] = " ";
	int len = 0;

	for (size_t i = 0; i < metrics.nr; i++)
		len += snprintf(names + len, sizeof(names) - len, "%c%s",
				metrics.all[i].is_alternative ? '|' : ' ',
				metrics.all[i].info.name);
	assert_string_equal(names + 1, expected);
}

static void assert_loads(const char *groups, const char *expected)
{
	assert_ok(load(groups));
	assert_names(expected);
}

static void files_work_as_people_save_them(void **state)
{
	assert_ok(
		load_text("\xef\xbb\xbf# Caf\xe9\r\n\r\n\tTime\t[ \u00b5s ]=A/b\t# In \u00b5s \r\n"
			  " \rplain = c #"));
	assert_names("Time plain");
	assert_string_equal(metrics.all[0].info.group, "own");
	assert_string_equal(metrics.all[0].info.unit, "\u00b5s");
	assert_string_equal(metrics.all[0].info.description, "In \u00b5s");
	assert_string_equal(metrics.all[0].origin, "own.metrics:3");
	assert_string_equal(metrics.all[1].origin, "own.metrics:5");
	assert_null(metrics.all[1].info.unit);
	assert_null(metrics.all[1].info.description);
}

static void a_faulty_file_is_named_with_its_line(void **state)
{
	assert_fails(load_text("a = b\r\n\r\nc d = e\r\n"), -EINVAL,
		     "own.metrics:3:3: expected '='");
	assert_fails(load_text("= b"), -EINVAL, "own.metrics:1:1: expected a metric");
	assert_fails(load_text("a [% = b"), -EINVAL, "expected ']'");
	assert_fails(load_text(""), -EINVAL, "own.metrics:1: the file has no metrics");
	assert_fails(load_text("# a = b\n"), -EINVAL, "no metrics");
	assert_fails(load_text("a = b\nc\0 = d"), -EINVAL, "own.metrics:2: a NUL byte");
	assert_fails(load_text("\xff\xfe#\0"), -EINVAL, "is UTF-16");
	assert_fails(load_text("a = b # Caf\xe9"), -EINVAL, ":1:12: this character is not UTF-8");
	assert_fails(load_text("a = b # \x1b"), -EINVAL, "control character 0x1b");
	assert_fails(load("./"), -EINVAL, "is a directory");
	assert_fails(load("./absent"), -ENOENT, "./absent: No such file");
}

static void files_have_limits(void **state)
{
	static const char line[] = { 'a', '=', 'b', '\n' };
	static char text[PMUI_MAX_GROUP_SIZE + 1];

	memset(text, '\n', sizeof(text));
	for (size_t i = 0; i < PMUI_MAX_DEFINITIONS; i++)
		memcpy(text + i * sizeof(line), line, sizeof(line));
	save_bytes("big", text, PMUI_MAX_GROUP_SIZE);
	assert_ok(load("./big"));
	save_bytes("big", text, PMUI_MAX_GROUP_SIZE + 1);
	assert_fails(load("./big"), -EINVAL, "at most 65536 bytes");
	memcpy(text + PMUI_MAX_DEFINITIONS * sizeof(line), line, sizeof(line));
	save_bytes("big", text, PMUI_MAX_GROUP_SIZE);
	assert_fails(load("./big"), -EINVAL, ":257:1: a file has at most 256");
}

static void alternatives_follow_their_metric(void **state)
{
	assert_ok(load_text("ipc = a\nother = b\nIPC = c\nipc = d\n"));
	assert_names("ipc|IPC|ipc other");
	assert_string_equal(metrics.all[2].inputs[0], "d");
	assert_loads("own.metrics own.metrics ipc", "ipc|IPC|ipc other cpi");
	assert_loads("ipc own.metrics", "ipc cpi other");
}

static void lists_are_taken_as_people_type_them(void **state)
{
	assert_loads(" IPC,, ipc\tBranch-MPKI ,", "ipc cpi branch-mpki");
	assert_loads("cpi,ipc.metrics", "cpi ipc");
	assert_loads("dtlb-miss-rate dtlb-miss-rate", "dtlb-miss-rate|dtlb-miss-rate");
	save("My Files/a b.txt", "own = a");
	assert_loads("cpi, My Files/a b.txt", "cpi own");
	assert_fails(load(" , "), -EINVAL, "empty");
}

static void the_nearest_directory_wins(void **state)
{
	save(".config/perfmon/metrics/IPC.Metrics", "home = a");
	save("xdg/perfmon/metrics/ipc.metrics", "xdg = a");
	save("first/ipc.metrics", "first = a");
	save("second/ipc.metrics", "second = a");
	assert_loads("ipc", "home");
	setenv("XDG_CONFIG_HOME", "xdg", 1);
	assert_loads("ipc", "xdg");
	setenv("PMU_METRICS_PATH", "absent::first:second", 1);
	assert_loads("ipc", "first");

	assert_ok(pmui_metrics_load_defaults(&metrics));
	assert_string_equal(metrics.all[1].info.name, "ipc");
}

static void an_unknown_group_lists_the_known(void **state)
{
	save(".config/perfmon/metrics/mine.metrics", "a = b");
	save(".config/perfmon/metrics/ipc.metrics", "a = b");
	save(".config/perfmon/metrics/mine.metrics~", "a = b");
	assert_fails(load("tlb,cashes"), -ENOENT,
		     "'cashes'; choose from ipc, branches, caches, tlb, stalls, mine, ");
	assert_null(strchr(pmu_error_message(), '~'));
}

static void builtin_metrics_are_small_described_and_unique(void **state)
{
	struct pmui_metrics all = { 0 };
	size_t nr = 0;

	for (const struct pmui_group *group = pmui_builtin_groups; group->name; group++) {
		assert_ok(load(group->name));
		assert_ok(pmui_metrics_load(&all, group->name));
		nr += metrics.nr;
	}
	assert_int_equal(all.nr, nr);
	for (size_t i = 0; i < all.nr; i++) {
		assert_in_range(all.all[i].nr_inputs, 2, 3);
		assert_non_null(all.all[i].info.description);
	}
	pmui_metrics_release(&all);
}

static int is_named(const char *known, void *name)
{
	return !strcmp(known, name);
}

static bool is_generic(const char *name)
{
	const struct pmui_name_visitor visitor = { .visit = is_named, .data = (char *)name };

	return pmui_generic_has(name) || pmui_cache_source.walk(NULL, &visitor);
}

static void defaults_have_generic_events_only(void **state)
{
	assert_ok(pmui_metrics_load_defaults(&metrics));
	assert_names("ipc branch-miss-rate cache-miss-rate l1d-miss-rate llc-miss-rate "
		     "dtlb-miss-rate");
	for (size_t i = 0; i < metrics.nr; i++)
		for (size_t j = 0; j < metrics.all[i].nr_inputs; j++)
			if (!is_generic(metrics.all[i].inputs[j]))
				fail_msg("%s is not generic", metrics.all[i].inputs[j]);
}

#define home_test(test) cmocka_unit_test_setup_teardown(test, enter_empty_home, remove_home)

int main(void)
{
	const struct CMUnitTest tests[] = {
		home_test(files_work_as_people_save_them),
		home_test(a_faulty_file_is_named_with_its_line),
		home_test(files_have_limits),
		home_test(alternatives_follow_their_metric),
		home_test(lists_are_taken_as_people_type_them),
		home_test(the_nearest_directory_wins),
		home_test(an_unknown_group_lists_the_known),
		home_test(builtin_metrics_are_small_described_and_unique),
		home_test(defaults_have_generic_events_only),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
