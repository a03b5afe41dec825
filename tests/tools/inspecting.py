#!/usr/bin/python3 -BS
# SPDX-License-Identifier: MIT
"""kobjc ps, classes and class, on a process that is stuck in +initialize."""

import html
import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path
from typing import Any

from harness import (
    KOBJC,
    NOBODY,
    ODD_NAMES,
    PROGRAMS,
    Skip,
    as_nobody,
    await_condition,
    by,
    expect,
    expect_match,
    expect_plain,
    kobjc,
    kobjc_json,
    random_names,
    run_cases,
    unescape,
)

SUBJECT = PROGRAMS / "subject"
LONGEST_NAME = b"\x01" * 4096


class Subject:
    """A running subject.m."""

    def __init__(self, *names: bytes, path: Path = SUBJECT, **settings: str) -> None:
        self.process = subprocess.Popen(
            [path, *names], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=settings
        )
        assert self.process.stdout
        forked, ids = sorted(self.process.stdout.readline() for _ in range(2))
        expect(forked, b"forked\n")
        self.ids = json.loads(ids)
        self.pid = self.process.pid

    def __enter__(self) -> "Subject":
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.communicate()

    def counters(self) -> dict[str, int]:
        directory = Path(f"/proc/{self.pid}/fdinfo")
        text = "".join(file.read_text() for file in directory.iterdir())
        found = re.findall(r"kobjc-(\S+):\t(\d+)", text)
        return {name.replace("-", "_"): int(value) for name, value in found}

    def classes(self) -> dict[str, Any]:
        return by("name", kobjc_json("classes", self.pid)["classes"])

    def describe(self, name: str | bytes, *options: str) -> Any:
        [cls] = kobjc_json("class", *options, self.pid, name)["classes"]
        return cls


def methods_of(half: Any) -> dict[str, list[str]]:
    return {m["name"]: [h["name"] for h in m["hides"]] for m in half["methods"]}


def test_ps_gives_the_counters_of_fdinfo() -> None:
    listed = by("pid", kobjc_json("ps")["processes"])
    counters = subject.counters()
    expect(set(listed), {subject.pid, subject.ids["child"]})
    expect(listed[subject.pid], dict[str, object](counters, command="subject"))

    columns = "pid classes realized extended cache_bytes kernel_bytes entries"
    row = " +".join(str(counters[column]) for column in columns.split())
    expect_match(kobjc("ps").stdout, f"^ *{row}  subject$")


def test_counters_agree_with_the_classes() -> None:
    states = [cls["state"] for cls in subject.classes().values()]
    unused = states.count("unrealized") + states.count("missing")
    counters = subject.counters()
    expect(counters["classes"], len(states))
    expect(counters["realized"], len(states) - unused)


def test_each_state() -> None:
    wanted = {
        "Idle": "unrealized",
        "Found": "realized",
        "Stuck": "initializing",
        "StuckChild": "held",
        "Derived": "initialized",
        "Unfinished": "constructing",
        "Orphan": "missing",
    }
    classes = subject.classes()
    expect({name: classes[name]["state"] for name in wanted}, wanted)
    expect(classes["Stuck"]["thread"], subject.ids["initializer"])
    expect(classes["Stuck"]["waiters"], [subject.ids["waiter"]])
    expect(classes["StuckChild"]["held_by"], "Stuck")


def test_a_forked_child_has_its_own_states() -> None:
    stuck = by("name", kobjc_json("classes", subject.ids["child"])["classes"])["Stuck"]
    expect((stuck["state"], stuck["waiters"]), ("stranded", []))


def test_tree() -> None:
    text = kobjc("classes", subject.pid).stdout
    expect_match(text, r"^NSObject +initialized\n  Base +\w+\n    Derived .*\n    Unf")
    expect_match(
        text,
        r"^  Stuck +initializing on thread {initializer}; awaited by thread {waiter}\n"
        r"    StuckChild +held by \+\[Stuck initialize\]$".format(**subject.ids),
    )


def test_methods_and_what_they_hide() -> None:
    base = subject.describe("Base")
    expect([category["name"] for category in base["categories"]], ["Second", "First"])
    expect(
        methods_of(base["class"]),
        {
            "-[Base(Second) name]": ["-[Base(First) name]", "-[Base name]"],
            **{f"-[Base {name}]": [] for name in ("added", "left", "right", "shared")},
        },
    )
    expect(methods_of(base["metaclass"]), {"+[Base(First) load]": [], "+[Base load]": []})


