# SPDX-License-Identifier: MIT
#
# The benchmark's group "gnu". Its programs are the same for both runtimes, and
# find ours through the link to it in the directory of kobjc's.

GNU_BENCH := $(B)/bench
GNU_BENCH_PROGRAMS := lsar plparse autogsdoc

PACKAGES_bench += gobjc unar gnustep-base-runtime libgnustep-base-dev linux-perf

# As Debian builds its programs: with gcc, and with calls through the PLT.
GNU_BENCH_CC = gcc -std=gnu11 -O2 -pthread -D_GNU_SOURCE -Itests/bench -Itests/runtime \
	-Iinclude/uapi -I$(GNU_BENCH)/src/short

$(GNU_BENCH)/gnu/classes.o: $(GNU_BENCH)/src/classes-0.m tests/bench/hierarchy.h
	$(call say,OBJC)
	@mkdir -p $(@D)
	$(Q)$(GNU_BENCH_CC) -O0 -c -o $@ $<

$(GNU_BENCH)/gnu/short: $(addprefix tests/bench/,root.m sends.m serve.m) $(GNU_BENCH)/sample.o \
		$(GNU_BENCH)/gnu/classes.o $(GNU_BENCH)/src/short/root-methods.h
	$(call say,OBJC)
	$(Q)$(GNU_BENCH_CC) -o $@ $(filter %.m %.o,$^) -lobjc

$(GNU_BENCH)/whereabouts.so: tests/bench/whereabouts.c tests/bench/sample.h
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(GNU_BENCH_CC) $(WARNINGS) -Wno-unused-parameter -shared -fPIC -o $@ $<

$(GNU_BENCH)/inputs/tiny.plist: tests/bench/inputs.py
	$(Q)python3 $< $(@D)

.PHONY: gnu-bench-programs
gnu-bench-programs: $(GNU_LIBRARY) $(addprefix $(GNU_BENCH)/,gnu/short whereabouts.so inputs/tiny.plist)
	$(Q)for place in $(GNU_BENCH)/kobjc $(GNU_BENCH)/gcc; do \
		mkdir -p $$place && ln -sf ../gnu/short $$place/gnu-short && \
		ln -sf $(GNU_BENCH_PROGRAMS:%=/usr/bin/%) $$place || exit; \
	done
	$(Q)ln -sf $(GNU_LIBRARY) $(GNU_BENCH)/kobjc
