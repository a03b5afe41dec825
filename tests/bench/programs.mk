# SPDX-License-Identifier: MIT
#
# The benchmark's group "programs", which is built as the README tells users to.
# bench.mk comes first.

ifeq ($(CROSS),)

PROGRAM_SOURCES := $(wildcard tests/bench/programs/*.m)
PROGRAM_NEEDS := $(PROGRAM_SOURCES) tests/bench/programs/jobs.h $(BENCH)/sample.o
PROGRAM_FLAGS := -O2 -fobjc-arc -D_GNU_SOURCE -Itests/bench -Itests/runtime -Iinclude/uapi
PEER_GNUSTEP_CONFIG := $(wildcard $(LIBOBJC2_PREFIX:%=%/bin/gnustep-config))

PACKAGES_bench += $(FOUNDATION_PACKAGES)

$(BENCH)/kobjc/programs $(BENCH)/kobjc-inline/programs: $(BENCH)/%/programs: $(PROGRAM_NEEDS) \
		$(B)/lib/pkgconfig/kobjc-foundation.pc $(B)/lib/kobjc/send.a \
		| $(WRAPPERS) $(INLINE_FILES)
	$(call say,OBJC)
	@mkdir -p $(@D)
	$(Q)$(B)/bin/kobjc-clang $(if $(filter %-inline,$*),--$*) $(PROGRAM_FLAGS) \
		-o $@ $(filter %.m %.o,$^) -framework Foundation

$(BENCH)/libobjc2/programs: $(PROGRAM_NEEDS)
	$(call say,OBJC)
	@mkdir -p $(@D)
	$(Q)$(INLINE_CLANG) $$($(PEER_GNUSTEP_CONFIG) --objc-flags | sed 's/-M[MDP]*//g') \
		$(PROGRAM_FLAGS) -fno-plt -o $@ $(filter %.m %.o,$^) \
		$$($(PEER_GNUSTEP_CONFIG) --base-libs) -ldispatch $(bench_libs-libobjc2)

.PHONY: program-bench-programs
program-bench-programs: $(call bench_files,kobjc kobjc-inline \
	$(if $(PEER_GNUSTEP_CONFIG),libobjc2),programs)

# The checksums make it a test.
TESTS_UML += $(BENCH)/kobjc/programs

endif
