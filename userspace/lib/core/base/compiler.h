/* SPDX-License-Identifier: MIT */
/* Short names for the compiler's attributes and hints. */
#ifndef KOBJC_CORE_BASE_COMPILER_H
#define KOBJC_CORE_BASE_COMPILER_H

#define kobjc_likely(x) __builtin_expect(!!(x), 1)
#define kobjc_unlikely(x) __builtin_expect(!!(x), 0)

#define KOBJC_EXPORT __attribute__((visibility("default")))
#define KOBJC_HIDDEN __attribute__((visibility("hidden")))

#endif /* KOBJC_CORE_BASE_COMPILER_H */
