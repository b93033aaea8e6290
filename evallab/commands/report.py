"""`evallab report FILE`."""

import argparse
import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from tqdm import tqdm

from evallab.reporting.cases import TASKS
from evallab.reporting.pipeline import report_on_file
from evallab.reporting.request import Request
from evallab.reporting.step1_read.cells import Row
from evallab.reporting.step1_read.files import FileOptions
from evallab.reporting.step5_show import page

_COLUMNS = {
    "actual": "the true values (found if named actual, y_true, label, ...)",
    "predicted": "the predictions (found if named predicted, y_pred, ...)",
    "score": "the positive class's score (found if named score, probability, ...)",
    "group": "groups to compare (found if named group)",
}
_MANY_ROWS = 20_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, help="a CSV or xlsx file with a header and one row for each case")
    for role, meaning in _COLUMNS.items():
        add(f"--{role}", metavar="COLUMN", help=meaning + "; none for none" * (role != "actual"))
    add("--positive", metavar="LABEL", help="the class you are looking for")
    add("--task", choices=TASKS, type=_task, help="if the guess is wrong")
    add("--out", type=Path, metavar="REPORT.html", help="also write the report, with its plots")
    add("--json", action="store_true", help="print JSON in place of text")
    add("--sheet", metavar="NAME", help="the worksheet, if several hold predictions")
    add("--decimal", choices=("point", "comma"), help="the decimal mark, if 1,234 is in doubt")
    add(
        "--exact-labels",
        action="store_true",
        help="take labels as written: NA is a class, and a and A, or 7 and 007, differ",
    )


def _task(text: str) -> str:
    return text.lower().replace("-", "")


class _Progress:
    """On stderr, and only for a long file. A log gets a few lines, and a terminal a bar."""

    def __init__(self) -> None:
        self._long = False

    def rows(self, rows: Iterable[Row], total: int | None) -> Iterator[Row]:
        iterator = iter(rows)
        for row in iterator:
            yield row
            if row[0] >= _MANY_ROWS:
                self._long = True
                pause = 0.1 if sys.stderr.isatty() else 5
                yield from tqdm(
                    iterator, "Reading", total, initial=row[0], unit=" rows", mininterval=pause
                )
        self.step("the values")

    def step(self, name: str) -> None:
        if self._long:
            ending = "\r" if sys.stderr.isatty() else "\n"
            print(f"Working on {name}".ljust(40 * (ending == "\r")), end=ending, file=sys.stderr)

    def clear(self) -> None:
        if self._long and sys.stderr.isatty():
            print(" " * 40, end="\r", file=sys.stderr, flush=True)


def run(args: argparse.Namespace) -> int:
    if args.out is not None:
        if args.out.exists() and args.file.exists() and args.out.samefile(args.file):
            raise ValueError("--out names the input file. Choose another, such as report.html.")
        if args.out.suffix.lower() not in (".html", ".htm"):
            raise ValueError("--out writes HTML. Give a name that ends in .html.")
        page.require_free(args.out)
    wanted = {role: getattr(args, role) for role in _COLUMNS}
    options = FileOptions(wanted, args.sheet, args.decimal, args.exact_labels)
    request = Request(args.task, args.positive, on_command_line=True)
    progress = _Progress()
    try:
        report = report_on_file(args.file, options, request, progress.rows, progress.step)
        if args.out is not None:
            progress.step("the plots")
            report.save(args.out)
    finally:
        progress.clear()
    if args.json:
        print(json.dumps(report.to_dict(), indent=2, allow_nan=False))
    else:
        ending = f"Wrote {args.out}." if args.out else "For the plots, add --out report.html."
        sys.stdout.write(f"{report!r}\n\n{ending}\n")
    return 0
