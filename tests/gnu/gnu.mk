# SPDX-License-Identifier: MIT
#
# libobjc.so.4. The programs are built as for GCC's runtime, by both compilers,
# and the scripts run them on that runtime and on ours.

GNU_TESTS := $(B)/tests/gnu
GNU_TEST_FLAGS := -O1 -g -D_GNU_SOURCE -Iinclude/uapi -Iuserspace/lib -pthread \
	-fexceptions $(WARNINGS) -Wno-unused-parameter
# Debian 13 has the headers under each CPU's name. A cross build's guest has the
# same version as this machine, but not the link that has none in its name.
GNUSTEP_FLAGS := $(addprefix -isystem ,$(wildcard /usr/include/GNUstep /usr/include/*/GNUstep)) \
	-fconstant-string-class=NSConstantString \
	-l:$(notdir $(basename $(realpath $(firstword \
		$(wildcard /usr/lib/libgnustep-base.so.* /usr/lib/*/libgnustep-base.so.*)))))
# For clang to compile for GCC's runtime, whose headers are among gcc's own.
CLANG_GNU_FLAGS = -fobjc-runtime=gcc \
	-idirafter "$$($(CROSS_COMPILE)gcc -print-file-name=include)"

gnu_cc-gcc = $(CROSS_COMPILE)gcc $(GNU_TEST_FLAGS) -Wno-unused-but-set-parameter \
	$(if $(filter %.m,$^),-std=gnu11 -fobjc-exceptions -Wno-protocol) \
	$(if $(filter %.mm,$^),-fobjc-call-cxx-cdtors)
# Categories hide their classes' methods on purpose, and -forward:: has its name.
gnu_cc-clang = $(CLANG) $(GNU_TEST_FLAGS) $(CLANG_GNU_FLAGS) \
	-Wno-objc-protocol-method-implementation -Wno-missing-selector-name

# $(call gnu_test,COMPILER,FILE,SOURCES[,FLAGS])
define gnu_test
$(GNU_TESTS)/$(1)/$(2): $(addprefix tests/gnu/,$(3)) $(wildcard tests/gnu/*.h tests/gnu/*/*.h)
	$$(call say,OBJC)
	@mkdir -p $$(@D)
	$$(Q)$$(gnu_cc-$(1)) -o $$@ $$(filter-out %.h,$$^) $(4) -lobjc -rdynamic \
		-Wl,--enable-new-dtags,-rpath,$$(@D)
GNU_TEST_FILES += $(GNU_TESTS)/$(1)/$(2)
endef

gnu_tests = $(foreach compiler,gcc clang,$(eval $(call gnu_test,$(compiler),$(1),$(2),$(3))))

$(foreach name,additions bundles classes encodings exceptions fork forwarding initialize \
	methods properties protocols selectors threads,$(call gnu_tests,$(name),root.m $(name).m))
$(call gnu_tests,cxx-ivars,cxx-ivars.mm,-lstdc++)
$(call gnu_tests,load-order,load-order.c)
$(call gnu_tests,libinner.so,bundles/inner.m,-shared -fPIC)
$(call gnu_tests,libouter.so,bundles/outer-early.m bundles/outer.m,-shared -fPIC)
$(call gnu_tests,libnesting.so,bundles/nesting.m,-shared -fPIC)

$(GNU_TESTS)/gcc/exceptions $(GNU_TESTS)/clang/exceptions: $(GNU_TESTS)/libcxx.so
$(GNU_TESTS)/libcxx.so: tests/gnu/exceptions-cxx.cc
	$(call say,CXX)
	@mkdir -p $(@D)
	$(Q)$(CROSS_COMPILE)g++ -O1 $(WARNINGS) -shared -fPIC -o $@ $<

$(eval $(call gnu_test,gcc,address-space,root.m address-space.m))
$(eval $(call gnu_test,gcc,beyond,root.m beyond.m))
$(eval $(call gnu_test,gcc,sequences,sequences.c))
$(eval $(call gnu_test,gcc,loading,loading.c))
$(eval $(call gnu_test,gcc,signals,root.m signals.m))
$(eval $(call gnu_test,gcc,waits,root.m waits.m))
$(eval $(call gnu_test,gcc,data-names,../runtime/data-names.m))
$(eval $(call gnu_test,gcc,libdata-names-bundle.so,../runtime/data-names-bundle.m,-shared -fPIC))
$(eval $(call gnu_test,gcc,results,root.m results.m,-lm))
$(eval $(call gnu_test,clang,results,root.m results.m,-lm -O0 \
	$(if $(filter x86_64,$(ARCH)),-fbasic-block-sections=all)))
$(eval $(call gnu_test,gcc,hand-overs,root.m hand-overs.m,-fsanitize=thread))
$(eval $(call gnu_test,gcc,malformed,malformed.c))
$(eval $(call gnu_test,gcc,foundation,foundation.m,$(GNUSTEP_FLAGS)))
$(eval $(call gnu_test,gcc,hoarder,hoarder.m,$(GNUSTEP_FLAGS)))
$(eval $(call gnu_test,gcc,Extra.bundle/Extra,bundles/extra.m,$(GNUSTEP_FLAGS) -shared -fPIC))

