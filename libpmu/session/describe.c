// SPDX-License-Identifier: MIT
/* One event, by its name. */
#include "base/error.h"
#include "event/event.h"
#include "event/model.h"
#include "session/session.h"

struct description {
	struct pmui_handle handle;
	struct pmu_event event;
	/* These own its strings. */
	struct pmui_list list;
	struct pmui_topology topology;
};

static struct pmui_pool descriptions = {
	.noun = "event",
	.ended = "freed",
	.size = sizeof(struct description),
};

static int resolve(struct description *description, const char *name, uint32_t levels)
{
	const struct pmui_list *list = &description->list;
	struct pmui_event event;
	int err = pmui_list_split(&description->list, name);

	if (err)
		return err;
	if (list->nr != 1)
		return pmui_fail(-EINVAL, "'%.200s' names %zu events; describe one at a time", name,
				 list->nr);
	if (list->items->levels)
		levels = list->items->levels;
	err = pmui_event_resolve(&event, list->items->name, levels, &description->topology);
	description->event = event.info;
	/* Some such events are known only to be of a kind that is out of reach. */
	return (err == -EOPNOTSUPP || err == -EACCES) && event.info.source ? 0 : err;
}

int pmu_event_describe(const struct pmu_event **event, const char *name,
		       const struct pmu_options *options)
{
	struct description *description;
	struct pmu_options known;
	int err;

	if (!event)
		return pmui_fail_null("place for the event");
	*event = NULL;
	err = name ? pmui_options_import(&known, options) : pmui_fail_null("event's name");
	if (err)
		return err;
	description = pmui_handle_create(&descriptions);
	if (!description)
		return pmui_fail_memory();
	pmui_topology_init(&description->topology, PMUI_SYSFS);

	if (known.model)
		err = pmui_model_pretend(&description->topology, known.model);
	if (!err)
		err = resolve(description, name, known.levels);
	if (err)
		pmu_event_free(&description->event);
	else
		*event = &description->event;
	return err;
}

int pmu_event_free(const struct pmu_event *event)
{
	struct description *description;
	int err;

	if (!event)
		return 0;
	description = (void *)((const char *)event - offsetof(struct description, event));
	err = pmui_handle_retire(&descriptions, description);
	if (err)
		return err;
	pmui_topology_release(&description->topology);
	pmui_list_release(&description->list);
	pmui_handle_recycle(&descriptions, description);
	return 0;
}
