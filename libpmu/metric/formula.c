// SPDX-License-Identifier: MIT
/* Arithmetic on counts, as a tree. */
#include <math.h>
#include <stdlib.h>

#include "metric/formula.h"
#include "metric/operand.h"

enum kind {
	NUMBER,
	INPUT,
	ADD = '+',
	SUBTRACT = '-',
	MULTIPLY = '*',
	DIVIDE = '/'
};

struct pmui_formula {
	enum kind kind;
	double number;
	size_t input;
	struct pmui_formula *left, *right;
};

struct parser {
	struct pmui_line *line;
	struct pmui_metric *metric;
	unsigned int nesting;
};

/* Each of these hangs what it makes on *@tree at once, so a failure leaves nothing loose. */
typedef int parse_fn(struct parser *parser, struct pmui_formula **tree);

static parse_fn parse_sum;

/* What was at *@tree becomes the new node's left operand. */
static int add_node(struct pmui_formula **tree, struct pmui_formula value)
{
	struct pmui_formula *node = malloc(sizeof(*node));

	if (!node)
		return pmui_fail_memory();
	*node = value;
	node->left = *tree;
	*tree = node;
	return 0;
}

static int parse_number(struct parser *parser, struct pmui_formula **tree)
{
	struct pmui_formula node = { .kind = NUMBER };
	int err = pmui_operand_read_number(parser->line, &node.number);

	return err ? err : add_node(tree, node);
}

static size_t find_input(const struct pmui_metric *metric, const char *name, size_t len)
{
	for (size_t i = 0; i < metric->nr_inputs; i++)
		if (!strncasecmp(metric->inputs[i], name, len) && !metric->inputs[i][len])
			return i;
	return metric->nr_inputs;
}

static int add_input(struct parser *parser, const char *name, size_t len)
{
	struct pmui_metric *metric = parser->metric;

	if (metric->nr_inputs == PMUI_MAX_METRIC_INPUTS)
		return pmui_line_fail(parser->line, "a metric has at most %d events",
				      PMUI_MAX_METRIC_INPUTS);
	metric->inputs[metric->nr_inputs] = strndup(name, len);
	return metric->inputs[metric->nr_inputs++] ? 0 : pmui_fail_memory();
}

static int parse_event(struct parser *parser, struct pmui_formula **tree)
{
	struct pmui_formula node = { .kind = INPUT };
	const char *name;
	size_t len;
	int err = pmui_operand_read_event(parser->line, &name, &len);

	if (err)
		return err;
	node.input = find_input(parser->metric, name, len);
	if (node.input == parser->metric->nr_inputs)
		err = add_input(parser, name, len);
	return err ? err : add_node(tree, node);
}

static int parse_parentheses(struct parser *parser, struct pmui_formula **tree)
{
	int err;

	if (++parser->nesting > PMUI_MAX_NESTING)
		return pmui_line_fail(parser->line, "parentheses nest at most %d deep",
				      PMUI_MAX_NESTING);
	parser->line->at++;
	err = parse_sum(parser, tree);
	parser->nesting--;
	if (!err && !pmui_line_accept(parser->line, ')'))
		return pmui_line_fail_expected(parser->line, "an operator or ')'");
	return err;
}

static int parse_operand(struct parser *parser, struct pmui_formula **tree)
{
	char next = pmui_line_peek(parser->line);

	if (next == '(')
		return parse_parentheses(parser, tree);
	if (pmui_is_one_of(next, PMUI_DIGITS "."))
		return parse_number(parser, tree);
	if (pmui_is_one_of(next, PMUI_LETTERS "\"'"))
		return parse_event(parser, tree);
	return pmui_line_fail_expected(parser->line, "an event, a number or '('");
}

/* "-a" is "0 - a". */
static int parse_signed(struct parser *parser, struct pmui_formula **tree)
{
	int err;

	if (!pmui_line_accept(parser->line, '-'))
		return parse_operand(parser, tree);
	err = add_node(tree, (struct pmui_formula){ .kind = NUMBER });
	if (!err)
		err = add_node(tree, (struct pmui_formula){ .kind = SUBTRACT });
	return err ? err : parse_operand(parser, &(*tree)->right);
}

static int parse_chain(struct parser *parser, struct pmui_formula **tree, const char *operators,
		       parse_fn *parse_link)
{
	int err = parse_link(parser, tree);

	while (!err && pmui_is_one_of(pmui_line_peek(parser->line), operators)) {
		err = add_node(tree, (struct pmui_formula){ .kind = *parser->line->at++ });
		if (!err)
			err = parse_link(parser, &(*tree)->right);
	}
	return err;
}

static int parse_product(struct parser *parser, struct pmui_formula **tree)
{
	return parse_chain(parser, tree, "*/", parse_signed);
}

static int parse_sum(struct parser *parser, struct pmui_formula **tree)
{
	return parse_chain(parser, tree, "+-", parse_product);
}

int pmui_formula_parse(struct pmui_metric *metric, struct pmui_line *line)
{
	struct parser parser = { .line = line, .metric = metric };
	int err = parse_sum(&parser, &metric->formula);

	if (err)
		return err;
	if (pmui_is_one_of(pmui_line_peek(line), "=,"))
		return pmui_line_fail(line,
				      "stray '%c'; if it is part of an event, quote the event",
				      *line->at);
	if (*line->at)
		return pmui_line_fail_expected(line, "one of + - * /");
	return metric->nr_inputs ? 0 : pmui_line_fail(line, "the formula has no event in it");
}

static void free_tree(struct pmui_formula *tree)
{
	if (!tree)
		return;
	free_tree(tree->left);
	free_tree(tree->right);
	free(tree);
}

void pmui_formula_release(struct pmui_metric *metric)
{
	for (size_t i = 0; i < metric->nr_inputs; i++)
		free((char *)metric->inputs[i]);
	free_tree(metric->formula);
}

static double apply(enum kind kind, double left, double right)
{
	/* A later step could hide an infinity: 1 / (1 / 0) is not 0. */
	if (!isfinite(left) || !isfinite(right))
		return NAN;
	switch (kind) {
	case ADD:
		return left + right;
	case SUBTRACT:
		return left - right;
	case MULTIPLY:
		return left * right;
	default:
		return right != 0 ? left / right : NAN;
	}
}

static double evaluate(const struct pmui_formula *tree, const double *inputs)
{
	if (tree->kind == NUMBER)
		return tree->number;
	if (tree->kind == INPUT)
		return inputs[tree->input];
	return apply(tree->kind, evaluate(tree->left, inputs), evaluate(tree->right, inputs));
}

bool pmui_metric_evaluate(const struct pmui_metric *metric, const double *inputs, double *value)
{
	double result = evaluate(metric->formula, inputs);

	/* Zero loses its sign, which would be printed. */
	*value = isfinite(result) && result != 0 ? result : 0;
	return isfinite(result);
}
