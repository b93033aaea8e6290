"""Where the course's notebooks are."""

from pathlib import Path

FOLDERS = ("notebooks", "exercises", "solutions")
_PACKAGE = Path(__file__).resolve().parents[1]


def shipped_course() -> Path:
    """The copy inside an installed package, or the checkout that the package runs from."""
    packed = _PACKAGE / "_course"
    return packed if (packed / "notebooks").is_dir() else _PACKAGE.parent


def course_here() -> Path | None:
    """The course that the working directory lies in, if any."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / "notebooks").is_dir() and (folder / "solutions").is_dir():
            return folder
    return None


def course_root() -> Path:
    """The course to read: the one being worked in, so that edits count, or else the shipped one."""
    return course_here() or shipped_course()


def notebooks_in(folder: Path) -> list[Path]:
    """The numbered notebooks, in course order. Scratch notebooks beside them are left out."""
    return sorted(path for path in folder.glob("[0-9][0-9]-*.ipynb") if "-Copy" not in path.stem)


def start_page(root: Path) -> str:
    """The course's first numbered notebook, as a path inside `root`."""
    lessons = notebooks_in(root / "notebooks")
    if not lessons:
        raise ValueError(f"there are no lessons in {root}. Run this in the course folder.")
    first = min(lessons, key=lambda path: path.stem)  # by stem, it comes before its renamed copies
    return f"notebooks/{first.name}"
