// SPDX-License-Identifier: MIT

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <core/kernel/method-names.h>

#include "symbols.h"

/* The first of the mappings that a loader made for the file of @code, or NULL. */
static const struct mapping *first_segment(const struct maps *maps,
					   const struct mapping *code)
{
	const struct mapping *first = code;

	while (code->inode && first > maps->mappings &&
	       first[-1].inode == code->inode)
		first--;
	return first->offset ? NULL : first;
}

static void add_code(struct symbols *symbols, const struct mapping *code)
{
	const struct mapping *first = first_segment(&symbols->maps, code);
	struct module *end = symbols->modules + symbols->module_count;

	if (!first)
		return;
	if (symbols->module_count && end[-1].start == first->start) {
		end[-1].end = code->end;
		return;
	}
	*end = (struct module){ first->start, code->end,
				find_binary(symbols->pid, first) };
	symbols->module_count++;
}

void open_symbols(pid_t pid, struct symbols *symbols)
{
	const struct maps *maps = &symbols->maps;

	*symbols = (struct symbols){ .pid = pid };
	read_maps(pid, &symbols->maps);
	symbols->modules = allocate_array(maps->count, sizeof(struct module));
	for (size_t i = 0; i < maps->count; i++) {
		const struct mapping *mapping = &maps->mappings[i];

		if (strchr(mapping->access, 'x') &&
		    (mapping->inode || !strcmp(mapping->name, "[vdso]")))
			add_code(symbols, mapping);
	}
}

void close_symbols(struct symbols *symbols)
{
	free(symbols->modules);
	free_maps(&symbols->maps);
}

static int compare_module(const void *key, const void *element)
{
	const struct module *module = element;
	const uint64_t *address = key;

	return (*address >= module->end) - (*address < module->start);
}

struct location locate(const struct symbols *symbols, uint64_t address)
{
	const struct module *module = bsearch(&address, symbols->modules,
					      symbols->module_count,
					      sizeof(*module), compare_module);

	if (!module)
		return (struct location){ NULL, address };
	return (struct location){ module->binary, address - module->start };
}

static void learn_method(void *symbols, uint64_t code, const char *name)
{
	struct location location = locate(symbols, code);
	json_t *text = text_value(name);

	if (location.binary)
		add_method_name(location.binary, location.offset, text);
	json_decref(text);
}

void learn_methods(struct symbols *symbols, int runtime)
{
	kobjc_name_methods(runtime, learn_method, symbols);
}

json_t *describe_function(struct location location)
{
	struct binary *binary = location.binary;
	json_t *symbol, *file, *name;
	uint64_t start;

	if (!binary)
		return json_pack("{ss sn sn sn}", "name", "(in no file)",
				 "symbol", "file", "offset");

	start = function_start(binary, location.offset);
	symbol = function_name(binary, start, NULL);
	file = text_value(binary->path);
	name = json_is_string(symbol) ?
		       json_incref(symbol) :
		       json_sprintf("%s+%#" PRIx64,
				    basename(json_string_value(file)), start);
	return json_pack("{so so so so}", "name", name, "symbol", symbol,
			 "file", file, "offset", address_value(start));
}

void print_function(FILE *stream, const json_t *function)
{
	fputs(text_at(function, "name"), stream);
	if (text_at(function, "symbol"))
		fprintf(stream, "  (%s)", basename(text_at(function, "file")));
	fputc('\n', stream);
}
