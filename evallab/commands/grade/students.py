"""Whose files are whose."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import Path

from evallab.commands.grade.files import MEGABYTE, File, Refused, in_folder, in_zip, readable
from evallab.course.folder import FOLDERS

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_CANVAS = re.compile(
    r"(?P<name>.+?)_(?:LATE_|late_)?(?P<id>\d+)_(?:\d+_|(?=(?:text|link)\.html))(?P<file>.+)"
)
_COPY_MARK = re.compile(r"(-Copy\d*| ?\(\d+\)|-\d+| - Copy| copy)+$")
_LARGEST_DOWNLOAD = 1000 * MEGABYTE


def files_by_student(
    source: Path, lessons: Collection[str], ignoring: Path
) -> dict[str, list[File]]:
    """Each student's files, with paths that start inside their own folder."""
    files = _files_in(source)
    if ignoring.resolve().is_relative_to(source.resolve()):
        files = _without(files, ignoring.resolve().relative_to(source.resolve()))
    if _is_one_person(files, source.resolve().name, lessons):
        return {readable(source.resolve().stem): files}
    found: dict[tuple[str, str], list[File]] = defaultdict(list)
    for file in _unwrapped(files):
        top, *rest = file.parts
        if match := _named_by_platform(file):
            owner, rest = (match["name"], match["id"]), rest or [match["file"]]
        elif rest or not file.open:
            owner = (top, "")
        elif file.is_notebook or file.is_archive:
            owner, rest = (file.stem, ""), [top]
        else:
            continue
        found[owner] += [File(tuple(rest), file.open)] if file.open else []
    namesakes = Counter(name for name, _ in found)
    return {
        f"{name} ({id})" if id and namesakes[name] > 1 else name: found[name, id]
        for name, id in sorted(found, key=lambda owner: (owner[0].casefold(), owner))
    }


def _files_in(source: Path) -> list[File]:
    if source.is_dir():
        return list(in_folder(source))
    if not source.is_file():
        raise ValueError(f"There is no folder or zip called {str(source)!r}.")
    alone = File((readable(source.name),), lambda: source.open("rb"))
    try:
        return [alone] if alone.is_notebook else in_zip(source)
    except Refused:
        raise ValueError(
            f"{str(source)!r} is not a zip, or is damaged. Download it again, or unpack it and "
            "give the folder."
        ) from None


def _without(files: list[File], out: Path) -> list[File]:
    parts = tuple(map(readable, out.parts))
    if any(file.is_notebook and file.parts[: len(parts)] == parts for file in files):
        raise ValueError("--out names a folder of submissions. Give a new folder.")
    return [f for f in files if f.parts[: len(parts)] != parts and f.parts != parts[: len(f.parts)]]


def _named_by_platform(file: File) -> re.Match[str] | None:
    is_loose = len(file.parts) == 1 and file.open
    return _MOODLE.fullmatch(file.parts[0]) or (_CANVAS.fullmatch(file.name) if is_loose else None)


def _is_one_person(files: list[File], folder: str, lessons: Collection[str]) -> bool:
    """A copy of the course, or its exercises/ folder under any name."""
    if any(map(_named_by_platform, files)):
        return False
    tops = {file.parts[0] for file in files}
    if "exercises" in tops and tops & {"notebooks", "bank"}:
        return True
    work = [file for file in files if file.is_notebook or file.is_archive]
    stems = [_COPY_MARK.sub("", file.stem) for file in work if len(file.parts) == 1]
    if folder == "exercises" and any(stem in lessons for stem in stems):
        return True
    as_given = all(stem in lessons or stem.startswith("Untitled") for stem in stems)
    return as_given and 0 < len(stems) == len(work)


def _unwrapped(files: list[File]) -> list[File]:
    """Step inside a single folder or zip that holds the whole class."""
    work = [file for file in files if file.is_notebook or file.is_archive]
    tops = {file.parts[0] for file in files if not _is_loose_extra(file)}
    if len(tops) != 1 or any(map(_named_by_platform, files)):
        return files
    inside = [File(file.parts[1:], file.open) for file in files if file.parts[1:]]
    if not inside and work and work[0].is_archive:
        try:
            inside = in_zip(work[0].read(_LARGEST_DOWNLOAD))
        except Refused:
            return files
    owners = {f.parts[0] for f in inside if f.is_archive or (f.is_notebook and f.parts[1:])}
    is_class = len(owners) > 1 and owners.isdisjoint(FOLDERS)
    return inside if is_class or any(map(_named_by_platform, inside)) else files


def _is_loose_extra(file: File) -> bool:
    return bool(file.open) and not (file.parts[1:] or file.is_notebook or file.is_archive)
