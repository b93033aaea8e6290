"""Taking a student's notebooks and record away in one zip, and bringing them back."""

import io
import json
import zipfile
import zlib
from itertools import count
from pathlib import Path, PurePosixPath

from evallab.course.contents import files_under
from evallab.course.folder import BEFORE_UPDATE
from evallab.course.notebooks import is_as_built, same_cells
from evallab.display import code
from evallab.saving import may_replace, write_whole
from evallab.tutor.history import FOLDER

FILE_NAME = "my-work.zip"
_LABEL, _FORMAT = "my-work.json", {"format": 1}
_MOST_BYTES = 500_000_000


def _is_work(name: PurePosixPath) -> bool:
    if name.is_absolute() or any(p.startswith(".") or {"\\", ":"} & set(p) for p in name.parts):
        return False
    if name.suffix == ".jsonl":
        return name.parent.name == FOLDER
    return name.suffix == ".ipynb" and name.parts[0] not in ("solutions", BEFORE_UPDATE)


def packed(course: Path) -> bytes:
    folders = (path.name for path in course.iterdir() if not path.name.startswith("."))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_LABEL, json.dumps(_FORMAT))
        for name in sorted(files_under(course, tuple(folders))):
            if _is_work(PurePosixPath(name.as_posix())):
                archive.writestr(name.as_posix(), (course / name).read_bytes())
    return buffer.getvalue()


def carry_on(course: Path) -> str:
    """Unpack the download that was put in the course most recently. Says what was done."""
    pattern = FILE_NAME.replace(".", "*.")  # a browser may have named it "my-work (1).zip"
    found = [*course.glob(pattern), *course.glob(f"*/{pattern}")]
    if not found:
        return f"Drag your `{FILE_NAME}` into the file list on the left. Then click here again."
    path = max(found, key=lambda path: path.stat().st_mtime)
    try:
        files = _files_in(path)
    except (zipfile.BadZipFile, zlib.error, ValueError) as error:
        return f"Nothing was changed, because {code(path.name)} cannot be used: {error}."
    lines = []
    for name, content in files.items():
        if name.suffix == ".jsonl":
            if may_replace(course / name, content.startswith):  # a record's file only grows
                write_whole(course / name, content)
        elif written := _restore_notebook(course / name, content):
            beside = "" if written == course / name else ", beside the one that was already here"
            lines.append(f"- {code(written.relative_to(course).as_posix())}{beside}")
    if not lines:
        return f"Your progress is back from {code(path.name)}. Its notebooks were already here."
    return "\n".join(
        [
            f"Your progress and these notebooks are back from {code(path.name)}. "
            "If one is open, close it without saving and open it again.\n",
            *lines,
        ]
    )


def _files_in(path: Path) -> dict[PurePosixPath, bytes]:
    with zipfile.ZipFile(path) as archive:
        if sum(file.file_size for file in archive.infolist()) > _MOST_BYTES:
            raise ValueError("it holds more than 500 MB")
        label = next((n for n in archive.namelist() if PurePosixPath(n).name == _LABEL), None)
        if label is None:
            raise ValueError("it was not made by **Download my work**")
        if json.loads(archive.read(label)) != _FORMAT:
            raise ValueError("it was made by a later version of the course")
        top = label.removesuffix(_LABEL)  # Safari unzips it, and zipping it again adds a folder
        names = {PurePosixPath(n[len(top) :]): n for n in archive.namelist() if n.startswith(top)}
        return {name: archive.read(inside) for name, inside in names.items() if _is_work(name)}


def _restore_notebook(path: Path, content: bytes) -> Path | None:
    """Only an untouched exercise notebook is replaced. None if there was nothing to bring."""
    place = path
    for number in count(1):
        if place.is_file() and (is_as_built(content) or same_cells(place.read_bytes(), content)):
            return None
        if may_replace(place, is_as_built):
            break
        place = path.with_stem(f"{path.stem}-Copy{number}")
    write_whole(place, content)
    return place
