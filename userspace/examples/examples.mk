# SPDX-License-Identifier: MIT
#
# make examples: builds them as a user would, into $(B)/examples.

EXAMPLES := $(addprefix $(B)/examples/,hello story client slow-launch)

.PHONY: examples
examples: $(EXAMPLES)

$(B)/examples/%: userspace/examples/%.m $(LIB_FILES)
	$(call say,OBJC)
	@mkdir -p $(@D)
	$(Q)$(CLANG) $(CFLAGS) $(WARNINGS) $$($(PKG_CONFIG_KOBJC) --cflags kobjc) -o $@ $< \
		$$($(PKG_CONFIG_KOBJC) --libs kobjc)

$(B)/examples/%: userspace/examples/%.c $(LIB_FILES)
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(WARNINGS) -o $@ $< \
		$$($(PKG_CONFIG_KOBJC) --cflags-only-I --libs kobjc)
