/* SPDX-License-Identifier: MIT */
/* Changing methods, and waiting for a class. Each prints its figures. */
#ifndef KOBJC_BENCH_CHANGES_H
#define KOBJC_BENCH_CHANGES_H

void time_setting_imps(void);
void time_additions(void);
void time_waiters(void);

#endif /* KOBJC_BENCH_CHANGES_H */
