/* SPDX-License-Identifier: MIT */
/* Makes room for a class at the start of each of libdispatch's vtables. */
#include_next <os/object_private.h>

#undef _OS_OBJECT_CLASS_HEADER
#define _OS_OBJECT_CLASS_HEADER()                   \
	void *objc_class[5];                        \
	void (*_os_obj_xref_dispose)(_os_object_t); \
	void (*_os_obj_dispose)(_os_object_t)
