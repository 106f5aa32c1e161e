from dataclasses import dataclass

import pytest
from hypothesis import settings

from theory.cli import main

settings.register_profile("tests", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("tests")


@dataclass
class Finished:
    status: int
    out: str
    err: str


@pytest.fixture
def lemmacheck(capfd, tmp_path, monkeypatch):
    """Run the command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Finished(stop.value.code or 0, *capfd.readouterr())

    return run
