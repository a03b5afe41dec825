# SPDX-License-Identifier: MIT
#
# What GNUstep Base needs from the runtime, as the header that it is built with
# declares it.

$(B)/obj/userspace/lib/apple/gnustep/%.o: LIB_CPPFLAGS += -Iuserspace/foundation/gnustep
