// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <locale.h>
#include <pthread.h>
#include <strings.h>

#include "event/libpfm_library.h"

#define SONAME "libpfm.so.4"

/* Both stay loaded, because events point to their strings. */
static const struct pmui_libpfm *this_machine, *every_model;
static typeof(uselocale) *private_uselocale;

#define BIND(name) (pfm->name = dlsym(library, "pfm_" #name))

static bool start(struct pmui_libpfm *pfm, void *library)
{
	return BIND(initialize) && BIND(strerror) && BIND(get_os_event_encoding) &&
	       BIND(get_pmu_info) && BIND(get_event_info) && BIND(get_event_attr_info) &&
	       BIND(get_event_next) && pfm->initialize() == PFM_SUCCESS;
}

static void load_for_this_machine(void)
{
	static struct pmui_libpfm pfm;
	void *library = dlopen(SONAME, RTLD_NOW | RTLD_LOCAL);

	if (library && start(&pfm, library))
		this_machine = &pfm;
}

const struct pmui_libpfm *pmui_libpfm_for_this_machine(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, load_for_this_machine);
	return this_machine;
}

/*
 * libpfm4 encodes for absent models only if the environment says so when it
 * starts.  A copy in a namespace of its own has its own C library, and so its
 * own environment.  The program's is left alone, as is a libpfm4 that it uses.
 */
static void load_with_every_model(void)
{
	static char *environment[] = { "LIBPFM_ENCODE_INACTIVE=1", NULL };
	static struct pmui_libpfm pfm;
	void *library = dlmopen(LM_ID_NEWLM, SONAME, RTLD_NOW | RTLD_LOCAL);
	char ***private_environ;

	if (!library)
		return;
	private_environ = dlsym(library, "environ");
	private_uselocale = dlsym(library, "uselocale");
	if (!private_environ || !private_uselocale)
		return;
	*private_environ = environment;
	if (start(&pfm, library))
		every_model = &pfm;
}

const struct pmui_libpfm *pmui_libpfm_with_every_model(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, load_with_every_model);
	/* That C library did not start this thread, so its isdigit() has no table yet. */
	if (every_model)
		private_uselocale(LC_GLOBAL_LOCALE);
	return every_model;
}

bool pmui_libpfm_get_pmu(const struct pmui_libpfm *pfm, pfm_pmu_t id, pfm_pmu_info_t *pmu)
{
	*pmu = (pfm_pmu_info_t){ .size = sizeof(*pmu) };
	return pfm->get_pmu_info(id, pmu) == PFM_SUCCESS;
}

bool pmui_libpfm_find_core(const struct pmui_libpfm *pfm, const char *name, pfm_pmu_info_t *pmu)
{
	for (pfm_pmu_t id = PFM_PMU_NONE; id < PMUI_LIBPFM_MAX_PMUS; id++)
		if (pmui_libpfm_get_pmu(pfm, id, pmu) && pmu->type == PFM_PMU_TYPE_CORE &&
		    !strcasecmp(pmu->name, name))
			return true;
	return false;
}
