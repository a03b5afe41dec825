// SPDX-License-Identifier: GPL-2.0-only
/* The fake process's memory, and what a compiler would have put there. */

#include <linux/hashtable.h>
#include <linux/sched/signal.h>
#include <linux/stringhash.h>
#include <linux/vmalloc.h>

#include "fake.h"

#define HEAP_ADDRESS SZ_16M
#define HEAP_SIZE SZ_1M
#define BATCH_ROOM (KOBJC_MAX_DEPTH / FAKE_IMAGE_ROOM + 1)
#define IVAR_ROOM 4

struct symbol {
	struct hlist_node node;
	char text[];
};

struct fake_process fake;

static void *heap;
static size_t heap_used;
static DEFINE_HASHTABLE(symbols, 8);
static char log_text[512];

void *fake_alloc(size_t size)
{
	void *memory = heap + heap_used;

	size = ALIGN(size, sizeof(u64));
	KUNIT_ASSERT_LE(fake.test, size, HEAP_SIZE - heap_used);
	heap_used += size;
	return memset(memory, 0, size);
}

u64 fake_address(const void *memory)
{
	return HEAP_ADDRESS + (memory - heap);
}

static void *heap_at(u64 address, size_t size)
{
	u64 offset = address - HEAP_ADDRESS;

	return offset < heap_used && size <= heap_used - offset ?
		       heap + offset :
		       NULL;
}

/* Returns NULL where nothing is mapped. Any thread may call it. */
void *fake_at(u64 address)
{
	u32 offset = kobjc_arena_offset(&fake.rt->arena, address);

	if (offset || address == FAKE_ARENA)
		return kobjc_arena_at(&fake.rt->arena, offset);
	return heap_at(address, 1);
}

const char *fake_text(u64 address)
{
	if (!address)
		return "(none)";
	return fake_at(address) ?: "(unmapped)";
}

/* Returns the address of the one copy of a string. */
u64 fake_symbol(const char *format, ...)
{
	struct symbol *symbol;
	char text[64];
	va_list args;
	u32 hash;
	int size;

	va_start(args, format);
	size = vsnprintf(text, sizeof(text), format, args) + 1;
	va_end(args);
	KUNIT_ASSERT_LE(fake.test, size, sizeof(text));

	hash = full_name_hash(NULL, text, size);
	hash_for_each_possible(symbols, symbol, node, hash)
		if (!strcmp(symbol->text, text))
			return fake_address(symbol->text);

	symbol = fake_alloc(struct_size(symbol, text, size));
	memcpy(symbol->text, text, size);
	hash_add(symbols, &symbol->node, hash);
	return fake_address(symbol->text);
}

u64 fake_long_name(size_t length, char filler)
{
	return fake_address(memset(fake_alloc(length + 1), filler, length));
}

/* Adds a word to the log. */
void fake_log(const char *format, ...)
{
	size_t length;
	va_list args;

	if (log_text[0])
		strlcat(log_text, " ", sizeof(log_text));
	length = strlen(log_text);
	va_start(args, format);
	vscnprintf(log_text + length, sizeof(log_text) - length, format, args);
	va_end(args);
}

const char *fake_take_log(void)
{
	size_t size = strlen(log_text) + 1;
	char *text = memcpy(fake_alloc(size), log_text, size);

	log_text[0] = '\0';
	return text;
}

/* Counts an access, and returns whether it is the one that is to fault. */
static bool faults(void)
{
	if (!fake.mishap_in || --fake.mishap_in)
		return false;
	if (!fake.mishap_kills)
		return true;

	allow_signal(SIGKILL);
	send_sig(SIGKILL, current, 1);
	return false;
}

static int read_heap(void *to, u64 from, size_t size)
{
	const void *memory = heap_at(from, size);

	if (faults() || !memory)
		return -EFAULT;
	memcpy(to, memory, size);
	return 0;
}

static int write_heap(u64 to, const void *from, size_t size)
{
	void *memory = heap_at(to, size);

	if (faults() || !memory)
		return -EFAULT;
	memcpy(memory, from, size);
	return 0;
}

static long read_string(char *to, u64 from, size_t size)
{
	const char *text = fake_at(from);
	size_t length;

	if (faults() || !text)
		return -EFAULT;
	length = strnlen(text, size);
	memcpy(to, text, min(length + 1, size));
	return length;
}

static const struct kobjc_process_ops process_ops = {
	.read = read_heap,
	.write = write_heap,
	.read_string = read_string,
};

struct kobjc_create fake_settings(void)
{
	return (struct kobjc_create){
		.abi_version = KOBJC_ABI_VERSION,
		.arena = FAKE_ARENA,
		.arena_size = SZ_16M,
		.miss_imp = sym("(miss)"),
		.forward_imp = sym("(forward)"),
		.nop_imp = sym("(nop)"),
	};
}

KUNIT_DEFINE_ACTION_WRAPPER(put_handle, kobjc_handle_free,
			    struct kobjc_handle *);
KUNIT_DEFINE_ACTION_WRAPPER(free_heap, vfree, void *);

/* It lasts until the case ends. The release of a runtime warns of any leak. */
int fake_keep(struct kobjc_handle *handle, struct kobjc_handle **place)
{
	if (IS_ERR(handle))
		return PTR_ERR(handle);
	MUST(kunit_add_action_or_reset(fake.test, put_handle, handle));
	*place = handle;
	return 0;
}

