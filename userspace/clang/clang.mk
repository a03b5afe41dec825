# SPDX-License-Identifier: MIT
#
# kobjc-clang and kobjc-clang++, one script under two names. It finds the
# pkg-config packages in ../lib/pkgconfig, in the build directory as in an
# installed tree.

PREFIX ?= /usr/local

WRAPPER_NAMES := kobjc-clang kobjc-clang++
WRAPPERS := $(WRAPPER_NAMES:%=$(B)/bin/%)

DESCRIBE_IVARS := $(B)/lib/kobjc/describe-ivars
# A cross build links with one for this machine, and installs another.
TARGET_DESCRIBE_IVARS := $(B)/$(if $(CROSS),guest-)lib/kobjc/describe-ivars

PACKAGES += libdw-dev

# What CMake and Meson need.
PROJECT_FILES := lib/cmake/kobjc/kobjcConfig.cmake lib/cmake/kobjc/kobjcConfigVersion.cmake \
	lib/pkgconfig/kobjc-headers.pc

all: $(WRAPPERS) $(PROJECT_FILES:%=$(B)/%)

# $(call write_project_file,FILE,INCLUDEDIR,DIRECTORY)
write_project_file = sed -e 's|@VERSION@|$(VERSION)|' -e 's|@INCLUDEDIR@|$(2)|' \
	userspace/clang/$(notdir $(1)).in | install -D -m 644 /dev/stdin '$(3)/$(1)'

$(PROJECT_FILES:%=$(B)/%): $(B)/%: $(wildcard userspace/clang/*.in) Makefile
	$(Q)$(call write_project_file,$*,$(CURDIR)/include,$(B))

$(WRAPPERS): userspace/clang/kobjc-clang $(B)/lib/kobjc/link.sh | $(DESCRIBE_IVARS)
	$(Q)sed 's/@TARGET@/$(CLANG_TARGET)/' $< | install -D -m 755 /dev/stdin $@

$(B)/lib/kobjc/link.sh: userspace/clang/link.sh
	$(Q)install -D -m 644 $< $@

$(sort $(DESCRIBE_IVARS) $(TARGET_DESCRIBE_IVARS)): $(wildcard userspace/clang/*.[ch]) \
		userspace/lib/apple/abi/abi.h | $(if $(CROSS),$(B)/libexec/kobjc/kobjc-kernel)
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(if $(filter $(TARGET_DESCRIBE_IVARS),$@), \
		$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(call guest_libraries,libdw-dev), \
		$(HOSTCC) -O2) -std=gnu11 -D_GNU_SOURCE -Iinclude -Iuserspace/lib $(WARNINGS) \
		-o $@ $(filter %.c,$^) -ldw -lelf

.PHONY: install-clang uninstall-clang
install-clang uninstall-clang: INTO = $(DESTDIR)$(PREFIX)

install-clang: $(WRAPPERS) $(TARGET_DESCRIBE_IVARS)
	install -D -m 755 -t '$(INTO)/bin' $(WRAPPERS)
	install -D -m 755 -t '$(INTO)/lib/kobjc' $(TARGET_DESCRIBE_IVARS)
	install -m 644 -t '$(INTO)/lib/kobjc' userspace/clang/link.sh
	$(foreach file,$(PROJECT_FILES), \
		$(call write_project_file,$(file),$(PREFIX)/include/kobjc,$(INTO)) &&) :
	for name in $(WRAPPER_NAMES); do \
		install -D -m 644 userspace/clang/kobjc-clang.1 \
			'$(INTO)'/share/man/man1/$$name.1 || exit; \
	done

uninstall-clang:
	rm -f '$(INTO)/lib/kobjc/describe-ivars' '$(INTO)/lib/kobjc/link.sh'
	rm -rf '$(INTO)/lib/cmake/kobjc' '$(INTO)/lib/pkgconfig/kobjc-headers.pc'
	rm -f $(foreach name,$(WRAPPER_NAMES), \
		'$(INTO)/bin/$(name)' '$(INTO)/share/man/man1/$(name).1')
