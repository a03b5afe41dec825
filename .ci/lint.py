# SPDX-License-Identifier: MIT
"""Runs each linter on the files that it understands. lint.mk has the rules."""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

Command = list[str]

COMPILED = (".c", ".m", ".cc", ".mm")
FORMATTED = (*COMPILED, ".h", ".hh")
MODULE = ("Kbuild", "Kconfig", "kmod/", "include/uapi/", "tests/kunit/")
FILES_PER_JOB = 24
PLUGIN = "userspace/inline/"
# The analyzer follows a file's includes only if it has this name.
PLUGIN_UNIT = "UnifiedSource.cc"

# Lowest first. Each library has an order of its own.
MODULE_LAYERS = ("base", "class", "request", "device")
CORE_LAYERS = ["core/base", "core/kernel", "core/dispatch", "core/sidetable"]
FRONT_END_LAYERS = {
    "apple": "abi encoding send protocol object exception reflect gnustep loader",
    "gnu": "abi encoding thread class protocol send exception object loader reflect",
}
LIBRARY_LAYERS = [
    CORE_LAYERS + [f"{library}/{layer}" for layer in layers.split()]
    for library, layers in FRONT_END_LAYERS.items()
]
TOOL_LAYERS = "base preload target inspect sample heap trace profile doctor cli".split()

# checkpatch's advice that holds only inside the kernel.
KERNEL_ONLY_CHECKS = (
    # It recommends the kernel's own macros, types and functions.
    "ARRAY_SIZE",
    "BIT_MACRO",
    "MINMAX",
    "NAKED_SSCANF",
    "PREFER_DEFINED_ATTRIBUTE_MACRO",
    "PREFER_FALLTHROUGH",
    "PREFER_KERNEL_TYPES",
    "SSCANF_TO_KSTRTO",
    "STRCPY",
    "STRNCPY",
    "INLINE",
    # The runtime's API has mixed-case names and typedefs, and "Method method"
    # or a block's type is not the mistake that it takes them for.
    "CAMELCASE",
    "NEW_TYPEDEFS",
    "REPEATED_WORD",
    "FUNCTION_ARGUMENTS",
    # It takes a declaration with an attribute or a typedef for a statement.
    "LINE_SPACING",
    # It reads a message in a header as an array subscript.
    "BRACKET_SPACE",
    # Here macros also stand for attributes, methods and test cases.
    "COMPLEX_MACRO",
    "MACRO_ARG_REUSE",
    "MACRO_ARG_UNUSED",
    "MACRO_WITH_FLOW_CONTROL",
    # Signal handlers and setjmp() need volatile; ENOSYS is a result to test.
    "VOLATILE",
    "ENOSYS",
    # Entry points that only the compiler or assembly calls have no header.
    "AVOID_EXTERNS",
    # Help texts span lines, and exec takes arrays of plain char *.
    "SPLIT_STRING",
    "STATIC_CONST_CHAR_ARRAY",
)

# Tests pass null, leak, call vfork() and kill threads on purpose.
CHECKS_OFF_IN_TESTS = (
    "-clang-analyzer-*",
    "-bugprone-bad-signal-to-kill-thread",
    "-bugprone-unsafe-functions",
)
DEFAULT_FLAGS = ["-D_GNU_SOURCE", "-Iinclude", "-Iinclude/uapi", "-fblocks"]
DEFAULT_FLAGS += ["-Iuserspace/lib", "-Itests/runtime", "-fobjc-runtime=macosx-10.15", "-w"]
DEFAULT_FLAGS += ["-idirafter", "userspace/foundation/gnustep"]
IMPORTS_FOUNDATION = re.compile(r'<Foundation/|"(foundation|jobs).h"')
PARSING_FLAG = re.compile(r"-([DUIm]|std=|f(no-)?(objc|exceptions|constant|ms-))")


@dataclass
class Tree:
    build: Path
    files: list[str]

    def ending_in(self, *suffixes: str) -> list[str]:
        return [file for file in self.files if file.endswith(suffixes)]

    @property
    def kobjc_kernel(self) -> str:
        return str(self.build / "libexec/kobjc/kobjc-kernel")


def is_kernel_code(file: str) -> bool:
    return file.startswith(MODULE) or "/kmod/" in file


def in_batches(command: Command, files: list[str]) -> Iterator[Command]:
    for start in range(0, len(files), FILES_PER_JOB):
        yield command + files[start : start + FILES_PER_JOB]


