/* SPDX-License-Identifier: MIT */
/*
 * Inspecting and changing classes, methods, ivars, properties and protocols.
 *
 * Unless a function says otherwise, a nil argument gives nil, NO or zero and
 * changes nothing. What a "copy" function returns is the caller's to free().
 * A copied list ends with a NULL entry that is not counted, an empty list is
 * NULL, and the pointer that receives the count may be NULL.
 */
#ifndef _OBJC_RUNTIME_H_
#define _OBJC_RUNTIME_H_

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include <objc/objc.h>

/* clang has built-in declarations of a few of these, with older types. */
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wincompatible-library-redeclaration"
#endif

typedef struct objc_method *Method;
typedef struct objc_ivar *Ivar;
typedef struct objc_category *Category;
typedef struct objc_property *objc_property_t;

#ifdef __OBJC__
@class Protocol;
#else
typedef struct objc_object Protocol;
#endif

struct objc_method_description {
	SEL name;
	char *types;
};

typedef struct {
	const char *name;
	/* Empty for an attribute that takes no value. */
	const char *value;
} objc_property_attribute_t;

/* Objects */

/* The class of @obj; for a class, its metaclass. */
OBJC_EXPORT Class object_getClass(id obj);

/* Makes @obj an instance of @cls. Returns its former class. */
OBJC_EXPORT Class object_setClass(id obj, Class cls);

/* Whether @obj is a class or a metaclass. */
OBJC_EXPORT BOOL object_isClass(id obj);

/* A zeroed instance with @extra_bytes after its ivars, owned by the caller. */
OBJC_EXPORT id class_createInstance(Class cls,
				    size_t extra_bytes) OBJC_RETURNS_RETAINED;

/* A new object with the class and ivars of @obj, and @extra_bytes more. */
OBJC_EXPORT id object_copy(id obj, size_t extra_bytes) OBJC_ARC_UNAVAILABLE;

/* Destroys and frees @obj without sending -dealloc. Returns nil. */
OBJC_EXPORT id object_dispose(id obj) OBJC_ARC_UNAVAILABLE;

/* Makes an instance in @bytes: aligned, zeroed and large enough for @cls. */
OBJC_EXPORT id objc_constructInstance(Class cls,
				      void *bytes) OBJC_ARC_UNAVAILABLE;

/* Destroys @obj but does not free its memory, which it returns. */
OBJC_EXPORT void *objc_destructInstance(id obj) OBJC_ARC_UNAVAILABLE;

/* Reads an ivar that holds an object, through a weak reference if it is one. */
OBJC_EXPORT id object_getIvar(id obj, Ivar ivar);

/*
 * Stores an object as the ivar's class says: strong, weak or unretained. Where
 * the class does not say, as without ARC, the value is not retained.
 */
OBJC_EXPORT void object_setIvar(id obj, Ivar ivar, id value);

/* The same, but where the class does not say, the ivar is strong. */
OBJC_EXPORT void object_setIvarWithStrongDefault(id obj, Ivar ivar, id value);

/* The three above by name. They return the ivar, or NULL if there is none. */
OBJC_EXPORT Ivar object_getInstanceVariable(id obj, const char *name,
					    void **value) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT Ivar object_setInstanceVariable(id obj, const char *name,
					    void *value) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT Ivar object_setInstanceVariableWithStrongDefault(
	id obj, const char *name, void *value) OBJC_ARC_UNAVAILABLE;

/* Finding classes */

/* The class called @name; failing that, what the getClass hook finds. */
OBJC_EXPORT Class objc_getClass(const char *name);

/* The same as objc_getClass(). */
OBJC_EXPORT Class objc_lookUpClass(const char *name);

/* Like objc_getClass(), but aborts if there is no such class. */
OBJC_EXPORT Class objc_getRequiredClass(const char *name);

/* The metaclass of the class called @name. */
OBJC_EXPORT Class objc_getMetaClass(const char *name);

/* Stores up to @capacity registered classes. Returns how many there are. */
OBJC_EXPORT int objc_getClassList(Class *buffer, int capacity);

/* All registered classes. */
OBJC_EXPORT Class *objc_copyClassList(unsigned int *count);

/* For objc_enumerateClasses(): the classes that were made at run time. */
#define OBJC_DYNAMIC_CLASSES ((const void *)-1)

