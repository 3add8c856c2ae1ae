// SPDX-License-Identifier: MIT
/* Machines: host */
#include <endian.h>
#include <fcntl.h>
#include <glib.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <zstd.h>

#include <pmu/record.h>

#include "support/failure.h"

#define HEADER	    "\211pfmon\r\n\1\0\0\0\0\0\0\0"
#define HEADER_SIZE 16
#define END	    "\377END"

/* A literal that may hold zeroes, as two arguments. */
#define BYTES(literal) literal, sizeof(literal) - 1

/* Of the small recording that is cut and spoiled. */
#define NR_CHUNKS 3
#define PER_CHUNK 7

#define assert_refused(call, err, words)                            \
	do {                                                        \
		assert_int_equal(call, err);                        \
		assert_contains(pmu_record_error_message(), words); \
	} while (0)

static int file_with(const void *bytes, size_t size)
{
	int fd = memfd_create("recording", 0);

	assert_int_equal(pwrite(fd, bytes, size, 0), size);
	return fd;
}

static struct pmu_writer *open_writer(int fd)
{
	struct pmu_writer *writer;

	assert_int_equal(pmu_writer_open(&writer, fd), 0);
	return writer;
}

static void finish(struct pmu_writer *writer)
{
	assert_int_equal(pmu_writer_finish(writer), 0);
	pmu_writer_close(writer);
}

static struct pmu_reader *open_reader(int fd)
{
	struct pmu_reader *reader;

	lseek(fd, 0, SEEK_SET);
	assert_int_equal(pmu_reader_open(&reader, fd), 0);
	return reader;
}

static const struct pmu_record *next(struct pmu_reader *reader)
{
	const struct pmu_record *record;

	assert_int_equal(pmu_reader_next(reader, &record), 0);
	return record;
}

/* The nth of an endless series, of all kinds and shapes.  It is valid until the next. */
static const struct pmu_record *nth_record(uint64_t n)
{
	static const char *const texts[] = { "main", "", "caf\303\251\n\377", "\"", "last" };
	static __thread uint64_t numbers[PMU_RECORD_MAX_FIELDS + 4];
	static __thread struct pmu_record record;

	for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
		numbers[i] = (n + i) * 0x9e3779b97f4a7c15 >> (n * 7 + i) % 64;
	record = (struct pmu_record){
		.kind = 1 + n * 37 % 255 / (n % 2 ? 100 : 1),
		.track = numbers[1],
		.time_ns = numbers[2],
		.fields = numbers,
		.nr_fields = n * 5 % (PMU_RECORD_MAX_FIELDS + 1),
		.values = numbers + PMU_RECORD_MAX_FIELDS,
		.nr_values = n % 5,
		.texts = texts + n % 3,
		.nr_texts = n % 4,
	};
	return &record;
}

static void assert_same(const struct pmu_record *read, const struct pmu_record *written)
{
	assert_non_null(read);
	assert_int_equal(read->kind, written->kind);
	assert_int_equal(read->track, written->track);
	assert_int_equal(read->time_ns, written->time_ns);
	assert_int_equal(read->nr_fields, written->nr_fields);
	assert_int_equal(read->nr_values, written->nr_values);
	assert_int_equal(read->nr_texts, written->nr_texts);
	for (size_t i = 0; i < PMU_RECORD_MAX_FIELDS; i++)
		assert_int_equal(read->fields[i], i < written->nr_fields ? written->fields[i] : 0);
	for (size_t i = 0; i < written->nr_values; i++)
		assert_int_equal(read->values[i], written->values[i]);
	for (size_t i = 0; i < MAX(written->nr_texts, PMU_RECORD_MIN_TEXTS); i++)
		assert_string_equal(read->texts[i], i < written->nr_texts ? written->texts[i] : "");
}

/* Stops at the first failure, and returns it. */
static int write_series(int fd, size_t nr, size_t per_chunk)
{
	struct pmu_writer *writer;
	int err = pmu_writer_open(&writer, fd);

	for (size_t i = 0; i < nr && !err; i++) {
		err = pmu_writer_add(writer, nth_record(i));
		if (!err && (i + 1) % per_chunk == 0)
			err = pmu_writer_flush(writer);
	}
	if (!err)
		err = pmu_writer_finish(writer);
	pmu_writer_close(writer);
	return err;
}

