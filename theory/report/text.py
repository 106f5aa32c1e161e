"""Prose, numbers and relations as HTML. Whatever comes in stays text."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from markupsafe import Markup, escape

from theory.errors import InputError
from theory.orders.syntax.latex import relation_as_latex
from theory.report.maths import Unsettable, mathml
from theory.report.powers import exponents_in
from theory.report.prose import Span, spans
from theory.results.scenario import Section

# A formula takes the punctuation beside it along, so that no line starts with a full stop.
_FORMULA = re.compile(r"([(\[]?)(<math>.*?</math>)([)\].,;:]*)", re.DOTALL)
_GREEK = "αβγδεζηθκλμνξπρστφχψω"
_LETTERS = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in _GREEK
}
_SHORTHAND = re.compile(
    r"(?<![\w.])(?P<mantissa>\d(?:\.\d+)?)e(?P<exponent>[-+]?\d+)\b"
    rf"|(?<![\w.-])(?P<greek>{'|'.join(_LETTERS)}|[{_GREEK}](?=_))"
    r"(?:_(?P<index>[A-Za-z0-9]{1,3}))?(?![A-Za-z0-9_-])"
    r"|(?<= )(?P<sign><<|>>|<~|>~|<=|>=)(?= )|(?P<equals> = )"
)
_SIGNS = {"<<": "≪", ">>": "≫", "<~": "≲", ">~": "≳", "<=": "≤", ">=": "≥"}
_MOST_DIGITS = 17
# A page names the same parameters and families thousands of times.
_TEXTS_KEPT = 8192


def prose(text: str) -> Markup:
    """Text with LaTeX in it. What cannot be set is shown as typed."""
    return _with_formulas(text, shorthand=False)


def setting(text: str) -> Markup:
    """As `prose`, and `sigma_0 = d^(-1/4)` or `1e+40` is made easier on the eye."""
    return _with_formulas(text, shorthand=True)


def relation(text: str, section: Section | None = None) -> Markup:
    """An assumption or a step, as a scenario writes it."""
    try:
        pieces = mathml(relation_as_latex((section or Section()).relation(text)))
    except (InputError, Unsettable):
        pieces = ()
    return Markup("<wbr>").join(pieces) or escape(text)


def number(value: float | None, digits: int = 3) -> Markup:
    if value is None or math.isnan(value):
        return Markup("–")
    if math.isinf(value):
        return Markup("∞" if value > 0 else "−∞")
    if 10**digits <= abs(value) < 10**6:
        return Markup(f"{value:,.0f}".replace("-", "−"))
    return _shorthand(f"{value or 0:.{digits}g}").replace("-", "−")


def beside(value: float | None, other: float | None) -> Markup:
    """A number with enough digits to tell it from the one it is compared with."""
    if value is None or other is None or value == other:
        return number(value)
    enough = (n for n in range(3, _MOST_DIGITS) if number(value, n) != number(other, n))
    if (digits := next(enough, _MOST_DIGITS)) > 3:
        digits = next(enough, digits)  # Or the difference in the last would look like rounding.
    return number(value, digits)


def power_of_d(slack: str, log_slack: str = "0") -> Markup:
    """An exponent slack, as the factor that it stands for."""
    powers = {"d": slack, "(log d)": log_slack}
    return setting(" ".join(f"{b}^({p})" for b, p in powers.items() if p != "0") or "1")


def counted(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or f'{noun}s'}"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


@lru_cache(maxsize=_TEXTS_KEPT)
def _with_formulas(text: str, *, shorthand: bool) -> Markup:
    html = "".join(_span(each, shorthand=shorthand) for each in spans(text))
    return Markup(_FORMULA.sub(r'<span class="m">\g<0></span>', html))


def _span(span: Span, *, shorthand: bool) -> Markup:
    match span.kind:
        case "text":
            html = _shorthand(span.text) if shorthand else escape(span.text)
        case "code":
            html = Markup("<code>{}</code>").format(span.text)
        case "source":
            html = Markup('<span class="unset" title="{}">{}</span>').format(
                span.problem, span.text
            )
        case "break":
            html = Markup("<br>")
        case "maths" | "display":
            html = Markup("<wbr>").join(mathml(span.text, display=span.kind == "display"))
    for style in sorted(span.styles):
        html = Markup("<{0}>{1}</{0}>").format(style, html)
    return html


@lru_cache(maxsize=_TEXTS_KEPT)
def _shorthand(text: str) -> Markup:
    parts, end = [], 0
    for start, stop, exponent in exponents_in(text):
        parts += [_with_signs(text[end:start]), _raised(_shorthand(exponent))]
        end = stop
    return Markup().join([*parts, _with_signs(text[end:])])


@lru_cache(maxsize=_TEXTS_KEPT)
def _with_signs(text: str) -> Markup:
    parts, end = [], 0
    for found in _SHORTHAND.finditer(text):
        parts += [escape(text[end : found.start()]), _spelled(found)]
        end = found.end()
    return Markup().join([*parts, escape(text[end:])])


def _spelled(found: re.Match[str]) -> Markup:
    if found["equals"]:
        return Markup("\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
    if found["sign"]:
        return escape(_SIGNS[found["sign"]])
    if found["greek"]:
        return _LETTERS.get(found["greek"], found["greek"]) + (
            Markup("<sub>{}</sub>").format(found["index"]) if found["index"] else Markup()
        )
    factor = "" if found["mantissa"] == "1" else f"{found['mantissa']}×"
    return f"{factor}10" + _raised(re.sub(r"^\+?(-?)0*(?=\d)", r"\1", found["exponent"]))


def _raised(power: str) -> Markup:
    return Markup("<sup>{}</sup>").format(power.replace("-", "−"))
