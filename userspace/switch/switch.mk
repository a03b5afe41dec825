# SPDX-License-Identifier: MIT
#
# kobjc-switch, and the libobjc.so.4 that it puts in the dynamic loader's cache.
# That library has no code. It has the loader itself try to open the device, and
# load one runtime or the other under the file name of GCC's:
#
# 1. It has that name as an auxiliary library, whose errors the loader ignores,
#    and a run path in which the name is a link to /dev/kobjc. If the device opens,
#    it proves to be no library, and the search ends with nothing loaded. If not,
#    the search goes on to the system's directories, and loads GCC's.
# 2. It needs filter.so, which asks for the same name with a run path that leads
#    to kobjc's. So kobjc's is loaded unless GCC's has taken the name.
#
# Either way the name stays taken, so a later dlopen() makes no new choice. The
# first run path has the ABI version in it, and kobjc-switch makes it only for the
# version of the module that is loaded.

PREFIX ?= /usr/local

SWITCH_DIR := lib/kobjc/switch
GCC_FILE_NAME := libobjc.so.4.0.0
ABI_VERSION := $(shell sed -n 's/^.define KOBJC_ABI_VERSION //p' include/uapi/linux/kobjc.h)
SWITCH_LIBRARIES := $(addprefix $(B)/$(SWITCH_DIR)/,$(GNU_SONAME) filter.so)
SWITCH_LINK := $(SWITCH_DIR)/kobjc/$(GCC_FILE_NAME)
SWITCH_FILES := $(SWITCH_LIBRARIES) $(addprefix $(B)/,$(SWITCH_LINK) \
	$(SWITCH_DIR)/module-abi sbin/kobjc-switch)
SWITCH_MAN_PAGE := share/man/man8/kobjc-switch.8

all: $(SWITCH_FILES)

# The empty file brings the marks for branch protection and the stack.
LINK_EMPTY_LIBRARY = $(CC) $(LDFLAGS) $(BRANCH_PROTECTION) -shared -nostdlib -o $@ \
	-Wl,-soname,$(@F),-z,nodelete,--enable-new-dtags,--no-as-needed -xc /dev/null -xnone

$(B)/$(SWITCH_DIR)/$(GNU_SONAME): $(B)/$(SWITCH_DIR)/filter.so include/uapi/linux/kobjc.h
	$(call say,LD)
	$(Q)$(LINK_EMPTY_LIBRARY) $< -Wl,--auxiliary,$(GCC_FILE_NAME) \
		'-Wl,-rpath,/run/kobjc/abi-$(ABI_VERSION):$$ORIGIN'

# ld too finds libobjc.so.4 through ld.so.conf, and checks that it has what other
# libraries use. These names are for ld: the loader looks in the runtime first.
$(B)/$(SWITCH_DIR)/filter.so: $(GNU_LIBRARY) userspace/switch/switch.mk
	$(call say,LD)
	@mkdir -p $(@D)
	$(Q)$(LINK_EMPTY_LIBRARY) -Wl,--filter,$(GCC_FILE_NAME) '-Wl,-rpath,$$ORIGIN/kobjc' \
		$$($(CROSS_COMPILE)nm -Dj --defined-only $< | \
			sed -e /^kobjc_/d -e 's/.*/-Wl,--defsym,&=0/')

$(B)/$(SWITCH_LINK): | $(GNU_LIBRARY)
	@mkdir -p $(@D)
	$(Q)ln -sfr $(GNU_LIBRARY) $@

$(B)/$(SWITCH_DIR)/module-abi: userspace/switch/module-abi.c include/uapi/linux/kobjc.h
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) -Iinclude/uapi $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $<

$(B)/sbin/kobjc-switch: userspace/switch/kobjc-switch
	$(Q)install -D -m 755 $< $@

.PHONY: install-switch uninstall-switch
install-switch uninstall-switch: INTO = $(DESTDIR)$(PREFIX)

install-switch: $(SWITCH_FILES)
	install -d '$(INTO)/$(dir $(SWITCH_LINK))'
	cp -P $(B)/$(SWITCH_LINK) '$(INTO)/$(SWITCH_LINK)'
	install -m 644 -t '$(INTO)/$(SWITCH_DIR)' $(SWITCH_LIBRARIES)
	install -m 755 -t '$(INTO)/$(SWITCH_DIR)' $(B)/$(SWITCH_DIR)/module-abi
	install -D -m 755 -t '$(INTO)/sbin' $(B)/sbin/kobjc-switch
	install -D -m 644 userspace/switch/kobjc-switch.8 '$(INTO)/$(SWITCH_MAN_PAGE)'

uninstall-switch:
	if '$(INTO)/sbin/kobjc-switch' status >/dev/null 2>&1; then \
		'$(INTO)/sbin/kobjc-switch' off; \
	fi
	rm -rf '$(INTO)/$(SWITCH_DIR)' '$(INTO)/sbin/kobjc-switch' '$(INTO)/$(SWITCH_MAN_PAGE)'