/* Whatever can be read must be the start of the series.  Closes @fd. */
static int read_series(int fd, size_t *nr)
{
	const struct pmu_record *record;
	struct pmu_reader *reader;
	int err;

	*nr = 0;
	lseek(fd, 0, SEEK_SET);
	err = pmu_reader_open(&reader, fd);
	while (!err && !(err = pmu_reader_next(reader, &record)) && record)
		assert_same(record, nth_record((*nr)++));
	if (reader) {
		assert_int_equal(pmu_reader_next(reader, &record), err);
		assert_null(record);
	}
	pmu_reader_close(reader);
	close(fd);
	return err;
}

static GByteArray *small_recording(void)
{
	GByteArray *file = g_byte_array_new();
	int fd = file_with(BYTES(""));

	assert_int_equal(write_series(fd, (size_t)NR_CHUNKS * PER_CHUNK, PER_CHUNK), 0);
	g_byte_array_set_size(file, lseek(fd, 0, SEEK_CUR));
	assert_int_equal(pread(fd, file->data, file->len, 0), file->len);
	close(fd);
	return file;
}

/* In the chunks that lie wholly within the first @size bytes. */
static size_t records_within(const GByteArray *file, size_t size)
{
	size_t end = HEADER_SIZE, nr;
	uint32_t length;

	for (nr = 0; nr < NR_CHUNKS; nr++) {
		memcpy(&length, file->data + end, sizeof(length));
		end += sizeof(length) + le32toh(length);
		if (end > size)
			break;
	}
	return nr * PER_CHUNK;
}

/* A recording of one chunk, made as format.md says and without the writer. */
static int file_with_chunk(const void *bytes, size_t size, bool has_checksum)
{
	ZSTD_CCtx *zstd = ZSTD_createCCtx();
	char packed[4096];
	int fd = file_with(BYTES(HEADER));
	uint32_t length;

	ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, has_checksum);
	size = ZSTD_compress2(zstd, packed, sizeof(packed), bytes, size);
	ZSTD_freeCCtx(zstd);
	length = htole32(size);
	lseek(fd, 0, SEEK_END);
	assert_int_equal(write(fd, &length, sizeof(length)), sizeof(length));
	assert_int_equal(write(fd, packed, size), size);
	assert_int_equal(write(fd, BYTES(END)), strlen(END));
	return fd;
}

static void every_kind_and_shape_comes_back(void **state)
{
	int fd = file_with(BYTES(""));
	size_t nr;

	assert_int_equal(write_series(fd, 10000, SIZE_MAX), 0);
	assert_true(lseek(fd, 0, SEEK_CUR) > 2 * (256 << 10));
	assert_int_equal(read_series(fd, &nr), 0);
	assert_int_equal(nr, 10000);
}

static void a_recording_may_have_no_record(void **state)
{
	size_t nr;

	assert_int_equal(read_series(file_with(BYTES(HEADER END)), &nr), 0);
	assert_int_equal(nr, 0);
}

static void the_largest_record_comes_back(void **state)
{
	g_autofree char *text = g_strnfill((8 << 20) - 1, 'x');
	static uint64_t numbers[PMU_RECORD_MAX_VALUES];
	struct pmu_record record = {
		.kind = 255,
		.track = UINT32_MAX,
		.time_ns = UINT64_MAX,
		.fields = numbers,
		.nr_fields = PMU_RECORD_MAX_FIELDS,
		.values = numbers,
		.nr_values = PMU_RECORD_MAX_VALUES,
		.texts = (const char *[]){ text, "" },
		.nr_texts = 2,
	};
	int fd = file_with(BYTES(""));
	struct pmu_writer *writer = open_writer(fd);
	struct pmu_reader *reader;

	for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
		numbers[i] = (1ULL << 63) - i % 2;
	assert_refused(pmu_writer_add(writer, &record), -E2BIG, "too large");
	record.nr_texts = 1;
	assert_int_equal(pmu_writer_add(writer, &record), 0);
	finish(writer);

	reader = open_reader(fd);
	assert_same(next(reader), &record);
	assert_null(next(reader));
	pmu_reader_close(reader);
	close(fd);
}

