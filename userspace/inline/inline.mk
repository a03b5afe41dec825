# SPDX-License-Identifier: MIT
#
# The clang pass plugin and its pkg-config package, kobjc-inline. There is one
# plugin for each release of LLVM whose clang and headers are installed. With
# none, INLINE_FILES is empty.

PREFIX ?= /usr/local

INLINE_SUPPORTED := 19 22
llvm_include = /usr/lib/llvm-$(1)/include
inline_packages = clang-$(1) llvm-$(1)-dev

INLINE_RELEASES := $(strip $(foreach release,$(INLINE_SUPPORTED), \
	$(if $(and $(wildcard $(call llvm_include,$(release))/llvm/Pass.h), \
		$(shell command -v clang-$(release))),$(release))))
# The one that kobjc-clang, the tests and the benchmarks use.
INLINE_LLVM := $(firstword $(INLINE_RELEASES) $(INLINE_SUPPORTED))
INLINE_CLANG := clang-$(INLINE_LLVM)
INLINE_PACKAGES := $(call inline_packages,$(INLINE_LLVM))

INLINE_PLUGIN := $(B)/lib/kobjc/kobjc-inline.so
INLINE_PLUGINS := $(INLINE_PLUGIN) $(INLINE_RELEASES:%=$(B)/lib/kobjc/kobjc-inline-%.so)
INLINE_FILES := $(if $(INLINE_RELEASES),$(INLINE_PLUGINS) $(B)/lib/pkgconfig/kobjc-inline.pc)
INLINE_PARTS := $(addprefix userspace/inline/,send.cc probe.cc guess.cc guard.cc)
INLINE_CXXFLAGS := -std=c++17 -fno-exceptions -fno-rtti -fPIC -fvisibility-inlines-hidden \
	-DKOBJC_VERSION='"$(VERSION)"' $(WARNINGS) -Wno-unused-parameter \
	-Wno-missing-field-initializers

all: $(INLINE_FILES)

INLINE_CLANGS := $(subst $() , or ,$(INLINE_RELEASES:%=clang-%))
INLINE_CFLAGS := -D_GNU_SOURCE -DKOBJC_CLANG='"$(INLINE_CLANG)"' $(WARNINGS)

# $(call inline_rules,DIRECTORY,FLAGS)
#
# LLVM's headers take most of the time, so the sources are compiled as one. Its
# symbols come from the clang or the lld that loads the plugin.
define inline_rules
$(1)/kobjc-inline-%.so: userspace/inline/plugin.cc $(INLINE_PARTS) \
		$(wildcard userspace/inline/*.hh)
	$$(call say,CXX)
	@mkdir -p $$(@D)
	$$(Q)clang-$$* $(2) --driver-mode=g++ $$(CPPFLAGS) $$(INLINE_CXXFLAGS) \
		-I$$(call llvm_include,$$*) $$(LDFLAGS) -shared -o $$@ \
		$(INLINE_PARTS:%=-include %) $$<

$(1)/kobjc-inline.so: userspace/inline/choose.c $(INLINE_RELEASES:%=$(1)/kobjc-inline-%.so)
	$$(call say,CC)
	$$(Q)$(INLINE_CLANG) $(2) $$(CPPFLAGS) -O2 $$(INLINE_CFLAGS) $$(LDFLAGS) -shared -fPIC \
		-o $$@ $$<
endef

$(eval $(call inline_rules,$(B)/lib/kobjc))

# A cross build compiles with plugins for this machine, and installs others.
INLINE_INSTALLED := $(INLINE_PLUGINS:$(B)/lib/%=$(B)/$(if $(CROSS),guest-)lib/%)
$(if $(CROSS),$(eval $(call inline_rules,$(B)/guest-lib/kobjc,$(CLANG_TARGET))))

# $(call inline_pkg_config_file,LIBDIR) prints it.
inline_pkg_config_file = sed -e 's|@LIBDIR@|$(1)|' -e 's|@VERSION@|$(VERSION)|' \
	-e 's|@CLANG@|$(INLINE_CLANG)|' -e 's|@CLANGS@|$(INLINE_CLANGS)|' \
	userspace/inline/kobjc-inline.pc.in

$(B)/lib/pkgconfig/kobjc-inline.pc: userspace/inline/kobjc-inline.pc.in Makefile $(INLINE_PLUGIN)
	@mkdir -p $(@D)
	$(Q)$(call inline_pkg_config_file,$(B)/lib) > $@

.PHONY: install-inline uninstall-inline
install-inline uninstall-inline: INTO = $(DESTDIR)$(PREFIX)/lib

install-inline: $(if $(INLINE_FILES),$(INLINE_INSTALLED))
ifeq ($(INLINE_FILES),)
	@echo 'kobjc: not installing kobjc-inline, which needs $(INLINE_PACKAGES)'
else
	install -D -m 644 -t '$(INTO)/kobjc' $(INLINE_INSTALLED)
	$(call inline_pkg_config_file,$(PREFIX)/lib) | \
		install -D -m 644 /dev/stdin '$(INTO)/pkgconfig/kobjc-inline.pc'
endif

uninstall-inline:
	rm -f '$(INTO)/kobjc/kobjc-inline.so' '$(INTO)/pkgconfig/kobjc-inline.pc' \
		$(INLINE_SUPPORTED:%='$(INTO)/kobjc/kobjc-inline-%.so')
