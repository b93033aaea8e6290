"""The output folder: results kept for the next run, and files that never replace a person's."""

import hashlib
import json
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import evallab
from evallab.commands.grade.files import STATE_FOLDER
from evallab.commands.grade.running import Result


def fingerprint(*things: Any) -> str:
    """Differs whenever `things` do, or the bank, the checker or anything else in the package."""
    return _digest(json.dumps([_package_digest(), *things]).encode())


@cache
def _package_digest() -> str:
    package = Path(evallab.__file__).parent
    files = sorted([*package.rglob("*.py"), *package.glob("datasets/data/*.*")])
    return _digest(b"\0".join(path.read_bytes() for path in files))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


class Output:
    def __init__(self, folder: Path) -> None:
        self.folder, self._state = folder, folder / STATE_FOLDER
        self._state.mkdir(parents=True, exist_ok=True)
        self.spared: list[tuple[Path, Path]] = []

    def recall(self, key: str) -> Result | None:
        try:
            return json.loads((self._state / f"{key}.json").read_bytes())
        except (OSError, ValueError):
            return None

    def keep(self, key: str, result: Result) -> None:
        self._put(self._state / f"{key}.json", json.dumps(result).encode())

    def write(self, name: str, text: str) -> Path:
        """Use the next free name where the file was edited, is not ours, or is open in Excel."""
        wanted, data = self.folder / name, text.encode("utf-8", "backslashreplace")
        wanted.parent.mkdir(exist_ok=True)
        (self._state / f"{_digest(data)}.written").touch()
        path, attempt = wanted, 1
        while path.exists() and not self._replace_if_ours(path, data):
            attempt += 1
            path = wanted.with_stem(f"{wanted.stem}-{attempt}")
        if not path.exists():
            self._put(path, data)
        if path != wanted:
            self.spared.append((wanted, path))
        return path

    def _replace_if_ours(self, path: Path, data: bytes) -> bool:
        with suppress(OSError):
            old = path.read_bytes()
            if (self._state / f"{_digest(old)}.written").exists():
                if old != data:
                    self._put(path, data)
                return True
        return False

    def _put(self, path: Path, data: bytes) -> None:
        draft = self._state / "draft"  # an interruption must not leave half a file
        draft.write_bytes(data)
        draft.replace(path)