/* The example in format.md. */
static void the_documented_bytes_mean_what_it_says(void **state)
{
	static const char chunk[] = "\x12\x80\x00\x00\x01work\0"
				    "\x11\x44\x02\xd0\x0f\x0a\x02\x00\xc8\x01\x01\x0e"
				    "\x11\x44\x00\x14\x03\x00\x00\x00\x01\x04";
	struct pmu_record name = { PMU_RECORD_NAME, .texts = (const char *[]){ "work" },
				   .nr_texts = 1 };
	uint64_t fields[] = { 5, 1, 0, 100 }, value = 7;
	struct pmu_record sample = { PMU_RECORD_SAMPLE, .track = 1,	.time_ns = 1000,
				     .fields = fields,	.nr_fields = 4, .values = &value,
				     .nr_values = 1 };
	int fd = file_with_chunk(BYTES(chunk), true);
	struct pmu_reader *reader = open_reader(fd);

	assert_same(next(reader), &name);
	assert_same(next(reader), &sample);
	sample.time_ns = 1010;
	fields[PMU_SAMPLE_STACK] = 3;
	value = 9;
	assert_same(next(reader), &sample);
	assert_null(next(reader));
	pmu_reader_close(reader);
	close(fd);
}

static void every_truncation_is_incomplete_and_keeps_whole_chunks(void **state)
{
	g_autoptr(GByteArray) file = small_recording();
	size_t nr;

	for (size_t size = 0; size < file->len; size++) {
		assert_refused(read_series(file_with(file->data, size), &nr), -ENODATA,
			       size ? "incomplete" : "empty");
		assert_int_equal(nr, records_within(file, size));
	}
}

static void a_growing_file_is_followed(void **state)
{
	g_autoptr(GByteArray) file = small_recording();
	int fd = file_with(file->data, HEADER_SIZE);
	struct pmu_reader *reader = open_reader(fd);
	const struct pmu_record *record;
	size_t nr = 0;

	for (size_t size = HEADER_SIZE; size < file->len; size++) {
		int err;

		while (!(err = pmu_reader_next(reader, &record)))
			assert_same(record, nth_record(nr++));
		assert_refused(err, -ENODATA, "incomplete");
		assert_int_equal(nr, records_within(file, size));
		assert_int_equal(pwrite(fd, &file->data[size], 1, size), 1);
	}
	assert_int_equal(nr, NR_CHUNKS * PER_CHUNK);
	assert_null(next(reader));
	pmu_reader_close(reader);
	close(fd);
}

/* Some bits of a frame mean nothing, so a change may also leave every record as it was. */
static void no_changed_byte_changes_a_record(void **state)
{
	g_autoptr(GByteArray) file = small_recording();
	size_t nr;

	for (size_t i = HEADER_SIZE; i < file->len; i++) {
		int err;

		file->data[i] ^= 1 << i % 8;
		err = read_series(file_with(file->data, file->len), &nr);
		file->data[i] ^= 1 << i % 8;
		if (err)
			assert_refused(err, -EBADMSG, "damaged from byte");
		assert_int_equal(nr, records_within(file, err ? i : file->len));
	}
}

static void what_follows_the_end_is_noticed(void **state)
{
	g_autoptr(GByteArray) file = small_recording();
	size_t nr;

	g_byte_array_append(file, (const guint8 *)BYTES(HEADER END));
	assert_refused(read_series(file_with(file->data, file->len), &nr), -EBADMSG, "damaged");
	assert_int_equal(nr, NR_CHUNKS * PER_CHUNK);
}

static void foreign_and_newer_files_are_named(void **state)
{
	static const struct {
		const char *bytes;
		size_t size;
		int err;
		const char *words;
	} files[] = {
		{ BYTES("x"), -ENOEXEC, "not a pfmon recording" },
		{ BYTES("\177ELF\2\1\1\0\0\0\0\0\0\0\0\0\3\0"), -ENOEXEC, "not a pfmon recording" },
		{ BYTES("PERFILE2h\0\0\0\0\0\0\0"), -ENOEXEC, "use perf report" },
		{ BYTES("\211pfmon\n\1\0\0\0\0\0\0\0" END), -ENOEXEC, "not a pfmon recording" },
		{ BYTES("\211pfmon\r\n\0\0\0\0\0\0\0\0" END), -ENOEXEC, "not a pfmon recording" },
		{ BYTES("\211pfmon\r\n\2\0\0\0\0\0\0\0" END), -EPROTO, "newer pfmon" },
		{ BYTES("\211pfmon\r\n\1\0\0\0\0\0\0\200" END), -EPROTO, "0x80000000" },
		{ BYTES(HEADER "\0\0\0\0"), -EBADMSG, "from byte 16" },
		{ BYTES(HEADER "\1\0\0\1"), -EBADMSG, "from byte 16" },
	};
	size_t nr;

	for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
		assert_refused(read_series(file_with(files[i].bytes, files[i].size), &nr),
			       files[i].err, files[i].words);
	assert_refused(read_series(open("/", O_RDONLY), &nr), -EISDIR, "directory");
	assert_refused(read_series(-1, &nr), -EBADF, "descriptor");
}

