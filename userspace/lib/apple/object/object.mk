# SPDX-License-Identifier: MIT
#
# Per-object work: counts, pools, weak references, blocks and exceptions.

# objc_retain() sends -retain: clang must not turn that back into the call.
LIB_OBJCFLAGS += -fno-objc-convert-messages-to-runtime-calls
# Methods and entry points have the parameters that their callers pass.
LIB_OBJCFLAGS += -Wno-unused-parameter
# Here a SEL is an address in the arena, and is hashed as one.
LIB_OBJCFLAGS += -Wno-cast-of-sel-type

# A framework's own blocks runtime serves the library's calls as well. Naming
# those symbols binds all others early, so data must be named again: an
# executable may hold its own copy of a class.
LIB_LDLIBS += '-Wl,--export-dynamic-symbol=_Block_*' -Wl,--dynamic-list-data

# Lets -lobjc, as configure scripts spell it, mean -lkobjc.
LIB_FILES += $(B)/lib/kobjc/libobjc.so

$(B)/lib/kobjc/libobjc.so:
	@mkdir -p $(@D)
	$(Q)echo 'INPUT(-lkobjc)' > $@

# The library is all that a program wants of -lBlocksRuntime.
LIB_FILES += $(B)/lib/kobjc/libBlocksRuntime.so

$(B)/lib/kobjc/libBlocksRuntime.so:
	@mkdir -p $(@D)
	$(Q)echo 'INPUT(-l:$(LIB_SONAME))' > $@

# The spare C++ runtime is linked into its one object, where it can neither be
# seen nor satisfy the library's weak references to the program's.
SPARE_CXX := $(B)/obj/userspace/lib/apple/exception/cxx-spare.c.o

$(SPARE_CXX): userspace/lib/apple/exception/cxx-spare.c $(wildcard userspace/lib/apple/exception/cxx-*.h) \
		$(LIB_ARCH)/cpu.mk
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CPPFLAGS) $(LIB_CPPFLAGS) $(CFLAGS) $(LIB_CFLAGS) -r -o $@.all $< -lsupc++
	$(Q)$(CROSS_COMPILE)objcopy --keep-global-symbol=kobjc_spare_cxx $@.all $@

# What an image gets from send.a if it uses exceptions or an empty literal.
IMAGE_PARTS := $(addprefix $(B)/obj/image/,exceptions.o array.o dictionary.o)

$(B)/obj/image/exceptions.o: userspace/lib/apple/exception/exception-entry.c
$(B)/obj/image/array.o $(B)/obj/image/dictionary.o: userspace/lib/apple/start/empty-literal.c
$(IMAGE_PARTS): $(addprefix userspace/lib/apple/,exception/cxx-link.h object/empty-literal.h) \
		$(LIB_ARCH)/cpu.mk
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) -Iuserspace/lib -O2 -fPIC -fno-plt -fexceptions $(WARNINGS) \
		$(BRANCH_PROTECTION) -DKOBJC_IN_IMAGE \
		-DIS_DICTIONARY=$(if $(filter %/dictionary.o,$@),1,0) -c -o $@ $(filter %.c,$^)
