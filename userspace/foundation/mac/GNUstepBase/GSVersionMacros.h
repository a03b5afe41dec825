/* SPDX-License-Identifier: MIT */
/*
 * Every header of GNUstep's starts with the one that this wraps. So a file gets
 * these without any flag, as it does on a Mac.
 */
#ifndef KOBJC_FOUNDATION
#define KOBJC_FOUNDATION 1
#endif
#ifndef GNUSTEP
#define GNUSTEP 1
#endif
#ifndef GNUSTEP_BASE_LIBRARY
#define GNUSTEP_BASE_LIBRARY 1
#endif

#include_next <GNUstepBase/GSVersionMacros.h>

#include <Availability.h>
#include <MacTypes.h>
#include <TargetConditionals.h>
#include <annotations.h>
