# SPDX-License-Identifier: MIT
#
# Other people's builds and hosts: kobjc-clang, tools that rewrite a linked file,
# and processes that load the library before they need it.

include tests/runtime/programs.mk

$(call test_library,building/idle,idle.m)
$(call test_library,building/eager,idle.m,-DEAGER)
$(call test_plugin,building/idle-plugin,idle.m)
$(call test_program,building/startup,startup.m,,,idle eager idle-plugin decoy)

$(TEST_BUILD)/building/%/libdecoy.so: tests/building/decoy.c
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) -O2 -fno-plt -fcf-protection=none $(WARNINGS) -shared -fPIC -o $@ $<

BUILDING_GNU := $(TEST_BUILD)/building/gnu
BUILDING_GNU_PROGRAMS := $(foreach linker,bfd gold lld mold, \
	$(BUILDING_GNU)/$(linker).pie $(BUILDING_GNU)/$(linker).no-pie)

$(BUILDING_GNU_PROGRAMS): private BUILDING_FLAGS = -DPROGRAM -fuse-ld=$(subst ., -,$(@F))
$(BUILDING_GNU)/libidle.so: private BUILDING_FLAGS := -shared -fPIC
$(BUILDING_GNU_PROGRAMS) $(BUILDING_GNU)/libidle.so: tests/building/gnu.m | $(GNU_FILES)
	$(call say,OBJC)
	@mkdir -p $(@D)
	$(Q)gcc -O2 -std=gnu11 $(WARNINGS) $(BUILDING_FLAGS) -Wl,--gc-sections -o $@ $< \
		$$($(PKG_CONFIG_KOBJC) --libs kobjc-gnu)

tests/building/rewritten.sh: | $(BUILDING_GNU_PROGRAMS) $(call test_file,runtime/c-host,O2) \
	$(call test_file,runtime/launch,O2) \
	$(foreach way,bfd gold lld mold,$(addprefix $(TEST_BUILD)/runtime/linking/$(way)/,pie no-pie))
tests/building/python.sh: | $(BUILDING_GNU)/libidle.so $(call test_file,building/idle,O2,lib,.so)

TESTS_UML += $(call test_paths,building/startup) tests/building/python.sh
TESTS_QEMU += $(call test_file,building/startup,O2)
TESTS_HOST += tests/building/marks.sh tests/building/rewritten.sh tests/building/wrappers.sh
PACKAGES_test += binutils gobjc patchelf perl
