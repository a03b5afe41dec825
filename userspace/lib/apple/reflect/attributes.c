// SPDX-License-Identifier: MIT
/*
 * A property's attributes are one string, with commas between them. Each is a
 * name of one character, or a longer one in quotes, and then its value.
 */
#include <stdlib.h>
#include <string.h>

#include "core/base/report.h"
#include "common/encoding/encoding.h"
#include "property.h"

struct attribute {
	const char *name;
	size_t name_length;
	const char *value;
	size_t value_length;
};

/* Reads the attribute at *@cursor and moves past it. False at the end. */
static bool next_attribute(const char **cursor, struct attribute *attribute)
{
	const char *text = *cursor + strspn(*cursor, ",");
	const char *end;

	if (!*text)
		return false;
	if (*text == '"') {
		attribute->name = text + 1;
		attribute->name_length = strcspn(attribute->name, "\",");
		end = attribute->name + attribute->name_length;
		attribute->value = *end == '"' ? end + 1 : end;
	} else {
		attribute->name = text;
		attribute->name_length = 1;
		attribute->value = text + 1;
	}

	/* The name of a C++ template's instance can have commas in it. */
	end = *text == 'T' ? objc_skip_typespec(text + 1) : attribute->value;
	*cursor = strchrnul(end, ',');
	attribute->value_length = *cursor - attribute->value;
	return true;
}

/* Pairs with the store in class_replaceProperty(). */
const char *property_getAttributes(objc_property_t property)
{
	if (!property)
		return NULL;
	return __atomic_load_n(&property->attributes, __ATOMIC_ACQUIRE);
}

static const char *attributes_of(objc_property_t property)
{
	const char *text = property_getAttributes(property);

	return text ? text : "";
}

/* Copies @text to the zeroed memory at *@pool, and moves past the copy. */
static const char *place_string(char **pool, const char *text, size_t length)
{
	char *copy = memcpy(*pool, text, length);

	*pool += length + 1;
	return copy;
}

objc_property_attribute_t *property_copyAttributeList(objc_property_t property,
						      unsigned int *count)
{
	const char *text = attributes_of(property), *cursor = text;
	objc_property_attribute_t *list, *entry;
	size_t size = sizeof(*list);
	struct attribute found;
	unsigned int total = 0;
	char *pool;

	for (; next_attribute(&cursor, &found); total++)
		size += sizeof(*list) + found.name_length + 1 +
			found.value_length + 1;
	if (count)
		*count = total;
	if (!total)
		return NULL;

	list = kobjc_must(calloc(1, size));
	pool = (char *)&list[total + 1];
	for (entry = list; next_attribute(&text, &found); entry++) {
		entry->name =
			place_string(&pool, found.name, found.name_length);
		entry->value =
			place_string(&pool, found.value, found.value_length);
	}
	return list;
}

char *property_copyAttributeValue(objc_property_t property, const char *name)
{
	const char *cursor = attributes_of(property);
	struct attribute found;

	while (name && next_attribute(&cursor, &found))
		if (found.name_length == strlen(name) &&
		    !memcmp(found.name, name, found.name_length))
			return kobjc_must(
				strndup(found.value, found.value_length));
	return NULL;
}

static bool is_complete(const objc_property_attribute_t *attribute)
{
	return attribute->name && *attribute->name && attribute->value;
}

char *kobjc_join_attributes(const objc_property_attribute_t *attributes,
			    unsigned int count)
{
	size_t size = 1;
	char *text, *end;

	if (!attributes)
		count = 0;
	for (unsigned int i = 0; i < count; i++)
		if (is_complete(&attributes[i]))
			size += strlen(",\"\"") + strlen(attributes[i].name) +
				strlen(attributes[i].value);

	text = kobjc_must(calloc(1, size));
	end = text;
	for (unsigned int i = 0; i < count; i++) {
		const char *quote;

		if (!is_complete(&attributes[i]))
			continue;
		quote = attributes[i].name[1] ? "\"" : "";
		end = stpcpy(end, end == text ? "" : ",");
		end = stpcpy(end, quote);
		end = stpcpy(end, attributes[i].name);
		end = stpcpy(end, quote);
		end = stpcpy(end, attributes[i].value);
	}
	return text;
}
