import json
from pathlib import Path
from unittest.mock import ANY

import numpy as np
import pytest

from theory import Inconclusive
from theory.report import figures

pytest.importorskip("torch")
pytest.importorskip("sklearn")

from theory.experiments import analogues, studies
from theory.experiments.presets import PRESETS
from theory.judging.means import interval

A_FEW_STEPS = ("--epochs", 1, "--steps", 1, "--batch-size", 8, "--width", 2)
STORED = {"emnist": "emnist-byclass"}


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@pytest.mark.parametrize("name", [name for name in PRESETS if name != "forgetting-text"])
def test_every_preset_runs_end_to_end(lemmacheck, write_official, monkeypatch, name):
    monkeypatch.setattr(studies, "MIXTURES", 3)
    preset, data = PRESETS[name], []
    if preset.data != ("digits",):
        data = ["--data", "data"]
        for source in set(preset.data) - {"digits"}:
            write_official(STORED.get(source, source))
    done = lemmacheck("experiment", name, *data, *A_FEW_STEPS, "--seeds", 1, "--json")
    assert done.status == 0
    summary, out = json.loads(done.out), Path("reports/experiments", name)
    assert summary | {"checksum": ANY} == json.loads((out / "summary.json").read_text())
    assert summary["data"] == [STORED.get(source, source) for source in preset.data]
    assert list(summary["recipes"]) == list(preset.variants)
    assert all(summary["results"].values())
    assert (out / "figure.png").read_bytes().startswith(b"\x89PNG")


def test_more_seeds_reuse_the_first_and_give_an_interval(lemmacheck, monkeypatch):
    monkeypatch.setattr(figures, "save", lambda *_: None)
    command = ("experiment", "complex-digits", *A_FEW_STEPS, "--out", "out")
    lemmacheck(*command, "--seeds", 1)
    written = {path: path.stat().st_mtime_ns for path in Path("out/checkpoints").iterdir()}
    done = lemmacheck(*command, "--seeds", 2)
    assert written == {path: path.stat().st_mtime_ns for path in written}
    assert len(list(Path("out/checkpoints").iterdir())) == 2 * len(written) == 8
    estimate = json.loads(Path("out/summary.json").read_text())["results"]["simple"]["mean FSLT"]
    assert estimate["interval"] == list(interval(estimate["values"], 0.95))
    assert "Digits is an analogue" in done.out


def test_a_preset_takes_the_users_own_images(lemmacheck, images):
    np.savez("own.npz", X=images.x, y=images.y)
    done = lemmacheck("experiment", "cutmix-digits", "--data=own.npz", "--model=mlp", *A_FEW_STEPS)
    assert done.out.startswith("cutmix-digits on own.npz")


def test_a_claim_says_what_to_install_when_its_data_is_missing(monkeypatch, tmp_path):
    monkeypatch.setenv("LEMMACHECK_DATA", str(tmp_path))
    with pytest.raises(Inconclusive, match="install Debian's dataset-fashion-mnist"):
        analogues.kinds("long-tail-fashion", seed=0)


def test_a_new_rate_keeps_the_ratios_between_recipes():
    variants = PRESETS["stability-digits"].changed(rate=0.2).variants
    assert [stage.rate for stage in variants["rate / 10"]] == pytest.approx([0.2, 0.02])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["cutmix-digit"], "Did you mean 'cutmix-digits'?"),
        (["cutmix-cifar10"], "images by class, with --data"),
        (["cutmix-cifar10", "--data", "."], "or the official files of cifar-10"),
        (["cutmix-digits", "--data", "table.csv"], "is a table"),
        (["long-tail-digits", "--data", "table.csv"], "has no superclasses"),
        (["complex-digits", "--data", "table.csv"], "needs the classes 0, 1, 2, 3"),
    ],
)
def test_bad_input_gets_one_message(lemmacheck, arguments, message):
    Path("table.csv").write_text("a,label\n1,x\n2,x\n3,y\n4,y\n")
    done = lemmacheck("experiment", *arguments)
    assert done.status == 2
    assert message in done.err
