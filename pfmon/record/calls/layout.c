// SPDX-License-Identifier: MIT
#include "record/calls/hazards.h"
#include "record/calls/layout.h"
#include "record/instances/probe.h"

struct layout {
	GByteArray *bytes;
	struct patcher *patcher;
	uint64_t bias;
	bool is_system;
	uint64_t base; /* of the plan, as an address in the module */
	uint32_t hook; /* where the latest copy of the hook's address is */
};

static struct plan *plan_of(const struct layout *layout)
{
	return (struct plan *)layout->bytes->data;
}

/* Returns where it has gone. */
static uint32_t append(struct layout *layout, const void *bytes, size_t size)
{
	g_byte_array_append(layout->bytes, bytes, size);
	return layout->bytes->len - size;
}

/* Until @ahead more bytes would end at a multiple of 16. */
static void align(struct layout *layout, size_t ahead)
{
	static const uint8_t zeroes[16];

	append(layout, zeroes, -(layout->bytes->len + ahead) % sizeof(zeroes));
}

#ifdef __aarch64__
static const uint32_t skip_function[] = { 0x14000001 + sizeof(struct plan_function) / 4 }; /* b */

static void append_lead_in(struct layout *layout)
{
	uint32_t to_hook = layout->hook - (layout->bytes->len + 4);
	const uint32_t code[] = {
		0xa9bf7bf0,				   /* stp x16, x30, [sp, #-16]! */
		0x58000010 | (to_hook / 4 & 0x7ffff) << 5, /* ldr x16, hook */
		0xd63f0200,				   /* blr x16 */
		0xa8c17bf0,				   /* ldp x16, x30, [sp], #16 */
	};

	append(layout, code, sizeof(code));
}
#else
static const uint8_t skip_function[] = { 0xeb, sizeof(struct plan_function) }; /* jmp */

static void append_lead_in(struct layout *layout)
{
	int32_t to_hook = (int32_t)(layout->hook - layout->bytes->len - PLAN_LEAD_IN_SIZE);

	append(layout, "\xff\x15", 2); /* call *hook(%rip) */
	append(layout, &to_hook, sizeof(to_hook));
}
#endif

/* arm64 loads a literal from no farther than 1 MiB. */
static void keep_hook_in_reach(struct layout *layout)
{
	uint64_t hook = plan_of(layout)->hook;

	if (layout->bytes->len - layout->hook < 1 << 19)
		return;
	align(layout, 0);
	layout->hook = append(layout, &hook, sizeof(hook));
}

static uint32_t append_fetches(struct layout *layout, const struct traced_function *function)
{
	uint32_t start;

	align(layout, 0);
	start = append(layout, function->at_entry.fetches,
		       function->at_entry.nr * sizeof(struct fetch));
	append(layout, function->at_return.fetches, function->at_return.nr * sizeof(struct fetch));
	return start;
}

/* The hook finds the function just before its caller, so a prelude has to jump over that. */
static uint32_t append_prelude(struct layout *layout, const struct chosen *chosen)
{
	g_autoptr(GByteArray) prelude = g_byte_array_new();

	if (chosen->has_site)
		patch_append_prelude(layout->patcher, &chosen->site, prelude);
	if (prelude->len)
		g_byte_array_append(prelude, (const void *)skip_function, sizeof(skip_function));
	align(layout, prelude->len);
	return append(layout, prelude->data, prelude->len) +
	       (prelude->len ? 0 : sizeof(struct plan_function));
}

static enum plan_engine engine_of(const struct chosen *chosen)
{
	if (!chosen->has_site)
		return PLAN_INSTRUMENTED;
	return chosen->site.method == PATCH_TRAP ? PLAN_TRAPPED : PLAN_PATCHED;
}

static int append_stub(struct layout *layout, const struct chosen *chosen, struct plan_site *site)
{
	int size = patch_entry(layout->patcher, &chosen->site, layout->base + site->stub,
			       site->bytes);

	if (size < 0)
		return size;
	site->size = size;
	site->offset = chosen->site.address - chosen->site.function;
	site->is_trap = chosen->site.method == PATCH_TRAP;
	append_lead_in(layout);
	return patch_append_resume(layout->patcher, &chosen->site, layout->base, layout->bytes);
}

static int append_function(struct layout *layout, const struct chosen *chosen)
{
	const struct traced_function *traced = chosen->function;
	struct plan_site site = { .address = traced->symbol->address + layout->bias };
	struct plan_function function = {
		.id = traced->id,
		.nr_entry_fetches = traced->at_entry.nr,
		.nr_return_fetches = traced->at_return.nr,
		.engine = engine_of(chosen),
		.is_system = layout->is_system,
		.instance = traced->probe ? traced->probe->kind : INSTANCE_NONE,
	};
	uint32_t fetches = append_fetches(layout, traced);
	int err;

	keep_hook_in_reach(layout);
	site.stub = append_prelude(layout, chosen);
	site.function = layout->bytes->len;
	function.fetches = (int32_t)(fetches - site.function);
	append(layout, &function, sizeof(function));
	err = chosen->has_site ? append_stub(layout, chosen, &site) : 0;
	plan_of(layout)->sites[plan_of(layout)->nr_sites++] = site;
	return err;
}

static void append_vtables(struct layout *layout, GBytes *vtables)
{
	uint32_t start;

	align(layout, 0);
	start = append(layout, g_bytes_get_data(vtables, NULL), g_bytes_get_size(vtables));
	((struct vtable_table *)(layout->bytes->data + start))->bias = layout->bias;
	plan_of(layout)->classes = start;
}

GByteArray *layout_plan(const struct traced_module *module, const struct plan_request *request)
{
	const struct module_choice *choice = module->choice;
	size_t nr = choice ? choice->chosen->len : 0;
	size_t size = sizeof(struct plan) + nr * sizeof(struct plan_site);
	struct layout layout = { g_byte_array_new(), choice ? choice->patcher : NULL, request->bias,
				 hazard_is_system(module->binary->path),
				 .base = request->room - request->bias };
	int err = 0;

	memset(g_byte_array_set_size(layout.bytes, size)->data, 0, size);
	plan_of(&layout)->hook = request->hook;
	for (size_t i = 0; !err && i < nr; i++)
		err = append_function(&layout, &g_array_index(choice->chosen, struct chosen, i));
	if (module->vtables)
		append_vtables(&layout, module->vtables);
	if (err)
		g_clear_pointer(&layout.bytes, g_byte_array_unref);
	return layout.bytes;
}
