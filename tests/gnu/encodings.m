// SPDX-License-Identifier: MIT
/* Type encodings and the layout of structures: the compiler's, and seeded ones. */

#include "random.h"
#include "root.h"

#define SEEDED_TYPES 1500

struct fields {
	char a;
	unsigned int b : 3, c : 17;
	long d : 40;
	union {
		short e[3];
		double f;
	} g;
	_Complex double h;
	struct fields *next;
};

static void write_type(FILE *text, int depth);

static void write_record(FILE *text, int depth, const char *brackets)
{
	int named = !below(3);

	fprintf(text, "%c%s=", brackets[0], below(2) ? "?" : "tag");
	for (unsigned int i = below(5); i; i--) {
		if (named)
			fprintf(text, "\"field%u\"", i);
		write_type(text, depth + 1);
		/* Otherwise the next field's name would be its class's. */
		if (named)
			fputs("\"end\"c", text);
	}
	fputc(brackets[1], text);
}

static void write_bit_fields(FILE *text)
{
	unsigned int position = 8, width;

	fputs("{bits=c", text);
	for (unsigned int i = 1 + below(4); i; i--, position += width) {
		/* GCC's library misplaces what follows a field of no width. */
		width = 1 + below(8);
		fprintf(text, "b%u%c%u", position, "cSiQ"[below(4)], width);
	}
	fprintf(text, "%c}", "cid"[below(3)]);
}

static void write_type(FILE *text, int depth)
{
	static const char scalars[] = "cCsSiIlLqQfdDB*#:";

	switch (below(depth < 3 ? 14 : 5)) {
	case 5:
		fputc('^', text);
		write_type(text, depth + 1);
		break;
	case 6:
		fprintf(text, "[%u", below(6));
		write_type(text, depth + 1);
		fputc(']', text);
		break;
	case 7:
		write_record(text, depth, "()");
		break;
	case 8:
		write_bit_fields(text);
		break;
	case 9:
		fprintf(text, "j%c", "csifdD"[below(6)]);
		break;
	case 10:
		fprintf(text, "![%1$u,%1$uf]", 8 << below(3));
		break;
	case 11:
		fputs("@\"Class\"", text);
		break;
	case 12:
	case 13:
		write_record(text, depth, "{}");
		break;
	default:
		fputc(scalars[below(sizeof(scalars) - 1)], text);
	}
}

static void lay_out(const char *type)
{
	struct objc_struct_layout layout;
	unsigned int offset, alignment;
	const char *field;

	objc_layout_structure(type, &layout);
	while (objc_layout_structure_next_member(&layout)) {
		objc_layout_structure_get_info(&layout, &offset, &alignment,
					       &field);
		printf(" %td@%u/%u", field - type, offset, alignment);
	}
	objc_layout_finish_structure(&layout, &offset, &alignment);
	printf(" =%u/%u", offset, alignment);
}

static void measure(const char *type)
{
	printf("%s: %td %d %d %d %d", type, objc_skip_typespec(type) - type,
	       objc_sizeof_type(type), objc_alignof_type(type),
	       objc_aligned_size(type), objc_promoted_size(type));
	if (*type == '{' || *type == '(')
		lay_out(type);
	putchar('\n');
}

static void skip_parts(const char *type)
{
	printf("%s: %#x '%s' '%s'\n", type, objc_get_type_qualifiers(type),
	       objc_skip_type_qualifiers(type), objc_skip_argspec(type));
}

int main(void)
{
	static const char *const arguments[] = {
		"i20@0:8", "r*16", "n^i+8i", "N@-8i", "o^@",	    "O@8",
		"R@8",	   "Vv16", "|@8",    "rnV*4", "^{opaque}8", "^?8",
	};

	measure(@encode(struct fields));
	measure(@encode(long double[3]));
	measure("@");
	for (size_t i = 0; i < COUNT(arguments); i++)
		skip_parts(arguments[i]);
	show_text(objc_skip_offset("+12i"));
	show_ending(objc_sizeof_type("x"));
	show_ending(objc_alignof_type(""));
	show_ending(objc_skip_typespec("[3i"));
	show_ending(lay_out("i"));

	srand48(1);
	for (int i = 0; i < SEEDED_TYPES; i++) {
		size_t size;
		char *type;
		FILE *text = open_memstream(&type, &size);

		write_type(text, 0);
		fclose(text);
		measure(type);
		free(type);
	}
}
