#!/usr/bin/python3 -BS
# SPDX-License-Identifier: MIT
"""kobjc heap, on stripped programs of both ABIs and on GNUstep."""

import json
import os
import signal
import subprocess
from pathlib import Path
from typing import Any

from harness import (
    BUILD,
    KOBJC,
    await_condition,
    by,
    expect,
    expect_match,
    kobjc,
    kobjc_json,
    run_cases,
)
from patient import APPLE, GNU, Patient, patients


def counts(report: Any) -> dict[str, int]:
    return {cls["name"]: cls["count"] for cls in report["classes"]}


def test_every_arena_and_large_objects_are_counted_exactly() -> None:
    for patient in patients():
        patient.do("leak", "huge", "leaker", "join")
        patient.do()
        patient.do("flood", "join")
        patient.do()
        report = kobjc_json("heap", patient.pid)
        expect(counts(report), {"Poster": 40000, "Mill": 1, "Receipt": 2000, "Account": 2})
        expect(list(counts(report))[:3], ["Poster", "Mill", "Receipt"])
        expect(report["classes"][0]["bytes"] // 40000, 2008)
        expect(report["total"]["count"], 42003)


def test_other_blocks_are_not_taken_for_objects() -> None:
    for patient in patients():
        patient.do("decoys")
        report = kobjc_json("heap", patient.pid)
        expect(counts(report), {"Account": 2})
        assert report["other"]["bytes"] > 100 * 2000


def test_a_process_that_is_busy_in_malloc() -> None:
    with Patient(APPLE) as patient:
        patient.do("leak", "churn")
        for _ in range(10):
            assert counts(kobjc_json("heap", patient.pid))["Receipt"] in (1000, 1001)


def test_what_grows_is_the_first_line() -> None:
    for patient in patients():
        patient.do("huge", "leak")
        command = [str(KOBJC), "heap", "--seconds", "1000", str(patient.pid)]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as watcher:
            assert watcher.stderr
            expect_match(watcher.stderr.readline(), "watching process")
            patient.do("leak")
            watcher.send_signal(signal.SIGINT)
            lines = watcher.communicate()[0].splitlines()
        expect_match(lines[1], r"^ +\+1000 +\+2\d{4} +2000 +\d+  Receipt$")
        expect_match(lines[2], r"^ +\+1000 .* 2003 .* \(all objects\)$")


def test_at_the_exit_or_the_crash_of_a_command() -> None:
    for program in APPLE, GNU:
        text = kobjc("heap", "--", "sh", "-c", '"$0" leak >&2; exit 3', program, status=3)
        expect_match(text.stdout.splitlines()[1], r"^ +1000 +2\d{4}  Receipt$")
        report = kobjc_json("heap", "--", program, "leak", "throw", status=134)
        expect(counts(report)["Receipt"], 1000)
    expect_match(kobjc("heap", "--", "true", status=125).stderr, "no process of")


def test_a_watched_command_can_be_stopped_and_ended() -> None:
    command = [str(KOBJC), "heap", "--json", "--", str(APPLE)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as watcher:
        assert watcher.stderr and watcher.stdout
        pid = int(watcher.stderr.readline())
        stat = Path(f"/proc/{pid}/stat")
        os.kill(pid, signal.SIGSTOP)
        await_condition(lambda: ") t " in stat.read_text())
        os.kill(pid, signal.SIGCONT)
        await_condition(lambda: ") S " in stat.read_text())
        watcher.terminate()
        expect(counts(json.load(watcher.stdout)), {"Account": 2})
    expect(watcher.returncode, 128 + signal.SIGTERM)


def test_a_corrupt_heap_is_refused() -> None:
    with Patient(GNU) as patient:
        patient.do("corrupt")
        expect_match(kobjc("heap", patient.pid, status=1).stderr, "is corrupt")


def test_gnusteps_own_counts_agree() -> None:
    ours = f"LD_LIBRARY_PATH={BUILD}/lib/kobjc/gnu"
    command = ("heap", "--json", "--", "env", ours, BUILD / "tests/gnu/gcc/hoarder")
    early = counts(json.loads(kobjc(*command, "early").stdout))
    result = kobjc(*command)
    found = counts(json.loads(result.stdout))
    own = {name: int(n) for name, n in map(str.split, result.stderr.splitlines())}
    expect(own["Note"], 1000)
    assert len([n for n in own.values() if n >= 1000]) >= 4, own
    for name in own | found:
        expect((name, found.get(name, 0)), (name, own.get(name, 0) + early.get(name, 0)))


run_cases(globals())
