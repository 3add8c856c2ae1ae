// SPDX-License-Identifier: MIT
#include "export/html/bundle.h"

/* The assembler finds @file where pfmon/web/build.mk tells it to look. */
#define EMBED_TEXT(symbol, file)                      \
	__asm__(".pushsection .rodata\n"              \
		".global " #symbol "\n" #symbol ":\n" \
		".incbin \"" file "\"\n"              \
		".byte 0\n"                           \
		".popsection")

EMBED_TEXT(html_script, "main.js");
EMBED_TEXT(html_style, "main.css");
