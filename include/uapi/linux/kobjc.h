/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The interface of /dev/kobjc, an Objective-C runtime.
 *
 * A process opens the device, creates a runtime with KOBJC_IOC_CREATE and maps
 * the runtime's arena, read-only and shared. It describes its classes with
 * KOBJC_IOC_MAP_IMAGES and finds methods in the arena's tables, or with
 * KOBJC_IOC_LOOKUP when they miss. The kernel never runs the process's code:
 * where a method has to run, the reply names it and the next request reports
 * that it has.
 *
 * A class, a method, a category and an image are each known by an address in
 * the process, which the kernel uses as a key only. An IMP is just a number. A
 * selector is the address of its one name in the arena.
 *
 * Errors that any request can give:
 *
 * - EFAULT: the request, or memory that it names, cannot be read or written.
 * - EINVAL: the request has the wrong size, an unknown flag, a reserved field
 *   that is not zero or a value that makes no sense.
 * - E2BIG: a limit is exceeded (see &kobjc_header.limit).
 * - ENXIO: the file descriptor has no runtime.
 * - ESTALE: the cookie is not that of the file descriptor's runtime.
 * - EPERM: the runtime belongs to another address space.
 * - ENOENT: a class, method or image that it names is not registered.
 * - ENOMSG: a selector that it names is not one.
 * - EAGAIN: ivars have to slide first: see &struct kobjc_slide.
 * - ENOMEM, and EINTR for a fatal signal.
 *
 * A request that fails changes nothing, except that selectors it has read stay
 * registered, selector references it has overwritten stay so, and classes it
 * has realized stay realized. A request is found to be writable before it is
 * run; if it has ceased to be by the end, it gives EFAULT but has had its effect.
 */
#ifndef _UAPI_LINUX_KOBJC_H
#define _UAPI_LINUX_KOBJC_H

#include <linux/ioctl.h>
#include <linux/types.h>

/* Grows with each release that changes this file. A kernel serves no other. */
#define KOBJC_ABI_VERSION 3

/**
 * enum kobjc_limit - What a request had too much of
 * @KOBJC_LIMIT_NONE: No limit was exceeded.
 * @KOBJC_LIMIT_NAME: Bytes in a name or a path.
 * @KOBJC_LIMIT_IMAGES: Images in a runtime.
 * @KOBJC_LIMIT_CLASSES: Classes in a runtime, metaclasses aside.
 * @KOBJC_LIMIT_CATEGORIES: Categories in a runtime.
 * @KOBJC_LIMIT_SELECTORS: Selectors in a runtime.
 * @KOBJC_LIMIT_REFERENCES: Selector references in an image.
 * @KOBJC_LIMIT_METHODS: Methods in one list.
 * @KOBJC_LIMIT_IVARS: Ivars of one class.
 * @KOBJC_LIMIT_ADDITIONS: Methods and lists added to one class at run time.
 * @KOBJC_LIMIT_DEPTH: Levels of inheritance.
 * @KOBJC_LIMIT_INSTANCE_SIZE: Bytes in an instance.
 * @KOBJC_LIMIT_ARENA: Bytes in the arena, which KOBJC_IOC_EXTEND can add to.
 * @KOBJC_LIMIT_MEMORY: Bytes of kernel memory in a runtime.
 * @KOBJC_LIMIT_RECORDS: Bytes of records from one KOBJC_IOC_INSPECT.
 * @KOBJC_LIMIT_BUCKETS: Buckets in one table.
 */
enum kobjc_limit {
	KOBJC_LIMIT_NONE,
	KOBJC_LIMIT_NAME,
	KOBJC_LIMIT_IMAGES,
	KOBJC_LIMIT_CLASSES,
	KOBJC_LIMIT_CATEGORIES,
	KOBJC_LIMIT_SELECTORS,
	KOBJC_LIMIT_REFERENCES,
	KOBJC_LIMIT_METHODS,
	KOBJC_LIMIT_IVARS,
	KOBJC_LIMIT_ADDITIONS,
	KOBJC_LIMIT_DEPTH,
	KOBJC_LIMIT_INSTANCE_SIZE,
	KOBJC_LIMIT_ARENA,
	KOBJC_LIMIT_MEMORY,
	KOBJC_LIMIT_RECORDS,
	KOBJC_LIMIT_BUCKETS,
};

/* The request has left notices for KOBJC_IOC_NOTICE. */
#define KOBJC_STATUS_NOTICES (1U << 0)
/* A tracer keeps this answer out of the table, so do not remember it either. */
#define KOBJC_STATUS_TRACED (1U << 1)
/* It went without a cache. The header names the limit, if one was the cause. */
#define KOBJC_STATUS_NO_ROOM (1U << 2)

/**
 * struct kobjc_header - The start of every request
 * @size: Size of the whole request.
 * @flags: The request's own flags; zero where it has none.
 * @cookie: From KOBJC_IOC_CREATE or KOBJC_IOC_CLONE. It shows that the
 *          file descriptor has not been closed and reused.
 * @status: Out: KOBJC_STATUS_* bits.
 * @limit: Out: with E2BIG or KOBJC_STATUS_NO_ROOM, an &enum kobjc_limit.
 * @culprit: Out: with a @limit its value; with other errors the address
 *           at fault, or zero.
 *
 * The kernel writes the request back whether it succeeds or fails, unless it is
 * refused for its size or flags, or cannot be read.
 */
struct kobjc_header {
	__u32 size;
	__u32 flags;
	__u64 cookie;
	__u32 status;
	__u32 limit;
	__u64 culprit;
};

/*
 * The arena
 */

#define KOBJC_ARENA_GRANULE 0x10000
#define KOBJC_MAX_EXTENTS 16

/**
 * struct kobjc_extent - A part of the arena, which has a mapping of its own
 * @address: Where the process maps it: a multiple of the page size.
 * @offset: Where in the file: the sum of the sizes of the earlier extents.
 * @size: A multiple of KOBJC_ARENA_GRANULE. It is address space only, since
 *        pages are allocated as they are needed.
 */
struct kobjc_extent {
	__u64 address;
	__u32 offset;
	__u32 size;
};

/* As a class, every class; as a subject, all that can be asked of the class. */
#define KOBJC_CHANGED_ALL 0
/* The subjects that are not addresses: protocols and properties; the version. */
#define KOBJC_CHANGED_LISTS 1
#define KOBJC_CHANGED_VERSION 2

/**
 * struct kobjc_change - Which answers one change may have made untrue
 * @cls: Those about this class or metaclass, or KOBJC_CHANGED_ALL. A class that
 *       inherits the change has an entry of its own.
 * @subject: Those about this selector or method, or a KOBJC_CHANGED_* value.
 */