#ifdef __BLOCKS__
/*
 * Calls @block, until it sets *stop, for each class of @image that passes all
 * the filters that are not NULL. @image is a dlopen() handle, an ELF header,
 * NULL for the caller's image, or OBJC_DYNAMIC_CLASSES. Conformance may be
 * inherited. A class is not among its own subclasses.
 */
OBJC_EXPORT __attribute__((__not_tail_called__)) void
objc_enumerateClasses(const void *image, const char *name_prefix,
		      Protocol *conforming_to, Class subclassing,
		      void (^OBJC_NOESCAPE block)(Class cls, BOOL *stop));
#endif

/* Classes */

/* The name of @cls, or "nil". A metaclass has its class's name. */
OBJC_EXPORT const char *class_getName(Class cls);

/* Whether @cls is a metaclass. */
OBJC_EXPORT BOOL class_isMetaClass(Class cls);

/* The superclass, or Nil for a root class. */
OBJC_EXPORT Class class_getSuperclass(Class cls);

/*
 * Gives @cls another superclass and returns the old one. If their ivars would
 * overlap, it warns and changes nothing.
 */
OBJC_EXPORT Class class_setSuperclass(Class cls, Class superclass);

/* A number that the runtime keeps for the program, and does not use. */
OBJC_EXPORT int class_getVersion(Class cls);
OBJC_EXPORT void class_setVersion(Class cls, int version);

/* The size of an instance, rounded up to a whole word. */
OBJC_EXPORT size_t class_getInstanceSize(Class cls);

/* Making classes */

/*
 * A new class and its metaclass, each with @extra_bytes after it. A Nil
 * @superclass makes a root class. Returns Nil if the name is taken.
 */
OBJC_EXPORT Class objc_allocateClassPair(Class superclass, const char *name,
					 size_t extra_bytes);

/* The room that objc_initializeClassPair() needs for each half. */
#define OBJC_MAX_CLASS_SIZE (32 * sizeof(void *))

/* Like objc_allocateClassPair(), in the caller's zeroed @cls and @metaclass. */
OBJC_EXPORT Class objc_initializeClassPair(Class superclass, const char *name,
					   Class cls, Class metaclass);

/* Ends the construction of @cls, and lets objc_getClass() find it. */
OBJC_EXPORT void objc_registerClassPair(Class cls);

/* A registered copy of @original that shares its metaclass. */
OBJC_EXPORT Class objc_duplicateClass(Class original, const char *name,
				      size_t extra_bytes);

/* Destroys a pair made at run time. It has no instances or subclasses left. */
OBJC_EXPORT void objc_disposeClassPair(Class cls);

/* Instance variables */

/* The ivar called @name, in @cls or its nearest ancestor that has one. */
OBJC_EXPORT Ivar class_getInstanceVariable(Class cls, const char *name);

/* The same search, in the metaclass. */
OBJC_EXPORT Ivar class_getClassVariable(Class cls, const char *name);

/* The ivars that @cls itself declares, in order. */
OBJC_EXPORT Ivar *class_copyIvarList(Class cls, unsigned int *count);

/*
 * Adds an ivar, aligned to 1 << @alignment_log2, to a class that is allocated
 * but not yet registered. Fails for any other class, for a metaclass, and if
 * @cls itself has an ivar of that name.
 */
OBJC_EXPORT BOOL class_addIvar(Class cls, const char *name, size_t size,
			       uint8_t alignment_log2, const char *types);

/*
 * Which words of the class's own ivars are strong, and which weak. In each
 * byte, the high half counts words to skip and the low half words that are
 * such references. A zero byte ends the layout.
 */
OBJC_EXPORT const uint8_t *class_getIvarLayout(Class cls);
OBJC_EXPORT const uint8_t *class_getWeakIvarLayout(Class cls);

/*
 * These copy @layout, and work only before the class is registered.
 * object_setIvar() and object_copy() follow it, and the references that it marks
 * are given up when an instance is destroyed.
 */
OBJC_EXPORT void class_setIvarLayout(Class cls, const uint8_t *layout);
OBJC_EXPORT void class_setWeakIvarLayout(Class cls, const uint8_t *layout);

/* An ivar's name, its type encoding, and its distance from the object. */
OBJC_EXPORT const char *ivar_getName(Ivar ivar);
OBJC_EXPORT const char *ivar_getTypeEncoding(Ivar ivar);
OBJC_EXPORT ptrdiff_t ivar_getOffset(Ivar ivar);

/* Methods */

