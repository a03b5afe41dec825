# SPDX-License-Identifier: MIT
#
# The module through its device, without the library.

include tests/runtime/programs.mk

UAPI := $(TEST_BUILD)/uapi
UAPI_FLAGS := -Iinclude/uapi -Itests/uapi/support -fms-extensions -Wno-microsoft-anon-tag

uapi_objects = $(patsubst tests/uapi/%.c,$(UAPI)/objects/%.o,$(wildcard $(1:%=tests/uapi/%.c)))

$(UAPI)/objects/%.o: tests/uapi/%.c $(wildcard tests/uapi/support/*.h) \
		tests/runtime/check.h tests/runtime/tasks.h include/uapi/linux/kobjc.h
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) -Og $(TEST_FLAGS) $(UAPI_FLAGS) -c -o $@ $<

# $(call uapi_program,NAME,SOURCES). Cases run in the order of linking.
define uapi_rule
$(UAPI)/$(1): $(call uapi_objects,$(2) $(addprefix support/,bulk client main samples \
		snapshot system world))
	$$(call say,LD)
	$$(Q)$$(CC) -pthread -o $$@ $$^
endef
uapi_program = $(eval $(call uapi_rule,$(1),$(2)))

$(call uapi_program,refusals,refusals/* support/log)
$(call uapi_program,limits,limits/* support/log)
$(call uapi_program,isolation,isolation/* support/log)
$(foreach name,allocation cgroup lifetimes reclaim sharing stalls tracing, \
	$(call uapi_program,$(name),$(name)))

$(call test_program,uapi/library,library.m $(addprefix support/,bulk.c client.c main.c system.c), \
	$(UAPI_FLAGS))
UAPI_LIBRARY := $(call test_file,uapi/library,O2)
$(UAPI_LIBRARY): $(wildcard tests/uapi/support/*.h)

UAPI_UML := $(addprefix $(UAPI)/,refusals limits cgroup isolation lifetimes reclaim sharing \
	tracing) $(UAPI_LIBRARY)

TESTS_UML += $(UAPI_UML)
# Only the debug kernel has fail-nth and userfaultfd.
TESTS_DEBUG += $(addprefix $(UAPI)/,allocation stalls refusals isolation lifetimes sharing \
	reclaim tracing)
# Linux 6.1 protects a mapping by other means.
TESTS_QEMU += $(UAPI)/isolation $(UAPI)/reclaim $(UAPI)/sharing $(UAPI)/tracing

# "make test" runs a share of the largest cases, and this all of each.
PACKAGES_test-uapi-full += $(PACKAGES_test)

.PHONY: test-uapi-full
test-uapi-full:
	$(Q)KOBJC_TEST_PERCENT=100 $(MAKE) test-all T=/uapi/ TEST_TIMEOUT=3600
