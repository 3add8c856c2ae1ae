// SPDX-License-Identifier: GPL-2.0
/*
 * For tests only: each byte written to /dev/sw_incr is one software increment,
 * at kernel level.  It is the one event that an emulator counts exactly while
 * several CPUs are busy, and user mode cannot keep access to its register.
 */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <asm/sysreg.h>

#include "sw_incr.h"

static void increment(size_t count)
{
	while (count--)
		write_sysreg(GENMASK(30, 0), pmswinc_el0);
	isb();
}

static ssize_t sw_incr_write(struct file *file, const char __user *data, size_t size, loff_t *pos)
{
	increment(size);
	return size;
}

static long increment_and_yield(unsigned long count)
{
	while (count--) {
		increment(1);
		yield();
	}
	return 0;
}

static long sw_incr_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	long result = 0;

	if (command == SW_INCR_YIELD)
		return increment_and_yield(arg);

	local_irq_disable();
	switch (command) {
	case SW_INCR_LEAP:
		write_sysreg(read_sysreg(pmevcntr0_el0) + arg, pmevcntr0_el0);
		break;
	case SW_INCR_HOLD:
		write_sysreg(BIT(0), pmintenclr_el1);
		break;
	case SW_INCR_RELEASE:
		result = read_sysreg(pmovsset_el0) & BIT(0);
		write_sysreg(BIT(0), pmintenset_el1);
		break;
	default:
		result = -ENOTTY;
	}
	isb();
	local_irq_enable();

	return result;
}

static const struct file_operations sw_incr_fops = {
	.owner = THIS_MODULE,
	.write = sw_incr_write,
	.unlocked_ioctl = sw_incr_ioctl,
};

static struct miscdevice sw_incr_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "sw_incr",
	.fops = &sw_incr_fops,
	.mode = 0222,
};
module_misc_device(sw_incr_device);

MODULE_DESCRIPTION("Software increments for perfmon's tests");
MODULE_LICENSE("GPL");
