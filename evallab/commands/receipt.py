"""What `start` and `update` put in a folder, so that an edit can be told from an old edition."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from evallab.saving import fingerprint, write_whole

_FILE, _FORMAT = ".evallab-edition.json", 1


class Receipt:
    """A folder that was cloned or unzipped, or is of the first release, has an empty one."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / _FILE
        self.is_of_installed = True
        self.files: dict[str, str] = {}
        self._cells: dict[str, dict[str, str]] = {}
        with suppress(OSError, ValueError, TypeError, KeyError):
            stored = json.loads(self._path.read_bytes())
            if stored["format"] == _FORMAT:
                self.files, self._cells = dict(stored["files"]), dict(stored["cells"])
                self.is_of_installed = stored["installed"]

    def note(self, name: str, content: bytes) -> None:
        self.files[name] = fingerprint(content)
        with suppress(ValueError, TypeError, KeyError):  # not every file is a notebook
            cells = json.loads(content)["cells"]
            self._cells[name] = {cell["id"]: cell_print(cell["source"]) for cell in cells}

    def lists(self, name: str, content: bytes) -> bool:
        return self.files.get(name) == fingerprint(content)

    def cells_of(self, name: str) -> dict[str, str]:
        """The fingerprint of each cell as it came, by its id."""
        return self._cells.get(name, {})

    def save(self) -> None:
        stored = {"format": _FORMAT, "installed": self.is_of_installed}
        text = json.dumps(stored | {"files": self.files, "cells": self._cells})
        write_whole(self._path, text.encode("utf-8"))


def cell_print(source: Iterable[str]) -> str:
    return fingerprint("".join(source).encode("utf-8", "replace"), 8)
