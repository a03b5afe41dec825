# SPDX-License-Identifier: MIT
#
# The kobjc command, and what ftrace, perf, gdb and Valgrind can see of a program.

include tests/runtime/programs.mk

# Categories hide their classes' methods on purpose.
$(call test_program,tools/subject,subject.m,-Wno-objc-protocol-method-implementation)
$(call test_plugin,tools/visitor,visitor.m)
$(call test_program,tools/launcher,launcher.m,,,visitor)
$(call test_program,tools/cold,cold.m)
$(call test_program,tools/patient,patient.m)
$(call test_program,tools/talker,talker.m,-Wno-objc-protocol-method-implementation)
$(call test_program,tools/talker-tsan,talker.m,-Wno-objc-protocol-method-implementation \
	-fsanitize=thread)

# The same for GCC's runtime.
TALKERS := $(foreach variant,O2 $(filter inline,$(TEST_VARIANTS)) gnu, \
	$(call test_file,tools/talker,$(variant)))
$(TEST_BUILD)/tools/gnu/%: tests/tools/%.m | $(GNU_LIBRARY)
	$(call say,OBJC)
	@mkdir -p $(@D)
	$(Q)$(CROSS_COMPILE)gcc -std=gnu11 -O1 -fobjc-exceptions $(TEST_FLAGS) -o $@ $< -lobjc \
		-Wl,-rpath,$(dir $(GNU_LIBRARY))

# $(call both_stripped,NAME): as Debian ships programs, for each ABI.
both_stripped = $(foreach variant,O2 gnu,$(TEST_BUILD)/tools/$(variant)/$(1)-stripped)
$(call both_stripped,talker) $(call both_stripped,patient): %-stripped: %
	$(Q)$(CROSS_COMPILE)strip -o $@ $<

tests/tools/inspecting.py tests/tools/stock.sh: | $(call test_file,tools/subject,O0)
tests/tools/profiling.py tests/tools/stock.sh: | $(call test_file,tools/launcher,O0)
tests/tools/tracing.py tests/tools/changes.py: | $(TALKERS)
$(addprefix tests/tools/,stacks.py sampling.py heap.py): | $(call both_stripped,patient)
tests/tools/heap.py: | $(TEST_BUILD)/gnu/gcc/hoarder
tests/tools/changes.py: | $(call both_stripped,talker)
tests/tools/stock.sh: | $(call test_file,tools/talker-tsan,O2)
tests/tools/backtrace.sh: | $(call test_file,tools/cold,O2)
tests/tools/valgrind.sh: | $(B)/examples/story

TESTS_UML += $(addprefix tests/tools/,inspecting.py changes.py tracing.py profiling.py \
	stacks.py sampling.py heap.py backtrace.sh valgrind.sh)
# UML has no perf events, no Yama and one trace buffer.
TESTS_QEMU += tests/tools/stock.sh
TESTS_TRACING += tests/tools/profiling.py tests/tools/stock.sh
TESTS_HOST += tests/tools/usage.sh tests/tools/tutorial.sh

PACKAGES_test += gdb gobjc graphviz groff-base linux-perf unar valgrind
