// SPDX-License-Identifier: MIT
#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <unistd.h>

#include "debuginfo/catalog.h"
#include "debuginfo/image.h"
#include "debuginfo/jit_map.h"
#include "debuginfo/kallsyms.h"
#include "debuginfo/mapped_file.h"

/* Well below the usual limit of 1024 descriptors. */
#define MAX_OPEN_IMAGES 256

struct catalog {
	GHashTable *binaries; /* by a text that tells them apart */
	GQueue open_images;   /* the oldest first */
	struct symtab *kallsyms;
	char *kallsyms_problem;
};

static void free_binary(void *data)
{
	struct binary *binary = data;

	image_free(binary->image);
	jit_map_free(binary->jit_map);
	g_free(binary->problem);
	g_free(binary->path);
	g_free(binary);
}

struct catalog *catalog_new(void)
{
	struct catalog *catalog = g_new0(struct catalog, 1);

	catalog->binaries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_binary);
	return catalog;
}

void catalog_free(struct catalog *catalog)
{
	if (!catalog)
		return;
	g_queue_clear(&catalog->open_images);
	g_hash_table_unref(catalog->binaries);
	symtab_free(catalog->kallsyms);
	g_free(catalog->kallsyms_problem);
	g_free(catalog);
}

/* Finds the binary with @key, or else makes it and returns true. */
static bool intern(struct catalog *catalog, const char *key, enum binary_kind kind,
		   const char *path, struct binary **binary)
{
	*binary = g_hash_table_lookup(catalog->binaries, key);
	if (*binary)
		return false;
	*binary = g_new(struct binary, 1);
	**binary = (struct binary){
		.kind = kind,
		.index = g_hash_table_size(catalog->binaries),
		.path = g_strdup(path),
	};
	g_hash_table_insert(catalog->binaries, g_strdup(key), *binary);
	return true;
}

static struct binary *intern_jit(struct catalog *catalog, pid_t pid)
{
	g_autofree char *key = g_strdup_printf("jit %d", pid);
	struct binary *binary;

	if (intern(catalog, key, BINARY_JIT, "[jit]", &binary)) {
		binary->pid = pid;
		binary->jit_map = jit_map_new(pid);
	}
	return binary;
}

/* All 64-bit processes have the same one, so read our own. */
static struct binary *intern_vdso(struct catalog *catalog, const struct mapped_code *code)
{
	bool is_32_bit = code->start <= UINT32_MAX;
	struct binary *binary;
	struct elf_file file;

	if (!intern(catalog, is_32_bit ? "vdso32" : "vdso", BINARY_VDSO, code->path, &binary))
		return binary;
	if (is_32_bit || elf_file_open_own_vdso(&file)) {
		binary->problem = g_strdup("it is not the one that pfmon has");
		return binary;
	}
	binary->id = file.id;
	binary->image = image_new(&file, NULL, code->pid);
	return binary;
}

static void read_file(struct catalog *catalog, struct binary *binary, int fd, pid_t pid)
{
	struct elf_file file;
	int err = fd < 0 ? fd : elf_file_adopt(&file, fd);

	if (err) {
		binary->problem = g_strdup(elf_file_explain(err));
		return;
	}
	binary->id = file.id;
	binary->image = image_new(&file, binary->path, pid);
	g_queue_push_tail(&catalog->open_images, binary->image);
	if (catalog->open_images.length > MAX_OPEN_IMAGES)
		image_let_go(g_queue_pop_head(&catalog->open_images));
}

static struct binary *intern_file(struct catalog *catalog, const struct mapped_code *code)
{
	g_autofree char *path = mapped_file_path(code), *key = NULL;
	struct binary *binary;
	struct stat status;
	int fd = mapped_file_open(code, &status);

	if (fd < 0)
		key = g_strdup_printf("lost %s", path);
	else
		key = g_strdup_printf("file %lx %lx %lx %" PRIx64 " %s", status.st_dev,
				      status.st_ino, status.st_size, mtime_ns(&status), path);
	if (intern(catalog, key, BINARY_FILE, path, &binary))
		read_file(catalog, binary, fd, code->pid);
	else if (fd >= 0)
		close(fd);
	return binary;
}

static bool is_anonymous(const char *path)
{
	static const char *const prefixes[] = { "//anon", "/dev/zero", "/anon_hugepage", "/SYSV" };

	for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
		if (g_str_has_prefix(path, prefixes[i]))
			return true;
	return *path != '/';
}

struct binary *catalog_mapped(struct catalog *catalog, const struct mapped_code *code)
{
	struct binary *binary;

	if (g_str_equal(code->path, "[vdso]"))
		return intern_vdso(catalog, code);
	if (is_anonymous(code->path))
		return intern_jit(catalog, code->pid);
	binary = intern_file(catalog, code);
	/* Some JITs map a memfd twice, so that no page is both writable and executable. */
	if (!binary->image && g_str_has_prefix(code->path, "/memfd:"))
		return intern_jit(catalog, code->pid);
	return binary;
}

struct binary *catalog_kernel(struct catalog *catalog, uint64_t address)
{
	const struct symtab_entry *entry;
	struct binary *binary;
	const char *name;

	if (!catalog->kallsyms)
		catalog->kallsyms = kallsyms_read("/proc/kallsyms", &catalog->kallsyms_problem);
	entry = symtab_find(catalog->kallsyms, address);
	name = entry && entry->module ? entry->module : "[kernel]";
	if (intern(catalog, name, BINARY_KERNEL, name, &binary)) {
		binary->kallsyms = catalog->kallsyms;
		binary->problem = g_strdup(catalog->kallsyms_problem);
	}
	return binary;
}
