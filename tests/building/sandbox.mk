# SPDX-License-Identifier: MIT
#
# Programs in C, each linked with each of the two libraries.

# $(call both_libraries,NAME)
both_libraries = $(addprefix $(TEST_BUILD)/building/$(1)-,kobjc kobjc-gnu)

define both_libraries_rule
TESTS_UML += $(call both_libraries,$(1))
TESTS_QEMU += $(TEST_BUILD)/building/$(1)-kobjc
$(call both_libraries,$(1)): $(TEST_BUILD)/building/$(1)-%: tests/building/$(1).c \
		tests/runtime/check.h | $(LIB_FILES) $(GNU_FILES)
	$$(call say,CC)
	@mkdir -p $$(@D)
	$$(Q)$$(CC) -O2 $$(TEST_FLAGS) $$$$($$(PKG_CONFIG_KOBJC) --cflags-only-I $$*) -o $$@ $$< \
		$$$$($$(PKG_CONFIG_KOBJC) --libs $$*)
endef

$(foreach name,growth sandbox,$(eval $(call both_libraries_rule,$(name))))
