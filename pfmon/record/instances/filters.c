// SPDX-License-Identifier: MIT
#include <dwarf.h>
#include <string.h>

#include "record/instances/filters.h"
#include "record/instances/path.h"
#include "select/filter.h"

enum operand_kind {
	OPERAND_ABSENT,
	OPERAND_ARGUMENT,
	OPERAND_MEMBER,
	OPERAND_ENUMERATOR,
};

struct operand {
	enum operand_kind kind;
	struct value value;
	int64_t constant;
};

/* One for each name of each filter. */
struct operands {
	size_t nr;
	struct operand of[];
};

struct rule {
	struct call_filter filter;
	size_t first, nr;    /* its operands */
	GHashTable *classes; /* to whether it is for them */
	bool has_applied;

	/* By name */
	bool *was_present;
	struct scalar *scalars;
	struct expr_value *values;
};

struct filters {
	size_t nr_operands;
	size_t nr_rules;
	struct rule rules[];
};

#define for_each_rule(rule, filters)                                                             \
	for (__auto_type rule = (filters)->rules; rule < (filters)->rules + (filters)->nr_rules; \
	     rule++)

static int add_rule(struct filters *filters, const char *text)
{
	struct rule *rule = &filters->rules[filters->nr_rules];
	int err = call_filter_parse(&rule->filter, text);

	if (err)
		return err;
	rule->first = filters->nr_operands;
	rule->nr = expr_nr_names(rule->filter.expr);
	rule->classes = g_hash_table_new(NULL, NULL);
	rule->was_present = g_new0(bool, rule->nr);
	rule->scalars = g_new(struct scalar, rule->nr);
	rule->values = g_new(struct expr_value, rule->nr);
	filters->nr_operands += rule->nr;
	filters->nr_rules++;
	return 0;
}

int filters_new(struct filters **filters, const char *const *texts)
{
	int err = 0;

	*filters =
		g_malloc0(sizeof(**filters) + g_strv_length((char **)texts) * sizeof(struct rule));
	while (*texts && !err)
		err = add_rule(*filters, *texts++);
	if (err)
		g_clear_pointer(filters, filters_free);
	return err;
}

void filters_free(struct filters *filters)
{
	for_each_rule(rule, filters) {
		call_filter_clear(&rule->filter);
		g_hash_table_unref(rule->classes);
		g_free(rule->was_present);
		g_free(rule->scalars);
		g_free(rule->values);
	}
	g_free(filters);
}

static bool names_an_ancestor(const struct call_filter *filter, const struct class *class)
{
	for (guint i = 0; i < class->ancestors->len; i++) {
		GQuark name = g_array_index(class->ancestors, struct ancestor, i).name;

		if (call_filter_is_for(filter, g_quark_to_string(name)))
			return true;
	}
	return false;
}

static bool is_for(const struct rule *rule, const struct class *class)
{
	void *answer;

	if (!g_hash_table_lookup_extended(rule->classes, class, NULL, &answer)) {
		answer = GINT_TO_POINTER(class ? names_an_ancestor(&rule->filter, class) :
						 call_filter_is_for(&rule->filter, NULL));
		g_hash_table_insert(rule->classes, (void *)class, answer);
	}
	return answer;
}

/* Where names are looked up.  There may be no signature, or no class. */
struct context {
	const struct signature *signature;
	const struct class *class;
	int object;
	struct fetch_list *list;
};

static const struct parameter *find_parameter(const struct signature *signature, const char *name)
{
	for (size_t i = 0; signature && i < signature->nr_parameters; i++) {
		if (!strcmp(signature->parameters[i].name, name))
			return &signature->parameters[i];
	}
	return NULL;
}

/* As in the source, an argument hides a member. */
static enum operand_kind bind_value(struct value *value, const char *const *names,
				    const struct context *context)
{
	bool is_of_this = !strcmp(names[0], "this") && names[1];
	const struct parameter *parameter = find_parameter(context->signature, names[0]);

	if (parameter && !is_of_this)
		return path_from_parameter(value, parameter, names + 1, context->list) ?
			       OPERAND_ARGUMENT :
			       OPERAND_ABSENT;
	if (!context->class || !context->class->type)
		return OPERAND_ABSENT;
	return path_from_object(value, context->class->type, context->object, names + is_of_this,
				context->list) ?
		       OPERAND_MEMBER :
		       OPERAND_ABSENT;
}

static bool find_enumerator(const struct type *type, const char *name, int64_t *constant)
{
	Dwarf_Die die = type->die, child;
	Dwarf_Attribute attribute;
	Dwarf_Word word;

	if (type->kind != TYPE_ENUM || dwarf_child(&die, &child))
		return false;
	do {
		if (g_strcmp0(dwarf_diename(&child), name) == 0 &&
		    !dwarf_formudata(dwarf_attr(&child, DW_AT_const_value, &attribute), &word)) {
			*constant = word;
			return true;
		}
	} while (!dwarf_siblingof(&child, &child));
	return false;
}

/* In "kind == Kind::RED", the one name's type says what the other means. */
static void bind_enumerator(const struct rule *rule, struct operand *operands, size_t index)
{
	char **parts = expr_name(rule->filter.expr, index)->parts;
	const char *colon = strrchr(parts[0], ':');

	for (size_t i = 0; !parts[1] && i < rule->nr; i++) {
		if ((operands[i].kind == OPERAND_ARGUMENT || operands[i].kind == OPERAND_MEMBER) &&
		    find_enumerator(operands[i].value.type, colon ? colon + 1 : parts[0],
				    &operands[index].constant))
			operands[index].kind = OPERAND_ENUMERATOR;
	}
}

