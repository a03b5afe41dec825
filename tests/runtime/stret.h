/* SPDX-License-Identifier: MIT */
/* The forms of send for special results. On arm64 the plain ones serve. */
#ifndef KOBJC_TESTS_STRET_H
#define KOBJC_TESTS_STRET_H

#include <objc/message.h>

#ifdef __x86_64__
#define HAS_STRET 1
#else
#define HAS_STRET 0
#define _objc_msgForward_stret _objc_msgForward
#define class_getMethodImplementation_stret class_getMethodImplementation
#define method_invoke_stret method_invoke
#define objc_msgSendSuper_stret objc_msgSendSuper
#define objc_msgSend_fp2ret objc_msgSend
#define objc_msgSend_fpret objc_msgSend
#define objc_msgSend_stret objc_msgSend
#endif

#endif /* KOBJC_TESTS_STRET_H */
