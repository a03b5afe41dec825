# SPDX-License-Identifier: MIT
"""The rows for what kobjc-inline does to a send, with a guess and without."""

from collections.abc import Iterator

from measure import Job, Samples
from rows import Row, over_vtable, ratios, row

# A tenth above the most that the probe alone, with no guess, is held to.
NO_GAIN = 1.1 * 1.15

# For each: the figure, and the most vtable calls that kobjc-inline may take.
SENDS = {
    "visible, 1 x 32": ("guesses/own", 0.5),
    "visible and inherited, 1 x 32": ("guesses/inherited", 0.5),
    "visible, one send in a loop": ("guesses/alone", 0.5),
    "visible, super": ("guesses/super", 0.5),
    "visible, structure": ("guesses/large", NO_GAIN),
    "visible, 8 x 32": ("guesses/each-8", 1.05),
    "visible, 1,000 x 32": ("guesses/each", 1.05),
    "guessed wrong, 1 x 32": ("guesses/wrong", NO_GAIN),
    "guessed wrong, one send in a loop": ("guesses/wrong-alone", NO_GAIN),
    "not visible, 1 x 32": ("unseen/each-1", NO_GAIN),
    "not visible, 1,000 x 32": ("unseen/each", NO_GAIN),
    "not visible, super": ("unseen/super", NO_GAIN),
    "in another library, 1 x 32": ("guesses/far", NO_GAIN),
    "in another library, structure": ("guesses/far-large", NO_GAIN),
    "not visible, scattered, 8 x 32": ("unseen-scattered/each-8", 1.3),
    "not visible, scattered, 1,000 x 32": ("unseen-scattered/each", 1.3),
}
# Each send of the plain messenger, and the same pattern through a bare jump.
JUMPS = {
    "1 x 1": ("unseen/one", "unseen/jump-one"),
    "1 x 32": ("unseen/each-1", "unseen/jump-each"),
}
VIRTUAL = "guesses/virtual"
PROGRAMS = {"guesses": "guesses", "unseen": "short", "unseen-scattered": "scattered"}


def guess_uml_jobs(runtimes: list[str], launches: int, turns: int) -> list[Job]:
    ours = [name for name in runtimes if name.startswith("kobjc")]
    figures = [figure for figure, _ in SENDS.values()]
    figures += [VIRTUAL, *(figure for pair in JUMPS.values() for figure in pair)]
    parts = [figure.split("/") for figure in figures]
    return [
        Job(
            job,
            [program, "serve"],
            ours,
            launches,
            {workload: turns for name, workload in parts if name == job},
        )
        for job, program in PROGRAMS.items()
    ]


def guesses(samples: Samples) -> Iterator[Row]:
    for title, (figure, limit) in SENDS.items():
        over = over_vtable(samples, figure)
        result = row(title, "x vtable", over)
        result.at_most("inline", over.get("kobjc-inline", []), limit)
        yield result

    yield row("visible and inherited, 1 x 32", "x C++", over_vtable(samples, VIRTUAL))

    for title, (send, jump) in JUMPS.items():
        times = ratios(samples[send]["kobjc"], samples[jump]["kobjc"])
        result = row(f"objc_msgSend, {title}", "x jump", {"kobjc": times})
        result.at_most("kobjc", times, 1.15)
        yield result