GNU_TEST_FILES += $(GNU_TESTS)/gcc/Extra.bundle/Resources/Info-gnustep.plist
$(GNU_TESTS)/gcc/Extra.bundle/Resources/Info-gnustep.plist:
	@mkdir -p $(@D)
	$(Q)echo '{ NSExecutable = Extra; }' > $@

$(GNU_TESTS)/gcc/other-abi: tests/gnu/other-abi.m
	$(call say,OBJC)
	@mkdir -p $(@D)
	$(Q)$(CLANG) -fobjc-runtime=gnustep-1.7 $(WARNINGS) -o $@ $< -lobjc

# The name says which of our libraries it links, and in what order.
GNU_OPENERS := $(addprefix $(GNU_TESTS)/gcc/opener,-gnu -apple -gnu-apple -apple-gnu) \
	$(GNU_TESTS)/gcc/opener
opener_library-gnu := $(GNU_LIBRARY)
opener_library-apple := $(B)/lib/$(LIB_SONAME)
$(GNU_OPENERS): tests/gnu/opener.c | $(GNU_LIBRARY) $(LIB_FILES)
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) $(WARNINGS) -o $@ $< -Wl,--no-as-needed,-rpath,$(B)/lib \
		$(foreach name,$(subst -, ,$(@F)),$(opener_library-$(name)))

# $(call startup_library,NAME,CLASS,OTHER CLASS,SOURCES AND FLAGS)
startup_library = $(gnu_cc-gcc) -shared -fPIC -o $(@D)/lib$(1).so -DNAME=$(2) -DOTHER=$(3) \
	tests/gnu/startup/library.m -L$(@D) -Wl,--no-as-needed $(4)
startup_program = $(CC) $(GNU_TEST_FLAGS) -o $(@D)/$(1) tests/gnu/startup/main.c -L$(@D) \
	-Wl,--no-as-needed,--enable-new-dtags,-rpath,$(@D) $(2)

$(GNU_TESTS)/startup/main: $(wildcard tests/gnu/startup/*)
	$(call say,OBJC)
	@mkdir -p $(@D)
	$(Q)$(call startup_library,underlinked,Underlinked,Object)
	$(Q)$(call startup_library,plain,Plain,Object,-lobjc)
	$(Q)$(call startup_library,slow,Slow,Object,tests/gnu/startup/slow.m -lobjc)
	$(Q)$(call startup_library,egg,Egg,Hen,-lobjc)
	$(Q)$(call startup_library,hen,Hen,Egg,-lobjc -legg -Wl$(comma)-rpath$(comma)$(@D))
	$(Q)$(call startup_library,egg,Egg,Hen,-lobjc -lhen -Wl$(comma)-rpath$(comma)$(@D))
	$(Q)$(CC) -shared -fPIC -o $(@D)/liblaunch.so tests/gnu/startup/launch.c
	$(Q)$(CC) -shared -fPIC -o $(@D)/libtls.so tests/gnu/startup/tls.c
	$(Q)$(CC) -shared -fPIC -o $(@D)/libjoiner.so tests/gnu/startup/joiner.c
	$(Q)$(CC) $(GNU_TEST_FLAGS) -rdynamic -o $(@D)/ending tests/gnu/startup/ending.c
	$(Q)$(call startup_program,main-underlinked,-lobjc -lunderlinked)
	$(Q)$(call startup_program,main-cycle,-lhen)
	$(Q)$(call startup_program,main-launch,-lplain -llaunch)
	$(Q)$(call startup_program,main)
tests/gnu/startup.sh: | $(GNU_TESTS)/startup/main

$(GNU_TESTS)/archive.zip: tests/gnu/make-archives.sh
	$(call say,GEN)
	$(Q)$< $(@D)

$(addprefix tests/gnu/,runtime.sh threaded.sh foundation.sh failures.sh exports.sh): \
	| $(GNU_TEST_FILES)
tests/gnu/failures.sh: | $(GNU_OPENERS) $(GNU_TESTS)/gcc/other-abi
tests/gnu/sanitizer.sh: | $(GNU_TESTS)/gcc/hand-overs
tests/gnu/debian.sh tests/gnu/address-space.sh: | $(GNU_TESTS)/archive.zip
tests/gnu/address-space.sh: | $(GNU_TESTS)/gcc/address-space

TESTS_UML += $(addprefix tests/gnu/,runtime.sh threaded.sh foundation.sh debian.sh failures.sh \
	address-space.sh startup.sh)
TESTS_QEMU += tests/gnu/threaded.sh tests/gnu/sanitizer.sh
TESTS_TRACING += tests/gnu/foundation.sh
TESTS_HOST += $(addprefix tests/gnu/,exports.sh choice.sh)
PACKAGES_test += gobjc gobjc++ gnustep-base-runtime libgnustep-base-dev unar zip
