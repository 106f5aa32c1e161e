"""`lemmacheck minimizer`."""

from typing import Annotated

import typer

from theory import InputError
from theory import _options as options
from theory._terminal import show_json

_MOST_PATCHES = 10_000
_MOST_SAMPLES = 1e30


def command(
    patches: Annotated[int, typer.Option(metavar="P", help="Patches in a sample.")],
    positive: Annotated[str, typer.Option(metavar="N", help="Samples of the positive class.")],
    negative: Annotated[str, typer.Option(metavar="N", help="Samples of the negative class.")],
    as_json: options.Json = False,
) -> None:
    """Solve Lemma 31's equations for the outputs of CutMix."""
    from theory.cutmix.lemmas.e_init import is_balanced
    from theory.cutmix.lemmas.minimizer import Equations

    if not 3 <= patches <= _MOST_PATCHES:
        raise InputError(
            f"--patches {patches}: give 3 to {_MOST_PATCHES}. With fewer, there is no root."
        )
    positives = options.whole_number("--positive", positive, least=1, most=_MOST_SAMPLES)
    negatives = options.whole_number("--negative", negative, least=1, most=_MOST_SAMPLES)
    equations = Equations(patches, positives / negatives)
    roots, bounds = equations.root(), (equations.bounds(1), equations.bounds(-1))
    balanced = is_balanced(positives, positives + negatives)
    if as_json:
        names = ("z_positive", "z_negative", "bounds_positive", "bounds_negative", "balanced")
        show_json(dict(zip(names, (*roots, *bounds, balanced), strict=True)))
        return
    for name, z, (lower, upper) in zip(("positive", "negative"), roots, bounds, strict=True):
        print(f"z_{name} = {z:.12f}   Lemma 31's bounds: {lower:.4f} to {upper:.4f}")
    if not balanced:
        print("The lemma promises its bounds only where each class has 25/52 to 27/52 of the data.")
