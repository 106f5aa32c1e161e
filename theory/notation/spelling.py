"""The many spellings of a formula, and the ones that cannot be read safely."""

import re
import unicodedata
from collections.abc import Iterable
from functools import partial
from itertools import accumulate

from theory.errors import InputError, did_you_mean

MAX_DEPTH = 12

_FUNCTIONS = ("sqrt", "log", "ln", "max", "min", "poly", "polylog")
_ACCENTS = ("tilde", "widetilde", "hat", "widehat", "bar", "overline")
_ANALYTIC = ("exp", "sin", "cos", "tan", "arctan", "sinh", "cosh", "tanh", "erf", "binom")
LANDAU = r"(?:o|O|Theta|Omega|omega|Θ|Ω|ω)"
_LOOKALIKES = str.maketrans("−–‐⋅·∙∗×÷∕⁄[]⪅≾⪆≿≃≍∼𝒪ℴ∥⩽⩾′≔≜", "---*****///()≲≲≳≳~~~Oo‖≤≥'==")
_FONTS = (
    "mathbb",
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
    "sum": "∑",
    "prod": "∏",
    "nabla": "∇",
    "langle": "⟨",
    "rangle": "⟩",
    "ne": "≠",
    "neq": "≠",
    "lfloor": "floor(",
    "rfloor": ")",
    "lceil": "ceil(",
    "rceil": ")",
    "lt": "<",
    "gt": ">",
    "limits": "",
    "displaystyle": "",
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

_TOKEN = re.compile(r"\s*(\\[A-Za-z]+|[^\W_])")
# Where two numbers belong, the one comma of (0,1) is no decimal point.
_PAIR = re.compile(r"((?:∈|\bin|\bmax|\bmin)\s*[({][^(),]*),(?=[^,)}]*[)}])")

_CLOSERS = {"⟦": "⟧", "⟪": "⟫"}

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
    (r"(\^|\*\*)\s*[-+]?1(?P<at>/)[0-9]", "This is ambiguous. Write d^(1/2), or (d^2)/2."),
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
        r"(?P<at>\b(wide)?tilde\b|\u0303)",
        "A tilde goes on O, Omega or Theta with a bracket after it, or on one letter.",
    ),
)


class Slip(Exception):
    """A mistake at a position in the text."""

    kind = InputError

    def __init__(self, position: int | None, problem: str) -> None:
        self.position, self.problem = position or 0, problem


def latin(name: str) -> str:
    """Spell Greek letters and subscripts out: σ₀ is sigma_0."""
    name = unicodedata.normalize("NFKC", re.sub("(?<![₀-₉_])(?=[₀-₉])", "_", name))
    if name[0].isascii() or name in "∇∞":
        return name
    letter = unicodedata.name(name[0]).split()[-1].lower().replace("lamda", "lambda")
    return (letter.title() if name[0].isupper() else letter) + name[1:]


GREEK_NAMES = {latin(chr(code)) for code in range(ord("α"), ord("ω") + 1)}


def plain(text: str) -> str:
    """The text without LaTeX and lookalike signs. It keeps its length, so carets stay in place."""
    if root := re.search(r"\\sqrt\s*\[", text):
        raise Slip(root.end() - 1, "Write this root as a power, as in x^(1/3).")
    text = _unadorned(text)
    for pattern, spelling in _RESPELLINGS:
        text = re.sub(pattern, partial(_padded, spelling), text)
    screen(_PAIR.sub(r"\1;", text), _TRAPS)
    return _with_paired_bars(re.sub(r"(?<=[∑∏]) +_", lambda e: "_".ljust(len(e[0])), text))


def _padded(spelling: str, found: re.Match[str]) -> str:
    return found.expand(spelling).rjust(len(found[0]))


def _unadorned(text: str) -> str:
    text = "".join(map(_upright, text.translate(_LOOKALIKES))).replace("$", " ")
    text = re.sub(_FONT, partial(_padded, r"\1"), _with_braces(text))
    text = re.sub(r"\\(hat|bar) +([A-Za-z])\b", partial(_padded, r"\2_\1"), text)
    text = re.sub(r"_(\\[A-Za-z]+)", lambda found: _subscript(found[1]).ljust(len(found[0])), text)
    text = re.sub(r"\\([A-Za-z]+|.)", lambda found: _command(found).rjust(len(found[0])), text)
    text = re.sub(
        r"(?<![∑∏])_\{ *(\w+|∞) *\}", lambda found: f"_{found[1]}".ljust(len(found[0])), text
    )
    for position, depth in enumerate(accumulate((c in "({") - (c in ")}") for c in text)):
        if depth > MAX_DEPTH:
            raise Slip(position, f"Brackets may nest at most {MAX_DEPTH} deep.")
    return text


def _with_braces(text: str) -> str:
    """TeX takes one token for an argument that has none, as in \\frac12. They fit into the room
    that the command's name leaves."""
    for command in [*re.finditer(r"\\([dt]?frac(?![A-Za-z])|sqrt(?=[0-9]))", text)][::-1]:
        written, end = _LATEX.get(command[1], "√"), command.end()
        for _ in range(1 if written == "√" else 2):
            if token := _TOKEN.match(text, end):
                written, end = f"{written}{{{token[1]}}}", token.end()
            elif text[end:].lstrip().startswith("{"):
                depths = accumulate((c == "{") - (c == "}") for c in text[end:])
                size = next((i for i, e in enumerate(depths) if not e and text[end + i] == "}"), -1)
                written, end = written + text[end : end + size + 1], end + size + 1
        text = text[: command.start()] + written.rjust(end - command.start()) + text[end:]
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
        found.start(),
        f"This LaTeX command is not known here. Give your preamble as `macros`.{hint}",
    )


def screen(text: str, traps: Iterable[tuple[str, str]]) -> None:
    """Refuse what the grammar would accept but misread."""
    for pattern, problem in traps:
        if trap := re.search(pattern, text):
            raise Slip(trap.start("at"), problem)


def _with_paired_bars(text: str) -> str:
    """|x| is ⟦x⟧, ‖x‖ and ||x|| are ⟪x⟫, and <x, y> is ⟨x, y⟩. A bar closes only after a value."""
    if not re.search("[|‖,]", text):
        return text
    text = re.sub(r"<(?=[\w(∇-])([^<>=≤≥~]*,[^<>=≤≥~]*[\w)}*'])>(?![>=~])", r"⟨\1⟩", text)
    read, opened = "", list[str]()
    while rest := text[len(read) :]:
        top, is_after_a_value = "".join(opened[-1:]), re.search(r"[\w).}'!*⟧⟫⟩]\s*$", read)
        is_after_a_value = None if re.search(r"(?<!\^)\*\s*$", read) else is_after_a_value
        if top == "⟪" and is_after_a_value and rest.startswith(("‖", "||")):
            read += _CLOSERS[opened.pop()].rjust(1 + (rest[0] == "|"))
        elif top == "⟦" and is_after_a_value and rest[0] == "|":
            read += _CLOSERS[opened.pop()]
        elif rest[0] == "‖" or re.match(r"\|\|[^|]*\|\|", rest):
            opened.append("⟪")
            read += "⟪".ljust(1 + (rest[0] == "|"))
        else:
            read += rest[0].replace("|", "⟦")
            opened += [read[-1]] * (rest[0] in "|({⟨")
            del opened[len(opened) - (rest[0] in ")}⟩") :]
    return read
