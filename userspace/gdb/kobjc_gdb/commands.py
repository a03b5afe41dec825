# SPDX-License-Identifier: MIT
"""po, and the functions $ivar(), $objc_self() and $objc_cmd()."""

import contextlib
from collections.abc import Iterator

import gdb

from . import exceptions, ivars, messages, runtime
from .messages import address_of, class_of, send_if_understood

MAX_DESCRIPTION = 1 << 20


def ask_for_description(receiver: int) -> str | None:
    for name in ("debugDescription", "description"):
        if text := send_if_understood(send_if_understood(receiver, name), "UTF8String"):
            return runtime.printable(runtime.string(text, MAX_DESCRIPTION), keep="\n\t")
    return None


def description(address: int) -> str | None:
    if not address:
        return "nil"
    can_ask = not messages.is_zombie(address) and messages.can_run_code()
    text = ask_for_description(address) if can_ask else None
    return text or runtime.required().describe(address)


def is_plain(result: gdb.Value) -> bool:
    return str(result.type) != str(ivars.object_type())


@contextlib.contextmanager
def without_stopping() -> Iterator[None]:
    """No breakpoint, crash or exception may leave the program in the midst of po."""
    can_throw = runtime.current() and messages.can_run_code()
    enabled = [breakpoint for breakpoint in gdb.breakpoints() if breakpoint.enabled]
    try:
        for breakpoint in enabled:
            breakpoint.enabled = False
        with gdb.with_parameter("unwindonsignal", True):
            with exceptions.caught() if can_throw else contextlib.nullcontext():
                yield
    finally:
        for breakpoint in filter(gdb.Breakpoint.is_valid, enabled):
            breakpoint.enabled = True


def print_object(expression: str) -> None:
    value = messages.evaluate(expression)
    if not expression.startswith("[") or not is_plain(value):
        print(description(address_of(value)))
    elif value.type.code != gdb.TYPE_CODE_VOID:
        print(value)


def name_exception(thrown: exceptions.Thrown) -> str | None:
    (address,) = thrown.args
    if address is None:
        return "a C++ exception."
    try:
        with without_stopping():
            return description(address)
    except exceptions.Thrown:
        return runtime.required().describe(address)


class PrintObject(gdb.Command):
    """Print an Objective-C object's description, or the result of a message.
    Usage: po EXPRESSION
           po [RECEIVER SELECTOR:ARGUMENT...]

    This sends -debugDescription or -description. It prints <Class: address> if
    there is no description, or no process to ask for one."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        if not argument:
            raise gdb.GdbError("po needs an object or a message.")
        try:
            try:
                with without_stopping():
                    print_object(argument)
            except exceptions.Thrown as thrown:
                raise gdb.GdbError(f"That threw {name_exception(thrown)}") from None
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from None


class Ivar(gdb.Function):
    """$ivar(OBJECT, "NAME") is that ivar of an Objective-C object."""

    def invoke(self, *arguments: gdb.Value) -> gdb.Value:
        if len(arguments) != 2:
            raise gdb.GdbError("$ivar takes an object and the name of an ivar.")
        abi, address = runtime.required(), address_of(arguments[0])
        cls, name = class_of(address), arguments[1].string()
        # A subclass's hides one of the same name.
        found = {} if abi.is_metaclass(cls) else dict(ivars.of(abi, address))
        if name not in found:
            raise gdb.GdbError(f"{abi.describe(address)} has no ivar named {name}.")
        return found[name]


def message_in_registers() -> list[gdb.Value]:
    words = messages.argument_registers()
    # On x86-64, the address of a returned structure comes before the receiver.
    abi = runtime.required()
    if len(words) > 2 and abi.class_of(int(words[1])):
        del words[0]
    return words


class Receiver(gdb.Function):
    """$objc_self() is the receiver, at the start of a method or of a send."""

    def invoke(self, *arguments: gdb.Value) -> gdb.Value:
        return message_in_registers()[0].cast(ivars.object_type())


class Selector(gdb.Function):
    """$objc_cmd() is the selector, at the start of a method or of a send."""

    def invoke(self, *arguments: gdb.Value) -> gdb.Value:
        return message_in_registers()[1].cast(ivars.selector_type())


def register() -> None:
    # gdb's alias, po, follows the name.
    PrintObject("print-object", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
    Ivar("ivar")
    Receiver("objc_self")
    Selector("objc_cmd")
