"""The exception tree, and help with wording its messages."""

from collections.abc import Iterable
from difflib import get_close_matches


class LemmacheckError(Exception):
    """Base of every error that Lemmacheck raises on purpose."""


class InputError(LemmacheckError):
    """Bad input. The message names the file, the key and the mend; commands exit with status 2."""


class ClaimError(InputError):
    """A claim is declared or written wrongly."""


class Inconclusive(LemmacheckError):
    """No verdict can be reached: a solver failed, or no engine is valid for the setting."""


def did_you_mean(word: str, known: Iterable[str], *, likeness: float = 0.7) -> str:
    """Return `` Did you mean 'x'?`` for the nearest known word, or nothing if none is near."""
    by_folded = {name.casefold(): name for name in known if name != word}
    near = get_close_matches(word.casefold(), by_folded, n=1, cutoff=likeness)
    return f" Did you mean {by_folded[near[0]]!r}?" if near else ""
