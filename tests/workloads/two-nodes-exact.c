// SPDX-License-Identifier: MIT
/* two-nodes, built with the hooks for exact counts. */
#include "two-nodes.c" /* NOLINT(bugprone-suspicious-include) */
