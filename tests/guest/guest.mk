# SPDX-License-Identifier: MIT

include tests/runtime/programs.mk

$(call test_program,guest/client,client.m)
tests/guest/reload.sh: $(call test_file,guest/client,O2)

ifeq ($(ARCH),x86_64)
$(call test_program,guest/registers,registers.c)
TESTS_UML += $(call test_file,guest/registers,O2)
TESTS_QEMU += $(call test_file,guest/registers,O2)
endif

TESTS_QEMU += tests/guest/reload.sh
TESTS_QEMU_6_12 += tests/guest/reload.sh
TESTS_BACKPORTS += tests/guest/reload.sh
PACKAGES_test += patchelf
TESTS_DEBUG += tests/guest/reload.sh
TESTS_HOST += $(addprefix tests/guest/,like-env.sh faults.sh cache.sh runner.sh \
	packages.sh harnesses.sh goals.sh)
TESTS_HOST_QEMU += tests/guest/qemu.sh
