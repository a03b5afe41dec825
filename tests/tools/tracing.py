#!/usr/bin/python3 -BS
# SPDX-License-Identifier: MIT
"""kobjc trace, on programs of both ABIs."""

import json
import os
import re
import signal
import socket
import subprocess
import tempfile

from harness import (
    KOBJC,
    ODD_NAMES,
    Skip,
    as_nobody,
    by,
    expect,
    expect_match,
    expect_plain,
    kobjc,
    kobjc_json,
    run_cases,
)
from talker import APPLE, GNU, INLINE, Talker, counter, talkers

SENT = ["-[Base ping]", "-[Base pong]", "-[Derived ping]", "-[Other ping]"]
FLOOD = 2000


def parse(text: str) -> list[tuple[int, int, str]]:
    """The process, the thread and the name of each message."""
    rows = [line.split(None, 3) for line in text.splitlines()]
    return [(int(pid), int(thread), name) for _, pid, thread, name in rows]


class Tracer:
    """A kobjc trace that has attached."""

    def __init__(self, pid: int, *options: str | bytes) -> None:
        self.process = subprocess.Popen(
            [KOBJC, "trace", *options, str(pid)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        assert self.process.stderr
        self.errors = ""
        while not self.errors.endswith(f"tracing process {pid}\n"):
            line = self.process.stderr.readline()
            assert line, self.errors
            self.errors += line

    def output(self, end: int = signal.SIGINT) -> str:
        if end:
            self.process.send_signal(end)
        output, errors = self.process.communicate()
        self.errors += errors
        expect(self.process.returncode, 0)
        return output

    def names(self, end: int = signal.SIGINT) -> list[str]:
        return [name for _, _, name in parse(self.output(end))]

    def stop(self) -> None:
        self.process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, self.process.pid, os.WSTOPPED)


def traced(talker: Talker, options: str, *actions: str) -> list[str]:
    tracer = Tracer(talker.pid, *options.split())
    talker.do(*actions)
    return tracer.names()


def expect_full_speed(talker: Talker, answer: int = 104) -> None:
    expect(talker.do("ask", "send"), answer)
    expect(talker.entries_for("ask", "send"), 0)


def test_warm_sends_are_caught_and_then_given_back() -> None:
    for talker in talkers():
        talker.do("send", "send")
        expect_full_speed(talker)
        tracer = Tracer(talker.pid)
        expect(talker.do("send", "make", "send"), 104)
        thread = talker.do("thread")
        wanted = [(talker.pid, talker.pid, n) for n in [*SENT, "+[Derived make]", *SENT]]
        expect(parse(tracer.output()), [*wanted, (talker.pid, thread, "-[Base pong]")])
        expect_full_speed(talker)


def test_sends_whose_method_was_inlined_behind_a_guard() -> None:
    if not INLINE.exists():
        raise Skip("the plugin cannot be built here")
    assert b"_objc_update_guard" in INLINE.read_bytes()
    with Talker(INLINE) as talker:
        talker.do("flood", "flood")
        tracer = Tracer(talker.pid, "--summary", "--json")
        expect(talker.do("flood"), FLOOD)
        expect(json.loads(tracer.output())["message_count"], FLOOD)
        talker.do("flood")
        expect(talker.entries_for("flood"), 0)


def test_sends_that_are_not_chosen_stay_out_of_the_kernel() -> None:
    chosen: dict[str, list[str]] = {
        "--selector pong": ["-[Base pong]"],
        "--class Other": ["-[Other ping]"],
        "--class Base": SENT[:3],
        "--class Derived --selector ping": ["-[Derived ping]"],
        "--class Other --selector pong": [],
        "--class Der* --class Ot?er": SENT[2:],
        "--selector pong --selector echo": ["-[Base pong]"],
        "--exclude-class Base": ["-[Other ping]"],
        "--class Root --exclude-class Der* --exclude-selector *ong": [SENT[0], SENT[3]],
        "--image talk* --selector p*ng": SENT,
        "--image lib*": [],
        r"--selector p\x2ang": [],
    }
    for talker in talkers():
        for options, wanted in chosen.items():
            talker.do("send")
            tracer = Tracer(talker.pid, *options.split())
            expect(talker.entries_for("send", "send"), 2 * len(wanted))
            expect(tracer.names(), 2 * wanted)


def test_questions_are_not_messages() -> None:
    for talker in talkers():
        tracer = Tracer(talker.pid)
        expect(talker.do("ask", "ask"), 3)
        expect(tracer.names(), [])


def test_super_and_forwarded_sends() -> None:
    for talker in talkers():
        talker.do("super", "forward")
        tracer = Tracer(talker.pid)
        expect((talker.do("super"), talker.do("forward", "forward")), (11, 40))
        forwarded = ["-[Base absent] (no method)"] * 2
        expect(tracer.names(), ["-[Derived echo]", "-[Base ping]", *forwarded])


def test_what_the_library_sends_for_arc() -> None:
    with Talker() as talker:
        talker.do("retain")
        expect(traced(talker, "", "retain"), ["-[NSObject retain]", "-[Base retain]"])


def test_a_changed_method_stays_traced() -> None:
    for talker in talkers():
        talker.do("send")
        tracer = Tracer(talker.pid)
        expect(talker.do("exchange", "send"), 105)
        expect(talker.do("set", "add", "send"), 181)
        expect(tracer.names(), 2 * SENT)
        expect_full_speed(talker, 181)


def test_classes_and_selectors_that_come_later() -> None:
    for options in "--class Late", "--selector Late", "--class Base":
        for talker in talkers():
            expect(traced(talker, options, "late"), ["-[Late Late]"] * 2)


def test_a_class_that_is_moved_below_a_chosen_one() -> None:
    with Talker() as talker:
        names = traced(talker, "--class Unused", "send", "move", "send")
        expect(names, SENT[3:])


def test_a_name_that_nothing_has_is_remarked_on() -> None:
    # The kernel has read the methods of Base, and not those of Unused.
    present = "--class=Unused", "--selector=pong", "--selector=rest", "--image=talker"
    absent = "--class=Bass", "--selector=pnig", "--image=stalker"
    for talker in talkers():
        tracer = Tracer(talker.pid, *present, *absent)
        tracer.output()
        remarks = re.findall("has no (.*) so far", tracer.errors)
        expect(remarks, ["class 'Bass'", "method 'pnig'", "image 'stalker'"])
    result = kobjc("trace", "--selector=pnig", "--selector=ping", "--", APPLE, "send")
    expect(result.stderr, "kobjc: no message had the selector 'pnig'\n")


def test_a_death_is_reported_with_the_last_messages() -> None:
    for talker in talkers():
        tracer = Tracer(talker.pid, "--summary", "--json")
        talker.do("flood", "send")
        talker.process.send_signal(signal.SIGSEGV)
        [death] = json.loads(tracer.output(0))["deaths"]
        last = ["-[Base ping]"] * 6 + SENT
        expect((death["pid"], death["signal"]), (talker.pid, "SIGSEGV"))
        expect([message["name"] for message in death["last_messages"]], last)
        text = tracer.errors.split("killed by SIGSEGV, after these messages:\n")[1]
        expect([name for _, _, name in parse(text)], last)


def test_the_last_message_is_the_one_to_a_zombie() -> None:
    for program in APPLE, GNU:
        words = "--", "env", "OBJC_ZOMBIES=YES", program, "haunt"
        errors = kobjc("trace", *words, status=128 + signal.SIGABRT).stderr
        expect_match(errors, r"killed by SIGABRT.*\n(.*\n)*.*  -\[Other ping\]\n\Z")


def test_a_reader_that_does_not_read_holds_nothing_up() -> None:
    actions = ["flood", "spawn"] * 3
    command = [KOBJC, "trace", "--json", "--", GNU, *actions, "pause"]
    pipe = subprocess.PIPE
    with subprocess.Popen(list(map(str, command)), stdout=pipe, stderr=pipe) as tracer:
        assert tracer.stderr
        answers = [int(tracer.stderr.readline()) for _ in range(1 + len(actions))]
        expect(answers[1:], [FLOOD, 0] * 3)
        tracer.terminate()
        expect(tracer.wait(), 128 + signal.SIGTERM)

    with Talker() as talker:
        attached = Tracer(talker.pid)
        talker.do("flood", "flood")
        attached.process.terminate()
        expect(attached.process.wait(), 128 + signal.SIGTERM)
        expect_full_speed(talker)


def test_300_workers_fit_the_guest() -> None:
    report = kobjc_json("trace", "--summary", "--", GNU, "crowd")
    expect(by("name", report["messages"])["-[Base pong]"]["count"], 300)


def test_inside_initialize() -> None:
    for talker in talkers():
        talker.do("tick", "tick")
        expect(talker.entries_for("tick"), 0)
        # The last is the send that has been waiting for the +initialize.
        names = traced(talker, "", "tick", "tick", "return")
        expect(names, ["+[Slow tick]"] * 3)


def test_a_worker_is_traced_apart_from_its_parent() -> None:
    for talker in talkers():
        child = talker.do("send", "fork")
        talker.do("child")
        expect(counter(child, "sharers"), 2)
        tracer = Tracer(child)
        expect(talker.entries_for("send", "child", "send"), 0)
        expect(parse(tracer.output()), [(child, child, n) for n in SENT])


def test_a_child_of_the_target_is_not_traced() -> None:
    for talker in talkers():
        tracer = Tracer(talker.pid)
        child = talker.do("fork")
        expect(talker.do("child", "send"), 104)
        expect(talker.entries_for("child", pid=child), 0)
        expect(parse(tracer.output()), [(talker.pid, talker.pid, n) for n in SENT])


def test_exit_and_exec_end_the_trace() -> None:
    with Talker() as talker:
        tracer = Tracer(talker.pid)
        talker.do("send", "exec")
        expect(tracer.names(0), SENT)
        tracer = Tracer(talker.pid)
        talker.do("send")
    expect(tracer.names(0), SENT)
    expect_match(tracer.errors, "has exited, or called exec$")


def test_a_killed_tracer_gives_the_speed_back() -> None:
    for talker in talkers():
        tracer = Tracer(talker.pid)
        expect(talker.entries_for("send", "send") >= 8, True)
        tracer.process.kill()
        tracer.process.communicate()
        expect_full_speed(talker)


def test_a_stopped_tracer_holds_nothing_up_and_counts_its_losses() -> None:
    with Talker() as talker:
        tracer = Tracer(talker.pid, "--json", "--buffer-size", "1")
        tracer.stop()
        expect(talker.do("flood"), FLOOD)
        tracer.process.send_signal(signal.SIGCONT)
        *kept, loss, end = map(json.loads, tracer.output().splitlines())

    message = {"kind": "message", "thread": talker.pid, "found": True, "meta": False}
    times = [m.pop("time_ns") for m in kept]
    assert 0 < times[0] < times[-1] < 600e9 and times == sorted(times)
    message["pid"] = talker.pid
    names = {"name": "-[Base ping]", "class": "Base", "selector": "ping"}
    assert 0 < len(kept) < FLOOD and all(m == message | names for m in kept)
    expect(loss, {"kind": "loss", "count": FLOOD - len(kept)})
    expect((end["message_count"], end["lost_events"]), (len(kept), loss["count"]))
    expect_match(tracer.errors, f"{loss['count']} of {FLOOD} messages were lost")


def test_count_and_summary() -> None:
    with Talker() as talker:
        tracer = Tracer(talker.pid, "--count", "3")
        talker.do("send")
        expect(tracer.names(0), SENT[:3])
        expect_full_speed(talker)

        tracer = Tracer(talker.pid, "--summary", "--class", "Base")
        talker.do("flood", "send")
        rows = [" ".join(line.split()) for line in tracer.output().splitlines()]
    wanted = ["2001 99.9% -[Base ping]", "1 0.0% -[Base pong]"]
    expect(rows[1:], [*wanted, "1 0.0% -[Derived ping]", "2003 all 3"])


def test_refusals() -> None:
    with Talker() as talker:
        errors = kobjc("trace", talker.pid, status=1, **as_nobody()).stderr
        expect_match(errors, "only by someone who may ptrace it")
        errors = kobjc("trace", "--class", "x" * 4097, talker.pid, status=1).stderr
        expect_match(errors, "at most 4096 bytes")

        first = Tracer(talker.pid)
        expect_match(kobjc("trace", talker.pid, status=1).stderr, "already being")
        talker.do("send")
        expect(first.names(), SENT)


def test_names_stay_text() -> None:
    for name, shown in {**ODD_NAMES, b"\x01" * 4096: r"\x01" * 4096}.items():
        with Talker(late=name) as talker:
            tracer = Tracer(talker.pid, "--class", shown, "--selector", shown)
            talker.do("late")
            output = tracer.output()
        expect(parse(output), [(talker.pid, talker.pid, f"-[{shown} {shown}]")] * 2)
        expect_plain(output + tracer.errors)


def test_a_command_is_traced_from_its_first_message() -> None:
    made = ["+[Base make]", "+[Derived make]", "+[Other make]"]
    for program in APPLE, GNU:
        with tempfile.NamedTemporaryFile("r") as file:
            result = kobjc("trace", "-o", file.name, "--", program, "send")
            pid, answer = map(int, result.stdout.split())
            expect(parse(file.read()), [(pid, pid, n) for n in made + SENT])
            expect((answer, result.stderr), (104, ""))


def test_so_is_each_process_that_it_starts() -> None:
    script = '"$0" fork child && "$1" send; exit 7'
    words = "--summary", "--", "sh", "-c", script, APPLE, GNU
    report = kobjc_json("trace", *words, status=7)
    counts = {name: m["count"] for name, m in by("name", report["messages"]).items()}
    expect((counts["+[Base make]"], counts["-[Base pong]"]), (2, 2))
    expect((report["status"], report["message_count"]), (7, 14))


def test_a_command_outlives_its_count() -> None:
    words = "--json", "--count", "1", "--", APPLE, "flood", "fork", "child"
    result = kobjc("trace", *words)
    first, end = map(json.loads, result.stdout.splitlines())
    expect((first["name"], end["message_count"]), ("+[Base make]", 1))
    expect_match(result.stderr, f"^{FLOOD}\n(.*\n)?104$")


def test_a_command_outlives_its_tracer() -> None:
    script = 'kill -KILL $PPID; exec "$0" send'
    result = kobjc("trace", "--", "sh", "-c", script, APPLE, status=-signal.SIGKILL)
    expect_match(result.stdout, "^104$")


def test_commands_that_give_nothing_to_trace() -> None:
    expect_match(kobjc("trace", "--", "true").stderr, "no process of the command")
    expect_match(kobjc("trace", "--", "/absent", status=127).stderr, "cannot run")


def test_an_announcement_without_the_token_is_ignored() -> None:
    script = "echo $KOBJC_TRACER; read line"
    with subprocess.Popen(
        [KOBJC, "trace", "--", "sh", "-c", script],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as tracer:
        assert tracer.stdout
        name = tracer.stdout.readline().strip()[32:]
        ours, theirs = socket.socketpair()
        with ours, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            sender.connect(b"\0" + name)
            with theirs:
                socket.send_fds(sender, [b"0" * 32], [theirs.fileno()] * 2)
            expect(ours.recv(1), b"")
        expect_match(tracer.communicate(b"\n")[1].decode(), "no process of")
        expect(tracer.returncode, 0)


run_cases(globals())
