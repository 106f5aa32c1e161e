"""The many spellings of an order of growth, and the ones that cannot be read safely."""

import re
import unicodedata
from functools import partial
from itertools import accumulate

from theory.errors import did_you_mean

MAX_DEPTH = 12

RELATIONS = "Compare with <<, <~, ~, >~, >>, or = o(…), O(…), Theta(…), Omega(…), omega(…)."

_FUNCTIONS = ("sqrt", "log", "ln", "max", "min", "poly", "polylog")
_ACCENTS = ("tilde", "widetilde", "hat", "widehat", "bar", "overline")
_ANALYTIC = ("exp", "sin", "cos", "sinh", "cosh", "tanh")
_LANDAU = r"(?:o|O|Theta|Omega|omega|Θ|Ω|ω)"
_LOOKALIKES = str.maketrans("−–‐⋅·∙∗×÷∕⁄[]⪅≾⪆≿≃≍∼𝒪ℴ∥⩽⩾′≔≜", "---*****///()≲≲≳≳~~~Oo‖≤≥'==")
_FONTS = (
    "mathcal",
    "mathrm",
    "mathbf",
    "mathsf",
    "mathit",
    "boldsymbol",
    "bm",
    "operatorname",
    "text",
    "textrm",
    "textnormal",
)
_FONT = rf"\\(?:{'|'.join(_FONTS)})\s*\{{\s*(\\?\w+)\s*\}}"
_SIZES = [size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r")]
_LATEX = {
    **dict.fromkeys(("left", "right", "quad", "qquad", *",;:! ", *_SIZES, *_FONTS), ""),
    **dict.fromkeys(("|", "Vert", "lVert", "rVert"), "‖"),
    **dict.fromkeys(("lvert", "rvert"), "|"),
    **dict.fromkeys(("coloneqq", "triangleq"), "="),
    **dict.fromkeys(("ast", "star"), "*"),
    "leqslant": "≤",
    "geqslant": "≥",
    "infty": "∞",
    **dict.fromkeys(("cdot", "times"), "*"),
    **dict.fromkeys(("sim", "asymp", "simeq"), "~"),
    **dict.fromkeys(("frac", "tfrac", "dfrac"), "⁄"),
    "ll": "<<",
    "gg": ">>",
    "lesssim": "<~",
    "gtrsim": ">~",
    "in": "∈",
    "le": "≤",
    "ge": "≥",
    "leq": "≤",
    "geq": "≥",
    "vee": "∨",
    "wedge": "∧",
    "{": "(",
    "}": ")",
    "ell": "ell",
    **{f"var{name}": name for name in ("epsilon", "theta", "phi", "rho", "sigma")},
}

_TILDED = r"(O|Theta|Omega|Θ|Ω)"
# The grammar knows a tilde as ˜ before a name, and the Landau omega as ⍵.
_RESPELLINGS = (
    (r"[.,;]\s*$", ""),
    (rf"\b(?:wide)?tilde\s*\{{\s*{_TILDED}\s*\}}(?=\s*\()", r"˜\1"),
    (rf"\b(?:wide)?tilde[\s_]*{_TILDED}(?=\s*\()", r"˜\1"),
    (rf"(?<!\w){_TILDED}(?:\u0303|_?tilde)(?=\s*\()", r"˜\1"),
    (r"\b(?:wide)?(tilde|hat)\s*\{\s*([A-Za-zα-ω]+)\s*\}", r"\2_\1"),
    (r"\b(?:bar|overline)\s*\{\s*([A-Za-zα-ω]+)\s*\}", r"\1_bar"),
    (r"\bpoly\s*[- ]\s*log\b", "polylog"),
    (r"([=∈≤≥]|\bin\s)\s*(?:omega|ω)(?=\s*\()", r"\1⍵"),
)

# What the grammar would accept but misread. The caret goes under the group called `at`.
_TRAPS = (
    (
        r"(?P<at>[\b\f\r][a-z]|\t(heta|au|imes|ilde|ext)|\n(u\b|u_))",
        "In double quotes a backslash is an escape. Put LaTeX in 'single quotes'.",
    ),
    (
        r"(\^|\*\*)\s*[-+]?[0-9.]+(?P<at>/)[0-9]",
        "This is ambiguous. Write d^(1/2), or (d^2)/2.",
    ),
    (
        r"((?<![\w.])[0-9]+(?=,[0-9])|[0-9]\.[0-9]+(?=\.))(?P<at>[,.])",
        "Write decimals with one point, and a space after a comma.",
    ),
    (
        r"/\s*[0-9.]+(?![eE][-+]?[0-9])(?P<at>[A-Za-zα-ω√(])",
        "1/2d is ambiguous. Write 1/(2 d) or d/2.",
    ),
    (
        r"(?i)\b(log|ln)\s+(?!log|ln)\w+?\s*(?P<at>\^(?!\s*\{?\s*\*)|\*\*|[⁻⁰¹²³⁴-⁹])",
        "This is ambiguous. Write log(d)^2 for the square of the logarithm.",
    ),
    (
        r"(?i)\b(?P<at>(log|ln)(_?[0-9]+|d|n|log)\b|log[₀-₉]|lg\b)",
        "Write log(d), log(n) or log(log(d)). A base is a constant factor, and changes no order.",
    ),
    (
        r"(?P<at>\b(wide)?tilde\b|\u0303)",
        "A tilde goes on O, Omega or Theta with a bracket after it, or on one letter.",
    ),
    (
        r"(?P<at>\bexp\b)",
        "Only powers of d and log(d) are decided. Compare the logarithms of the two sides.",
    ),
    (rf"(<<|>>|~|[≪≲≳≫])\s*(?P<at>{_LANDAU})\s*\(", f"Use one notation at a time. {RELATIONS}"),
)


class Slip(Exception):
    """A mistake at a position in the text."""

    def __init__(self, position: int | None, problem: str) -> None:
        self.position, self.problem = position or 0, problem


def latin(name: str) -> str:
    """Spell Greek letters and subscripts out: σ₀ is sigma_0."""
    name = unicodedata.normalize("NFKC", re.sub("(?<![₀-₉_])(?=[₀-₉])", "_", name))
    if name[0].isascii():
        return name
    letter = unicodedata.name(name[0]).split()[-1].lower().replace("lamda", "lambda")
    return (letter.title() if name[0].isupper() else letter) + name[1:]


GREEK_NAMES = {latin(chr(code)) for code in range(ord("α"), ord("ω") + 1)}


def plain(text: str) -> str:
    """The text without LaTeX and lookalike signs. It keeps its length, so carets stay in place."""
    text = unadorned(text)
    for pattern, spelling in _RESPELLINGS:
        text = re.sub(pattern, partial(_padded, spelling), text)
    _screen(text)
    return text


def _padded(spelling: str, found: re.Match[str]) -> str:
    return found.expand(spelling).rjust(len(found[0]))


def unadorned(text: str) -> str:
    """As `plain`, without what only orders of growth refuse."""
    text = "".join(map(_upright, text.translate(_LOOKALIKES))).replace("$", " ")
    text = re.sub(_FONT, partial(_padded, r"\1"), text)
    text = re.sub(r"\\(hat|bar) +([A-Za-z])\b", partial(_padded, r"\2_\1"), text)
    text = re.sub(r"_(\\[A-Za-z]+)", lambda found: _subscript(found[1]).ljust(len(found[0])), text)
    text = re.sub(r"\\([A-Za-z]+|.)", lambda found: _command(found).rjust(len(found[0])), text)
    text = re.sub(r"_\{ *(\w+|∞) *\}", lambda found: f"_{found[1]}".ljust(len(found[0])), text)
    for position, depth in enumerate(accumulate((c in "({") - (c in ")}") for c in text)):
        if depth > MAX_DEPTH:
            raise Slip(position, f"Brackets may nest at most {MAX_DEPTH} deep.")
    return text


def _subscript(command: str) -> str:
    name = _LATEX.get(command[1:], command[1:])
    return f"_{name if name.lower() in (*GREEK_NAMES, '∞') else command}"


def _upright(character: str) -> str:
    """Text copied from a PDF has its own code points for italic letters."""
    is_styled = "\N{MATHEMATICAL BOLD CAPITAL A}" <= character <= "\U0001d7ff"
    return unicodedata.normalize("NFKC", character) if is_styled else character


def _command(found: re.Match[str]) -> str:
    name = found[1]
    if name in _LATEX:
        return _LATEX[name]
    if name.lower() in GREEK_NAMES or name in (*_FUNCTIONS, *_ANALYTIC, *_ACCENTS):
        return name
    hint = did_you_mean(name, [*_LATEX, *GREEK_NAMES, *_FUNCTIONS])
    raise Slip(
        found.start(), f"This LaTeX command is not known here. Write your own macros out.{hint}"
    )


def _screen(text: str) -> None:
    """Refuse what the grammar would accept but misread."""
    for pattern, problem in _TRAPS:
        if trap := re.search(pattern, text):
            raise Slip(trap.start("at"), problem)
    for call in re.finditer(r"\b([A-Za-z]{2,})\(", text):
        name = call[1]
        if not (re.fullmatch(_LANDAU, name) or name.lower() in _FUNCTIONS or name in GREEK_NAMES):
            raise Slip(
                call.start(),
                f"{name} is no function.{did_you_mean(name, _FUNCTIONS)} "
                "For a product, put a space or * before (.",
            )
