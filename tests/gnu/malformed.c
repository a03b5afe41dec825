// SPDX-License-Identifier: MIT
/* Hands the runtime a module that has the fault that the argument names. */

#include "modules.h"

#define UNMAPPED ((void *)0x10000000000)

static void spoil(struct kobjc_module *module, const char *fault)
{
	static struct kobjc_protocol protocol = { .name = "Adopted" };
	static struct objc_selector selectors[2] = { { .name = "name" } };
	Class cls = add_class(module, "Spoiled", "Object");
	struct objc_category *category =
		add_category(module, "Category", "Spoiled");

	protocol.isa = (Class)KOBJC_PROTOCOL_VERSION;
	module->symbols->selectors = selectors;
	add_method(&cls->methods, "name", (void *)spoil);
	cls->protocols = calloc(1, sizeof(*cls->protocols) + sizeof(void *));
	cls->protocols->protocols[cls->protocols->count++] = &protocol;

	if (!strcmp(fault, "version"))
		module->version = 9;
	else if (!strcmp(fault, "protocol version"))
		protocol.isa = (Class)3;
	else if (!strcmp(fault, "module size"))
		module->size++;
	else if (!strcmp(fault, "symbol table"))
		module->symbols = NULL;
	else if (!strcmp(fault, "selector"))
		selectors[0].types = UNMAPPED;
	else if (!strcmp(fault, "class"))
		cls->info = KOBJC_INFO_META;
	else if (!strcmp(fault, "metaclass"))
		cls->isa = UNMAPPED;
	else if (!strcmp(fault, "class name"))
		cls->name = NULL;
	else if (!strcmp(fault, "superclass name"))
		cls->superclass_name = UNMAPPED;
	else if (!strcmp(fault, "method list"))
		cls->methods->count = -1;
	else if (!strcmp(fault, "ivar list"))
		cls->ivars = UNMAPPED;
	else if (!strcmp(fault, "protocol list"))
		protocol.protocols = cls->protocols;
	else if (!strcmp(fault, "category name"))
		category->name = UNMAPPED;
	else if (!strcmp(fault, "cycle"))
		cls->superclass_name = "Spoiled";
	else if (!strcmp(fault, "orphan"))
		cls->superclass_name = "Absent";
}

int main(int argc, char **argv)
{
	struct kobjc_module *module = new_module();

	spoil(module, argv[1]);
	__objc_exec_class(module);
	objc_msg_lookup((id)objc_getClass("Spoiled"),
			sel_registerName("class"));
}
