/* SPDX-License-Identifier: MIT */
#ifndef PMUI_BASE_ARRAY_H
#define PMUI_BASE_ARRAY_H

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#endif
