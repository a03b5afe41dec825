/* SPDX-License-Identifier: MIT */
/* The names that a Mac has for plain types. */
#ifndef __MACTYPES__
#define __MACTYPES__

typedef signed char SInt8;
typedef short SInt16;
typedef int SInt32;
typedef long long SInt64;
typedef unsigned char UInt8;
typedef unsigned short UInt16;
typedef unsigned int UInt32;
typedef unsigned long long UInt64;
typedef float Float32;
typedef double Float64;

typedef UInt8 Byte;
typedef UInt8 Boolean;
typedef UInt8 UTF8Char;
typedef UInt16 UTF16Char;
typedef UInt32 UTF32Char;
typedef UInt16 UniChar;
typedef UInt32 FourCharCode;
typedef SInt16 OSErr;
typedef SInt32 OSStatus;

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif

enum { noErr = 0, kNilOptions = 0 };

#endif /* __MACTYPES__ */