struct kobjc_change {
	__u64 cls;
	__u64 subject;
};

#define KOBJC_JOURNAL_SIZE 256

/**
 * struct kobjc_arena_header - The first bytes of the arena
 * @names_generation: Grows when a class is registered or removed.
 * @generation: Grows when a realized class is removed, or its methods, lists,
 *              version or superclass change.
 * @journal: The latest changes. The one that took @generation from n to n + 1
 *           is at n modulo the size, until @generation is n plus the size.
 * @extents: Oldest first. The size is zero until the rest has been written.
 *
 * An answer stays true while the generation, read before asking, stays the same.
 * After that it is still true if no change since then concerns it.
 */
struct kobjc_arena_header {
	__u64 names_generation;
	__u64 generation;
	struct kobjc_change journal[KOBJC_JOURNAL_SIZE];
	struct kobjc_extent extents[KOBJC_MAX_EXTENTS];
};

/**
 * struct kobjc_bucket - One entry of a method cache
 * @selector: Zero while the bucket is empty. It is written once, after @imp. In
 *            the answer to a KOBJC_LOOKUP_OWN it has KOBJC_BUCKET_OWN added.
 *            In a failure that a tracer keeps from sends, KOBJC_BUCKET_TRACED.
 * @imp: The method, or one of the markers of &struct kobjc_create.
 */
struct kobjc_bucket {
	__u64 selector;
	__u64 imp;
};

#define KOBJC_BUCKET_OWN 1
#define KOBJC_BUCKET_TRACED 2

/**
 * struct kobjc_table - The method cache of one class
 * @mask: A search starts (selector & @mask) bytes into @buckets, and goes on
 *        to the next bucket, wrapping round, until it meets an empty one.
 * @plain: Bit n is set while a bucket holds the nth &struct kobjc_plain_method.
 *         It changes when that bucket's IMP does, under the same rules.
 * @reserved: Zero.
 * @buckets: At least one is empty.
 *
 * A table may be read without a lock for as long as its class is registered.
 * One that has been outgrown holds miss markers only.
 */
struct kobjc_table {
	__u32 mask;
	__u32 plain;
	__u32 reserved[2];
	struct kobjc_bucket buckets[];
};

/*
 * Runtimes
 */

/* Also leave a notice for each class realized and category attached. */
#define KOBJC_CREATE_NOTICE_SETUP (1U << 0)
/* Also leave a notice for each method that a category hides. */
#define KOBJC_CREATE_NOTICE_REPLACED (1U << 1)

#define KOBJC_MAX_PLAIN_METHODS 16

/**
 * struct kobjc_plain_method - A method whose work the caller can do in its place
 * @name: Address of its selector's name.
 * @imp: Its function, which is neither marker.
 */
struct kobjc_plain_method {
	__u64 name;
	__u64 imp;
};

/**
 * struct kobjc_create - Give the file descriptor a new runtime
 * @header: KOBJC_CREATE_* flags. The cookie is written, not read.
 * @abi_version: The KOBJC_ABI_VERSION that the caller was built with.
 * @arena_size: The size of the arena's first extent.
 * @arena: Its address.
 * @mailbox: Address of a &struct kobjc_reclaim.
 * @miss_imp: The marker for a bucket whose method must be looked up again.
 * @forward_imp: The marker for a selector that the class has no method for.
 * @nop_imp: The +initialize of a root class that has none.
 * @plain_methods: Address of an array of &struct kobjc_plain_method.
 * @plain_count: Its length, which is at most KOBJC_MAX_PLAIN_METHODS.
 * @reserved: Zero.
 *
 * Errors: EPROTONOSUPPORT for an ABI version other than the kernel's,
 * EBUSY if the file descriptor already has a runtime.
 */
struct kobjc_create {
	struct kobjc_header header;
	__u32 abi_version;
	__u32 arena_size;
	__u64 arena;
	__u64 mailbox;
	__u64 miss_imp;
	__u64 forward_imp;
	__u64 nop_imp;
	__u64 plain_methods;
	__u32 plain_count;
	__u32 reserved;
};

/**
 * struct kobjc_extend - Add an extent to the arena
 * @header: No flags.
 * @extent: The caller maps it first, since any later reply may point into it.
 *
 * Errors: EEXIST if the arena does not end at the extent's offset, as when
 * another thread has come first; EINVAL if the addresses overlap the arena's.
 */
struct kobjc_extend {
	struct kobjc_header header;
	struct kobjc_extent extent;
};

/**
 * struct kobjc_reclaim - Get a file descriptor for the file behind a mapping
 * @cookie: That of the file's runtime.
 * @fd: In: negative. Out: a close-on-exec file descriptor, or a negative errno.
 * @reserved: Zero.
 *
 * This is no ioctl, since its sender has nothing to send one to. It lies at
 * &kobjc_create.mailbox, and madvise(MADV_WILLNEED) on the arena or on a parked
 * clone submits it. The advice does nothing, and leaves @fd as it was, unless a
 * valid request is there and the runtime is the caller's or nobody's.
 */
struct kobjc_reclaim {
	__u64 cookie;
	__s32 fd;
	__u32 reserved;
};

/*
 * Return zero and no file descriptor. The next private, inaccessible mapping at
 * KOBJC_PARK_OFFSET gets the copy's file, for the child to reclaim it from.
 */
#define KOBJC_CLONE_PARK (1U << 0)
#define KOBJC_PARK_OFFSET 0x80000000

/**
 * struct kobjc_clone - Copy the runtime, ahead of a fork by this thread
 * @header: KOBJC_CLONE_PARK, or no flags.
 * @cookie: Out: the copy's cookie.
 *
 * Returns a new close-on-exec file descriptor. The copy belongs to no address
 * space until the child sends it KOBJC_IOC_ADOPT (a bare header), which also
 * makes the caller heir to this thread's +load and +initialize calls. The child
 * then maps the extents at the same addresses: fork does not copy the mappings.
 *
 * The copy is lazy. The two sides read one runtime until a request would change
 * it, or would be refused. That request makes the real copy, so it can give
 * ENOMEM even if it allocates nothing else. A lookup may go uncached meanwhile.
 */
struct kobjc_clone {
	struct kobjc_header header;
	__u64 cookie;
};

/*
 * Images
 */

/**
 * struct kobjc_method - A method in the process's memory
 * @name: Address of the selector's text.
 * @types: Not read.
 * @imp: The first implementation. Later ones are known to the kernel only.
 */
