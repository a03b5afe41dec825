/* SPDX-License-Identifier: MIT */
/* The size and layout of encoded types, as GCC's runtime names them. */
#ifndef _OBJC_ENCODING_H_
#define _OBJC_ENCODING_H_

#include <objc/runtime.h>

#define _C_GCINVISIBLE '|'

/* What objc_get_type_qualifiers() returns. */
#define _F_CONST 0x01
#define _F_IN 0x01
#define _F_OUT 0x02
#define _F_INOUT 0x03
#define _F_BYCOPY 0x04
#define _F_BYREF 0x08
#define _F_ONEWAY 0x10
#define _F_GCINVISIBLE 0x20

OBJC_EXPORT int objc_sizeof_type(const char *type);
OBJC_EXPORT int objc_alignof_type(const char *type);
OBJC_EXPORT int objc_aligned_size(const char *type);
OBJC_EXPORT int objc_promoted_size(const char *type);
OBJC_EXPORT unsigned int objc_get_type_qualifiers(const char *type);

OBJC_EXPORT const char *objc_skip_type_qualifiers(const char *type);
OBJC_EXPORT const char *objc_skip_typespec(const char *type);
OBJC_EXPORT const char *objc_skip_offset(const char *type);
OBJC_EXPORT const char *objc_skip_argspec(const char *type);

/* A walk over the members of a structure. */
struct objc_struct_layout {
	const char *original_type;
	const char *type;
	const char *prev_type;
	unsigned int record_size;
	unsigned int record_align;
};

OBJC_EXPORT void objc_layout_structure(const char *type,
				       struct objc_struct_layout *layout);
OBJC_EXPORT BOOL
objc_layout_structure_next_member(struct objc_struct_layout *layout);
OBJC_EXPORT void
objc_layout_structure_get_info(struct objc_struct_layout *layout,
			       unsigned int *offset, unsigned int *alignment,
			       const char **type);
OBJC_EXPORT void objc_layout_finish_structure(struct objc_struct_layout *layout,
					      unsigned int *size,
					      unsigned int *alignment);

#endif /* _OBJC_ENCODING_H_ */
