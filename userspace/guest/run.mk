# SPDX-License-Identifier: MIT
#
# make run [SRC=prog.m] [ARGS=...] [RUN_CFLAGS=...] [KERNEL=...]:
# compiles as a user would.

SRC := userspace/examples/story.m
RUN_PROGRAM = $(B)/run/$(basename $(notdir $(firstword $(SRC))))

.PHONY: run
run: all
	$(Q)mkdir -p $(B)/run
	$(Q)$(CLANG) $$($(PKG_CONFIG_KOBJC) --cflags kobjc) $(RUN_CFLAGS) $(SRC) \
		$$($(PKG_CONFIG_KOBJC) --libs kobjc) -o $(RUN_PROGRAM)
	$(Q)$(KOBJC_RUN) $(KERNEL:%=--kernel %) -- $(RUN_PROGRAM) $(ARGS)
