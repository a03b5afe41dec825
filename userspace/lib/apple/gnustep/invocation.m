// SPDX-License-Identifier: MIT
/*
 * Base makes an NSInvocation from the receiver's -methodSignatureForSelector:.
 * On GNU runtimes a selector has types, so code for GNUstep may do without that
 * method. The types are then looked for in all that has been compiled.
 */
#include "invocation.h"

#include <stdlib.h>
#include <string.h>

#include <objc/objc-gnustep.h>

#include "apple/object/message.h"
#include "apple/reflect/image-list.h"

IMP (*__objc_msg_forward2)(id receiver, SEL sel);

extern struct objc_class root __asm__("OBJC_CLASS_$_NSObject");

struct search {
	const char *name;
	const char *types;
	bool is_ambiguous;
};

/* For the message that this thread is forwarding, or forwarded last. */
static __thread struct search found;

static void search_list(struct search *search,
			const struct kobjc_method_list *list)
{
	for (uint32_t i = 0; list && i < list->count; i++) {
		const struct objc_method *method = &list->methods[i];

		if (strcmp(method->name, search->name) != 0)
			continue;
		if (search->types && strcmp(search->types, method->types) != 0)
			search->is_ambiguous = true;
		search->types = method->types;
	}
}

static void search_image(struct search *search, const struct kobjc_image *image)
{
	for (struct objc_class **cls = image->classes.start;
	     cls < image->classes.stop; cls++) {
		search_list(search, (*cls)->ro->methods);
		search_list(search, (*cls)->isa->ro->methods);
	}
	for (Category *category = image->categories.start;
	     category < image->categories.stop; category++) {
		search_list(search, (*category)->instance_methods);
		search_list(search, (*category)->class_methods);
	}
	for (struct kobjc_protocol **protocol = image->protocols.start;
	     protocol < image->protocols.stop; protocol++) {
		search_list(search, (*protocol)->instance_methods);
		search_list(search, (*protocol)->optional_instance_methods);
	}
}

static struct search search_images(const char *name)
{
	const struct kobjc_loaded_image *loaded;
	struct search search = { .name = name };

	kobjc_lock_images();
	for (loaded = kobjc_image_from(0); loaded;
	     loaded = kobjc_image_from(loaded->serial + 1))
		search_image(&search, loaded->image);
	kobjc_unlock_images();
	if (search.is_ambiguous)
		search.types = NULL;
	return search;
}

unsigned int sel_copyTypes_np(const char *name, const char **types,
			      unsigned int count)
{
	if (found.name != name)
		found = search_images(name);
	if (found.types && count)
		*types = found.types;
	return found.types != NULL;
}

const char *sel_getType_np(SEL sel)
{
	return found.name == sel_getName(sel) ? found.types : NULL;
}

/*
 * Without a signature Base may throw at once, where a Mac first sends
 * -doesNotRecognizeSelector:. Only an override could tell the difference.
 */
IMP kobjc_forward_as_invocation(id self, SEL sel)
{
	SEL refuse = @selector(doesNotRecognizeSelector:);
	SEL describe = @selector(methodSignatureForSelector:);
	IMP refusal = kobjc_optional_method(self, refuse);

	found.name = NULL;
	if (refusal && refusal != kobjc_find_imp((Class)&root, refuse, 0) &&
	    kobjc_optional_method(self, describe) &&
	    !KOBJC_SEND(id, SEL)(self, describe, sel))
		KOBJC_SEND(void, SEL)(self, refuse, sel);
	return __objc_msg_forward2(self, sel);
}
