# SPDX-License-Identifier: MIT
#
# gnustep-make reads this for every project.

# GNUstep keeps a block by sending it -retain, which objc_retain() does not do.
AUXILIARY_OBJCFLAGS += -fno-objc-convert-messages-to-runtime-calls

# The classes of a framework, by their symbols in Apple's ABI.
override EXTRACT_CLASS_NAMES_COMMAND = $(NM) -Pg --defined-only $$object_file | \
	sed -n 's/^OBJC_CLASS_._\([^ ]*\) .*/\1/p'
