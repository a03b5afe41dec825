# SPDX-License-Identifier: MIT
#
# gdb, core dumps and freed objects. Each program is built for both libraries.

include tests/runtime/programs.mk

DEBUG_TESTS := $(B)/tests/debug
DEBUG_FLAGS := -Wno-objc-designated-initializers

$(call test_program,debug/shop,shop.m,$(DEBUG_FLAGS))
$(call test_program,debug/freed,freed.m)
$(call test_program,debug/freed-asan,freed.m,-fsanitize=address)

debug_cc-gcc = $(CROSS_COMPILE)gcc -std=gnu11 -fobjc-exceptions -Wno-attributes
debug_cc-clang = $(CLANG) $(CLANG_GNU_FLAGS)
debug_cc-gnustep = $(debug_cc-gcc) -DGNUSTEP

# $(call debug_gnu,BUILD,PROGRAM,SOURCE[,FLAGS])
define debug_gnu
$(DEBUG_TESTS)/$(1)/$(2): tests/debug/$(3) tests/debug/root.h
	$$(call say,OBJC)
	@mkdir -p $$(@D)
	$$(Q)$$(debug_cc-$(1)) -g $(WARNINGS) $(4) -o $$@ $$< \
		$(if $(filter gnustep,$(1)),$$(GNUSTEP_FLAGS)) -lobjc
endef

$(foreach build,gcc clang,$(eval $(call debug_gnu,$(build),shop,shop.m)))
$(foreach build,gcc clang gnustep,$(eval $(call debug_gnu,$(build),freed,freed.m)))
$(eval $(call debug_gnu,gnustep,freed-asan,freed.m,-fsanitize=address))

debug_programs = $(foreach build,$(2),$(DEBUG_TESTS)/$(build)/$(1))

tests/debug/zombies.sh: | $(call debug_programs,freed,O0 O2 gcc clang gnustep) \
	$(B)/examples/story $(B)/tests/gnu/archive.zip
tests/debug/sanitizer.sh tests/debug/guest.sh: | $(call debug_programs,freed-asan,O0 gnustep)

tests/debug/gdb.sh tests/debug/cores.sh: | $(call debug_programs,shop,O0 O2 gcc clang) \
	$(B)/tests/gnu/archive.zip $(call debug_programs,freed,O0)

# Built by kobjc-clang, with a superclass in a library that makes the ivars slide.
# $(call debug_bank,BUILD,FLAGS)
define debug_bank
$(DEBUG_TESTS)/$(1)/bank: $(addprefix tests/debug/,bank.m ledger.m ledger.h) $(WRAPPERS) \
		$(DESCRIBE_IVARS) | $(LIB_FILES)
	$$(call say,OBJC)
	@mkdir -p $$(@D)
	$$(Q)$(B)/bin/kobjc-clang -g $(WARNINGS) -shared -fPIC -o $$(@D)/libledger.so \
		tests/debug/ledger.m
	$$(Q)$(B)/bin/kobjc-clang++ -g $(WARNINGS) -o $$@ -L$$(@D) -Wl,-rpath,$$(@D) $(2) $$< -lledger
endef

$(eval $(call debug_bank,plain,-x objective-c))
$(eval $(call debug_bank,arc,-fobjc-arc -gdwarf-4 -gz -no-pie -fuse-ld=lld -x objective-c))
$(eval $(call debug_bank,cxx,-std=c++17 -x objective-c++))

tests/debug/ivars.sh: | $(call debug_programs,bank,plain arc cxx)

TESTS_UML += $(addprefix tests/debug/,cores.sh gdb.sh ivars.sh zombies.sh)
TESTS_QEMU += tests/debug/sanitizer.sh
TESTS_HOST_QEMU += tests/debug/guest.sh
PACKAGES_test-all += libclang-rt-dev
