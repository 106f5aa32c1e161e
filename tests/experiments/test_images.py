import csv
import json
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("torch")

from PIL import Image

from theory import InputError
from theory.experiments.data import datasets, images

CIFAR = ["airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"]


def write(folder, classes=("dark", "bright"), count=4, suffix="png"):
    rng = np.random.default_rng(0)
    for shade, name in enumerate(classes):
        (folder / name).mkdir(parents=True)
        for number in range(count):
            pixels = rng.integers(60, size=(8, 8, 3)) + 190 * shade // (len(classes) - 1)
            Image.fromarray(pixels.astype(np.uint8)).save(folder / name / f"{number}.{suffix}")
    return folder


def test_with_or_without_train_and_test(tmp_path):
    flat = datasets.load(str(write(tmp_path / "flat")))
    write(tmp_path / "split/Train")
    write(tmp_path / "split/val", count=1)
    split = datasets.load(str(tmp_path / "split"))
    assert flat.train.classes == split.test.classes == ("bright", "dark")
    assert (flat.train.x.shape, flat.test, len(split.test)) == ((8, 3, 8, 8), None, 2)
    np.testing.assert_array_equal(flat.train.x, split.train.x)
    assert (flat.names[0], split.names[0]) == ("bright/0.png", "Train/bright/0.png")


def test_a_class_may_be_called_train(tmp_path):
    assert datasets.load(str(write(tmp_path, ("bus", "train")))).train.classes == ("bus", "train")


def test_pictures_are_read_as_a_viewer_shows_them(tmp_path):
    grey = np.tile(np.arange(0, 240, 30, dtype=np.uint8), (8, 1))
    (folder := write(tmp_path, count=3) / "dark/more").mkdir()
    exif = Image.Exif()
    exif[0x0112] = 3
    Image.fromarray(grey).save(folder / "a.BMP")
    Image.fromarray(grey[:, ::-1]).save(folder / "b.png", exif=exif)
    Image.fromarray(grey.astype(np.uint16) * 257).save(folder / "c.png")
    Image.fromarray(np.dstack([0 * grey, 255 - grey])).save(folder / "d.png")
    Image.fromarray(grey.repeat(4, 0).repeat(4, 1)).save(folder / "e.tif")
    for name in ("._a.png", "Thumbs.db", "notes.txt"):
        (folder / name).write_text("no picture")
    data = datasets.load(str(tmp_path))
    for other in data.train.x[-4:]:
        np.testing.assert_allclose(other, data.train.x[-5], atol=0.05)
    assert data.provenance.unread == ("dark/more/notes.txt",)


def test_bad_folders_get_one_message(tmp_path, monkeypatch):
    (write(tmp_path / "cut") / "dark/1.png").write_bytes(b"\x89PNG")
    write(tmp_path / "nested/inner")
    write(tmp_path / "odd/train")
    write(tmp_path / "odd/test", ("dark", "grey"))
    write(tmp_path / "large", count=11)
    monkeypatch.setattr(images, "MOST_IMAGES", 20)
    for name, message in {
        "cut": r"1\.png: cannot be read as an image",
        "nested": "Did you mean .*inner",
        "odd": "has a class 'grey'",
        "large": "The limit is 20",
    }.items():
        with pytest.raises(InputError, match=message):
            datasets.load(str(tmp_path / name))


def test_cifar_10_is_found_by_its_classes_and_a_lossy_copy_says_so(lemmacheck, tmp_path):
    write(tmp_path / "data/any name/train", CIFAR, suffix="jpg")
    options = ("--data=data", "--epochs=1", "--seeds=1", "--json")
    summary = json.loads(lemmacheck("experiment", "forgetting-cifar10-small", *options).out)
    assert summary["data"] == ["cifar-10 as JPEG files"]


def test_forget_names_and_draws_the_misfiled_image(lemmacheck, tmp_path):
    folder = write(tmp_path / "pets", count=30)
    (folder / "dark/7.png").rename(folder / "bright/stray.png")
    assert "Most suspect rows: bright/stray.png" in lemmacheck("forget", "pets", "--epochs=4").out
    with Path("scores.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    worst = max(rows, key=lambda row: float(row["suspicion"]))
    assert (len(rows), worst["file"], worst["suggested"]) == (60, "bright/stray.png", "dark")
    assert Image.open("scores-suspects.png").format == "PNG"
