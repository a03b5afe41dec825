# SPDX-License-Identifier: MIT
#
# What was linked with a release keeps working. Each comes from git's history, and
# its own rules build it and some of its tests in $(RELEASE)/COMMIT.

RELEASE := $(B)/release
FIRST_RELEASE := 50c3f4590e301c639b2157cc50efcf746f1c17f1
SECOND_RELEASE := 23f48aefba72bcabfb4bad09e1ab8a2277c21333

# Between them: every form of send, libraries, plug-ins, a host in C, fork, copy
# relocations, ARC, exceptions and reflection.
programs-$(FIRST_RELEASE) := $(addprefix runtime/O2/,c-host categories dlopen fork ivars load \
	pairs plugins send) objects/O2/blocks-no-pie objects/O2/weak reflection/O2/protocols \
	$(if $(INLINE_FILES),$(addprefix runtime/inline/,changes initialize send) \
		objects/inline/arc objects/inline/exceptions)
# This one added guards, and libobjc.so.4.
programs-$(SECOND_RELEASE) := runtime/O2/categories runtime/O2/plugins building/sandbox-kobjc-gnu \
	$(if $(INLINE_FILES),inline/clang-19/guess)

$(RELEASE)/%/programs: tests/compat/build-release.sh tests/compat/compat.mk tests/objects/tagged.m
	$(call say,RELEASE)
	$(Q)CC='$(CC)' CLANG='$(CLANG)' $< $* $(@D) $(programs-$*)

tests/compat/programs.sh tests/compat/exports.sh: \
	| $(RELEASE)/$(FIRST_RELEASE)/programs $(RELEASE)/$(SECOND_RELEASE)/programs

TESTS_UML += tests/compat/programs.sh
TESTS_HOST += tests/compat/exports.sh
PACKAGES_test += binutils git patchelf
