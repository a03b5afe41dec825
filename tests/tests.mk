# SPDX-License-Identifier: MIT
#
# A fragment in tests/*/ adds executables, built or scripts, to these lists:
#
#   TESTS_UML        in UML
#   TESTS_HOST       on this machine, without the module; it may boot UML
#   TESTS_QEMU       in Debian's Linux 6.1, with two CPUs
#   TESTS_QEMU_6_12  in Debian's Linux 6.12, with two CPUs
#   TESTS_BACKPORTS  in the newest Linux in Debian's backports
#   TESTS_DEBUG      in the debug kernel, with two CPUs
#   TESTS_HOST_QEMU  on this machine, for a test that needs one of those four
#
# "make test" runs the first two lists, and "make test-all" runs them all.
#
# A test that switches tracepoints also goes in TESTS_TRACING. Each group runs
# those in a second boot, with kobjc-run's --one-thread.
#
# "all" and the tests are built first; give a script what else it needs as a
# prerequisite. Add Debian packages to PACKAGES_test.
#
# A test runs at the top of the tree, without input and under a time limit, with
# KOBJC_BUILD, KOBJC_SOURCE, KOBJC_TEST_GROUP (one of ALL_GROUPS), CC and CLANG
# set. In a guest it is root and KOBJC_MODULE names kobjc.ko; if it unloads the
# module it must load it again.
#
# Exit status 0 passes, 77 skips (the last line says why), any other fails. A
# test that prints a TAP plan (1..N) is counted by case and must meet the plan.
#
#   make test T='word...'  only tests with one of the words in GROUP:PATH
#   make test EXCEPT=...   no test with one of these words
#   make test V=1          show every test's output
#   make test TEST_TIMEOUT=seconds
#   make test KERNEL=name  every guest's tests, on that kernel
#   make test-debug        the same as KERNEL=debug

QUICK_GROUPS := uml host
ALL_GROUPS := $(QUICK_GROUPS) qemu qemu-6.12 qemu-backports debug host-qemu
KUNIT_GROUPS := uml debug
# arm64.mk has the reason. Debian's kernels have no KUnit.
ifeq ($(ARCH),arm64)
QUICK_GROUPS := qemu host
KUNIT_GROUPS :=
endif

tests-uml := $(TESTS_UML)
tests-host := $(TESTS_HOST)
tests-qemu := $(TESTS_QEMU)
tests-qemu-6.12 := $(TESTS_QEMU_6_12)
tests-qemu-backports := $(TESTS_BACKPORTS)
tests-debug := $(TESTS_DEBUG)
tests-host-qemu := $(TESTS_HOST_QEMU)

ifneq ($(filter test-debug,$(MAKECMDGOALS)),)
KERNEL := debug
endif

ifneq ($(and $(filter test test-debug,$(MAKECMDGOALS)),$(KERNEL)),)
group-6.1 := qemu
group-6.12 := qemu-6.12
group-backports := qemu-backports
group-debug := debug
QUICK_GROUPS := $(or $(group-$(KERNEL)), \
	$(error unknown KERNEL '$(KERNEL)': choose 6.1, 6.12, backports or debug))
tests-$(QUICK_GROUPS) := $(sort $(tests-$(QUICK_GROUPS)) $(TESTS_UML) $(TESTS_QEMU))
# The tests of the limits are sized for UML, and crawl under emulation.
TEST_TIMEOUT ?= 3600
endif

# $(call has_word,WORDS,GROUP,TEST)
has_word = $(strip $(foreach word,$(1),$(findstring $(word),$(2):$(3:$(B)/%=%))))
# $(call is_selected,GROUP,TEST)
is_selected = $(if $(call has_word,$(EXCEPT),$(1),$(2)),,$(call has_word,$(or $(T),:),$(1),$(2)))
# $(call selected,GROUPS)
selected = $(foreach group,$(1),$(foreach test,$(tests-$(group)), \
	$(if $(call is_selected,$(group),$(test)),$(test))))

RUN_TESTS = CC='$(CC)' CLANG='$(CLANG)' python3 -B tests/run.py --build $(B) \
	--tracing $(TESTS_TRACING) \
	$(if $(V),--verbose) $(if $(TEST_TIMEOUT),--timeout $(TEST_TIMEOUT))

# $(call run_groups,GROUPS)
run_groups = $(RUN_TESTS) --kunit $(foreach group,$(filter $(KUNIT_GROUPS),$(1)), \
	$(if $(call is_selected,$(group),tests/kunit),$(group))) \
	$(foreach group,$(1),--$(group) $(strip $(call selected,$(group))))

# Tests are built on every CPU, unless the command line has a -j of its own or
# another goal, such as clean, that has to keep its place in the order.
ifeq ($(MAKELEVEL)$(filter-out test test-%,$(or $(MAKECMDGOALS),all)),0)
MAKEFLAGS += -j$(shell nproc)
endif

PACKAGES_test += $(PACKAGES) python3
PACKAGES_test-all += $(PACKAGES_test)
PACKAGES_test-debug += $(PACKAGES_test)
PACKAGES_kunit += $(GUEST_PACKAGES) python3

.PHONY: test test-all test-debug kunit
test: all $(call selected,$(QUICK_GROUPS))
	$(Q)$(call run_groups,$(QUICK_GROUPS))

test-all: all $(call selected,$(ALL_GROUPS))
	$(Q)$(call run_groups,$(ALL_GROUPS))

test-debug: test

kunit: $(GUEST)
	$(Q)$(RUN_TESTS) --kunit uml
