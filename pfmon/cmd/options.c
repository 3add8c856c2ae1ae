// SPDX-License-Identifier: MIT
#include <assert.h>
#include <getopt.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/message.h"
#include "base/status.h"
#include "base/verb.h"
#include "cmd/options.h"
#include "cmd/spelling.h"

#define MAX_OPTIONS 96
#define HELP_COLUMN 30

/* getopt_long() returns this plus the row for a long option, and the letter for a short one. */
#define FIRST_ROW (UCHAR_MAX + 1)

/* For a message: "--a or --b". */
struct names {
	char text[512];
};

static int argument_kind(const struct option_spec *spec)
{
	if (!*spec->value)
		return no_argument;
	return *spec->value == '[' ? optional_argument : required_argument;
}

static bool is_long(const char *word)
{
	return !strncmp(word, "--", 2);
}

/* Whether @word, as in "--name" or "--name=value", spells a beginning of the option's name. */
static bool begins(const char *word, const struct option_spec *spec)
{
	return is_long(word) && !strncmp(word + 2, spec->name, strcspn(word + 2, "="));
}

static bool spells_out(const char *word, const struct option_spec *spec)
{
	return begins(word, spec) && strcspn(word + 2, "=") == strlen(spec->name);
}

static void list_letters(char *letters, const struct option_spec *table)
{
	/* Stop at the first non-option, and tell a missing value from an unknown option. */
	letters = stpcpy(letters, "+:");
	for (const struct option_spec *spec = table; spec->name; spec++) {
		for (const char *letter = spec->letters; *letter; letter++) {
			*letters++ = *letter;
			letters = mempcpy(letters, "::", argument_kind(spec));
		}
	}
	*letters = '\0';
}

static bool may_mean(const char *word, const struct option_spec *spec,
		     const struct option_spec *table)
{
	if (spec->spelling == PREFERRED || spells_out(word, spec))
		return true;
	for (const struct option_spec *rival = table; rival->name; rival++)
		if (rival->spelling == PREFERRED && begins(word, rival))
			return false;
	return spec->spelling == ABBREVIABLE;
}

/* getopt_long() abbreviates all that it is shown, so it is shown only what @word may mean. */
static void list_names(struct option *names, const struct option_spec *table, const char *word)
{
	for (const struct option_spec *spec = table; spec->name; spec++) {
		int row = (int)(spec - table);

		assert(row < MAX_OPTIONS);
		if (may_mean(word, spec, table))
			*names++ = (struct option){ spec->name, argument_kind(spec), NULL,
						    FIRST_ROW + row };
	}
	*names = (struct option){ 0 };
}

static int next_key(const struct option_spec *table, int argc, char **argv)
{
	struct option names[MAX_OPTIONS + 1];
	char letters[4 * UCHAR_MAX];

	list_names(names, table, argv[optind]);
	list_letters(letters, table);
	return getopt_long(argc, argv, letters, names, NULL);
}

/* NULL if @key is getopt_long()'s report of a mistake. */
static const struct option_spec *find_key(const struct option_spec *table, int key)
{
	if (key >= FIRST_ROW)
		return &table[key - FIRST_ROW];
	for (const struct option_spec *spec = table; spec->name; spec++)
		if (strchr(spec->letters, key))
			return spec;
	return NULL;
}

static void add_name(struct names *names, const struct option_spec *spec)
{
	size_t used = strlen(names->text);

	snprintf(names->text + used, sizeof(names->text) - used, "%s--%s", used ? " or " : "",
		 spec->name);
}

static struct names find_nearest(const struct option_spec *table, const char *typed)
{
	size_t least = spelling_tolerance(typed);
	struct names nearest = { "" };

	for (const struct option_spec *spec = table; spec->name; spec++) {
		size_t distance = spelling_distance(typed, spec->name);

		if (distance < least)
			nearest = (struct names){ "" };
		if (distance <= least) {
			least = distance;
			add_name(&nearest, spec);
		}
	}
	return nearest;
}

static int refuse_name(const struct option_spec *table, const char *word)
{
	const char *name = strndupa(word + 2, strcspn(word + 2, "="));
	struct names meant = { "" };

	for (const struct option_spec *spec = table; *name && spec->name; spec++)
		if (begins(word, spec))
			add_name(&meant, spec);
	if (*meant.text)
		return fail(-EINVAL, "option '%s' is cut too short; write %s", word, meant.text);

	meant = find_nearest(table, name);
	if (*meant.text)
		return fail(-EINVAL, "unknown option '%s'; did you mean %s?", word, meant.text);
	return fail(-EINVAL, "unknown option '%s'; see %s --help", word, verb_command());
}

static int refuse_letter(const struct option_spec *table, option_advisor *advise, const char *word)
{
	const char option[] = { '-', (char)optopt, '\0' };

	for (const struct option_spec *spec = table; spec->name; spec++)
		if (strcspn(word + 1, "=") == strlen(spec->name) &&
		    !strncmp(word + 1, spec->name, strlen(spec->name)))
			return fail(-EINVAL, "unknown option '%s'; did you mean -%s?", word, word);
	if (advise && advise(option, word))
		return -EINVAL;
	return fail(-EINVAL, "unknown option '%s'; see %s --help", option, verb_command());
}

static int refuse(const struct option_spec *table, option_advisor *advise, int key,
		  const char *word)
{
	const char *option = strndupa(word, strcspn(word, "="));

	if (key == ':')
		return fail(-EINVAL, "option '%s' needs a value; see %s --help", word,
			    verb_command());
	if (!is_long(word))
		return refuse_letter(table, advise, word);
	if (optopt)
		return fail(-EINVAL, "option '--%s' takes no value",
			    table[optopt - FIRST_ROW].name);
	if (advise && advise(option, word))
		return -EINVAL;
	return refuse_name(table, word);
}

int options_parse_with_advice(const struct option_spec *table, option_advisor *advise, int argc,
			      char **argv, struct request *request)
{
	optind = 1;
	while (optind < argc) {
		const char *word = argv[optind];
		const struct option_spec *spec;
		int key = next_key(table, argc, argv);
		int err;

		if (key == -1)
			break;
		spec = find_key(table, key);
		err = spec ? spec->apply(request, optarg) : refuse(table, advise, key, word);
		if (err)
			return err;
	}
	return optind;
}

int options_parse(const struct option_spec *table, int argc, char **argv, struct request *request)
{
	return options_parse_with_advice(table, NULL, argc, argv, request);
}

void options_print_help(FILE *out, const struct option_spec *table)
{
	for (const struct option_spec *spec = table; spec->name; spec++) {
		int column = fprintf(out, "%s", *spec->letters ? "  " : "      ");

		for (const char *letter = spec->letters; *letter; letter++)
			column += fprintf(out, "-%c, ", *letter);
		column += fprintf(out, "--%s%s", spec->name, spec->value);
		fprintf(out, "%*s  %s\n", column < HELP_COLUMN ? HELP_COLUMN - column : 0, "",
			spec->help);
	}
}

void options_borrow(struct option_spec *table, const struct option_spec *lender)
{
	for (struct option_spec *own = table; own->name; own++)
		for (const struct option_spec *other = lender; !own->apply; other++)
			if (!strcmp(own->name, other->name))
				own->apply = other->apply;
}

int options_show_help(const char *usage, const struct option_spec *table, const char *examples)
{
	struct output output;

	if (output_open(&output, NULL, STDOUT_FILENO))
		return STATUS_FAILED;
	fputs(usage, output.stream);
	options_print_help(output.stream, table);
	fputs(examples, output.stream);
	return output_close(&output) ? STATUS_FAILED : 0;
}