static void bad_records_behind_a_good_checksum_are_damage(void **state)
{
	static const struct {
		const char *bytes;
		size_t size;
	} chunks[] = {
		{ BYTES("") },
		{ BYTES("\1") },
		{ BYTES("\0\0\0\0") },			   /* kind 0 */
		{ BYTES("\1\0\1\0") },			   /* track -1 */
		{ BYTES("\1\0\0\200") },		   /* half a number */
		{ BYTES("\1\2\0\0\0") },		   /* one field of two */
		{ BYTES("\1\100\0\0\2\0") },		   /* one value of two */
		{ BYTES("\1\200\0\0\1text") },		   /* no terminator */
		{ BYTES("\1\200\0\0\377\377\377\177\0") }, /* millions of texts */
		{ BYTES("\1\0\0\200\200\200\200\200\200\200\200\200\200\0") },
	};
	/* Each has the bytes for one more than is allowed. */
	static const char fields[4 + PMU_RECORD_MAX_FIELDS + 1] = "\1\41";
	static const char values[6 + PMU_RECORD_MAX_VALUES + 1] = "\1\100\0\0\201\100";
	size_t nr;

	for (size_t i = 0; i < G_N_ELEMENTS(chunks); i++)
		assert_refused(read_series(file_with_chunk(chunks[i].bytes, chunks[i].size, true),
					   &nr),
			       -EBADMSG, "from byte 16");
	assert_int_equal(read_series(file_with_chunk(fields, sizeof(fields), true), &nr), -EBADMSG);
	assert_int_equal(read_series(file_with_chunk(values, sizeof(values), true), &nr), -EBADMSG);
}

static void a_chunk_needs_its_checksum(void **state)
{
	size_t nr;

	assert_int_equal(read_series(file_with_chunk(BYTES("\1\0\0\0"), false), &nr), -EBADMSG);
}

static void a_bad_record_is_refused_and_spoils_nothing(void **state)
{
	static const uint64_t zeroes[PMU_RECORD_MAX_VALUES + 1];
	static const struct {
		struct pmu_record record;
		int err;
	} cases[] = {
		{ { .kind = 0 }, -EINVAL },
		{ { .kind = 256 }, -EINVAL },
		{ { .kind = 1, .reserved[4] = 1 }, -EINVAL },
		{ { .kind = 1, .nr_fields = 1 }, -EFAULT },
		{ { .kind = 1, .nr_values = 1 }, -EFAULT },
		{ { .kind = 1, .nr_texts = 1 }, -EFAULT },
		{ { .kind = 1, .fields = zeroes, .nr_fields = PMU_RECORD_MAX_FIELDS + 1 }, -E2BIG },
		{ { .kind = 1, .values = zeroes, .nr_values = PMU_RECORD_MAX_VALUES + 1 }, -E2BIG },
	};
	int fd = file_with(BYTES(""));
	struct pmu_writer *writer = open_writer(fd);
	size_t nr;

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		assert_int_equal(pmu_writer_add(writer, &cases[i].record), cases[i].err);
		assert_int_equal(pmu_writer_add(writer, nth_record(i)), 0);
	}
	assert_int_equal(pmu_writer_finish(writer), 0);
	assert_refused(pmu_writer_add(writer, nth_record(0)), -ESHUTDOWN, "finished");
	assert_int_equal(pmu_writer_finish(writer), -ESHUTDOWN);
	pmu_writer_close(writer);
	assert_int_equal(read_series(fd, &nr), 0);
	assert_int_equal(nr, G_N_ELEMENTS(cases));
}

