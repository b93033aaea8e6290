"""What a file's columns hold: quantities, classes or scores."""

import shlex
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import numpy as np

from evallab.metrics.undefined import quietly
from evallab.reporting import cases as choose
from evallab.reporting.cases import Cases, Request
from evallab.reporting.reading import numbers
from evallab.reporting.reading.headers import Wanted, choose_columns, find_header, tidy
from evallab.reporting.reading.labels import Keyed, Spelling, read_groups, read_labels
from evallab.reporting.reading.numbers import Parsed
from evallab.reporting.reading.sheets import open_sheets
from evallab.reporting.reading.table import Column, Watch, read_columns


class Options(NamedTuple):
    wanted: Wanted
    task: str | None = None
    positive: str | None = None
    sheet: str | None = None
    decimal: str | None = None
    exact_labels: bool = False


def read_cases(
    path: Path, options: Options, watch: Watch
) -> tuple[Cases, list[str], dict[str, str]]:
    """The cases, what was assumed in reading them, and the heading of each column used."""
    notes: list[str] = []
    with ExitStack() as files, quietly():  # openpyxl warns of features that it does not read
        header = find_header(open_sheets(path, options.sheet, notes, files), options.wanted, notes)
        places = choose_columns(header, options.wanted, notes)
        columns = read_columns(header, places, notes, watch)
    headings = {column.title: tidy(header.cells[places[role]]) for role, column in columns.items()}
    request = Request(
        options.task, options.positive, _flag, lambda r, i: columns[r].where(i), notes
    )
    cases = _Interpreter(columns, options, request, header.sheet.delimiter).cases()
    return cases, notes, {role: headings[column.title] for role, column in columns.items()}


def _flag(name: str, value: str) -> str:
    if not value.isprintable():
        return f"--{name} {value!r}"
    return f"--{name}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"


