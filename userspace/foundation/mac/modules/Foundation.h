/* SPDX-License-Identifier: MIT */
/* A module map can name only the headers beside it. */
#import <Foundation/Foundation.h>
