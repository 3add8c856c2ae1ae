// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backend/perfmon/device.h"
#include "base/error.h"
#include "base/file.h"

#define PRIVILEGE_FIX "run as root or 'setcap cap_perfmon=ep' the program"

static int fail_absent(void)
{
	if (pmui_file_exists("/proc", "perfmon"))
		return pmui_fail(-ENODEV, "the perfmon module is loaded, but " PERFMON_DEVICE
					  " is missing; in a container, pass the device in");
	return pmui_fail(-ENODEV, "the perfmon module is not loaded; "
				  "run 'modprobe perfmon', or use the perf_event back end");
}

static int fail_denied(int err)
{
	struct stat device;

	if (err == -EACCES && !stat(PERFMON_DEVICE, &device))
		return pmui_fail(-EACCES,
				 PERFMON_DEVICE
				 " has mode %04o and owner %u:%u, which excludes you; "
				 "join that group, or have root install perfmon's udev rule",
				 device.st_mode & ALLPERMS, device.st_uid, device.st_gid);
	return pmui_fail(-EACCES, "opening " PERFMON_DEVICE " needs a privilege that you lack; "
				  "run as root, or use the perf_event back end");
}

int pmui_perfmon_open_device(void)
{
	int fd = open(PERFMON_DEVICE, O_RDWR | O_CLOEXEC);

	if (fd >= 0)
		return fd;
	if (errno == ENOENT || errno == ENODEV || errno == ENXIO)
		return fail_absent();
	if (errno == EACCES || errno == EPERM)
		return fail_denied(-errno);
	return pmui_fail_system(-errno, "open " PERFMON_DEVICE);
}

int pmui_perfmon_check_info(const struct perfmon_info *info)
{
	if (info->abi_version != PERFMON_ABI_VERSION)
		return pmui_fail(-EPROTO,
				 "the perfmon module has ABI version %u, and this libpmu needs %d; "
				 "install both from one release, and reload the module",
				 info->abi_version, PERFMON_ABI_VERSION);
	if (*info->obstacle)
		return pmui_fail(
			-ENODEV,
			"the perfmon module cannot count: %.*s; use the perf_event back end",
			(int)sizeof(info->obstacle), info->obstacle);
	return 0;
}

int pmui_perfmon_probe(void)
{
	struct perfmon_info info = { .size = sizeof(info) };
	int fd = pmui_perfmon_open_device(), err;

	if (fd < 0)
		return fd;
	if (ioctl(fd, PERFMON_IOC_GET_INFO, &info))
		err = pmui_fail_system(-errno, "ask the perfmon module for its version");
	else
		err = pmui_perfmon_check_info(&info);
	close(fd);
	return err;
}

int pmui_perfmon_fail(int err, const struct pmui_target *target)
{
	switch (err) {
	case -ESRCH:
		return pmui_fail(err, "thread %d does not exist", target->tid);
	case -ENXIO:
		return pmui_fail(err, "CPU %d is offline", target->cpu);
	case -EPERM:
		return pmui_fail(
			-EACCES,
			"the module may not count thread %d: it counts no kernel thread, and for "
			"an ordinary user only threads that they start or trace; " PRIVILEGE_FIX
			", or use the perf_event back end",
			target->tid);
	case -EACCES:
		return pmui_fail(
			err,
			"counting whole CPUs or at kernel level needs CAP_PERFMON; " PRIVILEGE_FIX
			", or count a command at user level");
	case -EDQUOT:
		return pmui_fail(-EACCES,
				 "the module's contexts have used up your limit on locked memory; "
				 "raise it with 'ulimit -l'");
	case -EIO:
		return pmui_fail(
			-ENODEV,
			"the perfmon module has not passed its self-test; see /proc/perfmon");
	case -EBUSY:
		return pmui_fail(
			err,
			"too few free counters: another user has just taken some; " PMUI_BUSY_FIX);
	default:
		return pmui_fail_system(err, "count through the perfmon module");
	}
}

int pmui_perfmon_get_pmu(int fd, const struct pmui_target *target, struct perfmon_pmu *pmu)
{
	*pmu = (struct perfmon_pmu){
		.size = sizeof(*pmu),
		.target_kind = target->cpu < 0 ? PERFMON_TARGET_THREAD : PERFMON_TARGET_CPU,
		.target = target->cpu < 0 ? target->tid : target->cpu,
	};
	return ioctl(fd, PERFMON_IOC_GET_PMU, pmu) ? pmui_perfmon_fail(-errno, target) : 0;
}

int pmui_perfmon_load(int fd, const struct pmui_target *target, uint64_t switch_ns)
{
	struct perfmon_load load = {
		.size = sizeof(load),
		.target_kind = target->cpu < 0 ? PERFMON_TARGET_THREAD : PERFMON_TARGET_CPU,
		.target = target->cpu < 0 ? target->tid : target->cpu,
		.switch_ns = switch_ns,
	};

	if (target->flags & PMU_SESSION_INHERIT)
		load.flags |= PERFMON_LOAD_INHERIT;
	if (target->flags & PMU_SESSION_START_ON_EXEC)
		load.flags |= PERFMON_LOAD_START_ON_EXEC;
	return ioctl(fd, PERFMON_IOC_LOAD, &load) ? pmui_perfmon_fail(-errno, target) : 0;
}

/* Keeps those of @counters that @target has too. */
static int narrow_counters(int fd, const struct pmui_target *target, struct pmui_counters *counters)
{
	struct perfmon_pmu pmu;
	int err = pmui_perfmon_get_pmu(fd, target, &pmu);

	if (err)
		return err;
	counters->implemented &= pmu.implemented;
	counters->available &= pmu.available;
	return 0;
}

/* A thread gets the counters that all core types have. */
int pmui_perfmon_target_counters(const struct pmui_topology *topology, size_t type,
				 const struct pmui_target *target, struct pmui_counters *counters)
{
	int fd = pmui_perfmon_open_device(), err;

	if (fd < 0)
		return fd;
	*counters = (struct pmui_counters){ UINT64_MAX, UINT64_MAX };
	err = narrow_counters(fd, target, counters);
	close(fd);
	return err;
}

int pmui_perfmon_type_counters(const struct pmui_topology *topology, size_t type,
			       struct pmui_counters *counters)
{
	int fd = pmui_perfmon_open_device(), err = 0;

	if (fd < 0)
		return fd;
	*counters = (struct pmui_counters){ UINT64_MAX, UINT64_MAX };
	pmui_cpus_for_each(cpu, &topology->types[type].cpus)
		if (!err)
			err = narrow_counters(fd, &(struct pmui_target){ .cpu = cpu }, counters);
	close(fd);
	return err;
}
