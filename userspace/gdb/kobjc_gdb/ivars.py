# SPDX-License-Identifier: MIT
"""An object's ivars as gdb values.

The offsets are always the runtime's, since clang's debug information for Apple's
ABI puts every ivar at zero, until kobjc-clang corrects it. The types are those
of the debug information where it has them, and otherwise come from the ivars'
encodings.
"""

import re
from collections.abc import Iterator

import gdb

from .runtime import Ivar, Runtime, number

SCALARS = {
    "c": "char",
    "C": "unsigned char",
    "s": "short",
    "S": "unsigned short",
    "i": "int",
    "I": "unsigned int",
    "l": "long",
    "L": "unsigned long",
    "q": "long long",
    "Q": "unsigned long long",
    "f": "float",
    "d": "double",
    "D": "long double",
    "B": "unsigned char",
}
QUALIFIERS = "rnNoORVA"


# A program without debug information has no types id and SEL. Pointers to these
# two integers, which no C program has, stand in for them.
OBJECT_STAND_IN, SELECTOR_STAND_IN = "int24_t", "uint24_t"


def stand_in(signed: bool) -> gdb.Type:
    architecture = gdb.selected_inferior().architecture()
    return architecture.integer_type(24, signed).pointer()


def object_type() -> gdb.Type:
    return stand_in(signed=True)


def selector_type() -> gdb.Type:
    return stand_in(signed=False)


def struct_named(name: str) -> gdb.Type | None:
    try:
        return gdb.lookup_type(f"struct {name}")
    except gdb.error:
        return None


def decode(encoding: str) -> gdb.Type | None:
    encoding = encoding.lstrip(QUALIFIERS)
    code = encoding[:1]
    if code in SCALARS:
        return gdb.lookup_type(SCALARS[code])
    if code in ("@", "#"):
        return object_type()
    if code == ":":
        return selector_type()
    if code in ("*", "^"):
        return gdb.lookup_type("char" if code == "*" else "void").pointer()
    if array := re.match(r"\[(\d+)(.*)\]", encoding):
        element = decode(array[2])
        return None if element is None else element.array(int(array[1]) - 1)
    if struct := re.match(r"\{(\w+)[=}]", encoding):
        found = struct_named(struct[1])
        return found if found is not None and found.sizeof else None
    return None


def declared_fields(class_name: str) -> dict[str | None, gdb.Field]:
    struct = struct_named(class_name)
    found = {}
    for field in [] if struct is None else struct.strip_typedefs().fields():
        if not field.is_base_class:
            found[field.name] = field
        elif not field.type.tag:
            # kobjc-clang puts each bit-field in a base of its own.
            found.update({inner.name: inner for inner in field.type.fields()})
    return found


def bits(address: int, first: int, width: int, kind: gdb.Type) -> gdb.Value:
    value = number(address + first // 8, (first % 8 + width + 7) // 8)
    value = (value >> first % 8) % (1 << width)
    if int(gdb.Value(-1).cast(kind)) < 0 and value >> (width - 1):
        value -= 1 << width
    return gdb.Value(value).cast(kind)


class Reader:
    """Reads the ivars that one class adds, in their order."""

    def __init__(self, runtime: Runtime, cls: int, address: int) -> None:
        self.address = address
        self.ivars = list(runtime.own_ivars(cls))
        self.instance_size = runtime.instance_size(cls)
        self.fields = declared_fields(runtime.class_name(cls)) if self.ivars else {}
        self.next_bit = 0

    def bit_field(self, ivar: Ivar, field: gdb.Field | None) -> gdb.Value | None:
        # GCC's encoding has the position and the type. Apple's has only the width.
        match = re.fullmatch(r"b(?:(\d+)([A-Za-z]))?([1-9]\d*)", ivar.encoding)
        if not match:
            return None
        if match[1]:
            first = int(match[1])
        elif field is not None:
            first = ivar.offset * 8 + field.bitpos % 8
        else:
            first = max(ivar.offset * 8, self.next_bit)
        self.next_bit = first + int(match[3])
        kind = gdb.lookup_type(SCALARS.get(match[2], "unsigned long"))
        return bits(
            self.address, first, int(match[3]), kind if field is None else field.type
        )

    def bytes_of(self, ivar: Ivar) -> gdb.Type:
        ends = (other.offset for other in self.ivars if other.offset > ivar.offset)
        size = min(ends, default=self.instance_size) - ivar.offset
        return gdb.lookup_type("unsigned char").vector(max(size, 1) - 1)

    def value(self, ivar: Ivar) -> gdb.Value:
        field = self.fields.get(ivar.name)
        value = self.bit_field(ivar, field)
        if value is not None:
            return value
        kind = decode(ivar.encoding) if field is None else field.type
        if kind is None:
            kind = self.bytes_of(ivar)
        return gdb.Value(self.address + ivar.offset).cast(kind.pointer()).dereference()


def of(runtime: Runtime, address: int) -> Iterator[tuple[str, gdb.Value]]:
    """Those of the root class come first."""
    for cls in runtime.ancestry(number(address)):
        reader = Reader(runtime, cls, address)
        for ivar in reader.ivars:
            yield ivar.name, reader.value(ivar)
