import csv
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("transformers")

import torch
import transformers  # It loads its models on first use, so only the worker that needs them waits.

from theory import InputError
from theory.experiments.training.pretrained import embedded, tokenised

FILLERS = ["the", "film", "plot", "cast", "was", "is", "very", "so"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """A folder with a tiny, untrained BERT."""
    folder = tmp_path_factory.mktemp("bert")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "good", "bad", *FILLERS]
    (folder / "vocab.txt").write_text("\n".join(words))
    transformers.BertTokenizer.from_pretrained(folder).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(words),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=16,
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


def write_reviews(wrong):
    rng, lines = np.random.default_rng(0), ["review,label"]
    for row in range(80):
        word, other = rng.permutation(["good", "bad"])
        text = " ".join([*rng.choice(FILLERS, rng.integers(2, 5)), word, word])
        lines.append(f"{text},{other if row < wrong else word}")
    Path("reviews.csv").write_text("\n".join(lines))


def test_a_text_means_the_same_beside_longer_and_shorter_ones(model):
    texts = ["good", "the plot was very bad", "so good " * 100, ""] * 3
    tokens = tokenised(model, texts)
    assert tokens.shape == (12, 128)
    states = embedded(model, tokens)
    np.testing.assert_allclose(states[:4], states[8:], atol=1e-4)
    np.testing.assert_allclose(embedded(model, tokens[::-1].copy()), states[::-1], atol=1e-4)
    assert not np.allclose(states[0], states[1], atol=0.1)


def test_forget_finds_wrong_labels_of_texts(lemmacheck, model):
    write_reviews(wrong=4)
    done = lemmacheck("forget", "reviews.csv", "--model", model, "--rate", 0.01, "--epochs", 8)
    assert "Used as text: 'review'" in done.out
    with Path("scores.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["row"] for row in rows if row["forgotten"] == "1"] == ["1", "2", "3", "4"]
    assert [row["row"] for row in rows if row["kind"] == "mislabeled"] == ["1", "2", "3", "4"]


def test_the_preset_for_text_runs_end_to_end(lemmacheck, model):
    write_reviews(wrong=0)
    options = ("--data", "reviews.csv", "--model", model, "--epochs", 1, "--seeds", 1, "--json")
    summary = json.loads(lemmacheck("experiment", "forgetting-text", *options).out)
    assert summary["recipes"]["reference"][0]["model"] == model
    assert 0 <= summary["results"]["reference"]["AUC of SSFT"]["mean"] <= 1


@pytest.mark.parametrize(
    ("data", "message"),
    [("reviews.csv", "cannot be loaded as a model of text"), ("digits", "holds no text")],
)
def test_bad_input_gets_one_message(lemmacheck, data, message):
    write_reviews(wrong=0)
    Path("empty").mkdir()
    done = lemmacheck("forget", data, "--model", "./empty")
    assert done.status == 2
    assert message in done.err


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        ("no tokeniser", "knows few or none of these words|cannot be loaded"),
        ("cut weights", "cannot be loaded as a model of text"),
        ("more layers", "lacks 16 of its weights"),
    ],
)
def test_a_broken_model_gets_one_message(model, tmp_path, harm, message):
    folder = shutil.copytree(model, tmp_path / "broken")
    if harm == "no tokeniser":
        for each in [*folder.glob("tokenizer*"), folder / "vocab.txt"]:
            each.unlink()
    elif harm == "cut weights":
        os.truncate(folder / "model.safetensors", 2000)
    else:
        transformers.BertConfig.from_pretrained(folder, num_hidden_layers=2).save_pretrained(folder)
    with pytest.raises(InputError, match=message):
        tokenised(str(folder), ["the film was good"])


def test_a_short_model_reads_as_much_as_it_can(model, tmp_path):
    folder = str(shutil.copytree(model, tmp_path / "short"))
    transformers.BertModel(
        transformers.BertConfig.from_pretrained(folder, max_position_embeddings=8)
    ).save_pretrained(folder)
    assert embedded(folder, tokenised(folder, ["so good " * 9, "bad"])).shape == (2, 16)
