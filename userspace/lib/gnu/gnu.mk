# SPDX-License-Identifier: MIT
#
# libobjc.so.4, for programs that were built for GCC's runtime. It has a
# directory of its own, so that it never stands in for the system's unasked.

GNU_SONAME := libobjc.so.4
GNU_DIR := lib/kobjc/gnu
GNU_LIBRARY := $(B)/$(GNU_DIR)/$(GNU_SONAME)
GNU_LAYERS := abi encoding thread class protocol send exception object loader reflect
GNU_OBJECTS := $(call layer_objects,$(LIB_CORE_LAYERS) $(GNU_LAYERS:%=gnu/%))
GNU_FILES := $(GNU_LIBRARY) $(B)/$(GNU_DIR)/libobjc.so $(B)/lib/pkgconfig/kobjc-gnu.pc

all lib: $(GNU_FILES)

# A dlopen() of the library must work even if no static TLS is left.
$(B)/obj/userspace/lib/gnu/%: LIB_CFLAGS += -ftls-model=local-dynamic

$(GNU_LIBRARY): $(GNU_OBJECTS) userspace/lib/gnu/libobjc.map
	$(call say,LD)
	@mkdir -p $(@D)
	$(Q)$(CC) $(LDFLAGS) $(LIB_LDFLAGS) -o $@ $(filter %.o,$^) -Wl,-soname,$(GNU_SONAME) \
		-Wl,--version-script,userspace/lib/gnu/libobjc.map

$(B)/$(GNU_DIR)/libobjc.so:
	@mkdir -p $(@D)
	$(Q)ln -sf $(GNU_SONAME) $@

# $(call gnu_pc,LIBDIR[,EDIT]). The headers are GCC's, which clang has to be shown.
gnu_pc = sed -e 's|@VERSION@|$(VERSION)|' -e 's|@LIBDIR@|$(1)/$(GNU_DIR)|' \
	-e "s|@INCLUDEDIR@|$$($(CROSS_COMPILE)gcc -print-file-name=include)|" \
	$(2) userspace/lib/gnu/kobjc-gnu.pc.in

$(B)/lib/pkgconfig/kobjc-gnu.pc: userspace/lib/gnu/kobjc-gnu.pc.in userspace/lib/gnu/gnu.mk Makefile
	@mkdir -p $(@D)
	$(Q)$(call gnu_pc,$(B)) > $@

.PHONY: install-gnu uninstall-gnu
install-gnu uninstall-gnu: INTO = $(DESTDIR)$(PREFIX)

install-gnu: $(GNU_LIBRARY)
	$(if $(filter /%,$(PREFIX)),,$(error PREFIX must be an absolute path))
	install -D -m 644 -t '$(INTO)/$(GNU_DIR)' $(GNU_LIBRARY)
	ln -sf $(GNU_SONAME) '$(INTO)/$(GNU_DIR)/libobjc.so'
	$(call gnu_pc,$(PREFIX),-e 's|/gcc-cross/|/gcc/|') | \
		install -D -m 644 /dev/stdin '$(INTO)/lib/pkgconfig/kobjc-gnu.pc'

uninstall-gnu:
	rm -f $(foreach file,$(GNU_FILES:$(B)/%=%),'$(INTO)/$(file)')
	[ ! -d '$(INTO)/$(GNU_DIR)' ] || rmdir --ignore-fail-on-non-empty '$(INTO)/$(GNU_DIR)'

-include $(GNU_OBJECTS:.o=.d)
