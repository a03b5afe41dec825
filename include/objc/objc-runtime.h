/* SPDX-License-Identifier: MIT */
/* An older name for these two headers. */
#ifndef _OBJC_OBJC_RUNTIME_H_
#define _OBJC_OBJC_RUNTIME_H_

#include <objc/message.h>
#include <objc/runtime.h>

#endif /* _OBJC_OBJC_RUNTIME_H_ */
