/* SPDX-License-Identifier: MIT */
/* What Mac sources mark declarations with, and GNUstep does not define. */
#ifndef KOBJC_ANNOTATIONS_H
#define KOBJC_ANNOTATIONS_H

/* These only tell Swift or Xcode something. */
#define NS_SWIFT_NAME(...)
#define NS_SWIFT_UNAVAILABLE(...)
#define NS_SWIFT_SENDABLE
#define NS_SWIFT_NONISOLATED
#define NS_SWIFT_UI_ACTOR
#define NS_SWIFT_ASYNC(...)
#define NS_SWIFT_ASYNC_NAME(...)
#define NS_SWIFT_DISABLE_ASYNC
#define NS_REFINED_FOR_SWIFT
#define NS_STRING_ENUM
#define NS_EXTENSIBLE_STRING_ENUM
#define NS_TYPED_ENUM
#define NS_TYPED_EXTENSIBLE_ENUM
#define IB_DESIGNABLE
#define IBInspectable

#define NS_CLOSED_ENUM(type, name) NS_ENUM(type, name)
#define NS_ERROR_ENUM(domain, name) NS_ENUM(NSInteger, name)
#define NS_HEADER_AUDIT_BEGIN(...) NS_ASSUME_NONNULL_BEGIN
#define NS_HEADER_AUDIT_END(...) NS_ASSUME_NONNULL_END
#define NS_NONATOMIC_IOSONLY atomic
#define NS_REQUIRES_SUPER __attribute__((__objc_requires_super__))
#define NS_RETURNS_INNER_POINTER __attribute__((__objc_returns_inner_pointer__))
#define NS_VALID_UNTIL_END_OF_SCOPE __attribute__((__objc_precise_lifetime__))
#define NS_RELEASES_ARGUMENT __attribute__((__ns_consumed__))
#define NS_WARN_UNUSED_RESULT __attribute__((__warn_unused_result__))

#ifdef __cplusplus
#define FOUNDATION_EXTERN extern "C"
#else
#define FOUNDATION_EXTERN extern
#endif
#define FOUNDATION_IMPORT FOUNDATION_EXTERN
#define FOUNDATION_STATIC_INLINE static __inline__

/* A Mac has these in <sys/cdefs.h>. */
#ifndef __unused
#define __unused __attribute__((__unused__))
#endif
#define __used __attribute__((__used__))
#define __deprecated __attribute__((__deprecated__))
#define __deprecated_msg(why) __attribute__((__deprecated__(why)))
#define __deprecated_enum_msg(why) __deprecated_msg(why)
#define __unavailable __attribute__((__unavailable__))
#define __printflike(format, first) \
	__attribute__((__format__(__printf__, format, first)))

/* clang defines these only for Apple's systems. */
#ifndef __nullable
#define __nullable _Nullable
#define __null_unspecified _Null_unspecified
#endif

#endif /* KOBJC_ANNOTATIONS_H */
