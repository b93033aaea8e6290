"""A class on a real JupyterHub, on 127.0.0.1: its memory, and a correction through nbgitpuller.

Run it with the Python of an environment that has evallab, jupyterhub and nbgitpuller, and with git
and configurable-http-proxy on the path. It needs Linux, and 0.5 GB of memory for each student.
"""

import argparse
import json
import os
import secrets
import shutil
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import psutil
import requests
import websocket
from jupyter_client.session import Session

LESSON = "03-precision-and-recall"
EXERCISES = f"exercises/{LESSON}.ipynb"
BANK_FILE = "bank/lesson_03_precision_and_recall.py"
PATIENCE = 300  # seconds
ADDED = """

from evallab.authoring import Number, Value, exercise


@exercise("hub-bags", title="Bags")
def hub_bags():
    found = 14
    return Number(Value(found / 40), prompt=f"A dog finds {found} of 40 bags. What share is that?")


@exercise("hub-boxes", title="Boxes")
def hub_boxes():
    boxes = [3, 4]
    prompt = "Add up the sizes of the boxes below."
    return Number(Value(sum(boxes), count=True), prompt=prompt, given_code=f"boxes = {boxes}")
"""
ANSWERS = {
    "hub_bags = ...": "hub_bags = 14 / 40",
    "hub_boxes = ...": "hub_boxes = sum(boxes)",
    "def accuracy(y_true, y_pred):\n    return ...": (
        "def accuracy(y_true, y_pred):\n    return (y_true == y_pred).mean()"
    ),
}
CORRECTIONS = {"found = 14\n": "found = 18\n", "boxes = [3, 4]": "boxes = [3, 9]"}


def run(folder: Path, *command: str) -> None:
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL, timeout=PATIENCE)


def publish(course: Path, bank: str) -> None:
    (course / BANK_FILE).write_text(bank, encoding="utf-8")
    run(course, sys.executable, "-m", "evallab", "build", "03")
    run(course, "git", "add", ".")
    who = ("-c", "user.name=Teacher", "-c", "user.email=teacher@example.org")
    run(course, "git", *who, "commit", "-m", "Publish")


def replaced(text: str, changes: dict[str, str]) -> str:
    for old, new in changes.items():
        text = text.replace(old, new)
    return text


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"http://127.0.0.1:{probe.getsockname()[1]}"


