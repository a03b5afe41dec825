# SPDX-License-Identifier: MIT
#
# gnustep-make reads this for every project but GNUstep's own libraries.

# Programs need no LD_LIBRARY_PATH, and have GCD as they do on a Mac.
AUXILIARY_LDFLAGS += -Wl,-rpath,$(GNUSTEP_SYSTEM_LIBRARIES)
FND_LIBS += -ldispatch
