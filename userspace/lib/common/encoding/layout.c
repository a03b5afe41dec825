// SPDX-License-Identifier: MIT
/* The sizes and alignments of encoded types, and the layout of structures. */

#include <limits.h>
#include <stdalign.h>
#include <stdbool.h>
#include <string.h>

#include "arch/cpu.h"
#include "encoding.h"

/* Programs allocate this, and may read it. Sizes are in bits. */
struct objc_struct_layout {
	const char *original_type;
	const char *type;
	/* The field that the walk is at, or NULL before the first. */
	const char *prev_type;
	unsigned int record_size;
	unsigned int record_align;
};

struct extent {
	int size;
	int alignment;
};

#define EXTENT(type) ((struct extent){ sizeof(type), alignof(type) })

static struct extent measure(const char *type);

static unsigned int round_up(unsigned int value, unsigned int step)
{
	return (value + step - 1) / step * step;
}

static unsigned int larger(unsigned int a, unsigned int b)
{
	return a > b ? a : b;
}

struct bit_field {
	unsigned int position;
	unsigned int width;
	/* Of the type that it is cut from. */
	int alignment;
};

/*
 * GCC's ABI writes "b", the position, the type and the width. Apple's writes the
 * width alone, so the field is taken to be an int's, from the bit @next_free on.
 */
static struct bit_field read_bit_field(const char *field,
				       unsigned int next_free)
{
	const unsigned int unit = sizeof(int) * CHAR_BIT;
	int first, width;
	const char *type = kobjc_read_number(field + 1, &first);

	if (type < objc_skip_typespec(field)) {
		kobjc_read_number(objc_skip_typespec(type), &width);
		return (struct bit_field){ first, width,
					   measure(type).alignment };
	}
	if (!first || next_free % unit + first > unit)
		next_free = round_up(next_free, unit);
	return (struct bit_field){ next_free, first, alignof(int) };
}

/* In bits. */
static unsigned int field_alignment(const char *field)
{
	int alignment = measure(field).alignment;

	if (alignment > KOBJC_GNU_FIELD_ALIGNMENT)
		alignment = KOBJC_GNU_FIELD_ALIGNMENT;
	return alignment * CHAR_BIT;
}

static bool is_union(const struct objc_struct_layout *layout)
{
	return layout->original_type[-1] == '(';
}

KOBJC_EXPORT void objc_layout_structure(const char *type,
					struct objc_struct_layout *layout)
{
	const char *name = type + 1, *end;

	if (*type != '{' && *type != '(')
		kobjc_refuse_type(type);
	end = name + strcspn(name, "={}()");
	*layout = (struct objc_struct_layout){
		.original_type = name,
		/* A record may have no name, but then it has fields. */
		.type = *end == '=' ? end + 1 : name,
		.record_align = CHAR_BIT,
	};
}

/* Counts the field that the walk is leaving. */
static void add_field(struct objc_struct_layout *layout, const char *field)
{
	unsigned int start = is_union(layout) ? 0 : layout->record_size, end;

	field = objc_skip_type_qualifiers(field);
	if (*field == 'b') {
		struct bit_field bits = read_bit_field(field, start);

		end = bits.position + bits.width;
	} else {
		end = start + measure(field).size * CHAR_BIT;
	}
	layout->record_size =
		is_union(layout) ? larger(layout->record_size, end) : end;
}

KOBJC_EXPORT bool
objc_layout_structure_next_member(struct objc_struct_layout *layout)
{
	const char *field;

	if (layout->prev_type)
		add_field(layout, layout->prev_type);
	if (*layout->type == (is_union(layout) ? ')' : '}')) {
		layout->prev_type = NULL;
		return false;
	}

	layout->prev_type = kobjc_skip_field_name(layout->type);
	layout->type = objc_skip_typespec(layout->prev_type);
	field = objc_skip_type_qualifiers(layout->prev_type);
	layout->record_align =
		larger(layout->record_align, field_alignment(field));

	/* In a union too, though no field of one begins there. */
	if (*field != 'b') {
		layout->record_size =
			round_up(layout->record_size, field_alignment(field));
	} else if (!is_union(layout)) {
		layout->record_size =
			read_bit_field(field, layout->record_size).position;
	}
	return true;
}