def test_inherited_methods() -> None:
    own = {"-[Derived shared]": ["-[Base shared]"]}
    expect(methods_of(subject.describe("Derived")["class"]), own)

    derived = subject.describe("Derived", "--inherited")
    methods = by("selector", derived["class"]["methods"])
    expect(methods["name"]["name"], "-[Base(Second) name]")
    expect((methods["name"]["inherited"], methods["shared"]["inherited"]), (True, False))
    # A class message falls through to the root's instance methods.
    assert "-[NSObject init]" in str(methods_of(derived["metaclass"]))


def test_a_swizzled_method_names_its_code() -> None:
    text = kobjc("class", subject.pid, "Base").stdout
    expect_match(text, r"^  -\[Base left\] at \w+, runs -\[Base right\]$")
    expect_match(text, r"^  -\[Base added\] at \w+, added at run time, runs added_code$")
    expect_match(text, r"\(Second\) name\] at \w+\n +hides -\[Base\(First\) name\] at \w+$")


def test_code_in_a_deleted_file() -> None:
    copy = Path(shutil.copy(SUBJECT, "/dev/shm"))
    with Subject(path=copy) as deleted:
        copy.unlink()
        text = kobjc("class", deleted.pid, "Base").stdout
    expect_match(text, r"-\[Base left\] at \w+, runs -\[Base right\]$")
    expect_match(text, r"added at run time, runs added_code$")
    expect_match(text, rf"it was \w+, -\[Base left\] in {copy} \(deleted\)$")


def test_image_and_sizes() -> None:
    def records(cls: Any) -> list[bool]:
        return [cls["class"][f"{part}_bytes"] > 0 for part in ("ro", "rw", "rw_ext")]

    idle, found, base = map(subject.describe, ("Idle", "Found", "Base"))
    expect(records(idle), [True, False, False])
    expect(records(found), [True, True, False])
    expect(records(base), [True, True, True])
    expect((base["image"], base["instance_size"]), (str(SUBJECT), 8))
    expect((idle["class"]["methods"], idle["class"]["own_method_count"]), (None, 1))
    expect([category["name"] for category in idle["categories"]], ["Queued"])


def test_cache() -> None:
    entries = by("selector", subject.describe("Derived")["class"]["cache"]["entries"])
    expect(entries["name"]["method"], "-[Base(Second) name]")
    expect(entries["left"]["method"], "-[Base left]")
    expect(entries["flushed"]["holds"], "miss")
    expect(entries["doze"]["holds"], "forward")


