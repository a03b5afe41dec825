# SPDX-License-Identifier: MIT
#
# test-deb, test-upgrade, test-systemd and test-in-tree each take minutes, so
# test-all has none.

TESTS_HOST += tests/packaging/install.sh tests/packaging/docs.sh tests/packaging/glibc.sh
PACKAGES_test += cmake meson lld gobjc $(PACKAGES_htmldocs)

RUN_PACKAGING_TEST = KOBJC_BUILD=$(B) KOBJC_SOURCE=$(CURDIR) CLANG='$(CLANG)'

PACKAGES_test-deb += $(PACKAGES_deb) patch
PACKAGES_test-upgrade += $(PACKAGES_test-deb) git
PACKAGES_test-systemd += $(PACKAGES_test-upgrade) mmdebstrap genext2fs e2fsprogs uidmap python3
PACKAGES_test-in-tree += $(PACKAGES) python3

.PHONY: test-deb packaged-modules test-upgrade test-systemd test-in-tree
test-deb: deb $(GUEST)
	$(Q)$(RUN_PACKAGING_TEST) tests/packaging/deb.sh deb-guest.sh

UPGRADE_FROM := 23f48aefba72bcabfb4bad09e1ab8a2277c21333
RELEASED_DEBS := $(B)/released-debs

$(RELEASED_DEBS)/complete:
	$(call say,RELEASE)
	$(Q)tests/packaging/released-debs.sh $(UPGRADE_FROM) $(@D)

# test-deb has DKMS compile the module. Here this machine does it, from the packages.
packaged-modules: deb $(GUEST) $(RELEASED_DEBS)/complete
	$(Q)for debs in $(B)/deb $(RELEASED_DEBS)/deb; do \
		dpkg-deb -x $$debs/kobjc-dkms_*.deb $$debs/dkms && \
		module=$$(KOBJC_MODULE_SOURCE=$$(echo $$debs/dkms/usr/src/*) \
			$(KOBJC_KERNEL) module 6.1) && cp $$module $$debs || exit; \
	done

test-upgrade: packaged-modules
	$(Q)$(RUN_PACKAGING_TEST) tests/packaging/deb.sh upgrade-guest.sh

test-systemd: packaged-modules $(GNU_TESTS)/archive.zip
	$(if $(filter x86_64,$(ARCH)),,$(error test-systemd is only for x86_64))
	$(Q)$(RUN_PACKAGING_TEST) tests/packaging/systemd.sh

test-in-tree: $(GUEST)
	$(Q)$(RUN_PACKAGING_TEST) tests/packaging/in-tree.sh
