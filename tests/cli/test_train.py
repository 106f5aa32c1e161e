import json
import sys

import numpy as np
import pytest

from theory.cutmix.network import Activation

PATTERNS = {"erm": [1, 0.5, 0.5], "cutout": [1, 1, 0.5], "cutmix": [1, 1, 1]}


def accuracies(finished):
    by_tier = json.loads(finished.out)["test_accuracy"]
    return [by_tier[tier] for tier in ("common", "rare", "extreme")]


@pytest.fixture
def scenario(tmp_path):
    def write(text):
        (tmp_path / "s.toml").write_text(f"[cutmix.parameters]\n{text}")
        return "--scenario", "s.toml"

    return write


@pytest.mark.parametrize("method", PATTERNS)
def test_the_limit_engine_shows_each_pattern(lemmacheck, method):
    options = ["--engine", "limit", "--at-d", "1e60", "--steps", "1e80", "--json"]
    finished = lemmacheck("train", "--method", method.upper(), *options)
    assert accuracies(finished) == PATTERNS[method]
    assert json.loads(finished.out)["valid"]


def test_the_limit_engine_says_when_it_is_not_valid(lemmacheck):
    finished = lemmacheck("train", "--method", "erm", "--engine", "limit", "--steps", 100, "--json")
    assert not json.loads(finished.out)["valid"]
    assert "n/√d" in finished.err


@pytest.mark.parametrize("engine", ["dense", "gram"])
def test_a_saved_run_can_be_replayed_by_anyone(lemmacheck, scenario, engine):
    options = ["--method", "erm", "--engine", engine, "--steps", 20, "--save", "run.npz"]
    assert lemmacheck("train", *scenario("n = 10\nd = 100"), *options).status == 0
    saved, phi, signs = np.load("run.npz"), Activation(0.1, 1.0), np.array([1, -1])
    X, y, W = saved["X"], saved["y"], saved["W0"]
    for _ in range(20):
        g = y / (1 + np.exp(y * (phi(X @ W) @ signs).sum(axis=1)))
        W = W + np.einsum("i,ips,ipd->ds", g, phi.slope(X @ W) * signs, X) / len(y)
    np.testing.assert_allclose(saved["W"], W, atol=1e-12)


def test_it_prints_a_table_and_draws_a_plot(lemmacheck, tmp_path):
    options = ["--scenario", "separation", "--steps", 600, "--plot", "run.png"]
    finished = lemmacheck("train", "--method", "cutout", *options)
    assert "test accuracy 1.000 1.000 0.500" in " ".join(finished.out.split())
    assert (tmp_path / "run.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("eta", ["1e4", "1e307"])
def test_divergence_is_reported(lemmacheck, scenario, eta):
    options = ["--method", "cutmix", "--steps", 30, "--json"]
    finished = lemmacheck("train", *scenario(f"n = 20\neta = {eta}"), *options)
    assert (finished.status, json.loads(finished.out)["diverged"]) == (1, True)
    assert "diverged" in finished.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--steps -1", "whole number"),
        ("--steps nan", "whole number"),
        ("--steps 1,5", "comma"),
        ("--steps 1e30", "--engine limit"),
        ("--steps 1 --at-d 1e60", "--engine limit"),
        ("--steps 1 --at-d 4", "no setting there"),
        ("--steps 1 --scenario separation --engine dense", "--engine gram"),
        ("--steps 1 --engine limit --save a.npz", "no arrays"),
        ("--steps 1 --backend nunpy", "Did you mean 'numpy'"),
        ("--steps 1 --device cuda", "--backend torch"),
        ("--steps 1 --backend torch --device nowhere", "--"),
        ("--steps 1 --save scenario.toml", ".npz"),
        ("--steps 1 --plot a.docx", "a.docx"),
    ],
)
def test_bad_input_gets_one_message(lemmacheck, options, message):
    finished = lemmacheck("train", "--method", "erm", *options.split())
    assert (finished.status, finished.out, finished.err.count("\n")) == (2, "", 1)
    assert message in finished.err


def test_a_missing_backend_says_what_to_install(lemmacheck, monkeypatch):
    monkeypatch.setitem(sys.modules, "array_api_compat.cupy", None)
    finished = lemmacheck("train", "--method", "erm", "--steps", 1, "--backend", "cupy")
    assert (finished.status, "pip install cupy" in finished.err) == (2, True)
