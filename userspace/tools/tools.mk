# SPDX-License-Identifier: MIT
#
# The kobjc command. It finds the libraries that it preloads in ../libexec/kobjc,
# in the build directory as in an installed tree.

PREFIX ?= /usr/local

KOBJC := $(B)/bin/kobjc
PRELOADS := libexec/kobjc/announce.so libexec/kobjc/mark-main.so
TOOLS := $(KOBJC) $(PRELOADS:%=$(B)/%)
MAN_PAGES := kobjc.1 kobjc-run.1
COMPLETION := share/bash-completion/completions/kobjc

TOOL_PACKAGES := libdw-dev libjansson-dev libtraceevent-dev libtracefs-dev
PACKAGES += $(TOOL_PACKAGES)
PACKAGES_tools += gcc libc6-dev pkg-config $(TOOL_PACKAGES)

TOOL_LIBRARIES := libdw libelf 'jansson >= 2.14' libtraceevent 'libtracefs >= 1.6'
TOOL_LDLIBS := $(shell pkg-config --libs $(TOOL_LIBRARIES) 2>/dev/null)
# The libraries name the methods in their backtraces, and their remedies, with these.
TOOL_SHARED_OBJECTS := $(addprefix $(B)/obj/userspace/tools/,method-names.c.o remedy.c.o)
TOOL_OBJECTS := $(patsubst %,$(B)/obj/%.o,$(filter-out userspace/tools/preload/%, \
	$(wildcard userspace/tools/*/*.c))) $(TOOL_SHARED_OBJECTS)
TOOL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -DKOBJC_VERSION='"$(VERSION)"' -Iinclude \
	-Iinclude/uapi -Iuserspace/tools -Iuserspace/lib \
	$(shell pkg-config --cflags $(TOOL_LIBRARIES) 2>/dev/null) $(WARNINGS)

.PHONY: tools install-tools uninstall-tools tools-skipped

ifneq ($(TOOL_LDLIBS),)
all tools: $(TOOLS)
else
all: tools-skipped
tools: tools-skipped
	@false
endif

tools-skipped:
	@echo 'kobjc: not building the kobjc command, which needs $(TOOL_PACKAGES)' >&2

define compile_tool
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) $(TOOL_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<
endef

$(B)/obj/userspace/tools/%.c.o: userspace/tools/%.c Makefile
	$(compile_tool)

$(TOOL_SHARED_OBJECTS): $(B)/obj/userspace/tools/%.o: userspace/lib/core/kernel/% Makefile
	$(compile_tool)

# A cross build has this machine's headers, which suit every CPU.
$(KOBJC): $(TOOL_OBJECTS) | $(if $(CROSS),$(KOBJC_KERNEL))
	$(call say,LD)
	@mkdir -p $(@D)
	$(Q)$(CC) $(LDFLAGS) -o $@ $^ -pthread $(TOOL_LDLIBS) $(call guest_libraries,$(TOOL_PACKAGES))

$(PRELOADS:%=$(B)/%): $(B)/libexec/kobjc/%.so: userspace/tools/preload/%.c \
		userspace/tools/preload/%.h include/uapi/linux/kobjc.h
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) $(TOOL_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -shared -fPIC -o $@ $<

install-tools: tools
	install -D -m 644 userspace/tools/kobjc.bash '$(DESTDIR)$(PREFIX)/$(COMPLETION)'
	install -D -m 755 -t '$(DESTDIR)$(PREFIX)/bin' $(KOBJC)
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/libexec/kobjc' $(PRELOADS:%=$(B)/%)
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/man/man1' \
		$(MAN_PAGES:%=userspace/tools/%)

uninstall-tools:
	rm -f '$(DESTDIR)$(PREFIX)/bin/kobjc' '$(DESTDIR)$(PREFIX)/$(COMPLETION)' \
		$(foreach file,$(PRELOADS),'$(DESTDIR)$(PREFIX)/$(file)') \
		$(foreach page,$(MAN_PAGES),'$(DESTDIR)$(PREFIX)/share/man/man1/$(page)')
	cd '$(DESTDIR)$(PREFIX)/libexec/kobjc' 2>/dev/null || exit 0; \
	rmdir --ignore-fail-on-non-empty "$$PWD"

-include $(TOOL_OBJECTS:.o=.d)
