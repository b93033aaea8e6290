"""The controls that an explorer can declare. viewer.js draws each by the name of its class."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, SupportsFloat


@dataclass(frozen=True)
class Slider:
    """Whole numbers if `step` is an int."""

    label: str
    low: float
    high: float
    step: float
    start: float

    @property
    def decimals(self) -> int:
        return len(str(self.step).partition(".")[2])

    @property
    def values(self) -> Sequence[float]:
        steps = round((self.high - self.low) / self.step)
        return [self.accept(self.low + n * self.step) for n in range(steps)] + [self.high]

    def accept(self, value: Any) -> float:
        """Code may also set a value between two steps."""
        if not isinstance(value, SupportsFloat) or not self.low <= float(value) <= self.high:
            raise ValueError(f"Choose from {self.low} to {self.high}.")
        exact = float(value)
        # Unrounded, steps add up to values such as 0.6000000000000001, which would miss 0.6.
        return int(exact) if isinstance(self.step, int) else round(exact, 10)


class _Listed:
    values: Sequence[Any]

    def accept(self, value: Any) -> Any:
        if value not in self.values:
            raise ValueError(f"Choose one of {tuple(self.values)}.")
        return self.values[self.values.index(value)]


@dataclass(frozen=True)
class Steps(_Listed):
    """A slider over listed numbers, such as 10, 30, 100 and 300."""

    label: str
    values: Sequence[float]
    start: float


@dataclass(frozen=True)
class Pick(_Listed):
    """One of a few named options. The first is chosen at the start."""

    label: str
    values: Sequence[str]

    @property
    def start(self) -> str:
        return self.values[0]


@dataclass(frozen=True)
class Switch(_Listed):
    label: str
    start: bool = False
    values = (False, True)


Control = Slider | Steps | Pick | Switch
