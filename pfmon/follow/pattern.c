// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "base/message.h"
#include "follow/pattern.h"
#include "follow/proc.h"

static int compile(struct pattern *pattern, const char *text)
{
	int code = text ? regcomp(&pattern->regex, text, REG_EXTENDED | REG_NOSUB) : 0;
	char why[128];

	pattern->is_set = text && !code;
	if (!code)
		return 0;
	regerror(code, &pattern->regex, why, sizeof(why));
	return fail(-EINVAL, "the exec pattern '%s' is not a regular expression: %s", text, why);
}

int patterns_compile(struct patterns *patterns, const struct follow_config *config)
{
	int err = compile(&patterns->wanted, config->exec_pattern);

	return err ?: compile(&patterns->unwanted, config->exec_exclude);
}

void patterns_free(struct patterns *patterns)
{
	if (patterns->wanted.is_set)
		regfree(&patterns->wanted.regex);
	if (patterns->unwanted.is_set)
		regfree(&patterns->unwanted.regex);
}

static bool matches(const struct pattern *pattern, const char *line, bool if_unset)
{
	return pattern->is_set ? !regexec(&pattern->regex, line ?: "", 0, NULL, 0) : if_unset;
}

bool patterns_accept(const struct patterns *patterns, pid_t pid)
{
	bool accepted;
	char *line;

	if (!patterns->wanted.is_set && !patterns->unwanted.is_set)
		return true;
	line = proc_command_line(pid);
	accepted = matches(&patterns->wanted, line, true) &&
		   !matches(&patterns->unwanted, line, false);
	free(line);
	return accepted;
}
