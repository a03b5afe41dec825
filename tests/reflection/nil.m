// SPDX-License-Identifier: MIT
/* Nil arguments give the documented empty answers, and change nothing. */
#include "lists.h"
#include "stret.h"

@interface Plain : NSObject {
	id field;
}
@property int number;
@end

@implementation Plain
@end

#define PLAIN objc_getClass("Plain")
#define CHECK_EMPTY(list) CHECK_NAMES(list, own_text, "")

static void nothing(void)
{
}

TEST(selectors)
{
	CHECK_STR(sel_getName(NULL), "<null selector>");
	CHECK(!sel_registerName(NULL));
	CHECK(!sel_getUid(NULL));
	CHECK(!sel_isMapped(NULL));
	CHECK(sel_isEqual(NULL, NULL));
	CHECK(!sel_isEqual(NULL, @selector(number)));
}

TEST(objects)
{
	Ivar field = class_getInstanceVariable(PLAIN, "field");
	id object = [Plain new];
	void *value = &value;

	CHECK(!object_getClass(nil));
	CHECK(!object_setClass(nil, PLAIN));
	CHECK(!object_isClass(nil));
	CHECK_STR(object_getClassName(nil), "nil");
	object_setIvar(nil, field, object);
	object_setIvar(object, NULL, object);
	object_setIvarWithStrongDefault(nil, field, object);
	object_setIvarWithStrongDefault(object, NULL, object);
	CHECK(!object_getIvar(nil, field));
	CHECK(!object_getIvar(object, NULL));
	CHECK(!object_setInstanceVariable(nil, "field", object));
	CHECK(!object_setInstanceVariable(object, NULL, object));
	CHECK(!object_setInstanceVariableWithStrongDefault(nil, "field", nil));
	CHECK(!object_getInstanceVariable(nil, "field", &value));
	CHECK(!value);
	CHECK_EQ(object_getInstanceVariable(object, "field", NULL), field);
	CHECK(!object_getIvar(object, field));
	[object release];
}

TEST(classes)
{
	CHECK(!objc_getClass(NULL));
	CHECK(!objc_lookUpClass(NULL));
	CHECK(!objc_getMetaClass(NULL));
	CHECK_STR(class_getName(Nil), "nil");
	CHECK(!class_isMetaClass(Nil));
	CHECK(!class_getSuperclass(Nil));
	CHECK(!class_setSuperclass(Nil, PLAIN));
	class_setVersion(Nil, 3);
	CHECK(!class_getVersion(Nil));
	CHECK(!class_getInstanceSize(Nil));
	CHECK(!objc_allocateClassPair(PLAIN, NULL, 0));
	CHECK(!objc_duplicateClass(Nil, "Twin", 0));
	objc_registerClassPair(Nil);
	objc_disposeClassPair(Nil);
}

TEST(ivars)
{
	CHECK(!class_getInstanceVariable(Nil, "field"));
	CHECK(!class_getInstanceVariable(PLAIN, NULL));
	CHECK(!class_getClassVariable(Nil, "isa"));
	CHECK_EMPTY(class_copyIvarList(Nil, &list_count));
	CHECK(!class_addIvar(Nil, "field", 4, 2, "i"));
	class_setIvarLayout(Nil, (const uint8_t *)"\x01");
	class_setWeakIvarLayout(Nil, (const uint8_t *)"\x01");
	CHECK(!class_getIvarLayout(Nil));
	CHECK(!class_getWeakIvarLayout(Nil));
	CHECK(!ivar_getName(NULL));
	CHECK(!ivar_getTypeEncoding(NULL));
	CHECK(!ivar_getOffset(NULL));
}

TEST(class_methods)
{
	SEL sel = @selector(number);

	CHECK(!class_getInstanceMethod(Nil, sel));
	CHECK(!class_getInstanceMethod(PLAIN, NULL));
	CHECK(!class_getClassMethod(Nil, sel));
	CHECK(!class_getClassMethod(PLAIN, NULL));
	CHECK(!class_getMethodImplementation(Nil, sel));
	CHECK(!class_getMethodImplementation(PLAIN, NULL));
	CHECK(!class_getMethodImplementation_stret(Nil, sel));
	CHECK(!class_getMethodImplementation_stret(PLAIN, NULL));
	CHECK(!class_respondsToSelector(Nil, sel));
	CHECK(!class_respondsToSelector(PLAIN, NULL));
	CHECK_EMPTY(class_copyMethodList(Nil, &list_count));
	CHECK(!class_addMethod(Nil, sel, nothing, "v@:"));
	CHECK(!class_addMethod(PLAIN, NULL, nothing, "v@:"));
	CHECK(!class_replaceMethod(Nil, sel, nothing, "v@:"));
	CHECK(!class_replaceMethod(PLAIN, NULL, nothing, "v@:"));
}

