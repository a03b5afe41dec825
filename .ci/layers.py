# SPDX-License-Identifier: MIT
"""Fails if an include or a symbol points to a higher layer, or closes a cycle.

Usage: layers.py SOURCE_DIRECTORY OBJECT_DIRECTORY LAYER...

The layers are subdirectories of both, lowest first. Those left out are out of
bounds too. arch/CPU/LAYER is a part of LAYER, and the rest of arch/ lies below
them all.
"""

import graphlib
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# A file, the file that it uses, and what it uses there.
Use = tuple[Path, Path, str]

# clang refers to these from any function that has a cleanup.
IMPLICIT_SYMBOLS = ("__objc_personality_v0", "objc_terminate")


def includes(top: Path, source: Path, library: str) -> Iterator[Use]:
    for name in re.findall(r'^#include "(.*)"', (top / source).read_text(), re.M):
        places = (top / source.parent / name, top / library / name, top / name)
        header = next((place for place in places if place.exists()), places[-1])
        yield source, header.resolve().relative_to(top.resolve()), name


def symbols(top: Path, objects: list[Path]) -> Iterator[Use]:
    def names(option: str) -> Iterator[tuple[Path, str]]:
        command = ["nm", "--extern-only", "--print-file-name", option, *map(str, objects)]
        for line in subprocess.check_output(command, cwd=top, text=True).splitlines():
            yield Path(line.partition(":")[0]), line.split()[-1]

    owners = {name: file for file, name in names("--defined-only")}
    for file, name in names("--undefined-only"):
        if name in owners and name not in IMPLICIT_SYMBOLS:
            yield file, owners[name], name


def layer_of(file: Path, library: str) -> str:
    """The folders of arch/CPU/ and common/ are parts of the library's layers."""
    folders = [folder for folder in file.parent.parts if folder != "common"]
    if file.parts[0] == "common":
        folders.insert(0, library)
    return "/".join(folders[2:] or folders[:1] if folders[0] == "arch" else folders)


def faults(uses: list[Use], layers: list[str], library: str) -> Iterator[str]:
    graph: graphlib.TopologicalSorter[Path] = graphlib.TopologicalSorter()
    for user, used, what in uses:
        height = layers.index(layer_of(user, library))
        if layer_of(used, library) not in layers[: height + 1]:
            yield f"{user} points up, to {what} in {used.parent}/"
        graph.add(user, used)
    try:
        graph.prepare()
    except graphlib.CycleError as cycle:
        yield "a cycle: " + " uses ".join(map(str, reversed(cycle.args[1])))


def main() -> None:
    sources, objects, layers = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]
    library = layers[-1].rpartition("/")[0]
    files = [
        file.relative_to(sources)
        for layer in layers
        for folder in (layer, f"arch/*/{layer}", "common" + layer.removeprefix(library))
        for file in sorted(sources.glob(f"{folder}/*.[chmS]"))
    ]
    # Kbuild replaces the suffix, and the library's rules add one.
    built = [
        file.with_suffix(".o") if sources.name == "kmod" else Path(f"{file}.o")
        for file in files
        if file.suffix != ".h"
    ]
    built = [library / f if f.parts[0] == "common" else f for f in built]
    uses = [use for file in files for use in includes(sources, file, library)]
    # A build has the objects of one CPU.
    uses += symbols(objects, [f for f in built if (objects / f.parent).exists()])
    layers.insert(0, "arch")
    found = [f"{sources}: {fault}" for fault in faults(uses, layers, library)]
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