struct kobjc_method {
	__u64 name;
	__u64 types;
	__u64 imp;
};

/**
 * struct kobjc_ivar - An ivar in the process's memory
 * @offset: Address of its 32-bit offset, or zero to be passed over.
 * @name: Not read.
 * @type: Not read.
 * @alignment_log2: All ones stands for a word.
 * @size: Not read.
 */
struct kobjc_ivar {
	__u64 offset;
	__u64 name;
	__u64 type;
	__u32 alignment_log2;
	__u32 size;
};

/**
 * struct kobjc_lists_desc - What a class, metaclass or half a category declares
 * @methods: Address of an array of &struct kobjc_method. It is read when the
 *           class is realized, and must overlap no other.
 * @method_count: Its length.
 * @reserved: Zero.
 * @protocols: A key that KOBJC_LIST_PROTOCOLS gives back, or zero.
 * @properties: A key that KOBJC_LIST_PROPERTIES gives back, or zero.
 */
struct kobjc_lists_desc {
	__u64 methods;
	__u32 method_count;
	__u32 reserved;
	__u64 protocols;
	__u64 properties;
};

/* Flags that describe a class. The last three pass to subclasses. */
#define KOBJC_CLASS_ROOT (1U << 0)
#define KOBJC_CLASS_HAS_CXX_CTOR (1U << 1)
#define KOBJC_CLASS_HAS_CXX_DTOR (1U << 2)
#define KOBJC_CLASS_FORBIDS_ASSOCIATIONS (1U << 3)
/* Flags that only the kernel sets. */
#define KOBJC_CLASS_META (1U << 8)
#define KOBJC_CLASS_REALIZED (1U << 9)
/* An ancestor was weakly linked and is absent: the class cannot be used. */
#define KOBJC_CLASS_MISSING (1U << 10)
#define KOBJC_CLASS_ALLOCATED (1U << 11)
/* Allocated, and not yet registered. */
#define KOBJC_CLASS_CONSTRUCTING (1U << 12)
/* Shares the metaclass of the class that it is a copy of. */
#define KOBJC_CLASS_DUPLICATE (1U << 13)

/**
 * struct kobjc_class_desc - A class and its metaclass
 * @cls: The class.
 * @metaclass: Its metaclass.
 * @superclass: Zero for a root, or where a weakly linked superclass is absent.
 * @name: Address of the name.
 * @flags: KOBJC_CLASS_* flags that describe a class.
 * @instance_start: Where the compiler put the first of the class's own ivars.
 * @instance_size: Where it put their end.
 * @ivar_count: Length of @ivars.
 * @ivars: Address of an array of &struct kobjc_ivar, read if they must slide.
 * @lists: The class's.
 * @meta_lists: The metaclass's.
 */
struct kobjc_class_desc {
	__u64 cls;
	__u64 metaclass;
	__u64 superclass;
	__u64 name;
	__u32 flags;
	__u32 instance_start;
	__u32 instance_size;
	__u32 ivar_count;
	__u64 ivars;
	struct kobjc_lists_desc lists;
	struct kobjc_lists_desc meta_lists;
};

/* The category may have a +load, so its class is realized at once. */
#define KOBJC_CATEGORY_NONLAZY (1U << 0)

/**
 * struct kobjc_category_desc - A category
 * @category: The category.
 * @cls: Its class. With zero or a missing class, the category is dropped.
 * @name: Address of the name.
 * @flags: KOBJC_CATEGORY_* flags.
 * @reserved: Zero.
 * @lists: For the class.
 * @meta_lists: For the metaclass.
 */
struct kobjc_category_desc {
	__u64 category;
	__u64 cls;
	__u64 name;
	__u32 flags;
	__u32 reserved;
	struct kobjc_lists_desc lists;
	struct kobjc_lists_desc meta_lists;
};

/**
 * struct kobjc_image_desc - An executable or a shared library
 * @image: The image.
 * @path: Address of its path, which only inspection uses.
 * @selector_refs: Address of an array of __u64. Each is the address of a name,
 *                 and is overwritten with that name's selector.
 * @classes: Address of an array of &struct kobjc_class_desc. A class that an
 *           earlier image has listed is passed over.
 * @nonlazy_classes: Address of an array of __u64: the classes to realize at
 *                   once and to search for a +load.
 * @categories: Address of an array of &struct kobjc_category_desc.
 * @selector_ref_count: Length of @selector_refs.
 * @class_count: Length of @classes.
 * @nonlazy_class_count: Length of @nonlazy_classes.
 * @category_count: Length of @categories.
 */
struct kobjc_image_desc {
	__u64 image;
	__u64 path;
	__u64 selector_refs;
	__u64 classes;
	__u64 nonlazy_classes;
	__u64 categories;
	__u32 selector_ref_count;
	__u32 class_count;
	__u32 nonlazy_class_count;
	__u32 category_count;
};

/* An image that is registered already gains the classes and categories. */
#define KOBJC_MAP_EXTEND (1U << 0)

/**
 * struct kobjc_map_images - Register images, all or none
 * @header: KOBJC_MAP_EXTEND, for a single image; or no flags.
 * @images: Address of an array of &struct kobjc_image_desc, dependencies
 *          first. They may name each other's classes.
 * @count: Its length.
 * @missing_count: Out: how many classes KOBJC_LIST_MISSING would now give.
 *
 * Errors: EEXIST for an address that already stands for something else, ELOOP
 * for a class that is its own ancestor.
 */
struct kobjc_map_images {
	struct kobjc_header header;
	__u64 images;
	__u32 count;
	__u32 missing_count;
};

/**
 * struct kobjc_unmap_image - Remove an image's classes, categories and +loads
 * @header: No flags.
 * @image: The image.
 *
 * Duplicates of its classes go too. A subclass that stays, realized or not, gets
 * a KOBJC_NOTICE_ORPHAN, keeps its own methods and inherits none.
 */
struct kobjc_unmap_image {
	struct kobjc_header header;
	__u64 image;
};

/* Take the next +load of @cls: its own, then its categories', oldest first. */
#define KOBJC_LOAD_BEGIN (1U << 0)
/* Report that it has returned. */
#define KOBJC_LOAD_END (1U << 1)

/**
 * struct kobjc_load - Get this thread's next +load
 * @header: At most one KOBJC_LOAD_* flag. They are for a process that has its own
 *          order of classes. With one, @image is zero, @cls is read, and this
 *          thread's queue is not involved, so calls may nest.
 * @image: An image whose +loads join this thread's queue, or zero to report
 *         that the last call has returned. The kernel zeroes it once taken.
 * @imp: Out: the method to call, or zero to stop. From inside a +load an image
 *       only joins the queue, and this is zero.
 * @cls: Out: the receiver.
 * @selector: Out: "load".
 * @category: Out: the method's category, or zero.
 *
 * Errors: ESRCH for a report from a thread that was given no call.
 */
