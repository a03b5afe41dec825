# SPDX-License-Identifier: MIT
#
# make run [SRC=prog.m] [ARGS=...] [RUN_CFLAGS=...] [KERNEL=...]:
# compiles as a user would.

SRC := userspace/examples/story.m
RUN_PROGRAM = $(B)/run/$(basename $(notdir $(firstword $(SRC))))

# $(call imports,PATTERN): whether SRC imports such a framework.
imports = $(shell grep -Els '^\s*\W\s*(import|include)\s*\W?($(1))[/;]' $(SRC) /dev/null)
RUN_NEEDS := $(if $(call imports,AppKit|Cocoa),appkit,$(if \
	$(call imports,Foundation|dispatch),foundation))
PACKAGES_run += $(PACKAGES_$(RUN_NEEDS))

# With ARC, as in Xcode.
run-flags-foundation := -fobjc-arc -framework Foundation
run-flags-appkit := -fobjc-arc -framework AppKit

.PHONY: run
run: all $(RUN_NEEDS)
	$(Q)mkdir -p $(B)/run
	$(Q)KOBJC_CLANG='$(CLANG)' $(B)/bin/kobjc-clang$(if $(filter %.mm,$(SRC)),++) \
		$(run-flags-$(RUN_NEEDS)) $(RUN_CFLAGS) $(SRC) -o $(RUN_PROGRAM)
	$(Q)$(KOBJC_RUN) $(KERNEL:%=--kernel %) -- $(RUN_PROGRAM) $(ARGS)