/* The method, own or inherited, that an instance of @cls runs for @sel. */
OBJC_EXPORT Method class_getInstanceMethod(Class cls, SEL sel);

/* The method, own or inherited, that @cls itself runs for @sel. */
OBJC_EXPORT Method class_getClassMethod(Class cls, SEL sel);

/*
 * The function that a send would call, which may be _objc_msgForward (or its
 * _stret form). Initializes @cls.
 */
OBJC_EXPORT IMP class_getMethodImplementation(Class cls, SEL sel);
#ifdef __x86_64__
OBJC_EXPORT IMP class_getMethodImplementation_stret(Class cls, SEL sel);
#endif

/* Whether instances of @cls have a method for @sel. */
OBJC_EXPORT BOOL class_respondsToSelector(Class cls, SEL sel);

/* The methods of @cls and its categories, each before those that it hides. */
OBJC_EXPORT Method *class_copyMethodList(Class cls, unsigned int *count);

/* Adds a method. Fails if @cls itself, not an ancestor, has one for @sel. */
OBJC_EXPORT BOOL class_addMethod(Class cls, SEL sel, IMP imp,
				 const char *types);

/* Sets the IMP of @cls's own method and returns the old one, or adds one. */
OBJC_EXPORT IMP class_replaceMethod(Class cls, SEL sel, IMP imp,
				    const char *types);

/* A method's selector, its function, and its type encoding. */
OBJC_EXPORT SEL method_getName(Method method);
OBJC_EXPORT IMP method_getImplementation(Method method);
OBJC_EXPORT const char *method_getTypeEncoding(Method method);

/* The selector and the type encoding together. The runtime owns the result. */
OBJC_EXPORT struct objc_method_description *
method_getDescription(Method method);

/* Counts the receiver and the selector, which are arguments 0 and 1. */
OBJC_EXPORT unsigned int method_getNumberOfArguments(Method method);

/* One type's encoding, or NULL if there is no such argument. */
OBJC_EXPORT char *method_copyReturnType(Method method);
OBJC_EXPORT char *method_copyArgumentType(Method method, unsigned int index);

/* These fill @buffer as strncpy() would, with "" if there is no such type. */
OBJC_EXPORT void method_getReturnType(Method method, char *buffer, size_t size);
OBJC_EXPORT void method_getArgumentType(Method method, unsigned int index,
					char *buffer, size_t size);

/* Sets the method's function, for every class that has it. Returns the old. */
OBJC_EXPORT IMP method_setImplementation(Method method, IMP imp);

/* Swaps the functions of two methods in one step. */
OBJC_EXPORT void method_exchangeImplementations(Method a, Method b);

/* Whether two selectors are the same, as == would tell. */
OBJC_EXPORT BOOL sel_isEqual(SEL a, SEL b);

/* Empties the method caches of @cls and its descendants; with Nil, of all. */
OBJC_EXPORT void _objc_flush_caches(Class cls);

/* Properties */

/* The property called @name, in @cls or its nearest ancestor that has one. */
OBJC_EXPORT objc_property_t class_getProperty(Class cls, const char *name);

/* Those of @cls and its categories. A metaclass has the class properties. */
OBJC_EXPORT objc_property_t *class_copyPropertyList(Class cls,
						    unsigned int *count);

/* Adds a property. Fails if class_getProperty() finds one of that name. */
OBJC_EXPORT BOOL class_addProperty(Class cls, const char *name,
				   const objc_property_attribute_t *attributes,
				   unsigned int count);

/* Sets the attributes of what class_getProperty() finds, or adds a property. */
OBJC_EXPORT void
class_replaceProperty(Class cls, const char *name,
		      const objc_property_attribute_t *attributes,
		      unsigned int count);

/* A property's name, and its attributes as one string such as "Ti,N,V_x". */
OBJC_EXPORT const char *property_getName(objc_property_t property);
OBJC_EXPORT const char *property_getAttributes(objc_property_t property);

/* The attributes one by one. Their strings are freed with the list. */
OBJC_EXPORT objc_property_attribute_t *
property_copyAttributeList(objc_property_t property, unsigned int *count);

/* One attribute's value, which may be empty, or NULL if it is absent. */
OBJC_EXPORT char *property_copyAttributeValue(objc_property_t property,
					      const char *name);

/* Protocols */

/* The registered protocol called @name. */
OBJC_EXPORT Protocol *objc_getProtocol(const char *name);

