# SPDX-License-Identifier: MIT
"""Sending messages in the program, for po.

gdb has a syntax for that, but version 13 crashes as it evaluates it.
"""

import re
from collections.abc import Iterator

import gdb

from . import ivars, runtime

STRING = r'"(?:\\.|[^"\\])*"'
TOKEN = re.compile(rf"""\s+|{STRING}|'(?:\\.|[^'\\])*'|\w+|.""", re.DOTALL)
IDENTIFIER = re.compile(r"[A-Za-z_]\w*")
ARGUMENT_REGISTERS = {
    "i386:x86-64": ("rdi", "rsi", "rdx"),
    "aarch64": ("x0", "x1"),
}
STRING_CLASSES = ("NSString", "OFString")
ZOMBIE_PREFIX = "_Zombie_"


def call(function: str | int, *arguments: str | int) -> int:
    """Calls a function of words, which needs no debug information."""
    parameters = ", ".join(["void *"] * len(arguments))
    words = ", ".join(f"(void *){argument}" for argument in arguments)
    return int(gdb.parse_and_eval(f"((void *(*)({parameters})){function})({words})"))


def selector(name: str) -> int:
    return call("sel_registerName", f'"{name}"')


def can_run_code() -> bool:
    # typeshed describes gdb 12, and not all of that.
    connection = gdb.selected_inferior().connection  # type: ignore[attr-defined]
    return connection is not None and connection.type != "core"


def argument_registers() -> list[gdb.Value]:
    frame = gdb.newest_frame()
    cpu = frame.architecture().name()
    if cpu not in ARGUMENT_REGISTERS:
        raise gdb.GdbError(f"The argument registers of {cpu} are not known.")
    return [frame.read_register(name) for name in ARGUMENT_REGISTERS[cpu]]


def address_of(value: gdb.Value) -> int:
    is_struct = value.type.strip_typedefs().code == gdb.TYPE_CODE_STRUCT
    return int(value.address if is_struct and value.address is not None else value)


def class_of(address: int) -> int:
    cls = runtime.required().class_of(address)
    if cls is None:
        raise gdb.GdbError(f"There is no object at {address:#x}.")
    return cls


def is_zombie(address: int) -> bool:
    return runtime.required().class_name(class_of(address)).startswith(ZOMBIE_PREFIX)


def send_if_understood(receiver: int, name: str) -> int:
    """For a method that returns a pointer. Without one, or for nil, returns zero."""
    if not receiver:
        return 0
    cls, sel = class_of(receiver), selector(name)
    # Only the low byte is a BOOL.
    if not call("class_respondsToSelector", cls, sel) & 0xFF:
        return 0
    return call(call("class_getMethodImplementation", cls, sel), receiver, sel)


def encoded_type(copier: str, *arguments: int) -> gdb.Type:
    copy = call(copier, *arguments)
    encoding = runtime.name_at(copy)
    call("free", copy)
    is_void = encoding.lstrip(ivars.QUALIFIERS).startswith("v")
    kind = gdb.lookup_type("void") if is_void else ivars.decode(encoding)
    if kind is None:
        raise gdb.GdbError(f"The type {encoding} needs debug information.")
    return kind


def spelling(kind: gdb.Type) -> str:
    if kind.code == gdb.TYPE_CODE_STRUCT:
        return f"struct {kind.tag}"
    return "void *" if kind.code in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_ARRAY) else str(kind)


def send(receiver: int, name: str, arguments: list[gdb.Value]) -> gdb.Value:
    if not receiver:
        return gdb.Value(0).cast(ivars.object_type())
    described = runtime.required().describe(receiver)
    if is_zombie(receiver):
        raise gdb.GdbError(f"{described} has been freed.")
    cls, sel = class_of(receiver), selector(name)
    # This one initializes the class, and lets it resolve the method.
    imp = call("class_getMethodImplementation", cls, sel)
    method = call("class_getInstanceMethod", cls, sel)
    if not method:
        raise gdb.GdbError(f"{described} has no method {name}.")

    result = encoded_type("method_copyReturnType", method)
    parameters, words = ["void *", "void *"], [str(receiver), str(sel)]
    for index, argument in enumerate(arguments, 2):
        kind = spelling(encoded_type("method_copyArgumentType", method, index))
        gdb.set_convenience_variable(f"_kobjc_argument{index}", argument)
        parameters.append(kind)
        words.append(f"$_kobjc_argument{index}")
    function = f"(({spelling(result)} (*)({', '.join(parameters)})){imp})"
    return gdb.parse_and_eval(f"{function}({', '.join(words)})").cast(result)


def make_string(literal: str) -> gdb.Value:
    """It is never released: there may be no pool, and the program may keep it."""
    if not can_run_code():
        raise gdb.GdbError("A string literal needs a running program.")
    for name in STRING_CLASSES:
        if cls := call("objc_lookUpClass", f'"{name}"'):
            text = gdb.parse_and_eval(f"(char *){literal}")
            return send(int(send(cls, "alloc", [])), "initWithUTF8String:", [text])
    raise gdb.GdbError("A string literal needs the class NSString, which the program lacks.")


def groups(text: str) -> Iterator[str]:
    """The tokens, with all that is in brackets as one."""
    depth, group = 0, ""
    for token in TOKEN.findall(text):
        depth += (token in ("(", "[")) - (token in (")", "]"))
        group += token
        if not depth:
            yield group
            group = ""
    if group:
        raise gdb.GdbError(f"The brackets of {text} do not match.")


def parse_message(text: str) -> tuple[str, str, list[str]]:
    """From what is between the brackets: the receiver, the selector, the arguments."""
    parts: list[list[str]] = [[]]
    for token in groups(text):
        if token == ":":
            parts.append([])
        else:
            parts[-1].append(token)
    expressions, keywords = [], []
    # Each keyword ends the part that comes before its colon.
    for part in parts[:-1] or parts:
        match = re.fullmatch(r"(.*[^\w\s]|.*\w\s)\s*(\w+)\s*", "".join(part), re.DOTALL)
        if not match:
            raise gdb.GdbError(f"[{text}] is not a message.")
        expressions.append(match[1].strip())
        keywords.append(match[2])
    if len(parts) == 1:
        return expressions[0], keywords[0], []
    return expressions[0], ":".join([*keywords, ""]), [*expressions[1:], "".join(parts[-1])]


def evaluate(text: str) -> gdb.Value:
    """An expression of gdb's, a message, a string literal or the name of a class."""
    text = text.strip()
    if text.startswith("[") and len(list(groups(text))) == 1:
        if not can_run_code():
            raise gdb.GdbError("A message needs a running program.")
        receiver, name, arguments = parse_message(text[1:-1])
        return send(address_of(evaluate(receiver)), name, list(map(evaluate, arguments)))
    if text.startswith("[") or re.search(r"[(,=]\s*\[", re.sub(STRING, "", text)):
        raise gdb.GdbError("A message can be part of a message, but of no other expression.")
    if re.fullmatch(f"@{STRING}", text):
        return make_string(text[1:])
    if text == "nil":
        return gdb.Value(0).cast(ivars.object_type())
    try:
        return gdb.parse_and_eval(text)
    except gdb.error:
        is_name = IDENTIFIER.fullmatch(text) and runtime.current() and can_run_code()
        cls = call("objc_lookUpClass", f'"{text}"') if is_name else 0
        if not cls:
            raise
        return gdb.Value(cls).cast(ivars.object_type())
