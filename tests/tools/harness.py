# SPDX-License-Identifier: MIT
"""What the tests of the kobjc command share."""

import json
import os
import random
import re
import subprocess
import sys
import time
import traceback
import unicodedata
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

BUILD = Path(os.environ["KOBJC_BUILD"])
KOBJC = BUILD / "bin/kobjc"
PROGRAMS = BUILD / "tests/tools/O0"
NOBODY = 65534

Result = subprocess.CompletedProcess[str]

# Each name as a process has it, and as it must be printed.
ODD_NAMES = {
    b"\x1b[2Jclear\n": r"\x1b[2Jclear\x0a",
    b'a"]; b -> c; //': 'a"]; b -> c; //',
    b"ends in \\": r"ends in \x5c",
    b"\\N\\x41": r"\x5cN\x5cx41",
    b"<b>&lt;%s%n": "<b>&lt;%s%n",
    "Größe漢".encode(): "Größe漢",
    "flip\u202e\u009b".encode(): r"flip\xe2\x80\xae\xc2\x9b",
    b"\xff\xc3(\xed\xa0\x80\xc3": r"\xff\xc3(\xed\xa0\x80\xc3",
}


def stripped(program: Path) -> Path:
    return program.with_name(f"{program.name}-stripped")


def random_names(count: int) -> list[bytes]:
    generator = random.Random(1)
    return [
        bytes(generator.choices(range(1, 256), k=generator.randint(8, 40)))
        for _ in range(count)
    ]


def unescape(text: str) -> bytes:
    return re.sub(rb"\\x(..)", lambda m: bytes([int(m[1], 16)]), text.encode())


def expect(got: object, wanted: object) -> None:
    assert got == wanted, f"got {got!r}, wanted {wanted!r}"


def expect_match(text: str, pattern: str) -> None:
    assert re.search(pattern, text, re.MULTILINE), f"no {pattern!r} in:\n{text}"


def expect_plain(text: str) -> None:
    controls = {c for c in text if unicodedata.category(c).startswith("C")}
    expect(controls - {"\n"}, set())


def await_condition(condition: Callable[[], object]) -> None:
    """The runner's time limit bounds it."""
    while not condition():
        time.sleep(0.01)


def kobjc(*words: object, status: int = 0, **options: Any) -> Result:
    """Output that is not UTF-8 is an error."""
    command: list[bytes | str]
    command = [w if isinstance(w, bytes) else str(w) for w in (KOBJC, *words)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert result.returncode == status, f"{result!r}: wanted status {status}"
    return result


def kobjc_json(subcommand: str, *words: object, **options: Any) -> Any:
    document = json.loads(kobjc(subcommand, "--json", *words, **options).stdout)
    expect(document["version"], 1)
    return document


def as_nobody() -> dict[str, Any]:
    """Options for kobjc(). The file descriptor gets past a private checkout."""
    program = os.open(KOBJC, os.O_RDONLY)
    return {
        "user": NOBODY,
        "group": NOBODY,
        "executable": f"/proc/self/fd/{program}",
        "pass_fds": [program],
    }


def by(key: str, items: list[Any]) -> dict[Any, Any]:
    return {item[key]: item for item in items}


class Skip(Exception):
    """Ends a case that cannot run here, and says why."""


def run_cases(namespace: Mapping[str, Any]) -> None:
    """Runs each function whose name starts with test_, and prints TAP."""
    names = [name for name in namespace if name.startswith("test_")]
    if not __debug__:
        sys.exit("PYTHONOPTIMIZE has turned the assertions off")
    if not names:
        sys.exit("no function is named test_*")
    failed = False
    print(f"1..{len(names)}")
    for number, name in enumerate(names, 1):
        remark = ""
        try:
            namespace[name]()
        except Skip as reason:
            remark = f" # SKIP {reason}"
        except Exception:
            failed = True
            print(re.sub("(?m)^", "# ", traceback.format_exc().rstrip()))
            print("not ", end="")
        print("ok", number, name.removeprefix("test_") + remark, flush=True)
    sys.exit(failed)
