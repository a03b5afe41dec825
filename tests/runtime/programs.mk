# SPDX-License-Identifier: MIT
#
# Builds test programs and their libraries as users do, once for each variant.
# A fragment that uses these macros includes this file first.
#
#   $(call test_program,AREA/NAME,SOURCES[,FLAGS[,LIBRARIES[,LOADED]]])
#   $(call test_library,AREA/NAME,SOURCES[,FLAGS[,LIBRARIES]])
#   $(call test_plugin,AREA/NAME,SOURCES[,FLAGS[,LIBRARIES]])
#
# SOURCES are relative to tests/AREA. The results are NAME and libNAME.so in
# $(TEST_BUILD)/AREA/VARIANT, where dlopen() finds a library by its bare file
# name. LIBRARIES names libraries of the area to link, in order, and LOADED
# those that must merely exist. Write a comma in FLAGS as $(comma).
#
#   $(call test_paths,AREA/NAME...)    the programs' paths, for the runner

ifndef TEST_VARIANTS

# "inline" is -O2 with the package kobjc-inline, where that can be built.
TEST_VARIANTS := O0 O2 $(if $(INLINE_FILES),inline)
# The programs whose inline variant "make test" runs: between them they have
# every form of send, a cache that changes, threads, ARC, C++ and exceptions.
INLINE_SHARE := inline/% bench/% $(addprefix runtime/,changes cold-send initialize races \
	send) $(addprefix objects/,arc cxx exceptions tagged)
INLINE_TEST_CLANG := $(INLINE_CLANG) $(CLANG_TARGET) -O2 -fverify-intermediate-code
TEST_BUILD := $(B)/tests
TEST_FLAGS := -g -D_GNU_SOURCE -Itests/runtime -pthread $(WARNINGS) -Wno-unused-parameter

# $(call test_file,AREA/NAME,VARIANT[,PREFIX,SUFFIX])
test_file = $(TEST_BUILD)/$(dir $(1))$(2)/$(3)$(notdir $(1))$(4)
test_variants = $(filter-out $(if $(filter $(INLINE_SHARE),$(1)),,inline),$(TEST_VARIANTS))
test_paths = $(foreach name,$(1),$(foreach variant,$(call test_variants,$(name)), \
	$(call test_file,$(name),$(variant))))
test_libraries = $(foreach name,$(3),$(call test_file,$(dir $(1))$(name),$(2),lib,.so))

# $(call if_inline,VARIANT,THEN[,ELSE])
if_inline = $(if $(filter inline,$(1)),$(2),$(3))

# As the macros above, then: 6 variant, 7 output, 8 package to link, 9 link flags.
# A new libkobjc.so.1 needs no relinking.
define test_rule
$(7): $(addprefix tests/$(dir $(1)),$(2)) $(call test_libraries,$(1),$(6),$(4)) \
		$(wildcard include/objc/*.h tests/$(dir $(1))*.h) tests/runtime/check.h \
		$(filter-out %/$(LIB_SONAME),$(LIB_FILES)) $(call if_inline,$(6),$(INLINE_FILES)) \
		| $(LIB_FILES) $(call test_libraries,$(1),$(6),$(5))
	$$(call say,OBJC)
	@mkdir -p $$(@D)
	$$(Q)$(call if_inline,$(6),$(INLINE_TEST_CLANG),$$(CLANG) -$(6)) \
		$(if $(filter %.mm %.cc,$(2)),--driver-mode=g++) $$(TEST_FLAGS) \
		$$$$($$(PKG_CONFIG_KOBJC) --cflags kobjc$(call if_inline,$(6),-inline)) \
		$(9) $(3) -o $$@ $(addprefix tests/$(dir $(1)),$(2)) -L$$(@D) -Wl,-rpath,$$(@D) \
		-Wl,--no-as-needed $(addprefix -l,$(4)) $$$$($$(PKG_CONFIG_KOBJC) --libs $(8))
endef

test_rules = $(foreach variant,$(TEST_VARIANTS),$(eval \
	$(call test_rule,$(1),$(2),$(3),$(4),$(5),$(variant),$(call \
		test_file,$(1),$(variant),$(6),$(7)),$(8),$(9))))
test_program = $(call test_rules,$(strip $(1)),$(2),$(3),$(4),$(5),,,kobjc,-rdynamic)
test_library = $(call test_rules,$(strip $(1)),$(2),$(3),$(4),,lib,.so,kobjc,-shared -fPIC)
test_plugin = $(call test_rules,$(strip $(1)),$(2),$(3),$(4),,lib,.so,kobjc-plugin,-shared -fPIC)

endif
