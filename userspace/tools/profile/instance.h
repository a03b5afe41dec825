/* SPDX-License-Identifier: MIT */
/* The one tracefs instance, which is removed however this process ends. */
#ifndef KOBJC_TOOLS_INSTANCE_H
#define KOBJC_TOOLS_INSTANCE_H

#include <tracefs.h>

struct tracefs_instance *create_instance(void);
void remove_instance(void);

/* Call these around whatever switches tracepoints. */
void begin_patching(void);
void end_patching(void);

#endif /* KOBJC_TOOLS_INSTANCE_H */
