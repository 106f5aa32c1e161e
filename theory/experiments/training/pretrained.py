"""A pretrained transformer as a classifier of texts."""

import copy
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from theory.errors import InputError
from theory.experiments.data.examples import Floats, Integers, standardised
from theory.experiments.training.recipe import Pretrained

_MOST_TOKENS = 128
_PADDING = -1
# Texts are read so many at a time, in order of length, since padding costs as much as words.
_AT_ONCE = 8


class Classifier(nn.Module):
    """A linear layer on the mean of the encoder's last states."""

    def __init__(self, model: Pretrained, classes: int) -> None:
        super().__init__()
        self.encoder = copy.deepcopy(_loaded(model)[1])
        # Half of a small model's weights are these, and few of them occur in any batch.
        self.encoder.get_input_embeddings().requires_grad_(False)
        self.head = nn.Linear(self.encoder.config.hidden_size, classes)

    def forward(self, tokens: Tensor) -> Tensor:
        return self.head(_pooled(self.encoder, tokens))


def tokenised(model: Pretrained, texts: Sequence[str]) -> Integers:
    """(n, tokens), padded on the right."""
    tokeniser, encoder = _loaded(model)
    # RoBERTa and its kin keep two of their positions for themselves.
    positions = getattr(encoder.config, "max_position_embeddings", None) or _MOST_TOKENS + 2
    most = min(_MOST_TOKENS, tokeniser.model_max_length, positions - 2)
    rows = tokeniser(list(texts), truncation=True, max_length=most)["input_ids"]
    counts = Counter(token for row in rows for token in row)
    words = sum(counts[each] for each in counts.keys() - {*tokeniser.all_special_ids})
    if counts[tokeniser.unk_token_id] >= words:
        raise InputError(
            f"{model}: its tokeniser knows few or none of these words. Is it missing from the "
            "model's folder, or for another language?"
        )
    if max(counts) >= encoder.get_input_embeddings().num_embeddings:
        raise InputError(f"{model}: its tokeniser has more words than the model. Is it another's?")
    longest = max(1, *map(len, rows))
    return np.array([row + [_PADDING] * (longest - len(row)) for row in rows])


@torch.no_grad()
def embedded(model: Pretrained, tokens: Floats) -> Floats:
    """(n, states): what the model makes of each text before any training."""
    return standardised(_pooled(_loaded(model)[1], torch.as_tensor(tokens)).numpy())


def _pooled(encoder: nn.Module, tokens: Tensor) -> Tensor:
    encoder.eval()  # Without dropout, a seed fixes the training and a checkpoint resumes it.
    lengths = (tokens != _PADDING).sum(dim=1).clamp(min=1)
    order, means = lengths.argsort(stable=True), []
    for rows in order.split(_AT_ONCE):
        batch = tokens[rows, : int(lengths[rows].max())]
        mask = batch != _PADDING
        states = encoder(input_ids=batch.clamp(min=0), attention_mask=mask.long()).last_hidden_state
        means.append((states * mask[..., None]).sum(dim=1) / lengths[rows, None])
    return torch.cat(means)[order.argsort()]


@cache
def _loaded(model: str) -> tuple[Any, Any]:
    """Its tokeniser and its encoder. Code that comes with a model is never run."""
    if find_spec("transformers") is None:
        raise InputError(
            f'{model}: needs Transformers. In a clone of Lemmacheck, run: pip install ".[text]"'
        )
    import transformers

    transformers.logging.disable_progress_bar()
    try:
        tokeniser = transformers.AutoTokenizer.from_pretrained(model, trust_remote_code=False)
        network, loading = transformers.AutoModel.from_pretrained(
            model, trust_remote_code=False, output_loading_info=True
        )
    except Exception as error:  # Each format of weights fails with errors of its own.
        cause = str(error).partition("\n")[0]
        raise InputError(f"{model}: cannot be loaded as a model of text ({cause})") from None
    # They would be drawn at random. We do not use the pooler.
    if absent := sorted(each for each in loading["missing_keys"] if "pooler" not in each):
        raise InputError(f"{model}: lacks {len(absent)} of its weights, such as {absent[0]}.")
    network = network.float()
    return tokeniser, network.get_encoder() if network.config.is_encoder_decoder else network
