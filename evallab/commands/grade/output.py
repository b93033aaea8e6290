"""The output folder: results kept for the next run, and files that never replace a person's."""

import json
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import evallab
from evallab.commands.grade.files import STATE_FOLDER
from evallab.commands.grade.running import Result
from evallab.saving import fingerprint, may_replace, write_whole


def cache_key(*things: Any) -> str:
    """Differs whenever `things` do, or the checker or anything else in the package."""
    return fingerprint(json.dumps([_package_fingerprint(), *things]).encode())


@cache
def _package_fingerprint() -> str:
    package = Path(evallab.__file__).parent
    files = sorted([*package.rglob("*.py"), *package.glob("datasets/data/*.*")])
    return fingerprint(b"\0".join(path.read_bytes() for path in files))


class OutputFolder:
    def __init__(self, folder: Path) -> None:
        self.folder, self._state = folder, folder / STATE_FOLDER
        self._state.mkdir(parents=True, exist_ok=True)
        self.left_alone: list[tuple[Path, Path]] = []

    def recall(self, key: str) -> Result | None:
        try:
            return json.loads((self._state / f"{key}.json").read_bytes())
        except (OSError, ValueError):
            return None

    def keep(self, key: str, result: Result) -> None:
        write_whole(self._state / f"{key}.json", json.dumps(result).encode())

    def write(self, name: str, text: str) -> Path:
        """Use the next free name where the file was edited, is not ours, or is open in Excel."""
        wanted, data = self.folder / name, text.encode("utf-8", "backslashreplace")
        self._receipt(data).touch()
        names = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
        path = next(path for path in names if self._try_to_write(path, data))
        if path != wanted:
            self.left_alone.append((wanted, path))
        return path

    def _receipt(self, data: bytes) -> Path:
        """An empty file that says that we once wrote these very bytes."""
        return self._state / f"{fingerprint(data, digits=32)}.written"

    def _try_to_write(self, path: Path, data: bytes) -> bool:
        if not may_replace(path, lambda old: self._receipt(old).exists()):
            return False
        try:
            write_whole(path, data)
        except OSError:
            if not path.exists():
                raise
            return path.read_bytes() == data  # it is open in Excel, but may be up to date
        return True
