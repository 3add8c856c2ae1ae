// SPDX-License-Identifier: MIT
/*
 * While an object is built or destroyed, its vtable is that of one base after another, so
 * it keeps the class of its outermost constructor or destructor.  Those are often inlined,
 * though.  Then only their calls for the bases are seen, or none at all.
 */
#include "record/instances/identify.h"

static bool is_in_flux(const struct object *object)
{
	return object->nr_constructors || object->nr_destructors;
}

static bool is_destroyed_already(const struct object *object, const struct instance_probe *probe)
{
	return object->destroyed_base &&
	       (probe->role != PROBE_DESTRUCTOR || probe->class->name == object->destroyed_base ||
		probe->class->name == object->class->name);
}

/* Whether the @object at that address is still the one that the call runs on. */
static bool is_same(const struct object *object, const struct instance_probe *probe,
		    const struct sighting *dynamic)
{
	if (probe->role == PROBE_CONSTRUCTOR)
		return object->nr_constructors;
	if (is_in_flux(object))
		return true;
	if (is_destroyed_already(object, probe))
		return false;
	return !dynamic->probe || probe->role == PROBE_DESTRUCTOR ||
	       dynamic->probe->class->name == object->class->name;
}

static struct object *find_or_add(struct objects *objects, const struct sighting *function,
				  const struct sighting *dynamic)
{
	const struct sighting *whole = dynamic->probe ? dynamic : function;
	const struct class *class = whole->probe->class;
	struct object *object = objects_find(objects, whole->address, class);
	enum probe_role role = function->probe->role;

	if (object && is_same(object, function->probe, dynamic))
		return object;
	if (role != PROBE_FUNCTION)
		objects_make_way(objects, whole->address, class, role == PROBE_CONSTRUCTOR);
	return objects_add(objects, whole->address, class);
}

/* Whose members are sure to be alive. */
static const struct sighting *find_label(const struct object *object,
					 const struct sighting *function,
					 const struct sighting *dynamic)
{
	const struct instance_probe *probe = function->probe;

	if (object->nr_destructors)
		return NULL;
	if (dynamic->probe && dynamic->probe->label &&
	    (probe->role != PROBE_DESTRUCTOR || probe->class->name == dynamic->probe->class->name))
		return dynamic;
	return probe->label ? function : NULL;
}

static void update_name(struct object *object, const struct sighting *sighting)
{
	struct scalar scalar;
	const char *name = label_read(sighting->probe->label, sighting->fetched, &scalar);

	/* A base may lack the member that has named the whole. */
	if (!*name && sighting->probe->class->name != object->class->name)
		return;
	if (!strcmp(name, object->name ?: ""))
		return;
	g_free(object->name);
	object->name = g_strdup(name);
	object->record_id = 0;
}

struct object *identify_call(struct objects *objects, const struct sighting *function,
			     const struct sighting *dynamic)
{
	struct object *object = find_or_add(objects, function, dynamic);
	const struct sighting *labelled = find_label(object, function, dynamic);

	if (labelled)
		update_name(object, labelled);
	object->nr_constructors += function->probe->role == PROBE_CONSTRUCTOR;
	object->nr_destructors += function->probe->role == PROBE_DESTRUCTOR;
	return object;
}

void identify_return(struct objects *objects, struct object *object,
		     const struct instance_probe *probe, bool is_unwound)
{
	if (probe->role == PROBE_CONSTRUCTOR && !--object->nr_constructors && is_unwound)
		objects_retire(objects, object);
	if (probe->role != PROBE_DESTRUCTOR || --object->nr_destructors)
		return;
	if (probe->class->name == object->class->name)
		objects_retire(objects, object);
	else
		object->destroyed_base = probe->class->name;
}