/* All registered protocols. */
OBJC_EXPORT Protocol *__unsafe_unretained *
objc_copyProtocolList(unsigned int *count);

/* Whether @cls itself adopts @protocol, or one that inherits from it. */
OBJC_EXPORT BOOL class_conformsToProtocol(Class cls, Protocol *protocol);

/* The protocols that @cls and its categories name. */
OBJC_EXPORT Protocol *__unsafe_unretained *
class_copyProtocolList(Class cls, unsigned int *count);

/* Makes @cls adopt @protocol. Fails if it conforms already. */
OBJC_EXPORT BOOL class_addProtocol(Class cls, Protocol *protocol);

/* The name of @protocol, or "nil". */
OBJC_EXPORT const char *protocol_getName(Protocol *protocol);

/* Whether @protocol is @other or inherits from it. */
OBJC_EXPORT BOOL protocol_conformsToProtocol(Protocol *protocol,
					     Protocol *other);

/* Whether the two are one protocol. */
OBJC_EXPORT BOOL protocol_isEqual(Protocol *a, Protocol *b);

/* A method of @protocol or of one it inherits from; all NULL if it has none. */
OBJC_EXPORT struct objc_method_description
protocol_getMethodDescription(Protocol *protocol, SEL sel, BOOL required,
			      BOOL instance);

/* The methods of one kind that @protocol itself declares. */
OBJC_EXPORT struct objc_method_description *
protocol_copyMethodDescriptionList(Protocol *protocol, BOOL required,
				   BOOL instance, unsigned int *count);

/* A compiled method's encoding with its class names and block signatures. */
OBJC_EXPORT const char *_protocol_getMethodTypeEncoding(Protocol *protocol,
							SEL sel, BOOL required,
							BOOL instance);

/*
 * A property of @protocol or of one it inherits from. The compiler records
 * every property as required, so none is found among the optional ones.
 */
OBJC_EXPORT objc_property_t protocol_getProperty(Protocol *protocol,
						 const char *name,
						 BOOL required, BOOL instance);

/* The instance properties that @protocol itself declares. */
OBJC_EXPORT objc_property_t *protocol_copyPropertyList(Protocol *protocol,
						       unsigned int *count);

/* The properties of one kind that @protocol itself declares. */
OBJC_EXPORT objc_property_t *protocol_copyPropertyList2(Protocol *protocol,
							unsigned int *count,
							BOOL required,
							BOOL instance);

/* The protocols that @protocol names as its parents. */
OBJC_EXPORT Protocol *__unsafe_unretained *
protocol_copyProtocolList(Protocol *protocol, unsigned int *count);

/* Making protocols */

/* A new, empty protocol, or nil if a registered one has the name. */
OBJC_EXPORT Protocol *objc_allocateProtocol(const char *name);

/* Ends the construction of @protocol, and lets objc_getProtocol() find it. */
OBJC_EXPORT void objc_registerProtocol(Protocol *protocol);

/* Adds a method to a protocol that is not yet registered. */
OBJC_EXPORT void protocol_addMethodDescription(Protocol *protocol, SEL sel,
					       const char *types, BOOL required,
					       BOOL instance);

/* Adds a registered @parent to a protocol that is not yet registered. */
OBJC_EXPORT void protocol_addProtocol(Protocol *protocol, Protocol *parent);

/* Adds a required property to a protocol that is not yet registered. */
OBJC_EXPORT void
protocol_addProperty(Protocol *protocol, const char *name,
		     const objc_property_attribute_t *attributes,
		     unsigned int count, BOOL required, BOOL instance);

/* Images: the executable and the shared libraries linked with the runtime */

/* The paths of all images. Free only the list. */
OBJC_EXPORT const char **objc_copyImageNames(unsigned int *count);

/* The path of the image that defines @cls; NULL if it was made at run time. */
OBJC_EXPORT const char *class_getImageName(Class cls);

/* The names of the classes in the image with that path. Free only the list. */
OBJC_EXPORT const char **objc_copyClassNamesForImage(const char *path,
						     unsigned int *count);

/*
 * Hooks. A setter stores the hook it replaces in *@previous before the new one
 * can run. The new hook passes on to it whatever it does not answer itself.
 */

/* Answers class_getImageName(): stores a path and returns YES, or NO. */
typedef BOOL (*objc_hook_getImageName)(Class cls, const char **path);
OBJC_EXPORT void objc_setHook_getImageName(objc_hook_getImageName hook,
					   objc_hook_getImageName *previous);

