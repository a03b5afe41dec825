/* SPDX-License-Identifier: GPL-2.0-only */
/* Tracepoints. Each fires on the thread that made the request. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM kobjc

#if !defined(KOBJC_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define KOBJC_TRACE_H

#include <linux/tracepoint.h>

#include "class.h"
#include "realize.h"

size_t kobjc_trace_text(char *to, size_t size, const char *text);
void kobjc_trace_field(void *entry, u32 location, const char *text);

/* clang-format off */
#define kobjc_text_field(field, text) \
	__dynamic_array(char, field, kobjc_trace_text(NULL, 0, text))
#define kobjc_assign_text(field, text) \
	kobjc_trace_field(__entry, __entry->__data_loc_##field, text)

TRACE_DEFINE_ENUM(KOBJC_CAUSE_NONLAZY);
TRACE_DEFINE_ENUM(KOBJC_CAUSE_CATEGORY);
TRACE_DEFINE_ENUM(KOBJC_CAUSE_SUBCLASS);
TRACE_DEFINE_ENUM(KOBJC_CAUSE_MESSAGE);
TRACE_DEFINE_ENUM(KOBJC_CAUSE_NAME);
TRACE_DEFINE_ENUM(KOBJC_CAUSE_QUERY);
TRACE_DEFINE_ENUM(KOBJC_CAUSE_CLASS_LIST);
TRACE_DEFINE_ENUM(KOBJC_CAUSE_CHANGE);
TRACE_DEFINE_ENUM(KOBJC_CAUSE_ALLOCATED);

TRACE_DEFINE_ENUM(KOBJC_ACTION_FOUND);
TRACE_DEFINE_ENUM(KOBJC_ACTION_FORWARD);
TRACE_DEFINE_ENUM(KOBJC_ACTION_INITIALIZE);
TRACE_DEFINE_ENUM(KOBJC_ACTION_RESOLVE);
TRACE_DEFINE_ENUM(KOBJC_ACTION_WAIT);

DECLARE_EVENT_CLASS(kobjc_image,
		    TP_PROTO(u64 image, const char *path),
		    TP_ARGS(image, path),
		    TP_STRUCT__entry(__field(u64, image)
				     kobjc_text_field(path, path)),
		    TP_fast_assign(__entry->image = image;
				   kobjc_assign_text(path, path);),
		    TP_printk("image=0x%llx path=%s", __entry->image, __get_str(path)));

DEFINE_EVENT(kobjc_image, kobjc_image_map,
	     TP_PROTO(u64 image, const char *path),
	     TP_ARGS(image, path));

DEFINE_EVENT(kobjc_image, kobjc_image_unmap,
	     TP_PROTO(u64 image, const char *path),
	     TP_ARGS(image, path));

TRACE_EVENT(kobjc_realize,
	    TP_PROTO(const struct kobjc_class *cls, enum kobjc_cause cause,
		     const char *detail),
	    TP_ARGS(cls, cause, detail),
	    TP_STRUCT__entry(__field(u64, cls)
			     __field(u32, cause)
			     kobjc_text_field(name, cls->name)
			     kobjc_text_field(detail, detail)),
	    TP_fast_assign(__entry->cls = cls->address;
			   __entry->cause = cause;
			   kobjc_assign_text(name, cls->name);
			   kobjc_assign_text(detail, detail);),
	    TP_printk("cls=0x%llx cause=%s name=%s detail=%s", __entry->cls,
		      __print_symbolic(__entry->cause,
				       { KOBJC_CAUSE_NONLAZY, "nonlazy" },
				       { KOBJC_CAUSE_CATEGORY, "category" },
				       { KOBJC_CAUSE_SUBCLASS, "subclass" },
				       { KOBJC_CAUSE_MESSAGE, "message" },
				       { KOBJC_CAUSE_NAME, "name" },
				       { KOBJC_CAUSE_QUERY, "query" },
				       { KOBJC_CAUSE_CLASS_LIST, "class-list" },
				       { KOBJC_CAUSE_CHANGE, "change" },
				       { KOBJC_CAUSE_ALLOCATED, "allocated" }),
		      __get_str(name), __get_str(detail)));

TRACE_EVENT(kobjc_attach,
	    TP_PROTO(const struct kobjc_class *cls, const char *category),
	    TP_ARGS(cls, category),
	    TP_STRUCT__entry(__field(u64, cls)
			     __field(bool, meta)
			     kobjc_text_field(name, cls->name)
			     kobjc_text_field(category_name, category)),
	    TP_fast_assign(__entry->cls = cls->address;
			   __entry->meta = kobjc_class_is_meta(cls);
			   kobjc_assign_text(name, cls->name);
			   kobjc_assign_text(category_name, category);),
	    TP_printk("cls=0x%llx meta=%d name=%s category_name=%s", __entry->cls,
		      __entry->meta, __get_str(name), __get_str(category_name)));

TRACE_EVENT(kobjc_load_begin,
	    TP_PROTO(const struct kobjc_class *cls, u64 category,
		     const char *category_name),
	    TP_ARGS(cls, category, category_name),
	    TP_STRUCT__entry(__field(u64, cls)
			     __field(u64, category)
			     kobjc_text_field(name, cls->name)
			     kobjc_text_field(category_name, category_name)),
	    TP_fast_assign(__entry->cls = cls->address;
			   __entry->category = category;
			   kobjc_assign_text(name, cls->name);
			   kobjc_assign_text(category_name, category_name);),
	    TP_printk("cls=0x%llx category=0x%llx name=%s category_name=%s",
		      __entry->cls, __entry->category, __get_str(name),
		      __get_str(category_name)));

/* No names: the +load may have unloaded its own class. */
TRACE_EVENT(kobjc_load_end,
	    TP_PROTO(u64 cls, u64 category),
	    TP_ARGS(cls, category),
	    TP_STRUCT__entry(__field(u64, cls)
			     __field(u64, category)),
	    TP_fast_assign(__entry->cls = cls;
			   __entry->category = category;),
	    TP_printk("cls=0x%llx category=0x%llx", __entry->cls, __entry->category));

DECLARE_EVENT_CLASS(kobjc_initialize,
		    TP_PROTO(const struct kobjc_class *cls),
		    TP_ARGS(cls),
		    TP_STRUCT__entry(__field(u64, cls)
				     kobjc_text_field(name, cls->name)),
		    TP_fast_assign(__entry->cls = cls->address;
				   kobjc_assign_text(name, cls->name);),
		    TP_printk("cls=0x%llx name=%s", __entry->cls, __get_str(name)));

DEFINE_EVENT(kobjc_initialize, kobjc_initialize_begin,
	     TP_PROTO(const struct kobjc_class *cls),
	     TP_ARGS(cls));

DEFINE_EVENT(kobjc_initialize, kobjc_initialize_end,
	     TP_PROTO(const struct kobjc_class *cls),
	     TP_ARGS(cls));

TRACE_EVENT(kobjc_miss,
	    TP_PROTO(const struct kobjc_class *cls, const char *selector,
		     u32 action, u32 filled),
	    TP_ARGS(cls, selector, action, filled),
	    TP_STRUCT__entry(__field(u64, cls)
			     __field(u32, action)
			     __field(u32, filled)
			     __field(bool, meta)
			     kobjc_text_field(name, cls->name)
			     kobjc_text_field(selector, selector)),
	    TP_fast_assign(__entry->cls = cls->address;
			   __entry->action = action;
			   __entry->filled = filled;
			   __entry->meta = kobjc_class_is_meta(cls);
			   kobjc_assign_text(name, cls->name);
			   kobjc_assign_text(selector, selector);),
	    TP_printk("cls=0x%llx meta=%d name=%s selector=%s action=%s filled=%u",
		      __entry->cls, __entry->meta, __get_str(name),
		      __get_str(selector),
		      __print_symbolic(__entry->action,
				       { KOBJC_ACTION_FOUND, "found" },
				       { KOBJC_ACTION_FORWARD, "forward" },
				       { KOBJC_ACTION_INITIALIZE, "initialize" },
				       { KOBJC_ACTION_RESOLVE, "resolve" },
				       { KOBJC_ACTION_WAIT, "wait" }),
		      __entry->filled));

/* An empty selector stands for all of them. */
TRACE_EVENT(kobjc_flush,
	    TP_PROTO(const struct kobjc_class *cls, const char *selector,
		     u32 classes),
	    TP_ARGS(cls, selector, classes),
	    TP_STRUCT__entry(__field(u64, cls)
			     __field(u32, classes)
			     __field(bool, meta)
			     kobjc_text_field(name, cls->name)
			     kobjc_text_field(selector, selector)),
	    TP_fast_assign(__entry->cls = cls->address;
			   __entry->classes = classes;
			   __entry->meta = kobjc_class_is_meta(cls);
			   kobjc_assign_text(name, cls->name);
			   kobjc_assign_text(selector, selector);),
	    TP_printk("cls=0x%llx meta=%d name=%s selector=%s classes=%u",
		      __entry->cls, __entry->meta, __get_str(name),
		      __get_str(selector), __entry->classes));
/* clang-format on */

#endif /* KOBJC_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH class
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
