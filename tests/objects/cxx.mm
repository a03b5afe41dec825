// SPDX-License-Identifier: MIT
/* Objective-C++: ivars, properties, captures and exceptions. */
#include <exception>
#include <stdexcept>
#include <string>

#include <Block.h>

#include "probe.h"

static int refused;

template <int Id> struct Part {
	Part()
	{
		if (refused == Id)
			throw std::runtime_error("refused");
		event("+%d", Id);
	}

	Part(const Part &)
	{
		event("=%d", Id);
	}

	~Part()
	{
		event("-%d", Id);
	}
};

@interface Base : NSObject {
	Part<1> one;
}
@end

@implementation Base
@end

/* Inherits .cxx_construct and .cxx_destruct, which must not run for it too. */
@interface Middle : Base
@end

@implementation Middle
@end

@interface Leaf : Middle {
	Part<2> two;
}
@end

@implementation Leaf
@end

@interface Document : NSObject
@property std::string text;
@end

@implementation Document
@end

TEST(each_class_constructs_and_destructs_its_own_ivars_once)
{
	for (int i = 0; i < 2; i++) {
		[[Leaf new] release];
		[[Middle new] release];
		CHECK_EVENTS("+1 +2 -2 -1 +1 -1");
	}
}

TEST(the_callers_memory_is_constructed_too)
{
	void *bytes[4] = {};

	objc_destructInstance(objc_constructInstance([Leaf class], bytes));
	CHECK_EVENTS("+1 +2 -2 -1");
}

TEST(a_constructor_that_throws_undoes_the_superclasses)
{
	refused = 2;
	try {
		[Leaf new];
	} catch (const std::exception &error) {
		event("%s", error.what());
	}
	refused = 0;
	CHECK_EVENTS("+1 -1 refused");
}

static Document *document;

static void write_and_read(void)
{
	for (int i = 0; i < 20000; i++) {
		document.text = std::string(100 + i % 50, (char)('a' + i % 26));

		std::string text = document.text;

		REQUIRE(text.find_first_not_of(text.at(0)) == text.npos);
	}
}

TEST(an_atomic_cxx_property_is_never_torn)
{
	document = [Document new];
	run_together(write_and_read, write_and_read);
}

static void refuse_copy(void *to, const void *from)
{
	throw 1;
}

static long slots[2];

static void copy_slot(void)
{
	objc_copyCppObjectAtomic(&slots[0], &slots[1],
				 [](void *, const void *) { event("copied"); });
}

TEST(a_copy_that_throws_leaves_the_property_unlocked)
{
	try {
		objc_copyCppObjectAtomic(&slots[0], &slots[1], refuse_copy);
	} catch (int) {
		join_thread(start_thread(copy_slot));
	}
	CHECK_EVENTS("copied");
}

TEST(a_block_copies_and_destroys_its_cxx_variables)
{
	void (^block)(void);

	{
		__block Part<3> part;

		block = Block_copy(^{
			(void)part;
		});
	}
	CHECK_EVENTS("+3 =3 -3");
	Block_release(block);
	CHECK_EVENTS("-3");
}

static void throw_probe(void)
{
	Part<4> part;
	id probe = new_probe("thrown");

	@try {
		@throw probe;
	} @finally {
		[probe release];
	}
}

TEST(cxx_clauses_catch_objects_by_class_alone)
{
	try {
		throw_probe();
	} catch (int) {
		event("int");
	} catch (const std::exception &) {
		event("exception");
	} catch (void *) {
		event("pointer");
	} catch (Base *) {
		event("base");
	} catch (Probe *probe) {
		event("%s", probe->name);
	}
	CHECK_EVENTS("+4 -4 thrown ~thrown");
}

TEST(typed_clauses_catch_an_object_from_a_cxx_throw)
{
	id probe = new_probe("thrown");

	@try {
		throw probe;
	} @catch (Base *base) {
		event("base");
	} @catch (Probe *caught) {
		event("%s", caught->name);
	} @catch (...) {
		event("any");
	}
	[probe release];
	CHECK_EVENTS("thrown ~thrown");
}

TEST(cxx_exceptions_pass_typed_clauses_and_run_finally)
{
	try {
		@try {
			throw std::runtime_error("error");
		} @catch (id exception) {
			event("id");
		} @catch (...) {
			event("any");
			@throw;
		} @finally {
			event("finally");
		}
	} catch (const std::exception &error) {
		event("%s", error.what());
	}
	CHECK_EVENTS("any finally error");
	CHECK(!std::uncaught_exceptions());
}

TEST(an_exception_ptr_can_carry_an_object)
{
	std::exception_ptr carried;

	try {
		throw 1;
	} catch (int) {
		try {
			throw_probe();
		} catch (...) {
			carried = std::current_exception();
		}
	} @
	try {
		std::rethrow_exception(carried);
	} @catch (Probe *probe) {
		event("%s", probe->name);
	}
	carried = nullptr;
	CHECK_EVENTS("+4 -4 thrown ~thrown");
}

static void throw_uncaught_cxx(void)
{
	throw std::runtime_error("nobody wanted this");
}

TEST(an_uncaught_cxx_exception_keeps_its_own_report)
{
	struct child child = run_child(throw_uncaught_cxx);

	CHECK_EQ(child.signal, SIGABRT);
	CHECK_CONTAINS(child.errors, "nobody wanted this");
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
