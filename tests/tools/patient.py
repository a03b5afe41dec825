# SPDX-License-Identifier: MIT
"""Drives patient.m, which is stripped."""

from collections.abc import Iterator

from harness import BUILD
from talker import Talker

APPLE = BUILD / "tests/tools/O2/patient-stripped"
GNU = BUILD / "tests/tools/gnu/patient-stripped"


class Patient(Talker):
    def __exit__(self, *exception: object) -> None:
        self.process.kill()
        self.process.communicate()


def patients() -> Iterator[Talker]:
    """One for each ABI, in turn."""
    for path in APPLE, GNU:
        print(f"# {path.parent.name}")
        with Patient(path) as patient:
            yield patient