@contextmanager
def hub(scratch: Path, token: str) -> Iterator[str]:
    """Nobody can log in: only the holder of `token` gets through."""
    address = free_address()
    scopes = ["admin:users", "admin:servers", "access:servers"]
    settings = {
        "JupyterHub": {
            "bind_url": address,
            "hub_bind_url": free_address(),
            "authenticator_class": "null",
            "spawner_class": "simple",
            "services": [{"name": "class", "api_token": token}],
            "load_roles": [{"name": "class", "scopes": scopes, "services": ["class"]}],
        },
        "ConfigurableHTTPProxy": {"api_url": free_address()},
        "SimpleLocalProcessSpawner": {"home_dir_template": str(scratch / "{username}")},
        "Spawner": {
            "ip": "127.0.0.1",
            "args": ["--allow-root"],
            "http_timeout": PATIENCE,
            "environment": {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        },
    }
    (scratch / "hub.json").write_text(json.dumps(settings), encoding="utf-8")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    with (scratch / "hub.log").open("wb") as log:
        command = [sys.executable, "-m", "jupyterhub", "-f", "hub.json"]
        env = os.environ | {"PATH": path}
        process = psutil.Popen(command, cwd=scratch, env=env, stdout=log, stderr=log)
    try:
        wait_until(lambda: requests.get(f"{address}/hub/api", timeout=PATIENCE).ok)
        yield address
    except Exception:
        print((scratch / "hub.log").read_text(encoding="utf-8")[-3000:], file=sys.stderr)
        raise
    finally:
        family = [process, *process.children(recursive=True)]
        process.terminate()
        for survivor in psutil.wait_procs(family, timeout=30)[1]:
            with suppress(psutil.NoSuchProcess):
                survivor.kill()


def wait_until(is_ready: Any) -> None:
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            if is_ready():
                return
        time.sleep(0.5)
    raise TimeoutError("The hub or a server did not start.")


class Student:
    """Does through the hub's proxy what JupyterLab does for a person."""

    def __init__(self, name: str, address: str, token: str, course: Path) -> None:
        self.name, self.address, self.course = name, address, course
        self.home, self.server = course.parent / name, f"/user/{name}"
        self.headers = {"Authorization": f"token {token}"}

    def ask(self, method: str, path: str, **details: Any) -> requests.Response:
        url = self.address + path
        reply = requests.request(method, url, headers=self.headers, timeout=PATIENCE, **details)
        reply.raise_for_status()
        return reply

    def pull(self) -> None:
        link = {"repo": self.course.as_uri(), "targetpath": "course"}
        events = self.ask("GET", f"{self.server}/git-pull/api", params=link).text
        assert '"finished"' in events, events

    def open(self, path: str) -> Any:
        model = self.ask("GET", f"{self.server}/api/contents/course/{path}").json()
        return nbformat.from_dict(model["content"])

    def save(self, path: str, notebook: Any) -> None:
        model = {"type": "notebook", "content": notebook}
        self.ask("PUT", f"{self.server}/api/contents/course/{path}", json=model)

    def run(self, path: str, cells: list[Any]) -> list[str]:
        """Stores the outputs in the cells, and gives each cell's as text."""
        session = {"path": f"course/{path}", "name": Path(path).name, "type": "notebook"}
        kernel = self.ask("POST", f"{self.server}/api/sessions", json=session).json()["kernel"]
        url = f"ws{self.address[4:]}{self.server}/api/kernels/{kernel['id']}/channels"
        with closing(websocket.create_connection(url, PATIENCE, header=self.headers)) as channel:
            for cell in (cell for cell in cells if cell.cell_type == "code"):
                cell.outputs = list(outputs_of(cell.source, channel))
        return [json.dumps(cell.get("outputs", []), ensure_ascii=False) for cell in cells]

    def replies(self, notebook: Any) -> list[str]:
        return self.run(EXERCISES, [c for c in notebook.cells if 'check("hub-' in c.source])

    def first_day(self) -> None:
        user = f"/hub/api/users/{self.name}"
        self.ask("POST", user)
        self.ask("POST", f"{user}/server")
        wait_until(lambda: self.ask("GET", user).json()["server"])
        self.pull()
        # Half of the class also type a note on the very line that will be corrected.
        note = (
            {"What share is that?": "What share is that? Ask Bo."} if int(self.name[1:]) % 2 else {}
        )
        for path in (f"notebooks/{LESSON}.ipynb", EXERCISES):
            notebook = self.open(path)
            for cell in notebook.cells:
                cell.source = replaced(cell.source, ANSWERS | note)
            said = "".join(self.run(path, notebook.cells))
            self.save(path, notebook)
        assert said.count('"✓ Correct') == len(ANSWERS)

    def megabytes(self) -> tuple[float, float]:
        """The server's and its kernels': with shared pages divided among their users, and not."""
        ours = [p for p in psutil.Process().children(recursive=True) if self._owns(p)]
        sizes = [process.memory_full_info() for process in ours]
        return sum(size.pss for size in sizes) / 1e6, sum(size.rss for size in sizes) / 1e6

    def _owns(self, process: psutil.Process) -> bool:
        with suppress(psutil.Error):
            return process.environ().get("JUPYTERHUB_USER") == self.name
        return False

    def take_correction(self) -> int:
        """Returns how many of the two questions the pull left with their old numbers."""
        still_open = self.open(EXERCISES)
        self.pull()
        assert all("Reload Notebook" in reply for reply in self.replies(still_open))
        pulled = self.open(EXERCISES)
        left = [old in json.dumps(pulled) for old in ("finds 14 of 40", "boxes = [3, 4]")]
        assert ["evallab update" in reply for reply in self.replies(pulled)] == left
        if any(left):
            self.run(EXERCISES, [nbformat.v4.new_code_cell("%run -m evallab update ..")])
        renewed = self.open(EXERCISES)
        text = "\n".join(cell.source for cell in renewed.cells)
        assert all(part in text for part in ["finds 18 of 40", *ANSWERS.values()])
        assert ("Ask Bo." in text) == ("Ask Bo." in json.dumps(still_open))
        for cell in renewed.cells:
            cell.source = cell.source.replace("14 / 40", "18 / 40")
        assert all("✓ Correct" in x and "Reload" not in x for x in self.replies(renewed))
        self.save(EXERCISES, renewed)
        return sum(left)

    def start_afresh(self) -> None:
        """After a pull, git's own copy has the answers in it, so `git restore` gives no blank."""
        folder = self.home / "course"
        (folder / EXERCISES).rename(folder / "exercises" / "mine.ipynb")
        run(folder, "git", "restore", EXERCISES)
        assert "sum(boxes)" in json.dumps(self.open(EXERCISES))
        (folder / EXERCISES).unlink()
        self.pull()
        assert (folder / EXERCISES).read_bytes() == (self.course / EXERCISES).read_bytes()


def outputs_of(code: str, channel: websocket.WebSocket) -> Iterator[Any]:
    request = Session().msg("execute_request", {"code": code, "silent": False, "allow_stdin": True})
    channel.send(json.dumps({**request, "channel": "shell"}, default=str))
    while True:
        text = channel.recv()
        message = json.loads(text) if isinstance(text, str) else {}  # bytes are a widget's picture
        if message.get("parent_header", {}).get("msg_id") != request["msg_id"]:
            continue
        assert message["msg_type"] != "error", message["content"]
        if message["msg_type"] in ("stream", "display_data", "execute_result"):
            yield nbformat.v4.output_from_msg(message)
        elif message["content"].get("execution_state") == "idle":
            return


def main(size: int) -> None:
    if not shutil.which("configurable-http-proxy"):
        sys.exit("Put configurable-http-proxy on the path. npm and conda-forge have it.")
    token = secrets.token_hex(32)
    with TemporaryDirectory() as scratch, hub(Path(scratch), token) as address:
        course = Path(scratch, "course")
        run(Path(scratch), sys.executable, "-m", "evallab", "start", "course", "--no-open")
        (course / ".evallab-edition.json").unlink()
        run(course, "git", "init", "--initial-branch=main")
        bank = (course / BANK_FILE).read_text(encoding="utf-8")
        publish(course, bank + ADDED)
        students = [Student(f"s{n}", address, token, course) for n in range(size)]
        with ThreadPoolExecutor(4) as pool:
            start = time.perf_counter()
            list(pool.map(Student.first_day, students))
            print(f"{size} students ran both notebooks: {time.perf_counter() - start:.0f} s")
            shared, alone = zip(*map(Student.megabytes, students), strict=True)
            print(f"MB a student, shared pages divided: median {statistics.median(shared):.0f}")
            print(f"MB a student, resident: most {max(alone):.0f}")
            everyone = psutil.Process().children(recursive=True)
            print(
                f"MB in all: {sum(p.memory_full_info().pss for p in everyone) / 1e6:.0f}",
                flush=True,
            )
            publish(course, bank + replaced(ADDED, CORRECTIONS))
            left = sum(pool.map(Student.take_correction, students))
            print(f"Questions that the pull left with old numbers: {left} of {2 * size}")
            print("Each of those said so when checked. After the update, every answer was there.")
            list(pool.map(Student.start_afresh, students))
            print("`git restore` gave no blank notebook. Renaming it and pulling again did.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", nargs="?", type=int, default=20)
    main(parser.parse_args().students)
