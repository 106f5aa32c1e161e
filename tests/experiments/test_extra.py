"""What works, and what is said, without PyTorch."""

import sys

import pytest


@pytest.fixture
def without_torch(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)


@pytest.mark.usefixtures("without_torch")
@pytest.mark.parametrize(
    "arguments",
    [["forget", "digits"], ["experiment", "cutmix-digits"], ["verify", "--experiments"]],
)
def test_the_message_says_what_to_install(lemmacheck, arguments):
    done = lemmacheck(*arguments)
    assert done.status == 2
    assert 'pip install ".[experiments]"' in done.err


def test_the_presets_are_listed_without_importing_the_extra(python):
    done = python("-X", "importtime", "-m", "theory", "experiment")
    assert "cutmix-cifar10" in done.out
    assert "theory.experiments.presets" in done.err
    assert "torch" not in done.err
    assert "sklearn" not in done.err
