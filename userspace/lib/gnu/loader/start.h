/* SPDX-License-Identifier: MIT */
/* Starting the library. */
#ifndef KOBJC_GNU_LOADER_START_H
#define KOBJC_GNU_LOADER_START_H

/* Does its work once. It opens no device: the first request does that. */
void kobjc_start_library(void);

#endif /* KOBJC_GNU_LOADER_START_H */
