/* SPDX-License-Identifier: MIT */
/* Making and reading the points, sizes and rectangles that Foundation has. */
#ifndef CGGEOMETRY_H_
#define CGGEOMETRY_H_

#include <stdbool.h>

#include <CoreFoundation/CFCGTypes.h>

static const CGPoint CGPointZero = { 0, 0 };
static const CGSize CGSizeZero = { 0, 0 };
static const CGRect CGRectZero = { { 0, 0 }, { 0, 0 } };

static inline CGPoint CGPointMake(CGFloat x, CGFloat y)
{
	return (CGPoint){ x, y };
}

static inline CGSize CGSizeMake(CGFloat width, CGFloat height)
{
	return (CGSize){ width, height };
}

static inline CGRect CGRectMake(CGFloat x, CGFloat y, CGFloat width,
				CGFloat height)
{
	return (CGRect){ { x, y }, { width, height } };
}

/* A size may be negative, and the origin is then the far corner. */
static inline CGFloat CGRectGetWidth(CGRect rect)
{
	return __builtin_fabs(rect.size.width);
}

static inline CGFloat CGRectGetHeight(CGRect rect)
{
	return __builtin_fabs(rect.size.height);
}

static inline CGFloat CGRectGetMinX(CGRect rect)
{
	return rect.origin.x + (rect.size.width < 0 ? rect.size.width : 0);
}

static inline CGFloat CGRectGetMinY(CGRect rect)
{
	return rect.origin.y + (rect.size.height < 0 ? rect.size.height : 0);
}

static inline CGFloat CGRectGetMaxX(CGRect rect)
{
	return CGRectGetMinX(rect) + CGRectGetWidth(rect);
}

static inline CGFloat CGRectGetMaxY(CGRect rect)
{
	return CGRectGetMinY(rect) + CGRectGetHeight(rect);
}

static inline bool CGPointEqualToPoint(CGPoint a, CGPoint b)
{
	return a.x == b.x && a.y == b.y;
}

static inline bool CGSizeEqualToSize(CGSize a, CGSize b)
{
	return a.width == b.width && a.height == b.height;
}

static inline bool CGRectEqualToRect(CGRect a, CGRect b)
{
	return CGRectGetMinX(a) == CGRectGetMinX(b) &&
	       CGRectGetMinY(a) == CGRectGetMinY(b) &&
	       CGRectGetWidth(a) == CGRectGetWidth(b) &&
	       CGRectGetHeight(a) == CGRectGetHeight(b);
}

#endif /* CGGEOMETRY_H_ */