def clang_format(tree: Tree) -> Iterator[Command]:
    command = ["clang-format-19", "--dry-run", "-Werror", "--ferror-limit=3"]
    return in_batches(command, tree.ending_in(*FORMATTED))


def checkpatch(tree: Tree) -> Iterator[Command]:
    files = tree.ending_in(*FORMATTED, ".S", "Kconfig")
    # It takes the name of one of Apple's fields for a misspelling.
    files = [file for file in files if not file.endswith("/mach_time.h")]
    if not files:
        return
    linux = subprocess.check_output([tree.kobjc_kernel, "source"], text=True)
    command = [f"{linux.strip()}/scripts/checkpatch.pl", "--terse", "--file"]
    yield from in_batches(command, [f for f in files if is_kernel_code(f)])
    yield from in_batches(
        [*command, "--ignore=" + ",".join(KERNEL_ONLY_CHECKS)],
        [f for f in files if not is_kernel_code(f)],
    )


def remove_checkpatch_cache() -> None:
    for cache in Path().glob(".checkpatch-camelcase.*"):
        cache.unlink()


def flags_by_source(tree: Tree) -> dict[str, list[str]]:
    """Learns from a dry run of the build how each file is compiled."""
    recipes = subprocess.run(
        ["make", "-nBk", f"B={tree.build}", "all", "test-all", "bench"],
        env={"PATH": os.environ["PATH"]},
        capture_output=True,
        text=True,
    ).stdout
    flags: dict[str, list[str]] = {}
    for recipe in recipes.replace("\\\n", " ").splitlines():
        words = recipe.replace("'", "").split()
        if "-o" not in words:
            continue
        wanted = [word for word in words if PARSING_FLAG.match(word)]
        for word in words:
            if word.endswith(COMPILED):
                flags.setdefault(os.path.relpath(word), wanted)
    return flags


def foundation_flags(tree: Tree, file: str) -> list[str]:
    prefix = tree.build / "lib/kobjc/foundation"
    headers = [f"-I{prefix}/overlay", f"-I{prefix}/include"]
    arc = [] if file.startswith("userspace/foundation/base/") else ["-fobjc-arc"]
    return [*headers, "-DKOBJC_FOUNDATION", "-fobjc-exceptions", *arc]


def write_database(tree: Tree) -> None:
    """Has every file, and not only those to lint, since editors read it too."""
    flags, entries = flags_by_source(tree), []
    for file in find_files(["."], tree.build):
        if not file.endswith(COMPILED) or is_kernel_code(file):
            continue
        words = ["clang-19"]
        if "/arm64/" in file:
            words.append("--target=aarch64-linux-gnu")
        # These import Debian's Foundation, which is for GCC's ABI.
        is_gnu = file.startswith(("tests/gnu/", "tests/debug/freed.m"))
        if not is_gnu and IMPORTS_FOUNDATION.search(Path(file).read_text()):
            words += foundation_flags(tree, file)
        words += [*DEFAULT_FLAGS, *flags.get(file, []), file]
        entries.append({"directory": os.getcwd(), "file": file, "arguments": words})
        if file == PLUGIN + "plugin.cc":
            unit = str(tree.build / PLUGIN_UNIT)
            entries.append({**entries[-1], "file": unit, "arguments": [*words[:-1], unit]})
    (tree.build / "compile_commands.json").write_text(json.dumps(entries, indent=1))


def write_plugin_unit(tree: Tree) -> str:
    """LLVM's headers take most of the time, so the plugin's files are read as one."""
    unit = tree.build / PLUGIN_UNIT
    sources = sorted(Path(PLUGIN).resolve().glob("*.cc"))
    unit.write_text("".join(f'#include "{file}" // NOLINT\n' for file in sources))
    return str(unit)


def clang_tidy(tree: Tree) -> Iterator[Command]:
    files = [f for f in tree.ending_in(*COMPILED) if not is_kernel_code(f)]
    # Linting has neither AppKit's headers nor Base's private ones.
    missing = re.compile("<Cocoa/|<GSInvocation|<NSNumberMethods")
    files = [f for f in files if not missing.search(Path(f).read_text())]
    if files:
        write_database(tree)
    command = ["clang-tidy-19", "--quiet", "-p", str(tree.build)]
    if any(f.startswith(PLUGIN) and f.endswith(".cc") for f in files):
        yield [*command, "--config-file=.clang-tidy", write_plugin_unit(tree)]
        files = [f for f in files if not (f.startswith(PLUGIN) and f.endswith(".cc"))]
    yield from in_batches(command, [f for f in files if not f.startswith("tests/")])
    command = [*command, "--checks=" + ",".join(CHECKS_OFF_IN_TESTS)]
    yield from in_batches(command, [f for f in files if f.startswith("tests/")])