/* Asked for a name that no class has: stores a class and returns YES, or NO. */
typedef BOOL (*objc_hook_getClass)(const char *name, Class *cls);
OBJC_EXPORT void objc_setHook_getClass(objc_hook_getClass hook,
				       objc_hook_getClass *previous);

/* @header points to an ELF header: the type keeps Apple's name. */
struct mach_header;
typedef void (*objc_func_loadImage)(const struct mach_header *header);

/* Calls @func for each image now, and for later ones before their +loads. */
OBJC_EXPORT void objc_addLoadImageFunc(objc_func_loadImage func);

/* Sets the functions that are called in place of a method that is missing. */
OBJC_EXPORT void objc_setForwardHandler(void *handler, void *stret_handler);

/* Called by for...in when its collection changes. Aborts without a handler. */
OBJC_EXPORT void objc_enumerationMutation(id collection);

/* Sets the function that objc_enumerationMutation() calls. */
OBJC_EXPORT void objc_setEnumerationMutationHandler(void (*handler)(id));

/* Blocks as methods */

/* An IMP that calls a copy of @block with the receiver and the arguments. */
OBJC_EXPORT IMP imp_implementationWithBlock(id block);

/* The block behind such an IMP, or nil for any other. */
OBJC_EXPORT id imp_getBlock(IMP imp);

/* Frees such an IMP and releases its block. Returns NO for any other. */
OBJC_EXPORT BOOL imp_removeBlock(IMP imp);

/* Weak references */

/* The object at a weak @location, retained and autoreleased, or nil. */
OBJC_EXPORT id objc_loadWeak(id *location);

/* Makes @location, which holds nil or a weak reference, refer to @obj. */
OBJC_EXPORT id objc_storeWeak(id *location, id obj);

/* Associated objects */

typedef uintptr_t objc_AssociationPolicy;
enum {
	OBJC_ASSOCIATION_ASSIGN = 0,
	OBJC_ASSOCIATION_RETAIN_NONATOMIC = 1,
	OBJC_ASSOCIATION_COPY_NONATOMIC = 3,
	OBJC_ASSOCIATION_RETAIN = 0x301,
	OBJC_ASSOCIATION_COPY = 0x303
};

/* Attaches @value to @obj under the address @key; nil removes it. */
OBJC_EXPORT void objc_setAssociatedObject(id obj, const void *key, id value,
					  objc_AssociationPolicy policy);

/* The value attached to @obj under @key. */
OBJC_EXPORT id objc_getAssociatedObject(id obj, const void *key);

/* Removes every value attached to @obj, whoever attached it. */
OBJC_EXPORT void objc_removeAssociatedObjects(id obj);

/* The characters of type encodings */

#define _C_ID '@'
#define _C_CLASS '#'
#define _C_SEL ':'
#define _C_CHR 'c'
#define _C_UCHR 'C'
#define _C_SHT 's'
#define _C_USHT 'S'
#define _C_INT 'i'
#define _C_UINT 'I'
#define _C_LNG 'l'
#define _C_ULNG 'L'
#define _C_LNG_LNG 'q'
#define _C_ULNG_LNG 'Q'
#define _C_INT128 't'
#define _C_UINT128 'T'
#define _C_FLT 'f'
#define _C_DBL 'd'
#define _C_LNG_DBL 'D'
#define _C_BFLD 'b'
#define _C_BOOL 'B'
#define _C_VOID 'v'
#define _C_UNDEF '?'
#define _C_PTR '^'
#define _C_CHARPTR '*'
#define _C_ATOM '%'
#define _C_ARY_B '['
#define _C_ARY_E ']'
#define _C_UNION_B '('
#define _C_UNION_E ')'
#define _C_STRUCT_B '{'
#define _C_STRUCT_E '}'
#define _C_VECTOR '!'

/* Each of these qualifies the type that follows it. */
#define _C_COMPLEX 'j'
#define _C_ATOMIC 'A'
#define _C_CONST 'r'
#define _C_IN 'n'
#define _C_INOUT 'N'
#define _C_OUT 'o'
#define _C_BYCOPY 'O'
#define _C_BYREF 'R'
#define _C_ONEWAY 'V'
#define _C_GNUREGISTER '+'

#ifdef __clang__
#pragma clang diagnostic pop
#endif

#endif /* _OBJC_RUNTIME_H_ */