TEST(methods)
{
	Method method = class_getInstanceMethod(PLAIN, @selector(number));
	IMP imp = method_getImplementation(method);
	char buffer[] = "full";

	CHECK(!method_getName(NULL));
	CHECK(!method_getImplementation(NULL));
	CHECK(!method_getTypeEncoding(NULL));
	CHECK(!method_getDescription(NULL));
	CHECK(!method_getNumberOfArguments(NULL));
	CHECK(!method_copyReturnType(NULL));
	CHECK(!method_copyArgumentType(NULL, 0));
	method_getReturnType(NULL, buffer, sizeof(buffer));
	CHECK_STR(buffer, "");
	buffer[0] = 'f';
	method_getArgumentType(NULL, 0, buffer, sizeof(buffer));
	CHECK_STR(buffer, "");
	method_getReturnType(method, NULL, 0);
	CHECK(!method_setImplementation(NULL, nothing));
	CHECK(!method_setImplementation(method, NULL));
	method_exchangeImplementations(method, NULL);
	method_exchangeImplementations(NULL, method);
	CHECK_EQ(method_getImplementation(method), imp);
}

TEST(properties)
{
	CHECK(!class_getProperty(Nil, "number"));
	CHECK(!class_getProperty(PLAIN, NULL));
	CHECK_EMPTY(class_copyPropertyList(Nil, &list_count));
	CHECK(!class_addProperty(Nil, "other", NULL, 0));
	CHECK(!class_addProperty(PLAIN, NULL, NULL, 0));
	class_replaceProperty(Nil, "other", NULL, 0);
	class_replaceProperty(PLAIN, NULL, NULL, 0);
	CHECK_NAMES(class_copyPropertyList(PLAIN, &list_count),
		    property_getName, "number");
	CHECK(!property_getName(NULL));
	CHECK(!property_getAttributes(NULL));
	CHECK_EMPTY(property_copyAttributeList(NULL, &list_count));
	CHECK(!property_copyAttributeValue(NULL, "T"));
	CHECK(!property_copyAttributeValue(class_getProperty(PLAIN, "number"),
					   NULL));
}

TEST(protocols)
{
	Protocol *some = @protocol(NSObject);
	SEL sel = @selector(hash);

	CHECK(!objc_getProtocol(NULL));
	CHECK(!class_conformsToProtocol(Nil, some));
	CHECK(!class_conformsToProtocol(PLAIN, nil));
	CHECK(!class_addProtocol(Nil, some));
	CHECK(!class_addProtocol(PLAIN, nil));
	CHECK_EMPTY(class_copyProtocolList(Nil, &list_count));
	CHECK_STR(protocol_getName(nil), "nil");
	CHECK(!protocol_conformsToProtocol(nil, some));
	CHECK(!protocol_conformsToProtocol(some, nil));
	CHECK(!protocol_isEqual(some, nil));
	CHECK(!protocol_isEqual(nil, some));
	CHECK(protocol_isEqual(nil, nil));
	CHECK(!protocol_getMethodDescription(nil, sel, YES, YES).name);
	CHECK(!protocol_getMethodDescription(some, NULL, YES, YES).types);
	CHECK(!_protocol_getMethodTypeEncoding(nil, sel, YES, YES));
	CHECK(!protocol_getProperty(nil, "hash", YES, YES));
	CHECK(!protocol_getProperty(some, NULL, YES, YES));
	CHECK_EMPTY(protocol_copyMethodDescriptionList(nil, 1, 1, &list_count));
	CHECK_EMPTY(protocol_copyPropertyList(nil, &list_count));
	CHECK_EMPTY(protocol_copyPropertyList2(nil, &list_count, YES, YES));
	CHECK_EMPTY(protocol_copyProtocolList(nil, &list_count));
}

TEST(making_protocols)
{
	Protocol *made = objc_allocateProtocol("Made");

	CHECK(!objc_allocateProtocol(NULL));
	objc_registerProtocol(nil);
	protocol_addMethodDescription(nil, @selector(hash), "v@:", YES, YES);
	protocol_addMethodDescription(made, NULL, "v@:", YES, YES);
	protocol_addProtocol(nil, @protocol(NSObject));
	protocol_addProtocol(made, nil);
	protocol_addProperty(nil, "number", NULL, 0, YES, YES);
	protocol_addProperty(made, NULL, NULL, 0, YES, YES);
	CHECK_EMPTY(protocol_copyMethodDescriptionList(made, YES, YES,
						       &list_count));
	CHECK_EMPTY(protocol_copyProtocolList(made, &list_count));
	CHECK_EMPTY(protocol_copyPropertyList(made, &list_count));
}

TEST(images)
{
	CHECK(!class_getImageName(Nil));
	CHECK_EMPTY(objc_copyClassNamesForImage(NULL, &list_count));
	objc_enumerateClasses(NULL, NULL, nil, Nil, NULL);
	objc_addLoadImageFunc(NULL);
	objc_setHook_getImageName(NULL, NULL);
	CHECK(class_getImageName(PLAIN));
}

int main(int argc, char **argv)
{
	return run_tests(argc, argv);
}
