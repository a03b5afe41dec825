# SPDX-License-Identifier: MIT
#
# Tests of the probes that programs carry. Without the plugin, compile.sh is
# skipped. "make test" builds some other test programs with it, as their variant
# "inline", and "make test-inline" builds and runs them all.

include tests/runtime/programs.mk

PACKAGES_test += $(INLINE_PACKAGES)
TESTS_HOST += tests/inline/compile.sh

$(call test_program,inline/local-send,local-send.m,-Wno-cast-of-sel-type)
TESTS_UML += $(call test_paths,inline/local-send)

INLINE_TESTS := $(if $(INLINE_FILES),$(B)/tests/inline/probe-O0 $(B)/tests/inline/probe-O2)
TESTS_UML += $(INLINE_TESTS)

$(INLINE_TESTS): $(B)/tests/inline/probe-%: tests/inline/probe.m tests/runtime/check.h \
		$(INLINE_FILES) $(LIB_FILES)
	$(call say,OBJC)
	@mkdir -p $(@D)
	$(Q)$(INLINE_CLANG) -$* $(TEST_FLAGS) $$($(PKG_CONFIG_KOBJC) --cflags kobjc-inline) \
		-o $@ $< -Wl,--wrap=objc_msgSend $$($(PKG_CONFIG_KOBJC) --libs kobjc-inline)

TESTS_UML += $(if $(INLINE_FILES),tests/inline/other-tables.sh)

tests/inline/other-tables.sh: | $(B)/tests/inline/hide-tables.so \
	$(foreach name,runtime/send runtime/initialize objects/arc objects/exceptions, \
		$(call test_file,$(name),inline))

$(B)/tests/inline/hide-tables.so: tests/inline/hide-tables.c include/uapi/linux/kobjc.h
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) -O2 $(TEST_FLAGS) -Iinclude/uapi -shared -fPIC -o $@ $<

PACKAGES_test-inline += $(PACKAGES_test)

.PHONY: test-inline
test-inline:
	$(Q)$(MAKE) test-all INLINE_SHARE=% T=/inline/