struct kobjc_load {
	struct kobjc_header header;
	__u64 image;
	__u64 imp;
	__u64 cls;
	__u64 selector;
	__u64 category;
};

/*
 * Selectors and classes
 */

/* Fail with ENOMSG rather than register a new selector. */
#define KOBJC_SELECTOR_EXISTING (1U << 0)

/**
 * struct kobjc_get_selector - Find or register a selector
 * @header: KOBJC_SELECTOR_* flags.
 * @name: Address of the name.
 * @selector: Out: the selector.
 */
struct kobjc_get_selector {
	struct kobjc_header header;
	__u64 name;
	__u64 selector;
};

/**
 * struct kobjc_class_info - What realization has settled about a class
 * @cls: The class or metaclass.
 * @flags: KOBJC_CLASS_* flags, inherited ones included.
 * @instance_size: After sliding; zero for a metaclass.
 */
struct kobjc_class_info {
	__u64 cls;
	__u32 flags;
	__u32 instance_size;
};

/* @subject is the address of a name. */
#define KOBJC_GET_CLASS_BY_NAME (1U << 0)

/**
 * struct kobjc_get_class - Find a class and realize it
 * @header: KOBJC_GET_CLASS_* flags.
 * @subject: The class or metaclass.
 * @info: Out.
 * @version: Out: as KOBJC_IOC_SET_VERSION left it, or zero.
 * @reserved: Zero.
 */
struct kobjc_get_class {
	struct kobjc_header header;
	__u64 subject;
	struct kobjc_class_info info;
	__s32 version;
	__u32 reserved;
};

/**
 * struct kobjc_ivar_slide - One store for the process to make
 * @address: Of a 32-bit ivar offset.
 * @value: Its final value, so that making the store twice does no harm.
 * @reserved: Zero.
 */
struct kobjc_ivar_slide {
	__u64 address;
	__u32 value;
	__u32 reserved;
};

/* The stores have been made. Nothing is returned. */
#define KOBJC_SLIDE_ACKNOWLEDGE (1U << 0)

/**
 * struct kobjc_slide - Get or acknowledge the ivar offsets of a class that slid
 * @header: KOBJC_SLIDE_* flags.
 * @cls: The culprit of an EAGAIN. Until it is acknowledged, neither it nor a
 *       descendant yields an IMP, a size or a table.
 * @slides: Address of room for @count of &struct kobjc_ivar_slide.
 * @count: In: the room. Out: how many there are, which is zero once they have
 *         been acknowledged. With too little room, none is written.
 * @instance_start: Out: after sliding.
 * @instance_size: Out: after sliding.
 * @reserved: Zero.
 */
struct kobjc_slide {
	struct kobjc_header header;
	__u64 cls;
	__u64 slides;
	__u32 count;
	__u32 instance_start;
	__u32 instance_size;
	__u32 reserved;
};

/**
 * enum kobjc_list_kind - What KOBJC_IOC_LIST lists
 * @KOBJC_LIST_CLASSES: All registered classes, which it realizes.
 * @KOBJC_LIST_MISSING: The classes that have KOBJC_CLASS_MISSING.
 * @KOBJC_LIST_METHODS: A class's own methods, in the order of search.
 * @KOBJC_LIST_PROTOCOLS: The keys of its protocol lists, in that order.
 * @KOBJC_LIST_PROPERTIES: The keys of its property lists, in that order.
 */
enum kobjc_list_kind {
	KOBJC_LIST_CLASSES,
	KOBJC_LIST_MISSING,
	KOBJC_LIST_METHODS,
	KOBJC_LIST_PROTOCOLS,
	KOBJC_LIST_PROPERTIES,
};

/**
 * struct kobjc_list - Copy out a list of addresses
 * @header: No flags.
 * @cls: The class, which is realized; zero for the first two kinds.
 * @items: Address of room for @count of __u64.
 * @kind: An &enum kobjc_list_kind.
 * @count: In: the room. Out: the list's length. What does not fit is left out.
 */
struct kobjc_list {
	struct kobjc_header header;
	__u64 cls;
	__u64 items;
	__u32 kind;
	__u32 count;
};

/*
 * Lookup and +initialize
 */

/* The class must be initialized first, as for a message. */
#define KOBJC_LOOKUP_INITIALIZE (1U << 0)
/* If there is no method, the class's resolvers get their turn. */
#define KOBJC_LOOKUP_RESOLVE (1U << 1)
/* Search this class alone. It excludes KOBJC_LOOKUP_RESOLVE. */
#define KOBJC_LOOKUP_OWN (1U << 2)
/* Also return the method's address, so pass the cache by. */
#define KOBJC_LOOKUP_METHOD (1U << 3)
/* In spite of KOBJC_LOOKUP_INITIALIZE, no message is being sent. */
#define KOBJC_LOOKUP_QUESTION (1U << 4)
/* Give KOBJC_ACTION_INITIALIZE with no call to make, and begin none. */
#define KOBJC_LOOKUP_NO_START (1U << 6)

/* Values of resolvers_tried. After the second, a failure may be cached. */
#define KOBJC_RESOLVERS_FIRST 1
#define KOBJC_RESOLVERS_ALL 2

/**
 * enum kobjc_action - What the caller of KOBJC_IOC_LOOKUP does next
 * @KOBJC_ACTION_FOUND: Use @imp.
 * @KOBJC_ACTION_FORWARD: There is no method.
 * @KOBJC_ACTION_INITIALIZE: Call @imp with @receiver and @call_selector, then
 *                           ask again with @initialized set to @receiver.
 * @KOBJC_ACTION_RESOLVE: Send @call_selector to @receiver, with the selector
 *                        as its argument, then ask again.
 * @KOBJC_ACTION_WAIT: Send KOBJC_IOC_WAIT for the class, then ask again.
 */
enum kobjc_action {
	KOBJC_ACTION_FOUND,
	KOBJC_ACTION_FORWARD,
	KOBJC_ACTION_INITIALIZE,
	KOBJC_ACTION_RESOLVE,
	KOBJC_ACTION_WAIT,
};

/* The table is this thread's until any +initialize ends on it, then nobody's. */
#define KOBJC_UNTIL_ANY 1

