# SPDX-License-Identifier: MIT
"""Keeps a watchpoint on an ivar with the object that it was set on.

gdb takes a bare ivar for a global expression, and reads it from the self of whichever
frame is running. So such a watchpoint is set again, with that object named in it.
"""

import re

import gdb

from .messages import STRING
from .stepping import output_of

COMMANDS = ("watch", "rwatch", "awatch")
# The group is a name that is not part of a string, a number, an option or a member.
NAME = re.compile(rf"{STRING}|^-location|(?:\.|->|\$)\s*\w+|\d\w*|(\w+)")


def is_ivar_of_self(name: str) -> bool:
    try:
        return gdb.lookup_symbol(name)[1]
    except gdb.error:
        # There is no frame.
        return False


def with_object(expression: str, variable: str) -> str:
    return NAME.sub(
        lambda m: f"${variable}->{m[1]}" if m[1] and is_ivar_of_self(m[1]) else m[0], expression
    )


class Pin(gdb.Command):
    """Used by watch, to keep an ivar's watchpoint with its object.
    Usage: kobjc-watch watch|rwatch|awatch"""

    def invoke(self, argument: str, from_tty: bool) -> None:
        watchpoint = gdb.breakpoints()[-1]
        typed = watchpoint.expression or ""
        if watchpoint.thread:
            typed += f" thread {watchpoint.thread}"
        if watchpoint.condition:
            typed += f" if {watchpoint.condition}"
        variable = f"self{watchpoint.number}"
        pinned = with_object(typed, variable)
        if pinned != typed:
            gdb.set_convenience_variable(variable, gdb.selected_frame().read_var("self"))
            watchpoint.delete()
            gdb.execute(f"{argument} {pinned}")


def register() -> None:
    Pin("kobjc-watch", gdb.COMMAND_OBSCURE)
    for command in COMMANDS:
        hook = f"hookpost-{command}"
        if not output_of(f"complete {hook}"):
            gdb.execute(f"define {hook}\nkobjc-watch {command}\nend")
