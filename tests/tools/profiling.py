#!/usr/bin/python3 -BS
# SPDX-License-Identifier: MIT
"""kobjc profile, and the tracepoints as ftrace shows them."""

import json
import os
import re
import signal
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

from harness import (
    KOBJC,
    ODD_NAMES,
    PROGRAMS,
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

LAUNCHER = PROGRAMS / "launcher"
INSTANCES = Path("/sys/kernel/tracing/instances")
TIMELINE = Path("/dev/shm/kobjc-timeline.json")
NS_PER_MS = 1_000_000
NAMES = [*ODD_NAMES, *random_names(30)]


@cache
def launch() -> Any:
    """One report for many cases, with its timeline."""
    report = kobjc_json("profile", "--trace", TIMELINE, LAUNCHER, *NAMES)
    report["timeline"] = json.loads(TIMELINE.read_text())["traceEvents"]
    TIMELINE.unlink()
    return report


def paused_launch() -> tuple[subprocess.Popen[str], int]:
    profiler = subprocess.Popen(
        [KOBJC, "profile", LAUNCHER],
        env={"LAUNCHER": "pause"},
        stdout=subprocess.PIPE,
        encoding="utf-8",
    )
    assert profiler.stdout
    return profiler, int(profiler.stdout.readline().removeprefix("launched"))


def test_calls_are_named_and_timed() -> None:
    calls = by("name", launch()["calls"])
    for name, milliseconds, before_main in (
        ("+[Outer load]", 10, True),
        ("+[Inner initialize]", 30, True),
        ("+[Extended(Extra) load]", 20, True),
        ("+[Visitor load]", 0, False),
        ("+[Late initialize]", 5, False),
    ):
        assert calls[name]["own_ns"] >= milliseconds * NS_PER_MS, calls[name]
        expect((calls[name]["before_main"], calls[name]["finished"]), (before_main, True))
    expect(calls["+[Outer load]"]["thread"], launch()["pid"])
    assert calls["+[Late initialize]"]["thread"] != launch()["pid"]


def test_own_times_add_up() -> None:
    calls = launch()["calls"]
    for call in calls:
        start, end = call["start_ns"], call["start_ns"] + call["total_ns"]
        within = [c for c in calls if start <= c["start_ns"] < end]
        expect(sum(c["own_ns"] for c in within), call["total_ns"])
    outer = by("name", calls)["+[Outer load]"]
    assert outer["total_ns"] - outer["own_ns"] >= 30 * NS_PER_MS
    assert launch()["main_ns"] >= sum(c["own_ns"] for c in calls if c["before_main"])


def test_slowest_first() -> None:
    times = [call["own_ns"] for call in launch()["calls"]]
    expect(times, sorted(times, reverse=True))


def test_what_forced_each_class() -> None:
    realized = by("class", launch()["realized"])
    for name, wanted in {
        "Outer": ["nonlazy", None, None, True],
        "Parent": ["subclass", "Outer", None, True],
        "Extended": ["category", "Extra", None, True],
        "Inner": ["message", "self", "+[Outer load]", True],
        "Named": ["name", None, None, True],
        "Late": ["message", "self", None, False],
    }.items():
        keys = "cause", "detail", "during", "before_main"
        expect([realized[name][key] for key in keys], wanted)


def test_timeline() -> None:
    events = launch()["timeline"]
    slices = by("name", [event for event in events if event["ph"] == "X"])
    expect(len(slices), len(launch()["calls"]))
    for call in launch()["calls"]:
        event = slices[call["name"]]
        expect(
            (event["pid"], event["tid"], round(event["ts"] * 1e3), round(event["dur"] * 1e3)),
            (launch()["pid"], call["thread"], call["start_ns"], call["total_ns"]),
        )
    instants = {event["name"] for event in events if event["ph"] == "i"}
    expect(instants, {"main", "map", "unmap", "attach", "realize"})


def test_odd_names_stay_text() -> None:
    classes = {call["class"] for call in launch()["calls"]}
    expect(set(ODD_NAMES.values()) - classes, set())
    expect(set(NAMES) - set(map(unescape, classes)), set())


def test_text_report() -> None:
    text = kobjc("profile", "--", LAUNCHER, *NAMES).stdout
    expect_plain(text)
    expect_match(text, rf"^launched (\d+)\nProcess \1, {LAUNCHER}\nmain\(\) began after [\d.]+ ms")
    [in_calls] = re.findall(r"of which \+load and \+initialize took ([\d.]+) ms", text)
    own_times = re.findall(r"([\d.]+) +[\d.]+  before main", text)
    assert abs(float(in_calls) - sum(map(float, own_times))) < 0.01, text
    expect_match(text, r"^( +[\d.]+){2}  before main +\d+  \+\[Extended\(Extra\) load\]$")
    expect_match(text, r"^Inner +the message self, in \+\[Outer load\]$")
    assert not re.search("(?m)^Late ", text), text


def test_a_call_that_never_returns() -> None:
    report = kobjc_json("profile", LAUNCHER, env={"LAUNCHER": "exit"}, status=7)
    outer = by("name", report["calls"])["+[Outer load]"]
    expect((report["status"], report["main_ns"], outer["finished"]), (7, None, False))
    assert outer["total_ns"] >= 40 * NS_PER_MS


def test_the_first_runtime_behind_a_wrapper() -> None:
    script = '"$0" First && exec "$0" Second'
    result = kobjc("profile", "--json", "sh", "-c", script, LAUNCHER)
    report = json.loads(result.stdout)
    classes = by("class", report["calls"])
    expect(("First" in classes, "Second" in classes), (True, False))
    expect(report["pid"], int(result.stderr.split()[1]))
    expect(report["program"], str(LAUNCHER))
    assert report["other_events"] > 0 and report["main_ns"] >= 60 * NS_PER_MS


def test_a_program_that_forks_and_execs() -> None:
    report = kobjc_json("profile", LAUNCHER, env={"LAUNCHER": "fork"}, status=1)
    classes = [call["class"] for call in report["calls"]]
    expect([classes.count(name) for name in ("Outer", "InParent", "InChild")], [1, 1, 0])
    assert report["other_events"] > 0


def test_a_program_that_crashes() -> None:
    status = 128 + signal.SIGKILL
    text = kobjc("profile", LAUNCHER, env={"LAUNCHER": "die"}, status=status).stdout
    expect_match(text, r"^main\(\) was not seen to begin")
    expect_match(text, r"\+\[Outer load\] \(did not return\)$")


def test_a_command_without_a_runtime() -> None:
    result = kobjc("profile", "-o", "/dev/stderr", "echo", "--json")
    expect(result.stdout, "--json\n")
    expect(result.stderr, "No process of the command used kobjc.\n")


def test_lost_events_are_reported() -> None:
    report = kobjc_json("profile", "--buffer-size", 4, LAUNCHER, env={"LAUNCHER": "flood"})
    assert report["lost_events"] > 0
    assert by("name", report["calls"])["+[Outer load]"]["finished"]
    expect(launch()["lost_events"], 0)


def test_failures_name_their_cause() -> None:
    for words, status, cause in (
        (["/absent"], 127, "cannot run '/absent': No such file"),
        (["/dev/null"], 126, "cannot run '/dev/null': Permission denied"),
        (["--trace", "/absent/file", "echo"], 125, "cannot write /absent/file"),
        (["-o", "/dev/full", "true"], 125, "cannot write /dev/full"),
    ):
        result = kobjc("profile", *words, status=status)
        expect(result.stdout, "")
        expect_match(result.stderr, f"^kobjc: {cause}")
    expect_match(kobjc("profile", "true", status=125, **as_nobody()).stderr, "needs root")
    expect(list(INSTANCES.iterdir()), [])


def test_a_signal_ends_the_command_and_not_the_report() -> None:
    profiler, _ = paused_launch()
    # Another launch is neither disturbed by it, nor seen.
    expect(kobjc_json("profile", LAUNCHER, "Beside")["other_events"], 0)
    profiler.terminate()
    text, _ = profiler.communicate()
    expect(profiler.returncode, 128 + signal.SIGTERM)
    expect(("+[Outer load]" in text, "Beside" in text), (True, False))


def test_a_killed_profiler_leaves_no_trace_buffer() -> None:
    profiler, launched = paused_launch()
    expect(len(list(INSTANCES.iterdir())), 1)
    profiler.kill()
    os.kill(launched, signal.SIGKILL)
    profiler.communicate()
    await_condition(lambda: not list(INSTANCES.iterdir()))


def test_ftrace_shows_every_tracepoint() -> None:
    instance = INSTANCES / "kobjc-test"
    instance.mkdir()
    try:
        (instance / "events/kobjc/enable").write_text("1")
        subprocess.check_output([LAUNCHER, b"a\n\x1b\\\xff", "L" * 1000])
        text = (instance / "trace").read_text("ascii")
    finally:
        instance.rmdir()

    expect_plain(text)
    for line in (
        r"image_map: image=0x\w+ path=.*/libvisitor.so",
        r"image_unmap: image=0x\w+ path=.*/libvisitor.so",
        r"realize: cls=0x\w+ cause=subclass name=Parent detail=Outer",
        r"attach: cls=0x\w+ meta=1 name=Extended category_name=Extra",
        r"load_begin: (cls=0x\w+ category=0x\w+) name=Extended category_name=Extra\n"
        r".* kobjc_load_end: \1",
        r"initialize_begin: cls=0x\w+ name=a\\x0a\\x1b\\x5c\\xff",
        r"initialize_end: cls=0x\w+ name=L{255}",
        r"miss: cls=0x\w+ meta=1 name=Late selector=self action=found filled=\d+",
        r"flush: cls=0x\w+ meta=\d name=Late selector= classes=\d+",
    ):
        expect_match(text, f" kobjc_{line}$")


run_cases(globals())
