// SPDX-License-Identifier: GPL-2.0-only
/*
 * The plain methods: those whose work the library does without a send, for as
 * long as a table's header says that a send would reach them.
 */

#include "plain.h"

/* Reads those of @request into a runtime that has no table yet. */
int kobjc_plain_methods_read(struct kobjc_runtime *rt,
			     const struct kobjc_create *request)
{
	struct kobjc_plain_method method;
	u32 sel, i;
	int err;

	if (request->plain_count > KOBJC_MAX_PLAIN_METHODS || request->reserved)
		return -EINVAL;

	for (i = 0; i < request->plain_count; i++) {
		err = kobjc_read(rt, &method, request->plain_methods, i,
				 sizeof(method));
		err = err ?: kobjc_selector_read(rt, method.name, &sel);
		if (err)
			return err;
		if (method.imp == rt->miss_imp || method.imp == rt->forward_imp)
			return -EINVAL;
		rt->plain.methods[i].selector = kobjc_selector_address(rt, sel);
		rt->plain.methods[i].imp = method.imp;
	}
	rt->plain.count = request->plain_count;
	return 0;
}

/* The word is never read back, since the process maps its page. */
void kobjc_plain_store(struct kobjc_cache *cache, u32 bits)
{
	struct kobjc_table *table = container_of((void *)cache->buckets,
						 struct kobjc_table, buckets);

	if (bits == cache->plain)
		return;
	cache->plain = bits;
	WRITE_ONCE(table->plain, bits);
}

/* The bucket of @cache for @key is being given @imp, which may be a marker. */
void kobjc_plain_update(const struct kobjc_runtime *rt,
			struct kobjc_cache *cache, u64 key, u64 imp)
{
	u32 bits = cache->plain, i;

	for (i = 0; i < rt->plain.count; i++) {
		const struct kobjc_bucket *method = &rt->plain.methods[i];

		if (method->selector == key)
			bits = imp == method->imp ? bits | BIT(i) :
						    bits & ~BIT(i);
	}
	kobjc_plain_store(cache, bits);
}
