# SPDX-License-Identifier: MIT
#
# NSObject, memory management, blocks, exceptions and @synchronized.

include tests/runtime/programs.mk

OBJECT_TESTS := aliases nsobject strings instances weak monitors blocks properties mocks names \
	signals vectors plain tagged
$(foreach name,$(OBJECT_TESTS),$(call test_program,objects/$(name),$(name).m))

# $(call object_test,NAME,SOURCES[,FLAGS[,LIBRARIES[,LOADED]]])
object_test = $(eval OBJECT_TESTS += $(1)) \
	$(call test_program,objects/$(1),$(2),$(3),$(4),$(5))

$(call test_library,objects/late-category,late-category.m)
$(call test_library,objects/framework,framework.m)
$(call test_library,objects/thrower,thrower.mm)
$(call test_library,objects/arc-manual,arc-manual.m)
$(call test_library,objects/landlord,landlord.m)
$(call test_plugin,objects/tenant,tenant.m,,landlord)
$(call test_library,objects/guest-gnu,guest-cxx.mm,-std=gnu++17)
$(call test_library,objects/guest-llvm,guest-cxx.mm,-std=gnu++17 -stdlib=libc++)
$(call test_library,objects/guest-hidden,guest-cxx.mm,-std=gnu++17 -static-libstdc++ \
	-fuse-ld=mold -Wl$(comma)--exclude-libs$(comma)ALL)

ARC_FLAGS := -fobjc-arc -fobjc-arc-exceptions
$(call object_test,counting,counting.m,,,late-category)
$(call object_test,associations,associations.m,-Iuserspace/lib -Iinclude/uapi)
$(call object_test,arc,arc.m,-fobjc-arc,arc-manual)
$(call object_test,warm,warm.m,$(ARC_FLAGS))
$(call object_test,c-blocks,c-blocks.c)
$(call object_test,own-blocks,own-blocks.m,,framework)
# $(call foreign_blocks_test,NAME,IS_FIRST,FLAGS). FLAGS come before the sources.
foreign_blocks_test = $(call object_test,foreign-blocks-$(1),foreign-blocks.m,-DIS_FIRST=$(2) $(3))
$(call foreign_blocks_test,named,0,-lBlocksRuntime)
$(call foreign_blocks_test,first,1,-l:libBlocksRuntime.so.0)
$(call foreign_blocks_test,no-pie,1,-fno-pic -no-pie -l:libBlocksRuntime.so.0)
$(call foreign_blocks_test,static,1,-no-pie -u _Block_copy -u _NSConcreteStackBlock \
	-l:libBlocksRuntime.a)
$(call foreign_blocks_test,last,0,-l:$(LIB_SONAME) -l:libBlocksRuntime.so.0)
$(call test_library,objects/base,base.m,-isystem userspace/foundation/gnustep \
	-Wl$(comma)--version-script=userspace/foundation/base.map$(comma)-z$(comma)defs)
$(call object_test,gnustep,gnustep.m,-isystem userspace/foundation/gnustep,,base)
$(call object_test,exceptions,exceptions.m,,,thrower)
$(call object_test,teardown,teardown.m,,landlord,tenant)
$(call object_test,runtimes,runtimes.m,,,guest-gnu guest-llvm guest-hidden)
$(call object_test,cxx,cxx.mm,-std=gnu++17)
$(call object_test,cxx-static,cxx.mm,-std=gnu++17 -static-libstdc++)
$(call object_test,cxx-hidden,cxx.mm,-std=gnu++17 -static-libstdc++ \
	-Wl$(comma)--exclude-libs$(comma)ALL)
$(call object_test,cxx-llvm,cxx.mm,-std=gnu++17 -stdlib=libc++)
# Here the linker copies the library's data into the executable.
$(call object_test,blocks-no-pie,blocks.m,-fno-pic -no-pie)
$(call object_test,exceptions-no-pie,exceptions.m,-fno-pic -no-pie,,thrower)

# With one stripe, a lock that is held over the program's code deadlocks.
ONE_STRIPE := $(B)/tests/objects/one-stripe
$(call object_test,properties-one-stripe,properties.m, \
	-Wl$(comma)-rpath$(comma)$(ONE_STRIPE) -DONE_STRIPE)
$(call object_test,weak-one-stripe,weak.m, \
	-Wl$(comma)-rpath$(comma)$(ONE_STRIPE) -DONE_STRIPE)
$(call test_paths,objects/properties-one-stripe objects/weak-one-stripe): \
	| $(ONE_STRIPE)/$(LIB_SONAME)

$(ONE_STRIPE)/$(LIB_SONAME): $(B)/lib/$(LIB_SONAME)
	$(call say,LD)
	@mkdir -p $(@D)
	$(Q)$(CC) $(LIB_CPPFLAGS) $(CFLAGS) $(LIB_CFLAGS) -DKOBJC_STRIPES=1 -shared -o $@ \
		userspace/lib/apple/object/stripe.c $(filter-out %/stripe.c.o,$(LIB_OBJECTS)) \
		$(B)/lib/kobjc/kobjc-start.o -Wl,-soname,$(LIB_SONAME) \
		-Wl,--version-script,userspace/lib/apple/libkobjc.map $(LIB_LDLIBS)

TESTS_UML += $(call test_paths,$(OBJECT_TESTS:%=objects/%))
$(foreach name,sweep heap bias,$(call test_program,objects/$(name),$(name).m,-Iuserspace/lib))
TESTS_UML += $(foreach name,sweep heap bias,$(call test_file,objects/$(name),O2))
# Races need the second CPU.
TESTS_QEMU += $(foreach name,bias weak monitors properties properties-one-stripe, \
	$(call test_file,objects/$(name),O2))

# ThreadSanitizer cannot start in UML.
$(call test_program,objects/hand-overs,hand-overs.m,-fsanitize=thread)
TESTS_QEMU += $(call test_file,objects/hand-overs,O2)
PACKAGES_test += libc++-dev libc++abi-dev mold libblocksruntime-dev
PACKAGES_test-all += libclang-rt-dev
