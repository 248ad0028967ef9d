import io
import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

import agent_first_data
import pytest

from afpdf.cli.dispatch import main
from afpdf.isolation.launch import launcher


class Answer(NamedTuple):
    code: int
    stdout: bytes
    stderr: bytes

    @property
    def result(self):
        assert (self.code, self.stderr) == (0, b"")
        return self._event(self.stdout)["result"]

    @property
    def error(self):
        assert self.code != 0
        return self._event(self.stderr)["error"]

    @staticmethod
    def _event(line):
        event = json.loads(line)
        agent_first_data.validate_protocol_event(event, strict=True)
        return event


@pytest.fixture
def cli(tmp_path, monkeypatch, capfdbinary):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        code = main(list(map(str, arguments)))
        return Answer(code, *capfdbinary.readouterr())

    return run


@pytest.fixture
def faults(tmp_path, monkeypatch):
    """Workers started from now on obey CRASH, HANG, DOZE, HOG and DOOM in a page's text."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("faults")), prepend=os.pathsep)
    monkeypatch.setenv("AFPDF_TEST_FOLDER", str(tmp_path))
    launcher.stop()
    yield
    launcher.stop()
