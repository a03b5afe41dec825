/* SPDX-License-Identifier: MIT */
/* GNUstep's header has the MAC_OS_X_VERSION numbers. */
#include <GNUstepBase/GSVersionMacros.h>
