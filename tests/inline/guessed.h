/* SPDX-License-Identifier: MIT */
/* The classes that the tests of guesses share between files. */
#ifndef KOBJC_TESTS_GUESSED_H
#define KOBJC_TESTS_GUESSED_H

#include <objc/NSObject.h>
#include <objc/runtime.h>

/* A method calls it to leave its address for ran_in(): see place.h. */
void note_body(void);

@interface Counter : NSObject
- (long)count;
@end

/* It has ivars that its subclasses are not told of. */
@interface Grown : NSObject
@end

#endif /* KOBJC_TESTS_GUESSED_H */
