/* SPDX-License-Identifier: MIT */
#ifndef PFMON_RUNTIME_BASE_PROBLEM_H
#define PFMON_RUNTIME_BASE_PROBLEM_H

/* runtime_problem(), which every runtime exports for code that has no log of its own. */
void pfmon_problem(const char *text);

#endif /* PFMON_RUNTIME_BASE_PROBLEM_H */