/**
 * struct kobjc_offer - A table that the caller would otherwise have to ask for
 * @cls: A class or metaclass. Zero in an offer that is unused, which comes last.
 * @table: Its table.
 * @private_until: Zero if any thread may use the table. Or else this thread
 *                 alone may, until the +initialize that it runs for this class
 *                 ends, and any thread after that; or KOBJC_UNTIL_ANY.
 */
struct kobjc_offer {
	__u64 cls;
	__u64 table;
	__u64 private_until;
};

#define KOBJC_MAX_OFFERS 2

/**
 * struct kobjc_lookup - Find a method, and fill the class's cache
 * @header: KOBJC_LOOKUP_* flags.
 * @cls: The class or metaclass to start at. Zero to send @initialized alone.
 * @selector: The selector.
 * @initialized: A class whose +initialize has ended on this thread, however it
 *               ended, or zero. The report is taken first and stands even if
 *               the rest fails; the kernel zeroes the field once it is taken.
 * @resolvers_tried: Zero at first; then as the kernel left it. A process that
 *                   calls resolvers of its own accord gives KOBJC_RESOLVERS_ALL,
 *                   without KOBJC_LOOKUP_RESOLVE. The failure may then be
 *                   cached for other classes too.
 * @action: Out: an &enum kobjc_action.
 * @imp: Out.
 * @method: Out: with KOBJC_LOOKUP_METHOD. Zero for &kobjc_create.nop_imp.
 * @receiver: Out.
 * @call_selector: Out.
 * @table: Out: the class's table for any thread to use, or zero.
 * @info: Out: of the class that @cls is, or is the metaclass of. It saves a
 *        request. It is all zero if the lookup took no lock, which is usual
 *        once the class has a table.
 * @offers: Out: the tables of @cls and its other half or, with
 *          KOBJC_ACTION_INITIALIZE, those for that call. There are none if the
 *          lookup took no lock.
 *
 * Errors: ESRCH for a report of a call that this thread was not given;
 * EOWNERDEAD if a fork left the culprit's +initialize behind on another thread.
 */
struct kobjc_lookup {
	struct kobjc_header header;
	__u64 cls;
	__u64 selector;
	__u64 initialized;
	__u32 resolvers_tried;
	__u32 action;
	__u64 imp;
	__u64 method;
	__u64 receiver;
	__u64 call_selector;
	__u64 table;
	struct kobjc_class_info info;
	struct kobjc_offer offers[KOBJC_MAX_OFFERS];
};

/* For KOBJC_IOC_DISPOSE_PAIR: give the same answer, but remove nothing. */
#define KOBJC_DISPOSE_CHECK (1U << 0)

/**
 * struct kobjc_subject - A request that only names a class
 * @header: KOBJC_DISPOSE_CHECK, or no flags.
 * @cls: The class.
 *
 * KOBJC_IOC_WAIT sleeps while another thread's +initialize keeps this thread
 * from the class. A signal interrupts it, and it may be restarted.
 *
 * KOBJC_IOC_FLUSH empties the caches of the class and its descendants, or with
 * zero those of all classes.
 *
 * KOBJC_IOC_DISPOSE_PAIR removes an allocated class and its metaclass. Errors:
 * EINVAL for a compiled class or a metaclass; EBUSY while it has a subclass or
 * a duplicate, or is being initialized.
 */
struct kobjc_subject {
	struct kobjc_header header;
	__u64 cls;
};

/*
 * Change at run time
 */

/**
 * struct kobjc_allocate_pair - Add a class and a metaclass, with no name entry
 * @header: No flags.
 * @cls: The class.
 * @metaclass: Its metaclass.
 * @superclass: Zero for a root class.
 * @name: Address of the name.
 * @info: Out: an instance is as large as the superclass's, or for a root a word.
 *
 * Errors: EEXIST if the name or either address is taken, EINVAL if @superclass
 * is a metaclass or is under construction.
 */
struct kobjc_allocate_pair {
	struct kobjc_header header;
	__u64 cls;
	__u64 metaclass;
	__u64 superclass;
	__u64 name;
	struct kobjc_class_info info;
};

/**
 * struct kobjc_register_pair - End an allocated class's construction
 * @header: No flags.
 * @cls: The class. If its name has been taken since, it gets a notice instead.
 * @instance_size: With the ivars that have been added.
 * @reserved: Zero.
 *
 * Errors: EALREADY if the class is not under construction.
 */
struct kobjc_register_pair {
	struct kobjc_header header;
	__u64 cls;
	__u32 instance_size;
	__u32 reserved;
};

/**
 * struct kobjc_duplicate - Register a class that shares another's metaclass
 * @header: No flags.
 * @original: It gives the copy its superclass, size, flags and version.
 * @cls: The copy.
 * @name: Address of its name.
 * @lists: Its methods, which are read at once.
 * @info: Out.
 */
struct kobjc_duplicate {
	struct kobjc_header header;
	__u64 original;
	__u64 cls;
	__u64 name;
	struct kobjc_lists_desc lists;
	struct kobjc_class_info info;
};

/**
 * struct kobjc_set_superclass - Move a class and its metaclass; no ivar slides
 * @header: No flags.
 * @cls: The class.
 * @superclass: Its new superclass.
 *
 * Errors: ELOOP if that is the class itself or one of its descendants. EOVERFLOW
 * if the class is realized, and has no room for that superclass's ivars.
 */
struct kobjc_set_superclass {
	struct kobjc_header header;
	__u64 cls;
	__u64 superclass;
};

/**
 * struct kobjc_set_version - Set a class's version number
 * @header: No flags.
 * @cls: The class.
 * @version: Any number.
 * @reserved: Zero.
 */
struct kobjc_set_version {
	struct kobjc_header header;
	__u64 cls;
	__s32 version;
	__u32 reserved;
};

/* If the class has the method, set its IMP rather than leave it alone. */
#define KOBJC_ADD_METHOD_REPLACE (1U << 0)

/**
 * struct kobjc_add_method - Add a method unless the class has its own
 * @header: KOBJC_ADD_METHOD_* flags.
 * @cls: The class or metaclass.
 * @selector: The selector.
 * @imp: The implementation.
 * @method: The address that the method will be known by. It is not read.
 * @existing: Out: the class's own method, or zero if @method was added.
 * @previous_imp: Out: what the IMP of @existing was.
 */
struct kobjc_add_method {
	struct kobjc_header header;
	__u64 cls;
	__u64 selector;
	__u64 imp;
	__u64 method;
	__u64 existing;
	__u64 previous_imp;
};

/**
 * struct kobjc_add_lists - Put lists in front of a class's others
 * @header: No flags.
 * @cls: The class or metaclass.
 * @protocols: A key, or zero.
 * @properties: A key, or zero.
 */
