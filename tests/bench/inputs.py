# SPDX-License-Identifier: MIT
"""inputs.py DIRECTORY: writes the files that Debian's programs are timed on."""

import io
import random
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

ENTRIES = 8000
PROPERTY_LIST_BYTES = 5_000_000
WORDS = "alpha bravo charlie delta echo foxtrot golf hotel india juliet".split()


def members() -> Iterator[tuple[str, bytes]]:
    for i in range(ENTRIES):
        yield f"{WORDS[i % 10]}/{i // 100}/file-{i}.txt", f"entry {i}\n".encode() * 8


def write_zip(path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def write_tar(path: Path) -> None:
    with tarfile.open(path, "w", format=tarfile.USTAR_FORMAT) as archive:
        for name, data in members():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))


def write_property_list(path: Path) -> None:
    chance = random.Random(1)
    with path.open("w") as output:
        output.write("(\n")
        while output.tell() < PROPERTY_LIST_BYTES:
            name = " ".join(chance.choices(WORDS, k=3))
            tags = ", ".join(chance.choices(WORDS, k=4))
            number = chance.randrange(1 << 30)
            output.write(
                f'{{ name = "{name}"; number = {number}; tags = ({tags}); '
                f"data = <{number:08x}>; }},\n"
            )
        output.write("end)\n")


def main() -> None:
    directory = Path(sys.argv[1])
    directory.mkdir(parents=True, exist_ok=True)
    write_zip(directory / "entries.zip")
    write_tar(directory / "entries.tar")
    write_property_list(directory / "large.plist")
    (directory / "tiny.plist").write_text("{ key = value; }\n")


if __name__ == "__main__":
    main()
