# SPDX-License-Identifier: MIT
#
# make install and uninstall [PREFIX=] [DESTDIR=]; make module and
# install-module [KDIR=]; make deb; make htmldocs.

PREFIX ?= /usr/local
KDIR ?= /lib/modules/$(shell uname -r)/build

INSTALL_ROOT = $(DESTDIR)$(PREFIX)
# In a directory of their own, because GCC has an objc/ too.
PUBLIC_HEADERS := $(patsubst include/%,%,$(wildcard include/*.h include/objc/*.h)) \
	module.modulemap
INSTALLED_HEADERS = $(INSTALL_ROOT)/include/kobjc
INSTALLED_LIB_FILES = $(LIB_FILES:$(B)/%=%)
UDEV_RULE := lib/udev/rules.d/60-kobjc.rules
# The linkers and the loader search /usr/lib unasked.
INSTALLED_RPATH = $(if $(filter /usr,$(PREFIX:/=)),,$(LIB_RPATH))

PACKAGES_install += $(PACKAGES)

.PHONY: install install-lib uninstall uninstall-lib
install: install-lib install-clang install-gnu install-guest install-inline install-tools \
	install-switch

install-lib: $(LIB_FILES)
	$(if $(filter /%,$(PREFIX)),,$(error PREFIX must be an absolute path))
	for file in $(filter-out %.pc,$(INSTALLED_LIB_FILES)); do \
		install -D -m 644 $(B)/$$file '$(INSTALL_ROOT)'/$$file || exit; \
	done
	for name in $(LIB_PACKAGES); do \
		sed -e 's|^libdir=.*|libdir=$(PREFIX)/lib|' \
			-e 's|^includedir=.*|includedir=$(PREFIX)/include/kobjc|' \
			-e 's|$(LIB_RPATH)|$(INSTALLED_RPATH)|' $(B)/lib/pkgconfig/$$name.pc | \
		install -D -m 644 /dev/stdin '$(INSTALL_ROOT)'/lib/pkgconfig/$$name.pc || exit; \
	done
	for file in $(PUBLIC_HEADERS); do \
		install -D -m 644 include/$$file '$(INSTALLED_HEADERS)'/$$file || exit; \
	done
	install -D -m 644 -t '$(INSTALLED_HEADERS)/linux' include/uapi/linux/kobjc.h
	install -D -m 644 userspace/packaging/kobjc.rules '$(INSTALL_ROOT)/$(UDEV_RULE)'

uninstall-lib:
	rm -f $(foreach file,$(INSTALLED_LIB_FILES) $(UDEV_RULE),'$(INSTALL_ROOT)/$(file)')
	rm -rf '$(INSTALLED_HEADERS)'

uninstall: uninstall-switch uninstall-lib uninstall-clang uninstall-gnu uninstall-guest \
		uninstall-inline uninstall-tools
	for dir in '$(INSTALL_ROOT)'/lib/kobjc '$(INSTALL_ROOT)'/libexec/kobjc; do \
		[ ! -d "$$dir" ] || rmdir --ignore-fail-on-non-empty "$$dir"; \
	done

# Kbuild writes beside the sources, so it gets a copy of them.
copy_module_sources = $(KOBJC_KERNEL) module-files | while read -r file; do \
	install -CD -m 644 "$$file" '$(1)'/"$$file" || exit; done
KBUILD = $(MAKE) -C '$(KDIR)' M=$(B)/module $(if $(CROSS),CROSS_COMPILE=$(CROSS_COMPILE))

.PHONY: module install-module
module: $(KOBJC_KERNEL) $(GUEST_DIR)/module
	$(Q)[ -f '$(KDIR)/Makefile' ] || { \
		echo 'kobjc: no kernel headers in $(KDIR); install them or set KDIR' >&2; exit 1; }
	$(Q)$(call copy_module_sources,$(B)/module)
	+$(Q)$(KBUILD) modules

install-module: module
	+$(Q)$(KBUILD) INSTALL_MOD_PATH='$(DESTDIR)' modules_install

# For debian/rules, and for DKMS by hand.
.PHONY: install-dkms
install-dkms: INTO = $(DESTDIR)/usr/src/kobjc-$(VERSION)
install-dkms: $(KOBJC_KERNEL) $(GUEST_DIR)/module
	$(call copy_module_sources,$(INTO))
	sed 's/@VERSION@/$(VERSION)/' userspace/packaging/dkms.conf.in > '$(INTO)/dkms.conf'

PACKAGES_deb += $(PACKAGES) $(if $(CROSS),,$(FOUNDATION_PACKAGES)) \
	$(INLINE_PACKAGES) build-essential debhelper dh-dkms
DEB_TREE := $(B)/deb/kobjc-$(VERSION)

# The packages are built from a copy of the tree, and left in $(B)/deb. debhelper
# changes HOME for some steps, so they must be told where the cache is.
.PHONY: deb
deb: $(KOBJC_KERNEL)
	$(Q)rm -rf $(B)/deb && mkdir -p $(DEB_TREE)
	$(Q)cp -r Makefile Kbuild Kconfig README.md CHANGELOG .ci Documentation include kmod tests \
		userspace userspace/packaging/debian $(DEB_TREE)
	$(Q)sed -e 's/@VERSION@/$(VERSION)/' -e "s/@DATE@/$$(date -R)/" \
		userspace/packaging/changelog.in > $(DEB_TREE)/debian/changelog
	$(Q)env -C $(DEB_TREE) -u MAKEFLAGS -u MAKELEVEL -u B -u PREFIX -u DESTDIR \
		KOBJC_CACHE="$$($(KOBJC_KERNEL) cache)" \
		dpkg-buildpackage --build=binary --no-sign \
		$(if $(CROSS),--host-type=$(TRIPLET) --no-check-builddeps)
	$(Q)ls $(B)/deb/*.deb

PACKAGES_htmldocs += python3-sphinx

.PHONY: htmldocs
htmldocs:
	$(Q)/usr/bin/python3 -B -m sphinx -q -W --keep-going -b html Documentation $(B)/html
	@echo $(B)/html/index.html
