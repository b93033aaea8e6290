"""What every explorer shares: controls, a reset, a quickly redrawn picture and a readout."""

from collections.abc import Callable, Iterable, Mapping
from io import BytesIO
from typing import Any, ClassVar, TypeVar, cast

import ipywidgets as widgets
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageOps

from evallab.display import PURPLE, Panel, box, code, escape, number
from evallab.explorers.controls import Control
from evallab.metrics.undefined import quietly
from evallab.plots.canvas import new_figure, style
from evallab.records import by_name

_Artist = TypeVar("_Artist", bound=Artist)


def readout(numbers: Mapping[str, float | str], sentence: str = "") -> Panel:
    """The numbers that change. As HTML they are quicker than in the picture, and can be spoken."""
    shown = {k: v if isinstance(v, str) else number(v, 3) for k, v in numbers.items()}
    figures = "".join(
        '<span style="display:inline-block;margin-right:1.6em">'
        f"{escape(name)} <strong>{escape(value)}</strong></span> "
        for name, value in shown.items()
    )
    return Panel(
        f'<div style="font-size:1.15em;line-height:1.5">{figures}</div>'
        f'<div style="line-height:1.5">{escape(sentence)}</div>',
        "; ".join(f"{name} {value}" for name, value in shown.items()) + f"\n{sentence}".rstrip(),
    )


def named_scores(metrics: Iterable[Callable[..., Any]], *data: Any) -> dict[str, float]:
    """Each metric's score on the same data, under its short name."""
    return {name: metric(*data) for name, metric in by_name(*metrics).items()}


def _marked_as_still(png: bytes) -> bytes:
    """The picture over a line that says why it has no controls."""
    picture = ImageOps.expand(Image.open(BytesIO(png)), (0, 0, 0, 24), "white")
    words = "A still picture. Run the notebook to get its controls."
    corner = (picture.width - 8, picture.height - 7)
    ImageDraw.Draw(picture).text(corner, words, "#555555", anchor="rs", font_size=14)
    buffer = BytesIO()
    picture.save(buffer, "png")
    return buffer.getvalue()


class Explorer:
    """A subclass declares `title` and `controls`, draws in `setup` and moves things in `update`.

    Only artists passed through `moving` are drawn again, over a saved copy of everything else.
    So axis limits and labels are fixed in `setup`.
    """

    title: ClassVar[str]
    controls: ClassVar[Mapping[str, Control]]
    size: ClassVar[tuple[float, float] | None] = (9.0, 3.4)  # inches; None for no picture

    def setup(self, figure: Figure) -> None:
        """Draw what stays, and create what moves."""

    def update(self, *args: Any, **values: Any) -> Panel:
        """Move the artists to match the controls, which arrive as keywords. Return a readout."""
        raise NotImplementedError

    def moving(self, artist: _Artist) -> _Artist:
        artist.set_animated(True)
        artist.set_in_layout(False)  # an empty one, not yet placed, would squash the axes
        self._moving.append(artist)
        return artist

    def __init__(self) -> None:
        self._moving: list[Artist] = []
        self._paused = False
        self._inputs = {name: control.widget() for name, control in self.controls.items()}
        self._readout = widgets.HTML(layout=widgets.Layout(min_height="4em"))
        if self.size:
            self._prepare_picture(*self.size)
        self._widget = self._assemble()
        self._draw()  # unguarded, so that a broken explorer fails the notebook's test
        for control in self._inputs.values():
            control.observe(self._refresh, "value")

    def _prepare_picture(self, width: float, height: float) -> None:
        with style():
            self._figure = new_figure(width, height)
            self.setup(self._figure)
            self._canvas = cast(FigureCanvasAgg, self._figure.canvas)
            self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(self._figure.bbox)
        self._moving.sort(key=Artist.get_zorder)
        layout = widgets.Layout(width="100%", margin="0.3em 0")
        self._image = widgets.Image(value=self._frame(), layout=layout)

    def _assemble(self) -> Any:
        reset = widgets.Button(description="Reset", layout=widgets.Layout(width="6em"))
        reset.on_click(lambda _: self.reset())
        row = widgets.Layout(flex_flow="row wrap", align_items="center")
        parts = [
            widgets.HTML(f"<strong>{escape(self.title)}</strong>"),
            widgets.HBox([*self._inputs.values(), reset], layout=row),
            *([self._image] if self.size else []),
            self._readout,
        ]
        whole = widgets.VBox(parts, layout=widgets.Layout(max_width="70em"))
        whole.add_class("ev-explorer")
        return whole

    def set(self, **values: Any) -> None:
        """Move several controls at once, and draw once."""
        for name, value in values.items():
            control = self._inputs.get(name)
            if control is None:
                raise ValueError(f"There is no control {name!r}. Use {', '.join(self.controls)}.")
            if hasattr(control, "min") and not control.min <= value <= control.max:
                raise ValueError(f"{name} is {value}. Choose from {control.min} to {control.max}.")
            if value not in getattr(control, "options", [value]):
                raise ValueError(f"{name} is {value!r}. Choose one of {control.options}.")
        self._paused = True
        try:
            for name, value in values.items():
                self._inputs[name].value = value
        finally:
            self._paused = False
        self._refresh()

    def reset(self) -> None:
        self.set(**{name: control.start for name, control in self.controls.items()})

    def _refresh(self, _change: Any = None) -> None:
        if self._paused:
            return
        try:
            self._draw()
        except Exception as error:  # Jupyter would bury it in the log console
            problem = f"{code(repr(error))}. Press Reset, or run the cell again."
            self._show_readout(
                box("The explorer could not draw this", problem, colour=PURPLE, kind="error")
            )

    def _draw(self) -> None:
        with quietly():  # the readout says "undefined" in its own way
            panel = self.update(**{name: control.value for name, control in self._inputs.items()})
        if self.size:
            self._image.value = self._frame()
        self._show_readout(panel)

    def _frame(self) -> bytes:
        self._canvas.restore_region(self._background)
        for artist in self._moving:
            self._figure.draw_artist(artist)
        pixels = self._canvas.buffer_rgba()
        picture = Image.frombuffer("RGBA", self._canvas.get_width_height(), pixels).convert("RGB")
        buffer = BytesIO()
        picture.save(buffer, "png", compress_level=1)
        return buffer.getvalue()

    def _show_readout(self, panel: Panel) -> None:
        self._last_readout = panel
        self._readout.value = f'<div role="status" aria-live="polite">{panel.html}</div>'

    def __repr__(self) -> str:
        return f"[Explorer: {self.title}]\n{self._last_readout.text}"

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live widget, and a still for readers who have no kernel."""
        data = {**self._widget._repr_mimebundle_(**kwargs), "text/plain": repr(self)}
        if not self.size:
            return {**data, "text/html": box(self.title, self._last_readout, kind="still").html}, {}
        alt = {"alt": f"{self.title.rstrip('.')}. Run the cell to move it."}
        return {**data, "image/png": _marked_as_still(self._image.value)}, {"image/png": alt}
