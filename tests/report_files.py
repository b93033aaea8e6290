"""Running `evallab report` on a file that a test makes."""

import json

import pytest
from openpyxl import Workbook

from evallab.cli import main


def runner(tmp_path, capsys):
    """Gives the parsed JSON, or the message if the file is refused."""

    def run(content, *flags):
        path = tmp_path / "data"
        if isinstance(content, Workbook):
            content.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        status = main(["report", str(path), "--json", *flags])
        out, err = capsys.readouterr()
        assert not (out if status else err)
        return err if status else json.loads(out, parse_constant=pytest.fail)

    return run


def estimate(result, name):
    assert isinstance(result, dict), result
    return result["metrics"][name]["estimate"]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book
