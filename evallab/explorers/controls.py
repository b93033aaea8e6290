"""The controls that an explorer can declare. All have a label and work from the keyboard."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

_WHOLE_LABEL = {"description_width": "initial"}


def _slider_looks(label: str) -> dict[str, Any]:
    layout = widgets.Layout(flex="1 1 24em", max_width="34em")
    return {"description": label, "style": _WHOLE_LABEL, "layout": layout}


@dataclass(frozen=True)
class Slider:
    """Whole numbers if `step` is an int. `format` is how the value is written beside it."""

    label: str
    low: float
    high: float
    step: float
    start: float
    format: str = ""

    def widget(self) -> Any:
        whole = isinstance(self.step, int)
        return (widgets.IntSlider if whole else widgets.FloatSlider)(
            self.start,
            min=self.low,
            max=self.high,
            step=self.step,
            readout_format=self.format or ("d" if whole else ".2f"),
            **_slider_looks(self.label),
        )

    def extremes(self) -> Sequence[Any]:
        return self.low, self.high


@dataclass(frozen=True)
class Steps:
    """A slider over listed values, such as 10, 30, 100 and 300."""

    label: str
    values: Sequence[Any]
    start: Any

    def widget(self) -> Any:
        looks = _slider_looks(self.label)
        return widgets.SelectionSlider(options=self.values, value=self.start, **looks)

    def extremes(self) -> Sequence[Any]:
        return self.values[0], self.values[-1]


@dataclass(frozen=True)
class Pick:
    """One of a few named options. The first is chosen at the start."""

    label: str
    options: Sequence[str]

    @property
    def start(self) -> str:
        return self.options[0]

    def widget(self) -> Any:
        layout = widgets.Layout(width="auto")
        return widgets.Dropdown(
            options=self.options, description=self.label, style=_WHOLE_LABEL, layout=layout
        )

    def extremes(self) -> Sequence[Any]:
        return self.options


@dataclass(frozen=True)
class Switch:
    label: str
    start: bool = False

    def widget(self) -> Any:
        layout = widgets.Layout(width="auto", margin="2px 0.9em 2px 2px")
        return widgets.Checkbox(self.start, description=self.label, indent=False, layout=layout)

    def extremes(self) -> Sequence[Any]:
        return False, True


Control = Slider | Steps | Pick | Switch
