/* SPDX-License-Identifier: MIT */
/* A small runtime with a class in every state, and a plug-in to add to it. */
#ifndef KOBJC_TESTS_WORLD_H
#define KOBJC_TESTS_WORLD_H

#include "client.h"

#define WORLD_ARENA (4 * MIB)

enum {
	/* Compiled, and realized. */
	ROOT = 0x1000,
	/* Has -value, -other, and a category with -extra. */
	BASE = 0x1100,
	/* Below BASE, with its own -value. */
	LEAF = 0x1200,
	/* Its +load has yet to be called. */
	EAGER = 0x1300,
	/* Its +initialize has yet to be called. */
	SLOW = 0x1400,
	/* Its two ivars have yet to slide. */
	SLIDER = 0x1500,
	/* Compiled below BASE, not realized, and with a category queued. */
	LAZY = 0x1600,
	/* Its weakly linked superclass is absent. */
	STRAY = 0x1700,
	/* Allocated below BASE and registered. */
	MADE = 0x1800,
	/* Allocated, and not registered. */
	BUILDING = 0x1900,
	/* The plug-in's: one below LAZY, and one below that. */
	GUEST = 0x2000,
	GUEST_CHILD = 0x2100,
	/* These stand for nothing yet. */
	FRESH = 0x3000,
	UNKNOWN = 0x4000,

	APP_IMAGE = 0x10000,
	PLUGIN_IMAGE,
	BASE_CATEGORY,
	LAZY_CATEGORY,
	PLUGIN_CATEGORY,
	PLUGIN_LOADING_CATEGORY,
	/* Room for methods that are added. */
	NEW_METHOD = 0x20000,
};

enum {
	BASE_VALUE = 0xf00,
	BASE_OTHER,
	BASE_EXTRA,
	LEAF_VALUE,
	EAGER_LOAD,
	SLOW_INITIALIZE,
	SLIDER_VALUE,
	LAZY_VALUE,
	LAZY_EXTRA,
	GUEST_VALUE,
	GUEST_LOAD,
	PLUGIN_OTHER,
	PLUGIN_LOAD,
	NEW_IMP,
};

extern const struct kobjc_method base_methods[2], slider_methods[1];

/*
 * One request that takes every step of mapping. GUEST has a +load and an ivar
 * that slides, the first category extends BASE, and the second has a +load.
 */
struct plugin {
	struct kobjc_image_desc image;
	__u64 selector_refs[2];
	struct kobjc_class_desc classes[2];
	__u64 nonlazy_classes[1];
	struct kobjc_category_desc categories[2];
	struct kobjc_method methods[4];
	struct kobjc_ivar ivar;
	__u32 ivar_offset;
};

extern struct plugin plugin;

/* Adds the classes to a runtime that has been started. */
void fill_world(void);
void start_world(void);
void stop_world(void);
/* Checks that the classes answer as they did at the start. */
void check_world(void);

void reset_plugin(void);
struct call plugin_call(void);
/* Maps the plug-in as it should be, and checks that it works. */
void check_plugin_maps(void);
/* Makes, uses, clones and ends a second runtime. */
void use_another_world(void);

/* File descriptors with no runtime and with a clone. stop_world() closes. */
int blank_descriptor(void);
int clone_descriptor(__u64 *cookie);

#endif /* KOBJC_TESTS_WORLD_H */
