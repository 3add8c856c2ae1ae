// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "event/libpfm_library.h"

#define SONAME "libpfm.so.4"

/* It stays loaded, because events point to its strings.  Under the shared lock. */
struct copy {
	struct pmui_libpfm pfm;
	bool was_tried;
	bool works;
	typeof(uselocale) *private_uselocale; /* if it has a C library of its own */
};

#define BIND(name) (pfm->name = dlsym(library, "pfm_" #name))

static bool start(struct pmui_libpfm *pfm, void *library)
{
	return library && BIND(initialize) && BIND(strerror) && BIND(find_event) &&
	       BIND(get_os_event_encoding) && BIND(get_pmu_info) && BIND(get_event_info) &&
	       BIND(get_event_attr_info) && BIND(get_event_next) &&
	       pfm->initialize() == PFM_SUCCESS;
}

/*
 * libpfm4 takes its settings from the environment when it starts.  A copy in a
 * namespace of its own has its own C library, and so its own environment.  The
 * program's is left alone, as is a libpfm4 that it uses.
 */
static bool load_apart(struct copy *copy, char **environment)
{
	void *library = dlmopen(LM_ID_NEWLM, SONAME, RTLD_NOW | RTLD_LOCAL);
	char ***private_environ = library ? dlsym(library, "environ") : NULL;

	copy->private_uselocale = private_environ ? dlsym(library, "uselocale") : NULL;
	if (!copy->private_uselocale)
		return false;
	*private_environ = environment;
	return start(&copy->pfm, library);
}

/* The variable's "NAME=value", or else an entry that means nothing. */
static char *entry_of(const char *name)
{
	char *value = getenv(name);

	return value ? value - strlen(name) - 1 : "=";
}

/* With the first two it prints, and with the third it calls strtok(). */
static bool would_disturb_program(void)
{
	return getenv("LIBPFM_VERBOSE") || getenv("LIBPFM_DEBUG") || getenv("LIBPFM_DISABLED_PMUS");
}

/* Our lock does not keep the program's calls out, and PAPI's shutdown frees what we point to. */
static bool is_used_by_program(void)
{
	return dlopen(SONAME, RTLD_LAZY | RTLD_NOLOAD);
}

/* A second C library takes time to load, so that is only where there is a need. */
static bool load_for_this_machine(struct copy *copy)
{
	static char *environment[4];

	environment[0] = entry_of("LIBPFM_FORCE_PMU");
	environment[1] = entry_of("LIBPFM_DISABLED_PMUS");
	environment[2] = entry_of("LIBPFM_ENCODE_INACTIVE");
	if (would_disturb_program())
		return load_apart(copy, environment);
	if (is_used_by_program() && load_apart(copy, environment))
		return true;
	copy->private_uselocale = NULL;
	return start(&copy->pfm, dlopen(SONAME, RTLD_NOW | RTLD_LOCAL));
}

static bool load_with_every_model(struct copy *copy)
{
	static char *environment[] = { "LIBPFM_ENCODE_INACTIVE=1", NULL };

	return load_apart(copy, environment);
}

static const struct pmui_libpfm *use(struct copy *copy, bool (*load)(struct copy *copy))
{
	const struct pmui_libpfm *pfm;

	pmui_shared_lock();
	if (!copy->was_tried) {
		copy->works = load(copy);
		copy->was_tried = true;
	}
	/* A program that loaded the same copy after us may have called pfm_terminate(). */
	if (copy->works && !copy->private_uselocale)
		copy->works = copy->pfm.initialize() == PFM_SUCCESS;
	pfm = copy->works ? &copy->pfm : NULL;
	pmui_shared_unlock();
	/* That C library did not start this thread, so its isdigit() has no table yet. */
	if (copy->private_uselocale)
		copy->private_uselocale(LC_GLOBAL_LOCALE);
	return pfm;
}

const struct pmui_libpfm *pmui_libpfm_for_this_machine(void)
{
	static struct copy copy;

	return use(&copy, load_for_this_machine);
}

const struct pmui_libpfm *pmui_libpfm_with_every_model(void)
{
	static struct copy copy;

	return use(&copy, load_with_every_model);
}

bool pmui_libpfm_get_pmu(const struct pmui_libpfm *pfm, pfm_pmu_t id, pfm_pmu_info_t *pmu)
{
	*pmu = (pfm_pmu_info_t){ .size = sizeof(*pmu) };
	return pmui_libpfm_call(pfm->get_pmu_info(id, pmu)) == PFM_SUCCESS;
}

bool pmui_libpfm_find_core(const struct pmui_libpfm *pfm, const char *name, pfm_pmu_info_t *pmu)
{
	for (pfm_pmu_t id = PFM_PMU_NONE; id < PMUI_LIBPFM_MAX_PMUS; id++)
		if (pmui_libpfm_get_pmu(pfm, id, pmu) && pmu->type == PFM_PMU_TYPE_CORE &&
		    !strcasecmp(pmu->name, name))
			return true;
	return false;
}
