"""Writing an export without harming anything that is already in its folder."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

_RECORD = ".evallab-export.json"  # a fingerprint of each file as it was written


def save(files: Mapping[str, str], folder: Path) -> None:
    """Write every file or none. Only an export that nobody has edited is ever replaced."""
    contents = {name: text.encode("utf-8") for name, text in files.items()}
    record = _read_record(folder)
    for name, content in contents.items():
        _refuse_to_harm(folder / name, {record.get(name), _fingerprint(content)})
    try:
        for name, content in contents.items():
            _replace(folder / name, content)
            record[name] = _fingerprint(content)
    finally:
        if folder.is_dir():
            _replace(folder / _RECORD, json.dumps(record, indent=1).encode("utf-8"))


def _refuse_to_harm(path: Path, ours: set[str | None]) -> None:
    for parent in path.parents:
        if parent.exists() and not parent.is_dir():
            raise ValueError(f"{parent} is a file, where a folder is needed. Choose another --out.")
    if path.exists() and not (path.is_file() and _fingerprint(path.read_bytes()) in ours):
        raise ValueError(
            f"{path} is not an export, or has been edited since. Nothing was written. "
            "Move it away, or choose another --out."
        )


def _read_record(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / _RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.exporting")  # an interruption must not leave half a file
    draft.write_bytes(content)
    draft.replace(path)
