// SPDX-License-Identifier: MIT
/* Making one protocol of the copies that the images have. */

#include "apple/reflect/protocol-build.h"
#include "core/base/lock.h"
#include "unify.h"

/* A plug-in's memory can go away, so the table gets a clone of its protocol. */
static struct kobjc_protocol *unify(struct kobjc_protocol *copy, bool is_plugin)
{
	const struct kobjc_protocol_list *parents = copy->protocols;
	struct kobjc_protocol *unified = kobjc_protocol_find(copy->name);

	if (unified)
		return unified;
	unified = is_plugin ? kobjc_clone_protocol(copy) : copy;
	unified->isa = &kobjc_protocol_class;
	for (uint64_t i = 0; parents && i < parents->count; i++) {
		struct kobjc_protocol *parent =
			unify(parents->protocols[i], is_plugin);

		if (is_plugin)
			kobjc_append_parent(unified, parent);
	}
	return kobjc_protocol_insert(unified);
}

void kobjc_unify_protocols(const struct kobjc_image *image)
{
	bool is_plugin = image->flags & KOBJC_IMAGE_PLUGIN;
	struct kobjc_protocol **entry;

	KOBJC_HOLD(kobjc_tree_lock);
	for (entry = image->protocols.start; entry < image->protocols.stop;
	     entry++)
		unify(*entry, is_plugin);
	for (entry = image->protocol_refs.start;
	     entry < image->protocol_refs.stop; entry++)
		*entry = unify(*entry, is_plugin);
}
