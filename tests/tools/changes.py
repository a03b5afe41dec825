#!/usr/bin/python3 -BS
# SPDX-License-Identifier: MIT
"""kobjc changes, and what kobjc class reads from the process, for both ABIs."""

import subprocess
from typing import Any

from harness import (
    KOBJC,
    ODD_NAMES,
    as_nobody,
    by,
    expect,
    expect_match,
    expect_plain,
    kobjc,
    kobjc_json,
    run_cases,
    stripped,
)
from talker import APPLE, GNU, Talker, counter, talkers

Change = tuple[str, str, str | None, str]


def changes(talker: Talker) -> list[Change]:
    return [
        (c["name"], c["change"], c["old"] and c["old"]["symbol"], c["new"]["symbol"])
        for c in kobjc_json("changes", talker.pid)["changes"]
    ]


def describe(talker: Talker, name: str) -> Any:
    [cls] = kobjc_json("class", talker.pid, name)["classes"]
    return cls


def test_categories_hide_methods_even_of_an_unrealized_class() -> None:
    for talker in talkers():
        entries = counter(talker.pid, "entries")
        greet = "-[Base greet]", "-[Base(Manners) greet]"
        rest = "+[Unused rest]", "+[Unused(Restless) rest]"
        wanted = ("-[Base greet]", "hidden", *greet), ("+[Unused rest]", "hidden", *rest)
        expect(tuple(changes(talker)), wanted)
        expect(describe(talker, "Unused")["state"], "unrealized")
        expect(counter(talker.pid, "entries"), entries)


def test_set_exchanged_and_added() -> None:
    for talker in talkers():
        ping, pong = "-[Base ping]", "-[Base pong]"
        hidden = changes(talker)
        talker.do("exchange", "set", "add", "late")
        wanted = [
            ("-[Base ping]", "set", ping, "forty"),
            ("-[Base pong]", "exchanged", pong, ping),
            ("-[Derived pong]", "added", ping, "forty"),
            ("-[Late Late]", "added", None, "forty"),
        ]
        expect([c for c in changes(talker) if c not in hidden], wanted)


def test_a_stripped_program_has_its_methods_named() -> None:
    for path in APPLE, GNU:
        with Talker(stripped(path)) as talker:
            talker.do("exchange", "add")
            found = {name: (old, new) for name, _, old, new in changes(talker)}
        expect(found["-[Base ping]"], ("-[Base ping]", "-[Base pong]"))
        expect(found["+[Unused rest]"], ("+[Unused rest]", "+[Unused(Restless) rest]"))
        # The code of this one is a C function, whose symbol has gone.
        expect(found["-[Derived pong]"], ("-[Base ping]", None))


def test_a_process_that_has_changed_its_root_has_names() -> None:
    # Without these two, /proc/PID/map_files is closed.
    unprivileged = ["setpriv", "--bounding-set=-sys_admin,-checkpoint_restore"]
    with Talker() as talker:
        expect(talker.do("set", "chroot"), 0)
        for prefix in ["env"], unprivileged:
            command = [*prefix, str(KOBJC), "changes", str(talker.pid)]
            text = subprocess.check_output(command, text=True)
            expect_match(text, rf"^    new  \w+, forty in {talker.path}$")


def test_filters() -> None:
    chosen = {
        "--class B* --selector p*": ["-[Base ping]", "-[Base pong]"],
        "--exclude-class Base --exclude-selector rest": ["-[Derived pong]"],
        "--image talker --selector greet": ["-[Base greet]"],
        "--image lib*": [],
    }
    with Talker() as talker:
        talker.do("exchange", "add")
        for options, wanted in chosen.items():
            found = kobjc_json("changes", *options.split(), talker.pid)["changes"]
            expect([change["name"] for change in found], wanted)


def test_the_copy_after_a_fork_has_the_history() -> None:
    with Talker() as talker:
        child = talker.do("set", "fork")
        talker.do("child")
        before = changes(talker)
        talker.do("late")
        expect(counter(child, "sharers"), 1)
        expect([c for c in changes(talker) if "Late" not in c[0]], before)


def test_text() -> None:
    with Talker() as talker:
        talker.do("exchange", "exchange", "block")
        text = kobjc("changes", talker.pid).stdout
        cls = kobjc("class", talker.pid, "Base").stdout

    def code(name: str) -> str:
        return rf"0x\w+, {name} in {talker.path}"

    pong, block = code(r"-\[Base pong\]"), code(r"a block, \w*block_invoke")
    expect_match(text, rf"^-\[Base pong\]: set\n    old  {pong}\n    new  {block}$")
    expect_match(text, r"^-\[Base ping\]: exchanged\n.*\n    new  the same$")
    expect_match(text, r"^-\[Base greet\]: hidden by category Manners$")
    expect_match(cls, rf"pong\] at \w+, a block, runs \w+\n +set; it was {pong}$")
    expect_match(cls, r"^Ivars, by offset:\n +8  volume +i\n +16  pitch +d$")
    expect_match(cls, r"^  rank +Ti,R, of the class, from category Manners$")
    expect_match(cls, r"^Protocols:\n  Polite, from category Manners\n  Audible$")


def test_ivars_properties_and_protocols() -> None:
    for talker in talkers():
        apple = talker.path != GNU
        base = describe(talker, "Base")
        ivars = [tuple(ivar.values()) for ivar in base["ivars"]]
        sizes = (4, 8) if apple else (None, None)
        expect(ivars, [("volume", "i", 8, sizes[0]), ("pitch", "d", 16, sizes[1])])
        expect(list(by("name", base["protocols"])), ["Polite", "Audible"])
        properties = [tuple(p.values()) for p in base["properties"]]
        wanted = [("volume", "Ti,Vvolume", False, None), ("rank", "Ti,R", True, "Manners")]
        expect(properties, wanted if apple else [])

        talker.do("late")
        late = describe(talker, "Late")
        expect([(i["name"], i["offset"]) for i in late["ivars"]], [("Late", 24)])
        expect(late["protocols"], [{"name": "Polite", "category": None}])


def test_a_class_that_the_process_has_overwritten() -> None:
    with Talker() as talker:
        talker.do("spoil")
        expect(describe(talker, "Unused")["ivars"], None)
        expect_match(kobjc("class", talker.pid, "Unused").stdout, "cannot be read")


def test_names_stay_text() -> None:
    for name, shown in ODD_NAMES.items():
        with Talker(late=name) as talker:
            talker.do("late")
            text = kobjc("changes", talker.pid).stdout
            assert f"-[{shown} {shown}]: added\n" in text, text
            expect_plain(text + kobjc("class", talker.pid, shown).stdout)
            expect(describe(talker, shown)["ivars"][0]["name"], shown)


def test_it_takes_the_right_to_ptrace() -> None:
    with Talker() as talker:
        errors = kobjc("changes", talker.pid, status=1, **as_nobody()).stderr
        expect_match(errors, "only by someone who may ptrace it")


run_cases(globals())
