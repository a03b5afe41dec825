# SPDX-License-Identifier: MIT
#
# One program and its three libraries, linked by each linker with and without
# --gc-sections, into $(LINKING)/LINKER[-gc]/. GNU ld can also be told that the
# bounds of a section do not keep it, as lld assumes.

LINKING := $(TEST_BUILD)/runtime/linking
LINKING_WAYS := bfd bfd-gc gold gold-gc lld lld-gc mold mold-gc bfd-start-stop-gc
LINKING_PROGRAMS := pie no-pie relocated twice
LINKING_LIBRARIES := root categories classless
LINKING_LIBS = $$($(PKG_CONFIG_KOBJC) --libs kobjc)

# In Debian 12, binutils-gold is only another name for binutils.
PACKAGES_test += lld mold $(if $(wildcard /usr/bin/ld.gold),,binutils-gold)

# $(call linking_object,NAME,SOURCE,FLAG)
define linking_object
$(LINKING)/$(1).o: tests/runtime/$(2) $(wildcard include/objc/*.h tests/runtime/*.h) | $(LIB_FILES)
	$$(call say,OBJC)
	@mkdir -p $$(@D)
	$$(Q)$$(CLANG) -O2 $(3) -ffunction-sections -fdata-sections $$(TEST_FLAGS) \
		$$(RUNTIME_FLAGS) $$$$($$(PKG_CONFIG_KOBJC) --cflags kobjc) -c -o $$@ $$<
endef

$(eval $(call linking_object,root,images/root.m,-fPIC))
$(foreach name,categories classless,$(eval $(call linking_object,$(name),linking/$(name).m,-fPIC)))
$(foreach name,main unreferenced,$(foreach model,pie no-pie, \
	$(eval $(call linking_object,$(name)-$(model),linking/$(name).m,-f$(model)))))

# $(call linking_way,DIRECTORY,LINKER,FLAGS)
define linking_way
$(1)/libcategories.so: $(1)/libroot.so
$(1)/libcategories.so: private LINKING_FLAGS := -L$(1) -lroot -Wl,-rpath,$(1)
$(LINKING_LIBRARIES:%=$(1)/lib%.so): $(1)/lib%.so: $(LINKING)/%.o $(LIB_FILES)
	$$(call say,LD)
	@mkdir -p $$(@D)
	$$(Q)$$(CLANG) -fuse-ld=$(2) $(3) -shared -o $$@ $$< $$(LINKING_FLAGS) $$(LINKING_LIBS)

$(1)/relocated.o: $(LINKING)/main-pie.o $(LINKING)/unreferenced-pie.o
	$$(call say,LD)
	@mkdir -p $$(@D)
	$$(Q)$$$$($$(CLANG) -print-prog-name=ld.$(2)) -r -o $$@ $$^

$(1)/pie $(1)/twice: $(LINKING)/main-pie.o $(LINKING)/unreferenced-pie.o
$(1)/no-pie: $(LINKING)/main-no-pie.o $(LINKING)/unreferenced-no-pie.o
$(1)/relocated: $(1)/relocated.o
$(1)/pie $(1)/relocated: private LINKING_FLAGS := -pie
$(1)/no-pie: private LINKING_FLAGS := -no-pie
$(1)/twice: private LINKING_FLAGS = -pie $$(LINKING_LIBS)
$(LINKING_PROGRAMS:%=$(1)/%): $(LINKING_LIBRARIES:%=$(1)/lib%.so)
	$$(call say,LD)
	$$(Q)$$(CLANG) -fuse-ld=$(2) $(3) -o $$@ $$(LINKING_FLAGS) $$(filter $(LINKING)/%.o,$$^) \
		-L$(1) -Wl,-rpath,$(1),--no-as-needed $(LINKING_LIBRARIES:%=-l%) $$(LINKING_LIBS)

TESTS_UML += $(LINKING_PROGRAMS:%=$(1)/%)
endef

$(foreach way,$(LINKING_WAYS),$(eval $(call linking_way,$(LINKING)/$(way),$(firstword \
	$(subst -, ,$(way))),$(if $(filter %-gc,$(way)),-Wl$(comma)--gc-sections) $(if \
	$(filter %-start-stop-gc,$(way)),-z start-stop-gc) -Wl$(comma)--fatal-warnings)))
