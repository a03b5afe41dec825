/* SPDX-License-Identifier: MIT */
/* Recognizing the start object's constructor. Each CPU has its own decoder. */
#ifndef KOBJC_APPLE_LOADER_CONSTRUCTOR_H
#define KOBJC_APPLE_LOADER_CONSTRUCTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The addresses that it uses. */
struct kobjc_constructor {
	uintptr_t image;
	/* Of the entry in the GOT that it jumps through. */
	uintptr_t entry;
};

/* The most bytes of code that the decoder reads. */
extern const size_t kobjc_constructor_size;

bool kobjc_decode_constructor(const void *code,
			      struct kobjc_constructor *found);

#endif /* KOBJC_APPLE_LOADER_CONSTRUCTOR_H */
