"""LaTeX to MathML that is safe to put in the page.

latex2mathml escapes nothing and copies attributes from its input, so its tree is written out again
here through a list of what is allowed.
"""

import re
import unicodedata
from functools import cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol
from markupsafe import Markup

from theory.report.spacing import KINDS, set_spacing, split_lines

_LONGEST = 2000
_TOKENS = {"mi", "mn", "mo", "mtext"}
_CONTAINERS = {"mrow", "mstyle", "mpadded", "msqrt", "mspace", "mtable", "mtr", "mtd"}
_ARITY = {
    **dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2),
    **dict.fromkeys(("msubsup", "munderover"), 3),
}
_ATTRIBUTES = {
    **dict.fromkeys(("accent", "displaystyle", "stretchy"), "true|false"),
    **dict.fromkeys(("lspace", "rspace", "minsize", "maxsize", "height"), r"0|[0-3]?\.\d+em"),
    "width": r"-0?\.[0-2]\d*em|[0-2](\.\d+)?em",
    **dict.fromkeys(("linethickness", "depth"), "0"),
    "mathvariant": "normal",
    "columnalign": "left|right",
}
# The converter picks a typewriter's characters for these.
_PROPER_SIGNS = {"~": "∼", "*": "∗"}
_DEEP_OR_TALL = {*"fgjpqyQβγζημξρφϕχψ|‖)]⟩"}
_ACCENTS = {"∼": "\N{SMALL TILDE}", "^": "\N{MODIFIER LETTER CIRCUMFLEX ACCENT}"}


class _Refused(ValueError):
    pass


@cache
def mathml(latex: str) -> tuple[Markup, ...]:
    """The formula in pieces between which a line may break. Empty if it cannot be set."""
    # A macro that the formula defines can expand without limit.
    if len(latex) > _LONGEST or re.search(r"\\(def|(re)?newcommand|newenvironment)", latex):
        return ()
    bare = re.sub(r"\\.", "", latex)
    if bare.count("{") != bare.count("}"):
        return ()
    try:
        (row,) = convert_to_element(
            latex.replace("{aligned}", "{split}").replace(r"\binom", r"\tbinom")
        )
        _tidy(row)
        set_spacing(row)
        _tuck_scripts(row)
        return tuple(
            Markup("<math>{}</math>").format(Markup().join(map(_write, piece)))
            for piece in split_lines(row)
        )
    # The converter's errors share no base class, and it lets IndexError and the like through.
    except Exception:
        return ()


def _tidy(node: Element) -> None:
    """Check the tree, and mend what browsers would set badly."""
    if node.tag in _TOKENS and len(node):
        node.tag = "mrow"
    if node.tag in ("msub", "msup") and len(node) > 2:  # A binomial's brackets arrive loose.
        base = Element("mrow")
        base.extend(node[:-1])
        node[:-1] = [base]
    if node.tag in _TOKENS:
        _tidy_token(node)
    elif node.tag not in _CONTAINERS and len(node) != _ARITY.get(node.tag):
        raise _Refused(node.tag)
    for child in node:
        _tidy(child)
    if node.tag == "mover" and (accent := _ACCENTS.get(node[1].text or "")):
        node.set("accent", "true")
        node[1].text, node[1].attrib = accent, {"stretchy": "false"}


def _tuck_scripts(row: Element) -> None:
    """Browsers push the scripts of γ₁ or ‖w‖² away from a deep or tall character. TeX does not."""
    for node in list(row.iter()):
        if node.tag == "msup" and node[1].text in ("′", "″", "‴"):  # The glyph is raised already.
            node.tag = "mrow"
        if node.tag in ("msub", "msup", "msubsup") and node[0].text in _DEEP_OR_TALL:
            if "minsize" in node[0].attrib:
                continue
            base, node[0] = node[0], Element("mpadded", depth="0", height=".6em")
            node[0].append(base)


def _tidy_token(node: Element) -> None:
    text = re.sub("&#x([0-9A-Fa-f]+);", lambda code: chr(int(code[1], 16)), node.text or "")
    if node.tag != "mtext" and re.match(r"\\.", text):
        text = _macro(text)
    if any(unicodedata.category(each) in ("Cc", "Cs") for each in text):
        raise _Refused(text)
    text = text if node.tag == "mtext" else _PROPER_SIGNS.get(text, text)
    # It calls many operators identifiers. And Chromium pads a \big bracket more than it grows it.
    if (node.tag == "mi" and text in KINDS) or node.get("minsize") == "1.2em":
        node.tag, node.attrib = "mo", {"stretchy": "false"}
    if node.tag == "mi" and re.fullmatch("[Α-Ω∇∞]", text):
        node.attrib.setdefault("mathvariant", "normal")
    if (variant := node.get("mathvariant", "normal")) != "normal":
        text = "".join(_styled(letter, variant) for letter in text)
    node.text = text


def _macro(name: str) -> str:
    """What a macro stands for, where the converter passed it through."""
    if code := convert_symbol(name):
        return chr(int(code, 16))
    if name == r"\arg":
        return "arg"
    raise _Refused(name)


def _styled(letter: str, variant: str) -> str:
    """Unicode's bold or double-struck form of the letter, as Chromium ignores `mathvariant`."""
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    try:
        return unicodedata.lookup(
            f"MATHEMATICAL {variant.upper().replace('-ITALIC', ' ITALIC')} {name}"
        )
    except KeyError:
        return letter


def _write(node: Element) -> Markup:
    attributes = Markup().join(
        Markup(' {}="{}"').format(name, value)
        for name, value in node.attrib.items()
        if name in _ATTRIBUTES and re.fullmatch(_ATTRIBUTES[name], value)
    )
    content = (node.text or "") if node.tag in _TOKENS else Markup().join(map(_write, node))
    return Markup("<{0}{1}>{2}</{0}>").format(node.tag, attributes, content)