void fake_exit(struct kobjc_handle *handle)
{
	kunit_release_action(fake.test, put_handle, handle);
}

void fake_use(struct kobjc_handle *handle)
{
	fake.handle = handle;
	fake.rt = rcu_dereference_protected(handle->rt, true);
}

/* Sends requests to a new runtime from now on. */
int fake_create(struct kobjc_create *settings, unsigned long max_bytes)
{
	int err;

	fake.reply.create = *settings;
	err = fake_keep(kobjc_handle_create(&fake.reply.create, &process_ops,
					    max_bytes),
			&fake.handle);
	if (!err)
		fake_use(fake.handle);
	return err;
}

int fake_init(struct kunit *test)
{
	struct kobjc_create settings;

	fake = (struct fake_process){ .test = test };
	hash_init(symbols);
	log_text[0] = '\0';
	heap_used = 0;
	heap = vmalloc(HEAP_SIZE);
	if (!heap || kunit_add_action_or_reset(test, free_heap, heap))
		return -ENOMEM;

	settings = fake_settings();
	return fake_create(&settings, SZ_64M);
}

/* Returns a new element of an array in the heap, which it makes if need be. */
static void *append(u64 *array, u32 *count, size_t size, u32 room)
{
	KUNIT_ASSERT_LT(fake.test, *count, room);
	if (!*array)
		*array = fake_address(fake_alloc(size * room));
	return fake_at(*array + size * (*count)++);
}

/* Adds an image to the batch. What is described next goes into it. */
struct kobjc_image_desc *fake_image(const char *name)
{
	struct kobjc_image_desc *image = append(&fake.batch.images,
						&fake.batch.count,
						sizeof(*image), BATCH_ROOM);

	image->image = sym(name);
	image->path = fake_symbol("/lib/%s", name);
	return image;
}

/* An image that nobody has named is called "image" and a number from zero. */
static struct kobjc_image_desc *last_image(void)
{
	struct kobjc_image_desc *images = fake_at(fake.batch.images);

	if (images)
		return &images[fake.batch.count - 1];
	return fake_image(
		fake_text(fake_symbol("image%lu", fake.rt->stats.images)));
}

/* Compiles those of @methods that start with @sign. */
struct kobjc_lists_desc fake_lists(const char *owner, const char *methods,
				   char sign)
{
	struct kobjc_lists_desc lists = {};
	const char *word;
	u32 room = 0;

	for (word = methods; (word = strchr(word, sign)); word++)
		room++;

	for (word = methods; (word = strchr(word, sign)); word++) {
		struct kobjc_method *method = append(&lists.methods,
						     &lists.method_count,
						     sizeof(*method), room);
		int length = strcspn(word, " ");

		method->name = fake_symbol("%.*s", length - 1, word + 1);
		method->imp = fake_symbol("%s%.*s", owner, length, word);
	}
	return lists;
}

/* An instance is one word, which belongs to the root class. */
struct kobjc_class_desc *fake_class(const char *name, const char *super,
				    const char *methods)
{
	struct kobjc_image_desc *image = last_image();
	struct kobjc_class_desc *cls = append(&image->classes,
					      &image->class_count, sizeof(*cls),
					      FAKE_IMAGE_ROOM);

	cls->cls = sym(name);
	cls->metaclass = fake_symbol("+%s", name);
	cls->superclass = sym(super);
	cls->name = sym(name);
	cls->flags = super ? 0 : KOBJC_CLASS_ROOT;
	cls->instance_start = super ? sizeof(u64) : 0;
	cls->instance_size = sizeof(u64);
	cls->lists = fake_lists(name, methods, '-');
	cls->meta_lists = fake_lists(name, methods, '+');

	if (strstr(methods, "+load"))
		*(u64 *)append(&image->nonlazy_classes,
			       &image->nonlazy_class_count, sizeof(u64),
			       FAKE_IMAGE_ROOM) = cls->cls;
	return cls;
}

struct kobjc_category_desc *fake_category(const char *name, const char *cls,
					  const char *methods)
{
	struct kobjc_image_desc *image = last_image();
	struct kobjc_category_desc *category =
		append(&image->categories, &image->category_count,
		       sizeof(*category), FAKE_IMAGE_ROOM);

	category->category = sym(name);
	category->cls = sym(cls);
	category->name = sym(name);
	category->flags = strstr(methods, "+load") ? KOBJC_CATEGORY_NONLAZY : 0;
	category->lists = fake_lists(name, methods, '-');
	category->meta_lists = fake_lists(name, methods, '+');
	return category;
}

u64 *fake_reference(const char *selector)
{
	struct kobjc_image_desc *image = last_image();
	u64 *reference = append(&image->selector_refs,
				&image->selector_ref_count, sizeof(*reference),
				FAKE_IMAGE_ROOM);

	*reference = sym(selector);
	return reference;
}

/* Returns the ivar's offset variable. */
u32 *fake_ivar(struct kobjc_class_desc *cls, u32 offset, u32 alignment_log2)
{
	struct kobjc_ivar *ivar =
		append(&cls->ivars, &cls->ivar_count, sizeof(*ivar), IVAR_ROOM);
	u32 *variable = fake_alloc(sizeof(*variable));

	*variable = offset;
	ivar->offset = fake_address(variable);
	ivar->alignment_log2 = alignment_log2;
	return variable;
}
