"""Real JupyterLab in headless Chromium, for the browser tests and the benchmarks."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

PATIENCE = 180_000  # milliseconds; the tests share their machine with one another
_AS_STARTED = Path(__file__).resolve().parents[1] / "evallab" / "commands" / "jupyter"
_SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}


def find_chromium():
    names = [os.environ.get("EVALLAB_BROWSER"), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


@contextmanager
def chromium():
    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=quiet)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def jupyterlab(root, theme="JupyterLab Light"):
    """Serve `root` with settings of its own. Yields a function from a file to its address."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home, token = Path(scratch), secrets.token_hex(16)
        for name, values in {**_SETTINGS, "apputils-extension/themes": {"theme": theme}}.items():
            path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values), encoding="utf-8")
        folders = {
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
            "JUPYTER_RUNTIME_DIR": "runtime",
            "JUPYTER_DATA_DIR": "data",
        }
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
            + [f"--port={20000 + secrets.randbelow(10000)}", f"--ServerApp.root_dir={root}"]
            + ["--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"],
            env=os.environ
            | {k: str(home / v) for k, v in folders.items()}
            | {"JUPYTER_TOKEN": token, "JUPYTER_CONFIG_PATH": str(_AS_STARTED)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            url = _address(server, home / "runtime")
            yield lambda file: f"{url}lab/tree/{file}?token={token}&reset"
        finally:
            _end(server)


def _address(server, runtime):
    deadline = time.monotonic() + PATIENCE / 1000
    while server.poll() is None and time.monotonic() < deadline:
        for info in runtime.glob("jpserver-*.json"):
            if text := info.read_text(encoding="utf-8"):
                wait_until_listening(json.loads(text))
                return json.loads(text)["url"]
        time.sleep(0.1)
    raise RuntimeError("JupyterLab did not start.")


def wait_until_listening(info):
    """Jupyter announces its address a moment before it answers there."""
    for _ in range(600):
        with suppress(OSError), socket.create_connection((info["hostname"], info["port"])):
            return
        time.sleep(0.1)


def _end(server):
    if server.poll() is None:
        family = psutil.Process(server.pid).children(recursive=True)
        server.terminate()
        server.wait(60)
        for kernel in psutil.wait_procs(family, timeout=2)[1]:
            kernel.kill()


def open_notebook(browser, address, width=1280, height=720):
    page = browser.new_page(viewport={"width": width, "height": height})
    page.set_default_timeout(PATIENCE)
    page.goto(address)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.evaluate("jupyterapp.shell.collapseLeft()")
    return page


def command(page, name):
    """Run a JupyterLab command, such as notebook:run-all-cells, and wait for it to finish."""
    page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)


def run_cell(page, text):
    """Run the first code cell that contains `text`, and return it."""
    index = page.evaluate(
        """text => {
            const notebook = jupyterapp.shell.currentWidget.content;
            return notebook.activeCellIndex = notebook.widgets.findIndex(
                cell => cell.model.type == 'code' && cell.model.sharedModel.source.includes(text));
        }""",
        text,
    )
    command(page, "notebook:run-cell")
    return page.locator(".jp-Notebook .jp-Cell").nth(index)


def replace_in_cell(page, old, new):
    """Edit the first code cell that contains `old`."""
    page.evaluate(
        """([old, replacement]) => {
            const cell = jupyterapp.shell.currentWidget.content.widgets
                .filter(cell => cell.model.type == 'code')
                .map(cell => cell.model.sharedModel)
                .find(cell => cell.getSource().includes(old));
            cell.setSource(cell.getSource().replace(old, replacement));
        }""",
        [old, new],
    )