static void null_is_refused(void **state)
{
	const struct pmu_record *record;

	assert_refused(pmu_reader_open(NULL, 0), -EFAULT, "NULL");
	assert_int_equal(pmu_reader_next(NULL, &record), -EFAULT);
	assert_int_equal(pmu_writer_open(NULL, 1), -EFAULT);
	assert_int_equal(pmu_writer_add(NULL, nth_record(0)), -EFAULT);
	assert_int_equal(pmu_writer_flush(NULL), -EFAULT);
	assert_int_equal(pmu_writer_finish(NULL), -EFAULT);
	pmu_reader_close(NULL);
	pmu_writer_close(NULL);
}

static void a_killed_writer_leaves_what_it_flushed(void **state)
{
	int fd = file_with(BYTES(""));
	struct pmu_writer *writer = open_writer(fd);
	size_t nr;

	assert_int_equal(pmu_writer_add(writer, nth_record(0)), 0);
	assert_int_equal(pmu_writer_flush(writer), 0);
	assert_int_equal(pmu_writer_add(writer, nth_record(1)), 0);
	pmu_writer_close(writer);
	assert_refused(read_series(fd, &nr), -ENODATA, "incomplete");
	assert_int_equal(nr, 1);
}

/* Room that comes back must not give a recording with a hole in it. */
static void a_full_disk_ends_the_recording_for_good(void **state)
{
	int fd = file_with(BYTES("")), err = 0;
	struct pmu_writer *writer = open_writer(fd);
	struct rlimit usual;
	size_t flushed, nr;

	signal(SIGXFSZ, SIG_IGN);
	getrlimit(RLIMIT_FSIZE, &usual);
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 2000, usual.rlim_max });
	for (flushed = 0; !err; flushed += !err)
		err = pmu_writer_add(writer, nth_record(flushed)) ?: pmu_writer_flush(writer);
	setrlimit(RLIMIT_FSIZE, &usual);

	assert_int_equal(err, -EFBIG);
	assert_refused(pmu_writer_add(writer, nth_record(0)), -EFBIG, "too large");
	assert_int_equal(pmu_writer_finish(writer), -EFBIG);
	pmu_writer_close(writer);
	assert_int_equal(read_series(fd, &nr), -ENODATA);
	assert_true(nr > 0);
	assert_int_equal(nr, flushed);

	fd = open("/dev/full", O_WRONLY);
	assert_refused(pmu_writer_open(&writer, fd), -ENOSPC, "No space");
	assert_null(writer);
	close(fd);
}

static void *write_to_pipe(void *end)
{
	int err = write_series(GPOINTER_TO_INT(end), 3000, 1000);

	close(GPOINTER_TO_INT(end));
	return GINT_TO_POINTER(err);
}

/* The pipe is much smaller than a chunk.  Another program may have made it non-blocking. */
static void stream_through_pipe(int flags)
{
	pthread_t thread;
	void *result;
	int ends[2];
	size_t nr;

	assert_int_equal(pipe2(ends, flags), 0);
	fcntl(ends[1], F_SETPIPE_SZ, 4096);
	pthread_create(&thread, NULL, write_to_pipe, GINT_TO_POINTER(ends[1]));
	assert_int_equal(read_series(ends[0], &nr), 0);
	pthread_join(thread, &result);
	assert_null(result);
	assert_int_equal(nr, 3000);
}

static void it_streams_through_pipes(void **state)
{
	stream_through_pipe(0);
	stream_through_pipe(O_NONBLOCK);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_kind_and_shape_comes_back),
		cmocka_unit_test(a_recording_may_have_no_record),
		cmocka_unit_test(the_largest_record_comes_back),
		cmocka_unit_test(the_documented_bytes_mean_what_it_says),
		cmocka_unit_test(every_truncation_is_incomplete_and_keeps_whole_chunks),
		cmocka_unit_test(a_growing_file_is_followed),
		cmocka_unit_test(no_changed_byte_changes_a_record),
		cmocka_unit_test(what_follows_the_end_is_noticed),
		cmocka_unit_test(foreign_and_newer_files_are_named),
		cmocka_unit_test(bad_records_behind_a_good_checksum_are_damage),
		cmocka_unit_test(a_chunk_needs_its_checksum),
		cmocka_unit_test(a_bad_record_is_refused_and_spoils_nothing),
		cmocka_unit_test(null_is_refused),
		cmocka_unit_test(a_killed_writer_leaves_what_it_flushed),
		cmocka_unit_test(a_full_disk_ends_the_recording_for_good),
		cmocka_unit_test(it_streams_through_pipes),
	};

	signal(SIGPIPE, SIG_IGN);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