def is_shell_script(file: str) -> bool:
    with open(file, "rb") as stream:
        first_line = stream.readline(80)
    return file.endswith(".sh") or bool(re.match(rb"#!.*\b(ba)?sh\b", first_line))


def shellcheck(tree: Tree) -> Iterator[Command]:
    command = ["shellcheck", "-x", "--source-path=SCRIPTDIR", "--format=gcc"]
    return in_batches(command, list(filter(is_shell_script, tree.files)))


def mypy(tree: Tree) -> Iterator[Command]:
    files = tree.ending_in(".py")
    # Scripts in different directories may have the same module name.
    for directory in sorted({os.path.dirname(file) for file in files}):
        cache = tree.build / "mypy" / directory
        yield ["mypy", "--strict", f"--cache-dir={cache}"] + [
            file for file in files if os.path.dirname(file) == directory
        ]


def sparse(tree: Tree) -> Iterator[Command]:
    if not any(file.startswith(MODULE) for file in tree.files):
        return
    strict = ["W=1", "KCFLAGS=-Werror", "C=2", "CF=-Wsparse-error"]
    yield [tree.kobjc_kernel, "module", "6.1", *strict]
    yield [tree.kobjc_kernel, "module", "6.12", *strict]
    # Debian's kernels have no KUnit.
    yield [tree.kobjc_kernel, "module", "uml", *strict, "CONFIG_KOBJC_KUNIT_TEST=y"]


def layers(tree: Tree) -> Iterator[Command]:
    check = [sys.executable, "-B", ".ci/layers.py"]
    if any(file.startswith("kmod/") for file in tree.files):
        module = subprocess.check_output([tree.kobjc_kernel, "module", "uml"], text=True)
        objects = Path(module.strip()).parent / "objects/kmod"
        yield [*check, "kmod", str(objects), *MODULE_LAYERS]
    if any(file.startswith("userspace/lib/") for file in tree.files):
        for order in LIBRARY_LAYERS:
            yield [*check, "userspace/lib", f"{tree.build}/obj/userspace/lib", *order]
    if any(file.startswith("userspace/tools/") for file in tree.files):
        objects = tree.build / "obj/userspace/tools"
        yield [*check, "userspace/tools", str(objects), *TOOL_LAYERS]


LINTERS: dict[str, Callable[[Tree], Iterator[Command]]] = {
    "clang-format": clang_format,
    "checkpatch": checkpatch,
    "clang-tidy": clang_tidy,
    "shellcheck": shellcheck,
    "mypy": mypy,
    "sparse": sparse,
    "layers": layers,
}


def find_files(paths: list[str], build: Path) -> Iterator[str]:
    for path in map(Path, paths):
        if not path.exists():
            sys.exit(f"lint: {path} does not exist")
        if path.is_symlink() or path.name in (".git", "build"):
            continue
        if path.is_file():
            yield os.path.relpath(path)
        elif path.resolve() != build.resolve():
            yield from find_files(sorted(map(str, path.iterdir())), build)


def run(command: Command) -> bool:
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    if result.returncode:
        lines = result.stdout.decode(errors="replace").splitlines()
        # The analyzer's steps would bury its findings.
        if command[0].startswith("clang-tidy"):
            lines = [line for line in lines if ": error: " in line] or lines
        print(*lines, sep="\n", flush=True)
    return not result.returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--only", action="append", choices=LINTERS)
    parser.add_argument("--format", action="store_true", help="rewrite files")
    parser.add_argument("paths", nargs="*", default=["."])
    args = parser.parse_args()
    tree = Tree(args.build, list(find_files(args.paths, args.build)))

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        if args.format:
            jobs = in_batches(["clang-format-19", "-i"], tree.ending_in(*FORMATTED))
            return not all(list(pool.map(run, jobs)))

        clean = True
        for name in args.only or LINTERS:
            results = list(pool.map(run, LINTERS[name](tree)))
            if results:
                print(f"{'pass' if all(results) else 'FAIL'}  {name}", flush=True)
            clean &= all(results)
    remove_checkpatch_cache()
    return not clean


if __name__ == "__main__":
    sys.exit(main())
