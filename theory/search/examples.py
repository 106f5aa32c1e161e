"""Tell a `max_examples` that a test's `@settings` gives from one that it has only inherited.

Hypothesis does not record which it is, and 100 may be either. So the default is made an `int` of a
kind of its own, which a test that gives no number inherits.
"""

from hypothesis import settings


class _Inherited(int):
    pass


def mark_the_default() -> None:
    """Before any claim is declared. It changes no setting's value."""
    present = settings()
    settings.register_profile("lemmacheck", present, max_examples=_Inherited(present.max_examples))
    settings.load_profile("lemmacheck")


def is_given(count: int) -> bool:
    """Under a profile that was loaded later, a number that equals its own may be inherited."""
    default = settings().max_examples
    return type(count) is not _Inherited and (type(default) is _Inherited or count != default)
