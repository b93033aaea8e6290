"""Widgets to predict with, move and explain."""

import pkgutil
from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    for found in pkgutil.iter_modules(__path__):
        if f"class {name}(" in open(f"{__path__[0]}/{found.name}.py").read():  # noqa
            return getattr(import_module(f"{__name__}.{found.name}"), name)
    raise AttributeError(name)
