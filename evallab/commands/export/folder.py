"""Writing an export without harming anything that is already in its folder."""

import json
from collections.abc import Mapping
from pathlib import Path

from evallab.saving import fingerprint, may_replace, require_folders, write_whole

_RECORD = ".evallab-export.json"  # a fingerprint of each file as it was written


def save(files: Mapping[str, str | bytes], folder: Path) -> None:
    """Write every file or none. Only an export that nobody has edited is ever replaced."""
    contents = {
        name: data.encode() if isinstance(data, str) else data for name, data in files.items()
    }
    require_folders([folder / name for name in files], "Choose another --out.")
    record = _read_record(folder)
    for name, content in contents.items():
        ours = {record.get(name), fingerprint(content)}
        if not may_replace(folder / name, lambda old: fingerprint(old) in ours):  # noqa: B023
            raise ValueError(
                f"{folder / name} is not an export, or has been edited since. "
                "Nothing was written. Move it away, or choose another --out."
            )
    try:
        for name, content in contents.items():
            write_whole(folder / name, content)
            record[name] = fingerprint(content)
    finally:
        if folder.is_dir():
            write_whole(folder / _RECORD, json.dumps(record, indent=1).encode("utf-8"))


def _read_record(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / _RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
