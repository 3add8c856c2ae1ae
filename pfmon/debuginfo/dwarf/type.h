/* SPDX-License-Identifier: MIT */
/* The types of C and C++.  All of them last as long as the struct signatures that gave them. */
#ifndef PFMON_DEBUGINFO_DWARF_TYPE_H
#define PFMON_DEBUGINFO_DWARF_TYPE_H

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>

/* Damaged DWARF may have a struct contain itself. */
#define TYPE_MAX_DEPTH 32

enum type_kind {
	TYPE_VOID,
	TYPE_BOOL,
	TYPE_CHAR, /* of one byte */
	TYPE_INTEGER,
	TYPE_ENUM,
	TYPE_FLOAT,
	TYPE_COMPLEX,
	TYPE_POINTER,
	TYPE_REFERENCE,
	TYPE_STRUCT, /* or class */
	TYPE_UNION,
	TYPE_ARRAY,
	TYPE_VECTOR,
	TYPE_MEMBER_POINTER,
	TYPE_FUNCTION,
	TYPE_UNKNOWN,
};

/* Typedefs and qualifiers are seen through. */
struct type {
	enum type_kind kind;
	const char *name; /* with its scopes.  A struct that has no tag goes by its typedef */
	uint64_t size;
	bool is_signed;
	bool is_complete; /* false for a struct that this module only declares */
	/* Of a pointer, reference, array, vector or complex number; otherwise NULL. */
	const struct type *target;
	Dwarf_Die die;
};

/* A data member that is not static, or a base class. */
struct member {
	const char *name; /* NULL for a base, or an anonymous struct or union */
	const struct type *type;
	uint64_t offset;
	unsigned int bit_offset; /* from the lowest bit at @offset; less than 8 */
	unsigned int bit_size;	 /* 0 unless it is a bit field */
	unsigned int alignment;	 /* 0 unless it is declared */
	bool is_base;
	bool is_artificial; /* the pointer to the vtable */
	/* Of a virtual base, @offset is unknown: it is in the word at vptr + @vtable_offset. */
	bool is_virtual;
	int64_t vtable_offset;
};

/* A struct's or a union's own, in order.  They are read when first asked for. */
const struct member *type_members(const struct type *type, size_t *nr);

/* Looks in bases that are not virtual, and anonymous members, too.  The offset is from @type. */
bool type_find_member(const struct type *type, const char *name, struct member *member);

/* Whether it is libstdc++'s std::string, whose first word points to its text. */
bool type_is_string(const struct type *type);

/* Whether it is C's long double, which may differ from another type of its size. */
bool type_is_long_double(const struct type *type);

/* The name of an enumeration's @value, or NULL. */
const char *type_enumerator(const struct type *type, uint64_t value);

/* For this directory alone. */
struct die_index;
struct types *types_new(const struct die_index *index);
void types_free(struct types *types);

/* The type that @die has.  Never NULL. */
const struct type *types_of(struct types *types, Dwarf_Die *die);

/* The struct or class of that full name, or NULL. */
const struct type *types_find(struct types *types, const char *name);

/* The struct or class that declares the function @die, or NULL. */
const struct type *types_owner(struct types *types, Dwarf_Die *die);

#endif /* PFMON_DEBUGINFO_DWARF_TYPE_H */
