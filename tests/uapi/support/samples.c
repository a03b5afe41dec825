// SPDX-License-Identifier: MIT

#include "samples.h"

char sample_output[4096];

static struct call on_blank_descriptor(struct call call)
{
	call.fd = blank_descriptor();
	return call;
}

static struct call adoption(void)
{
	__u64 cookie;
	int fd = clone_descriptor(&cookie);

	return adopt_call(fd, cookie);
}

static struct call describe(unsigned long command)
{
	static const struct kobjc_method method = { .name = ADDRESS("copied"),
						    .imp = NEW_IMP };

	switch (command) {
	case KOBJC_IOC_CREATE:
		return on_blank_descriptor(create_call(runtime.arena, MIB));
	case KOBJC_IOC_EXTEND:
		return extend_call(runtime.arena + runtime.arena_size,
				   runtime.arena_size, MIB);
	case KOBJC_IOC_CLONE:
		return CALL(CLONE, clone);
	case KOBJC_IOC_ADOPT:
		return adoption();
	case KOBJC_IOC_MAP_IMAGES:
		return plugin_call();
	case KOBJC_IOC_UNMAP_IMAGE:
		return CALL(UNMAP_IMAGE, unmap_image, .image = APP_IMAGE);
	case KOBJC_IOC_LOAD:
		return CALL(LOAD, load, .image = APP_IMAGE);
	case KOBJC_IOC_GET_SELECTOR:
		return CALL(GET_SELECTOR, get_selector,
			    .name = ADDRESS("unheardOf"));
	case KOBJC_IOC_GET_CLASS:
		return CALL(GET_CLASS, get_class,
			    .header.flags = KOBJC_GET_CLASS_BY_NAME,
			    .subject = ADDRESS("Lazy"));
	case KOBJC_IOC_SLIDE:
		return CALL(SLIDE, slide, .cls = SLIDER,
			    .slides = ADDRESS(sample_output), .count = 2);
	case KOBJC_IOC_LIST:
		return CALL(LIST, list, .kind = KOBJC_LIST_CLASSES,
			    .items = ADDRESS(sample_output), .count = 32);
	case KOBJC_IOC_LOOKUP:
		return lookup_call(LAZY, "value", KOBJC_LOOKUP_INITIALIZE);
	case KOBJC_IOC_WAIT:
		return CALL(WAIT, subject, .cls = SLOW);
	case KOBJC_IOC_FLUSH:
		return CALL(FLUSH, subject, .cls = ROOT);
	case KOBJC_IOC_ALLOCATE_PAIR:
		return pair_call(FRESH, LAZY, "Fresh");
	case KOBJC_IOC_REGISTER_PAIR:
		return CALL(REGISTER_PAIR, register_pair, .cls = BUILDING,
			    .instance_size = 24);
	case KOBJC_IOC_DISPOSE_PAIR:
		return CALL(DISPOSE_PAIR, subject, .cls = MADE);
	case KOBJC_IOC_DUPLICATE:
		return CALL(DUPLICATE, duplicate, .original = LEAF,
			    .cls = FRESH, .name = ADDRESS("Copy"),
			    .lists.methods = ADDRESS(&method),
			    .lists.method_count = 1);
	case KOBJC_IOC_SET_SUPERCLASS:
		return CALL(SET_SUPERCLASS, set_superclass, .cls = MADE,
			    .superclass = LAZY);
	case KOBJC_IOC_SET_VERSION:
		return CALL(SET_VERSION, set_version, .cls = LEAF,
			    .version = 7);
	case KOBJC_IOC_ADD_METHOD:
		return CALL(ADD_METHOD, add_method, .cls = LEAF,
			    .selector = selector("other"), .imp = NEW_IMP,
			    .method = NEW_METHOD);
	case KOBJC_IOC_ADD_LISTS:
		return CALL(ADD_LISTS, add_lists, .cls = LEAF, .protocols = 1);
	case KOBJC_IOC_METHOD_IMP:
		return CALL(METHOD_IMP, method_imp,
			    .header.flags = KOBJC_METHOD_EXCHANGE,
			    .method = ADDRESS(&base_methods[0]),
			    .other = ADDRESS(&base_methods[1]));
	case KOBJC_IOC_NOTICE:
		return CALL(NOTICE, notice);
	case KOBJC_IOC_TRACE:
		return CALL(TRACE, trace, .class_name = ADDRESS("Base"),
			    .selector_name = ADDRESS("value"),
			    .buffer_size = KOBJC_MIN_TRACE_BUFFER);
	case KOBJC_IOC_OBSERVE:
		return CALL(OBSERVE, observe, .memory_fd = -1);
	default:
		REQUIRE(command == KOBJC_IOC_INSPECT);
		return CALL(INSPECT, inspect, .records = ADDRESS(sample_output),
			    .size = sizeof(sample_output));
	}
}

struct call sample(unsigned int number)
{
	struct call call = describe(KOBJC_IOC(number));

	call.fd = call.fd ?: runtime.fd;
	call.header.cookie = call.header.cookie ?: runtime.cookie;
	return call;
}
