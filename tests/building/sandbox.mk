# SPDX-License-Identifier: MIT
#
# One program in C, linked with each of the two libraries.

BUILDING_SANDBOXES := $(addprefix $(TEST_BUILD)/building/sandbox-,kobjc kobjc-gnu)

$(BUILDING_SANDBOXES): $(TEST_BUILD)/building/sandbox-%: tests/building/sandbox.c \
		tests/runtime/check.h | $(LIB_FILES) $(GNU_FILES)
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) -O2 $(TEST_FLAGS) $$($(PKG_CONFIG_KOBJC) --cflags-only-I $*) -o $@ $< \
		$$($(PKG_CONFIG_KOBJC) --libs $*)

TESTS_UML += $(BUILDING_SANDBOXES)
TESTS_QEMU += $(firstword $(BUILDING_SANDBOXES))
