# SPDX-License-Identifier: MIT
#
#   make stress [DURATION=seconds] [SEED=number] [KERNEL=debug|6.1|6.12]

include tests/runtime/programs.mk

STRESS := $(call test_file,stress/stress,O2)
# The category hides its class's methods, and a class is moved, on purpose.
STRESS_FLAGS := -Wno-objc-protocol-method-implementation -Wno-deprecated-declarations

$(call test_plugin,stress/visitor,visitor.m,$(STRESS_FLAGS))
$(call test_program,stress/stress,main.m sender.m expect.m count.m exchange.m fork.m \
	initialize.m lifetime.m plugin.m replace.m share.m ../runtime/images/root.m, \
	$(STRESS_FLAGS),,visitor)

TESTS_DEBUG += $(STRESS)
TESTS_QEMU += $(STRESS) $(filter %/inline/stress,$(call test_paths,stress/stress))
TESTS_QEMU_6_12 += $(STRESS)

PACKAGES_stress += $(PACKAGES)

.PHONY: stress
stress: DURATION = 60
stress: SEED = $(shell date +%s)
stress: KERNEL = debug
stress: $(GUEST) $(STRESS)
	$(Q)$(KOBJC_RUN) --kernel $(KERNEL) --timeout $$(($(DURATION) + 1800)) \
		-- $(STRESS) $(DURATION) $(SEED)
