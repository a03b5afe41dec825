/* SPDX-License-Identifier: MIT */
/*
 * Sending messages. Each function here passes its arguments on to a method, so
 * cast it to that method's type before calling it:
 *
 *	((int (*)(id, SEL, double))objc_msgSend)(obj, sel, 1.5);
 *
 * gcc warns about that unless the cast pointer is first put in a variable.
 */
#ifndef _OBJC_MESSAGE_H_
#define _OBJC_MESSAGE_H_

#include <objc/objc.h>
#include <objc/runtime.h>

struct objc_super {
	__unsafe_unretained id receiver;
	/* Where the search for the method starts. */
	__unsafe_unretained Class super_class;
};

#if OBJC_OLD_DISPATCH_PROTOTYPES
#define OBJC_DISPATCH_(result, name, ...) OBJC_EXPORT result name(__VA_ARGS__)
#else
#define OBJC_DISPATCH_(result, name, ...) OBJC_EXPORT void name(void)
#endif

/* clang has built-in declarations of these, with the variadic types. */
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wincompatible-library-redeclaration"
#endif

/* Sends @sel to @self. A message to nil returns zero. */
OBJC_DISPATCH_(id, objc_msgSend, id self, SEL sel, ...);

/* Sends @sel to to->receiver, using the methods of to->super_class. */
OBJC_DISPATCH_(id, objc_msgSendSuper, struct objc_super *to, SEL sel, ...);

/* Calls @method's implementation with its selector. @self is not nil. */
OBJC_DISPATCH_(id, method_invoke, id self, Method method, ...);

/* An IMP that passes the message to the objc_setForwardHandler() function. */
OBJC_DISPATCH_(id, _objc_msgForward, id self, SEL sel, ...);

/* On arm64 the functions above serve for every type of result. */
#ifdef __x86_64__

/*
 * For methods that return a structure in memory. A message to nil leaves that
 * memory as it was.
 */
OBJC_DISPATCH_(void, objc_msgSend_stret, id self, SEL sel, ...);
OBJC_DISPATCH_(void, objc_msgSendSuper_stret, struct objc_super *to, SEL sel,
	       ...);
OBJC_DISPATCH_(void, method_invoke_stret, id self, Method method, ...);
OBJC_DISPATCH_(void, _objc_msgForward_stret, id self, SEL sel, ...);

/* For methods that return long double. */
OBJC_DISPATCH_(long double, objc_msgSend_fpret, id self, SEL sel, ...);

/* For methods that return _Complex long double. */
OBJC_DISPATCH_(void, objc_msgSend_fp2ret, id self, SEL sel, ...);

#endif /* __x86_64__ */

#ifdef __clang__
#pragma clang diagnostic pop
#endif

#undef OBJC_DISPATCH_

#endif /* _OBJC_MESSAGE_H_ */
