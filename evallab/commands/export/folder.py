"""Writing an export without harming anything that is already in its folder."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from evallab.saving import fingerprint, may_replace, require_folders, set_aside, write_whole

_RECORD = ".evallab-export.json"  # a fingerprint of each file as it was written
_EXAM = ("papers/*.html", "keys/paper-*.html", "keys/all-papers.html")


def save(files: Mapping[str, str | bytes], folder: Path) -> Path | None:
    """Write every file or none. Only an export that nobody has edited is ever replaced.

    Exam papers may have been sat, so another set moves them aside. This returns their new place.
    """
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
    earlier = _set_exam_aside(contents, folder)
    try:
        for name, content in contents.items():
            write_whole(folder / name, content)
            record[name] = fingerprint(content)
    finally:
        if folder.is_dir():
            write_whole(folder / _RECORD, json.dumps(record, indent=1).encode("utf-8"))
    return earlier


def lessons_exported(folder: Path) -> set[str]:
    """The lessons of which an export has left files here."""
    names = [name for name in _read_record(folder) if (folder / name).exists()]
    return {x for name in names for x in re.findall(r"(?:^|/)(\d\d-[^/.]+)", name)[:1]}


def _set_exam_aside(contents: Mapping[str, bytes], folder: Path) -> Path | None:
    old = {path.relative_to(folder): path.read_bytes() for x in _EXAM for path in folder.glob(x)}
    has_papers = any(name.startswith("papers/") for name in contents)
    if not has_papers or all(contents.get(name.as_posix()) == old[name] for name in old):
        return None
    return set_aside(old, folder, within=folder / "keys")  # the one folder that is never handed out


def _read_record(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / _RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
