# SPDX-License-Identifier: MIT
#
# The Python package that teaches gdb about kobjc, and for each library the script
# that gdb loads with it.

PREFIX ?= /usr/local
# Unasked, gdb runs only the scripts below a directory of its own, where each is at
# its library's path. For any other prefix they lie beside the libraries.
GDB_AUTO_LOAD ?= $(if $(filter /usr /usr/local,$(PREFIX:/=)),/usr/share/gdb/auto-load)

GDB_PACKAGE := share/kobjc/gdb/kobjc_gdb
GDB_MODULES := $(wildcard userspace/gdb/kobjc_gdb/*.py)
GDB_HOOKS := lib/$(LIB_SONAME)-gdb.py $(GNU_DIR)/$(GNU_SONAME)-gdb.py
# kobjc-run has gdb read this one before the program starts.
GDB_LOADER := share/kobjc/gdb/load.py
GDB_FILES := $(addprefix $(B)/,$(GDB_HOOKS) $(GDB_LOADER) \
	$(GDB_MODULES:userspace/gdb/kobjc_gdb/%=$(GDB_PACKAGE)/%))

all lib: $(GDB_FILES)

# It has the types of gdb's module, for mypy.
PACKAGES_lint += python3-typeshed

$(B)/$(GDB_PACKAGE)/%.py: userspace/gdb/kobjc_gdb/%.py
	$(Q)install -D -m 644 $< $@

# $(call gdb_hook,FILE,PREFIX[,DESTDIR])
gdb_hook = parent=$$(realpath -ms --relative-to="$$(dirname '$(1)')" '$(2)/$(dir $(GDB_PACKAGE))') && \
	sed "s|@PACKAGE_PARENT@|$$parent|" userspace/gdb/autoload.py | \
	install -D -m 644 /dev/stdin '$(3)$(1)'

$(addprefix $(B)/,$(GDB_HOOKS) $(GDB_LOADER)): userspace/gdb/autoload.py userspace/gdb/gdb.mk
	$(Q)$(call gdb_hook,$@,$(B))

GDB_HOOK_DIR = $(GDB_AUTO_LOAD)$(PREFIX:/=)

.PHONY: install-gdb uninstall-gdb
install-guest: install-gdb
uninstall-guest: uninstall-gdb

install-gdb:
	$(if $(filter /%,$(PREFIX)),,$(error PREFIX must be an absolute path))
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/$(GDB_PACKAGE)' $(GDB_MODULES)
	$(foreach hook,$(GDB_HOOKS), \
		$(call gdb_hook,$(GDB_HOOK_DIR)/$(hook),$(PREFIX),$(DESTDIR)) &&) \
		$(call gdb_hook,$(PREFIX)/$(GDB_LOADER),$(PREFIX),$(DESTDIR))

uninstall-gdb:
	rm -rf '$(DESTDIR)$(PREFIX)/share/kobjc/gdb'
	rm -f $(foreach hook,$(GDB_HOOKS),'$(DESTDIR)$(GDB_HOOK_DIR)/$(hook)')
	for dir in '$(DESTDIR)$(PREFIX)/share/kobjc' \
			$(foreach sub,$(GNU_DIR) $(dir $(GNU_DIR)),'$(DESTDIR)$(GDB_HOOK_DIR)/$(sub)'); do \
		[ ! -d "$$dir" ] || rmdir --ignore-fail-on-non-empty "$$dir"; \
	done
