// SPDX-License-Identifier: MIT
#include "base/compare.h"
#include "record/instances/objects.h"

/* How many parts before an address are asked whether their object reaches it. */
#define LOOK_BACK 16

/* An object, or one of its bases. */
struct part {
	uint64_t address;
	GQuark class;
};

struct objects {
	GTree *parts;	     /* to their objects */
	GHashTable *numbers; /* from a class's name to its latest, as uint64_t */
};

static int compare_parts(const void *one, const void *other, void *unused)
{
	const struct part *a = one, *b = other;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return COMPARE(a->class, b->class);
}

struct object *object_hold(struct object *object)
{
	return g_rc_box_acquire(object);
}

static void clear_object(void *data)
{
	struct object *object = data;

	g_slist_free(object->parts);
	g_free(object->name);
}

void object_release(struct object *object)
{
	g_rc_box_release_full(object, clear_object);
}

struct objects *objects_new(void)
{
	struct objects *objects = g_new(struct objects, 1);

	objects->parts = g_tree_new_full(compare_parts, NULL, g_free,
					 (GDestroyNotify)object_release);
	objects->numbers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return objects;
}

void objects_free(struct objects *objects)
{
	g_tree_destroy(objects->parts);
	g_hash_table_unref(objects->numbers);
	g_free(objects);
}

void objects_retire(struct objects *objects, struct object *object)
{
	g_autoptr(GSList) parts = g_steal_pointer(&object->parts);

	for (const GSList *link = parts; link; link = link->next)
		g_tree_remove(objects->parts, link->data);
}

static GTreeNode *first_from(const struct objects *objects, uint64_t address)
{
	return g_tree_lower_bound(objects->parts, &(struct part){ .address = address });
}

static uint64_t address_of(GTreeNode *node)
{
	return ((const struct part *)g_tree_node_key(node))->address;
}

void objects_retire_range(struct objects *objects, uint64_t address, uint64_t size)
{
	GTreeNode *node;

	while ((node = first_from(objects, address)) && address_of(node) - address < size)
		objects_retire(objects, g_tree_node_value(node));
}

bool objects_is_first_member(const struct objects *objects, const struct object *object)
{
	for (GTreeNode *node = first_from(objects, object->address);
	     node && address_of(node) == object->address; node = g_tree_node_next(node)) {
		const struct object *other = g_tree_node_value(node);

		if (other->class->size > object->class->size ||
		    (other->class->size == object->class->size &&
		     class_holds(other->class, 0, object->class)))
			return true;
	}
	return false;
}

static void add_part(struct objects *objects, struct object *object, struct part part)
{
	struct object *former = g_tree_lookup(objects->parts, &part);

	if (former == object)
		return;
	if (former)
		objects_retire(objects, former);
	object->parts = g_slist_prepend(object->parts, g_memdup2(&part, sizeof(part)));
	g_tree_insert(objects->parts, object->parts->data, object_hold(object));
}

static uint64_t next_number(struct objects *objects, GQuark class)
{
	uint64_t *number = g_hash_table_lookup(objects->numbers, GUINT_TO_POINTER(class));

	if (!number) {
		number = g_new0(uint64_t, 1);
		g_hash_table_insert(objects->numbers, GUINT_TO_POINTER(class), number);
	}
	return ++*number;
}

struct object *objects_add(struct objects *objects, uint64_t address, const struct class *class)
{
	struct object *object = g_rc_box_new0(struct object);

	object->class = class;
	object->address = address;
	object->number = next_number(objects, class->name);
	for (guint i = 0; i < class->ancestors->len; i++) {
		const struct ancestor *base = &g_array_index(class->ancestors, struct ancestor, i);

		if (!base->is_virtual)
			add_part(objects, object,
				 (struct part){ address + base->offset, base->name });
	}
	object_release(object);
	return object;
}

/* The objects that have a part in the range, or shortly before it.  Some come twice. */
static GPtrArray *objects_near(const struct objects *objects, uint64_t address, uint64_t size)
{
	GPtrArray *near = g_ptr_array_new_with_free_func((GDestroyNotify)object_release);
	GTreeNode *first = first_from(objects, address), *node;

	for (node = first; node && address_of(node) - address < size; node = g_tree_node_next(node))
		g_ptr_array_add(near, object_hold(g_tree_node_value(node)));
	node = first ? g_tree_node_previous(first) : g_tree_node_last(objects->parts);
	for (int i = 0; node && i < LOOK_BACK; i++, node = g_tree_node_previous(node))
		g_ptr_array_add(near, object_hold(g_tree_node_value(node)));
	return near;
}

/* Only a vtable says where such a base is, but it can be told from a member. */
static struct object *find_by_virtual_base(struct objects *objects, uint64_t address,
					   const struct class *class)
{
	g_autoptr(GPtrArray) near = objects_near(objects, address, 1);

	for (guint i = 0; i < near->len; i++) {
		struct object *object = near->pdata[i];
		uint64_t offset = address - object->address;

		if (offset < object->class->size &&
		    class_has_virtual_base(object->class, class->name) &&
		    !class_holds(object->class, offset, class)) {
			add_part(objects, object, (struct part){ address, class->name });
			return object;
		}
	}
	return NULL;
}

struct object *objects_find(struct objects *objects, uint64_t address, const struct class *class)
{
	return g_tree_lookup(objects->parts, &(struct part){ address, class->name }) ?:
		       find_by_virtual_base(objects, address, class);
}

static bool is_in_the_way(const struct object *object, uint64_t address, const struct class *class,
			  bool is_newborn)
{
	uint64_t into_object = address - object->address, into_new = object->address - address;

	if (object->nr_constructors || object->nr_destructors)
		return false;
	/* An empty class takes no room. */
	if (!class->data_size || !object->class->data_size)
		return is_newborn && into_new < class->data_size;
	if (into_object < object->class->data_size &&
	    class_holds(object->class, into_object, class))
		return false;
	if (into_new < class->data_size)
		return is_newborn || !class_holds(class, into_new, object->class);
	return into_object < object->class->data_size;
}

void objects_make_way(struct objects *objects, uint64_t address, const struct class *class,
		      bool is_newborn)
{
	g_autoptr(GPtrArray) near = objects_near(objects, address, class->data_size);

	for (guint i = 0; i < near->len; i++) {
		if (is_in_the_way(near->pdata[i], address, class, is_newborn))
			objects_retire(objects, near->pdata[i]);
	}
}
