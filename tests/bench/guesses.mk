# SPDX-License-Identifier: MIT
#
# The benchmark's group "guesses". bench.mk comes first.

GUESS_BENCH_FLAGS = -I$(BENCH)/src/short $(bench_cflags-kobjc)
GUESS_BENCH_NEEDS := $(BENCH_HEADERS) $(BENCH)/src/short/root-methods.h

$(BENCH)/libfar.so: tests/bench/far.m $(GUESS_BENCH_NEEDS) | $(LIB_FILES)
	$(call say,OBJC)
	$(Q)$(BENCH_CC) $(GUESS_BENCH_FLAGS) -shared -fPIC -o $@ $< $(bench_libs-kobjc)

$(BENCH)/virtual.o: tests/bench/virtual.mm $(GUESS_BENCH_NEEDS) | $(LIB_FILES)
	$(call say,OBJC)
	$(Q)$(BENCH_CC) $(GUESS_BENCH_FLAGS) -fno-rtti -fno-exceptions -c -o $@ $<

$(BENCH)/kobjc/guesses $(BENCH)/kobjc-inline/guesses: $(BENCH)/%/guesses: \
		tests/bench/guesses.m tests/bench/root.m $(bench_needs-kobjc-inline) \
		$(addprefix $(BENCH)/,sample.o virtual.o kobjc/classes-0.o libfar.so)
	$(call say,OBJC)
	@mkdir -p $(@D)
	$(Q)$(BENCH_CC) $(bench_cflags-$*) -I$(BENCH)/src/short -include tests/bench/root.m \
		-o $@ $< $(filter %.o %/libfar.so,$^) $(bench_libs-$*)

.PHONY: guess-bench-programs
guess-bench-programs: $(call bench_files,kobjc kobjc-inline,guesses short scattered)