static void bind_rule(const struct rule *rule, struct operand *operands,
		      const struct context *context)
{
	for (size_t i = 0; i < rule->nr; i++) {
		char **parts = expr_name(rule->filter.expr, i)->parts;

		operands[i].kind = bind_value(&operands[i].value, (const char **)parts, context);
	}
	for (size_t i = 0; i < rule->nr; i++) {
		if (operands[i].kind == OPERAND_ABSENT)
			bind_enumerator(rule, operands, i);
	}
}

static struct operands *bind_rules(const struct filters *filters, const struct context *context)
{
	struct operands *operands =
		g_malloc0(sizeof(*operands) + filters->nr_operands * sizeof(struct operand));
	/* A method of any class may turn out to run on one that a rule is for. */
	bool may_be_base = context->signature && context->signature->has_this;

	operands->nr = filters->nr_operands;
	for_each_rule(rule, filters) {
		if (may_be_base || is_for(rule, context->class))
			bind_rule(rule, &operands->of[rule->first], context);
	}
	return operands;
}

struct operands *filters_bind_function(const struct filters *filters,
				       const struct signature *signature, const struct class *class,
				       int object, struct fetch_list *list)
{
	return bind_rules(filters, &(struct context){ signature, class, object, list });
}

struct operands *filters_bind_class(const struct filters *filters, const struct class *class,
				    int object, struct fetch_list *list)
{
	return bind_rules(filters, &(struct context){ NULL, class, object, list });
}

static struct expr_value integer_value(const struct type *type, const struct scalar *scalar)
{
	if (type->kind == TYPE_POINTER && type->target->kind == TYPE_CHAR && !scalar->integer)
		return (struct expr_value){ .type = EXPR_STRING };
	return (struct expr_value){
		.type = scalar->kind == SCALAR_SIGNED ? EXPR_SIGNED : EXPR_UNSIGNED,
		.u = scalar->integer,
		.text = type->kind == TYPE_ENUM ? type_enumerator(type, scalar->integer) : NULL,
	};
}

/* A string stays in @scalar. */
static struct expr_value read_operand(const struct operand *operand, const struct fetched *fetched,
				      struct scalar *scalar)
{
	const struct type *type = operand->value.type;

	if (operand->kind == OPERAND_ENUMERATOR)
		return (struct expr_value){ .type = EXPR_SIGNED, .i = operand->constant };
	value_read(&operand->value, fetched, scalar);
	switch (scalar->kind) {
	case SCALAR_SIGNED:
	case SCALAR_UNSIGNED:
		return integer_value(type, scalar);
	case SCALAR_REAL:
		return (struct expr_value){
			.type = type->size == sizeof(float) ? EXPR_FLOAT : EXPR_DOUBLE,
			.real = scalar->real,
		};
	case SCALAR_STRING:
		return (struct expr_value){ .type = EXPR_STRING, .text = scalar->text };
	default:
		return (struct expr_value){ .type = EXPR_UNKNOWN };
	}
}

static enum operand_kind kind_in(const struct filter_scope *scope, size_t index)
{
	return scope->operands ? scope->operands->of[index].kind : OPERAND_ABSENT;
}

static const struct filter_scope *scope_of(const struct filter_call *call, size_t index)
{
	enum operand_kind in_function = kind_in(&call->function, index);

	if (in_function != OPERAND_ARGUMENT && kind_in(&call->dynamic, index) != OPERAND_ABSENT)
		return &call->dynamic;
	return in_function == OPERAND_ABSENT ? NULL : &call->function;
}

static bool holds(struct rule *rule, const struct filter_call *call)
{
	for (size_t i = 0; i < rule->nr; i++) {
		const struct filter_scope *scope = scope_of(call, rule->first + i);
		const struct operand *operand;

		rule->values[i] = (struct expr_value){ .type = EXPR_UNKNOWN };
		if (!scope)
			continue;
		rule->was_present[i] = true;
		operand = &scope->operands->of[rule->first + i];
		if (operand->kind != OPERAND_MEMBER || call->has_members)
			rule->values[i] = read_operand(operand, scope->fetched, &rule->scalars[i]);
	}
	return expr_holds(rule->filter.expr, rule->values);
}

bool filters_match(struct filters *filters, const struct filter_call *call)
{
	bool matches = false;

	/* Every rule is tried, so that each learns which of its names exist. */
	for_each_rule(rule, filters) {
		if (!is_for(rule, call->class) && !is_for(rule, call->function.class))
			continue;
		rule->has_applied = true;
		matches |= holds(rule, call);
	}
	return matches;
}

static void report_absent_names(const struct rule *rule)
{
	for (size_t i = 0; i < rule->nr; i++) {
		const struct expr_name *name = expr_name(rule->filter.expr, i);
		g_autofree char *reason = NULL;

		if (rule->was_present[i])
			continue;
		reason = g_strdup_printf("no call on this class had an argument or a member '%s': "
					 "check the spelling; a trace with -v names the arguments",
					 name->text);
		call_filter_complain(&rule->filter, name->column, reason);
	}
}

void filters_report_misses(const struct filters *filters)
{
	for_each_rule(rule, filters) {
		if (rule->has_applied)
			report_absent_names(rule);
		else
			call_filter_complain(
				&rule->filter, 1,
				"no traced call ran on this class: a trace without filters "
				"names the classes, if the program was compiled with -g");
	}
}
