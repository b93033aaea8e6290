"""What must hold for every explorer. What each one plots is checked in test_lesson_*.py."""

import io
import pkgutil
from importlib import import_module
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

import evallab as ev
from evallab.explorers.base import Explorer

EXPLORERS = [
    value
    for module in pkgutil.iter_modules(ev.explorers.__path__)
    for value in vars(import_module(f"evallab.explorers.{module.name}")).values()
    if isinstance(value, type) and issubclass(value, Explorer) and hasattr(value, "title")
]
every_explorer = pytest.mark.parametrize("kind", EXPLORERS, ids=lambda kind: kind.__name__)


def shown(explorer):
    assert "ev-error" not in explorer._readout.value, repr(explorer)
    assert "nan" not in explorer._last_readout.text.split()
    return bytes(explorer._image.value) if explorer.size else explorer._readout.value


@every_explorer
def test_each_control_changes_what_is_shown_and_reset_restores_it(kind):
    explorer = kind()
    at_start = shown(explorer)
    for name, control in kind.controls.items():
        assert explorer._inputs[name].description
        frames = set()
        for value in control.extremes():
            explorer._inputs[name].value = value
            frames.add(shown(explorer))
        assert len(frames) > 1 or not kind.size, name
        explorer._widget.children[1].children[-1].click()
        assert shown(explorer) == at_start


@every_explorer
def test_controls_at_their_ends_together(kind):
    explorer = kind()
    corners = list(product(*(control.extremes() for control in kind.controls.values())))
    frames = set()
    for corner in corners[:: 1 + len(corners) // 40] + corners[-1:]:
        explorer.set(**dict(zip(kind.controls, corner, strict=True)))
        frames.add(shown(explorer))
    assert len(frames) > 1


@every_explorer
def test_there_is_a_still_for_readers_without_a_kernel(kind):
    figures = plt.get_fignums()
    explorer = kind()
    data, _ = explorer._repr_mimebundle_()
    assert data["text/plain"] == repr(kind())
    assert plt.get_fignums() == figures
    if not kind.size:
        assert explorer._last_readout.html in data["text/html"]
        return
    assert np.asarray(Image.open(io.BytesIO(data["image/png"]))).std() > 10
    for ax in explorer._figure.axes:
        if ax.axison and ax.get_label() != "<colorbar>":
            assert ax.get_xlabel() or ax.get_ylabel()


def test_an_error_is_shown_in_place_and_clears(monkeypatch):
    explorer = ev.explorers.FlipAPatient()
    with monkeypatch.context() as patch:
        patch.setattr(explorer, "update", lambda **_: 1 / 0)
        explorer._inputs["A"].value = False
    assert "ZeroDivisionError" in explorer._readout.value
    explorer.reset()
    assert "ZeroDivisionError" not in explorer._readout.value


def test_set_refuses_what_a_control_cannot_show():
    with pytest.raises(ValueError, match="no control 'Z'"):
        ev.explorers.FlipAPatient().set(Z=True)
    with pytest.raises(ValueError, match="Choose from 0"):
        ev.explorers.Threshold().set(threshold=7)