class _Interpreter:
    """Takes out of `columns` any that turn out to have no use."""

    def __init__(
        self, columns: dict[str, Column], options: Options, request: Request, delimiter: str
    ) -> None:
        self.columns, self.options, self.request = columns, options, request
        self.delimiter = delimiter
        self.spelling = Spelling(options.exact_labels, options.decimal == "comma")

    def cases(self) -> Cases:
        cases = self._without_groups()
        if column := self.columns.get("group"):
            cases.groups = self._groups(column)
        return cases

    def _without_groups(self) -> Cases:
        columns, request = self.columns, self.request
        parsed = {role: p for role in ("actual", "predicted") if (p := self._numbers(role))}
        values = dict(zip(parsed, self._values(list(parsed.values())), strict=True))
        if "actual" in parsed and np.array_equal(values["actual"], parsed["actual"].comma):
            self.spelling = self.spelling._replace(comma=not np.array_equal(*parsed["actual"][1:3]))
        if "predicted" in values and "score" not in columns and self._are_scores(values):
            columns["score"] = columns.pop("predicted")
            del values["predicted"]
        if "predicted" not in columns:
            if request.task == "regression" or not choose.is_whole(
                values.get("actual", np.ones(1))
            ):
                return choose.regression_cases(values["actual"], None, request)
        elif len(values) == 2 and choose.are_quantities(
            values["actual"], values["predicted"], request
        ):
            numbers.require_one_unit(list(parsed.values()), list(values.values()))
            self._refuse_sum(values["actual"], values["predicted"])
            self._drop_score("quantities")
            return choose.regression_cases(values["actual"], values["predicted"], request)
        del parsed, values
        return self._classes()

    def _values(self, parsed: list[Parsed]) -> list[np.ndarray]:
        return numbers.values(parsed, self.delimiter, self.options.decimal, self.request.notes)

    def _numbers(self, role: str) -> Parsed | None:
        """The column as numbers, or None if it holds words."""
        column, task = self.columns.get(role), self.request.task
        if column is None or task == "multiclass":
            return None
        if task == "regression":
            return Parsed.of(column).require_numbers()
        sample = [cell for cell in column.cells[:: len(column.cells) // 1000 + 1] if cell.strip()]
        if sum(map(numbers.is_number, sample)) <= len(sample) / 2:
            return None
        parsed = Parsed.of(column)
        if not parsed.unreadable.any():
            return parsed
        # Labels such as 1, 2 and 3+ are whole and few, and both columns have the odd one.
        odd = {self.spelling.key(cell) for cell in column.cells[parsed.unreadable][:1000]}
        other = self.columns.get("predicted" if role == "actual" else "actual", column)
        if len(set(sample)) <= 20 and choose.is_whole(np.nan_to_num(np.fmin(*parsed[1:3]))):
            if odd <= {"true", "false", ""} or other is column or self.options.exact_labels:
                return None
            if odd <= set(Keyed.of(other, self.spelling, self.request).keys):
                return None
            return parsed.require_numbers(" If it is a class, use --task multiclass.")
        return parsed.require_numbers()

    def _are_scores(self, values: dict[str, np.ndarray]) -> bool:
        if "actual" in values:
            if not choose.is_whole(values["actual"]):
                return False
            names = [f"{value:.0f}" for value in np.unique(values["actual"])[:3]]
        elif choose.is_whole(values["predicted"]):
            return False
        else:
            aside = Request(None, None, _flag, self.request.where)
            names = read_labels([self.columns["actual"]], self.spelling, aside)[1]
        return choose.are_scores(names, values["predicted"], self.request)

    def _refuse_sum(self, actual: np.ndarray, predicted: np.ndarray) -> None:
        sums = (np.isclose(v[-1], v[:-1].sum(), rtol=1e-4, atol=0) for v in (actual, predicted))
        if len(actual) > 4 and actual[-1] and all(sums):
            raise self.columns["actual"].fault(
                len(actual) - 1,
                ", the sum of the rows above, and so has the prediction. Delete this row of "
                "totals, or if it is a case, move it up.",
            )

    def _drop_score(self, held: str) -> None:
        if "score" not in self.columns:
            return
        why = f"One score a case fits two classes, but the file holds {held}"
        if self.options.wanted["score"] is not None:
            raise ValueError(f"{why}. Leave out --score, or check --actual and --predicted.")
        self.request.notes.append(f"{why}, so {self.columns.pop('score').title} was not used.")

    def _classes(self) -> Cases:
        columns, request = self.columns, self.request
        labelled = [columns[role] for role in ("actual", "predicted") if role in columns]
        (actual, *predicted), names = read_labels(labelled, self.spelling, request)
        several = request.task == "multiclass" or (len(names) > 2 and request.task != "binary")
        if predicted and several and request.positive is None and not self.options.wanted["score"]:
            self._drop_score("several classes")
        scores = self._scores(columns["score"]) if "score" in columns else None
        return choose.class_cases(actual, next(iter(predicted), None), names, scores, request)

    def _scores(self, column: Column) -> np.ndarray:
        parsed = Parsed.of(column).require_numbers()
        [scores] = self._values([parsed])
        numbers.require_one_unit([parsed], [scores])
        if "%" in column.title and not parsed.units.any() and 1 < scores.max() <= 100:
            self.request.notes.append(f"The values in {column.title} were taken as percentages.")
            return scores / 100
        return scores

    def _groups(self, column: Column) -> choose.Coded:
        distinct: set[str] = set()
        for start in range(0, len(column.cells), 10_000):
            distinct |= set(map(self.spelling.key, set(column.cells[start : start + 10_000])))
            if len(distinct) > choose.MOST_GROUPS:
                raise ValueError(
                    f"There are more than {choose.MOST_GROUPS} groups in {column.title}, the "
                    "limit. Are these ids? Choose another column with --group, or use --group none."
                )
        return read_groups(column, self.spelling, self.request)
