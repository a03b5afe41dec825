// SPDX-License-Identifier: MIT
/* For methods that take the address of their result ahead of the receiver. */

#include <objc/message.h>

IMP class_getMethodImplementation_stret(Class cls, SEL sel)
{
	IMP imp = class_getMethodImplementation(cls, sel);

	return imp == _objc_msgForward ? _objc_msgForward_stret : imp;
}
