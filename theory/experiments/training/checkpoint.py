"""A training's state on disk, from which it resumes exactly."""

import hashlib
import json
import pickle
import zipfile
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from theory._files import replacing
from theory.errors import InputError
from theory.experiments.training.recipe import Model, Recipe

FORMAT = 1


class State(TypedDict):
    network: dict[str, Tensor]
    optimizer: dict[str, Any] | None
    """None once the training has finished."""
    predictions: list[Tensor]
    confidence: list[Tensor]
    errors: list[int]


def file_name(recipe: Recipe, seed: int, arrays: Iterable[NDArray[Any]]) -> str:
    """A name that changes with anything that decides the training, so no other resumes from it."""
    digest = hashlib.sha256(json.dumps([asdict(recipe), seed], sort_keys=True).encode())
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    model = recipe.model if isinstance(recipe.model, Model) else "pretrained"
    return f"{model}-{digest.hexdigest()[:16]}.pt"


def save(path: Path, state: State) -> None:
    # Given a path rather than a file, PyTorch reports a full disk as no OSError.
    with replacing(path) as scratch, scratch.open("wb") as file:
        try:
            torch.save({"format": FORMAT, **state}, file)
        except RuntimeError as error:
            raise error.__context__ or error from None


def load(path: Path) -> State:
    """Read tensors and plain values only: a file that holds code is refused, not run."""
    mend = "Delete it to start that training again."
    try:
        with zipfile.ZipFile(path) as archive:  # PyTorch itself verifies no checksum.
            intact = archive.testzip() is None
        stored = torch.load(path, map_location="cpu", weights_only=True) if intact else None
    except (OSError, RuntimeError, EOFError, pickle.UnpicklingError, zipfile.BadZipFile):
        stored = None
    if isinstance(stored, dict) and (found := stored.pop("format", FORMAT)) != FORMAT:
        raise InputError(f"{path}: has format {found!r}, and this version reads {FORMAT}. {mend}")
    if not isinstance(stored, dict) or stored.keys() != State.__required_keys__:
        raise InputError(f"{path}: is damaged, or is no checkpoint. {mend}")
    return State(**stored)  # type: ignore[typeddict-item]
