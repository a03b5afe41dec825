# SPDX-License-Identifier: MIT
#
# The functions of <objc/objc.h>, <objc/runtime.h> and <objc/message.h>.

include tests/runtime/programs.mk

$(call test_program,reflection/nil,nil.m)
$(call test_program,reflection/classes,classes.m)
$(call test_program,reflection/methods,methods.m)
$(call test_program,reflection/encodings,encodings.m)
$(call test_program,reflection/ivars,ivars.m)
$(call test_program,reflection/properties,properties.m)
$(call test_program,reflection/protocols,protocols.m)
$(call test_program,reflection/threads,threads.m)

$(call test_library,reflection/holders,holders.m,-fobjc-arc)
$(call test_program,reflection/ownership,ownership.m,-fobjc-weak,holders)

$(call test_library,reflection/linked,linked.m)
$(call test_plugin,reflection/visitor,visitor.m)
$(call test_library,reflection/late,late.m)
$(call test_program,reflection/images,images.m,,linked,visitor)
$(call test_program,reflection/unify,unify.m,,linked,visitor late)

TESTS_UML += $(call test_paths,$(addprefix reflection/,nil classes methods encodings \
	ivars properties protocols ownership images unify threads))
TESTS_QEMU += $(call test_paths,reflection/threads)
TESTS_HOST += tests/reflection/headers.sh tests/reflection/exports.sh
PACKAGES_test += binutils clang-19 g++
