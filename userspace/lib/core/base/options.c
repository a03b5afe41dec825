// SPDX-License-Identifier: MIT
/* The diagnostics that the environment switches on. */

#include <stdlib.h>
#include <string.h>

#include "options.h"
#include "report.h"

static const struct {
	const char *variable;
	const char *help;
} descriptions[KOBJC_OPTION_COUNT] = {
	[KOBJC_PRINT_IMAGES] = { "OBJC_PRINT_IMAGES",
				 "log images as they are mapped and unmapped" },
	[KOBJC_PRINT_CLASS_SETUP] = { "OBJC_PRINT_CLASS_SETUP",
				      "log classes realized, categories attached" },
	[KOBJC_PRINT_LOAD_METHODS] = { "OBJC_PRINT_LOAD_METHODS",
				       "log each call of a +load" },
	[KOBJC_PRINT_INITIALIZE_METHODS] = { "OBJC_PRINT_INITIALIZE_METHODS",
					     "log each call of a +initialize" },
	[KOBJC_PRINT_REPLACED_METHODS] = { "OBJC_PRINT_REPLACED_METHODS",
					   "log methods that categories hide" },
	[KOBJC_ZOMBIES] = { "OBJC_ZOMBIES",
			    "log a message to a freed object, and abort" },
	[KOBJC_USE_MALLOC] = { "OBJC_USE_MALLOC",
			       "take every object from malloc()" },
};

bool kobjc_options[KOBJC_OPTION_COUNT];

/* secure_getenv() gives a setuid or setgid program nothing. */
void kobjc_read_options(void)
{
	bool help = secure_getenv("OBJC_HELP");

	if (help) {
		kobjc_report("Set a variable to YES. Logs go to stderr.");
		kobjc_report("OBJC_HELP: list these variables");
	}

	for (int i = 0; i < KOBJC_OPTION_COUNT; i++) {
		const char *value = secure_getenv(descriptions[i].variable);

		kobjc_options[i] =
			value && (!strcmp(value, "YES") || !strcmp(value, "1"));
		if (help)
			kobjc_report("%s: %s", descriptions[i].variable,
				     descriptions[i].help);
	}
}
