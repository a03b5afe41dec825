# SPDX-License-Identifier: MIT
#
# libkobjc, its start objects and its pkg-config packages, usable in place.

LIB_SONAME := libkobjc.so.1
LIB_CORE_LAYERS := $(addprefix core/,base kernel dispatch sidetable)
LIB_LAYERS := $(LIB_CORE_LAYERS) \
	$(addprefix apple/,abi encoding send protocol object exception reflect gnustep loader)
LIB_ARCH := userspace/lib/arch/$(ARCH)
include $(LIB_ARCH)/cpu.mk
# $(call layer_objects,LAYERS). The CPU's folder has a part of some layers. So has
# common/, whose files are compiled once for each library.
layer_objects = $(foreach layer,$(1),$(patsubst %,$(B)/obj/%.o,$(wildcard \
	$(foreach top,userspace/lib $(LIB_ARCH),$(addprefix $(top)/$(layer)/*,.c .m .S)))) \
	$(patsubst userspace/lib/%,$(B)/obj/userspace/lib/$(dir $(layer))%.o,$(wildcard \
	userspace/lib/common/$(notdir $(layer))/*.c)))
LIB_OBJECTS := $(call layer_objects,$(LIB_LAYERS))

LIB_CPPFLAGS := -D_GNU_SOURCE -Iinclude -Iinclude/uapi -Iuserspace/lib
# Exceptions and thread cancellation unwind through the library's C frames.
LIB_CFLAGS := -std=gnu11 -fPIC -fvisibility=hidden -fexceptions \
	-ftls-model=initial-exec -fno-plt $(BRANCH_PROTECTION) $(WARNINGS)
LIB_OBJCFLAGS := -fobjc-runtime=macosx-10.15 -fblocks -fno-constant-cfstrings
# Debian 12's Valgrind gives up on a library that has clang's DWARF 5.
LIB_OBJCFLAGS += -fdebug-default-version=4
# A position-dependent executable gives a function an address of its own, and
# the library has to use the same for those that programs compare with an IMP.
LIB_LDLIBS := '-Wl,--export-dynamic-symbol=_objc_msgForward*'
LIB_PACKAGES := kobjc kobjc-plugin

# Everything that a program needs in order to link and run.
LIB_FILES := $(B)/lib/$(LIB_SONAME) $(B)/lib/kobjc/keep-sections.lld \
	$(B)/lib/kobjc/send.a \
	$(foreach name,$(LIB_PACKAGES),$(B)/lib/lib$(name).so \
		$(B)/lib/kobjc/$(name)-start.o $(B)/lib/pkgconfig/$(name).pc)

# Each part of the library may add flags and files of its own.
include $(wildcard userspace/lib/*/*.mk userspace/lib/apple/*/*.mk)

# For recipes that build programs as users do.
PKG_CONFIG_KOBJC := PKG_CONFIG_PATH=$(B)/lib/pkgconfig pkg-config

.PHONY: lib
all lib: $(LIB_FILES)

define compile_library_c
$(call say,CC)
@mkdir -p $(@D)
$(Q)$(CC) $(CPPFLAGS) $(LIB_CPPFLAGS) $(CFLAGS) $(LIB_CFLAGS) -MMD -MP -c -o $@ $<
endef

$(B)/obj/userspace/lib/%.c.o: userspace/lib/%.c $(LIB_ARCH)/cpu.mk
	$(compile_library_c)

# Common code finds its library's front-end.h through the include path.
$(B)/obj/userspace/lib/apple/%: LIB_CPPFLAGS += -Iuserspace/lib/apple
$(B)/obj/userspace/lib/gnu/%: LIB_CPPFLAGS += -Iuserspace/lib/gnu

$(B)/obj/userspace/lib/apple/common/%.c.o: userspace/lib/common/%.c $(LIB_ARCH)/cpu.mk
	$(compile_library_c)

$(B)/obj/userspace/lib/gnu/common/%.c.o: userspace/lib/common/%.c $(LIB_ARCH)/cpu.mk
	$(compile_library_c)

$(B)/obj/userspace/lib/%.S.o: userspace/lib/%.S
	$(call say,AS)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CPPFLAGS) $(LIB_CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(B)/obj/userspace/lib/%.m.o: userspace/lib/%.m $(LIB_ARCH)/cpu.mk
	$(call say,OBJC)
	@mkdir -p $(@D)
	$(Q)$(CLANG) $(CPPFLAGS) $(LIB_CPPFLAGS) $(CFLAGS) $(LIB_CFLAGS) $(LIB_OBJCFLAGS) \
		-MMD -MP -c -o $@ $<

ASM_HEADERS := $(wildcard userspace/lib/arch/*.h $(LIB_ARCH)/*.h)

$(B)/lib/kobjc/kobjc-plugin-start.o: START_FLAGS := -DKOBJC_PLUGIN
$(B)/lib/kobjc/%-start.o: userspace/lib/apple/start/start.S userspace/lib/apple/abi/image-format.h \
		$(ASM_HEADERS)
	$(call say,AS)
	@mkdir -p $(@D)
	$(Q)$(CC) $(START_FLAGS) -Iuserspace/lib -c -o $@ $<

# An archive, so that an image that does not send goes without.
$(B)/lib/kobjc/send.a: $(LIB_ARCH)/apple/start/send.S $(LIB_ARCH)/apple/send/macros.h \
		$(addprefix userspace/lib/apple/abi/,offsets.h tagged.h) $(ASM_HEADERS) $(IMAGE_PARTS)
	$(call say,AS)
	@mkdir -p $(@D) $(B)/obj
	$(Q)$(CC) -Iuserspace/lib -c -o $(B)/obj/send.o $<
	$(Q)$(AR) rcsD $@ $(B)/obj/send.o $(IMAGE_PARTS)

$(B)/lib/kobjc/keep-sections.lld: userspace/lib/apple/start/keep-sections.lld
	$(Q)install -D -m 644 $< $@

# Binding at load time keeps the dynamic loader out of signal handlers. For the
# start files, see core/base/atfork.c.
LIB_LDFLAGS := -shared -nostartfiles -Wl,-Bsymbolic-functions \
	-Wl,-z,now,-z,relro,-z,nodelete,-z,defs

$(B)/lib/$(LIB_SONAME): $(LIB_OBJECTS) $(B)/lib/kobjc/kobjc-start.o userspace/lib/apple/libkobjc.map
	$(call say,LD)
	$(Q)$(CC) $(LDFLAGS) $(LIB_LDFLAGS) -o $@ $(filter %.o,$^) -Wl,-soname,$(LIB_SONAME) \
		-Wl,--version-script,userspace/lib/apple/libkobjc.map $(LIB_LDLIBS)

$(LIB_PACKAGES:%=$(B)/lib/lib%.so): $(B)/lib/lib%.so: userspace/lib/lib.mk
	@mkdir -p $(@D)
	$(Q)echo 'INPUT(kobjc/$*-start.o kobjc/send.a $(LIB_SONAME))' > $@

description-kobjc := Objective-C runtime in a Linux kernel module
description-kobjc-plugin := kobjc, for a plug-in that dlclose unloads
# CMake and Meson drop -L, which lld needs for the script that the start object names.
LIB_RPATH := -Wl,-rpath,$${libdir} -Wl,-L$${libdir}

$(LIB_PACKAGES:%=$(B)/lib/pkgconfig/%.pc): $(B)/lib/pkgconfig/%.pc: userspace/lib/apple/kobjc.pc.in \
		userspace/lib/lib.mk Makefile
	@mkdir -p $(@D)
	$(Q)sed -e 's|@NAME@|$*|' -e 's|@DESCRIPTION@|$(description-$*)|' \
		-e 's|@VERSION@|$(VERSION)|' -e 's|@LIBDIR@|$(B)/lib|' \
		-e 's|@INCLUDEDIR@|$(CURDIR)/include|' -e 's|@RPATH@|$(LIB_RPATH)|' $< > $@

-include $(LIB_OBJECTS:.o=.d)
