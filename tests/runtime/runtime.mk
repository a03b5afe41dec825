# SPDX-License-Identifier: MIT
#
# What a program can observe of classes, images, sends, threads and processes.

include tests/runtime/programs.mk

# Categories hide their classes' methods on purpose.
RUNTIME_FLAGS := -Wno-objc-protocol-method-implementation

# $(call runtime_image,library or plugin,NAME,SOURCE[,FLAGS[,LIBRARIES]])
runtime_image = $(call test_$(1),runtime/$(2),images/$(3),$(RUNTIME_FLAGS) $(4),$(5) root)

# $(call runtime_test,NAME,SOURCES[,LIBRARIES[,LOADED[,FLAGS]]])
runtime_test = $(call test_program,runtime/$(1),$(2),$(RUNTIME_FLAGS) $(5),$(3) root,$(4)) \
	$(eval TESTS_UML += $(call test_paths,runtime/$(1)))

$(call test_library,runtime/root,images/root.m)
$(call test_library,runtime/standalone,images/standalone.m)
$(call test_plugin,runtime/standalone-plugin,images/standalone.m)
$(foreach name,beside category-opens class-opens hosted inner lower orphans quitter resized, \
	$(call runtime_image,library,$(name),$(name).m))
$(call runtime_image,library,old-category,old-category.c,-Wno-unused-command-line-argument)
$(call runtime_image,library,upper,upper.m,,lower)
$(call runtime_image,library,adopter,adopter.m,,hosted)
$(call runtime_image,library,extension,extension.m,,hosted)
$(call runtime_image,plugin,extension-plugin,extension.m,,hosted)
$(foreach n,1 2 3 4, \
	$(call runtime_image,library,numbered$(n),numbered.m,-DNAME=Numbered$(n) -DNUMBER=$(n)))
$(foreach n,1 2 3,$(call runtime_image,plugin,model$(n),model-plugin.m,-DNUMBER=$(n)))
# Without -Bsymbolic, the third binds to the class of whichever came first.
$(call runtime_image,library,twin1,twin.m,-DNUMBER=1)
$(call runtime_image,library,twin2,twin.m,-DNUMBER=2 -Wl$(comma)-Bsymbolic)
$(call runtime_image,library,twin3,twin.m,-DNUMBER=3)

$(foreach name,changes churn classes diagnostics fork initialize lookup pairs races send \
	waiting,$(call runtime_test,$(name),$(name).m))
$(call runtime_test,memo,memo.m,,,-Iinclude/uapi)
$(call runtime_test,categories,categories.m,,old-category)
$(call runtime_test,cold-send,cold-send.m registers-$(ARCH).S)
$(call runtime_test,dlopen,dlopen.m,hosted,category-opens class-opens extension inner \
	numbered1 numbered2 numbered3 numbered4 twin1 twin2 twin3)
$(call runtime_test,entries,entries.m,,hosted)
$(call runtime_test,fork-sharing,fork-sharing.m)
$(call runtime_test,fork-window,fork-window.m,,,-Iinclude/uapi)
$(call runtime_test,ivars,ivars.m,resized)
$(call runtime_test,launch,launch.mm,lower upper beside)
$(call runtime_test,launch-reversed,launch.mm,beside upper lower)
$(call runtime_test,load,load.m,,inner quitter)
$(call runtime_test,model,model.m,,model1 model2 model3)
$(call runtime_test,plugins,plugins.m,hosted,adopter extension-plugin numbered1)
$(call runtime_test,process,process.m,,,-Iinclude/uapi)
$(call runtime_test,structors,structors.mm)
$(call runtime_test,walks,walks.m,hosted,extension-plugin)
$(call runtime_test,weak,weak.m,,orphans)

# This one must not be linked with the runtime.
$(call test_paths,runtime/c-host): $(TEST_BUILD)/runtime/%/c-host: tests/runtime/c-host.c \
		$(wildcard tests/runtime/*.h) | $(TEST_BUILD)/runtime/%/libstandalone.so \
		$(TEST_BUILD)/runtime/%/libstandalone-plugin.so
	$(call say,CC)
	$(Q)$(CC) -O2 $(TEST_FLAGS) -rdynamic -o $@ $< -Wl,-rpath,$(@D)

tests/runtime/examples.sh: | $(EXAMPLES)

TESTS_UML += $(call test_paths,runtime/c-host) tests/runtime/examples.sh
# UML has one CPU, so whatever uses threads runs on two as well.
TESTS_QEMU += $(foreach name,cold-send dlopen fork ivars memo process races waiting, \
	$(call test_file,runtime/$(name),O2))
# These change and free the most in the kernel.
TESTS_DEBUG += $(foreach name,changes fork model pairs plugins waiting, \
	$(call test_file,runtime/$(name),O2))

include tests/runtime/linking/linking.mk

$(call test_library,runtime/data-names-bundle,data-names-bundle.m)
$(call runtime_test,data-names,data-names.m,,data-names-bundle)
