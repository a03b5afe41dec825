// SPDX-License-Identifier: MIT
/*
 * describe-ivars FILE, which kobjc-clang runs on what it has linked.
 *
 * An ivar's offset is settled at run time, so clang's debug information puts
 * every ivar at zero, and gdb would read and write the isa in its place. This
 * turns clang's classes into declarations, which gdb resolves by name. It then
 * adds a unit that defines each class of this file, with members whose location
 * is an expression that reads the runtime's offset.
 */
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <err.h>
#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "apple/abi/abi.h"
#include "dwarf-file.h"

#define CLASS_SYMBOL "OBJC_CLASS_$_"
#define AT_APPLE_RUNTIME_CLASS 0x3fe6
#define AT_APPLE_OBJC_COMPLETE_TYPE 0x3fec

/* The kinds of entry in the new unit. */
enum { UNIT = 1, CLASS, SUPERCLASS, IVAR, ISA, HOLDER, HELD, BIT_FIELD };

/* clang-format off */
static uint8_t abbreviations[] = {
	UNIT, DW_TAG_compile_unit, DW_CHILDREN_yes,
		DW_AT_name, DW_FORM_string, DW_AT_language, DW_FORM_data1, 0, 0,
	CLASS, DW_TAG_structure_type, DW_CHILDREN_yes,
		DW_AT_name, DW_FORM_string, DW_AT_byte_size, DW_FORM_data4, 0, 0,
	SUPERCLASS, DW_TAG_inheritance, DW_CHILDREN_no,
		DW_AT_type, DW_FORM_ref_addr, 0, 0,
	IVAR, DW_TAG_member, DW_CHILDREN_no,
		DW_AT_name, DW_FORM_string, DW_AT_type, DW_FORM_ref_addr,
		DW_AT_data_member_location, DW_FORM_exprloc, 0, 0,
	ISA, DW_TAG_member, DW_CHILDREN_no,
		DW_AT_name, DW_FORM_string, DW_AT_type, DW_FORM_ref_addr, 0, 0,
	/* gdb cannot compute a bit-field's place, so each is in a nameless base. */
	HOLDER, DW_TAG_structure_type, DW_CHILDREN_yes,
		DW_AT_byte_size, DW_FORM_data1, 0, 0,
	HELD, DW_TAG_inheritance, DW_CHILDREN_no,
		DW_AT_type, DW_FORM_ref4,
		DW_AT_data_member_location, DW_FORM_exprloc, 0, 0,
	BIT_FIELD, DW_TAG_member, DW_CHILDREN_no,
		DW_AT_name, DW_FORM_string, DW_AT_type, DW_FORM_ref_addr,
		DW_AT_data_bit_offset, DW_FORM_data1, DW_AT_bit_size, DW_FORM_data1,
		0, 0,
	0
};
/* clang-format on */

/* From the name of a class that the file defines, to its symbol. */
static struct hsearch_data classes;
static FILE *unit;
static bool has_classes;

static void index_classes(Elf *elf)
{
	Elf_Scn *table = find_section(elf, ".symtab");
	Elf_Data *data = table ? elf_getdata(table, NULL) : NULL;
	size_t count = data ? data->d_size / sizeof(Elf64_Sym) : 0;

	if (!hcreate_r(2 * count + 1, &classes))
		fail("out of memory");
	for (size_t i = 0; i < count; i++) {
		Elf64_Sym *symbol = (Elf64_Sym *)data->d_buf + i;
		char *name = elf_strptr(elf, elf64_getshdr(table)->sh_link,
					symbol->st_name);
		ENTRY *entered;

		if (name && symbol->st_shndx != SHN_UNDEF &&
		    !strncmp(name, CLASS_SYMBOL, strlen(CLASS_SYMBOL)))
			hsearch_r((ENTRY){ name + strlen(CLASS_SYMBOL),
					   symbol },
				  ENTER, &entered, &classes);
	}
}

static const Elf64_Sym *symbol_of(Dwarf_Die *cls)
{
	ENTRY wanted = { .key = (char *)dwarf_diename(cls) }, *found;

	if (!wanted.key || !hsearch_r(wanted, FIND, &found, &classes))
		return NULL;
	return found->data;
}

