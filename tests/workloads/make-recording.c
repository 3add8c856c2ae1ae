// SPDX-License-Identifier: MIT
/*
 * make-recording <DESCRIPTION >FILE: writes a recording whose every value is known.
 *
 * A line is a record: its kind, and then any of these words.
 *
 *	FIELD=NUMBER	a field, by its name below
 *	TEXT		the next text, in which %XX is a byte
 *	values=N,...	the list of values
 *	track=N time=NS	these stay in force for later lines; track= for timed kinds only
 *	repeat=N	writes it so many times
 *	frames=A;B;C	defines a sample's stack, outermost first, in the latest module.
 *			A first frame "..." says that it is cut
 *
 * The text of a begin, an end, a mark, a use or a call defines its name.  A line "flush"
 * ends a chunk, and "die" ends the file as if its writer were killed.
 */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <pmu/record.h>

#define MAX_WORDS 64
#define BLANKS	  " \t\n"

static const struct {
	const char *name;
	const char *fields[PMU_RECORD_MAX_FIELDS];
} kinds[256] = {
	[PMU_RECORD_HOST] = { "host", { "date", "cpus", "page_size", "backend", "job" } },
	[PMU_RECORD_COMMAND] = { "command" },
	[PMU_RECORD_CORE_TYPE] = { "core_type" },
	[PMU_RECORD_EVENT] = { "event", { "levels", "scale", "period", "mask" } },
	[PMU_RECORD_NOTE] = { "note" },
	[PMU_RECORD_LOSS] = { "loss", { "samples", "throttles", "records" } },
	[PMU_RECORD_TOTAL] = { "total",
			       { "event", "value", "raw", "enabled", "running", "status",
				 "reason" } },
	[PMU_RECORD_EXIT] = { "exit", { "status", "signal" } },
	[PMU_RECORD_THREAD] = { "thread", { "pid", "tid" } },
	[PMU_RECORD_TRACK] = { "track", { "pid", "tid" } },
	[PMU_RECORD_TRACK_END] = { "track_end" },
	[PMU_RECORD_MODULE] = { "module", { "kind", "size", "mtime" } },
	[PMU_RECORD_MAPPING] = { "mapping", { "pid", "module", "start", "length", "bias" } },
	[PMU_RECORD_FUNCTION] = { "function", { "module", "address", "size" } },
	[PMU_RECORD_LOCATION] = { "location", { "module", "address", "function" } },
	[PMU_RECORD_STACK] = { "stack", { "location", "caller", "cut" } },
	[PMU_RECORD_SAMPLE] = { "sample", { "stack", "event", "cpu", "period" } },
	[PMU_RECORD_NAME] = { "name" },
	[PMU_RECORD_BEGIN] = { "begin", { "name", "value", "location" } },
	[PMU_RECORD_END] = { "end", { "name", "value", "location" } },
	[PMU_RECORD_MARK] = { "mark", { "name", "value" } },
	[PMU_RECORD_RANK] = { "rank", { "number", "ranks", "job" } },
	[PMU_RECORD_CLOCK] = { "clock", { "offset", "error" } },
	[PMU_RECORD_COMMUNICATOR] = { "communicator", { "key", "local" } },
	[PMU_RECORD_MPI_CALL] = { "call",
				  { "name", "duration", "location", "class", "sent", "received",
				    "communicator", "root", "unfinished" } },
	[PMU_RECORD_MESSAGE] = { "message",
				 { "role", "communicator", "peer", "tag", "bytes", "order" } },
	[PMU_RECORD_INSTANCE] = { "instance", { "serial", "class", "number", "address", "block" } },
	[PMU_RECORD_CALL] = { "enter", { "function", "instance" } },
	[PMU_RECORD_RETURN] = { "return", { "kind" } },
	[PMU_RECORD_ARGUMENT] = { "argument", { "name", "address" } },
	[PMU_RECORD_LEFT_OUT] = { "left_out", { "function" } },
	[PMU_RECORD_ALLOCATION] = { "allocation", { "size", "stack", "address" } },
	[PMU_RECORD_FREE] = { "free", { "allocation", "cause" } },
	[PMU_RECORD_PROBE] = { "probe", { "kind", "period" } },
	[PMU_RECORD_AREA] = { "area", { "kind", "pid", "start", "length", "module", "site" } },
	[PMU_RECORD_ACCESS] = { "access",
				{ "probe", "area", "page", "reads", "writes", "node", "home",
				  "order" } },
	[PMU_RECORD_WAIT] = { "wait",
			      { "kind", "duration", "object", "location", "waker", "waker_location",
				"woken", "unfinished" } },
	[PMU_RECORD_OFF_CPU] = { "off_cpu", { "duration", "preempted" } },
	[PMU_RECORD_USE] = { "use", { "name", "write" } },
	[255] = { "future" },
};

struct line {
	struct pmu_record record;
	uint64_t fields[PMU_RECORD_MAX_FIELDS];
	uint64_t values[MAX_WORDS];
	const char *texts[MAX_WORDS];
	uint64_t repeat;
};

static struct pmu_writer *writer;
static uint64_t latest_id[256], track, time_ns;

