# SPDX-License-Identifier: MIT
#
# kobjc-run and what it needs to boot a guest. It finds the rest in
# ../libexec/kobjc, in the build directory as in an installed tree.
#
# Rules that run something in a guest depend on $(GUEST) and call $(KOBJC_RUN).

PREFIX ?= /usr/local

KOBJC_RUN := $(B)/bin/kobjc-run
GUEST_DIR := $(B)/libexec/kobjc
KOBJC_KERNEL := $(GUEST_DIR)/kobjc-kernel
GUEST_CONFIGS := $(addprefix $(GUEST_DIR)/,cache.sh built-kernel.sh stock-kernel.sh usr.sh \
	module.sh common.config uml.config uml.patch debug.config)
GUEST := $(KOBJC_RUN) $(KOBJC_KERNEL) $(GUEST_CONFIGS) $(GUEST_DIR)/init \
	$(GUEST_DIR)/module

GUEST_PACKAGES-x86_64 := linux-source-6.12 flex bison bc patch qemu-system-x86
GUEST_PACKAGES-arm64 := qemu-system-arm
GUEST_PACKAGES := gcc gcc-12 libc6-dev libelf-dev xz-utils cpio kmod \
	$(GUEST_PACKAGES-$(ARCH)) $(if $(CROSS),g++-$(subst _,-,$(TRIPLET)))

# A cross build has a kobjc-run for this machine, and one for the guest's CPU.
TARGET_RUN := $(B)/$(if $(CROSS),guest-)bin/kobjc-run
GUEST += $(TARGET_RUN)

GUEST_CFLAGS := -std=gnu11 -D_GNU_SOURCE -DKOBJC_VERSION='"$(VERSION)"' \
	-DKOBJC_GUEST_IS_ARM64=$(if $(filter arm64,$(ARCH)),1,0) $(WARNINGS)
GUEST_SHARED := userspace/guest/protocol.c userspace/guest/protocol.h

all: $(GUEST)

$(sort $(KOBJC_RUN) $(TARGET_RUN)): $(wildcard userspace/guest/host/*.[ch]) $(GUEST_SHARED) \
		$(wildcard userspace/lib/core/kernel/remedy.[ch]) include/uapi/linux/kobjc.h \
		| $(if $(CROSS),$(KOBJC_KERNEL))
	$(call say,CC)
	$(Q)mkdir -p $(@D)
	$(Q)$(if $(filter $(TARGET_RUN),$@), \
		$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -DKOBJC_GUEST_IS_CROSS=0, \
		$(HOSTCC) -O2 -DKOBJC_GUEST_IS_CROSS=1) $(GUEST_CFLAGS) -o $@ $(filter %.c,$^) \
		-Iinclude/uapi -Iuserspace/lib \
		-lelf $(if $(filter $(TARGET_RUN),$@),$(call guest_libraries,libelf-dev))

# Static, since it runs before the host's files are mounted. Without debug
# information, so that every checkout shares one cached initramfs.
$(GUEST_DIR)/init: $(wildcard userspace/guest/init/*.[ch]) $(GUEST_SHARED)
	$(call say,CC)
	$(Q)mkdir -p $(@D)
	$(Q)$(CC) $(GUEST_CFLAGS) -O2 -static -s -o $@ $(filter %.c,$^)

$(KOBJC_KERNEL): userspace/guest/kobjc-kernel $(GUEST_CONFIGS)
	$(Q)sed 's/@ARCH@/$(ARCH)/' $< | install -D -m 755 /dev/stdin $@

# $(call guest_usr,PACKAGES), in a recipe: the guest's /usr, with those added.
guest_usr = $$($(KOBJC_KERNEL) usr $(1))
# $(call guest_libraries,PACKAGES): flags for a cross build to link with them. The
# compiler searches its own C library first.
guest_libraries = $(if $(CROSS),$$(for usr in $(call guest_usr,$(1)); do \
	printf -- '-Wl$(comma)-L%s -Wl$(comma)-rpath-link=%s ' $$usr/lib/$(TRIPLET) $$usr/lib/$(TRIPLET) \
		$$usr/lib $$usr/lib; done) -Wl$(comma)--no-warn-search-mismatch)

$(GUEST_CONFIGS): $(GUEST_DIR)/%: userspace/guest/%
	$(Q)install -D -m 644 $< $@

# Links to the parts, not to the top: that would be a loop of directories.
MODULE_PARTS := Kbuild Kconfig kmod include/uapi tests/kunit

$(GUEST_DIR)/module:
	$(Q)mkdir -p $@/include $@/tests
	$(Q)for part in $(MODULE_PARTS); do ln -sfnr $$part $@/$$part; done

.PHONY: install-guest uninstall-guest
install-guest: INTO = $(DESTDIR)$(PREFIX)/libexec/kobjc
install-guest: $(GUEST)
	install -D -m 755 -t '$(DESTDIR)$(PREFIX)/bin' $(TARGET_RUN)
	install -D -m 755 -t '$(INTO)' $(KOBJC_KERNEL) $(GUEST_DIR)/init
	install -m 644 -t '$(INTO)' $(GUEST_CONFIGS)
	rm -rf '$(INTO)/module'
	$(KOBJC_KERNEL) module-files | while read -r file; do \
		install -D -m 644 "$$file" '$(INTO)'/module/"$$file" || exit; \
	done

uninstall-guest:
	rm -f '$(DESTDIR)$(PREFIX)/bin/kobjc-run'
	cd '$(DESTDIR)$(PREFIX)/libexec/kobjc' 2>/dev/null || exit 0; \
	rm -rf module init kobjc-kernel $(notdir $(GUEST_CONFIGS)) && \
	rmdir --ignore-fail-on-non-empty "$$PWD"
