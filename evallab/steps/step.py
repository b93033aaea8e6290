"""One step of a calculation."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from evallab.steps.mistake import Mistake


@dataclass(frozen=True, eq=False)
class Step:
    """`right` and each wrong formula name their inputs: the given data, or earlier steps.

    The result is one number, or an array with one for each item. `question` asks for it, and a
    step with no question is never asked. An entry of `wrong` is a mistake with a formula, or
    `mistake.giving(result)`.
    """

    name: str
    question: str
    right: Callable[..., Any]
    wrong: Sequence[Mistake | tuple[Mistake, Any]] = ()
    _: KW_ONLY
    counted: bool = False  # people find it by counting, so they may be one out
    summed: bool = False  # its items are added next, so one may be dropped or doubled
    rounded: bool = False  # people may round it before they go on
    parts: Sequence[str] = ()  # names by which later steps use its items, such as "tp"
    how: str = ""  # what a walk says to someone who is stuck here, where arithmetic cannot say it

    def wrong_operations(self) -> list[tuple[Mistake, Callable[..., Any]]]:
        operations = []
        for entry in self.wrong:
            if not isinstance(entry, Mistake):
                operations.append((entry[0], constant(entry[1])))
            elif entry.formula is None:
                raise ValueError(f"{entry.id} needs .computing(formula) or .giving(result).")
            else:
                operations.append((entry, entry.formula))
        return operations

    def store(self, result: Any, known: dict[str, Any]) -> None:
        known[self.name] = result
        if self.parts:
            known.update(zip(self.parts, result, strict=True))


def constant(result: Any) -> Callable[[], Any]:
    stored = as_numbers(result)
    return lambda: stored


def as_numbers(value: Any) -> Any:
    """Lists become arrays, so that formulas can calculate with them."""
    return np.array(value) if type(value) in (list, tuple) else value


@lru_cache(maxsize=4096)
def inputs_of(formula: Callable[..., Any]) -> tuple[str, ...]:
    parameters = inspect.signature(formula).parameters.values()
    return tuple(p.name for p in parameters if p.default is inspect.Parameter.empty)


def apply(formula: Callable[..., Any], known: Mapping[str, Any]) -> Any:
    return as_numbers(formula(*[known[name] for name in inputs_of(formula)]))


def taking(names: Sequence[str], formula: Callable[..., Any]) -> Callable[..., Any]:
    """The same formula with other names for its inputs, so that several metrics can share it."""

    def renamed(*inputs: Any) -> Any:
        return formula(*inputs)

    parameters = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in names]
    renamed.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return renamed


class Method(NamedTuple):
    """A metric's steps. `given` turns the metric's own arguments into the data that they name.

    Where the steps are only for some data, `suits` tells which, and `otherwise` serves the rest.
    """

    steps: Sequence[Step]
    given: Callable[..., dict[str, Any]]
    suits: Callable[..., bool] = lambda *data: True
    otherwise: "Method | None" = None
