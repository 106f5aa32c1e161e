"""Space and break a MathML formula roughly as TeX would.

Left alone, a browser spaces `|x|` like a product of three, runs `log` into its argument, and never
breaks a formula across lines.
"""

from collections.abc import Iterator
from typing import Literal
from xml.etree.ElementTree import Element

_Kind = Literal["ordinary", "named", "binary", "relation", "open", "close", "comma"]

_SIGNS: dict[_Kind, str] = {
    "relation": "=<>≤≥⩽⩾≪≫≲≳∼≈≃≅≍≠≡∈∉∋⊂⊆⊃⊇→⟶←↦⇒⇔⟹⟺↑↓∣⪯⪰≼≽≺≻∝:≔⊥⟂",
    "binary": "+−±∓×·⋅∘∪∩∧∨⊗⊕⊙∖*∗÷",
    "open": "([{⟨⌊⌈",
    "close": ")]}⟩⌋⌉",
    "comma": ",;",
    "named": "∑∏∫⋃⋂",
}
KINDS = {sign: kind for kind, signs in _SIGNS.items() for sign in signs}
_BARS = ("|", "‖")
_SCRIPTED = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
_ROWS = {"mrow", "mstyle", "msqrt", "mtd"}
_THIN, _MEDIUM, _THICK = ".17em", ".22em", ".28em"
# In characters: how long a piece grows before it ends at an operator, outside or inside brackets.
_PIECE, _BRACKETED_PIECE = 6, 16


def set_spacing(node: Element, *, script: bool = False) -> None:
    """Give each operator the space that TeX would put on either side."""
    if node.tag in _ROWS:
        atoms = [child for child in node if child.tag != "mspace"]
        kinds = _kinds(atoms)
        for atom, before, kind, after in zip(
            atoms, ["open", *kinds], kinds, [*kinds[1:], "close"], strict=False
        ):
            _space(_nucleus(atom), before, kind, after, script)
    for index, child in enumerate(node):
        set_spacing(child, script=script or (node.tag in _SCRIPTED and index > 0))


def split_lines(row: Element) -> Iterator[list[Element]]:
    """The row's children in runs, each ending after a relation, an operator or a comma."""
    piece: list[Element] = []
    depth = 0
    for atom, kind in zip(row, _kinds(list(row)), strict=True):
        piece.append(atom)
        depth += (kind == "open") - (kind == "close")
        length = sum(len(text) for each in piece for text in each.itertext())
        enough = _BRACKETED_PIECE if depth > 0 or kind == "binary" else _PIECE
        if kind in ("relation", "binary", "comma") and length >= enough:
            yield piece
            piece = []
    if piece:
        yield piece


def _nucleus(atom: Element) -> Element:
    return _nucleus(atom[0]) if atom.tag in _SCRIPTED else atom


def _kinds(atoms: list[Element]) -> list[_Kind]:
    kinds: list[_Kind] = []
    bars: set[str] = set()
    for atom in atoms:
        nucleus = _nucleus(atom)
        text = nucleus.text or ""
        follows_operand = bool(kinds) and kinds[-1] in ("ordinary", "close")
        kind = KINDS.get(text, "ordinary") if nucleus.tag == "mo" else "ordinary"
        if text in _BARS:
            kind = "close" if text in bars and follows_operand else "open"
            bars ^= {text}
        elif nucleus.tag in ("mi", "mo") and len(text) > 1 and text[0].isalpha():
            kind = "named"
        elif kind == "binary" and not follows_operand:
            kind = "ordinary"
        kinds.append(kind)
    return kinds


def _space(token: Element, before: str, kind: _Kind, after: str, script: bool) -> None:
    left = right = "0"
    if kind == "named":
        token.tag = "mo"
        left = _THIN if before in ("ordinary", "close") else "0"
        is_sum = token.text in KINDS
        right = _THIN if after in ("ordinary", "named") or is_sum else "0"
    elif script or token.tag != "mo":
        pass
    elif kind == "relation":
        left = "0" if before in ("relation", "open") else _THICK
        right = "0" if after in ("relation", "close") else _THICK
    elif kind == "binary":
        left = right = _MEDIUM
    elif kind == "comma" and after != "close":
        right = _THIN
    if token.tag == "mo" and token.text not in tuple("()[]{}"):
        token.attrib |= {"lspace": left, "rspace": right}
