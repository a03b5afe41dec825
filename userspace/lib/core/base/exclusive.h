/* SPDX-License-Identifier: MIT */
/* The two libraries export the same names, so a process can have only one. */
#ifndef KOBJC_CORE_BASE_EXCLUSIVE_H
#define KOBJC_CORE_BASE_EXCLUSIVE_H

/* Ends the process, with one line that says why, if both have been loaded. */
void kobjc_refuse_other_front_end(void);

#endif /* KOBJC_CORE_BASE_EXCLUSIVE_H */