KOBJC_EXPORT void
objc_layout_structure_get_info(struct objc_struct_layout *layout,
			       unsigned int *offset, unsigned int *alignment,
			       const char **type)
{
	if (offset)
		*offset = layout->record_size / CHAR_BIT;
	if (alignment)
		*alignment = layout->record_align / CHAR_BIT;
	if (type)
		*type = layout->prev_type;
}

KOBJC_EXPORT void
objc_layout_finish_structure(struct objc_struct_layout *layout,
			     unsigned int *size, unsigned int *alignment)
{
	if (layout->type && *layout->type == (is_union(layout) ? ')' : '}')) {
		layout->record_size =
			round_up(layout->record_size, layout->record_align);
		layout->type = NULL;
	}
	if (size)
		*size = layout->record_size / CHAR_BIT;
	if (alignment)
		*alignment = layout->record_align / CHAR_BIT;
}

static struct extent measure_record(const char *type)
{
	struct objc_struct_layout layout;
	unsigned int size, alignment;

	objc_layout_structure(type, &layout);
	while (objc_layout_structure_next_member(&layout))
		continue;
	objc_layout_finish_structure(&layout, &size, &alignment);
	return (struct extent){ (int)size, (int)alignment };
}

static struct extent measure_array(const char *element, int count)
{
	struct extent extent = measure(element);

	extent.size = count * (int)round_up(extent.size, extent.alignment);
	return extent;
}

static struct extent measure_vector(const char *type)
{
	struct extent extent;

	/* This refuses a malformed one. */
	objc_skip_typespec(type);
	type = kobjc_read_number(type + strlen("!["), &extent.size);
	kobjc_read_number(type + strlen(","), &extent.alignment);
	if (!extent.alignment)
		kobjc_refuse_type(type);
	return extent;
}

/* Its size counts the byte boundaries that it crosses. */
static struct extent measure_bit_field(const char *field)
{
	struct bit_field bits = read_bit_field(field, 0);
	unsigned int end = bits.position + bits.width;

	return (struct extent){
		(int)(end / CHAR_BIT - bits.position / CHAR_BIT),
		bits.width || KOBJC_EMPTY_FIELD_ALIGNS ? bits.alignment : 1,
	};
}

/* clang pads an _Atomic type of up to 16 bytes to a power of two, and aligns it so. */
static struct extent measure_atomic(const char *type)
{
	struct extent extent = measure(type);
	int size = 1;

	while (size < extent.size)
		size *= 2;
	return size <= 16 ? (struct extent){ size, size } : extent;
}

static struct extent measure(const char *type)
{
	int count;

	type = objc_skip_type_qualifiers(kobjc_skip_field_name(type));
	if (*type && strchr("cCBv", *type))
		return EXTENT(char);
	if (*type && strchr("@#:^*%", *type))
		return EXTENT(void *);

	switch (*type) {
	case 's':
	case 'S':
		return EXTENT(short);
	case 'i':
	case 'I':
		return EXTENT(int);
	case 'l':
	case 'L':
	case 'q':
	case 'Q':
		return EXTENT(long);
	case 't':
	case 'T':
		return EXTENT(__int128);
	case 'A':
		return measure_atomic(type + 1);
	case 'f':
		return EXTENT(float);
	case 'd':
		return EXTENT(double);
	case 'D':
		return EXTENT(long double);
	case 'j':
		return measure_array(type + 1, 2);
	case '[':
		type = kobjc_read_number(type + 1, &count);
		return measure_array(type, count);
	case '!':
		return measure_vector(type);
	case 'b':
		return measure_bit_field(type);
	default:
		return measure_record(type);
	}
}

int objc_sizeof_type(const char *type)
{
	return measure(type).size;
}

KOBJC_EXPORT int objc_alignof_type(const char *type)
{
	return measure(type).alignment;
}

KOBJC_EXPORT int objc_aligned_size(const char *type)
{
	return measure_array(type, 1).size;
}

KOBJC_EXPORT int objc_promoted_size(const char *type)
{
	return (int)round_up(measure(type).size, sizeof(void *));
}