static void put(uint64_t value, int size)
{
	for (int i = 0; i < size; i++)
		fputc((uint8_t)(value >> 8 * i), unit);
}

static Dwarf_Sword number(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value = 0;

	dwarf_formudata(dwarf_attr(die, name, &attribute), &value);
	return (Dwarf_Sword)value;
}

static Dwarf_Die type_of(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Die type;

	if (!dwarf_formref_die(dwarf_attr(die, DW_AT_type, &attribute), &type))
		fail("a member has no type");
	return type;
}

static void put_name(int kind, Dwarf_Die *die)
{
	fprintf(unit, "%c%s%c", kind, dwarf_diename(die) ?: "", 0);
}

static void put_type(Dwarf_Die *die)
{
	Dwarf_Die type = type_of(die);

	put(dwarf_dieoffset(&type), 4);
}

/* Adds to the object's address the offset of the class's ivar number @index. */
static void put_location(uint64_t cls, uint32_t index)
{
	const uint32_t steps[] = {
		offsetof(struct objc_class, ro),
		offsetof(struct kobjc_class_ro, ivars),
		offsetof(struct kobjc_ivar_list, ivars) +
			index * sizeof(struct objc_ivar),
	};

	put(9 + 3 * 7 + 3, 1);
	put(DW_OP_addr, 1);
	put(cls, 8);
	for (int i = 0; i < 3; i++) {
		put(DW_OP_const4u, 1);
		put(steps[i], 4);
		put(DW_OP_plus, 1);
		put(DW_OP_deref, 1);
	}
	put(DW_OP_deref_size, 1);
	put(sizeof(int32_t), 1);
	put(DW_OP_plus, 1);
}

/* The runtime's offset is that of the byte with its first bit. */
static void put_bit_field(Dwarf_Die *member)
{
	Dwarf_Sword width = number(member, DW_AT_bit_size);
	uint64_t first = number(member, DW_AT_data_bit_offset);
	long holder = ftell(unit);

	/* The older attribute counts from the other end of whole bytes. */
	if (dwarf_hasattr(member, DW_AT_bit_offset))
		first = -number(member, DW_AT_bit_offset) - width;
	first %= 8;
	put(HOLDER, 1);
	put((first + width + 7) / 8, 1);
	put_name(BIT_FIELD, member);
	put_type(member);
	put(first, 1);
	put(width, 1);
	put(0, 1);
	put(HELD, 1);
	put(holder, 4);
}

/* For an ancestor from another file, which may have no debug information. */
static void put_inherited_isa(Dwarf_Die cls)
{
	Dwarf_Die first;

	while (!dwarf_child(&cls, &first) &&
	       dwarf_tag(&first) == DW_TAG_inheritance)
		cls = type_of(&first);
	for (int end = dwarf_child(&cls, &first); !end;
	     end = dwarf_siblingof(&first, &first)) {
		if (dwarf_tag(&first) == DW_TAG_member) {
			put_name(ISA, &first);
			put_type(&first);
			return;
		}
	}
}

/* clang lists the members in the order of the runtime's ivars. */
static void put_class(Dwarf_Die *cls, uint64_t address)
{
	Dwarf_Die child, superclass;
	uint32_t index = 0;

	put_name(CLASS, cls);
	put(number(cls, DW_AT_byte_size), 4);
	for (int end = dwarf_child(cls, &child); !end;
	     end = dwarf_siblingof(&child, &child)) {
		if (dwarf_tag(&child) == DW_TAG_inheritance) {
			put(SUPERCLASS, 1);
			put_type(&child);
			superclass = type_of(&child);
			if (!symbol_of(&superclass))
				put_inherited_isa(superclass);
		} else if (dwarf_tag(&child) == DW_TAG_member) {
			if (dwarf_hasattr(&child, DW_AT_bit_size)) {
				put_bit_field(&child);
			} else {
				put_name(IVAR, &child);
				put_type(&child);
			}
			put_location(address, index++);
		}
	}
	put(0, 1);
}

