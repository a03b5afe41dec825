# SPDX-License-Identifier: MIT
#
# make test-deb and make test-in-tree each take minutes, so test-all has neither.

TESTS_HOST += tests/packaging/install.sh tests/packaging/docs.sh tests/packaging/glibc.sh
PACKAGES_test += cmake meson lld libobjc-12-dev $(PACKAGES_htmldocs)

RUN_PACKAGING_TEST = KOBJC_BUILD=$(B) KOBJC_SOURCE=$(CURDIR) CLANG='$(CLANG)'

PACKAGES_test-deb += $(PACKAGES_deb) patch
PACKAGES_test-in-tree += $(PACKAGES) python3

.PHONY: test-deb test-in-tree
test-deb: deb $(GUEST)
	$(Q)$(RUN_PACKAGING_TEST) tests/packaging/deb.sh

test-in-tree: $(GUEST)
	$(Q)$(RUN_PACKAGING_TEST) tests/packaging/in-tree.sh
