// SPDX-License-Identifier: MIT
#include <fnmatch.h>
#include <glib.h>
#include <string.h>

#include "record/calls/hazards.h"

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

static const char *const no_functions[] = {
	"_start",
	"_init",
	"_fini",
	"__wrap_main",
	"call_weak_fn",
	"frame_dummy",
	"register_tm_clones",
	"deregister_tm_clones",
	"__do_global_dtors_aux",
	"_dl_relocate_static_pie",
	"__libc_csu_*",
	"__gmon_start__",
	"__cyg_profile_func_*",
	"__x86_*_thunk*",
	"__llvm_retpoline_*",
	"__aarch64_*",
	"OUTLINED_FUNCTION_*",
	"__*_veneer",
	NULL,
};

/* Leading underscores do not count. */
static const struct {
	const char *reason;
	const char *const *names;
} hazards[] = {
	{ "it returns twice, or on another stack",
	  NAMES("setjmp", "sigsetjmp", "sigjmp_save", "vfork", "libc_vfork", "clone", "clone3",
		"getcontext", "setcontext", "swapcontext", "start_context", "startcontext",
		"push___start_context", "*_fcontext", "morestack*") },
	{ "it acts on behalf of its caller, which it knows by the return address",
	  NAMES("dlopen", "dlmopen", "dlsym", "dlvsym", "dl_iterate_phdr", "mcount", "fentry__",
		"dl_mcount_wrapper*", "backtrace") },
	{ "it is part of the unwinder",
	  NAMES("Unwind_*", "uw_*", "longjmp", "longjmp_chk", "longjmp_cancel", "libunwind_*",
		"unw_getcontext", "dl_find_object") },
	{ "it is entered by the kernel", NAMES("restore_rt") },
};

/* A program that has a function of such a name means something else by it. */
static const char *const common_words[] = { "clone", "backtrace", NULL };

static bool is_among(const char *name, const char *const *patterns)
{
	while (*patterns && fnmatch(*patterns, name, 0))
		patterns++;
	return *patterns;
}

bool hazard_is_part(const char *symbol)
{
	return g_str_has_suffix(symbol, ".cold") || strstr(symbol, ".cold.");
}

bool hazard_is_no_function(const char *symbol)
{
	return hazard_is_part(symbol) || is_among(symbol, no_functions);
}

const char *hazard_of_function(const char *symbol, bool is_in_program)
{
	const char *name = symbol + strspn(symbol, "_");

	if (is_in_program && is_among(symbol, common_words))
		return NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(hazards); i++)
		if (is_among(name, hazards[i].names))
			return hazards[i].reason;
	return NULL;
}

static bool is_c_library(const char *path)
{
	return is_among(path, NAMES("*/libc.so.*", "*/libc-2.*.so", "*/libpthread[.-]*"));
}

bool hazard_is_system(const char *path)
{
	return is_c_library(path) || is_among(path, NAMES("*/libgcc_s.so*", "*/libpfm.so*"));
}

const char *hazard_of_trap(const char *path)
{
	if (is_c_library(path))
		return "the C library runs with signals blocked, where a trap would be fatal";
	return NULL;
}
