# SPDX-License-Identifier: MIT
#
# make foundation and make appkit: GNUstep on libkobjc. Each is built in the
# cache, and copied to lib/kobjc/foundation here or by make install.

PREFIX ?= /usr/local

FOUNDATION := $(B)/lib/pkgconfig/kobjc-foundation.pc
APPKIT := $(B)/lib/pkgconfig/kobjc-appkit.pc
FOUNDATION_DIR := $(B)/lib/kobjc/foundation
KOBJC_FOUNDATION := KOBJC_BUILD=$(B) userspace/foundation/kobjc-foundation

FOUNDATION_PACKAGES := cmake dpkg-dev g++ xz-utils libcurl4-gnutls-dev libffi-dev \
	libgnutls28-dev libicu-dev libxml2-dev libxslt1-dev tzdata zlib1g-dev
APPKIT_PACKAGES := $(FOUNDATION_PACKAGES) libcairo2-dev libgif-dev libjpeg-dev libpng-dev \
	libtiff-dev libxcursor-dev libxft-dev libxmu-dev libxrandr-dev libxt-dev fonts-dejavu-core
PACKAGES_foundation += $(PACKAGES) $(FOUNDATION_PACKAGES)
PACKAGES_appkit += $(PACKAGES) $(APPKIT_PACKAGES)

# The most that has been asked for, now or earlier. AppKit includes Foundation.
FRAMEWORK = $(if $(wildcard $(APPKIT))$(filter appkit $(APPKIT),$(1)),appkit,foundation)

# $(call install_framework,PART,LIBDIR[,DESTDIR])
install_framework = $(if $(CROSS),$(error GNUstep cannot be cross-built: make $(1) on $(ARCH))) \
	$(KOBJC_FOUNDATION) install $(1) '$(2)' '$(3)' && \
	for name in $(sort foundation $(1)); do \
		sed -e 's|@LIBDIR@|$(2)|' -e 's|@VERSION@|$(VERSION)|' \
			userspace/foundation/kobjc-$$name.pc.in | \
		install -D -m 644 /dev/stdin '$(3)$(2)'/pkgconfig/kobjc-$$name.pc || exit; \
	done

.PHONY: foundation appkit
foundation: all $(FOUNDATION)
appkit: all $(FOUNDATION) $(APPKIT)

FOUNDATION_SOURCES := $(shell find userspace/foundation -type f)

$(FOUNDATION): $(FOUNDATION_SOURCES) | $(LIB_FILES)
	$(Q)$(call install_framework,$(call FRAMEWORK),$(B)/lib)

$(APPKIT): | $(FOUNDATION) all
	$(Q)$(call install_framework,appkit,$(B)/lib)

.PHONY: install-foundation uninstall-foundation
install: $(if $(wildcard $(FOUNDATION))$(filter foundation appkit,$(MAKECMDGOALS)),install-foundation)
uninstall: uninstall-foundation

install-foundation: all
	$(Q)$(call install_framework,$(call FRAMEWORK,$(MAKECMDGOALS)),$(PREFIX)/lib,$(DESTDIR))

uninstall-foundation:
	rm -rf '$(DESTDIR)$(PREFIX)/lib/kobjc/foundation'
	rm -f $(foreach name,foundation appkit,'$(DESTDIR)$(PREFIX)/lib/pkgconfig/kobjc-$(name).pc')
