# SPDX-License-Identifier: MIT
#
# Which tests "make test ARCH=arm64" runs. There is no UML for arm64, so QEMU
# takes its tests. The guest of a cross build has few programs, and no compiler.

ifeq ($(ARCH),arm64)

ARM64_SUITES := $(addprefix $(TEST_BUILD)/,runtime/% objects/% reflection/% uapi/%) \
	tests/runtime/%

TESTS_QEMU := $(filter $(ARM64_SUITES),$(sort $(TESTS_UML) $(TESTS_QEMU)))
TESTS_HOST := tests/reflection/exports.sh
$(foreach list,UML QEMU_6_12 DEBUG HOST_QEMU,$(eval TESTS_$(list) :=))

PACKAGES_test := binutils lld mold libc++-dev

ifneq ($(CROSS),)
ARM64_LIBCXX_TESTS := $(foreach variant,$(TEST_VARIANTS), \
	$(addprefix $(TEST_BUILD)/objects/$(variant)/,cxx-llvm libguest-llvm.so))
$(ARM64_LIBCXX_TESTS): private TEST_FLAGS += $(call guest_libraries,libc++-dev libc++abi-dev)
$(ARM64_LIBCXX_TESTS): | $(KOBJC_KERNEL)
endif

endif