struct kobjc_add_lists {
	struct kobjc_header header;
	__u64 cls;
	__u64 protocols;
	__u64 properties;
};

/* Set the method's IMP to @imp. */
#define KOBJC_METHOD_SET (1U << 0)
/* Exchange it with that of @other, in one step as any sender sees it. */
#define KOBJC_METHOD_EXCHANGE (1U << 1)

/**
 * struct kobjc_method_imp - Get, set or exchange a method's IMP
 * @header: At most one KOBJC_METHOD_* flag.
 * @method: A method of a realized class.
 * @other: Another, or the same.
 * @imp: In: the new IMP. Out: the one that @method had.
 */
struct kobjc_method_imp {
	struct kobjc_header header;
	__u64 method;
	__u64 other;
	__u64 imp;
};

/*
 * Notices
 */

/**
 * enum kobjc_notice_kind - Something that the process may want to print
 * @KOBJC_NOTICE_NONE: There are no more.
 * @KOBJC_NOTICE_DUPLICATE_NAME: @cls did not get its name: @other has it.
 * @KOBJC_NOTICE_ORPHAN: @cls has outlived its superclass, named in @detail.
 * @KOBJC_NOTICE_CYCLE: Waiting for @cls would have closed a cycle through the
 *                      +initialize of the classes named in @detail.
 * @KOBJC_NOTICE_REALIZED: @cls has been realized.
 * @KOBJC_NOTICE_ATTACHED: The category named in @detail has joined @cls.
 * @KOBJC_NOTICE_REPLACED: That category hides the method for selector @other.
 */
enum kobjc_notice_kind {
	KOBJC_NOTICE_NONE,
	KOBJC_NOTICE_DUPLICATE_NAME,
	KOBJC_NOTICE_ORPHAN,
	KOBJC_NOTICE_CYCLE,
	KOBJC_NOTICE_REALIZED,
	KOBJC_NOTICE_ATTACHED,
	KOBJC_NOTICE_REPLACED,
};

#define KOBJC_NOTICE_TEXT_SIZE 256

/**
 * struct kobjc_notice - Take the oldest notice
 * @header: No flags.
 * @kind: Out: an &enum kobjc_notice_kind.
 * @class_flags: Out: the KOBJC_CLASS_* flags of @cls.
 * @cls: Out: a class or metaclass, which may be gone by now.
 * @other: Out.
 * @name: Out: the name of @cls, cut short if need be, and terminated.
 * @detail: Out: text, likewise.
 */
struct kobjc_notice {
	struct kobjc_header header;
	__u32 kind;
	__u32 class_flags;
	__u64 cls;
	__u64 other;
	char name[KOBJC_NOTICE_TEXT_SIZE];
	char detail[KOBJC_NOTICE_TEXT_SIZE];
};

/*
 * Inspection
 */

/**
 * struct kobjc_observe - Get the right to inspect and to trace a runtime
 * @header: No flags. The cookie is neither read nor written.
 * @memory_fd: The open /proc/PID/mem of the runtime's process, which shows that
 *             the caller may ptrace it. That process itself needs none.
 * @reserved: Zero.
 *
 * Returns an observer: a new close-on-exec file descriptor, which takes
 * KOBJC_IOC_INSPECT and KOBJC_IOC_TRACE from anyone, and keeps the runtime alive.
 */
struct kobjc_observe {
	struct kobjc_header header;
	__s32 memory_fd;
	__u32 reserved;
};

/**
 * struct kobjc_inspect - Describe the runtime, or one class, at one instant
 * @header: No flags. The cookie is neither read nor written.
 * @cls: Zero for the runtime: each image, followed by its categories, then
 *       each class that is not a metaclass, all oldest first, then each waiter.
 *       Or a class or metaclass: its record, then its lists in the order of
 *       search, each followed by its methods, then its cache's buckets.
 * @records: Address of room for @size bytes of records.
 * @size: In: the room. Out: the bytes that the records take. With too little
 *        room, none is written.
 * @reserved: Zero.
 *
 * The runtime's process may send this, and so may the holder of an observer. It
 * changes nothing, realizes no class and does not count as an entry.
 */
struct kobjc_inspect {
	struct kobjc_header header;
	__u64 cls;
	__u64 records;
	__u32 size;
	__u32 reserved;
};

/**
 * enum kobjc_record_kind - What a record describes
 * @KOBJC_RECORD_IMAGE: See &struct kobjc_image_record.
 * @KOBJC_RECORD_CATEGORY: See &struct kobjc_category_record.
 * @KOBJC_RECORD_CLASS: See &struct kobjc_class_record.
 * @KOBJC_RECORD_WAITER: See &struct kobjc_waiter_record.
 * @KOBJC_RECORD_LISTS: See &struct kobjc_lists_record.
 * @KOBJC_RECORD_METHOD: See &struct kobjc_method_record.
 * @KOBJC_RECORD_BUCKET: See &struct kobjc_bucket_record.
 * @KOBJC_RECORD_MESSAGE: See &struct kobjc_message_record.
 * @KOBJC_RECORD_LOSS: See &struct kobjc_loss_record.
 * @KOBJC_RECORD_DEATH: See &struct kobjc_death_record.
 */
enum kobjc_record_kind {
	KOBJC_RECORD_IMAGE = 1,
	KOBJC_RECORD_CATEGORY,
	KOBJC_RECORD_CLASS,
	KOBJC_RECORD_WAITER,
	KOBJC_RECORD_LISTS,
	KOBJC_RECORD_METHOD,
	KOBJC_RECORD_BUCKET,
	KOBJC_RECORD_MESSAGE,
	KOBJC_RECORD_LOSS,
	KOBJC_RECORD_DEATH,
};

/**
 * struct kobjc_record - The start of every record
 * @size: Bytes from here to the next record, a multiple of eight.
 * @kind: An &enum kobjc_record_kind. Pass over one that you do not know.
 * @text: Bytes from here to the record's text. Later versions may put more
 *        fields before it. It is terminated, and may hold any other byte.
 *
 * Addresses in a record are the inspected process's. A thread's id is as the
 * caller's pid namespace has it, or zero if the thread is outside that.
 */
struct kobjc_record {
	__u32 size;
	__u16 kind;
	__u16 text;
};

/**
 * struct kobjc_image_record - A mapped image
 * @record: The text is its path.
 * @image: The image.
 */
struct kobjc_image_record {
	struct kobjc_record record;
	__u64 image;
};

/**
 * struct kobjc_category_record - A category, attached or queued
 * @record: The text is its name.
 * @category: The category.
 * @cls: Its class; zero if it gives the class nothing, or the class is gone.
 * @image: Its image.
 */
