# SPDX-License-Identifier: MIT
#
# make bench [ROWS='GROUP...'] [LIBOBJC2_PREFIX=DIRECTORY]
#
# See Documentation/benchmarks.rst. The results are left in $(BENCH).

include tests/runtime/programs.mk

BENCH := $(B)/bench
BENCH_GROUPS := programs sends variety guesses probes objects entries memory cold fork changes \
	libraries gnu size
ROWS := $(BENCH_GROUPS)

PACKAGES_bench += $(INLINE_PACKAGES) libobjc-12-dev python3

BENCH_PEERS := $(if $(LIBOBJC2_PREFIX),libobjc2) gcc
BENCH_RUNTIMES := kobjc $(if $(INLINE_FILES),kobjc-inline) $(BENCH_PEERS)

# One compiler for all, and no runtime is called through the PLT.
BENCH_CC = $(INLINE_CLANG) -O2 -fno-plt -pthread -D_GNU_SOURCE -Itests/bench \
	-Itests/runtime -Iinclude/uapi $(WARNINGS) -Wno-unused-parameter -Wno-missing-field-initializers
BENCH_HEADERS := $(wildcard tests/bench/*.h)

bench_cflags-kobjc = $$($(PKG_CONFIG_KOBJC) --cflags kobjc)
bench_libs-kobjc = $$($(PKG_CONFIG_KOBJC) --libs kobjc)
bench_needs-kobjc := $(B)/lib/pkgconfig/kobjc.pc $(B)/lib/kobjc/send.a
bench_cflags-kobjc-inline = $$($(PKG_CONFIG_KOBJC) --cflags kobjc-inline)
bench_libs-kobjc-inline = $$($(PKG_CONFIG_KOBJC) --libs kobjc-inline)
bench_needs-kobjc-inline := $(bench_needs-kobjc) $(INLINE_FILES)
bench_cflags-gcc = -fobjc-runtime=gcc -idirafter $$(gcc -print-file-name=include)
bench_libs-gcc := -lobjc
bench_cflags-libobjc2 := -fobjc-runtime=gnustep-2.2 -I$(LIBOBJC2_PREFIX)/include
bench_libs-libobjc2 := -L$(LIBOBJC2_PREFIX)/lib \
	-Wl,-rpath,$(abspath $(LIBOBJC2_PREFIX))/lib -lobjc

$(BENCH)/src/classes-%.m: tests/bench/generate.py
	@mkdir -p $(@D)
	$(Q)python3 $< classes $* > $@

$(BENCH)/src/%/root-methods.h: tests/bench/generate.py
	@mkdir -p $(@D)
	$(Q)python3 $< root $* > $@

BENCH_PARTS := 0 1 2 3 4 5 6 7 8 9
BENCH_ROOTS := short long scattered wide runs80 runs320
.SECONDARY: $(BENCH_PARTS:%=$(BENCH)/src/classes-%.m) \
	$(BENCH_ROOTS:%=$(BENCH)/src/%/root-methods.h)

lint: $(BENCH)/src/short/root-methods.h

$(BENCH)/sample.o: tests/bench/sample.c $(BENCH_HEADERS)
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(BENCH_CC) -fPIC -c -o $@ $<

$(BENCH)/launch: tests/bench/launch.c $(BENCH)/sample.o
	$(call say,CC)
	$(Q)$(BENCH_CC) -o $@ $^

# $(call bench_program,RUNTIME,NAME,ROOT,PARTS,MAIN[,FLAGS]). The parts hold no
# send that is timed, so kobjc-inline shares kobjc's.
define bench_program
$(BENCH)/$(1)/$(2): $(addprefix tests/bench/,root.m sends.m $(5)) $(BENCH)/sample.o \
		$(4:%=$(BENCH)/$(1:kobjc-inline=kobjc)/classes-%.o) $(BENCH_HEADERS) \
		$(BENCH)/src/$(3)/root-methods.h $(bench_needs-$(1)) \
		| $(if $(filter kobjc%,$(1)),$(LIB_FILES))
	$$(call say,OBJC)
	@mkdir -p $$(@D)
	$$(Q)$$(BENCH_CC) $$(bench_cflags-$(1)) -I$(BENCH)/src/$(3) $(6) \
		-o $$@ $$(filter %.m %.o,$$^) $$(bench_libs-$(1))
endef

# The classes' own methods are never called, and -O2 would take minutes on them.
define bench_runtime
$(BENCH)/$(1)/classes-%.o: $(BENCH)/src/classes-%.m tests/bench/hierarchy.h \
		| $(bench_needs-$(1))
	$$(call say,OBJC)
	@mkdir -p $$(@D)
	$$(Q)$$(BENCH_CC) -O0 -fPIC $$(bench_cflags-$(1)) -c -o $$@ $$<

$(BENCH)/$(1)/objects $(BENCH)/$(1)/owner: $(BENCH)/$(1)/%: tests/bench/%.m \
		$(BENCH)/sample.o $(bench_needs-$(1)) | $(if $(filter kobjc%,$(1)),$(LIB_FILES))
	$$(call say,OBJC)
	@mkdir -p $$(@D)
	$$(Q)$$(BENCH_CC) $$(bench_cflags-$(1)) -o $$@ $$(filter %.m %.o,$$^) \
		$$(bench_libs-$(1))

# Code that is not all sends, for the size of the probes.
$(BENCH)/$(1)/nsobject.o: tests/objects/nsobject.m $(bench_needs-$(1))
	$$(call say,OBJC)
	@mkdir -p $$(@D)
	$$(Q)$$(BENCH_CC) $$(bench_cflags-$(1)) -c -o $$@ $$<

$(foreach root,$(BENCH_ROOTS),$(eval $(call bench_program,$(1),$(root),$(root),0,main.m changes.m)))
$(eval $(call bench_program,$(1),large,short,$(BENCH_PARTS),main.m changes.m))
$(eval $(call bench_program,$(1),forks,short,0,forks.m))
$(eval $(call bench_program,$(1),forks-large,short,$(BENCH_PARTS),forks.m))
$(eval $(call bench_program,$(1),libshort.so,short,0,main.m changes.m,-shared -fPIC))

# The same program, main() and all, in a shared library.
$(BENCH)/$(1)/shared: $(BENCH)/$(1)/libshort.so
	$$(Q)$(INLINE_CLANG) -o $$@ $$<
endef

$(foreach runtime,$(BENCH_RUNTIMES),$(eval $(call bench_runtime,$(runtime))))
$(eval $(call bench_program,kobjc,entries,short,0,entries.m,-rdynamic))

$(BENCH)/kobjc/more.so: $(BENCH)/kobjc/classes-1.o | $(LIB_FILES)
	$(Q)$(BENCH_CC) -shared -o $@ $< $(bench_libs-kobjc)

# $(call bench_member,RUNTIME or c,NUMBER,NUMBER BEFORE). In C the names are
# those of symbols, which libraries.c knows by an underscore.
bench_member_name = $(if $(filter c,$(1)),_)Group000Member$(2)
define bench_member
$(BENCH)/$(1)/Group000-$(2).so: tests/bench/member.m $(3:%=$(BENCH)/$(1)/Group000-%.so) \
		$(bench_needs-$(1)) | $(if $(filter kobjc%,$(1)),$(LIB_FILES))
	$$(call say,OBJC)
	@mkdir -p $$(@D)
	$$(Q)$$(BENCH_CC) $$(bench_cflags-$(1)) -DMEMBER=$(call bench_member_name,$(1),$(2)) \
		$(3:%=-DBASE=$(call bench_member_name,$(1),%)) -shared -fPIC -o $$@ $$< \
		$$(addprefix -Wl$$(comma),$$(filter $(BENCH)/%.so,$$^)) \
		-Wl,-soname,$$(@F),-rpath,'$$$$ORIGIN' \
		$$(bench_libs-$(1))
endef

bench_cflags-c := -x c
$(foreach runtime,c kobjc $(BENCH_PEERS),$(foreach pair,1: 2:1 3:2 4:3 5:4,$(eval \
	$(call bench_member,$(runtime),$(word 1,$(subst :, ,$(pair))),$(word 2,$(subst :, ,$(pair)))))))

$(BENCH)/%/libraries: tests/bench/libraries.c $(BENCH)/sample.o \
		| $(BENCH)/%/Group000-5.so $(BENCH)/c/Group000-5.so
	$(call say,CC)
	$(Q)$(BENCH_CC) -o $@ $^

# The targets that are counts, not times, are tests as well.
$(eval $(call bench_program,kobjc,first-use,short,0,first-use.m))
$(call test_program,bench/system-calls,system-calls.m)
TESTS_UML += $(BENCH)/kobjc/first-use $(call test_paths,bench/system-calls)

# $(call bench_files,RUNTIMES,PROGRAMS)
bench_files = $(foreach runtime,$(filter $(BENCH_RUNTIMES),$(1)), \
	$(addprefix $(BENCH)/$(runtime)/,$(2)))

bench_group-programs := program-bench-programs
bench_group-sends := $(call bench_files,$(BENCH_RUNTIMES),short)
bench_group-variety := $(call bench_files,$(BENCH_RUNTIMES),$(BENCH_ROOTS) large shared)
bench_group-probes := $(call bench_files,kobjc,scattered runs80 runs320)
bench_group-objects := $(call bench_files,kobjc libobjc2,objects)
bench_group-entries := $(call bench_files,kobjc,entries more.so)
bench_group-memory := $(BENCH)/kobjc/large \
	$(call bench_files,kobjc $(BENCH_PEERS),short wide)
bench_group-cold := $(BENCH)/kobjc/large \
	$(call bench_files,kobjc $(BENCH_PEERS),short)
bench_group-libraries := $(call bench_files,kobjc $(BENCH_PEERS),libraries)
bench_group-guesses := guess-bench-programs
bench_group-gnu := gnu-bench-programs
bench_group-fork := $(call bench_files,kobjc $(BENCH_PEERS),forks forks-large)
bench_group-changes := $(BENCH)/kobjc/owner $(call bench_files,kobjc $(BENCH_PEERS),short)
bench_group-size := $(call bench_files,kobjc kobjc-inline,short guesses nsobject.o)

.PHONY: bench
bench: $(GUEST) $(LIB_FILES) $(BENCH)/launch \
		$(foreach group,$(ROWS),$(bench_group-$(group)))
	$(Q)python3 -B tests/bench/bench.py --directory $(BENCH) --kobjc-run $(KOBJC_RUN) \
		--runtimes $(BENCH_RUNTIMES) --groups $(ROWS)
