/* SPDX-License-Identifier: MIT */
/* The class of bundles.m that its bundles extend. */
#ifndef TESTS_GNU_BUNDLES_HOST_H
#define TESTS_GNU_BUNDLES_HOST_H

#include "../root.h"

/* clang-format off */
#define ANNOUNCE_LOAD(what) + (void)load { puts("+load " what); }

@protocol Shared
- (const char *)name;
@end

@interface Host : Root
- (const char *)greeting;
@end

@interface Plugin : Host <Shared>
@end
/* clang-format on */

#endif /* TESTS_GNU_BUNDLES_HOST_H */
