# SPDX-License-Identifier: MIT
"""Prints the benchmark's generated sources. The same arguments give the same text.

generate.py classes N   the Nth thousand classes
generate.py root NAME   a header that lists a root class's methods
"""

import random
import sys

CLASSES = 1000
CHAIN = 4
OWN_METHODS = 8
# The mean number of methods from one superclass, category or file.
RUN = 16
# Methods, receivers in a round, and objects that are sent them at launch.
ROOTS = {
    "wide": (500, 100, "object_count"),
    "runs80": (80, 1, "8"),
    "runs320": (320, 1, "8"),
}
WORDS = """add at begin bounds by child color content count data display did
    for frame in index item key layout needs object of path range remove set
    should size string text to update value view will window with""".split()


def classes(part: int) -> list[str]:
    numbers = range(part * CLASSES, (part + 1) * CLASSES)
    lines = ['#include "hierarchy.h"']
    for number in numbers:
        parent = f"C{number - 1}" if number % CHAIN else "Root"
        lines += [f"@interface C{number} : {parent}", "@end"]
        lines.append(f"@implementation C{number}")
        lines += [
            f"- (void)c{number}m{method} {{}}" for method in range(OWN_METHODS)
        ]
        lines.append("@end")
    lines += [f"void make_objects_{part}(id *objects)", "{"]
    lines += [f"\tobjects[{number}] = [C{number} new];" for number in numbers]
    return [*lines, "}"]


def phrases(chance: random.Random, count: int) -> list[str]:
    """Distinct names of two to seven words, as frameworks have."""
    names: dict[str, None] = {}
    while len(names) < count:
        first, *rest = chance.choices(WORDS, k=chance.randint(2, 7))
        names[first + "".join(word.title() for word in rest)] = None
    return list(names)


def macro(name: str, items: list[str]) -> str:
    return " \\\n\t".join([f"#define {name}(X)", *items])


def unrelated(chance: random.Random, kind: str) -> int:
    """How many other selectors are registered after one of the root's."""
    if kind.startswith("runs"):
        return chance.randrange(200) if chance.randrange(RUN) == 0 else 0
    return chance.randrange(64) if kind == "scattered" else 0


def root(kind: str) -> list[str]:
    chance = random.Random(kind)
    count, receivers, used = ROOTS.get(kind, (32, 1, "object_count"))
    if kind == "short":
        names = [f"m{index}" for index in range(count)]
    else:
        names = phrases(chance, count)

    # A runtime numbers selectors in the order in which it meets them.
    mentioned = []
    for index, name in enumerate(names):
        others = unrelated(chance, kind)
        mentioned += [name, *(f"{name}{index}_{n}" for n in range(others))]

    order = list(range(count))
    if kind == "wide":
        chance.shuffle(order)
    sends = [
        f"X({turn * receivers // count}, {names[index]}, {index})"
        for turn, index in enumerate(order)
    ]
    return [
        f"#define METHOD_COUNT {count}",
        f"#define ROUND_RECEIVERS {receivers}",
        f"#define USED_OBJECTS {used}",
        f"#define FIRST_METHOD {names[0]}",
        "@interface Root (Methods)",
        *(f"- (long){name}:(long)sum;" for name in names),
        "@end",
        "@interface Factory : Root",
        *(f"+ (long){name}:(long)sum;" for name in names),
        "@end",
        macro("ROUND", sends),
        macro("SELECTORS", [f"X({name})" for name in mentioned]),
    ]


if __name__ == "__main__":
    what, which = sys.argv[1:]
    print("\n".join(classes(int(which)) if what == "classes" else root(which)))
