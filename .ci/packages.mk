# SPDX-License-Identifier: MIT
#
# "make GOAL" first installs what is missing of the Debian packages in
# PACKAGES_GOAL. PACKAGES is what building and running any program takes.
#
# The installation remakes an included file. So it comes before every other
# recipe, and make then starts again and sees the new programs and headers.

PACKAGES += $(GUEST_PACKAGES) make clang pkg-config
# Run as root, GNUstep Base's build would otherwise write an /etc/services, over
# which a later installation of this package stops.
PACKAGES += netbase
PACKAGES_run += $(PACKAGES)
PACKAGES_bench += $(PACKAGES)

WANTED_PACKAGES := $(sort $(foreach goal,$(MAKECMDGOALS),$(PACKAGES_$(goal))))
# Single-letter flags come first, in one word that has no dash.
DRY_RUN := $(findstring n,$(filter-out -%,$(firstword $(MAKEFLAGS))))

ifeq ($(MAKE_RESTARTS)$(DRY_RUN),)
MISSING_PACKAGES := $(if $(WANTED_PACKAGES), \
	$(shell .ci/packages missing $(WANTED_PACKAGES)))
endif

ifneq ($(strip $(MISSING_PACKAGES)),)
include $(B)/packages.mk

.PHONY: install-packages
$(B)/packages.mk: install-packages
	$(Q)mkdir -p $(@D) && touch $@

install-packages:
	$(Q).ci/packages install $(MISSING_PACKAGES)
endif