def test_caches_counts_the_probes_of_every_entry() -> None:
    document = kobjc_json("caches", subject.pid)
    caches = {(cache["class"], cache["meta"]): cache for cache in document["caches"]}
    expect(("Idle", False) in caches, False)

    everything = []
    for (name, meta), cache in caches.items():
        detail = subject.describe(name)["metaclass" if meta else "class"]["cache"]
        probes = [entry["probes"] for entry in detail["entries"]]
        expect((cache["buckets"], cache["used"]), (detail["buckets"], len(probes)))
        expect((cache["longest_probes"], min(probes)), (max(probes), 1))
        everything += probes

    total = document["total"]
    expect(total["in_first_bucket"], everything.count(1))
    expect(total["mean_probes"], sum(everything) / len(everything))
    expect(total["p99_probes"], sorted(everything)[-(len(everything) // 100) - 1])
    text = kobjc("caches", subject.pid).stdout
    expect_match(text, rf"^ +{total['buckets']} +{total['used']} .* all {len(caches)}$")
    expect_match(text, r"^( +[\d.]+){6}  -Derived$")


def test_inspecting_a_stopped_process_changes_nothing() -> None:
    os.kill(subject.pid, signal.SIGSTOP)
    try:
        os.waitpid(subject.pid, os.WUNTRACED)
        before = subject.counters(), subject.classes()
        for name in "Idle", "Orphan", "Stuck", "Unfinished":
            expect(subject.describe(name, "--inherited")["name"], name)
        expect((subject.counters(), subject.classes()), before)
        expect(before[1]["Idle"]["state"], "unrealized")
        expect_match(Path(f"/proc/{subject.pid}/status").read_text(), "^State:\tT")
    finally:
        os.kill(subject.pid, signal.SIGCONT)


def test_only_who_may_ptrace_inspects() -> None:
    nobody = as_nobody()
    with (
        Subject(USER_ID=str(NOBODY)) as guarded,
        Subject(USER_ID=str(NOBODY), TRACEABLE="") as own,
    ):
        for refused in ("classes", subject.pid), ("class", guarded.pid, "Base"):
            result = kobjc(*refused, status=1, **nobody)
            expect(result.stdout, "")
            expect_match(result.stderr, "only by someone who may ptrace it")
        expect(set(by("pid", kobjc_json("ps", **nobody)["processes"])), {own.pid})
        expect_match(kobjc("class", own.pid, "Base", **nobody).stdout, "^Base : NSObject$")


def test_a_process_whose_main_thread_has_exited() -> None:
    if [int(part) for part in re.findall(r"\d+", os.uname().release)[:2]] < [6, 9]:
        raise Skip("this needs Linux 6.9; stock.sh checks the error")
    nobody = as_nobody()
    with Subject(HEADLESS="", USER_ID=str(NOBODY), TRACEABLE="") as headless:
        status = Path(f"/proc/{headless.pid}/status")
        await_condition(lambda: "zombie" in status.read_text())
        expect(set(by("pid", kobjc_json("ps", **nobody)["processes"])), {headless.pid})
        expect_match(kobjc("class", headless.pid, "Base").stdout, "runs added_code$")


def test_ids_are_those_of_the_pid_namespace() -> None:
    script = """
        coproc exec "$1"
        read -u $COPROC; read -u $COPROC
        echo $COPROC_PID; "$0" ps; "$0" classes $COPROC_PID
        exit"""
    text = subprocess.check_output(
        ["unshare", "--pid", "--fork", "--mount-proc", "bash", "-c", script, KOBJC, SUBJECT],
        encoding="utf-8",
    )
    expect_match(text, r"\A2\n.*\n +2 .* subject$")
    expect_match(text, "initializing on thread 3; awaited by thread 4$")


def test_a_closed_pipe() -> None:
    reader, writer = os.pipe()
    os.close(reader)
    command = [str(KOBJC), "classes", "--json", str(subject.pid)]
    for restored, wanted in (
        (True, (-signal.SIGPIPE, b"")),
        (False, (1, b"kobjc: cannot write standard output: Broken pipe\n")),
    ):
        result = subprocess.run(
            command, stdout=writer, stderr=subprocess.PIPE, restore_signals=restored
        )
        expect((result.returncode, result.stderr), wanted)
    os.close(writer)


def test_a_reply_larger_than_the_first_buffer() -> None:
    names = [f"{number:0200}" for number in range(500)]
    with Subject(*map(str.encode, names)) as large:
        expect(set(large.classes()) - set(subject.classes()), set(names))


def test_failures_name_their_cause() -> None:
    zombie = subprocess.Popen("true")
    os.waitid(os.P_PID, zombie.pid, os.WEXITED | os.WNOWAIT)
    for words, cause in (
        (("classes", 2**31 - 1), "there is no process 2147483647"),
        (("classes", os.getpid()), "has no runtime"),
        (("classes", zombie.pid), "has exited"),
        (("classes", subject.ids["waiter"]), f"is a thread of process {subject.pid}"),
        (("class", subject.pid, "No\x1b"), r"has no class 'No\\x1b'"),
    ):
        result = kobjc(*words, status=1)
        expect(result.stdout, "")
        expect_match(result.stderr, f"^kobjc: .*{cause}")
    zombie.wait()


def test_odd_names_stay_text() -> None:
    names = [*ODD_NAMES, *random_names(100), LONGEST_NAME]
    with Subject(*names) as odd:
        classes = odd.classes()
        text = kobjc("classes", odd.pid).stdout
        expect(set(ODD_NAMES.values()) - set(classes), set())
        expect(set(names) - set(map(unescape, classes)), set())
        expect(text.count("\n"), len(classes))
        expect_plain(text)

        name, printed = next(iter(ODD_NAMES.items()))
        expect(odd.describe(name), odd.describe(printed))
        expect_plain(kobjc("class", odd.pid, name).stdout)
        expect_match(kobjc("ps").stdout, re.escape(printed) + "$")


def test_graphviz_draws_the_tree_and_its_names() -> None:
    with Subject(*ODD_NAMES, *random_names(20), LONGEST_NAME) as odd:
        classes = odd.classes()
        graph = kobjc("classes", "--dot", odd.pid).stdout
    drawn = subprocess.check_output(["dot", "-Tsvg"], input=graph, encoding="utf-8")

    labels, edges = {}, set()
    for kind, title, body in re.findall(
        r'(?s)class="(node|edge)">\n<title>(.*?)</title>(.*?)</g>', drawn
    ):
        lines = re.findall("<text.*?>(.*)</text>", body)
        if kind == "node":
            labels[title] = html.unescape("".join(lines))
        else:
            edges.add(html.unescape(title))

    expect(len(labels), len(classes))
    for name, cls in classes.items():
        wanted = name + cls["state"]
        expect(labels[cls["address"]][: len(wanted)], wanted)
    subclasses = [cls for cls in classes.values() if cls["superclass"]]
    expect(edges, {"{address}->{superclass_address}".format(**c) for c in subclasses})


with Subject() as subject:
    run_cases(globals())
