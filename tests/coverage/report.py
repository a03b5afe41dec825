# SPDX-License-Identifier: MIT
"""Line coverage of kmod/, from directories that save-counts.sh has filled."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

# A file in kmod/, and a line's number.
Line = tuple[str, int]


def read_counts(directory: Path) -> dict[Line, bool]:
    """Whether each line that has code was run."""
    counts = sorted(directory.glob("*.gcda"))
    if not counts:
        sys.exit(f"{directory} holds no counts")
    documents = subprocess.check_output(["gcov", "--json-format", "--stdout", *counts])

    lines: dict[Line, bool] = {}
    for document in documents.splitlines():
        for source in json.loads(document)["files"]:
            path = Path(source["file"])
            if path.parent.parent.name != "kmod":
                continue
            for line in source["lines"]:
                # A header's line is in every object that has inlined it.
                key = (f"{path.parent.name}/{path.name}", line["line_number"])
                lines[key] = lines.get(key, False) or line["count"] > 0
    return lines


def print_row(name: str, lines: set[Line], columns: list[set[Line]]) -> None:
    shares = (f"{len(run & lines) / len(lines):9.1%}" for run in columns)
    print(f"{name:24}{len(lines):6}", *shares, sep="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--missed", type=Path, required=True, help="file to write")
    parser.add_argument("parts", type=Path, nargs="+")
    args = parser.parse_args()

    parts = [read_counts(directory) for directory in args.parts]
    lines = {line for part in parts for line in part}
    columns = [{line for line, run in part.items() if run} for part in parts]
    together = {line for column in columns for line in column}
    columns.append(together)

    titles = [directory.name for directory in args.parts] + ["together"]
    print(f"{'':24}{'lines':>6}", *(f"{title:>9}" for title in titles), sep="")
    for name in sorted({name for name, _ in lines}):
        print_row(name, {line for line in lines if line[0] == name}, columns)
    print_row("kmod/", lines, columns)

    with args.missed.open("w") as missed:
        for name, number in sorted(lines - together):
            text = Path("kmod", name).read_text().splitlines()[number - 1]
            print(f"kmod/{name}:{number}: {text.strip()}", file=missed)
    print(f"The {len(lines - together)} lines never run are in {args.missed}")


if __name__ == "__main__":
    main()
