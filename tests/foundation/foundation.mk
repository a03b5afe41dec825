# SPDX-License-Identifier: MIT
#
# Programs on Foundation, which cannot be cross-built. What the runtime does for
# it is also tested alone, in objects/gnustep.m.

ifeq ($(CROSS),)

FOUNDATION_TESTS := $(B)/tests/foundation
FOUNDATION_PROGRAMS := mac.m messages.m objects.m queues.m session.m values.m exceptions.mm

# $(call foundation_test,SOURCE,VARIANT,FLAGS)
define foundation_test
$(FOUNDATION_TESTS)/$(2)/$(basename $(1)): tests/foundation/$(1) tests/foundation/foundation.h \
		tests/runtime/check.h $(FOUNDATION) | $(WRAPPERS) $(INLINE_FILES)
	$$(call say,OBJC)
	@mkdir -p $$(@D)
	$$(Q)$(B)/bin/kobjc-clang$(if $(filter %.mm,$(1)),++) $$(TEST_FLAGS) -fobjc-arc $(3) \
		-o $$@ $$< -framework Foundation
endef

$(foreach source,$(FOUNDATION_PROGRAMS),$(eval $(call foundation_test,$(source),O0,-O0)) \
	$(eval $(call foundation_test,$(source),O2,-O2 $(if $(INLINE_FILES),--kobjc-inline))))
$(eval $(call foundation_test,values.m,no-pie,-fno-pic -no-pie))
$(eval $(call foundation_test,objects.m,address,-fsanitize=address -fobjc-arc-exceptions))
$(eval $(call foundation_test,messages.m,thread,-fsanitize=thread))

TESTS_UML += $(foreach variant,O0 O2, \
	$(addprefix $(FOUNDATION_TESTS)/$(variant)/,$(basename $(FOUNDATION_PROGRAMS))))
TESTS_UML += $(FOUNDATION_TESTS)/no-pie/values
TESTS_QEMU += $(addprefix $(FOUNDATION_TESTS)/,O2/queues address/objects thread/messages)

FOUNDATION_SCRIPTS := $(addprefix tests/foundation/,building.sh suite.sh)
$(FOUNDATION_SCRIPTS): | $(FOUNDATION)
TESTS_HOST += $(FOUNDATION_SCRIPTS)

PACKAGES_test += $(FOUNDATION_PACKAGES)

endif
