// SPDX-License-Identifier: MIT
/*
 * Reading a function's language-specific data area. It has the layout that C++
 * uses, with the names of classes where that has std::type_info.
 */

#include <string.h>

#include "core/base/report.h"
#include "handlers.h"

/* The DW_EH_PE_* encodings of the Linux Standard Base. */
enum {
	FORMAT_POINTER = 0x00,
	FORMAT_ULEB128 = 0x01,
	FORMAT_2_BYTES = 0x02,
	FORMAT_4_BYTES = 0x03,
	FORMAT_8_BYTES = 0x04,
	FORMAT_MASK = 0x07,
	FORMAT_SIGNED = 0x08,
	RELATIVE_TO_PC = 0x10,
	RELATIVE_MASK = 0x70,
	INDIRECT = 0x80,
	OMITTED = 0xff,
};

struct tables {
	const uint8_t *call_sites;
	const uint8_t *actions;
	/* The entry for clause N is the Nth before this. */
	const uint8_t *types_end;
	uintptr_t pad_base;
	uint8_t call_site_encoding;
	uint8_t type_encoding;
};

static uintptr_t extend_sign(uintptr_t value, unsigned int bits)
{
	return bits < 64 && value >> (bits - 1) & 1 ? value | -1UL << bits :
						      value;
}

static uintptr_t read_leb128(const uint8_t **at, bool is_signed)
{
	unsigned int bits = 0;
	uintptr_t value = 0;

	do {
		value |= (uintptr_t)(**at & 0x7f) << bits;
		bits += 7;
	} while (*(*at)++ & 0x80);
	return is_signed ? extend_sign(value, bits) : value;
}

static _Noreturn void refuse_encoding(uint8_t encoding)
{
	kobjc_fatal("an exception table has the unknown encoding %#x",
		    encoding);
}

static size_t size_of(uint8_t encoding)
{
	switch (encoding & FORMAT_MASK) {
	case FORMAT_2_BYTES:
		return 2;
	case FORMAT_4_BYTES:
		return 4;
	case FORMAT_8_BYTES:
	case FORMAT_POINTER:
		return 8;
	default:
		refuse_encoding(encoding);
	}
}

static uintptr_t read_encoded(const uint8_t **at, uint8_t encoding)
{
	const uint8_t *start = *at;
	uintptr_t value = 0;

	if ((encoding & FORMAT_MASK) == FORMAT_ULEB128) {
		value = read_leb128(at, encoding & FORMAT_SIGNED);
	} else {
		memcpy(&value, start, size_of(encoding));
		if (encoding & FORMAT_SIGNED)
			value = extend_sign(value, 8 * size_of(encoding));
		*at += size_of(encoding);
	}
	if (!value)
		return 0;

	if ((encoding & RELATIVE_MASK) == RELATIVE_TO_PC)
		value += (uintptr_t)start;
	else if (encoding & RELATIVE_MASK)
		refuse_encoding(encoding);
	return encoding & INDIRECT ? *(const uintptr_t *)value : value;
}

static struct tables read_header(const uint8_t *at, uintptr_t function)
{
	struct tables tables = { .pad_base = function };
	uint8_t encoding = *at++;
	uintptr_t distance;

	if (encoding != OMITTED)
		tables.pad_base = read_encoded(&at, encoding);
	tables.type_encoding = *at++;
	if (tables.type_encoding != OMITTED) {
		distance = read_leb128(&at, false);
		tables.types_end = at + distance;
	}
	tables.call_site_encoding = *at++;
	distance = read_leb128(&at, false);
	tables.call_sites = at;
	tables.actions = at + distance;
	return tables;
}

/*
 * Returns the landing pad for a call, and sets its first action or NULL. The sites
 * are in order. Those of a function's other sections may follow, with a header.
 */
static uintptr_t find_call_site(const struct tables *tables, uintptr_t offset,
				const uint8_t **action)
{
	for (const uint8_t *at = tables->call_sites; at < tables->actions;) {
		uintptr_t start = read_encoded(&at, tables->call_site_encoding);
		uintptr_t size = read_encoded(&at, tables->call_site_encoding);
		uintptr_t pad = read_encoded(&at, tables->call_site_encoding);
		uintptr_t first = read_leb128(&at, false);

		if (offset < start)
			break;
		if (offset - start < size) {
			*action = pad && first ? tables->actions + first - 1 :
						 NULL;
			return pad ? tables->pad_base + pad : 0;
		}
	}
	return 0;
}

static const char *class_name_of(const struct tables *tables, int clause)
{
	const uint8_t *at =
		tables->types_end - clause * size_of(tables->type_encoding);

	return (const char *)read_encoded(&at, tables->type_encoding);
}

struct kobjc_landing kobjc_find_landing(struct _Unwind_Context *context,
					bool (*catches)(const char *class_name,
							void *exception),
					void *exception)
{
	const uint8_t *area = _Unwind_GetLanguageSpecificData(context);
	uintptr_t function = _Unwind_GetRegionStart(context), address;
	struct kobjc_landing landing = {};
	const uint8_t *action = NULL;
	struct tables tables;
	int is_exact;

	if (!area)
		return landing;
	tables = read_header(area, function);
	/* A return address may be the first of the next call site. */
	address = _Unwind_GetIPInfo(context, &is_exact);
	landing.pad = find_call_site(&tables, address - !is_exact - function,
				     &action);
	landing.has_cleanup = landing.pad && !action;

	while (action && !landing.clause) {
		int clause = (int)read_leb128(&action, true);
		const uint8_t *link = action;
		intptr_t next = (intptr_t)read_leb128(&action, true);

		if (!clause)
			landing.has_cleanup = true;
		else if (clause > 0 && catches &&
			 catches(class_name_of(&tables, clause), exception))
			landing.clause = clause;
		action = next ? link + next : NULL;
	}
	return landing;
}
