/* SPDX-License-Identifier: MIT */
/*
 * Messages to the user: one line each on stderr, after "kobjc[PID]: ". Control
 * characters are escaped, so a name cannot drive the terminal. errno is kept.
 */
#ifndef KOBJC_CORE_BASE_REPORT_H
#define KOBJC_CORE_BASE_REPORT_H

#include <stddef.h>

#define KOBJC_PRINTF __attribute__((format(printf, 1, 2)))

KOBJC_PRINTF void kobjc_report(const char *format, ...);

/* Reports, then aborts. */
KOBJC_PRINTF _Noreturn void kobjc_fatal(const char *format, ...);

/* Returns @allocation; NULL is fatal, for calls that cannot report failure. */
__attribute__((returns_nonnull)) void *kobjc_must(void *allocation);

#endif /* KOBJC_CORE_BASE_REPORT_H */