static void put_classes_of(Dwarf_Die *source)
{
	Dwarf_Attribute language;
	Dwarf_Die die;

	/* gdb 13 does not know Objective-C++, and would look for no ivar of self. */
	if (dwarf_srclang(source) == DW_LANG_ObjC_plus_plus)
		*dwarf_attr(source, DW_AT_language, &language)->valp =
			DW_LANG_ObjC;
	else if (dwarf_srclang(source) != DW_LANG_ObjC)
		return;

	for (int end = dwarf_child(source, &die); !end;
	     end = dwarf_siblingof(&die, &die)) {
		if (!dwarf_hasattr(&die, AT_APPLE_RUNTIME_CLASS))
			continue;
		has_classes = true;
		if (dwarf_hasattr(&die, AT_APPLE_OBJC_COMPLETE_TYPE) &&
		    symbol_of(&die))
			put_class(&die, symbol_of(&die)->st_value);
	}
}

static uint64_t read_uleb128(uint8_t **at, const uint8_t *end)
{
	uint64_t value = 0;

	for (int shift = 0; *at < end; shift += 7) {
		value |= (uint64_t)(**at & 0x7f) << shift % 64;
		if (!(*(*at)++ & 0x80))
			break;
	}
	return value;
}

/* Renames two attributes of each class, so that no entry changes its size. */
static void make_declarations(const Elf_Data *table)
{
	uint8_t *at = table->d_buf, *end = at + table->d_size;

	while (at < end) {
		uint8_t *size = NULL, *runtime = NULL;
		uint64_t name;

		if (!read_uleb128(&at, end))
			continue;
		read_uleb128(&at, end);
		read_uleb128(&at, end);
		do {
			uint8_t *attribute = at;

			name = read_uleb128(&at, end);
			if (read_uleb128(&at, end) == DW_FORM_implicit_const)
				read_uleb128(&at, end);
			if (name == DW_AT_byte_size)
				size = attribute;
			else if (name == AT_APPLE_RUNTIME_CLASS)
				runtime = attribute;
		} while (name);

		if (size && runtime) {
			/* Debuggers ignore this one on a structure. */
			*size = DW_AT_count;
			runtime[0] = DW_AT_declaration | 0x80;
			runtime[1] = 0;
			runtime[2] = DW_FORM_flag;
		}
	}
}

static void describe_ivars(Elf *elf, Dwarf *dwarf)
{
	Elf_Scn *table = find_section(elf, ".debug_abbrev");
	Dwarf_CU *source = NULL;
	uint32_t length;
	Dwarf_Die die;
	char *bytes;
	size_t size;

	unit = open_memstream(&bytes, &size);
	if (!unit || !table)
		fail("no room for a unit");
	index_classes(elf);

	/* The length, the version, the abbreviations and an address's size. */
	put(0, 4);
	put(4, 2);
	put(elf64_getshdr(table)->sh_size, 4);
	put(8, 1);
	fprintf(unit, "%c<ivars>%c%c", UNIT, 0, DW_LANG_ObjC);
	while (!dwarf_get_units(dwarf, source, &source, NULL, NULL, &die, NULL))
		put_classes_of(&die);
	put(0, 1);
	if (fclose(unit))
		fail("out of memory");
	length = size - sizeof(length);
	memcpy(bytes, &length, sizeof(length));

	if (has_classes) {
		make_declarations(elf_getdata(table, NULL));
		append_to_section(table, abbreviations, sizeof(abbreviations));
		append_to_section(find_section(elf, ".debug_info"), bytes,
				  size);
		save_file(elf);
	}
	free(bytes);
}

int main(int argc, char **argv)
{
	Dwarf *dwarf;
	Elf *elf;
	int file;

	if (argc != 2)
		errx(EXIT_FAILURE, "usage: describe-ivars FILE");
	file = open(argv[1], O_RDWR);
	if (file < 0)
		err(EXIT_FAILURE, "%s", argv[1]);
	elf_version(EV_CURRENT);
	elf = elf_begin(file, ELF_C_RDWR, NULL);
	if (!elf || !elf64_getehdr(elf) ||
	    elf64_getehdr(elf)->e_type == ET_REL ||
	    !find_section(elf, ".debug_info"))
		return 0;

	dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
	if (!dwarf)
		fail(dwarf_errmsg(-1));
	describe_ivars(elf, dwarf);
	return 0;
}