static void check(int failure)
{
	if (failure)
		errx(1, "%s", pmu_record_error_message());
}

static uint64_t add(const struct pmu_record *record)
{
	check(pmu_writer_add(writer, record));
	return ++latest_id[record->kind];
}

static uint64_t define(uint32_t kind, const char *text, uint64_t a, uint64_t b, uint64_t c)
{
	return add(&(struct pmu_record){ .kind = kind,
					 .time_ns = time_ns,
					 .fields = (uint64_t[]){ a, b, c },
					 .nr_fields = 3,
					 .texts = &text,
					 .nr_texts = !!text });
}

static char *unescape(char *text)
{
	char *to = text;

	for (const char *from = text; *from; from++) {
		*to = *from;
		if (*from == '%' && from[1] && from[2]) {
			*to = (char)strtoul((char[]){ from[1], from[2], '\0' }, NULL, 16);
			from += 2;
		}
		to++;
	}
	*to = '\0';
	return text;
}

static uint64_t define_frames(char *frames)
{
	uint64_t module = latest_id[PMU_RECORD_MODULE], stack = 0;
	bool is_cut = !strncmp(frames, "...;", 4);

	for (frames += is_cut ? 4 : 0; frames;) {
		const char *name = unescape(strsep(&frames, ";"));
		uint64_t function = define(PMU_RECORD_FUNCTION, name, module, 0, 0);
		uint64_t location = define(PMU_RECORD_LOCATION, NULL, module, 0, function);

		stack = define(PMU_RECORD_STACK, NULL, location, stack, is_cut && !stack);
	}
	return stack;
}

static uint64_t number(const char *text)
{
	char *end;
	uint64_t value = strtoull(text, &end, 0);

	if (*end)
		errx(1, "'%s' is not a number", text);
	return value;
}

static uint64_t *find_field(struct line *line, const char *name)
{
	const char *const *names = kinds[line->record.kind].fields;

	for (size_t i = 0; names[i]; i++)
		if (!strcmp(names[i], name))
			return &line->fields[i];
	if (!strcmp(name, "track"))
		return &track;
	if (!strcmp(name, "time"))
		return &time_ns;
	if (!strcmp(name, "repeat"))
		return &line->repeat;
	errx(1, "no field '%s'", name);
}

static void parse_word(struct line *line, char *value)
{
	char *name = strsep(&value, "=");

	if (!value && line->record.nr_texts < MAX_WORDS)
		line->texts[line->record.nr_texts++] = unescape(name);
	else if (!value)
		errx(1, "too many texts");
	else if (!strcmp(name, "frames"))
		line->fields[PMU_SAMPLE_STACK] = define_frames(value);
	else if (!strcmp(name, "values"))
		while (value && line->record.nr_values < MAX_WORDS)
			line->values[line->record.nr_values++] = number(strsep(&value, ","));
	else
		*find_field(line, name) = number(value);
}

static uint32_t find_kind(const char *name)
{
	for (uint32_t kind = 0; kind < sizeof(kinds) / sizeof(*kinds); kind++)
		if (kinds[kind].name && !strcmp(kinds[kind].name, name))
			return kind;
	errx(1, "no kind '%s'", name);
}

/* The rest of its words come from strtok(). */
static void write_line(uint32_t kind)
{
	bool is_named = (kind >= PMU_RECORD_BEGIN && kind <= PMU_RECORD_MARK) ||
			kind == PMU_RECORD_MPI_CALL || kind == PMU_RECORD_USE;
	struct line line = { .record.kind = kind, .repeat = 1 };
	struct pmu_record *record = &line.record;

	for (char *word; (word = strtok(NULL, BLANKS));)
		parse_word(&line, word);
	if (is_named && record->nr_texts)
		line.fields[PMU_POINT_NAME] = define(PMU_RECORD_NAME,
						     line.texts[--record->nr_texts], 0, 0, 0);
	if (is_named || kind == PMU_RECORD_MESSAGE || kind == PMU_RECORD_SAMPLE ||
	    kind == PMU_RECORD_TRACK_END || (kind >= PMU_RECORD_ACCESS && kind <= PMU_RECORD_USE) ||
	    (kind >= PMU_RECORD_CALL && kind <= PMU_RECORD_FREE && kind != PMU_RECORD_LEFT_OUT))
		record->track = (uint32_t)track;
	while (kinds[kind].fields[record->nr_fields])
		record->nr_fields++;
	record->time_ns = time_ns;
	record->fields = line.fields;
	record->values = line.values;
	record->texts = line.texts;
	while (line.repeat--)
		add(record);
}

int main(void)
{
	bool has_died = false;
	char *text = NULL;
	size_t size;

	check(pmu_writer_open(&writer, STDOUT_FILENO));
	while (!has_died && getline(&text, &size, stdin) >= 0) {
		const char *kind = strtok(text, BLANKS);

		if (!kind || *kind == '#')
			continue;
		has_died = !strcmp(kind, "die");
		if (has_died || !strcmp(kind, "flush"))
			check(pmu_writer_flush(writer));
		else
			write_line(find_kind(kind));
	}
	if (!has_died)
		check(pmu_writer_finish(writer));
	pmu_writer_close(writer);
	free(text);
	return 0;
}
