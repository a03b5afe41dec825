// SPDX-License-Identifier: MIT
/* Protocols, and conformance to them. */

#include <objc/Protocol.h>

#include "root.h"

@protocol Named
- (const char *)name;
@end

@protocol Made <Named>
+ (id)new;
@optional
- (void)perhaps;
@end

@protocol Later
@end

@protocol Added
@end

@interface Thing : Root <Made>
@end

@implementation Thing
@end

@interface Thing (Category) <Later>
@end

@implementation Thing (Category)
@end

EMPTY_CLASS(Part, Thing);

/* GCC's library does not see a protocol from clang that no class adopts. */
@interface Adopter : Root <Added>
@end

@implementation Adopter
@end

static void list(const char *owner, Protocol **protocols,
		 const unsigned int *count)
{
	printf("%s has %u protocols, in a list: %d\n", or_null(owner), *count,
	       !!protocols);
	for (Protocol **each = protocols; each && *each; each++)
		printf("  %s\n", protocol_getName(*each));
	free((void *)protocols);
}

static void list_methods(Protocol *protocol, BOOL required, BOOL instance)
{
	SEL selectors[] = {
		@selector(name),
		@selector(new),
		@selector(perhaps)
	};
	unsigned int count = 99;
	struct objc_method_description one,
		*all = protocol_copyMethodDescriptionList(protocol, required,
							  instance, &count);

	printf("required %d, instance %d: %u, in a list: %d\n", required,
	       instance, count, !!all);
	for (unsigned int i = 0; all && all[i].name; i++)
		printf("  %s %s\n", sel_getName(all[i].name), all[i].types);
	free(all);
	for (size_t i = 0; i < COUNT(selectors); i++) {
		one = protocol_getMethodDescription(protocol, selectors[i],
						    required, instance);
		printf("  %s %s\n", sel_getName(one.name), or_null(one.types));
	}
}

static void describe(Protocol *protocol)
{
	unsigned int count = 99;

	list(protocol_getName(protocol),
	     protocol_copyProtocolList(protocol, &count), &count);
	show_text(object_getClassName(protocol));
	for (int kind = 0; kind < 4; kind++)
		list_methods(protocol, kind & 1, kind >> 1);
	show(!protocol_getProperty(protocol, "name", YES, YES));
	show(!protocol_copyPropertyList(protocol, &count));
	show(count);
}

static void list_all(void)
{
	unsigned int count;
	Protocol **all = objc_copyProtocolList(&count);
	const char *names[count];

	show(!all[count]);
	for (unsigned int i = 0; i < count; i++)
		names[i] = protocol_getName(all[i]);
	show_sorted(names, count);
	free((void *)all);
}

int main(void)
{
	Protocol *protocols[] = {
		@protocol(Named),
		@protocol(Made),
		@protocol(Later),
		@protocol(Added),
		(id)[Root new],
		nil
	};
	Class classes[] = { CLASS(Thing), META(Thing), CLASS(Part), Nil };
	unsigned int count = 99;

	show(class_addProtocol(CLASS(Part), @protocol(Added)));
	show(class_addProtocol(CLASS(Part), @protocol(Added)));
	show(class_addProtocol(CLASS(Part), @protocol(Made)));
	show(class_addProtocol(CLASS(Thing), @protocol(Named)));
	show(class_addProtocol(CLASS(Thing), (id)[Root new]));
	show(class_addProtocol(Nil, @protocol(Named)));
	show(objc_getProtocol("Made") == @protocol(Made));
	show(!objc_getProtocol("Absent"));
	show(!objc_getProtocol(NULL));
	show([@protocol(Made) isEqual:@protocol(Named)]);
	list_all();

	for (size_t i = 0; i < COUNT(classes); i++)
		list(class_getName(classes[i]),
		     class_copyProtocolList(classes[i], &count), &count);
	for (size_t i = 0; i < COUNT(protocols); i++) {
		/* GCC's library crashes on the name of nil. */
		if (protocols[i])
			describe(protocols[i]);
		for (size_t j = 0; j < COUNT(protocols); j++)
			printf("  with protocol %zu: equal %d, conforms %d\n",
			       j, protocol_isEqual(protocols[i], protocols[j]),
			       protocol_conformsToProtocol(protocols[i],
							   protocols[j]));
		for (size_t j = 0; j < COUNT(classes); j++)
			show(class_conformsToProtocol(classes[j],
						      protocols[i]));
	}
}