struct kobjc_category_record {
	struct kobjc_record record;
	__u64 category;
	__u64 cls;
	__u64 image;
};

/**
 * enum kobjc_initialize_state - How far a class's own +initialize has come
 * @KOBJC_INITIALIZE_UNSTARTED: The class has had no message.
 * @KOBJC_INITIALIZE_RUNNING: A thread is calling it.
 * @KOBJC_INITIALIZE_OVER: It has ended, or there is none. Other threads still
 *                         wait while an ancestor's is running.
 * @KOBJC_INITIALIZE_STRANDED: A fork left it behind on another thread.
 */
enum kobjc_initialize_state {
	KOBJC_INITIALIZE_UNSTARTED,
	KOBJC_INITIALIZE_RUNNING,
	KOBJC_INITIALIZE_OVER,
	KOBJC_INITIALIZE_STRANDED,
};

/**
 * struct kobjc_class_record - A class or a metaclass
 * @record: The text is its name, which need not be unique.
 * @cls: The class or metaclass.
 * @peer: A class's metaclass, a metaclass's class.
 * @superclass: Or zero. That of an unrealized metaclass is not known yet, and
 *              that of an unrealized class may be gone.
 * @image: Zero if it was made at run time.
 * @flags: KOBJC_CLASS_* flags.
 * @instance_size: Before any slide, until the class is realized.
 * @initialize: An &enum kobjc_initialize_state.
 * @thread: With KOBJC_INITIALIZE_RUNNING, the thread. Otherwise zero.
 * @ro_bytes: Kernel memory that it has had since it was registered.
 * @rw_bytes: What realization added, its own methods included.
 * @rw_ext_bytes: What attached categories and changes at run time added.
 * @buckets: In its cache, or zero if it has none.
 * @used_buckets: Those that are not empty.
 */
struct kobjc_class_record {
	struct kobjc_record record;
	__u64 cls;
	__u64 peer;
	__u64 superclass;
	__u64 image;
	__u32 flags;
	__u32 instance_size;
	__u32 initialize;
	__s32 thread;
	__u64 ro_bytes;
	__u64 rw_bytes;
	__u64 rw_ext_bytes;
	__u32 buckets;
	__u32 used_buckets;
};

/**
 * struct kobjc_waiter_record - A thread that sleeps in KOBJC_IOC_WAIT
 * @record: The text is empty.
 * @cls: The class whose +initialize it is waiting for.
 * @thread: The thread.
 * @reserved: Zero.
 */
struct kobjc_waiter_record {
	struct kobjc_record record;
	__u64 cls;
	__s32 thread;
	__u32 reserved;
};

/**
 * enum kobjc_source - Where a class got some lists
 * @KOBJC_SOURCE_CLASS: They are its own.
 * @KOBJC_SOURCE_CATEGORY: From a category.
 * @KOBJC_SOURCE_ADDED: From KOBJC_IOC_ADD_METHOD or KOBJC_IOC_ADD_LISTS.
 */
enum kobjc_source {
	KOBJC_SOURCE_CLASS,
	KOBJC_SOURCE_CATEGORY,
	KOBJC_SOURCE_ADDED,
};

/**
 * struct kobjc_lists_record - What one source gives a class or a metaclass
 * @record: The text is the category's name, or empty.
 * @category: Or zero.
 * @source: An &enum kobjc_source.
 * @method_count: As many method records follow, if the class is realized.
 *                Until then the kernel has not read them, and none does.
 * @methods: As in &struct kobjc_lists_desc.
 * @protocols: Likewise.
 * @properties: Likewise.
 */
struct kobjc_lists_record {
	struct kobjc_record record;
	__u64 category;
	__u32 source;
	__u32 method_count;
	__u64 methods;
	__u64 protocols;
	__u64 properties;
};

/**
 * struct kobjc_method_record - A method; the first for a selector wins
 * @record: The text is its selector's name.
 * @method: The method.
 * @imp: Its current implementation.
 * @first_imp: The one that it was read or added with.
 * @changed: Zero; or KOBJC_METHOD_SET or KOBJC_METHOD_EXCHANGE, whichever gave
 *           it @imp. KOBJC_ADD_METHOD_REPLACE counts as the former.
 * @reserved: Zero.
 */
struct kobjc_method_record {
	struct kobjc_record record;
	__u64 method;
	__u64 imp;
	__u64 first_imp;
	__u32 changed;
	__u32 reserved;
};

/* The bucket answers a KOBJC_LOOKUP_OWN. */
#define KOBJC_CACHED_OWN (1U << 0)
/* It holds &kobjc_create.miss_imp. */
#define KOBJC_CACHED_MISS (1U << 1)
/* It holds &kobjc_create.forward_imp. */
#define KOBJC_CACHED_FORWARD (1U << 2)
/* Its selector has KOBJC_BUCKET_TRACED. */
#define KOBJC_CACHED_TRACED (1U << 3)

/**
 * struct kobjc_bucket_record - A bucket that is not empty
 * @record: The text is its selector's name.
 * @imp: A method or a marker.
 * @flags: KOBJC_CACHED_* flags.
 * @probes: How many buckets a search tries to find this one.
 */
struct kobjc_bucket_record {
	struct kobjc_record record;
	__u64 imp;
	__u32 flags;
	__u32 probes;
};

/*
 * Tracing
 */

#define KOBJC_MIN_TRACE_BUFFER 0x4000
#define KOBJC_MAX_TRACE_BUFFER 0x4000000

/**
 * struct kobjc_trace - Be told of the messages that the runtime's process sends
 * @header: No flags. The cookie is neither read nor written.
 * @class_name: Address of patterns for classes, or zero for any. A class that
 *              none matches is treated as its superclass is, even a later one.
 * @selector_name: Address of patterns for selectors, or zero for any.
 * @buffer_size: Bytes of records that may wait to be read: a power of two from
 *               KOBJC_MIN_TRACE_BUFFER to KOBJC_MAX_TRACE_BUFFER.
 * @reserved: Zero.
 *
 * The runtime's process may send this, and so may the holder of an observer.
 * From then on no table answers a chosen message. Each lookup of
 * one that has KOBJC_LOOKUP_INITIALIZE and is no question leaves a record, once
 * it gives KOBJC_ACTION_FOUND or KOBJC_ACTION_FORWARD.
 *
 * Patterns are a string as long as a name, with one on each line. '*' and '?' are
 * wild, and a backslash quotes. One that starts with '/' is for the file name of a
 * class's image. One that starts with '!' excludes; if all do, the rest is chosen.
 *
 * Returns a new close-on-exec file descriptor, to poll and to read the records
 * from. A read may end inside a record, and one that gives EFAULT loses some.
 * The trace stops when that is closed or is sent KOBJC_IOC_STOP_TRACE, or when
 * the runtime's last file descriptor and mapping have gone. After the remaining
 * records a read then returns zero. A clone of the runtime is not traced.
 *
 * Errors: EBUSY if the runtime has a tracer, EINVAL for a '[' that is not quoted.
 */
