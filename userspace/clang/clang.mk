# SPDX-License-Identifier: MIT
#
# kobjc-clang and kobjc-clang++, one script under two names. It finds the
# pkg-config packages in ../lib/pkgconfig, in the build directory as in an
# installed tree.

PREFIX ?= /usr/local

WRAPPER_NAMES := kobjc-clang kobjc-clang++
WRAPPERS := $(WRAPPER_NAMES:%=$(B)/bin/%)

all: $(WRAPPERS)

$(WRAPPERS): userspace/clang/kobjc-clang
	$(Q)sed 's/@TARGET@/$(CLANG_TARGET)/' $< | install -D -m 755 /dev/stdin $@

.PHONY: install-clang uninstall-clang
install-clang uninstall-clang: INTO = $(DESTDIR)$(PREFIX)

install-clang: $(WRAPPERS)
	install -D -m 755 -t '$(INTO)/bin' $^
	for name in $(WRAPPER_NAMES); do \
		install -D -m 644 userspace/clang/kobjc-clang.1 \
			'$(INTO)'/share/man/man1/$$name.1 || exit; \
	done

uninstall-clang:
	rm -f $(foreach name,$(WRAPPER_NAMES), \
		'$(INTO)/bin/$(name)' '$(INTO)/share/man/man1/$(name).1')
