# SPDX-License-Identifier: MIT
#
# Tests of the probes that programs carry. Without the plugin, compile.sh is
# skipped. "make test" builds some other test programs with it, as their variant
# "inline", and "make test-inline" builds and runs them all.

include tests/runtime/programs.mk

PACKAGES_test += $(foreach release,$(INLINE_SUPPORTED), \
	$(call inline_packages,$(release)) lld-$(release))
TESTS_HOST += tests/inline/compile.sh

$(call test_program,inline/local-send,local-send.m,-Wno-cast-of-sel-type)
TESTS_UML += $(call test_paths,inline/local-send)

INLINE_TESTS := $(if $(INLINE_FILES),$(B)/tests/inline/probe-O0 $(B)/tests/inline/probe-O2)
TESTS_UML += $(INLINE_TESTS)

INLINE_WRAPPED := objc_msgSend objc_msgSend_stret objc_msgSendSuper2

# Position-dependent code has addresses of its own for a library's functions.
$(INLINE_TESTS): $(B)/tests/inline/probe-%: tests/inline/probe.m tests/runtime/check.h \
		$(INLINE_FILES) $(LIB_FILES)
	$(call say,OBJC)
	@mkdir -p $(@D)
	$(Q)$(INLINE_CLANG) $(CLANG_TARGET) -$* -fno-inline -fno-pie -no-pie $(TEST_FLAGS) \
		$$($(PKG_CONFIG_KOBJC) --cflags kobjc-inline) \
		-o $@ $< $(INLINE_WRAPPED:%=-Wl,--wrap=%) $$($(PKG_CONFIG_KOBJC) --libs kobjc-inline)

$(call test_library,inline/grown,grown.m)
$(call test_plugin,inline/visitor,visitor.m)

# The share of each clang, by way of kobjc-clang.
# $(call inline_clang_test,RELEASE,NAME,SOURCES,FLAGS)
define inline_clang_test
TESTS_UML += $(B)/tests/inline/clang-$(1)/$(2)
$(B)/tests/inline/clang-$(1)/$(2): $(addprefix tests/inline/,$(3)) $(wildcard tests/inline/*.h) \
		tests/runtime/check.h $(INLINE_FILES) | $(LIB_FILES) $(B)/bin/kobjc-clang \
		$(call test_libraries,inline/guess,inline,grown visitor)
	$$(call say,OBJC)
	@mkdir -p $$(@D)
	$$(Q)KOBJC_CLANG=clang-$(1) $(B)/bin/kobjc-clang -O2 $$(TEST_FLAGS) -rdynamic \
		-fverify-intermediate-code -o $$@ $$(filter %.m,$$^) $(4)
endef

INLINE_LIBRARIES := $(B)/tests/inline/inline
INLINE_LTO := -flto -fuse-ld=lld

$(foreach release,$(INLINE_RELEASES), \
	$(eval $(call inline_clang_test,$(release),guess,guess.m,--kobjc-inline \
		$(INLINE_LIBRARIES)/libgrown.so -rpath $(INLINE_LIBRARIES))) \
	$(eval $(call inline_clang_test,$(release),linked,linked.m apart.m,--kobjc-inline \
		$(INLINE_LTO))) \
	$(eval $(call inline_clang_test,$(release),linked-without-plugin,linked.m apart.m, \
		-fpass-plugin=$(INLINE_PLUGIN) -DLINKER_HAS_PLUGIN=0 $(INLINE_LTO))))

# UML has one CPU, and cannot show a race.
TESTS_QEMU += $(if $(INLINE_FILES),$(B)/tests/inline/$(INLINE_CLANG)/guess)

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
