// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

#include "debuginfo/elf/debug_file.h"
#include "debuginfo/elf/elf_symbols.h"
#include "debuginfo/elf/plt.h"
#include "debuginfo/image.h"

/* One of the two tables of call frame information. */
struct frames {
	bool is_read;
	struct elf_file file;
	Dwarf *dwarf; /* owns @cfi, for .debug_frame */
	Dwarf_CFI *cfi;
};

struct image {
	char *path;
	char *root;
	struct file_id id;
	int fd; /* keeps the file within reach if it is deleted; or -1 */
	uint64_t entry;
	GArray *segments; /* GElf_Phdr, of code */
	struct symtab *functions;
	int functions_err;
	struct frames eh_frame, debug_frame;
};

static void read_headers(struct image *image, Elf *elf)
{
	GElf_Phdr segment;
	GElf_Ehdr header;

	if (gelf_getehdr(elf, &header))
		image->entry = header.e_entry;
	image->segments = g_array_new(false, false, sizeof(segment));
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
			g_array_append_val(image->segments, segment);
}

struct image *image_new(struct elf_file *file, const char *path, pid_t pid)
{
	struct image *image = g_new0(struct image, 1);

	image->path = g_strdup(path);
	image->root = g_strdup_printf("/proc/%d/root", pid);
	image->id = file->id;
	image->fd = fcntl(file->fd, F_DUPFD_CLOEXEC, 0);
	read_headers(image, file->elf);
	elf_file_close(file);
	return image;
}

void image_let_go(struct image *image)
{
	if (image->fd >= 0)
		close(image->fd);
	image->fd = -1;
}

void image_free(struct image *image)
{
	if (!image)
		return;
	dwarf_cfi_end(image->eh_frame.cfi);
	elf_file_close(&image->eh_frame.file);
	dwarf_end(image->debug_frame.dwarf);
	elf_file_close(&image->debug_frame.file);
	symtab_free(image->functions);
	g_array_unref(image->segments);
	image_let_go(image);
	g_free(image->root);
	g_free(image->path);
	g_free(image);
}

/* A mapping begins at a page, so perhaps before its segment. */
uint64_t image_address(const struct image *image, uint64_t offset)
{
	for (size_t i = 0; i < image->segments->len; i++) {
		const GElf_Phdr *segment = &g_array_index(image->segments, GElf_Phdr, i);

		if (offset < segment->p_offset + segment->p_filesz)
			return segment->p_vaddr - segment->p_offset + offset;
	}
	return offset;
}

uint64_t image_entry(const struct image *image)
{
	return image->entry;
}

static int open_unchanged(const struct image *image, const char *root, struct elf_file *file)
{
	g_autofree char *path = g_strconcat(root, image->path, NULL);
	int fd = fcntl(image->fd, F_DUPFD_CLOEXEC, 0);
	int err = fd >= 0 ? elf_file_adopt(file, fd) : elf_file_open(file, path);

	if (err)
		return err == -ENOEXEC ? -ESTALE : err;
	if (file_id_matches(&image->id, &file->id))
		return 0;
	elf_file_close(file);
	return -ESTALE;
}

int image_open(const struct image *image, struct elf_file *file)
{
	if (!image->path)
		return elf_file_open_own_vdso(file);
	return open_unchanged(image, image->root, file) ? open_unchanged(image, "", file) : 0;
}

static bool open_debug_file(const struct image *image, const struct elf_file *file,
			    struct elf_file *debug)
{
	struct debug_query query = { image->root, image->path ?: "", image->id.build_id, file };

	return debug_file_open(debug, &query);
}

static bool add_debug_functions(struct image *image, const struct elf_file *file)
{
	struct elf_file debug = {};
	bool is_found = open_debug_file(image, file, &debug) &&
			elf_symbols_add(image->functions, &debug, SHT_SYMTAB);

	elf_file_close(&debug);
	return is_found;
}

static int read_functions(struct image *image)
{
	struct elf_file file = {};
	int err = image_open(image, &file);
	bool is_whole = elf_symbols_add(image->functions, &file, SHT_SYMTAB) ||
			add_debug_functions(image, &file);

	elf_symbols_add(image->functions, &file, SHT_DYNSYM);
	symtab_sort(image->functions);
	plt_add(image->functions, &file);
	elf_file_close(&file);
	if (is_whole)
		return 0;
	return err ? err : -ENODATA;
}

int image_functions(struct image *image, const struct symtab **symtab)
{
	if (!image->functions) {
		image->functions = symtab_new();
		image->functions_err = read_functions(image);
	}
	*symtab = image->functions;
	return image->functions_err;
}

static void read_eh_frame(const struct image *image, struct frames *frames)
{
	if (!image_open(image, &frames->file))
		frames->cfi = dwarf_getcfi_elf(frames->file.elf);
}

/* libdw reads and inflates all of a file's DWARF at once, so look before asking it. */
static void read_debug_frame(const struct image *image, struct frames *frames)
{
	struct elf_file file = {};

	if (!image_open(image, &file) && elf_file_debug_section(&file, "frame")) {
		frames->file = file;
	} else {
		open_debug_file(image, &file, &frames->file);
		elf_file_close(&file);
	}
	if (elf_file_debug_section(&frames->file, "frame")) {
		frames->dwarf = dwarf_begin_elf(frames->file.elf, DWARF_C_READ, NULL);
		frames->cfi = dwarf_getcfi(frames->dwarf);
	}
}

static Dwarf_Frame *find_frame(const struct image *image, struct frames *frames, uint64_t address,
			       void (*read_frames)(const struct image *, struct frames *))
{
	Dwarf_Frame *frame;

	if (!frames->is_read) {
		read_frames(image, frames);
		elf_file_detach(&frames->file);
		frames->is_read = true;
	}
	return dwarf_cfi_addrframe(frames->cfi, address, &frame) ? NULL : frame;
}

Dwarf_Frame *image_frame(struct image *image, uint64_t address)
{
	return find_frame(image, &image->eh_frame, address, read_eh_frame) ?:
		       find_frame(image, &image->debug_frame, address, read_debug_frame);
}
