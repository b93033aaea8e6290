"""Key press to painted frame in JupyterLab, beside `interact` drawing the same picture."""

import statistics
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import psutil
from timing import Limit, Row, faster

from evallab import explorers
from evallab.explorers.controls import Switch

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from jupyterlab_driver import (
    chromium,
    command,
    jupyterlab,
    open_notebook,
    replace_in_cell,
)

_PRESSES = 16
_NOTEBOOK = """
import matplotlib.pyplot as plt
from ipywidgets import interactive
from evallab import explorers
from evallab.plots.canvas import style

kind = explorers.NAME

def with_pyplot(**values):
    twin = kind.__new__(kind)
    twin.moving = lambda artist: artist
    with style():
        twin.setup(plt.figure(figsize=kind.size, layout="constrained"))
        twin.update(**values)
        plt.show()

widgets = {name: control.widget() for name, control in kind.controls.items()}
display(kind(), interactive(with_pyplot, **widgets))
"""
# Notes the time of each key press or mouse release, and of each new picture once it is painted.
_WATCH = """() => {
    for (const event of ['keydown', 'mouseup'])
        addEventListener(event, () => { window.acted = performance.now() }, true);
    new MutationObserver(changes => {
        for (const {type, target, addedNodes} of changes)
            for (const node of type == 'attributes' ? [target] : addedNodes) {
                const image = node.tagName == 'IMG' ? node : node.querySelector?.('img');
                image?.decode().then(() => requestAnimationFrame(() => setTimeout(() => {
                    window.painted = performance.now();
                })), () => {});
            }
    }).observe(document.body, {subtree: true, childList: true, attributeFilter: ['src']});
}"""


def _keys(kind: Any) -> list[str]:
    """Two keys that move the first control away from its start, and back."""
    control = next(iter(kind.controls.values()))
    if isinstance(control, Switch):
        return ["Space", "Space"]
    at_top = control.start == control.extremes()[-1]
    return ["ArrowLeft", "ArrowRight"] if at_top else ["ArrowRight", "ArrowLeft"]


def _press(page: Any, box: Any, key: str) -> float:
    box.locator("input[type=checkbox]" if key == "Space" else ".noUi-handle").first.press(key)
    page.wait_for_function("window.painted > window.acted", polling=150, timeout=20_000)
    return page.evaluate("painted - acted") / 1000


def _lag_after_drag(page: Any, box: Any) -> float:
    handle, track = (box.locator(part).first for part in (".noUi-handle", ".noUi-base"))
    handle.hover()
    area = track.bounding_box()
    page.mouse.down()
    for share in (0.02, 0.98, 0.1):
        page.mouse.move(area["x"] + share * area["width"], area["y"] + area["height"] / 2, steps=40)
    page.mouse.up()
    page.wait_for_timeout(2500)
    return max(0, page.evaluate("painted - acted") / 1000)


def _megabytes_gained(kind: Any) -> float:
    explorer = kind()
    name, control = next(iter(kind.controls.items()))

    def resident_after(moves: int) -> float:
        for move in range(moves):
            explorer.set(**{name: control.extremes()[move % 2]})
        return psutil.Process().memory_info().rss / 1e6

    settled = resident_after(50)
    return resident_after(1000) - settled


def rows() -> Iterator[Row | Limit]:
    names = [name for name in sys.argv[1:] if name in explorers.__all__] or explorers.__all__
    names = [name for name in names if getattr(explorers, name).size]
    with TemporaryDirectory() as folder, chromium() as browser, jupyterlab(folder) as address:
        cell = nbformat.v4.new_code_cell(_NOTEBOOK)
        notebook = nbformat.v4.new_notebook(cells=[cell])
        notebook.metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, Path(folder, "race.ipynb"))
        page = open_notebook(browser, address("race.ipynb"), height=1700)
        page.evaluate(_WATCH)
        for old, name in zip(["NAME", *names], names, strict=False):
            replace_in_cell(page, f"explorers.{old}", f"explorers.{name}")
            command(page, "notebook:run-all-cells")
            boxes = page.locator(".ev-explorer"), page.locator(".widget-interact")
            for box in boxes:
                box.locator("img").wait_for()
            page.wait_for_timeout(500)
            keys = _keys(getattr(explorers, name)) * (_PRESSES // 2)
            times = [[_press(page, box, key) for box in boxes] for key in keys]
            ours, peer = map(statistics.median, zip(*times[2:], strict=True))
            yield faster(f"{name}, key press to frame", ours, "interact", peer, 4)
            if boxes[0].locator(".noUi-handle").count():
                lag = _lag_after_drag(page, boxes[0]) / ours
                yield Limit(f"{name}, lag after a drag", lag, "frames", 3)
    for name in names:
        gained = _megabytes_gained(getattr(explorers, name))
        yield Limit(f"{name}, memory over 1,000 moves", gained, "MB", 5)