struct kobjc_trace {
	struct kobjc_header header;
	__u64 class_name;
	__u64 selector_name;
	__u32 buffer_size;
	__u32 reserved;
};

/* The search began at a metaclass. */
#define KOBJC_MESSAGE_META (1U << 0)
/* It gave KOBJC_ACTION_FORWARD. */
#define KOBJC_MESSAGE_NO_METHOD (1U << 1)

/**
 * struct kobjc_message_record - A message that is about to be delivered
 * @record: The text is the name of the class at which the search began. After
 *          its terminator comes the selector's name, terminated too.
 * @thread: The sender.
 * @flags: KOBJC_MESSAGE_* flags.
 * @time: CLOCK_MONOTONIC, in nanoseconds.
 */
struct kobjc_message_record {
	struct kobjc_record record;
	__s32 thread;
	__u32 flags;
	__u64 time;
};

/**
 * struct kobjc_loss_record - Stands for messages that found the buffer full
 * @record: The text is empty.
 * @count: How many there were.
 */
struct kobjc_loss_record {
	struct kobjc_record record;
	__u64 count;
};

/**
 * struct kobjc_death_record - The last record, if a signal ended the process
 * @record: The text is empty.
 * @signal: Its number.
 */
struct kobjc_death_record {
	struct kobjc_record record;
	__u64 signal;
};

/* Room for any request, for code that handles them all alike. */
union kobjc_request {
	struct kobjc_header header;
	struct kobjc_create create;
	struct kobjc_extend extend;
	struct kobjc_clone clone;
	struct kobjc_map_images map_images;
	struct kobjc_unmap_image unmap_image;
	struct kobjc_load load;
	struct kobjc_get_selector get_selector;
	struct kobjc_get_class get_class;
	struct kobjc_slide slide;
	struct kobjc_list list;
	struct kobjc_lookup lookup;
	struct kobjc_subject subject;
	struct kobjc_allocate_pair allocate_pair;
	struct kobjc_register_pair register_pair;
	struct kobjc_duplicate duplicate;
	struct kobjc_set_superclass set_superclass;
	struct kobjc_set_version set_version;
	struct kobjc_add_method add_method;
	struct kobjc_add_lists add_lists;
	struct kobjc_method_imp method_imp;
	struct kobjc_notice notice;
	struct kobjc_inspect inspect;
	struct kobjc_trace trace;
	struct kobjc_observe observe;
};

/* The numbers encode the header alone, which has the size of the rest. */
#define KOBJC_IOC_TYPE 0xBD
#define KOBJC_IOC(number) _IOWR(KOBJC_IOC_TYPE, number, struct kobjc_header)

/* Takes no argument, and returns the kernel's KOBJC_ABI_VERSION. */
#define KOBJC_IOC_ABI_VERSION _IO(KOBJC_IOC_TYPE, 0)

#define KOBJC_IOC_CREATE KOBJC_IOC(1) /* struct kobjc_create */
#define KOBJC_IOC_EXTEND KOBJC_IOC(2) /* struct kobjc_extend */
#define KOBJC_IOC_CLONE KOBJC_IOC(3) /* struct kobjc_clone */
#define KOBJC_IOC_ADOPT KOBJC_IOC(4) /* struct kobjc_header */
#define KOBJC_IOC_MAP_IMAGES KOBJC_IOC(5) /* struct kobjc_map_images */
#define KOBJC_IOC_UNMAP_IMAGE KOBJC_IOC(6) /* struct kobjc_unmap_image */
#define KOBJC_IOC_LOAD KOBJC_IOC(7) /* struct kobjc_load */
#define KOBJC_IOC_GET_SELECTOR KOBJC_IOC(8) /* struct kobjc_get_selector */
#define KOBJC_IOC_GET_CLASS KOBJC_IOC(9) /* struct kobjc_get_class */
#define KOBJC_IOC_SLIDE KOBJC_IOC(10) /* struct kobjc_slide */
#define KOBJC_IOC_LIST KOBJC_IOC(11) /* struct kobjc_list */
#define KOBJC_IOC_LOOKUP KOBJC_IOC(12) /* struct kobjc_lookup */
#define KOBJC_IOC_WAIT KOBJC_IOC(13) /* struct kobjc_subject */
#define KOBJC_IOC_FLUSH KOBJC_IOC(14) /* struct kobjc_subject */
#define KOBJC_IOC_ALLOCATE_PAIR KOBJC_IOC(15) /* struct kobjc_allocate_pair */
#define KOBJC_IOC_REGISTER_PAIR KOBJC_IOC(16) /* struct kobjc_register_pair */
#define KOBJC_IOC_DISPOSE_PAIR KOBJC_IOC(17) /* struct kobjc_subject */
#define KOBJC_IOC_DUPLICATE KOBJC_IOC(18) /* struct kobjc_duplicate */
#define KOBJC_IOC_SET_SUPERCLASS KOBJC_IOC(19) /* struct kobjc_set_superclass */
#define KOBJC_IOC_SET_VERSION KOBJC_IOC(20) /* struct kobjc_set_version */
#define KOBJC_IOC_ADD_METHOD KOBJC_IOC(21) /* struct kobjc_add_method */
#define KOBJC_IOC_ADD_LISTS KOBJC_IOC(22) /* struct kobjc_add_lists */
#define KOBJC_IOC_METHOD_IMP KOBJC_IOC(23) /* struct kobjc_method_imp */
#define KOBJC_IOC_NOTICE KOBJC_IOC(24) /* struct kobjc_notice */
#define KOBJC_IOC_INSPECT KOBJC_IOC(25) /* struct kobjc_inspect */
#define KOBJC_IOC_TRACE KOBJC_IOC(26) /* struct kobjc_trace */
#define KOBJC_IOC_OBSERVE KOBJC_IOC(27) /* struct kobjc_observe */

/* For the file descriptor that KOBJC_IOC_TRACE returns. Takes no argument. */
#define KOBJC_IOC_STOP_TRACE _IO(KOBJC_IOC_TYPE, 0x80)

#endif /* _UAPI_LINUX_KOBJC_H */
