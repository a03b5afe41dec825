# SPDX-License-Identifier: MIT
#
# Which tests "make test ARCH=arm64" runs. There is no UML for arm64, so QEMU
# takes its tests. The guest of a cross build has few programs, and no compiler.

ifeq ($(ARCH),arm64)

$(call test_program,arm64/steps,steps.m)
$(call test_plugin,arm64/marked,../runtime/images/standalone.m, \
	$(BRANCH_PROTECTION) -nostartfiles -mno-outline-atomics -z force-bti \
	-Wl$(comma)--fatal-warnings)
$(call test_program,arm64/branch-targets,branch-targets.m,$(BRANCH_PROTECTION) -z now,,marked)
$(call test_program,arm64/sve,sve.m,-march=armv8-a+sve)

ARM64_TESTS := $(foreach name,steps branch-targets sve,$(call test_file,arm64/$(name),O2)) \
	$(TEST_BUILD)/arm64/gnu/steps tests/arm64/gnu.sh

tests/arm64/gnu.sh: | $(GNU_FILES) $(GNU_TESTS)/archive.zip $(GNU_TESTS)/gcc/forwarding

$(TEST_BUILD)/arm64/gnu/steps: tests/arm64/steps.m tests/runtime/check.h | $(GNU_FILES)
	$(call say,OBJC)
	@mkdir -p $(@D)
	$(Q)$(CC) -O2 -std=gnu11 $(TEST_FLAGS) -o $@ $< $$($(PKG_CONFIG_KOBJC) --libs kobjc-gnu)

ARM64_SUITES := $(addprefix $(TEST_BUILD)/,runtime/% objects/% reflection/% uapi/% building/% \
	inline/%) tests/runtime/% tests/inline/% tests/gnu/% tests/tools/% \
	$(addprefix tests/debug/,cores.sh gdb.sh ivars.sh zombies.sh)

TESTS_QEMU := $(ARM64_TESTS) $(if $(INLINE_FILES),$(call test_file,arm64/steps,inline)) \
	$(filter $(ARM64_SUITES),$(sort $(TESTS_UML) $(TESTS_QEMU)))
# gold gives a library's function no one address in such a program.
TESTS_QEMU := $(filter-out $(LINKING)/gold/no-pie $(LINKING)/gold-gc/no-pie,$(TESTS_QEMU))
TESTS_HOST := tests/building/marks.sh tests/reflection/exports.sh
$(foreach list,UML QEMU_6_12 BACKPORTS DEBUG HOST_QEMU,$(eval TESTS_$(list) :=))

# Most of these are sized for UML, where the program runs at native speed.
TEST_TIMEOUT ?= 1800

ifneq ($(CROSS),)
# What the tests need in the guest is unpacked only for those that are run.
# $(call guest_needs,TESTS,PACKAGES)
guest_needs = $(eval $(1): | $(2:%=guest-package/%))

guest-package/%: $(KOBJC_KERNEL)
	$(Q)$(KOBJC_KERNEL) usr $* >/dev/null

# dot finds its plug-ins in a list that its package's script would have made.
.PHONY: guest-graphviz
guest-graphviz: guest-package/graphviz $(GUEST)
	$(Q)$(KOBJC_RUN) --no-module dot -c

$(call guest_needs,$(filter tests/gnu/%,$(TESTS_QEMU)),libobjc4)
$(call guest_needs,$(addprefix tests/gnu/,debian.sh failures.sh) tests/arm64/gnu.sh,unar)
$(call guest_needs,tests/gnu/failures.sh tests/tools/stock.sh tests/tools/changes.py \
	tests/tools/stacks.py,util-linux mount)
$(call guest_needs,tests/gnu/sanitizer.sh,libtsan2)
$(call guest_needs,tests/tools/stock.sh,linux-perf)
$(call guest_needs,$(filter tests/tools/%.py,$(TESTS_QEMU)),python3)
tests/tools/inspecting.py: | guest-graphviz
$(call guest_needs,tests/tools/backtrace.sh,gdb)
$(call guest_needs,tests/tools/valgrind.sh,valgrind binutils)
$(call guest_needs,$(filter tests/debug/%,$(TESTS_QEMU)),gdb binutils unar)
$(call guest_needs,test-deb,adduser build-essential clang dkms gdb gnustep-base-runtime mount \
	pkg-config systemd udev util-linux)

ARM64_GNUSTEP := $(addprefix $(GNU_TESTS)/gcc/,foundation hoarder Extra.bundle/Extra)
$(ARM64_GNUSTEP): private GNU_TEST_FLAGS += $(call guest_libraries,gnustep-base-runtime)
$(DEBUG_TESTS)/gnustep/freed: private GNUSTEP_FLAGS += $(call guest_libraries,gnustep-base-runtime)

arm64_variants = $(foreach variant,$(TEST_VARIANTS),$(1:%=$(TEST_BUILD)/objects/$(variant)/%))
ARM64_LIBCXX := $(call arm64_variants,cxx-llvm libguest-llvm.so)
$(ARM64_LIBCXX): private TEST_FLAGS += $(call guest_libraries,libc++-dev libc++abi-dev)

ARM64_BLOCKS := $(call arm64_variants,$(filter foreign-blocks-%,$(OBJECT_TESTS)))
$(ARM64_BLOCKS): private TEST_FLAGS += $(call guest_libraries,libblocksruntime-dev)

ARM64_TSAN := $(call arm64_variants,hand-overs) $(call test_file,tools/talker-tsan,O2)
$(ARM64_TSAN): private TEST_FLAGS += \
	-resource-dir=$(call guest_usr,libclang-rt-14-dev libclang-common-14-dev)/lib/clang/14

$(ARM64_GNUSTEP) $(DEBUG_TESTS)/gnustep/freed $(ARM64_LIBCXX) $(ARM64_BLOCKS) $(ARM64_TSAN): \
	| $(KOBJC_KERNEL)

ARM64_OBJC := gobjc-aarch64-linux-gnu
PACKAGES_test = binutils lld mold libc++-dev libgnustep-base-dev zip \
	gobjc++-aarch64-linux-gnu
else
PACKAGES_test += libclang-rt-dev
endif

# Between them, these reach all the code that arm64 has of its own.
ARM64_SHARE := $(ARM64_TESTS) $(foreach name,runtime/cold-send runtime/launch runtime/send \
	objects/arc objects/blocks objects/exceptions objects/gnustep objects/heap \
	objects/instances objects/plain objects/tagged,$(call test_file,$(name),O2))

PACKAGES_test-share += $(PACKAGES) python3 lld zip $(or $(ARM64_OBJC),gobjc unar)

.PHONY: test-share
test-share: $(GUEST) $(WRAPPERS) $(ARM64_SHARE)
	$(Q)$(RUN_TESTS) --qemu $(ARM64_SHARE) --host tests/building/marks.sh

endif
