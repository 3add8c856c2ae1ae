/* SPDX-License-Identifier: MIT */
/* Numbers as a person reads them. */
#ifndef PFMON_FORMAT_NUMBER_H
#define PFMON_FORMAT_NUMBER_H

#include "format/format.h"

struct number {
	char text[40];
};

/* "-" if there is none.  Only whole numbers can be hexadecimal. */
struct number number_spell(struct quantity quantity, enum number_style style);

/* Three decimals, unless they would hide a small value or spell out a huge one. */
struct number number_spell_ratio(struct quantity quantity, enum number_style style);

/* In a unit that suits it, which is padded to two letters. */
struct number number_spell_time(uint64_t ns);

#endif /* PFMON_FORMAT_NUMBER_H */
