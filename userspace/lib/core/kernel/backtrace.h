/* SPDX-License-Identifier: MIT */
/* A backtrace for a fatal error. */
#ifndef KOBJC_CORE_KERNEL_BACKTRACE_H
#define KOBJC_CORE_KERNEL_BACKTRACE_H

/* Reports a line for each frame, from the one that @return_address is in. */
void kobjc_report_backtrace(const void *return_address);

#endif /* KOBJC_CORE_KERNEL_BACKTRACE_H */
