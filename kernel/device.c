// SPDX-License-Identifier: GPL-2.0
/* /dev/perfmon: each open file is a context. */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/module.h>

#include "context.h"
#include "device.h"
#include "ioctl.h"
#include "page.h"

static struct perfmon_rings *find_rings(const struct perfmon_context *context)
{
	/* Pairs with the release in perfmon_context_sample(). */
	const struct perfmon_sampler *sampler = smp_load_acquire(&context->sampler);

	return sampler ? sampler->rings : NULL;
}

static __poll_t perfmon_poll(struct file *file, poll_table *table)
{
	struct perfmon_rings *rings = find_rings(file->private_data);

	return rings ? perfmon_rings_poll(rings, file, table) : EPOLLERR;
}

static int perfmon_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct perfmon_rings *rings = find_rings(file->private_data);

	if (vma->vm_pgoff == PERFMON_MMAP_RINGS >> PAGE_SHIFT)
		return rings ? perfmon_rings_map(rings, vma) : -ENODATA;
	if (vma->vm_pgoff == PERFMON_MMAP_PAGE >> PAGE_SHIFT)
		return perfmon_page_map(file->private_data, vma);

	return -EINVAL;
}

static int perfmon_open(struct inode *inode, struct file *file)
{
	file->private_data = perfmon_context_create();
	return file->private_data ? nonseekable_open(inode, file) : -ENOMEM;
}

static int perfmon_release(struct inode *inode, struct file *file)
{
	perfmon_page_free(file->private_data);
	perfmon_context_destroy(file->private_data);
	perfmon_pages_refresh_own();
	return 0;
}

/* No notifier outlives its context, so the files' references are all that the module needs. */
static const struct file_operations perfmon_fops = {
	.owner = THIS_MODULE,
	.open = perfmon_open,
	.release = perfmon_release,
	.poll = perfmon_poll,
	.mmap = perfmon_mmap,
	.unlocked_ioctl = perfmon_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

static struct miscdevice perfmon_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "perfmon",
	.fops = &perfmon_fops,
	.mode = 0600,
};

int perfmon_device_init(void)
{
	return misc_register(&perfmon_device);
}

void perfmon_device_exit(void)
{
	misc_deregister(&perfmon_device);
}
