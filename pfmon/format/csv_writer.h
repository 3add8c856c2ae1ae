/* SPDX-License-Identifier: MIT */
/* Text in a cell of CSV. */
#ifndef PFMON_FORMAT_CSV_WRITER_H
#define PFMON_FORMAT_CSV_WRITER_H

#include <stdio.h>

/* Quotes as RFC 4180 says.  Neither a spreadsheet nor a terminal acts on the result. */
void csv_put_text(FILE *out, const char *text);

#endif /* PFMON_FORMAT_CSV_WRITER_H */
