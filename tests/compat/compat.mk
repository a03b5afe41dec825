# SPDX-License-Identifier: MIT
#
# What was built with the release keeps working. The release comes from git's
# history, and its own rules build it and some of its tests in $(RELEASE).

RELEASE_COMMIT := 50c3f4590e301c639b2157cc50efcf746f1c17f1
RELEASE := $(B)/release

# Between them: every form of send, libraries, plug-ins, a host in C, fork, copy
# relocations, ARC, exceptions and reflection.
RELEASE_PROGRAMS := $(addprefix runtime/O2/,c-host categories dlopen fork ivars load pairs \
	plugins send) objects/O2/blocks-no-pie objects/O2/weak reflection/O2/protocols \
	$(if $(INLINE_FILES),$(addprefix runtime/inline/,changes initialize send) \
		objects/inline/arc objects/inline/exceptions)

$(RELEASE)/programs: tests/compat/build-release.sh tests/compat/compat.mk
	$(call say,RELEASE)
	$(Q)CC='$(CC)' CLANG='$(CLANG)' $< $(RELEASE_COMMIT) $(@D) $(RELEASE_PROGRAMS)

tests/compat/programs.sh tests/compat/exports.sh: | $(RELEASE)/programs

TESTS_UML += tests/compat/programs.sh
TESTS_HOST += tests/compat/exports.sh
PACKAGES_test += binutils git patchelf
